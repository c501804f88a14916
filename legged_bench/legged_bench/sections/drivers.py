"""The sections on the drivers of real robots."""

from functools import partial

from legged_bench.figures import ALWAYS, Case, Section, Target
from legged_bench.trials import drivers

ROBOTS = {
    "unitree": "Go2",
    "dynamixel": "a hexapod of 18 XL430s, with an ICM-20948",
    "feetech": "a dog of 12 STS3215s, with a BNO055",
    "pca9685": "a dog of 12 DS3218s, with an MPU-6050",
}
SERIAL_FAULTS = ("balance killed", "cable", "servo silent", "corrupt", "hot")
FAULTS = {
    "unitree": ("balance killed", "cable", "corrupt", "hot", "B"),
    "dynamixel": SERIAL_FAULTS,
    "feetech": SERIAL_FAULTS,
    "pca9685": ("balance killed", "cable", "power dip", "IMU silent"),
}
LABELS = {"cable": "the cable pulled", "corrupt": "every packet corrupt", "B": "B on the remote"}


def sections() -> list[Section]:
    """An outing with each, and their faults."""
    targets = dict.fromkeys(drivers.CLAIMS, ALWAYS)
    targets |= {"walks (m)": Target(low=drivers.DISTANCE), "over that of balance": Target(high=1)}
    slowly = partial(drivers.outing, "dynamixel", slow_line=True)
    outings = Section(
        "drivers",
        "Drivers",
        "Each driver talks through its maker's SDK to an emulated device in another process, on "
        "the wall clock with `priority:=50`: a pseudo-terminal, a stand-in for the kernel's I²C, "
        "or DDS. Behind that, MuJoCo runs the robot with its servos' models. The hobby robots "
        "have mirrored and trimmed servos, and a biased IMU that is mounted upside down. Each "
        "starts limp on the floor, stands, walks 2 m at 0.15 √(g L), stops and lies down. CPU is "
        "the share of a core during the walk. But for the last case, an emulated bus "
        "takes no time to carry its bytes.",
        [
            Case(f"`{k}`: {name}", partial(drivers.outing, k), targets, 2)
            for k, name in ROBOTS.items()
        ]
        + [Case("That hexapod, on a line as slow as 1 Mbaud", slowly, targets, 1)],
        timed=True,
    )
    quick = dict.fromkeys(("driven for (ms)", "named after (ms)"), Target(high=100))
    faults = Section(
        "driver_faults",
        "Drivers' faults",
        "Each fault begins while one of those robots walks. The joints count as driven until the "
        "emulated device gets its last new target, or a command that leaves no stiffness or "
        "torque. The fault is named when its cause arrives on `/diagnostics`. No command reaches "
        "a Go2 whose cable is out, so it keeps its last one.",
        [
            Case(
                f"`{kind}`: {LABELS.get(each, each)}",
                partial(drivers.fault_times, kind, each),
                quick,
                1,
            )
            for kind in FAULTS
            for each in FAULTS[kind]
        ],
        timed=True,
    )
    return [outings, faults]
