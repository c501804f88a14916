"""Each leg as a thigh and a shin in the plane of its knee."""

import functools
import math
from typing import NamedTuple

import numpy as np

from legged_model.arrays import Array, Vector3
from legged_model.kinematics.forward import posed
from legged_model.numerics.vectors import across
from legged_model.robot import Leg, Robot

PARALLEL = 0.9  # cosine


class Linkage(NamedTuple):
    """At the stance, in the body frame and in metres."""

    pivot: Vector3  # where the thigh starts
    ankle: Vector3  # where the shin ends: at a round foot's centre
    thigh: float
    shin: float
    straight: float  # rad: the knee's position when the leg is straight
    sense: float  # +1 if the knee's position grows as it bends, and -1 if it falls

    def length(self, bend: float) -> float:
        """From the pivot to the ankle, with the knee `bend` radians from straight."""
        return math.sqrt(self.thigh**2 + self.shin**2 + 2 * self.thigh * self.shin * math.cos(bend))


@functools.lru_cache(maxsize=8)
def linkages(robot: Robot) -> tuple[Linkage, ...]:
    """One for each leg."""
    data = posed(robot)
    origins = np.array([joint.translation for joint in data.oMi[2:]])
    return tuple(_linkage(robot, leg, origins, data.J[3:, 6:].T) for leg in robot.legs)


def _linkage(robot: Robot, leg: Leg, origins: Array, axes: Array) -> Linkage:
    joints = leg.joint_indices
    knee = joints[leg.knee]
    in_plane = [k for k, joint in enumerate(joints) if abs(axes[joint] @ axes[knee]) > PARALLEL]
    above, below = [k for k in in_plane if k < leg.knee], [k for k in in_plane if k > leg.knee]
    pivot = origins[joints[above[-1] if above else max(leg.knee - 1, 0)]]
    has_ankle = below and leg.sole is not None
    ankle = origins[joints[below[0]]] if has_ankle else leg.home + np.array([0, 0, leg.radius])
    thigh, shin = (
        across(origins[knee] - pivot, axes[knee]),
        across(ankle - origins[knee], axes[knee]),
    )
    bend = math.atan2(np.cross(thigh, shin) @ axes[knee], thigh @ shin)
    lengths = (float(np.linalg.norm(thigh)), float(np.linalg.norm(shin)))
    return Linkage(pivot, ankle, *lengths, float(robot.stance[knee] - bend), math.copysign(1, bend))
