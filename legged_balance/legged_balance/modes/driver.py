"""Chooses what drives the joints in each mode, and hands over between them with no jump."""

import math

import numpy as np

from legged_balance.estimation.estimator import Estimator
from legged_balance.modes.faults import Watch
from legged_balance.modes.playback import Playback
from legged_balance.modes.postures import Move, Postures
from legged_balance.modes.stabilizer import Stabilizer
from legged_balance.modes.supervisor import Outcome, Supervisor
from legged_balance.output.limiter import Guard
from legged_balance.output.servos import as_positions, plays_kinematically
from legged_balance.sensing.validator import USUAL_TICK, Intake, Reading
from legged_balance.settings import BalanceSettings
from legged_balance.signals import JointCommand
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Flags
from legged_model.robot import Robot

# Seconds over which each source of commands takes over.
FADES = {"stopped": 0.03, "airborne": 0.05, "stabilizer": 0.02, "passive": 1.0}
GENTLE_FADE = 0.3
RISING_TILT = math.radians(35)  # the most from which pushing with the legs ends upright
MOST_TRIP_DELAY = 3  # ticks; on a slower link a lost command feels like a trip
TRIP_NOTICE = 0.05  # s for which a trip is reported, so that the slower `gait` sees it


class Driver:
    def __init__(self, robot: Robot, position_only: bool, start_passive: bool) -> None:
        self._robot, self._position_only = robot, position_only
        self.supervisor = Supervisor("passive" if start_passive else "active")
        self.watch = Watch(robot)
        self.stabilizer = Stabilizer(robot, position_only)
        self._playback = Playback(robot)
        self._postures = Postures(robot)
        self._guard = Guard(robot)
        self._kinematic = plays_kinematically(robot, position_only)
        self.steers_feet = not self._kinematic
        self.source = ""
        self.stepping = False
        self._move: Move | None = None
        self._held: Array | None = None
        self._planned_stance = np.ones(len(robot.legs), bool)
        self._since_trip = math.inf

    @property
    def positions(self) -> Array:
        """Where the joints were last told to be."""
        last = self._guard.last_positions
        return self._robot.stance if last is None else last

    @property
    def may_step(self) -> bool:
        return self.supervisor.mode == "active" and not self.watch.lifted

    @property
    def tripped(self) -> bool:
        return self._since_trip < TRIP_NOTICE

    def expected_contacts(self) -> tuple[Flags | None, Flags | None]:
        """The legs that should stand, and those in mid-swing; None where we do not drive them."""
        swings = self.stabilizer.footwork.swings
        if self.source in ("stabilizer", "airborne"):
            return ~swings.swinging, swings.free
        return (self._planned_stance if self.source == "playback" else None), None

    def footholds(self, feet: Array) -> Array:
        swings = self.stabilizer.footwork.swings
        return np.where(swings.swinging[:, None], swings.target, feet)

    def stand_up(self, intake: Intake, estimator: Estimator) -> Outcome:
        obstacle = None
        if not (intake.has_joints or self._position_only):
            obstacle = "no joint states have arrived, so the way up is unknown"
        elif estimator.estimate.rotation[2, 2] < math.cos(RISING_TILT):
            obstacle = "the robot is tilted too far to stand up; set it upright first"
        return self.supervisor.stand_up(obstacle)

    def command(
        self,
        reading: Reading,
        intake: Intake,
        estimator: Estimator,
        plan: GaitPlan,
        settings: BalanceSettings,
    ) -> JointCommand | None:
        sensed = intake.has_joints and intake.has_imu
        self.steers_feet = sensed and settings.stabilizer and not self._kinematic
        self.stepping = plan.gait != "stand"
        self._since_trip += reading.elapsed
        self._supervise(reading, intake, estimator, plan, settings)
        self._switch_to(self._choose_source(), reading, intake)
        if self.source == "stabilizer":
            lead = (estimator.observer.late_ticks + 0.5) * intake.tick
            if self._position_only:  # the delay can't be told from an unknown stiffness
                lead = intake.tick + USUAL_TICK
            command = self.stabilizer.command(reading, estimator, plan, settings.friction, lead)
            observer = estimator.observer
            prompt = observer.late_ticks <= MOST_TRIP_DELAY
            if observer.sharp and prompt and self.stabilizer.footwork.tripped(observer.forces):
                self._since_trip = 0.0
                if not plan.mapped:
                    self.stabilizer.reflex.trigger(self.stabilizer.footwork.swings)
        elif self.source == "playback":
            levelled = intake.has_imu and settings.stabilizer
            rotation = estimator.estimate.rotation if levelled else None
            self._planned_stance = plan.in_stance(reading.time)
            command = self._playback.command(plan, reading.time, rotation, reading.elapsed)
        elif self.source == "passive" and self._held is None and not intake.has_joints:
            return None
        else:
            command = self._not_walking(reading)
        admitted = self._admit(command, reading)
        torques_known = self.source in ("stabilizer", "airborne")
        estimator.observer.record(admitted if torques_known else None, not self._position_only)
        return admitted

    def _supervise(
        self,
        reading: Reading,
        intake: Intake,
        estimator: Estimator,
        plan: GaitPlan,
        settings: BalanceSettings,
    ) -> None:
        supervisor = self.supervisor
        swinging = self.stabilizer.footwork.swings.swinging
        self.watch.track_support(estimator, reading.joint_positions, swinging, reading.elapsed)
        if supervisor.mode in ("passive", "stopped"):
            return
        if field := intake.stale(settings.sensor_timeout):
            supervisor.stop(f"stale sensors: no sound {field} for {intake.silence[field]:.2f} s")
        elif fault := self.watch.fault(reading, estimator, plan, supervisor.mode == "active"):
            supervisor.stop(fault)
        elif (
            self.source == supervisor.mode and self._move and self._move.done and not self.stepping
        ):
            supervisor.finish_move()

    def _choose_source(self) -> str:
        mode, walking = self.supervisor.mode, self.source in ("stabilizer", "playback")
        if mode == "active" or (mode == "lying_down" and walking and self.stepping):
            if not self.steers_feet:
                return "playback"
            return "airborne" if self.watch.airborne else "stabilizer"
        return mode

    def _switch_to(self, source: str, reading: Reading, intake: Intake) -> None:
        if source == self.source:
            return
        rose = self.source == "standing_up" and source != "stopped"
        self._guard.fade(GENTLE_FADE if rose else FADES.get(source, GENTLE_FADE))
        self.stabilizer.suspend()
        start = reading.joint_positions if self._held is None else self._held
        self._held = None
        if source == "standing_up":
            self._move = self._postures.rise(start)
        elif source == "lying_down":
            self._move = self._postures.sink(start)
        elif source in ("passive", "stopped"):
            squats = self._postures.rests_stiff and self.source == "lying_down"
            if self._position_only or (squats and source == "passive"):
                self._held = self._guard.last_positions
        self.source = source

    def _not_walking(self, reading: Reading) -> JointCommand:
        postures = self._postures
        if self.source == "airborne":
            stance, zeros = self._robot.stance, np.zeros(len(self._robot.stance))
            return JointCommand(stance, zeros, zeros, *self.stabilizer.gains)
        if self._move and self.source in ("standing_up", "lying_down"):
            return postures.hold(self._move.advance(reading.elapsed))
        if self._held is None and self._position_only:  # a servo can't go limp, so it stays put
            self._held = reading.joint_positions
        if self._held is not None:
            return postures.hold(self._held)
        return postures.damp(reading.joint_positions)

    def _admit(self, command: JointCommand, reading: Reading) -> JointCommand | None:
        if self._position_only:
            command = as_positions(command, self._robot)
        admitted = self._guard.admit(command, reading.elapsed)
        if admitted is None:
            self.supervisor.stop("the controller's command was not finite")
            rest = self._postures.hold if self._position_only else self._postures.damp
            admitted = self._guard.admit(rest(self.positions), reading.elapsed)
        return admitted
