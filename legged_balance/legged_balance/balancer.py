"""Everything that the `balance` node does, without ROS. `Balancer.tick` reads top to bottom:

    Sensors -> validate -> estimate -> choose the mode -> swing and MPC -> whole-body QP -> limit
               sensing/    estimation/  modes/             swing/, mpc/     whole_body/      output/

Each stage is an object that alone changes its own state, and returns a value for the next.
The mode is the `Supervisor`'s.
"""

import logging
import typing
from collections.abc import Iterable, Mapping

import numpy as np

from legged_balance.estimation.assessment import assess
from legged_balance.estimation.estimator import StateEstimator
from legged_balance.estimation.forces import Intent
from legged_balance.estimation.forecast import Forecaster
from legged_balance.modes.faults import FaultMonitor, is_tilted
from legged_balance.modes.getting_up import WAITING, GettingUp
from legged_balance.modes.plan_keeper import PlanKeeper
from legged_balance.modes.playback import Playback
from legged_balance.modes.postures import Postures
from legged_balance.modes.supervisor import RESTING, WALKING, Behaviour, Supervisor
from legged_balance.modes.upper_body import UpperBody
from legged_balance.mpc.problem import MpcWeights
from legged_balance.mpc.solver import Mpc
from legged_balance.output import diagnostics
from legged_balance.output.limiter import CommandLimiter
from legged_balance.parts import BodyEstimator, Parts
from legged_balance.sensing.validator import SensorValidator
from legged_balance.settings import BalanceSettings
from legged_balance.signals import Actuation, JointCommand, Sensors
from legged_balance.state import BalanceState, Diagnostic, Mode, Outcome, Strategy
from legged_balance.swing.tracker import SwingTracker
from legged_balance.swing.upper_pose import UpperPose
from legged_balance.whole_body.command import WholeBodyController
from legged_balance.whole_body.gains import is_viscous
from legged_balance.whole_body.ripple import with_less_ripple
from legged_gait.limits.playback import plays_kinematically
from legged_gait.plan import GaitPlan
from legged_model.errors import InputError, check_known
from legged_model.robot import Robot


class Balancer:
    """Sensors and plans in, joint commands out. With the actuation `none`, it only watches."""

    def __init__(
        self, robot: Robot, actuation: Actuation, start: Mode = "active", parts: Parts | None = None
    ) -> None:
        check_known("actuation", actuation, typing.get_args(Actuation))
        check_known("start", start, ("active", "passive"))
        parts = parts or Parts()
        parts.check()
        self.settings = BalanceSettings()
        self._robot, self._watching = robot, actuation == "none"
        self._servos = servos = actuation == "position"
        self._kinematic = plays_kinematically(robot, servos)
        self.validator = SensorValidator(robot)
        self.reading = self.validator.reading()  # the last one
        self._estimator = StateEstimator(robot, parts.estimator, servos, self.reading)
        self._plans, self._monitor = PlanKeeper(robot), FaultMonitor(robot)
        self._supervisor = Supervisor("active" if self._watching else start)
        self._forecaster = Forecaster(robot, self._estimator.model, servos)
        self._swings = SwingTracker(robot, parts.foothold_rule, servos)
        self._mpc = Mpc(robot, MpcWeights() if parts.mpc_weights is None else parts.mpc_weights)
        self._by_position = servos or is_viscous(robot)
        self._whole_body = WholeBodyController(robot, self._by_position)
        self._playback, self._postures = (
            Playback(robot, self._estimator.body, servos),
            Postures(robot, servos),
        )
        self.getting_up = GettingUp(robot, servos)
        self._limiter = CommandLimiter(robot, servos, self._kinematic)
        self._upper_body = UpperBody(robot)
        self._wanted: JointCommand | None = None  # the last command, before it was limited
        self._intent: Intent | None = None
        self._state: BalanceState | None = None

    def step(self, sensors: Sensors) -> JointCommand | None:
        """One `tick`. If that raises, the robot stops."""
        try:
            return self.tick(sensors)
        except Exception as error:  # whatever a replaced part raises, the joints need a command
            if self._watching:
                raise
            if self.mode != "stopped":
                logging.getLogger("legged").exception("the controller failed, and stops the robot")
            self._supervisor.stop(f"the controller failed: {error!r}")
            return self.tick(Sensors(self.validator.clock.stamp))

    def tick(self, sensors: Sensors) -> JointCommand | None:
        """None when only watching, and while passive with the joints unknown."""
        settings, supervisor, self._state = self.settings, self._supervisor, None

        # 1. Validate.
        commanded = self._limiter.positions
        if commanded is not None:  # a soft servo is expected to fall short by its offset
            commanded = commanded - self._playback.sag.offsets
        elif supervisor.mode != "active":
            commanded = self._postures.rest
        self.reading = reading = self.validator.validate(
            sensors, commanded, settings.sensor_timeout
        )

        # 2. Estimate.
        rolls = supervisor.mode == "getting_up" and not self.getting_up.is_on_its_feet
        is_down = rolls or self._monitor.health.fallen
        estimate = self._estimator.update(reading, self._intent, is_down)
        if self._watching:
            return None

        # 3. Choose the mode, and with it the behaviour that drives the joints.
        plan = self._plans.current(
            reading, settings.plan_timeout, estimate.state.ground, lambda: self.state.feedback()
        )
        swings, before, self._state = self._swings.swings, supervisor.behaviour, None
        health = self._monitor.check(reading, estimate, plan, supervisor.mode, swings.swinging)
        stepping, arrived = plan.gait != "stand", self._postures.arrived
        if supervisor.mode == "lying_down" and before == "stabilize":
            stepping = stepping or self._postures.must_settle(estimate)
        arrived = arrived and (before != "lying_down" or self._upper_body.is_still)
        if before == "getting_up":
            stepping, arrived = False, self.getting_up.arrived
        behaviour = supervisor.update(health, self._stabilized, stepping, arrived)
        upper = self._move_upper_body(behaviour, before, plan)
        if behaviour != before:
            self._hand_over(behaviour, before, upper)
        self.getting_up.feel(reading, behaviour)
        if behaviour in WALKING and not reading.elapsed:
            return self._limiter.repeat()  # until the repeated reading is stale

        command: JointCommand | None
        if behaviour == "stabilize":
            # 4. Swing and MPC, for the state that the robot will be in when the command acts.
            feet = (swings.swinging, swings.airborne, swings.target)
            ahead = self._forecaster.forecast(reading, estimate, feet)
            swings = self._swings.advance(reading, estimate, ahead, plan)
            solution = self._mpc.update(
                ahead, plan, swings, self._whole_body.load, settings.friction, upper
            )
            if solution.time == estimate.time:
                swings = self._swings.aim(solution.footholds, ahead, plan)
            # 5. Whole-body QP.
            command, effect = self._whole_body.command(
                reading, estimate, ahead, swings, solution, plan.posture, upper
            )
            self._forecaster.expect(reading.time, effect)
            if upper is not None and not self._by_position:
                command = with_less_ripple(self._robot, command, self._upper_body.led, reading.tick)
        elif behaviour == "play":
            rotation = estimate.state.rotation if reading.has_imu and settings.stabilizer else None
            command = self._playback.command(reading, plan, self._plans.planner, rotation, upper)
        elif behaviour == "getting_up":
            command = self._get_up()
        elif (command := self._postures.command(behaviour, reading, estimate, upper)) is None:
            return None

        # 6. Limit.
        self._wanted, led = command, None if behaviour in RESTING else self._upper_body.led
        command = self._limiter.limit(command, reading, led)
        self._intent = self._intent_of(behaviour, plan)
        return command

    def set_plan(self, plan: GaitPlan) -> None:
        """Offer a plan from `gait`. Its times are on the sensors' clock."""
        offset = self.validator.clock.offset
        self._plans.offer(plan.shifted(-offset) if offset else plan)

    def set_joint_targets(self, targets: Mapping[str, float]) -> None:
        """See `Controller.set_joint_targets`."""
        if self._watching:
            raise InputError("with actuation none, this only watches, and moves no joint")
        self._upper_body.set_targets(targets)
        self._forget_targets_if_stopped()

    def release_joints(self, names: Iterable[str] | None = None) -> None:
        """See `Controller.release_joints`."""
        self._upper_body.release(names)

    def request(self, name: str, waits: bool = False) -> Outcome:
        """Ask the supervisor for `stand_up`, `get_up`, `lie_down`, `emergency_stop` or `reset`.

        A caller that `waits` hears at once of a robot with no way up. Otherwise the ticks look.
        """
        supervisor, self._state = self._supervisor, None
        if self._watching:
            return False, "with actuation none, this only watches"
        if name in ("stand_up", "get_up"):
            estimate = self._estimator.estimate
            rolls = name == "get_up" and supervisor.is_down(is_tilted(estimate))
            obstacle = self._monitor.obstacle(self.reading, estimate, self._servos, rolls)
            if not rolls:
                return supervisor.stand_up(obstacle)
            self.getting_up.begin()
            if waits and not obstacle:
                obstacle = self.getting_up.think(self.reading)
            return supervisor.get_up(obstacle)
        if name == "emergency_stop":
            self._upper_body.release()
            return supervisor.stop("emergency stop")
        if name == "lie_down" and self.mode == "getting_up" and not self.getting_up.is_on_its_feet:
            return supervisor.stop("it was told to lie down before it was on its feet")
        return {"lie_down": supervisor.lie_down, "reset": supervisor.reset}[name]()

    def stop(self, cause: str) -> None:
        """For a fault that is found elsewhere, as in a driver."""
        self._supervisor.stop(cause)
        self._state = None

    @property
    def mode(self) -> Mode:
        """The supervisor's."""
        return self._supervisor.mode

    @property
    def stop_cause(self) -> str:
        """Why the robot is stopped, or nothing if it is not."""
        return self._supervisor.cause if self.mode == "stopped" else ""

    @property
    def body_estimator(self) -> BodyEstimator:
        """The one in use, built in or not."""
        return self._estimator.body

    @property
    def open_loop(self) -> bool:
        """With no joint feedback or no IMU, the plan is played as it is."""
        return not (self.reading.has_joints and self.reading.has_imu)

    @property
    def state(self) -> BalanceState:
        """As of the last tick. It is worked out when it is first asked for."""
        self._state = self._state or self._describe()
        return self._state

    def diagnostics(self) -> list[Diagnostic]:
        """What an operator should know now."""
        reading, estimator = self.reading, self._estimator
        supervisor, mode = (None, "watching") if self._watching else (self._supervisor, self.mode)
        distrusted = estimator.detector.distrusted
        found = [
            diagnostics.of_supervisor(
                supervisor, self._monitor.health, self.state, self.getting_up.status
            ),
            diagnostics.of_sensors(self._robot, self.validator, reading, distrusted, mode),
        ]
        if supervisor:
            solves = supervisor.behaviour == "stabilize"
            delay = estimator.estimate.forces.delay * reading.tick
            found += [
                diagnostics.of_plan(self._plans, reading.time),
                diagnostics.of_solver(reading.time - self._mpc.failed_at, solves),
                diagnostics.of_latency(delay, estimator.observer.has_measured_delay),
            ]
        return found

    @property
    def _stabilized(self) -> bool:
        return self.settings.stabilizer and not (
            self._kinematic or self.open_loop or self._watching
        )

    def _get_up(self) -> JointCommand:
        getting_up = self.getting_up
        phase, was_on_its_feet = getting_up.phase, getting_up.is_on_its_feet
        command = getting_up.command(self.reading)
        if getting_up.phase != phase and getting_up.phase != WAITING:  # a try ends as a stop does
            self._limiter.fade("getting_up", "getting_up")
        if getting_up.is_on_its_feet and not was_on_its_feet:  # its legs have misled the estimate
            self._estimator.restart(self.reading, -getting_up.down)
        if getting_up.failure:
            self._supervisor.stop(getting_up.failure)
        return command

    def _forget_targets_if_stopped(self) -> None:
        if self.mode == "stopped":
            self._upper_body.release()

    def _move_upper_body(
        self, behaviour: Behaviour, before: Behaviour, plan: GaitPlan
    ) -> UpperPose | None:
        if not self._upper_body.has_work:
            return None
        self._forget_targets_if_stopped()
        last = self._wanted
        if last is None or before in RESTING:
            told = np.array([self._postures.start(self.reading), 0 * self._robot.stance])
        else:
            told = np.array([last.positions - self._playback.sag.offsets, last.velocities])
        is_down = behaviour == before == "lying_down" and self._postures.arrived
        speed = 0.0 if is_down else self.settings.target_speed  # the arms brake before it rests
        return self._upper_body.update(self.reading, behaviour, plan.posture, told, speed)

    def _hand_over(self, behaviour: Behaviour, before: Behaviour, upper: UpperPose | None) -> None:
        for stage in (self._forecaster, self._swings, self._mpc, self._whole_body, self._playback):
            stage.release()
        self._postures.begin(behaviour, before, self.reading, self._limiter.positions, upper)
        self._limiter.fade(behaviour, before)

    def _intent_of(self, behaviour: Behaviour, plan: GaitPlan) -> Intent | None:
        swings = self._swings.swings
        flat = self._swings.flatness(self.reading.time)
        if behaviour == "play":
            return Intent(plan.in_stance(self.reading.time), swings.clear, *flat, None)
        if behaviour in ("stabilize", "brace"):
            up = self._swings.mean_normal if plan.mapped else None
            return Intent(~swings.airborne, swings.clear, *flat, self._limiter.rows, up)
        return None

    def _describe(self) -> BalanceState:
        estimate, swings = self._estimator.estimate, self._swings.swings
        health = self._monitor.health
        state, touching, plan = estimate.state, estimate.contacts.touching, self._plans.plan
        strategy: Strategy = "ankle"
        if estimate.contacts.toppled if self._watching else health.fallen:
            strategy = "fallen"
        elif self.mode != "active":
            strategy = "none"
        elif not touching.any():
            strategy = "flight"
        elif (plan and plan.gait != "stand") or not touching.all():
            strategy = "stepping"
        return BalanceState(
            time=self.validator.clock.stamp,
            body_position=state.position,
            body_rotation=state.rotation,
            body_velocity=state.velocity,
            angular_velocity=state.angular_velocity,
            joint_positions=self.reading.joint_positions,
            com=state.com,
            com_velocity=state.com_velocity,
            feet=state.feet,
            contacts=touching.copy(),
            footholds=np.where(swings.swinging[:, None], swings.target, state.feet),
            strategy=strategy,
            mode=self.mode,
            tripped=self._swings.tripped,
            may_step=self.mode == "active"
            and not (health.lifted or self._plans.lost or self._playback.waits),
            steers_feet=self._stabilized,
            **assess(self._robot, estimate)._asdict(),
        )
