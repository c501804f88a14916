"""The torque that keeps a biped up while it squats, rests in the squat, or rises from it.

A real motor's gains are too low for that alone: the robot would sag, sway and tip over. So the
legs are given the torque of its weight, at a centre of pressure that leads the capture point back.
"""

import numpy as np

from legged_balance.estimation.estimator import Estimate
from legged_model.arrays import Array
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.pendulum import capture_point_of
from legged_model.robot import Robot

LEAD = 2.0  # the centre of pressure's offset from between the feet, over the capture point's
# In sqrt(L / g). On a safety line the feet bear little, so a torque flaps them, which looks like a
# velocity of the body and asks for more. The lag keeps that loop from ringing.
SMOOTHING = 0.2
SOLE_USE = 0.7  # of the way to a toe or a heel


class Squat:
    """Both soles are taken to be on the ground."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._offset = robot, np.zeros(2)

    def torque(self, estimate: Estimate, seconds: float) -> Array:
        """For each joint, in N m, so long after the last call."""
        robot = self._robot
        state, dynamics, sole = estimate.state, estimate.dynamics, robot.legs[0].sole
        assert sole is not None
        capture = capture_point_of(state.com, state.com_velocity, robot.com_height)
        share = low_pass_share(seconds, SMOOTHING * robot.time_scale)
        wanted = LEAD * (capture[:2] - state.feet[:, :2].mean(axis=0))
        self._offset = offset = self._offset + share * (wanted - self._offset)
        ahead, left = state.rotation[:2, :2].T
        across = state.feet[0, :2] - state.feet[1, :2]
        shift = np.clip(offset @ across / (across @ across + 1e-9), -0.5, 0.5)
        lever = np.clip((offset - shift * across) @ ahead, -SOLE_USE * sole[0], SOLE_USE * sole[0])
        wrench = robot.weight * np.array([0.0, 0.0, 1.0, *(-lever * left), 0.0])
        first, second = wrench @ dynamics.feet.contact_jacobians
        return np.asarray((dynamics.bias - (0.5 + shift) * first - (0.5 - shift) * second)[6:])
