"""Models of real servos: a DC motor whose voltage is proportional to the position's error.

The figures are those that Rhoban's BAM identified (its model M1), at each servo's default gain.
"""

import math
from typing import NamedTuple


class Servo(NamedTuple):
    """At the output shaft, in SI units."""

    torque_constant: float  # N m / A, and V s / rad
    resistance: float  # ohms
    voltage: float  # the most that reaches the motor
    rotor_inertia: float  # kg m²
    dry_friction: float  # N m
    viscous_friction: float  # N m s / rad
    stiffness: float  # N m / rad
    slew: float = math.inf  # rad/s at which the firmware moves its target
    backlash: float = 0.0  # rad each way

    @property
    def stall_torque(self) -> float:
        """In N m."""
        return self.torque_constant * self.voltage / self.resistance

    @property
    def damping(self) -> float:
        """What the back-EMF takes, in N m s / rad."""
        return self.torque_constant**2 / self.resistance


SERVOS = {
    "mx64": Servo(1.62, 3.95, 14.4, 0.012, 0.090, 0.012, 31.0),
    "mx106": Servo(2.19, 2.96, 14.4, 0.027, 0.104, 0.035, 56.0),
    "sts3215": Servo(1.21, 2.68, 7.2, 0.028, 0.052, 0.059, 18.0, 5.2, math.radians(0.5)),
    "xl330": Servo(0.387, 4.02, 7.5, 0.0018, 0.013, 0.0037, 0.83),
}
