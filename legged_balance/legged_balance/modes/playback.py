"""The kinematic mode, for hobby servos: play the plan through IK, level and steer by the IMU."""

import numpy as np

from legged_balance.estimation.body import BodyEstimator
from legged_balance.estimation.inertial import KalmanEstimator
from legged_balance.estimation.standstill import Standstill
from legged_balance.modes.easing import EASING, share_left
from legged_balance.modes.heading import HeadingHold
from legged_balance.modes.lean import Lean
from legged_balance.modes.sag import Sag
from legged_balance.sensing.validator import Reading
from legged_balance.signals import JointCommand
from legged_balance.swing.upper_pose import UpperPose
from legged_gait.motion.joints import JointMotion
from legged_gait.motion.sampling import body_pose
from legged_gait.plan import GaitPlan
from legged_model.arrays import Rotation, Vector3
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import from_vector, yaw_of
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

LEVELLING_TIME = 12.0  # in sqrt(L / g): slower than a stride, whose rocking a servo can't cancel
MOST_LEVELLING = 0.25  # rad, which the legs can reach
# Footfalls shake the accelerometer in step with the stride, and the estimate leans by up to this
# (rad). To level that away would tip the robot on to its swinging feet.
STEPPING_DOUBT = 0.045
ROCKING_TIME = 3.0  # in sqrt(L / g): about a stride, over which the tilt is smoothed


class Playback:
    """There is no MPC, and no step to recover. It `waits` to step while it measures the gyro."""

    def __init__(self, robot: Robot, estimator: BodyEstimator, servos: bool) -> None:
        # Another estimator looks after its own gyro.
        self._filter = estimator if isinstance(estimator, KalmanEstimator) else None
        self._heading, self.sag = HeadingHold(robot), Sag(robot, servos)
        self._robot, self._motion, self._lean = robot, JointMotion(robot), Lean(robot)
        self._levelling, self._zeros = np.zeros(3), np.zeros(len(robot.stance))
        self.release()

    def release(self) -> None:
        """Forget the last positions: something else drives the joints."""
        self._positions, self._offset, self._eased_for = self._robot.stance, self._zeros, EASING
        self._planner, self._standstill, self.waits = "", Standstill(), False
        self._tilt = [0.0, 0.0]
        self._heading.release()
        self.sag.release()

    def command(
        self,
        reading: Reading,
        plan: GaitPlan,
        planner: str,
        rotation: Rotation | None,
        upper: UpperPose | None = None,
    ) -> JointCommand:
        """`planner` made the plan. `rotation` is the body's; None plays with no feedback."""
        robot, time, seconds = self._robot, reading.time, reading.elapsed
        trusted = rotation is not None and self._knows_gyro(reading)
        self.waits = rotation is not None and not trusted and self._standstill.worth_waiting
        lag = None
        if rotation is not None and not self.waits:
            planned = body_pose(plan, time)[1]
            lag = yaw_of(planned) - yaw_of(rotation) if trusted else None
            stepping = bool(plan.velocity.any() or np.isfinite(plan.steps.touchdown).any())
            self._level(planned[2] - rotation[2], seconds, stepping)
        handed_over = self._planner not in ("", planner)
        twists = self._heading.update(plan, time, seconds, None if handed_over else lag)
        levelling, lean = from_vector(self._levelling), self._lean.of_body(upper)
        positions = self._motion.positions(plan, time, levelling, twists, lean)
        if handed_over:  # the two may differ in their footholds too
            self._offset, self._eased_for = self._positions - positions, 0.0
        if self._eased_for < EASING:
            positions += self._offset * share_left(self._eased_for)
            self._eased_for += seconds
        self._positions, self._planner = positions, planner
        if upper is not None:
            positions = np.where(upper.owned, upper.motion[0], positions)
        targets = self.sag.targets(positions, plan, time, seconds)
        return JointCommand(
            targets, self._zeros, robot.against_springs(positions), robot.kp, robot.kd
        )

    def _level(self, error: Vector3, seconds: float, stepping: bool) -> None:
        """`error` is of up, in body axes."""
        duration, doubt = seconds / self._robot.time_scale, STEPPING_DOUBT * stepping
        share = low_pass_share(duration, ROCKING_TIME * stepping + 1e-9)
        for axis, tilt in enumerate((error.item(1), -error.item(0))):
            self._tilt[axis] += share * (tilt - self._tilt[axis])
            sure = self._tilt[axis] - clamp(self._tilt[axis], -doubt, doubt)
            angle = self._levelling[axis] + sure * duration / LEVELLING_TIME
            self._levelling[axis] = clamp(angle, -MOST_LEVELLING, MOST_LEVELLING)

    def _knows_gyro(self, reading: Reading) -> bool:
        """Whether this tick's estimate was made with its bias known. If not, it is measured."""
        if self._filter is None or self._filter.knows_bias:
            return True
        if found := self._standstill.update(reading):
            self._filter.calibrate(found)
        return False
