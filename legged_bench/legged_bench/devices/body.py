"""The joints and the IMU behind emulated devices, and what those were seen to do."""

import math
import time
from typing import Any

import numpy as np
import pinocchio as pin

from legged_balance.modes.descent import resting_pose
from legged_balance.signals import JointCommand
from legged_model.arrays import GRAVITY, Array
from legged_model.robot import Robot
from legged_sim import Conditions, make_simulator

STEP = 0.002  # s of physics at a time
SETTLING = 2.0  # s for a limp robot to sink to the floor


class Body:
    """On a stand, with no physics: a joint is at its target at once. Angles are the servos'."""

    def __init__(self, robot: Robot) -> None:
        self.robot, count = robot, len(robot.stance)
        self.angles, self.speeds = robot.to_servo_angles(robot.stance), np.zeros(count)
        self.targets = np.full(count, math.nan)  # of a position servo; NaN while it is limp
        self.rows = np.zeros((5, count))  # of torque motors: position, velocity, effort, kp, kd
        self.imu = np.array([0, 0, 0, 0, 0, GRAVITY])  # the gyro and the accelerometer, in its link
        self.largest_jump = 0.0  # rad, of a target from the last one, or from a limp joint's angle
        self.driven_at = -math.inf  # when a target last changed, or a torque last acted
        self._R_link_chip = pin.rpy.rpyToMatrix(*robot.wiring.imu.rpy)

    def set_target(self, joint: int, angle: float) -> None:
        """NaN lets a position servo go limp."""
        old = self.targets[joint]
        if angle != old and not math.isnan(angle):
            jump = float(abs(angle - (self.angles[joint] if math.isnan(old) else old)))
            self.largest_jump, self.driven_at = max(self.largest_jump, jump), time.monotonic()
        self.targets[joint] = angle

    def set_rows(self, rows: Array) -> None:
        """A jump is of the target of a stiff joint."""
        old = np.where(self.rows[3] > 0, self.rows[0], self.angles)
        jump = np.abs(rows[0] - old)[rows[3] > 0].max(initial=0.0)
        if rows[2:4].any() or self.rows[2:4].any():  # a motor keeps a command until the next
            self.driven_at = time.monotonic()
        self.largest_jump, self.rows = max(self.largest_jump, float(jump)), rows

    def chip_sample(self) -> Array:
        """(2, 3): the gyro and the accelerometer, as the IMU is mounted, with its biases."""
        imu = self.robot.wiring.imu
        turned = self.imu.reshape(2, 3) @ self._R_link_chip
        return np.asarray(turned + np.array([imu.gyro_bias, imu.accelerometer_bias]))

    def step(self) -> None:
        """Let `STEP` pass."""
        self.angles = np.where(np.isnan(self.targets), self.angles, self.targets)

    def report(self) -> dict[str, Any]:
        """For whoever watches."""
        return {
            "largest_jump": self.largest_jump,
            "driven_at": self.driven_at,
            "powered": int(np.isfinite(self.targets).sum() + self.rows[2:4].any(axis=0).sum()),
        }


class SimulatedBody(Body):
    """In MuJoCo, lying limp on the floor. `servo` is a key of `SERVOS`, or "none" for torque."""

    def __init__(self, robot: Robot, servo: str) -> None:
        super().__init__(robot)
        self._servos, conditions = servo != "none", Conditions(servo=servo)
        object.__setattr__(conditions, "command_rate", 1 / STEP)  # the bus sets the pace
        actuation: Any = "position" if self._servos else "impedance"
        self._simulator = make_simulator("mujoco", robot, None, conditions, 0, actuation, STEP)
        zeros, rest, steps = 0 * robot.stance, resting_pose(robot), round(SETTLING / STEP)
        for share in np.linspace(0, 1, steps):  # as its owner lays it down
            pose = robot.stance + share * (rest - robot.stance)
            self._advance(JointCommand(pose, zeros, zeros, robot.kp, robot.kd))
        self.rows[4] = robot.kd / 4
        for _ in range(steps):
            self.step()

    def step(self) -> None:
        robot, rows = self.robot, self.rows.copy()
        if self._servos:  # a limp one has only the drag of its gears and its motor
            rows[0] = np.where(np.isnan(self.targets), self.angles, self.targets)
        rows[0], rows[1:3] = robot.to_joint_angles(rows[0]), robot.servo_direction * rows[1:3]
        self._advance(JointCommand(*rows))

    def report(self) -> dict[str, Any]:
        truth = self._simulator.truth()
        return super().report() | {
            "position": truth.com[:2].tolist(),
            "speed": float(np.linalg.norm(truth.com_velocity)),
            "upright": float(truth.body_rotation[2, 2]),
            "height": float(truth.com[2] / self.robot.com_height),
        }

    def _advance(self, command: JointCommand) -> None:
        self._simulator.advance(command)
        sensors, robot = self._simulator.sense(), self.robot
        self.angles = robot.to_servo_angles(np.asarray(sensors.joint_positions))
        self.speeds = robot.servo_direction * np.asarray(sensors.joint_velocities)
        self.imu = np.array([sensors.angular_velocity, sensors.linear_acceleration]).ravel()
