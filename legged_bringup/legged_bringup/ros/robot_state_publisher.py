"""Stands in for `robot_state_publisher` where ROS lacks it: the URDF's joints, on TF."""

import math
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from legged_model.arrays import Vector3
from legged_ros.conversions import put_transform, transform_message
from legged_ros.node import LATCHED, TF_DEPTH, BaseNode, run_node

PERIOD = 0.05  # s, as the real one's
MOVING = ("revolute", "continuous", "prismatic")
MOST_PARTS = 16  # messages over which a robot may split its joints


@dataclass(frozen=True, eq=False)
class Joint:
    kind: str
    parent: str
    child: str
    origin: pin.SE3
    axis: Vector3
    source: str  # the joint whose position it takes: its own name, unless it mimics
    multiplier: float
    offset: float

    def pose(self, source_position: float) -> pin.SE3:
        motion = self.axis * (self.multiplier * source_position + self.offset)
        if self.kind == "prismatic":
            return self.origin * pin.SE3(np.eye(3), motion)
        return self.origin * pin.SE3(pin.exp3(motion), np.zeros(3))


def _joint(element: ElementTree.Element) -> Joint:
    def value(tag: str, key: str, default: str = "") -> str:
        child = element.find(tag)
        return default if child is None else child.get(key, default)

    def vector(tag: str, key: str, default: str = "0 0 0") -> Vector3:
        return np.array(value(tag, key, default).split() or default.split(), dtype=float)

    axis = vector("axis", "xyz", "1 0 0")
    return Joint(
        kind=element.get("type", "fixed"),
        parent=value("parent", "link"),
        child=value("child", "link"),
        origin=pin.SE3(pin.rpy.rpyToMatrix(vector("origin", "rpy")), vector("origin", "xyz")),
        axis=axis / (np.linalg.norm(axis) or 1.0),
        source=value("mimic", "joint", element.get("name", "")),
        multiplier=float(value("mimic", "multiplier", "1")),
        offset=float(value("mimic", "offset", "0")),
    )


class RobotStatePublisher(BaseNode):
    def __init__(self) -> None:
        super().__init__("robot_state_publisher")
        urdf = self.fixed("robot_description", "<robot/>", "The URDF, as text.")
        joints = [_joint(element) for element in ElementTree.fromstring(urdf).findall("joint")]
        self._moving = [(each, self._at_zero(each)) for each in joints if each.kind in MOVING]
        fixed = [self._at_zero(each) for each in joints if each.kind == "fixed"]
        self.create_publisher(String, "robot_description", LATCHED).publish(String(data=urdf))
        self.create_publisher(TFMessage, "/tf_static", LATCHED).publish(TFMessage(transforms=fixed))
        self._tf = self.create_publisher(TFMessage, "/tf", TF_DEPTH)
        self._states = self.keep_newest(JointState, "joint_states", MOST_PARTS)
        self.every(PERIOD, self._publish)

    def _publish(self) -> None:
        transforms, waiting = [], self._moving
        while self._states and waiting:
            state = deserialize_message(self._states.pop(), JointState)
            heard = {n: q for n, q in zip(state.name, state.position) if math.isfinite(q)}
            for joint, message in waiting:
                if joint.source in heard:
                    message.header.stamp = state.header.stamp
                    put_transform(message.transform, joint.pose(heard[joint.source]))
                    transforms.append(message)
            waiting = [each for each in waiting if each[0].source not in heard]
        self._states.clear()
        if transforms:
            self._tf.publish(TFMessage(transforms=transforms))

    def _at_zero(self, joint: Joint) -> TransformStamped:
        parent, child = self.frame(joint.parent), self.frame(joint.child)
        return transform_message(Time(), parent, child, joint.origin)


def main() -> None:
    run_node(RobotStatePublisher)


if __name__ == "__main__":
    main()
