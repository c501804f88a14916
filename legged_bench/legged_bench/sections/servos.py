"""The section on hobby servos."""

import math
from functools import partial

import numpy as np

from legged_bench.figures import ALWAYS, Case, Figures, Section, Target
from legged_bench.trials.robots import HOBBY, named_robot
from legged_bench.trials.walking import SPEED_TOLERANCE, speed_at, walks
from legged_gait.limits.playback import playback_limits
from legged_sim.conditions import Conditions
from legged_sim.results import Run
from legged_sim.scenario import Scenario, run

KINEMATIC = tuple(name for name in HOBBY if name not in ("sigmaban", "wolfgang", "op3"))
SEEDS = 5
FROUDE = 0.02
WALKING_SECONDS, STANDING_SECONDS = 12.0, 5.0
COM_ERROR = 0.04  # L, ahead or behind and to one side
UP, TURN, TILT = "stays up", "turn in 12 s (degrees)", "tilt when standing (degrees)"
SHARE = "share of the stated speed"


def _run(name: str, seed: int, speed: float, seconds: float, **changes: float) -> Run:
    scenario = Scenario(
        named_robot(name),
        actuation="position",
        velocity=(speed, 0.0, 0.0),
        seconds=seconds,
        conditions=Conditions.named("hobby", **changes),
        seed=seed,
        trace_every=5,
    )
    return run(scenario)


def straight(name: str, seed: int) -> Figures:
    """One walk and one stand."""
    walked = _run(name, seed, speed_at(named_robot(name), FROUDE), WALKING_SECONDS)
    stood = _run(name, seed, 0.0, STANDING_SECONDS)
    rotations = walked.truth.body_rotation
    yaws = np.unwrap(np.arctan2(rotations[:, 1, 0], rotations[:, 0, 0]))
    return {
        UP: not (walked.fell or stood.fell),
        TURN: abs(math.degrees(yaws[-1])),
        TILT: math.degrees(math.acos(min(stood.final.body_rotation[2, 2], 1.0))),
    }


def flat_out(name: str, seed: int) -> Figures:
    """At the speed that `legged inspect` states. The seed picks the centre of mass's corner."""
    robot = named_robot(name)
    speed, error = float(playback_limits(robot)[0]), COM_ERROR * robot.leg_length
    x, y = error * (-1) ** seed, error * (-1) ** (seed // 2)
    result = _run(name, seed, speed, WALKING_SECONDS, com_offset_x=x, com_offset_y=y)
    return {UP: not result.fell, SHARE: float(result.mean_velocity[0]) / speed}


def on_real_servos(name: str, servo: str, seed: int) -> Figures:
    """Under the standard conditions otherwise."""
    conditions = Conditions(servo=servo)
    scenario = Scenario(named_robot(name), actuation="position", conditions=conditions, seed=seed)
    return {"walks": walks(scenario, FROUDE)}


def sections() -> list[Section]:
    """Heading and level, the stated speed, and a real servo's model."""
    true = {UP: ALWAYS, TURN: Target(high=3), TILT: Target(high=2)}
    fast = {UP: ALWAYS, SHARE: Target(1 - SPEED_TOLERANCE, 1 + SPEED_TOLERANCE)}
    op3 = partial(on_real_servos, "op3", "mx64")
    cases = [
        *(Case(name, partial(straight, name), true, SEEDS) for name in KINEMATIC),
        *(Case(f"{name}, top speed", partial(flat_out, name), fast, SEEDS) for name in KINEMATIC),
        Case("OP3 walks on a real servo's model", op3, {"walks": ALWAYS}, SEEDS),
    ]
    method = (
        "Robots in the kinematic mode, under the `hobby` conditions: horns off by up to 2 degrees, "
        "no joint feedback, and a gyro with a bias of 0.04 rad/s on each axis. Each is asked for "
        "Froude 0.02 straight ahead from time zero, and in another run it stands for 5 s. Then it "
        "is asked for the top speed that `legged inspect` states, for 12 s, with its centre of "
        "mass 0.04 L ahead or behind and 0.04 L to one side. OP3 is a biped, so it has joint "
        "feedback and the dynamic controller; it is asked for Froude 0.02 on the MX-64's model."
    )
    return [Section("servos", "Hobby servos", method, cases)]
