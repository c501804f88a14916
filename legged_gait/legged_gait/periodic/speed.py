"""How fast to go and how fast to step, given the command, the legs and how the robot copes.

Constants are in units of g, L and sqrt(L / g).
"""

import math

import numpy as np

from legged_gait.gaits.tables import FAST, Gait
from legged_gait.limits.legs import BACKWARD_SHARE, leg_limits, speed_limits
from legged_gait.limits.playback import playback_speed
from legged_gait.motion.travel import ramp
from legged_gait.periodic.climb import Climb
from legged_gait.periodic.stairs import Stairs
from legged_gait.settings import GaitSettings
from legged_model.arrays import GRAVITY, Vector3
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

ACCELERATION = 0.15  # well inside the friction of a slippery floor
SOLE_ACCELERATION = 0.09  # any more leaves a nearly straight leg too far behind
STATIC_ACCELERATION = 0.03  # a static gait has no margin to lean with
STATIC_SIDEWAYS = 0.4  # of a static gait's top speed: its order of legs suits going forward
UNHURRIED = 2.0  # on the period, for hobby servos that have three feet down at all times
# Beyond `FAST` a longer flight keeps the stride long: a run's work is mostly in swinging the legs.
FLIGHT = 0.08  # of the duty factor, for each unit of speed
LEAST_DUTY = 0.27  # for that: a shorter stance asks too much of the knees
SHORTEST_PERIOD = 1.2
SHORTEST_SWING = 0.7  # any quicker, and the legs' own momentum shakes the trunk
SHORTEST_SWING_SECONDS = 0.1  # a tiny robot's swing still needs enough commands to trace it
# A push fore or aft calls for a long step, and a heavy leg that is hurried falls short of it.
LUNGE_ERROR = 0.4  # the speed error that takes a whole stroke
LUNGE_TIME = 2.2  # in sqrt(step / acceleration); with 2, the motors would have nothing to spare
LIFT_SPEED = 3.1  # a swing's top upward speed, in lifts per swing
TOLERATED_ERROR = 0.1  # speed error within a normal stride
SURGE = 0.1  # more of it for each unit of speed: a gallop speeds up and slows in every stride
HURRY = 6.0  # extra stride frequency for each unit of speed error beyond that
MOST_HURRY = 2.2
TALL_SPEED = 0.47  # up to which a robot on soles stays tall
STUMBLING_CROUCH = 1.5  # over a run's: a straighter leg that lands wide bounces the body
GLITCH = 0.08  # a briefer error is the estimate's: a gear rattles, or a foot skids
ERROR_MEMORY = 2.0
TRIM_RATE = 0.15  # integral action on speed, for slip and for a wrong model
MOST_TRIM = 0.15
PLAYBACK_TRIM = 0.4  # of the speed


class SpeedGovernor:
    """Limits and ramps the commanded velocity: forward and left in m/s, and yaw rate in rad/s."""

    def __init__(self, robot: Robot, servos: bool = False) -> None:
        self._robot, self._servos = robot, servos
        self.limits, self.stairs, self.climb = leg_limits(robot), Stairs(robot), Climb(robot)
        self.velocity = np.zeros(3)  # forward, left, yaw rate
        self.goal = np.zeros(3)  # the command, within the limits
        self.acceleration = np.zeros(3)
        self.trim = np.zeros(3)
        self._lasting = np.zeros(2)  # the speed error, smoothed
        self.error = 0.0  # a fading peak of the speed error, in sqrt(g L)

    @property
    def speed(self) -> float:
        """Of the fastest foot over the ground, in sqrt(g L)."""
        return self._foot_speed(self.velocity.tolist()) / self._robot.speed_scale

    @property
    def goal_speed(self) -> float:
        """The `speed` that it is making for."""
        return self._foot_speed(self.goal.tolist()) / self._robot.speed_scale

    @property
    def crouch(self) -> float:
        """How far the body is lowered for longer steps, in metres. A walk on soles needs none."""
        speed, error = min(self.speed, 1.0), min(self.error, 1.0)
        if self._robot.has_soles:
            speed, error = (speed - TALL_SPEED) / (1 - TALL_SPEED), STUMBLING_CROUCH * error
        return self.limits.crouch * max(speed, error)

    def aim(self, command: Vector3, gait: Gait, settings: GaitSettings, playback: bool) -> None:
        """Set the goal to the nearest command that can be walked, on the same curve."""
        robot = self._robot
        top = speed_limits(robot, self._servos and not playback).tolist()
        factors = (settings.speed, settings.speed, settings.turn_rate)
        forward, left, turn = (
            clamp(value * factor, -limit, limit)
            for value, factor, limit in zip(command.tolist(), factors, top, strict=True)
        )
        goal = [max(forward, -BACKWARD_SHARE * top[0]), left, turn]
        fastest = min(gait.top_speed, math.sqrt(settings.max_froude))
        fastest = min(fastest, playback_speed(robot) if playback else math.inf) * robot.speed_scale
        fastest = min(fastest, self.stairs.top_speed)
        if gait.static:
            fastest = min(fastest, self.limits.stroke / (gait.period * robot.time_scale))
        excess = max(
            abs(left) / (STATIC_SIDEWAYS * fastest + 1e-12) if gait.static else 0.0,
            self._foot_speed(goal) / (fastest + 1e-12),
            math.hypot(goal[0] / (top[0] + 1e-12), goal[1] / (top[1] + 1e-12)),
            math.sqrt(math.hypot(goal[0], goal[1]) * abs(turn) / self.limits.cornering),
        )
        self.goal = np.array(goal) / max(1.0, excess)
        slow = gait.static and self.speed * robot.speed_scale <= fastest * 1.01
        brisk = SOLE_ACCELERATION if robot.has_soles else ACCELERATION
        linear = (STATIC_ACCELERATION if slow else brisk) * GRAVITY
        self.acceleration = np.array([linear, linear, 2 * linear / robot.leg_length])

    def advance(self, seconds: float) -> None:
        """Ramp the velocity toward the goal."""
        self.velocity = ramp(self.velocity, self.goal, self.acceleration, seconds)

    def observe(
        self, shortfall: tuple[float, float], seconds: float, walking: bool, playback: bool
    ) -> None:
        """`shortfall` is the planned velocity less the measured one: forward and left, in m/s."""
        robot = self._robot
        duration = seconds / robot.time_scale
        trims = self.trim.tolist()
        errors = (shortfall[0] - trims[0], shortfall[1] - trims[1])
        self._lasting += low_pass_share(duration, GLITCH) * (np.array(errors) - self._lasting)
        error = (
            math.hypot(*self._lasting) / robot.speed_scale - TOLERATED_ERROR - SURGE * self.speed
        )
        self.error = max(error, self.error * math.exp(-duration / ERROR_MEMORY))
        for axis in range(2):
            most = MOST_TRIM * robot.speed_scale * walking
            if playback:  # nothing but servo sag is worth trimming, and hurrying would not help
                speed, self.error = abs(self.velocity[axis]), 0.0
                most = min(PLAYBACK_TRIM * speed, max(self.limits.velocity[axis] - speed, 0.0))
            trim = trims[axis] + TRIM_RATE * duration * errors[axis]
            if playback and len(robot.legs[0].joints) < 3 and trim * self.velocity[axis] < 0:
                trim = 0.0  # legs of two joints skid, so the robot only seems too fast
            self.trim[axis] = clamp(trim, -most, most)

    def timing(
        self, gait: Gait, settings: GaitSettings, lift: float, playback: bool, present: float
    ) -> tuple[float, float]:
        """The duty factor, and the period in seconds. The `present` duty factor changes slowly."""
        robot, speed = self._robot, max(self.speed, self.error)  # a push sets the pace too
        duty = gait.duty(max(self.speed, FAST * min(self.error, 1.0)))
        if not gait.static:  # slow joints need a longer share of the stride to swing in
            strain = min(1.0, speed * robot.speed_scale / (self.limits.strained_speed + 1e-9))
            duty = min(duty, gait.slow_duty + (max(gait.fast_duty, 0.5) - gait.slow_duty) * strain)
        if gait.fast_duty < 0.5:
            duty -= min(FLIGHT * max(self.speed - FAST, 0.0), max(duty - LEAST_DUTY, 0.0))
        duty, period = self.stairs.duty(duty), gait.period * robot.time_scale
        if playback and len(robot.legs) > 4 and not gait.static:
            period *= UNHURRIED
        if robot.preferences.stance_duration and not gait.static:
            period = robot.preferences.stance_duration / duty
        period /= settings.gait_rate * min(1 + HURRY * self.error, MOST_HURRY)
        stroke = self.limits.stroke * settings.step_length
        period = min(period, stroke / (duty * speed * robot.speed_scale + 1e-9))
        # On stairs, the treads set the stride.
        period *= 1 + (self.climb.stride_share - 1) * (1 - self.stairs.tallness)
        lunge = min(abs(self._lasting[0]) / (LUNGE_ERROR * robot.speed_scale), 1.0)
        swing = max(
            SHORTEST_SWING * robot.time_scale * (1 - duty),
            SHORTEST_SWING_SECONDS,
            LUNGE_TIME * math.sqrt(lunge * self.limits.stroke / max(self.limits.swerve, GRAVITY)),
            LIFT_SPEED * lift / max(self.limits.foot_speed[2], 1e-3),
        )
        period = max(period, self.stairs.swing / (1 - min(duty, present)))
        return duty, max(period, SHORTEST_PERIOD * robot.time_scale, swing / (1 - duty))

    def _foot_speed(self, velocity: list[float]) -> float:
        return math.hypot(velocity[0], velocity[1], velocity[2] * self.limits.radius)
