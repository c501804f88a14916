"""The section on the stairs of a building."""

from functools import partial

from legged_bench.figures import Case, Section, Target
from legged_bench.trials.stairs import BOTH, climbs, takes_its_highest_step

MOSTLY = {BOTH: Target(low=0.9, seeds=10)}
FLIGHTS = (  # a robot, the rise and the tread in metres, and the mapper
    ("Go2", 0.17, 0.28, "elevation"),
    ("G1", 0.17, 0.28, "elevation"),
    ("Go2", 0.12, 0.30, "none"),
)
STEPPERS = ("Go2", "Go1", "G1", "H1", "quadruped", "biped", "spider")


def sections() -> list[Section]:
    """Flights of stairs, then single steps."""
    flights = [
        Case(
            f"{name}, {100 * rise:.0f} by {100 * tread:.0f} cm{', blind' * (mapper == 'none')}",
            partial(climbs, name, rise, tread, mapper),
            MOSTLY,
        )
        for name, rise, tread, mapper in FLIGHTS
    ]
    steps = [
        Case(f"{name}, one step", partial(takes_its_highest_step, name), seeds=4)
        for name in STEPPERS
    ]
    method = (
        "As built, and in its maker's model where there is one. The robot is asked for Froude 0.04 "
        "straight ahead, and has three times the time that this should take. A flight is ten "
        "stairs up, a landing and ten down, met up to 15° off square. Unless it is blind, the "
        "robot has the simulated [elevation map](maps.md): cells of 4 cm, 1 cm of noise, a tenth "
        "of the cells unknown, and a localiser that is 2 cm off. That mapper has no shadows. The "
        "single step goes up by 85% of the highest that the robot accepts, and down by 85% of the "
        "deepest."
    )
    return [Section("stairs", "Stairs", method, flights + steps)]
