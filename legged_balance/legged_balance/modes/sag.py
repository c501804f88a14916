"""Makes up for soft position servos in the kinematic mode, from the plan and the gains alone."""

import numpy as np

from legged_gait.gaits.softness import softness
from legged_gait.motion.sampling import swing_shape
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array
from legged_model.kinematics.forward import foot_jacobian, posed
from legged_model.numerics.filters import low_pass_share
from legged_model.robot import Robot

# A leg's load changes from its planned liftoff or touchdown on, since the real one comes later.
LOAD_LAGS = 2.7  # the time that it takes, in the servo's lags of kd / kp
LEAST_LOAD_TIME = 0.3  # in sqrt(L / g), so that no target jumps
FADE_IN = 0.5  # s in which the offsets grow from nothing, so that no target jumps
SMOOTHING = 0.004  # s, on the planned velocity: a new plan may move a foot a little at once


class Sag:
    """A servo pulls in proportion to its error, so a torque is asked by offsetting its target.

    The torque is that of the weight on the standing legs, and of the servo's own damping.
    """

    def __init__(self, robot: Robot, servos: bool) -> None:
        soft = softness(robot)
        self._needed = servos and bool(soft.any())
        data, compliance = posed(robot), soft / robot.kp * ~robot.is_external  # rad / (N m)
        lifts = np.array([foot_jacobian(robot, data, leg)[2, 6:] for leg in robot.legs])
        self._carrying = -robot.weight * lifts * compliance  # rad, for each leg with all the weight
        self._hanging = data.nle[6:] * compliance  # rad, for the legs' own weight
        self._lag = robot.kd * compliance  # s
        self._load_time = max(LOAD_LAGS * self._lag.max(), LEAST_LOAD_TIME * robot.time_scale)
        self.release()

    def release(self) -> None:
        """Something else drives the joints."""
        self.offsets = np.zeros(len(self._lag))  # rad: the last that were added
        self._velocities, self._loads = np.zeros(len(self._lag)), np.ones(len(self._carrying))
        self._last: Array | None = None
        self._age = 0.0

    def targets(self, positions: Array, plan: GaitPlan, time: float, seconds: float) -> Array:
        """What to send so that the joints reach `positions`, `seconds` after the last call."""
        if not self._needed:
            return positions
        most = seconds / self._load_time
        self._loads += (plan.in_stance(time) - self._loads).clip(-most, most)
        if self._last is not None and seconds > 0:
            change = (positions - self._last) / seconds - self._velocities
            self._velocities += low_pass_share(seconds, SMOOTHING) * change
        shares = self._loads / max(self._loads.sum(), 1.0)  # in flight they fade to nothing
        self.offsets = shares @ self._carrying + self._hanging + self._lag * self._velocities
        if self._age < FADE_IN:
            self.offsets *= swing_shape(self._age / FADE_IN)[0]
            self._age += seconds
        self._last = positions
        return positions + self.offsets
