"""Commands on their way to ros2_control's controllers."""

from collections.abc import Sequence

from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory

from legged_balance.output.ros2_control.configuration import JointController
from legged_balance.output.ros2_control.targets import Targets, points_take_efforts
from legged_balance.sensing.validator import Reading
from legged_balance.signals import JointCommand
from legged_model.errors import InputError, listed
from legged_ros.conversions import floats, streamed_positions
from legged_ros.node import RobotNode


class ControllerOutput:
    """`efforts` is the parameter `trajectory_efforts`."""

    def __init__(
        self, node: RobotNode, controllers: Sequence[JointController], efforts: str
    ) -> None:
        sends_efforts = points_take_efforts() if efforts == "auto" else efforts == "sent"
        self._controllers = controllers
        self._targets = Targets(node.robot, controllers, sends_efforts)
        self.are_servos = self._targets.are_servos
        kinds = {True: JointTrajectory, False: Float64MultiArray}
        self._publishers = [
            node.create_publisher(kinds[each.takes_trajectories], each.topic, 1)
            for each in controllers
        ]

    def obstacle(self, hears_joints: bool) -> str:
        """Why the robot must not start to move. A controller that joined late would jump."""
        for publisher in self._publishers:
            if not publisher.get_subscription_count():
                return f"no controller listens on {publisher.topic_name}; activate it first"
        is_blind = self._targets.takes_efforts and not hears_joints
        return "efforts need joint states" if is_blind else ""

    @property
    def joints(self) -> set[str]:
        """The names of those that its controllers drive."""
        return {joint for each in self._controllers for joint in each.joints}

    def check_drives(self, joints: Sequence[str]) -> None:
        """Raises `InputError` for a joint that would not move, though the balance expected it."""
        driven = self.joints
        if absent := [joint for joint in joints if joint not in driven]:
            raise InputError(
                f"no controller that `balance` sends to has the {listed('joint', absent)}"
            )

    def send(self, command: JointCommand, reading: Reading) -> None:
        """`reading` is the one that `command` answers."""
        targets = self._targets.of(command, reading.joint_positions, reading.joint_velocities)
        for controller, publisher, target in zip(self._controllers, self._publishers, targets):
            if controller.takes_trajectories:
                message = streamed_positions(controller.joints, target.positions)
                if target.efforts is not None:
                    message.points[0].effort = floats(target.efforts)
            else:
                message = Float64MultiArray(data=floats(target.positions))
            publisher.publish(message)
