"""Where each foot stands on flat ground, and where its next steps go."""

import math

import numpy as np

from legged_gait.gaits.clock import GaitClock
from legged_gait.motion.travel import Way, neutral_points
from legged_gait.plan import STEPS_AHEAD, Steps
from legged_model.arrays import Array, Flags, Vector2, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import yaw_rotation
from legged_model.numerics.small_matrices import put


class Footholds:
    """It starts with the feet at their `homes`, about a `pose` of x, y and yaw."""

    def __init__(self, homes: Array, pose: Vector3) -> None:
        legs = len(homes)
        self._points = np.zeros((legs, STEPS_AHEAD + 1, 3))
        self._points[:, :, :2] = (pose[:2] + homes @ yaw_rotation(pose[2])[:2, :2].T)[:, None]
        self._headings = np.full((legs, STEPS_AHEAD + 1), pose[2])
        self._lift = np.zeros((legs, STEPS_AHEAD))

    def resume(self, steps: Steps, yaw: float) -> None:
        """Take up another planner's `steps`, with their headings within a turn of `yaw`."""
        self._points[:, :, :2] = steps.footholds[:, :, :2]
        whole_turns = np.round((steps.headings[0, 0] - yaw) / math.tau)
        self._headings, self._lift = steps.headings - math.tau * whole_turns, steps.lift.copy()

    def land(self, landed: Flags) -> None:
        """These legs now stand on their next footholds."""
        if landed.any():
            for values in (self._points, self._headings, self._lift):
                values[landed, :-1] = values[landed, 1:]

    def slide(self, centre: Vector2, shift: Vector2, turn: float) -> None:
        """Turn them all about the `centre`, then shift them."""
        points = self._points[:, :, :2]
        if turn:
            points[:] = centre + (points - centre) @ yaw_rotation(turn)[:2, :2].T
            self._headings += turn
        points += shift

    def steps(self, clock: GaitClock, way: Way, homes: Array, lift: float, room: Vector2) -> Steps:
        """Take the neutral points as footholds, but for those stood on or already aimed at.

        `room` is how far the stabilizer may move each, ahead and aside, in metres.
        """
        midstance = np.full(self._headings.shape, way.times[0])
        if clock.running:
            half_stance = clock.duty * clock.period / 2
            midstance[:, 0] = clock.liftoff[:, 0] - half_stance
            midstance[:, 1:] = clock.touchdown + half_stance
        neutrals, headings = neutral_points(way, homes, midstance)
        normals, freedom = np.zeros_like(neutrals), np.full((*headings.shape, 2), room)
        normals[:, :, 2] = 1.0
        kept = (clock.liftoff, clock.touchdown, self._lift, self._points)
        steps = Steps(*kept, neutrals, normals, self._headings, freedom)
        _choose_footholds(steps, headings, clock.committed(), lift, clock.running)
        return Steps(*map(np.array, steps))


@kernel
def _choose_footholds(
    steps: Steps, neutral_headings: Array, committed: Flags, lift: float, running: bool
) -> None:
    _, _, lifts, footholds, neutrals, _, headings, _ = steps
    for leg in range(len(footholds)):
        aimed = committed[leg] and lifts[leg, 0] > 0
        for hold in range(2 if aimed else 1, STEPS_AHEAD + 1):
            put(footholds[leg, hold], neutrals[leg, hold] if running else footholds[leg, hold - 1])
            headings[leg, hold] = (
                neutral_headings[leg, hold] if running else headings[leg, hold - 1]
            )
            lifts[leg, hold - 1] = lift if running else 0.0
