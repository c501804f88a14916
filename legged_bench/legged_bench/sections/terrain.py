"""The section on mapped terrain."""

from collections.abc import Callable
from functools import partial

from legged_bench.figures import ALWAYS, Case, Figures, Section, Target
from legged_bench.trials import terrain
from legged_bench.trials.robots import BUILT_IN

MOSTLY = Target(low=0.9, seeds=10)


def succeeds(trial: Callable[[str, int], bool], robot: str, seed: int) -> Figures:
    return {"succeeds": trial(robot, seed)}


def sections() -> list[Section]:
    """The cave, then stairs, fields and mazes."""
    climbing = {
        "meets all four grades": ALWAYS,
        **dict.fromkeys((terrain.SLIP, terrain.GAP, terrain.INTRUSION), Target(high=1)),
        terrain.EXCESS: Target(high=0),
        "times real time": Target(low=5),
    }
    cave_section = Section(
        "cave",
        "The spider in the cave",
        "`legged simulate spider --sim kinematic --gait improvise --terrain cave --velocity "
        "0.3 0 0 --seconds 60`. The plan is played back with no physics, the robot has the true "
        "map, and a perfect localiser tells it where it is. The figures are the worst of the run, "
        "from the joint angles, the body's pose and the collision shapes. The four grades are "
        "floor, incline, wall and overhang. The swivel turns each knee away from obstacles.",
        [
            Case("With the swivel", terrain.cave_climb, climbing, 1),
            Case("Without it", terrain.cave_without_swivel, seeds=1),
        ],
    )
    cases = [
        Case(f"{robot}, {scene}", partial(succeeds, trial, robot), {"succeeds": target})
        for scene, trial, robots, target in (
            ("stairs", terrain.climbs_stairs, BUILT_IN[:2], ALWAYS),
            ("field", terrain.crosses_field, BUILT_IN, MOSTLY),
            ("maze", terrain.solves_maze, BUILT_IN, MOSTLY),
        )
        for robot in robots
    ]
    mapped = Section(
        "terrain",
        "Terrain, with a map",
        "In physics, with the true map and **a perfect localiser**: the simulator tells the robot "
        "where it is 50 times a second, which no real one can count on. Stairs are ten up and ten "
        "down: rise 0.35 L and tread 0.9 L for the quadruped, 0.15 L and 0.4 L for the biped. The "
        "field has hills, rocks and boulders, and is crossed for 20 m. On both, the robot is asked "
        "for Froude 0.04, and has three times the time that it should take. A maze has five by "
        "five cells; the robot has 300 s to reach its exit, and touching a wall fails it.",
        [*cases, Case("quadruped, ten times the obstacles", terrain.crowding_cost, seeds=1)],
    )
    return [cave_section, mapped]
