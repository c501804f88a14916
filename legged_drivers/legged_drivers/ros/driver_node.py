"""The `driver` node: a real robot's sensors out, and its joints' commands in."""

import math
import os
import time

import numpy as np
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from legged_balance.ros.commands import command_of
from legged_balance.ros.diagnostics import DiagnosticsTopic
from legged_balance.ros.settings import DRIVER_FAULT
from legged_drivers.bus import Bus, Reading
from legged_drivers.driver import Driver
from legged_drivers.i2c.imu import Imu as ImuChip
from legged_drivers.kinds import check_driver, open_servos
from legged_drivers.ros.remote_control import RemoteControl
from legged_drivers.settings import DriverSettings
from legged_msgs.msg import BalanceState, JointCommand
from legged_ros.conversions import floats, put_xyz
from legged_ros.dds_profile import profile_environment
from legged_ros.interlock import SIMULATED_FRAME
from legged_ros.node import LATCHED, NEWEST, SENSOR, RobotNode, run_node

DIAGNOSIS_PERIOD = 0.25  # s
EARLY = 0.8  # of a period, from which a bus that sets the pace gets its tick
FALLBACK = 0.01  # s between ticks while such a bus is silent
REST = 0.001  # s after a tick that overran its period
START = 3.0  # s in which a robot that is not yet heard is not yet a fault
PARTING = 0.05  # s for the last commands to leave
STILL_HELD = "they still hold; switch them off, or start again and call release_servos"


class DriverNode(RobotNode):
    """Converts for a `Driver`, and tells `balance` of its faults."""

    def __init__(self) -> None:
        super().__init__("driver")
        settings, robot = self.declare_settings(DriverSettings), self.robot
        check_driver(settings.driver, robot)
        self._ticked_at, self._rests_until, self._problem = -math.inf, -math.inf, ""
        self._fault: str | None = None  # as last published
        self._bus = bus = self._open(settings)
        chip = ImuChip(robot.wiring.imu, bus.rate) if robot.wiring.imu.chip else None
        self._driver = Driver(robot, bus, settings, chip.read if chip else None)

        self._imu, self._joints = Imu(), JointState(name=list(bus.names))
        self._imu.header.frame_id = self.frame(
            robot.imu_link if chip else bus.imu_link or robot.imu_link
        )
        self._imu.orientation_covariance[0] = -1.0  # none is given
        # `legged doctor` and `balance` take a publisher for a sensor that the robot has.
        if chip or bus.takes_torque:
            self._imu_topic = self.create_publisher(Imu, "imu/data", 10)
        if bus.has_feedback:
            self._joints_topic = self.create_publisher(JointState, "joint_states", 10)
        self._fault_topic = self.create_publisher(String, DRIVER_FAULT, LATCHED)
        self._diagnostics = DiagnosticsTopic(self, "driver")
        self.listen(JointCommand, "joint_command", self._on_command, NEWEST)
        self.listen(BalanceState, "balance/state", self._on_state, SENSOR)
        if not bus.takes_torque:
            self.create_service(Trigger, "release_servos", self._on_release)
        self.every(DIAGNOSIS_PERIOD, self._diagnose)
        self._patient_until = time.monotonic() + START
        self.claim_priority()

    def wind_down(self) -> bool:
        """It serves `balance` until the robot lies."""
        return not self._driver.is_moving

    def destroy_node(self) -> None:
        """However the node ends, even by an error, the joints are left safe."""
        self._driver.close()
        if self._driver.holds:
            self.warn("the servos", STILL_HELD)
        time.sleep(PARTING)
        super().destroy_node()

    def _open(self, settings: DriverSettings) -> Bus:
        if settings.driver != "unitree":
            servos = open_servos(settings.driver, self.robot)

            def tick_unless_late() -> None:
                # After a slow read the timer's calls have queued up, and would starve the commands.
                if time.monotonic() >= self._rests_until:
                    self._tick()
                    if (now := time.monotonic()) > self._ticked_at + 1 / servos.rate:
                        self._rests_until = now + REST

            self.every(1 / servos.rate, tick_unless_late)
            return servos
        from legged_drivers.ros.unitree import UnitreeBus  # its messages may not be installed

        remote = RemoteControl(self, settings, lambda why: self._driver.stop(why))

        def tick_after(seconds: float) -> None:
            if time.monotonic() >= self._ticked_at + seconds:
                self._tick()
                if not settings.watch_only and not bus.obstacle():  # or the remote is the maker's
                    remote.update(bus.remote)

        bus = UnitreeBus(self, self.robot, lambda: tick_after(EARLY / Bus.rate))
        self.every(FALLBACK, lambda: tick_after(FALLBACK))
        return bus

    def _tick(self) -> None:
        self._ticked_at, stamp = time.monotonic(), self.get_clock().now().to_msg()
        reading = self._driver.tick(self._ticked_at)
        self._report()  # first, so that `balance` has the cause before it misses a sensor
        self._imu.header.stamp = self._joints.header.stamp = stamp
        if reading.imu is not None:
            put_xyz(self._imu.angular_velocity, reading.imu[:3])
            put_xyz(self._imu.linear_acceleration, reading.imu[3:])
            self._imu_topic.publish(self._imu)
        self._publish_joints(reading)  # last, because it starts the controller's tick

    def _publish_joints(self, reading: Reading) -> None:
        if reading.positions is None or not (heard := np.isfinite(reading.positions)).any():
            return
        message = self._joints
        if not heard.all():
            names = [name for name, is_heard in zip(self._bus.names, heard) if is_heard]
            message = JointState(header=message.header, name=names)
        rows = (floats(() if row is None else row[heard]) for row in reading[:3])
        message.position, message.velocity, message.effort = rows
        self._joints_topic.publish(message)

    def _on_command(self, message: JointCommand) -> None:
        if message.header.frame_id != SIMULATED_FRAME:  # that is meant for a simulator nearby
            rows = np.array(tuple(vars(command_of(message, self.robot)).values()))
            self._driver.command(rows, time.monotonic())

    def _on_state(self, message: BalanceState) -> None:
        self._driver.follow_mode(message.mode)
        self._report()

    def _on_release(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success, response.message = self._driver.release()
        return response

    def _report(self) -> None:
        driver = self._driver
        if driver.fault != self._fault:
            self._fault = driver.fault
            self._fault_topic.publish(String(data=self._fault))
        if driver.problem != self._problem:
            self._problem = driver.problem
            self._diagnose(is_news=True)

    def _diagnose(self, is_news: bool = False) -> None:
        self._patient_until = self._patient_until if self._driver.problem else 0.0
        if (now := time.monotonic()) > self._patient_until:
            self._diagnostics.publish(self._driver.diagnostics(now), is_news)


if __name__ == "__main__":
    os.environ.update(profile_environment())
    run_node(DriverNode)
