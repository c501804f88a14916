"""An abdomen on a waist joint: it sags, hangs down on a wall and droops over a crest."""

import math

from legged_gait.improvise.body_motion import BodyMotion
from legged_gait.motion.placement import PlacedGround
from legged_model.arrays import Array
from legged_model.description.rigid_bodies import FIRST_JOINT, TRUNK
from legged_model.kinematics.forward import posed
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

SAG = 0.2  # rad, when its weight has the most leverage
DROOP = 0.8  # the share by which it follows the ground that falls away, or rises, under it
RESPONSE = 0.8  # per sqrt(L / g)
PITCHING = 0.8  # the least part of a waist's axis that points sideways


class Abdomen:
    """Any part that is not a leg and pitches behind the trunk. With none, this does nothing."""

    def __init__(self, robot: Robot, posture: Array) -> None:
        self._robot, self.posture = robot, posture.copy()
        model, data = robot.model, posed(robot)
        axes = data.J[3:, 6:].T
        leg_joints = set(robot.leg_joint_indices + FIRST_JOINT)
        self._waists = []
        for index, name in enumerate(robot.joint_names):
            joint = model.getJointId(name)
            pivot = data.oMi[joint].translation.copy()
            arm = data.oMi[joint].act(data.com[joint]) - pivot
            hangs = model.parents[joint] == TRUNK and not leg_joints & set(model.subtrees[joint])
            if hangs and abs(axes[index, 1]) > PITCHING and arm[0] < -abs(arm[2]) and pivot[0] < 0:
                self._waists.append((index, math.copysign(1.0, axes[index, 1]), pivot, arm))

    def flex(
        self, seconds: float, body: BodyMotion, height: float, factor: float, world: PlacedGround
    ) -> None:
        """Move `posture` on by `seconds`. `height` is the body frame's on the flat, in metres."""
        robot, position, rotation = self._robot, body.position, body.rotation
        ground, placement = world
        share = low_pass_share(seconds, robot.time_scale / RESPONSE)
        for index, sign, pivot, arm in self._waists:
            tip = pivot + 2 * arm
            gap = float(ground.distance(placement.to_map(position + rotation @ tip)))
            fall = math.atan2(gap - height - tip[2], -tip[0])
            lowering = factor * (SAG * rotation[2, 2] + DROOP * fall)
            target = robot.stance[index] - sign * lowering
            target = clamp(target, robot.limits.lower[index], robot.limits.upper[index])
            self.posture[index] += share * (target - self.posture[index])
