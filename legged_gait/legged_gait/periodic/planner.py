"""Plans a periodic gait over flat ground.

The planner walks a nominal robot in a world of its own, where nothing jumps. With feedback it
slides that whole world until the nominal body is where the real one is, so plans are in `odom`.
Constants are in units of g, L and sqrt(L / g).
"""

import dataclasses
import math
from pathlib import Path

import numpy as np
import pinocchio as pin

from legged_gait.gaits.clock import GaitClock
from legged_gait.gaits.selection import GaitSelector
from legged_gait.gaits.tables import Gait, gait_table
from legged_gait.motion.sampling import body_pose, path_at
from legged_gait.motion.travel import Way, travel
from legged_gait.periodic.body_path import body_path, knot_times, offset_after, resting_offset
from legged_gait.periodic.footholds import Footholds
from legged_gait.periodic.speed import SpeedGovernor
from legged_gait.periodic.stepping import CALM_SPEED, SCRAMBLING, SteppingNeed
from legged_gait.periodic.sway import follow_zmp, mean_shift, zmp_offsets
from legged_gait.plan import BodyPath, Feedback, GaitPlan, Steps
from legged_gait.settings import GaitSettings
from legged_model.arrays import GRAVITY, Array, Vector2, Vector3
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import turned, wrap_angle, yaw_of
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

PREPARATION = 1.0  # before a calm first step, to shift the weight
STATIC_PREPARATION = 2.5
STATIC_MARGIN = 0.16  # of the wanted ZMP inside the support
FREEDOM = (0.55, 0.41)  # how far from home a foot may land, ahead and aside
MOST_YAW_ERROR = 0.3  # rad; beyond it the plan gives way, so a held robot does not wind up
REGISTRATION = 0.5  # time constant of the slide toward the estimate
LEAD_TURN = 0.02  # a turn this fast picks the lead
RECOVERY_ERROR = 0.3  # a speed error that calls for the sturdiest gait
FIRM = (0.1, 0.2)  # room ahead: with less than the first, the body must go by a foothold
WIDER = 0.6  # more room aside on stairs, where a biped has next to none ahead
PULL, PULL_TIME = 0.3, 0.7  # of the speed, and in strides: how the stairs set the body's pace


class PeriodicPlanner:
    """Its times are in seconds, and never run back."""

    # Of the last plan.
    _way: Way
    _zmp: Array
    _walking_homes: Array
    _elapsed: float
    _is_played: bool

    def __init__(
        self, robot: Robot, gaits_file: str | Path | None = None, servos: bool = False
    ) -> None:
        self._robot = robot
        self.selector = GaitSelector(gait_table(robot, gaits_file), robot if servos else None)
        self._homes = robot.homes[:, :2].copy()
        self._homes[:, 0] += robot.preferences.com_offset
        self._left_lead, self._servos = False, servos
        self.never_stands = False  # it steps in place whatever the gait
        self.reset()

    def reset(self, pose: Vector3 | None = None) -> None:
        """Stand at `pose` (x, y, yaw), or at the origin."""
        robot, legs = self._robot, len(self._robot.legs)
        self._pose = np.zeros(3) if pose is None else pose.copy()
        self._governor, self._clock = SpeedGovernor(robot, self._servos), GaitClock(legs)
        self._need = SteppingNeed(robot)
        self._offset = resting_offset(robot, robot.com_height)
        self._gait = self.selector.sturdiest
        self._footholds = Footholds(self._homes, self._pose)
        self._sway = np.zeros(2)
        self._path: BodyPath | None = None
        self._sway_path = np.zeros((0, 2))
        self._is_laid = False  # the last plan, on a map

    def resume(self, plan: GaitPlan) -> None:
        """Carry on from another planner's plan, in mid-stride and from the pose that it has."""
        position, rotation = body_pose(plan, plan.time)
        self.reset(np.array([position[0], position[1], yaw_of(rotation)]))
        self._clock.resume(plan)
        self._governor.velocity = plan.velocity.copy()
        self._footholds.resume(plan.steps, self._pose[2])
        self._path, self._sway_path = plan.path, np.zeros((len(plan.path.times), 2))
        if not plan.mapped:
            roll, pitch, _ = pin.rpy.matrixToRpy(rotation)
            self._offset = resting_offset(self._robot, float(position[2]), roll, pitch)

    def update(
        self,
        time: float,
        command: Vector3,
        pose_offset: Array,
        settings: GaitSettings,
        feedback: Feedback | None,
    ) -> GaitPlan:
        """The plan at `time`, for a `command` of forward, left (m/s) and yaw rate (rad/s).

        `pose_offset` is x, y, z (m), roll, pitch and yaw (rad) from the stance.
        """
        robot, governor = self._robot, self._governor
        elapsed = self._advance(time, feedback)
        playback = feedback is None or not feedback.steers_feet
        self._need.update(elapsed, feedback, self._clock, governor)
        self._heed_stairs(elapsed, None if playback else feedback)
        recovering = governor.error > RECOVERY_ERROR and not playback
        gait = self.selector.choose(governor.speed**2, recovering, playback)
        may_move = self.selector.request != "stand" and (feedback is None or feedback.may_step)
        governor.aim(governor.stairs.squared(command * may_move), gait, settings, playback)
        lift = governor.limits.lift * settings.step_height * self._need.high_stepping
        lift = max(lift, governor.stairs.lift * settings.step_height)
        self._schedule(gait, settings, lift, elapsed, feedback, playback)
        height = robot.com_height * settings.ride_height - governor.crouch
        height += governor.limits.rise * (self._clock.running and not playback)
        height += governor.stairs.rise
        self._offset = self._offset._replace(target=pose_offset + np.array([0, 0, height, 0, 0, 0]))
        return self._plan(time, settings, lift, playback)

    def over(self, plan: GaitPlan, laid: Steps) -> GaitPlan:
        """The last `plan`, with its steps `laid` on a map, and its body swayed to suit them.

        A foot that can't be moved to catch the body must be planned for, as in a static gait.
        """
        robot, governor, ahead = self._robot, self._governor, self._ahead
        governor.stairs.see(laid, ahead, (laid.headings - plan.steps.headings)[:, 1])
        self._is_laid = True
        if self._is_played or plan.static or not self._clock.running:
            return dataclasses.replace(plan, steps=laid)
        firm = np.interp(laid.freedom[:, :, 0] / robot.leg_length, FIRM, (1.0, 0.0))
        moved = firm * ((laid.footholds - laid.neutrals)[:, :, :2] @ ahead)
        shifts = moved[:, :, None] * ahead
        laid.neutrals[:, :, :2] += shifts
        if len(shifts) == 2:  # slow steps sway far from foot to foot
            sides = governor.stairs.tallness * self._walking_homes[:, 1]
            shifts += sides[:, None, None] * (-ahead[1], ahead[0])
        path = self._swayed(self._zmp + mean_shift(self._way.times, laid, shifts))
        # The way gives in to a lasting shift, so that the stride comes to fit the treads.
        most = PULL * math.hypot(*governor.velocity[:2])
        pull = clamp(float(moved[:, :3].mean()) / (PULL_TIME * plan.period), -most, most)
        self._pose[:2] += pull * self._elapsed * ahead
        self._sway_path = self._sway_path - pull * self._elapsed * ahead
        return dataclasses.replace(plan, steps=laid, path=path)

    @property
    def _ahead(self) -> Vector2:
        return np.array(turned(1.0, 0.0, self._pose[2]))

    def _heed_stairs(self, elapsed: float, feedback: Feedback | None) -> None:
        """Soles can't feel their way: one that is half on a stair tips over."""
        governor, robot = self._governor, self._robot
        if feedback and len(robot.legs) > 2 and not (self._is_laid or robot.has_soles):
            is_calm = feedback.may_step and max(governor.speed, governor.goal_speed) < CALM_SPEED
            is_calm &= governor.error < SCRAMBLING and self._clock.running
            is_calm &= self._gait.name == self.selector.sturdiest.name
            governor.stairs.feel(feedback, ~self._clock.committed(), self._ahead, is_calm)
        governor.stairs.advance(elapsed)
        self._is_laid, self._elapsed = False, elapsed

    def _advance(self, time: float, feedback: Feedback | None) -> float:
        """Walk the nominal robot along the last plan, and compare it with the real one."""
        path, governor = self._path, self._governor
        elapsed = time - path.times[0] if path else 0.0
        start, goal = governor.velocity + governor.trim, governor.goal + governor.trim
        interval = np.array([0.0, elapsed])
        if self._clock.running:
            self._pose = travel(self._pose, start, goal, governor.acceleration, interval).poses[1]
            governor.advance(elapsed)
        self._offset = offset_after(self._offset, elapsed)
        self._footholds.land(self._clock.advance(time))
        if path:
            if self._sway_path.any():
                self._sway = np.array([np.interp(time, path.times, a) for a in self._sway_path.T])
            if feedback:
                self._compare(path, time, feedback, elapsed)
        elif feedback and feedback.steers_feet:
            self._slide(feedback.com[:2] - self._pose[:2], feedback.yaw - self._pose[2])
        return elapsed

    def _compare(self, path: BodyPath, time: float, feedback: Feedback, elapsed: float) -> None:
        position, velocity, _ = path_at(path, time)
        pose_yaw, (x, y, _) = self._offset.value.item(5), feedback.com_velocity.tolist()
        planned = turned(velocity[0], velocity[1], -self._pose[2])  # forward and left
        measured = turned(x, y, pose_yaw - feedback.yaw)
        shortfall = (planned[0] - measured[0], planned[1] - measured[1])
        self._governor.observe(shortfall, elapsed, self._clock.running, not feedback.steers_feet)
        if not feedback.steers_feet:
            return
        self._governor.climb.follow(feedback.com_velocity, elapsed)
        yaw_error = wrap_angle(feedback.yaw - self._pose[2] - pose_yaw)
        tolerated = MOST_YAW_ERROR if feedback.may_step else 0.0
        share = low_pass_share(elapsed, REGISTRATION * self._robot.time_scale)
        self._slide(
            (feedback.com - position)[:2] * share,
            yaw_error - clamp(yaw_error, -tolerated, tolerated),
        )

    def _slide(self, shift: Array, turn: float) -> None:
        self._footholds.slide(self._pose[:2], shift, turn)
        self._pose += (shift[0], shift[1], turn)

    def _schedule(
        self,
        gait: Gait,
        settings: GaitSettings,
        lift: float,
        elapsed: float,
        feedback: Feedback | None,
        playback: bool,
    ) -> None:
        clock, need, time_scale = self._clock, self._need, self._robot.time_scale
        if not need.wants_steps(self._governor, self.selector.marches or self.never_stands):
            clock.stop()
            self._governor.velocity = np.zeros(3)
            return
        turn = self._governor.velocity[2] * time_scale
        if settings.lead != "auto" or abs(turn) > LEAD_TURN:
            self._left_lead = turn > 0 if settings.lead == "auto" else settings.lead == "left"
        pattern = gait.left_lead if self._left_lead else gait.touchdown
        duty, period = self._governor.timing(gait, settings, lift, playback, clock.duty)
        if not clock.running:
            if clock.committed().any():
                return
            wait = STATIC_PREPARATION if gait.static or (playback and gait.sways) else PREPARATION
            first = need.first_leg(feedback, self._governor.goal, pattern)
            clock.start(pattern, duty, period, first, 0.0 if need.upset else wait * time_scale)
        self._gait = gait
        clock.follow(pattern, duty, period, elapsed)

    def _plan(self, time: float, settings: GaitSettings, lift: float, playback: bool) -> GaitPlan:
        robot, clock, governor = self._robot, self._clock, self._governor
        times = knot_times(time, robot.time_scale)
        goal = (governor.goal + governor.trim) * clock.running
        way = travel(
            self._pose, governor.velocity + governor.trim, goal, governor.acceleration, times
        )
        homes = self._homes * (1.0, settings.stance_width)
        if not (playback or self._need.settling):
            homes[:, 1] *= governor.limits.track
        self._walking_homes = homes = governor.stairs.homes(homes)
        room = np.array(FREEDOM) * (settings.leg_reach * robot.leg_length)
        room[1] *= 1 + WIDER * governor.stairs.tallness * (len(homes) == 2)
        steps = self._footholds.steps(clock, way, homes, lift, room)
        static = self._gait.static and clock.running
        if static:  # the sway is planned over these very footholds, so they suit the path best
            steps.neutrals[:] = steps.footholds
        zmp = np.zeros((len(times), 2))
        if static or (playback and self._gait.sways):
            zmp = zmp_offsets(way, steps, clock.landed_at, STATIC_MARGIN * robot.leg_length)
        self._way, self._zmp, self._is_played = way, zmp, playback
        return GaitPlan(
            time=time,
            gait=self._gait.name if clock.running else "stand",
            period=clock.period if clock.running else self._gait.period * robot.time_scale,
            velocity=governor.velocity,
            path=self._swayed(zmp),
            steps=steps,
            posture=robot.stance,
            swivel=np.zeros(len(robot.legs)),
            static=static,
        )

    def _swayed(self, zmp: Array) -> BodyPath:
        """The path along the last way, for a ZMP that is so far from it at each knot."""
        omega = math.sqrt(GRAVITY / self._robot.com_height)
        self._sway_path, sway_rate = follow_zmp(self._way.times, zmp, self._sway, omega)
        self._path = body_path(self._way, self._sway_path, sway_rate, self._offset)
        return self._path
