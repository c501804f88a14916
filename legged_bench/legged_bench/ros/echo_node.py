"""The least that any Python node does between sensors and a command: the benchmark's yardstick."""

from sensor_msgs.msg import Imu, JointState

from legged_msgs.msg import JointCommand
from legged_ros.node import SENSOR, BaseNode, run_node


class EchoNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("echo")
        self._commands = self.create_publisher(JointCommand, "echo/joint_command", 1)
        self.listen(Imu, "echo/imu/data", lambda _: None, SENSOR)
        self.listen(JointState, "echo/joint_states", self._answer, SENSOR)
        self._command = JointCommand()

    def _answer(self, state: JointState) -> None:
        command = self._command
        command.header, command.name = state.header, state.name
        command.position = command.velocity = command.effort = state.position
        command.kp = command.kd = state.position
        self._commands.publish(command)


if __name__ == "__main__":
    run_node(EchoNode)
