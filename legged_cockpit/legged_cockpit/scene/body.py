"""The robot, as a tree of frames. They are numbered: no name from a URDF reaches viser."""

import numpy as np
import pinocchio as pin
import viser

from legged_balance.state import BalanceState
from legged_cockpit.scene.meshes import robot_meshes
from legged_model.arrays import Array
from legged_model.kinematics.forward import configuration
from legged_model.robot import Robot


def wxyz_of(rotation: Array) -> Array:
    """A rotation matrix as a quaternion, in viser's order."""
    return np.asarray(pin.Quaternion(rotation).coeffs()[[3, 0, 1, 2]])


class Body:
    """The robot under the frame `parent`, which is odom. `unread` lists meshes that were no use."""

    def __init__(self, scene: viser.SceneApi, parent: str, robot: Robot) -> None:
        self._model = model = robot.model
        self._data = model.createData()
        names = [parent]
        for joint in range(1, model.njoints):
            names.append(f"{names[model.parents[joint]]}/{joint}")
        self._frames = [
            scene.add_frame(name, show_axes=False, position=placement.translation)
            for name, placement in zip(names[1:], list(model.jointPlacements)[1:], strict=True)
        ]
        meshes, self.unread = robot_meshes(robot)
        for number, ((joint, color), mesh) in enumerate(meshes.items()):
            name = f"{names[joint]}/mesh{number}"
            scene.add_mesh_simple(name, mesh.vertices, mesh.faces, color=color)
        self._pose(pin.SE3(np.eye(3), np.array([0.0, 0.0, robot.com_height])), robot.stance)

    def show(self, state: BalanceState) -> None:
        """Move the trunk and the joints to the state's."""
        self._pose(state.T_odom_body, state.joint_positions)

    def _pose(self, body: pin.SE3, joint_positions: Array) -> None:
        pin.forwardKinematics(self._model, self._data, configuration(joint_positions, body))
        for joint, frame in enumerate(self._frames, start=1):
            pose = self._data.liMi[joint]
            frame.wxyz = wxyz_of(pose.rotation)
            if (pose.translation != frame.position).any():  # the trunk, or a sliding joint
                frame.position = pose.translation.copy()
