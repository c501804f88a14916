"""Turns each knee's plane to the angle, from a fan, that keeps the limb clear of the ground."""

import numpy as np

from legged_gait.improvise.settings import ImproviseSettings
from legged_model.arrays import Array
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.rotations import from_vector
from legged_model.numerics.small_matrices import apply, clamp, norm
from legged_model.numerics.triples import between, moved
from legged_model.robot import Robot
from legged_model.terrain import Ground
from legged_model.terrain.queries import Index, nearest

LOOK_AHEAD = (0.3, 0.8, 1.6)  # sqrt(L / g): the moments at which the limbs are checked
AMPLE = 0.16  # L from a limb's axis to the ground; more is no better
NEUTRAL_COST = 0.004  # L of clearance that a radian from the stance's plane is worth
CHANGE_COST = 0.002  # and a radian from where the knee is now
SPEED_SHARE = 0.17  # of the slowest joint's limit: a plan holds one angle, so it changes in steps
SAMPLES = 8  # along each bone
ANKLE = 0.35  # the share of the shin, at the foot, over which less and less clearance is asked


class Swivel:
    """A leg with no joint to spare ignores its angle."""

    def __init__(self, robot: Robot) -> None:
        self._length = robot.leg_length
        self._knees = robot.knees
        slowest = robot.limits.velocity[robot.leg_joint_indices].min()
        self._speed = SPEED_SHARE * float(slowest)
        self._turns = self._speed * robot.time_scale * np.array(LOOK_AHEAD)
        self.angles = np.zeros(len(robot.legs))

    def turn(
        self, seconds: float, limbs: Array, settings: ImproviseSettings, ground: Ground
    ) -> None:
        """`limbs` is (moments, legs, joints + 1, 3): joint origins in the map, at these angles."""
        fan = settings.swivel_range * np.linspace(-1, 1, settings.swivel_samples | 1)
        legs = np.arange(len(self.angles))
        bones = np.stack([limbs[:, :, 0], limbs[:, legs, self._knees], limbs[:, :, -1]], axis=2)
        best = _best_angles(
            ground.index, np.ascontiguousarray(bones), self.angles, fan, self._turns, self._length
        )
        most = self._speed * seconds
        self.angles = self.angles + np.clip(best - self.angles, -most, most)


@kernel
def _best_angles(
    index: Index, bones: Array, angles: Array, fan: Array, turns: Array, length: float
) -> Array:
    """`turns` is how far a knee can have turned by each moment: it must be clear on the way too."""
    best = np.zeros(len(angles))
    for leg in range(len(angles)):
        least = np.inf
        for k in range(len(fan)):
            angle = fan[(k + len(fan) // 2) % len(fan)]  # the stance's plane first
            cost = NEUTRAL_COST * abs(angle) + CHANGE_COST * abs(angle - angles[leg])
            for moment in range(len(bones)):
                if cost < least:
                    turn = clamp(angle - angles[leg], -turns[moment], turns[moment])
                    cost += _crowding(index, bones[moment, leg], turn, AMPLE * length) / length
            if cost < least:
                best[leg], least = angle, cost
    return best


@jitable
def _crowding(index: Index, bones: Array, turn: float, ample: float) -> float:
    """The most clearance that a leg lacks, with the knee turned about the line from hip to foot."""
    hip, knee, foot = bones[0], bones[1], bones[2]
    line = foot - hip
    bent = hip + apply(from_vector(line * (turn / (norm(line) + 1e-12))), knee - hip)
    worst = 0.0
    for bone in range(2):
        end = foot if bone else hip
        for sample in range(1, SAMPLES + 1):
            share = sample / SAMPLES
            gap = nearest(index, *moved(end, share, between(end, bent)))[0]
            worst = max(worst, ample * (min(share / ANKLE, 1.0) if bone else 1.0) - gap)
    return worst
