"""The `balance` node: a tick for each sensor reading, or on a timer when none comes."""

import dataclasses
import functools
import math
import time
from typing import cast

import numpy as np
from builtin_interfaces.msg import Time
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from legged_balance.balancer import Balancer
from legged_balance.estimation.uncertainty import PoseUncertainty
from legged_balance.modes.supervisor import RISING
from legged_balance.output.ros2_control.configuration import read_controllers
from legged_balance.parts import Parts, load_part
from legged_balance.ros.commands import Commands
from legged_balance.ros.controller_output import ControllerOutput
from legged_balance.ros.diagnostics import DiagnosticsTopic
from legged_balance.ros.ground_truth import GroundTruth
from legged_balance.ros.reports import COMMANDED, Reports
from legged_balance.ros.settings import DRIVER_FAULT, GROUND_TRUTH, BalanceOptions
from legged_balance.sensing.merger import PATIENCE, SensorMerger
from legged_balance.settings import BalanceSettings
from legged_balance.signals import Actuation, Sensors
from legged_balance.state import Diagnostic, Mode
from legged_balance.warm_up import warm_up
from legged_gait.generator import PLAN_PERIOD
from legged_gait.ros.plan_message import plan_of
from legged_model.errors import InputError
from legged_model.kinematics.imu_frame import place_imu
from legged_msgs import msg
from legged_ros.conversions import seconds_of, stamp_of, xyz_of
from legged_ros.interlock import COMMANDS, Interlock
from legged_ros.memory import release_start_up_memory
from legged_ros.node import LATCHED, NEWEST, SENSOR, RobotNode, run_node
from legged_ros.stream_clock import StreamClock

DISCOVERY = 2.0  # s for a sensor to be heard, before we start without it
PROBLEM_MEMORY = 2.0  # s for which a dropped reading stays in the diagnostics
DIAGNOSIS_PERIOD = 0.1  # s: it costs about half a tick
LATE_PLAN = 2 * PLAN_PERIOD  # a simulator may be waiting for us to have a newer one
WAITING = Diagnostic("start", "ok", "waiting for the sensors")
FOR_A_REAL_ROBOT = {"target_speed": 1.0}  # until its owner says otherwise, its arms move gently
ABSENT = -1  # in the first place of a covariance


class BalanceNode(RobotNode):
    """Merges the sensors' messages into readings for a `Balancer`, and publishes its answers."""

    def __init__(self) -> None:
        super().__init__("balance")
        self._options = options = self.declare_settings(BalanceOptions)
        gentle = {} if options.simulated else FOR_A_REAL_ROBOT
        self._settings = self.declare_settings(BalanceSettings, self._on_settings, defaults=gentle)
        self._actuation = cast(Actuation, options.actuation)
        self._controllers: ControllerOutput | None = None
        if options.controllers and self._actuation != "none":
            found = read_controllers(options.controllers, self.robot, options.controller_names)
            self._controllers = ControllerOutput(self, found, options.trajectory_efforts)
            self._actuation = "position" if self._controllers.are_servos else self._actuation
        self._truth = GroundTruth(self) if options.estimator == GROUND_TRUTH else None
        self._parts = Parts(
            self._truth or load_part(options.estimator, self.robot),
            load_part(options.foothold_rule, self.robot),
            load_part(options.mpc_weights, self.robot),
        )
        interlock = Interlock(self, COMMANDS, options.interlock)
        warm_up(self.robot, self._actuation)
        release_start_up_memory()
        self._reports = Reports(self, options.odom_tf)
        self._diagnostics = DiagnosticsTopic(self, "balance")
        self._commands = Commands(self, options, interlock) if self._actuation != "none" else None
        awaits_driver = options.driver and self._commands is not None
        self._driver_fault = "the driver has not started" if awaits_driver else ""
        self._stream = StreamClock(self, options.simulated)
        self._problem, self._problem_until = "", -math.inf
        self._watched_at, self._woke = math.inf, False
        self._restart()

        self.listen(Imu, "imu/data", self._on_imu, SENSOR)
        self.listen(JointState, "joint_states", self._on_joints, SENSOR)
        self.listen(msg.FootContacts, "foot_contacts", self._on_contacts, SENSOR)
        self.listen(JointState, "joint_targets", self._on_targets, SENSOR)
        if self._commands:
            self.listen(msg.GaitPlan, "gait/plan", self._on_plan, NEWEST)
            self.listen(String, DRIVER_FAULT, self._on_driver_fault, LATCHED)
        for name in ("stand_up", "get_up", "lie_down", "emergency_stop", "reset"):
            self.create_service(Trigger, name, functools.partial(self._trigger, name))
        if options.simulated:
            self.create_service(Trigger, "balance/restart", self._on_restart)
        self.every(PLAN_PERIOD, self._watch)
        self.every(DIAGNOSIS_PERIOD, self._diagnose)
        self._refused = self.claim_priority()

    def wind_down(self) -> bool:
        """A real robot lies down before its controller goes."""
        if self._options.simulated or not self._commands or self._origin is None:
            return True
        mode = self._balancer.mode
        if mode in ("active", *RISING):
            self.warn("ending", self._balancer.request("lie_down")[1])
        return mode in ("passive", "stopped")

    def _restart(self) -> None:
        robot, options = self.robot, self._options
        self._passive = not options.simulated and self._commands is not None
        start: Mode = "passive" if self._passive else "active"
        self._balancer = Balancer(robot, self._actuation, start, self._parts)
        self._balancer.settings, self._reported_mode = self._settings, start
        if self._controllers:
            self._balancer.getting_up.drive_only(self._controllers.joints)
        self._uncertainty = PoseUncertainty(robot, self._balancer.body_estimator)
        self._merger = SensorMerger(robot, 1 / options.max_rate)
        self._origin: Time | None = None  # the stamp of the first tick
        self._stamp = Time()  # of the newest joint states
        self._plan_time = self._heard_time = self._reported_at = -math.inf
        self._patient_until = time.monotonic() + DISCOVERY
        self._ticked = False
        self._imu_frame = self._imu_warning = ""
        if self._commands:
            self._commands.follow_plan(None)

    def _on_restart(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._restart()
        response.success = True
        return response

    def _on_settings(self, settings: BalanceSettings) -> None:
        self._settings = self._balancer.settings = settings

    def _trigger(self, name: str, _: object, response: Trigger.Response) -> Trigger.Response:
        rises = name in ("stand_up", "get_up")
        if rises and self._controllers:
            response.message = self._controllers.obstacle(self._merger.hears_joints)
        if rises and (name == "get_up" or self._balancer.mode != "stopped"):
            response.message = response.message or self._driver_fault
        if not response.message:
            response.success, response.message = self._balancer.request(name)
        self._act_on_mode()
        return response

    def _on_driver_fault(self, message: String) -> None:
        self._driver_fault = "" if self._options.simulated else message.data
        if self._driver_fault and self._balancer.mode != "passive":
            self._balancer.stop(self._driver_fault)
            self._act_on_mode()

    def _act_on_mode(self) -> None:
        if self._origin is not None and self._balancer.mode != self._reported_mode:
            self._tick(Sensors(self._balancer.state.time))  # a stop waits for no sensor or clock

    def _on_plan(self, message: msg.GaitPlan) -> None:
        if message.origin_stamp != self._origin or not self._commands:
            return  # its points are in an odom that is gone
        plan = plan_of(message, self.robot)
        self._balancer.set_plan(plan)
        self._commands.follow_plan(message.header.stamp)
        if self._options.simulated and self._merger.time - self._plan_time > LATE_PLAN:
            self._commands.repeat()
        self._plan_time = plan.time

    def _on_targets(self, message: JointState) -> None:
        """Names alone give those joints back."""
        names, positions = message.name, message.position
        if not (positions or message.velocity or message.effort):
            self._balancer.release_joints(names)
            return
        if len(positions) != len(names):
            raise InputError(f"it has {len(positions)} positions for {len(names)} names")
        if self._balancer.mode == "stopped":
            raise InputError("the robot is stopped")
        if self._controllers:
            self._controllers.check_drives(names)
        self._balancer.set_joint_targets(dict(zip(names, positions)))

    def _on_imu(self, message: Imu) -> None:
        covariances = (message.angular_velocity_covariance, message.linear_acceleration_covariance)
        if ABSENT in (covariances[0][0], covariances[1][0]):
            self._note("the IMU gives no angular velocity or no acceleration")
            return
        if message.header.frame_id != self._imu_frame:
            self._place_imu(message.header.frame_id)
        gyro, acceleration = xyz_of(message.angular_velocity), xyz_of(message.linear_acceleration)
        self._merger.add_imu(self._time_of(message.header.stamp), gyro, acceleration)
        self._tick_if_due()

    def _place_imu(self, frame: str) -> None:
        if self._imu_frame:
            self._note("the IMU's frame has changed; are two IMUs on one topic?")
        placed = place_imu(self.robot, frame)
        self._imu_frame, self._imu_warning = frame, placed.warning
        self._balancer.validator.place_imu(placed.robot, placed.waist)

    def _on_joints(self, message: JointState) -> None:
        if message.header.frame_id == COMMANDED:
            return
        self._stamp, now = message.header.stamp, self._time_of(message.header.stamp)
        if now == self._merger.time and (self._options.simulated or self._stream.is_sim_time):
            self._answer_again()
        self._merger.add_joints(now, message.name, message.position, message.velocity)
        self._tick_if_due()

    def _on_contacts(self, message: msg.FootContacts) -> None:
        self._merger.add_contacts(message.name, message.contacts)
        self._note(self._merger.problem)

    def _time_of(self, stamp: Time) -> float:
        """Some drivers do not stamp their messages."""
        return seconds_of(stamp) or self.clock_time()

    def _answer_again(self) -> None:
        """A simulator in lockstep repeats a reading when an answer to it was lost."""
        if self._commands:
            self._commands.repeat()
        self._reports.state(self._balancer.state, self._origin)

    def _is_ready(self) -> bool:
        """Whether we know by now which sensors the robot has."""
        if self._truth and self._truth.age == math.inf:
            return False
        if self._origin is not None or (self._merger.hears_imu and self._merger.hears_joints):
            return True
        has_work = self._commands is not None or self._merger.hears_joints
        return has_work and not self._options.simulated and time.monotonic() > self._patient_until

    def _tick_if_due(self, hurry: bool = False) -> None:
        sensors = self._merger.take(hurry) if self._is_ready() else None
        if sensors is not None:
            self._heard_time = sensors.time
            self._tick(sensors)
            self._stream.heard(sensors.time)
        self._note(self._merger.problem)

    def _watch(self) -> None:
        before, self._watched_at = self._watched_at, time.monotonic()
        self._woke = self._watched_at - before > PLAN_PERIOD + PATIENCE and not self._woke
        if self._woke:  # the silence may be this computer's stall: hear what has queued up first
            return
        if not self._ticked:
            self._tick_if_due(hurry=True)
        now = self._stream.now()
        silent = now - self._heard_time > PATIENCE and now > max(self._merger.time, 0.0)
        if silent and self._is_ready():
            self._tick(self._merger.take_at(now))
        self._ticked = False

    def _diagnose(self) -> None:
        found = [WAITING] if self._origin is None else self._balancer.diagnostics()
        if time.monotonic() < self._problem_until:
            found.append(Diagnostic("messages", "warning", self._problem))
        if self._imu_warning:
            found.append(Diagnostic("IMU frame", "warning", self._imu_warning))
        if self._refused:
            found.append(Diagnostic("scheduling", "warning", self._refused))
        self._diagnostics.publish(found)

    def _tick(self, sensors: Sensors) -> None:
        now, self._ticked = sensors.time, True
        command = self._balancer.step(self._in_joint_angles(sensors))
        # A float can't hold the wall clock to a nanosecond, so echo the stamp itself.
        stamp = self._stamp if seconds_of(self._stamp) == now else stamp_of(now)
        self._origin, mode = self._origin or stamp, self._balancer.mode
        if mode != "stopped":  # a stop must not wake servos that were told nothing
            self._passive = mode == "passive"
        if self._commands and command is not None:
            self._commands.send(command, stamp, self._passive)
            if self._controllers and not self._passive:
                self._controllers.send(command, self._balancer.reading)
        # Short of a whole period, so that jitter does not put a report off by a tick.
        is_due = self._balancer.reading.time - self._reported_at >= 0.85 * PLAN_PERIOD
        if is_due or mode != self._reported_mode:
            self._reported_mode = mode
            self._reports.state(self._balancer.state, self._origin)
        if is_due:
            self._reported_at = self._balancer.reading.time
            state, reading = self._balancer.state, self._balancer.reading
            self._reports.motion(state, self._uncertainty.update(state, reading))
            if command is not None and not self._merger.hears_joints:
                self._reports.commanded_joints(state)

    def _in_joint_angles(self, sensors: Sensors) -> Sensors:
        positions, velocities, robot = sensors.joint_positions, sensors.joint_velocities, self.robot
        if positions is None or not self._options.servo_feedback:
            return sensors
        return dataclasses.replace(
            sensors,
            joint_positions=robot.to_joint_angles(np.asarray(positions)),
            joint_velocities=None
            if velocities is None
            else robot.servo_direction * np.asarray(velocities),
        )

    def _note(self, problem: str) -> None:
        if problem:
            self._problem, self._problem_until = problem, time.monotonic() + PROBLEM_MEMORY


if __name__ == "__main__":
    run_node(BalanceNode)
