"""The true state, from the trunk's pose and the joints that Gazebo reports.

Gazebo's contact forces are not read: contacts come from geometry, and forces are NaN.
"""

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array, Vector3
from legged_model.kinematics.forward import configuration
from legged_model.robot import Robot
from legged_model.terrain import Ground
from legged_sim.common.interface import Truth, is_standing
from legged_sim.gazebo.surface import Surface

TOUCHING = 0.005  # L


class TruthKeeper:
    """Follows the trunk's pose, from which it works out the twist."""

    def __init__(
        self, robot: Robot, model: pin.Model, ground: Ground | Surface, start: Vector3
    ) -> None:
        self._robot, self._model, self._data = robot, model, model.createData()
        self._ground = ground
        self._pose, self._twist = pin.SE3(np.eye(3), start), pin.Motion.Zero()

    @property
    def position(self) -> Vector3:
        """Of the body frame, in the map, in metres."""
        return np.array(self._pose.translation)

    def move(self, pose: pin.SE3, seconds: float) -> None:
        """Take the new T_map_body, `seconds` after the last."""
        self._pose, self._twist = pose, pin.log6(self._pose.actInv(pose)) / seconds

    def describe(self, time: float, q: Array, dq: Array) -> Truth:
        """The state at these joint positions and velocities."""
        robot, model, data, pose = self._robot, self._model, self._data, self._pose
        velocity = np.concatenate((self._twist.vector, dq))
        com = pin.centerOfMass(model, data, configuration(q, pose), velocity)
        frames = [pin.updateFramePlacement(model, data, leg.frame) for leg in robot.legs]
        centres = np.array([frame.translation for frame in frames])
        gaps = self._ground.distance(centres) - robot.foot_radii
        base, rotation = pose * robot.T_body_base, pose.rotation.copy()
        height = com[2] - self._ground.height_below(com[None])[0]
        return Truth(
            time=time,
            base_position=base.translation.copy(),
            base_rotation=base.rotation.copy(),
            base_velocity=base.rotation @ robot.T_body_base.actInv(self._twist).linear,
            body_position=pose.translation.copy(),
            body_rotation=rotation,
            body_velocity=rotation @ self._twist.linear,
            angular_velocity=rotation @ self._twist.angular,
            com=com.copy(),
            com_velocity=data.vcom[0].copy(),
            joint_positions=q,
            contacts=gaps < TOUCHING * robot.leg_length,
            normal_forces=np.full(len(gaps), np.nan),
            feet=centres - np.outer(robot.foot_radii, (0, 0, 1)),
            center_of_pressure=np.full(3, np.nan),
            fallen=not is_standing(robot, rotation[2, 2], height),
            touched_wall=False,
        )
