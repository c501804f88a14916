"""A robot in a process of its own, on the wall clock. It starts lying on the floor.

    python -m support.mock_robot ROBOT [--controllers FILE] [--patient]

Its motors are MuJoCo's, behind the example driver or behind ros2_control's rules. It takes the
name of a fault on `fault`, and tells what its joints were given on `report`, as JSON.
With --patient it stands still while its controller is starved of CPU, and so it owns /clock.
"""

import argparse
import json
import math
import time
from pathlib import Path

import numpy as np
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Float64MultiArray, String
from trajectory_msgs.msg import JointTrajectory

from legged_balance.signals import JointCommand
from legged_bringup.ros.example_driver import MotorDriver
from legged_model import load_robot
from legged_msgs import msg
from legged_ros.conversions import seconds_of, stamp_of
from legged_ros.node import NEWEST, BaseNode, run_node
from legged_sim import Conditions, make_simulator
from support.ros2_controllers import load_controllers

TICK = 0.004
PATIENCE = 2.0  # wall seconds, after which a silent node is taken for dead
MOST_OWED = 0.05  # s
JUMP_BACK = 30.0  # s


class Body:
    """The `Motors` of the example driver."""

    def __init__(self, robot, controllers_file):
        self.robot, self.names = robot, list(robot.joint_names)
        self.imu_link, self.damping = robot.imu_link, robot.kd
        self.rate, self.controllers = 1 / TICK, {}
        if controllers_file:
            self.rate, self.controllers = load_controllers(controllers_file)
        self._step = 0.001
        conditions = Conditions()
        object.__setattr__(conditions, "command_rate", 1 / self._step)  # that of a motor's bus
        self.simulator = make_simulator("mujoco", robot, None, conditions, tick=self._step)
        self.time, self._steps, self.drive = 0.0, 0, None
        self._zeros = zeros = np.zeros(len(self.names))
        for _ in range(1500 if len(robot.legs) > 2 else 0):  # two legs can't get up
            self.simulator.advance(JointCommand(zeros, zeros, zeros, zeros, robot.kd / 4))
        self._imu = np.zeros(6)

    def read(self):
        sensors = self.simulator.sense()
        return sensors.joint_positions, sensors.joint_velocities, self._imu[:3], self._imu[3:]

    def write(self, *rows):
        readings = []
        for _ in range(round(TICK / self._step)):
            sensors = self.simulator.sense()
            readings.append(np.concatenate((sensors.angular_velocity, sensors.linear_acceleration)))
            if not self.controllers:
                self.drive = JointCommand(*np.array(rows))
            elif self._steps % round(1 / self.rate / self._step) == 0:
                self.drive = self._control(sensors.joint_positions, sensors.joint_velocities)
            self.simulator.advance(self.drive)
            self._steps, self.time = self._steps + 1, self.time + self._step
        self._imu = np.mean(readings, axis=0)

    def report(self):
        truth = self.simulator.truth()
        return {
            "time": self.time,
            "position": truth.body_position.tolist(),
            "speed": float(np.linalg.norm(truth.com_velocity)),
            "upright": float(truth.body_rotation[2, 2]),
            "height": float(truth.com[2] / self.robot.com_height),
        }

    def _control(self, q, dq):
        values, zeros, robot = self._zeros.copy(), self._zeros, self.robot
        for controller in self.controllers.values():
            i = [self.names.index(joint) for joint in controller.joints]
            values[i] = controller.update(q[i], dq[i], self.time)
        if controller.interface == "effort":
            return JointCommand(zeros, zeros, values, zeros, zeros)
        return JointCommand(values, zeros, zeros, robot.kp, robot.kd)


class Tampered:
    """A publisher whose messages pass through `change`, which drops one by returning None."""

    def __init__(self, publisher, change):
        self._publisher, self._change = publisher, change

    def publish(self, message):
        if (message := self._change(message)) is not None:
            self._publisher.publish(message)


class Awaited:
    """A node that we wait for, unless it has been silent for so long that it must be dead."""

    def __init__(self):
        self._waiting_since, self._alive = None, False

    def heard(self):
        self._waiting_since, self._alive = None, True

    def holds_us(self, is_late):
        if is_late and self._alive:
            self._waiting_since = self._waiting_since or time.monotonic()
            self._alive = time.monotonic() < self._waiting_since + PATIENCE
        return is_late and self._alive


class MockRobot(BaseNode):
    def __init__(self, options):
        super().__init__("mock_robot")
        self._body = body = Body(load_robot(options.robot), options.controllers)
        self._patient, self._epoch, self._ticks = options.patient, 1000.0, 0
        self._driver = driver = MotorDriver(self, body)
        driver.imu_topic = Tampered(driver.imu_topic, self._spoil_imu)
        driver.joints_topic = Tampered(driver.joints_topic, self._spoil_joints)
        self._balance, self._gait = Awaited(), Awaited()
        self._command, self._planned_at, self._fault = None, 0.0, ""
        self._facts = {"accepted": 0, "rejections": [], "unsound": 0, "largest_jump": 0.0}
        self._fault_at, self._limp_at = 0.0, None
        self._owed, self._last_tick = 0.0, time.monotonic()
        self._clock_topic = self.create_publisher(Clock, "/clock", 1) if self._patient else None
        self._report_topic = self.create_publisher(String, "report", 10)
        self.create_subscription(String, "fault", self._on_fault, 10)
        self.create_subscription(msg.JointCommand, "joint_command", self._on_command, NEWEST)
        for name, controller in body.controllers.items():
            kind = Float64MultiArray if controller.topic == "commands" else JointTrajectory
            self.create_subscription(kind, f"{name}/{controller.topic}", self._taker(controller), 1)
        self.every(TICK, self._tick)

    @property
    def _now(self):
        return self._epoch + self._ticks * TICK if self._patient else time.time()

    def _taker(self, controller):
        def take(message):
            rejection = controller.receive(message, self._body.time)
            self._facts["accepted"] += rejection is None
            self._facts["rejections"] = [rejection] if rejection else self._facts["rejections"]

        return take

    def _on_fault(self, message):
        self._fault, self._fault_at, self._limp_at = message.data, self._body.time, None
        self._epoch -= JUMP_BACK * (message.data == "time jumps back")
        self._facts["largest_jump"] = 0.0
        self._report()

    def _on_command(self, message):
        last, self._command = self._command, message
        self._balance.heard()
        if message.has_plan and (last is None or message.plan_stamp != last.plan_stamp):
            self._gait.heard()
            self._planned_at = self._body.time
        limits = self._body.robot.limits
        within = (
            (limits.lower <= message.position) & (message.position <= limits.upper),
            np.abs(message.velocity) <= limits.velocity,
            np.abs(message.effort) <= limits.effort,
            np.isfinite(message.kp) & np.isfinite(message.kd),
        )
        self._facts["unsound"] += not np.all(within)

    def _spoil_imu(self, message):
        if self._fault == "NaN":
            message.angular_velocity.y = math.nan
        return None if self._fault == "IMU stops" else message

    def _spoil_joints(self, message):
        if self._fault == "NaN":
            message.position[1] = message.velocity[2] = math.nan
        if self._fault == "joint missing":
            message.name = message.name[1:]
            message.position, message.velocity = message.position[1:], message.velocity[1:]
        return message

    def _must_wait(self):
        if self._fault == "pause":
            return True
        if not self._patient or self._command is None:
            return False
        lag = self._now - seconds_of(self._command.header.stamp)
        late_plan = self._body.time - self._planned_at > 15 * TICK
        return self._balance.holds_us(lag > 1.5 * TICK) or self._gait.holds_us(late_plan)

    def _tick(self):
        if self._must_wait():
            return
        self._ticks += 1
        body, before = self._body, self._body.drive
        self._catch_up()
        self._driver.tick(stamp_of(self._now))
        if before is not None:
            self._judge(before, body.drive)
        if self._ticks % 5 == 0:
            if self._clock_topic:
                self._clock_topic.publish(Clock(clock=stamp_of(self._now)))
            self._report()

    def _catch_up(self):
        """On the wall clock, the physics does not stop while this process is starved of CPU."""
        self._owed = min(self._owed + time.monotonic() - self._last_tick - TICK, MOST_OWED)
        self._last_tick = time.monotonic()
        while self._body.controllers and not self._patient and self._owed > TICK:
            self._body.write()
            self._owed -= TICK

    def _judge(self, before, after):
        """A jump is of the target of a joint that is stiff both before and after."""
        stiff = (before.kp > 0) & (after.kp > 0)
        jump = np.abs(after.positions - before.positions)[stiff].max(initial=0.0)
        self._facts["largest_jump"] = max(self._facts["largest_jump"], float(jump))
        if after.kp.any() or after.efforts.any():
            self._limp_at = None
        elif self._limp_at is None:
            self._limp_at = self._body.time

    def _report(self):
        report = self._body.report() | {
            "fault": self._fault,
            "limp_after": None if self._limp_at is None else self._limp_at - self._fault_at,
        }
        self._report_topic.publish(String(data=json.dumps(report | self._facts)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("robot")
    parser.add_argument("--controllers", type=Path)
    parser.add_argument("--patient", action="store_true")
    run_node(lambda: MockRobot(parser.parse_args()))
