"""The command on its way to the joints."""

import numpy as np
from builtin_interfaces.msg import Time
from trajectory_msgs.msg import JointTrajectory

from legged_balance.ros.settings import BalanceOptions
from legged_balance.signals import JointCommand
from legged_model.errors import InputError
from legged_model.robot import Robot
from legged_msgs import msg
from legged_ros.conversions import floats, streamed_positions
from legged_ros.interlock import Interlock, marked
from legged_ros.node import RobotNode


class Commands:
    """Publishes `joint_command`, and `joint_trajectory` in the servos' own angles.

    Neither has the robot's external joints.
    """

    def __init__(self, node: RobotNode, options: BalanceOptions, interlock: Interlock) -> None:
        self._robot, self._interlock = node.robot, interlock
        interlock.start()
        qos = marked(1) if options.simulated else 1
        self._commands = node.create_publisher(msg.JointCommand, "joint_command", qos)
        self._trajectories = node.create_publisher(JointTrajectory, "joint_trajectory", 1)
        self._ours = np.flatnonzero(~node.robot.is_external)
        self._message = msg.JointCommand(name=[node.robot.joint_names[i] for i in self._ours])
        self._message.header.frame_id = interlock.frame_id

    def follow_plan(self, stamp: Time | None) -> None:
        """Later commands name the plan with this stamp, or none."""
        self._message.has_plan, self._message.plan_stamp = stamp is not None, stamp or Time()

    def send(self, command: JointCommand, stamp: Time, passive: bool) -> None:
        """`stamp` is that of the reading which `command` answers."""
        message, ours = self._message, self._ours
        message.header.stamp = stamp
        rows = (floats(row[ours]) for row in vars(command).values())
        message.position, message.velocity, message.effort, message.kp, message.kd = rows
        self._interlock.publish(self._commands, message)
        # A servo can't be told to go limp, so a passive robot's servos are told nothing.
        if not passive and self._trajectories.get_subscription_count():
            angles = self._robot.to_servo_angles(command.positions)
            point = streamed_positions(message.name, angles[ours])
            point.header.frame_id = message.header.frame_id
            self._interlock.publish(self._trajectories, point)

    def repeat(self) -> None:
        """Send the last command again, for a simulator that missed it."""
        if self._message.position:
            self._interlock.publish(self._commands, self._message)


def command_of(message: msg.JointCommand, robot: Robot) -> JointCommand:
    """In the order of the robot's joints, whatever the message's. An absent external is limp."""
    names = message.name
    arrays = (message.position, message.velocity, message.effort, message.kp, message.kd)
    if any(len(array) != len(names) for array in arrays):
        raise InputError("position, velocity, effort, kp and kd need one entry a name")
    values = np.array(arrays)
    if tuple(names) != robot.joint_names:
        if missing := set(robot.joint_names) - {*names, *robot.external}:
            raise InputError(f"it lacks {', '.join(sorted(missing))}")
        given, values = values, np.zeros((len(arrays), len(robot.stance)))
        values[0] = robot.stance
        for joint, name in enumerate(robot.joint_names):
            if name in names:
                values[:, joint] = given[:, names.index(name)]
    if not np.isfinite(values).all():
        raise InputError("it is not finite")
    return JointCommand(*values)
