"""Whether to step at all, with which leg first, and how high.

Constants are in units of g, L and sqrt(L / g).
"""

import math

import numpy as np

from legged_gait.gaits.clock import GaitClock
from legged_gait.limits.legs import support_half_size
from legged_gait.periodic.speed import SpeedGovernor
from legged_gait.plan import Feedback
from legged_model.arrays import GRAVITY, Array, Vector3
from legged_model.numerics.pendulum import capture_point_of
from legged_model.numerics.rotations import yaw_rotation
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

SPARE_MARGIN = 0.3  # share of the standing margin under which the ankles alone won't do
SLIDING_SPEED = 0.35  # faster than this, friction can't stop the body over planted feet
RESTLESS_SPEED = 0.15  # a robot that steps to recover goes on until it is slower than this
SWAY_LEEWAY = 1.5  # times a biped's own sway in place, which is no reason to go on
LANDING = 0.3  # after the last step, before all feet count in the support
SETTLING_STRIDES = 1.5  # in place, so that every foot ends at home
TRIP_LIFT = 2.2  # times the usual lift
SCRAMBLING = 0.3  # a speed error at which feet scuff anyway, and a higher swing would be too slow
CALM_SPEED = 0.35  # any faster, and feet scuff and land unevenly on a level floor too
TRIP_MEMORY = 10.0
TRIP_FADE = 3.0


class SteppingNeed:
    """`upset` means that only steps can catch the body, and `settling` that the last are due."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._standing_margin = float(support_half_size(robot).min())
        self._may_step = True
        self._strides_left = 0.0
        self._since_trip = math.inf
        self._planted_for = 0.0
        self.upset = False
        self.settling = False

    @property
    def high_stepping(self) -> float:
        """The factor on the lift, which is raised for a while after a trip."""
        fade = (self._since_trip / self._robot.time_scale - TRIP_MEMORY) / TRIP_FADE
        return TRIP_LIFT + (1 - TRIP_LIFT) * clamp(fade, 0.0, 1.0)

    def update(
        self, elapsed: float, feedback: Feedback | None, clock: GaitClock, governor: SpeedGovernor
    ) -> None:
        """Move on by `elapsed` seconds, and judge from the feedback whether it is upset."""
        self._strides_left -= elapsed / clock.period
        tripped = feedback and feedback.tripped and governor.error < SCRAMBLING
        self._since_trip = 0.0 if tripped else self._since_trip + elapsed
        self._may_step = feedback is None or feedback.may_step
        self._planted_for = 0.0 if clock.committed().any() else self._planted_for + elapsed
        self.upset = False
        if feedback and feedback.steers_feet:
            if clock.running:
                self.upset = self._is_restless(feedback, clock.period)
            elif feedback.contacts.any() and self._planted_for > LANDING * self._robot.time_scale:
                speed = math.hypot(*feedback.com_velocity[:2]) / self._robot.speed_scale
                cornered = feedback.capture_margin < SPARE_MARGIN * self._standing_margin
                self.upset = cornered or speed > SLIDING_SPEED

    def wants_steps(self, governor: SpeedGovernor, marches: bool) -> bool:
        """Whether to keep stepping. With `marches`, it does so even with nowhere to go."""
        moving = bool(governor.goal.any() or governor.velocity.any())
        busy = (marches and self._may_step) or self.upset or moving
        if busy:
            self._strides_left = SETTLING_STRIDES
        self.settling = not busy
        return self._strides_left > 0

    def first_leg(self, feedback: Feedback | None, goal: Vector3, pattern: Array) -> int:
        """On two legs, the one on the side that the body is going to. Else the table's first."""
        if len(self._robot.legs) > 2:
            return int(np.argmin(pattern))
        leftward = goal[1] + goal[2] * self._robot.leg_length
        if feedback and self.upset:
            lean = feedback.com - feedback.feet.mean(axis=0)
            capture = capture_point_of(lean, feedback.com_velocity, self._robot.com_height)
            leftward = (capture @ yaw_rotation(feedback.yaw))[1]
        return int(np.argmax(self._robot.homes[:, 1] * (1 if leftward >= 0 else -1)))

    def _is_restless(self, feedback: Feedback, period: float) -> bool:
        robot = self._robot
        forward, left, _ = feedback.com_velocity @ yaw_rotation(feedback.yaw)
        calm, sway = RESTLESS_SPEED * robot.speed_scale, 0.0
        if len(robot.legs) == 2:  # a linear inverted pendulum's, as it changes feet
            omega = math.sqrt(GRAVITY / robot.com_height)
            sway = omega * np.ptp(robot.homes[:, 1]) / 2 * math.tanh(omega * period / 4)
        return math.hypot(forward / calm, left / max(calm, SWAY_LEEWAY * sway)) > 1
