"""How a simulated world differs from the one that the URDF describes."""

from dataclasses import dataclass

from legged_model.parameters import Settings, parameter

TICK = 0.004  # s: control runs at 250 Hz
PUSH_DURATION = 0.1  # s
PAYLOAD_GYRATION = 0.15  # L: a compact load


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
