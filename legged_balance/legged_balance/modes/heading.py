"""Holds the plan's heading in the kinematic mode, by turning the standing feet about the body.

A horn that is a degree off, or a foot that drags, turns the robot a little in every stride. The
plan is left as it is, so `gait` need not know whether there is an IMU.
"""

import numpy as np

from legged_gait.motion.sampling import step_at, swing_shape
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import wrap_angle
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

RESPONSE = 1.0  # strides in which an error is steered away; any quicker, and it weaves
LEARNING = 4.0  # responses in which a steady drift is learnt, which damps the loop critically
MOST_GAIN = 5.0  # of what is learnt, over the plain response: so in the air it does not pile up
MOST_ERROR = 0.3  # rad; beyond it the heading gives way, so a robot that is held does not wind up
MOST_SWEEP = 0.25  # L that steering may move the outermost foot in a stride, on top of its stroke
SMOOTHING = 0.25  # strides: takes the jolts out of the error, and adds little lag
LEAST_LEVER = 0.4  # of a foot's distance from the body: bounds the gain of a very narrow robot


class HeadingHold:
    """`twists` is the angle by which each foot is turned about the body, from its planned place."""

    def __init__(self, robot: Robot) -> None:
        radii = levers = np.hypot(*robot.homes[:, :2].T)
        if min(len(leg.joints) for leg in robot.legs) < 3:  # such feet only move fore and aft
            levers = np.maximum(np.abs(robot.homes[:, 1]), LEAST_LEVER * radii)
        self._sweep = MOST_SWEEP * robot.leg_length / float(levers.max())
        self._skid = float(radii @ radii / (levers @ levers))  # the feet's turn over the body's
        self._legs = len(robot.legs)
        self.release()

    def release(self) -> None:
        """Forget everything: something else drives the joints."""
        self.twists, self._progress = np.zeros(self._legs), np.zeros(self._legs)
        self._datum: float | None = None  # what the plan's yaw less the body's should stay
        self._error = self._drift = 0.0

    def update(self, plan: GaitPlan, time: float, seconds: float, lag: float | None) -> Array:
        """`lag` is the plan's yaw less the body's. With None it does not steer."""
        if lag is None or plan.gait in ("stand", "improvise"):  # the latter picks its footholds
            self._datum, self._error, self._drift, rate = None, 0.0, 0.0, 0.0
        else:
            rate = self._turn_rate(lag, seconds, plan.period)
        self._move_feet(plan, time, seconds, rate)
        return self.twists

    def _turn_rate(self, lag: float, seconds: float, period: float) -> float:
        """In rad/s, on top of the plan's."""
        error = 0.0 if self._datum is None else wrap_angle(lag - self._datum)
        error = clamp(error, -MOST_ERROR, MOST_ERROR)
        self._datum = lag - error
        self._error += low_pass_share(seconds, SMOOTHING * period) * (error - self._error)
        response, most = RESPONSE * period, self._sweep / period
        rate = self._skid * (self._drift + self._error / response)
        if abs(rate) < most:
            unlearnt = self._error / response - self._drift / MOST_GAIN
            self._drift += unlearnt * seconds / (LEARNING * response)
        return clamp(rate, -most, most)

    def _move_feet(self, plan: GaitPlan, time: float, seconds: float, rate: float) -> None:
        """A standing foot turns against the body. A swinging one goes back to start again."""
        steps = plan.steps
        for leg in range(self._legs):
            step, progress = step_at(steps, leg, time)
            along = swing_shape(progress)[0]
            if 0 < along < 1:
                swing = steps.touchdown[leg, step] - steps.liftoff[leg, step]
                stance = max(plan.period - swing, 0.0)
                share = max(along - self._progress[leg], 0.0) / (1 - self._progress[leg])
                self.twists[leg] += share * (rate * stance / 2 - self.twists[leg])
                self._progress[leg] = along
            else:
                self.twists[leg] = clamp(
                    self.twists[leg] - rate * seconds, -self._sweep, self._sweep
                )
                self._progress[leg] = 0.0
