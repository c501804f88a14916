"""What the joints outside the legs do in one tick, for the stages that must allow for it."""

from typing import NamedTuple

from legged_model.arrays import Array, Flags, Vector3


class UpperPose(NamedTuple):
    """Vectors are in body axes and SI units, and count only what the `owned` joints do."""

    owned: Flags  # the user leads them to a target, or another controller drives them
    motion: Array  # (3, joints): their positions, velocities and accelerations
    swing: Array  # for each joint, the share of `arm_swing` that it takes
    shift: Vector3  # of the centre of mass, from where the stance has it
    momentum: Vector3  # angular, about the centre of mass, if the trunk were still
