"""The `gamepad` node: from `joy` to `cmd_vel`, `body_pose` and the services."""

import time
from typing import Any

import pinocchio as pin
from geometry_msgs.msg import Pose
from rcl_interfaces.srv import GetParameters
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Joy
from std_srvs.srv import Trigger

from legged_bringup.gamepad.pad import SERVICES, Gamepad
from legged_bringup.gamepad.settings import GamepadSettings
from legged_msgs.msg import BalanceState
from legged_msgs.srv import SetGait
from legged_ros.conversions import put_pose
from legged_ros.node import SENSOR, RobotNode, run_node
from legged_ros.velocity_topic import VelocityTopic

PERIOD = 0.02  # s
LIMITS_PERIOD = 1.0  # s between looks at the speed limit, which may change at any time
STOP = SERVICES["stop"]


class GamepadNode(RobotNode):
    """A `Gamepad` on the wall clock: a hand does not pause with a simulator."""

    def __init__(self) -> None:
        super().__init__("gamepad")
        settings = self.declare_settings(GamepadSettings)
        self._pad, self._problem = Gamepad(self.robot, settings), ""
        self._owes_stop = self._ending = self._is_moving = False
        self._velocities = VelocityTopic(self, settings.cmd_vel_stamped)
        self._poses = self.create_publisher(Pose, "body_pose", 1)
        kinds = dict.fromkeys(SERVICES.values(), Trigger) | {"set_gait": SetGait}
        self._callers = {name: self.create_client(kind, name) for name, kind in kinds.items()}
        self._limits = self.create_client(GetParameters, "gait/get_parameters")
        self._states = self.keep_newest(BalanceState, "balance/state")
        self.listen(Joy, "joy", self._on_joy, SENSOR)
        self.every(PERIOD, self._act)
        self.every(LIMITS_PERIOD, self._ask_for_limits)

    def wind_down(self) -> bool:
        """The walk ends before we do."""
        if not self._ending:
            self._ending = True
            self._pad.distrust("")
            self._act()
        return not self._is_moving

    def _on_joy(self, message: Joy) -> None:
        if not self._ending:
            self._pad.hear(message.axes, message.buttons, time.monotonic())

    def _act(self) -> None:
        if self._states:
            self._pad.follow_mode(deserialize_message(self._states.pop(), BalanceState).mode)
        orders = self._pad.orders(time.monotonic())
        # A stop waits for `balance` to be found. Anything else would come as a surprise later.
        if self._owes_stop or orders.service == STOP:
            self._owes_stop = not self._call(STOP)
        elif orders.service:
            self._call(orders.service)
        if orders.gait:
            self._call("set_gait", gait=orders.gait)
        if orders.velocity is not None:
            self._velocities.drive(orders.velocity, self.robot.base_link)
        if orders.pose is not None:
            message = Pose()
            put_pose(message, pin.SE3(pin.rpy.rpyToMatrix(orders.pose[3:]), orders.pose[:3]))
            self._poses.publish(message)
        self._is_moving = orders.velocity is not None or orders.pose is not None
        if self._pad.problem not in ("", self._problem):
            self.get_logger().warning(f"the pad does not drive: {self._pad.problem}")
        self._problem = self._pad.problem

    def _call(self, service: str, **fields: str) -> bool:
        """Whether any node offers it. The answer is logged when it comes."""
        client, asked = self._callers[service], " ".join((service, *fields.values()))

        def report(done: Any) -> None:
            if (answer := done.result()).success:
                self.get_logger().info(f"{asked}: {answer.message or 'done'}")
            else:
                self.warn(f"{asked} was refused", answer.message)

        if not client.service_is_ready():
            self.warn(asked, "no node offers that service now")
            return False
        client.call_async(client.srv_type.Request(**fields)).add_done_callback(report)
        return True

    def _ask_for_limits(self) -> None:
        def take(done: Any) -> None:
            values = done.result().values
            if len(values) == 2 and all(each.type for each in values):  # `gait` has declared them
                self._pad.scale.follow_limits(values[0].double_value, values[1].bool_value)

        if self._limits.service_is_ready():
            request = GetParameters.Request(names=["max_froude", "servos"])
            self._limits.call_async(request).add_done_callback(take)


if __name__ == "__main__":
    run_node(GamepadNode)
