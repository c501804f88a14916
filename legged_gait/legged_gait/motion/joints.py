"""The one function from a plan to joint positions."""

from legged_gait.motion.sampling import body_pose, foot_poses
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Rotation
from legged_model.kinematics.legs import LegKinematics
from legged_model.robot import Robot


class JointMotion:
    """Serves the nominal trajectory, hobby servos and kinematic playback alike."""

    def __init__(self, robot: Robot) -> None:
        self._kinematics = LegKinematics(robot)
        self._radii = robot.foot_radii[:, None]
        self._has_soles = robot.has_soles

    def positions(self, plan: GaitPlan, time: float, correction: Rotation | None = None) -> Array:
        """`correction` turns the body further, in its own frame, over the same feet."""
        position, rotation = body_pose(plan, time)
        if correction is not None:
            rotation = rotation @ correction
        points, ground_frames = foot_poses(plan, time)
        centres = points + self._radii * ground_frames[:, :, 2]
        soles = rotation.T @ ground_frames if self._has_soles else None
        return self._kinematics.solve(
            (centres - position) @ rotation, plan.posture, soles, plan.swivel
        )
