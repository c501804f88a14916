"""Everything that the `balance` node does, without ROS: sensors and a plan in, a command out."""

import math
import typing

import numpy as np

from legged_balance.estimation.assessment import assess, capture_margin
from legged_balance.estimation.estimator import Estimator
from legged_balance.modes.driver import Driver
from legged_balance.modes.plan_keeper import PlanKeeper
from legged_balance.modes.supervisor import Outcome
from legged_balance.output.diagnostics import diagnose, strategy
from legged_balance.sensing.validator import Intake, Reading
from legged_balance.settings import BalanceSettings
from legged_balance.signals import Actuation, JointCommand, Sensors
from legged_balance.state import BalanceState, Diagnostic, Mode
from legged_gait.plan import Feedback, GaitPlan
from legged_model.errors import unknown
from legged_model.numerics.rotations import yaw_of
from legged_model.robot import Robot

ACTUATIONS = typing.get_args(Actuation)


class Balancer:
    def __init__(
        self,
        robot: Robot,
        actuation: Actuation,
        settings: BalanceSettings | None = None,
        start_passive: bool = False,
    ) -> None:
        if actuation not in ACTUATIONS:
            raise unknown("actuation", actuation, ACTUATIONS)
        self.settings = settings or BalanceSettings()
        self._robot, self._watching = robot, actuation == "none"
        self._intake = Intake(robot)
        self._plans = PlanKeeper(robot)
        self._driver = Driver(robot, actuation == "position", start_passive and not self._watching)
        self._reading = self._intake.imagined()
        self._estimator = Estimator(robot, self._reading)
        self._heard = (False, False)  # joints, IMU
        self._command: JointCommand | None = None
        self._state: BalanceState | None = None

    @property
    def open_loop(self) -> bool:
        """With no joint feedback or no IMU, the plan is played as it is."""
        return not all(self._heard)

    @property
    def time(self) -> float:
        """Of the last reading that was taken."""
        return self._reading.time

    @property
    def mode(self) -> Mode:
        return self._driver.supervisor.mode

    @property
    def reading(self) -> Reading:
        """The last one that was taken, with its gaps filled."""
        return self._reading

    def set_plan(self, plan: GaitPlan) -> None:
        self._plans.offer(plan)

    def move_imu(self, robot: Robot) -> None:
        """Take the IMU to be where `robot` has it. Call it before the first reading of the IMU."""
        self._robot, self._intake.R_body_imu = robot, np.array(robot.T_body_imu.rotation)

    def step(self, sensors: Sensors) -> JointCommand | None:
        """None when only watching, and while passive with no idea where the joints are."""
        intake, driver = self._intake, self._driver
        reading = intake.read(sensors, driver.positions)
        if reading is None:
            return self._command
        self._reading, self._state = reading, None
        self._estimate(reading)
        if self._watching:
            return None
        if reading.clock_jump:
            self._plans.shift(reading.clock_jump)
        timeout = max(self.settings.plan_timeout, 3 * intake.tick)
        plan = self._plans.current(reading.time, timeout, self.feedback)
        self._command = driver.command(reading, intake, self._estimator, plan, self.settings)
        self._state = None
        return self._command

    @property
    def state(self) -> BalanceState:
        if self._state is None:
            self._state = self._describe()
        return self._state

    def feedback(self) -> Feedback:
        """What `state.feedback()` gives, without the cost of the whole state."""
        estimator, driver = self._estimator, self._driver
        estimate = estimator.estimate
        return Feedback(
            time=self._reading.time,
            com=estimate.com,
            com_velocity=estimate.com_velocity,
            yaw=yaw_of(estimate.rotation),
            feet=estimate.feet,
            contacts=estimator.contacts.touching.copy(),
            capture_margin=capture_margin(self._robot, estimator),
            tripped=driver.tripped,
            may_step=self._may_step,
            steers_feet=driver.steers_feet and not self._watching,
        )

    def diagnostics(self) -> tuple[Diagnostic, ...]:
        driver = None if self._watching else self._driver
        parts = (self._intake, self._estimator, driver, self._plans.lost)
        return diagnose(self._robot, self.settings, self._reading.time, *parts)

    def stand_up(self) -> Outcome:
        return self._request(lambda: self._driver.stand_up(self._intake, self._estimator))

    def lie_down(self) -> Outcome:
        return self._request(self._driver.supervisor.lie_down)

    def emergency_stop(self) -> Outcome:
        return self._request(lambda: self._driver.supervisor.stop("emergency stop"))

    def reset(self) -> Outcome:
        return self._request(self._driver.supervisor.reset)

    @property
    def _may_step(self) -> bool:
        return self._watching or (self._driver.may_step and not self._plans.lost)

    def _request(self, action: typing.Callable[[], Outcome]) -> Outcome:
        self._state = None
        return (False, "with actuation none, this only watches") if self._watching else action()

    def _estimate(self, reading: Reading) -> None:
        heard = (self._intake.has_joints, self._intake.has_imu)
        if heard != self._heard or not math.isfinite(self._estimator.estimate.com_velocity[2]):
            self._heard, self._estimator = heard, Estimator(self._robot, reading)
        expected, free = (None, None) if self._watching else self._driver.expected_contacts()
        self._estimator.update(reading, expected, free)

    def _describe(self) -> BalanceState:
        estimator, driver, watching = self._estimator, self._driver, self._watching
        estimate, assessment = estimator.estimate, assess(self._robot, estimator)
        contacts = estimator.contacts.touching.copy()
        fallen = estimator.watched.toppled if watching else driver.watch.fallen
        return BalanceState(
            time=self._reading.time,
            body_position=estimate.position,
            body_rotation=estimate.rotation,
            body_velocity=estimate.velocity,
            angular_velocity=estimate.spin,
            joint_positions=self._reading.joint_positions,
            com=estimate.com,
            com_velocity=estimate.com_velocity,
            feet=estimate.feet,
            contacts=contacts,
            footholds=driver.footholds(estimate.feet),
            strategy=strategy(fallen, contacts, driver.supervisor.mode, driver.stepping),
            mode=driver.supervisor.mode,
            tripped=driver.tripped,
            may_step=self._may_step,
            steers_feet=driver.steers_feet and not watching,
            **vars(assessment),
        )
