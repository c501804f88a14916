"""Plays the moves that a search found, at a pace that keeps the robot nearly at rest."""

import math

import numpy as np

from legged_balance.righting.quasi_static import DOWN, HEIGHT, RISK, SLIP, STEP, TORQUES, TURN
from legged_balance.righting.rehearsal import Move, Rehearsal
from legged_model.arrays import Array, Vector3

FASTEST = 4.0  # rad/s, whatever the robot's size
EASING = 0.5  # the share of a smooth step in the pace of a move, which is fastest halfway
SHORTEST = 0.5  # in sqrt(L / g), added to each move
# Radians that take as long as: a radian of the trunk's roll, up to a tip's; an L of slip.
ROLLING, TIP, SLIPPING = 1.8, 0.4, 1.0
LAGGING = 0.12  # L by which a limb is behind, from which the move slows
OFF_COURSE = 0.25  # rad of tilt, from which it slows, and waits at its end
SLOWEST = 0.2  # of the pace


class Motion:
    """One or more moves, with no pause between them. It starts at `joints` and `down`."""

    def __init__(
        self, rehearsal: Rehearsal, moves: list[Move], joints: Array, down: Vector3
    ) -> None:
        robot, style, self._levers = rehearsal.robot, rehearsal.style, rehearsal.levers
        steps = np.vstack([move.steps for move in moves])
        self._joints = np.vstack([joints, *map(_joints_of, moves)])
        self._downs = np.vstack((down, steps[:, DOWN]))
        self._torques = robot.weight * _smoothed(np.vstack((steps[0], steps))[:, TORQUES:])
        travel = np.abs(np.diff(self._joints, axis=0))
        rise = np.abs(np.diff(steps[:, HEIGHT], prepend=steps[0, HEIGHT])) * steps[:, HEIGHT]
        rolled = ROLLING * np.minimum(steps[:, TURN], TIP)
        radians = np.max(
            (travel.max(axis=1), rolled, SLIPPING * steps[:, SLIP], style.rising * rise), 0
        )
        seconds = _smoothed(radians * (1 + steps[:, RISK])) * robot.time_scale / style.speed
        fastest = np.minimum(FASTEST, robot.limits.velocity / 2) / (1 + EASING / 2)
        self._times = np.cumsum([0.0, *np.maximum(seconds, (travel / fastest).max(axis=1)) + 1e-6])
        self._duration = self._times[-1] + SHORTEST * robot.time_scale
        self._step, self.progress = 0, 0.0  # 1 at the end
        self.positions, self.velocities = self._joints[0], 0 * self._joints[0]
        self.torques = self._torques[0]

    def off_course(self, down: Vector3) -> float:
        """The angle from how the robot should lie now, or later in this motion."""
        return math.acos(min(1.0, (self._downs[max(self._step - 1, 0) :] @ down).max()))

    def advance(self, seconds: float, joints: Array, down: Vector3) -> None:
        """It slows for limbs or a trunk that are behind."""
        lag = np.abs((self.positions - joints) * self._levers).max() / LAGGING
        pace = min(max(2 - max(lag, self.off_course(down) / OFF_COURSE), SLOWEST), 1.0)
        self.progress = done = min(self.progress + pace * seconds / self._duration, 1.0)
        eased = done + EASING * (done**2 * (3 - 2 * done) - done)
        place = np.interp(eased * self._times[-1], self._times, np.arange(len(self._times)))
        self._step = step = min(int(place), len(self._times) - 2)
        weights, before = np.array([step + 1 - place, place - step]), self.positions
        self.positions = weights @ self._joints[step : step + 2]
        self.torques = weights @ self._torques[step : step + 2]
        self.velocities = (self.positions - before) / seconds


def _joints_of(move: Move) -> Array:
    """After each of its steps."""
    way = move.end - move.start
    gone = np.arange(1, len(move.steps) + 1) * STEP / (np.abs(way).max() + 1e-12)
    return np.asarray(move.start + np.minimum(gone, 1.0)[:, None] * way)


def _smoothed(values: Array) -> Array:
    padded = np.concatenate((values[:1], values, values[-1:]))
    return 0.3 * padded[:-2] + 0.4 * values + 0.3 * padded[2:]
