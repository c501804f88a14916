"""Fits the MPC's problem to arms that are not where the stance has them."""

import numpy as np

from legged_balance.mpc.model import MpcModel
from legged_balance.mpc.reference import Situation
from legged_balance.swing.arms import arm_swing
from legged_balance.swing.upper_pose import UpperPose
from legged_model.kinematics.forward import posed
from legged_model.robot import Robot


class UpperBodyModel:
    """The measured centre of mass and momentum are the whole robot's already. This does the rest.

    The hips keep their height as the arms rise, and their place is taken from the new centre of
    mass. The arms' own momentum does not turn the trunk. A shoulder that is led does not swing.
    """

    def __init__(self, robot: Robot, model: MpcModel) -> None:
        self._model, self._swing = model, arm_swing(robot)
        per_momentum = np.hstack((model.per_linear, model.per_angular / model.length)) / model.mass
        self._per_joint = -per_momentum @ posed(robot).Ag[:, 6:]  # the trunk's turn, times L

    def fit(self, now: Situation, upper: UpperPose) -> tuple[MpcModel, Situation]:
        """The model and the situation to solve for."""
        model, state = self._model, now.state
        per_foot = model.per_foot.copy()
        per_foot[:, :, 0] -= (self._per_joint * (1 - upper.swing) @ self._swing).T
        model = model._replace(per_foot=per_foot, hips=model.hips - upper.shift / model.length)
        raised = now.path.positions + state.rotation[:, 2] * upper.shift[2]
        momentum = state.angular_momentum - state.rotation @ upper.momentum
        return model, now._replace(
            path=now.path._replace(positions=raised),
            state=state._replace(angular_momentum=momentum),
        )
