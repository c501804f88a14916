"""Slow, stiff moves between lying and standing, and the command of a robot that is not walking."""

import numpy as np

from legged_balance.signals import JointCommand
from legged_gait.motion.sampling import swing_shape
from legged_model.arrays import Array
from legged_model.kinematics.legs import LegKinematics
from legged_model.robot import Robot

LYING_HEIGHT = 0.4  # of the standing height; from there the trunk settles under damping
SQUAT_HEIGHT = 0.8  # two legs can't get up from the floor, so they rest in a squat that they hold
WAYPOINTS = 6  # on the way down, so that the feet stay where they are
JOINT_SPEED = 0.8  # rad/s, on average
SHORTEST_MOVE = 1.0  # s


class Postures:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self.rests_stiff = len(robot.legs) == 2
        kinematics = LegKinematics(robot)
        lowest = SQUAT_HEIGHT if self.rests_stiff else LYING_HEIGHT
        feet = kinematics.feet(robot.stance)
        soles = np.tile(np.eye(3), (len(feet), 1, 1)) if robot.has_soles else None
        descent = [robot.stance]
        for drop in np.linspace(0, 1 - lowest, WAYPOINTS)[1:] * robot.com_height:
            descent.append(kinematics.solve(feet + np.array([0, 0, drop]), descent[-1], soles))
        self._descent = np.array(descent)
        self._zeros = np.zeros(len(robot.stance))

    def rise(self, start: Array) -> "Move":
        """Joins the way up at the posture nearest to `start`."""
        return Move(np.vstack((start, self._descent[self._nearest(start) :: -1])))

    def sink(self, start: Array) -> "Move":
        return Move(np.vstack((start, self._descent[self._nearest(start) :])))

    def hold(self, positions: Array) -> JointCommand:
        return JointCommand(positions, self._zeros, self._zeros, self._robot.kp, self._robot.kd)

    def damp(self, positions: Array) -> JointCommand:
        return JointCommand(positions, self._zeros, self._zeros, self._zeros, self._robot.kd)

    def _nearest(self, positions: Array) -> int:
        return int(np.argmin(np.abs(self._descent - positions).max(axis=1)))


class Move:
    """Through joint waypoints, starting and ending at rest."""

    def __init__(self, waypoints: Array) -> None:
        self._waypoints = waypoints
        legs = np.abs(np.diff(waypoints, axis=0)).max(axis=1) + 1e-6
        self._distances = np.concatenate(([0.0], np.cumsum(legs)))
        self._duration = max(SHORTEST_MOVE, self._distances[-1] / JOINT_SPEED)
        self._elapsed = 0.0

    @property
    def done(self) -> bool:
        return self._elapsed >= self._duration

    def advance(self, seconds: float) -> Array:
        self._elapsed += seconds
        distance = swing_shape(self._elapsed / self._duration)[0] * self._distances[-1]
        return np.array([np.interp(distance, self._distances, a) for a in self._waypoints.T])
