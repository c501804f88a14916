"""The reference motion of standing legs on position servos.

A torque is asked of a servo by offsetting its position, which is only as right as its assumed
stiffness and delay. So the offset is not taken from where the joints are, but from where the wanted
accelerations would have brought them: the servo's own stiffness then corrects the error. That
reference leaks toward the measurement, so the legs still give way to a push.
"""

import numpy as np

from legged_model.arrays import Array, Flags
from legged_model.robot import Robot

POSITION_LEAK = 0.8  # time constants, in sqrt(L / g)
VELOCITY_LEAK = 0.15


class Admittance:
    def __init__(self, robot: Robot) -> None:
        self._time_scale = robot.time_scale
        self._twist: Array | None = None
        self._positions: Array | None = None

    def reset(self) -> None:
        self._twist = self._positions = None

    def twist(self, measured: Array, acceleration: Array, seconds: float) -> Array:
        """The body's reference velocity, in body axes."""
        reference = measured if self._twist is None else self._twist
        share = seconds / (seconds + VELOCITY_LEAK * self._time_scale)
        reference = reference + share * (measured - reference)
        self._twist = reference + acceleration * seconds
        return reference

    def positions(self, wanted: Array, rates: Array, compliant: Flags, seconds: float) -> Array:
        """`compliant` joints follow the reference; the others go where they are `wanted`."""
        reference = wanted if self._positions is None else self._positions
        share = seconds / (seconds + POSITION_LEAK * self._time_scale)
        reference = np.where(compliant, reference + share * (wanted - reference), wanted)
        self._positions = reference + rates * seconds
        return reference
