"""The one function from a plan to joint positions."""

import numpy as np

from legged_gait.motion.sampling import body_pose, foot_poses
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Rotation, Vector3
from legged_model.kinematics.legs import LegKinematics
from legged_model.numerics.rotations import yaw_rotation
from legged_model.robot import Robot


class JointMotion:
    """Serves the nominal trajectory, hobby servos and kinematic playback alike."""

    def __init__(self, robot: Robot) -> None:
        self._kinematics = LegKinematics(robot)
        self._radii = robot.foot_radii[:, None]
        self._has_soles = robot.has_soles

    def positions(
        self,
        plan: GaitPlan,
        time: float,
        correction: Rotation | None = None,
        twists: Array | None = None,
        shift: Vector3 | None = None,
    ) -> Array:
        """`correction` turns the body further, in its own frame, over the same feet.

        `twists` turns each foot about the vertical through the body, in radians. `shift` moves the
        body, in metres and its own axes.
        """
        position, rotation = body_pose(plan, time)
        if correction is not None:
            rotation = rotation @ correction
        points, ground_frames = foot_poses(plan, time)
        if twists is not None and twists.any():
            turns = np.array([yaw_rotation(twist) for twist in twists.tolist()])
            points = position + (turns @ (points - position)[:, :, None])[:, :, 0]
            ground_frames = turns @ ground_frames
        if shift is not None:
            position = position + rotation @ shift
        centres = points + self._radii * ground_frames[:, :, 2]
        soles = rotation.T @ ground_frames if self._has_soles else None
        return self._kinematics.solve(
            (centres - position) @ rotation, plan.posture, soles, plan.swivel
        )
