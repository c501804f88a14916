"""How a simulated world differs from the one that the URDF describes."""

import math
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from legged_model.description.formats import is_mjcf
from legged_model.errors import InputError, check_known
from legged_model.parameters import Settings, parameter
from legged_sim.servos import SERVOS

TICK = 0.004  # s: control runs at 250 Hz
PUSH_DURATION = 0.1  # s
PAYLOAD_GYRATION = 0.15  # L: a compact load
MUJOCO_ONLY = (
    *("mjcf", "backlash", "torque_lag", "velocity_lag"),
    *("self_collision", "sampled", "servo", "as_written", "dropped"),
)
DROPS = ("none", "back", "belly", "side", "anyhow")
NAMED_CONDITIONS: dict[str, dict[str, float | bool]] = {
    "standard": {},
    "as_built": {
        "zero_error": 0.02,
        "imu_tilt": 0.02,
        "gyro_bias": 0.01,
        "accelerometer_noise": 0.5,
        "backlash": 0.004,
        "torque_scale": 0.85,
        "torque_lag": 0.004,
        "velocity_lag": 0.008,
        "missed_ticks": 0.05,
        "delay": TICK,
        "self_collision": True,
    },
    "hobby": {"zero_error": math.radians(2), "joint_feedback": False, "gyro_bias": 0.04},
}


@dataclass(frozen=True)
class Conditions(Settings):
    """How a simulated robot and its world differ from what the URDF describes.

    The defaults are the standard conditions, under which the manual's figures are measured. The
    controller is told none of this, so changing a field tests how well it copes with a wrong model,
    a slow link or bad sensors.
    """

    friction: float = parameter(0.8, "Coefficient of friction with the ground.", (0.01, 5.0))
    payload: float = parameter(0.0, "A load, as a share of the robot's mass.", (0.0, 10.0))
    payload_height: float = parameter(0.0, "Of the load, above the centre of mass (m).", (-5, 5))
    com_offset_x: float = parameter(0.0, "Moves the centre of mass forward (m).", (-1.0, 1.0))
    com_offset_y: float = parameter(0.0, "Moves the centre of mass left (m).", (-1.0, 1.0))
    slope: float = parameter(0.0, "A ramp ahead of the start, in degrees uphill.", (-60.0, 60.0))
    delay: float = parameter(0.0, "Added to the one tick that a command takes (s).", (0.0, 1.0))
    message_loss: float = parameter(0.0, "Share of sensor and command messages lost.", (0.0, 1.0))
    mass_error: float = parameter(0.0, "Each link's mass is off by up to this share.", (0.0, 0.9))
    rotor_inertia: float = parameter(1.0, "Factor on the standard rotor inertia.", (0.01, 100.0))
    servo_stiffness: float = parameter(1.0, "Factor on a position servo's kp.", (0.01, 100.0))
    command_rate: float = parameter(250.0, "How often joints take a command (Hz).", (1.0, 250.0))
    foot_sensors: str = parameter(
        "none",
        "Foot switches: `lying` ones are wrong at random, `dead` ones never close.",
        choices=("none", "true", "lying", "dead"),
    )
    noise: float = parameter(1.0, "Factor on the sensors' noise and bias.", (0.0, 100.0))
    drop_height: float = parameter(0.0, "Of the feet above the ground at the start (m).", (0, 10))
    start_x: float = parameter(0.0, "Where the robot starts in the map (m).", (-1e5, 1e5))
    start_y: float = parameter(0.0, "Where the robot starts in the map (m).", (-1e5, 1e5))
    _: KW_ONLY  # so that the fields of a subclass keep their places
    mjcf: str = parameter("", "The maker's MJCF file, to simulate in place of the URDF.")
    zero_error: float = parameter(
        0.0, "Each encoder's zero, or servo's horn, is off by up to this (rad).", (0.0, 0.5)
    )
    imu_tilt: float = parameter(0.0, "The IMU is turned about a level axis (rad).", (0.0, 0.5))
    gyro_bias: float = parameter(0.002, "On each axis (rad/s).", (0.0, 1.0))
    accelerometer_noise: float = parameter(0.1, "Its standard deviation (m/s²).", (0.0, 100.0))
    backlash: float = parameter(0.0, "Each way, between a motor and its link (rad).", (0.0, 0.1))
    torque_scale: float = parameter(1.0, "Factor on the feed-forward torque.", (0.0, 2.0))
    torque_lag: float = parameter(0.0, "Of the feed-forward torque (s).", (0.0, 1.0))
    velocity_lag: float = parameter(0.0, "Of the joints' reported velocities (s).", (0.0, 1.0))
    missed_ticks: float = parameter(0.0, "Share of ticks with no controller running.", (0.0, 0.9))
    self_collision: bool = parameter(False, "The robot's parts hit each other.")
    sampled: bool = parameter(False, "The joints' PD law is computed once a tick, and held.")
    stall: float = parameter(0.0, "The controller stops running for this long (s).", (0.0, 60.0))
    stall_at: float = parameter(4.0, "When that stall begins (s).", (0.0, 3600.0))
    servo: str = parameter(
        "none", "The joints are this servo, and take positions.", choices=("none", *SERVOS)
    )
    joint_feedback: bool = parameter(True, "The joints report their positions and velocities.")
    as_written: bool = parameter(False, "The robot is its file as written, without the repairs.")
    dropped: str = parameter(
        "none",
        "It starts as it lies after a fall onto this side; `anyhow` is any roll and joint angles.",
        choices=DROPS,
    )
    mapper: str = parameter(
        "exact",
        "The robot is given the `exact` terrain, a measured `elevation` map of it, or `none`.",
        choices=("exact", "elevation", "none"),
    )
    map_cell: float = parameter(0.04, "The side of an elevation map's cell (m).", (0.005, 1.0))
    map_cells: int = parameter(100, "Cells along each side of that map.", (10, 1000))
    map_rate: float = parameter(5.0, "How often it is measured (Hz).", (0.1, 50.0))
    map_noise: float = parameter(0.01, "The standard deviation of its heights (m).", (0.0, 1.0))
    map_unknown: float = parameter(0.1, "Share of its cells that are unknown.", (0.0, 1.0))
    drift: float = parameter(0.0, "How far off the localiser is (m).", (0.0, 10.0))

    @classmethod
    def named(cls, name: str, **changes: float | bool | str) -> "Conditions":
        """The conditions `standard`, `as_built` or `hobby`, with any field changed."""
        check_known("conditions", name, NAMED_CONDITIONS)
        return cls(**{**NAMED_CONDITIONS[name], **changes})  # type: ignore[arg-type]

    def check_engine(self, sim: str, actuation: str) -> None:
        """Raises `InputError` if the simulator would have to leave out one of these conditions."""
        asked = [name for name in MUJOCO_ONLY if getattr(self, name) != getattr(Conditions, name)]
        if asked and sim != "mujoco":
            raise InputError(f"only MuJoCo simulates {', '.join(asked)}: set sim to mujoco")
        if sim == "kinematic" and (self.stall or self.missed_ticks):
            raise InputError("a stall or a missed tick needs physics: set sim to mujoco")
        if self.servo != "none" and actuation != "position":
            raise InputError(f"the servo {self.servo} takes positions: set actuation to position")


def implied_by(named: str, servo: str) -> dict[str, float | bool | str]:
    """What a named set of conditions and a servo mean, for all that the user leaves unsaid."""
    on_servos = named == "hobby" or servo != "none"
    return {**NAMED_CONDITIONS.get(named, {}), **({"actuation": "position"} if on_servos else {})}


def maker_model(asked: str, named: str, urdf: Path | None) -> str:
    """The MJCF file to simulate, or nothing. As built, makers ship it under the URDF's name."""
    if asked or named != "as_built" or urdf is None:
        return "" if asked == "none" else asked
    if is_mjcf(urdf):
        return str(urdf)
    beside = urdf.with_suffix(".xml")
    return str(beside) if beside != urdf and beside.is_file() else ""
