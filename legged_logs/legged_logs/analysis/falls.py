"""Tells a fall, and looks through the moments before it for what led to it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from legged_balance.state import BalanceState
from legged_model.arrays import Vector3
from legged_model.numerics.rotations import yaw_of
from legged_model.robot import Robot

LOOK_BACK = 12.0  # sqrt(L / g)
STANDING, COLLAPSED = 0.8, 0.5  # of the standing height
COLLAPSE_TIME = 4.0  # sqrt(L / g) for which a robot that sinks may still be falling from its stand
DROPPING = 0.35  # sqrt(g L) downward: half the speed of a free fall to `COLLAPSED`
DROP_TIME = 1.0  # sqrt(L / g): a knee or the belly may brake it just above that height
RECOVERY = 4.0  # sqrt(L / g) upright after a fall, so that rolling over is one fall
UPRIGHT = math.radians(25)
TOPPLING, SINKING = math.radians(50), 0.65  # a tilt and a height: a fall, if a log ends there
GRIP = 4  # feet on a wall, with which a robot that leans so far is climbing
PUSH, PUSH_TIME = 0.25, 0.6  # sqrt(g L) gained in sqrt(L / g): more than feet give on level ground
ONSET = 0.05  # of a push's effect, by which it has begun
LOST = -0.3  # L: a capture margin that no ordinary step has to make up for
AT_LIMIT = 0.01  # rad
DIRECTIONS = ("forward", "to the left", "backward", "to the right")


@dataclass(frozen=True)
class Clue:
    """Something that happened before a fall. The time is in seconds."""

    time: float
    text: str
    is_cause: bool = True  # and not just a sign that the fall was under way


@dataclass(frozen=True, eq=False)
class Fall:
    """When a robot fell, in seconds, in what manner, and what led to it."""

    time: float
    manner: str
    clues: tuple[Clue, ...]  # in order
    states: Sequence[BalanceState]  # up to the fall

    @property
    def began(self) -> float:
        """The time of the first sign."""
        return self.clues[0].time if self.clues else self.time

    @property
    def cause(self) -> str:
        """The first thing that went wrong."""
        causes = (clue.text for clue in self.clues if clue.is_cause)
        return next(causes, "no push, slip or sensor fault was found; the feet did not catch it")


def tilt(state: BalanceState) -> float:
    """Of the body from upright, in rad."""
    return math.acos(min(max(state.body_rotation[2, 2], -1.0), 1.0))


class FallDetector:
    """A robot that was never seen up has not fallen.

    Nor has one that lets itself down: it stays level, and its legs bear it all the way.
    """

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._stood_at = self._dropped_at = -math.inf
        self._down_at = -math.inf  # the last moment of a fall
        self.is_up = False

    def falls(self, state: BalanceState) -> bool:
        """Whether a fall ends with this state, which is the next."""
        robot = self._robot
        height = self._height(state)
        if height > STANDING:
            self._stood_at = state.time
        if state.com_velocity[2] < -DROPPING * robot.speed_scale:
            self._dropped_at = state.time
        if not self.is_up:
            upright = height > COLLAPSED and tilt(state) < UPRIGHT
            if not upright and self._down_at > -math.inf:
                self._down_at = state.time
            self.is_up = bool(upright and state.time > self._down_at + RECOVERY * robot.time_scale)
            return False
        sudden = state.time - self._stood_at < COLLAPSE_TIME * robot.time_scale
        dropped = state.time - self._dropped_at < DROP_TIME * robot.time_scale
        collapsed = height < COLLAPSED and (dropped or (sudden and tilt(state) > UPRIGHT))
        fell = state.strategy == "fallen" or collapsed
        self.is_up = not fell and bool(height >= COLLAPSED)
        if fell:
            self._stood_at, self._down_at = -math.inf, state.time
        return bool(fell)

    def is_going_down(self, state: BalanceState) -> bool:
        """Whether a log that ends with this state, which `falls` has had, ends in a fall."""
        dropped = state.time - self._dropped_at < DROP_TIME * self._robot.time_scale
        topples = tilt(state) > TOPPLING and state.contacts.sum() < GRIP
        return self.is_up and bool(topples or (dropped and self._height(state) < SINKING))

    def _height(self, state: BalanceState) -> float:
        """Above the furthest foot, as a share of the standing height."""
        up = state.body_rotation[:, 2]
        return float(((state.com - state.feet) @ up).max() / self._robot.com_height)


def explain(robot: Robot, states: Sequence[BalanceState], known: Iterable[Clue]) -> Fall:
    """`states` end with the fall. `known` are the slips, gaps and remarks so far."""
    last = states[-1]
    since = last.time - LOOK_BACK * robot.time_scale
    states = [each for each in states if each.time >= since]
    clues = [clue for clue in known if since <= clue.time <= last.time]
    clues += filter(None, (find(robot, states) for find in (_push, _limit, _lost, _tipping)))
    manner = "collapsed"
    if tilt(last) > UPRIGHT:
        # It may spin on its way down, so the direction is by its heading when the trouble began.
        began = min((clue.time for clue in clues), default=last.time)
        before = next(each for each in states if each.time >= began)
        manner = f"fell {_direction(last.body_rotation[:, 2], before)}"
    return Fall(last.time, manner, tuple(sorted(clues, key=lambda clue: clue.time)), states)


def _direction(vector: Vector3, state: BalanceState) -> str:
    bearing = math.atan2(vector[1], vector[0]) - yaw_of(state.body_rotation)
    return DIRECTIONS[round(bearing / (math.pi / 2)) % 4]


def _push(robot: Robot, states: Sequence[BalanceState]) -> Clue | None:
    times = np.array([each.time for each in states])
    velocities = np.array([each.com_velocity for each in states])
    later = np.searchsorted(times, times + PUSH_TIME * robot.time_scale).clip(0, len(times) - 1)
    changes = velocities[later] - velocities
    sizes = np.linalg.norm(changes[:, :2], axis=1) * [tilt(each) < UPRIGHT for each in states]
    if sizes.max() < PUSH * robot.speed_scale:
        return None
    first = int(np.argmax(sizes >= PUSH * robot.speed_scale))
    peak = first + int(np.argmax(sizes[first : later[first] + 1]))
    direction = _direction(changes[peak], states[peak])
    text = f"a push or a collision added {sizes[peak]:.2f} m/s {direction}"
    gains = (velocities[peak : later[peak] + 1] - velocities[peak]) @ changes[peak]
    return Clue(states[peak + int(np.argmax(gains > ONSET * gains[-1]))].time, text)


def _limit(robot: Robot, states: Sequence[BalanceState]) -> Clue | None:
    angles, limits = np.array([each.joint_positions for each in states]), robot.limits
    joints = robot.leg_joint_indices
    stopped = (np.minimum(angles - limits.lower, limits.upper - angles) < AT_LIMIT)[:, joints]
    for moment, joint in np.argwhere(stopped & ~stopped[0])[:1]:
        state, name = states[moment], robot.joint_names[joints[joint]]
        return Clue(state.time, f"the joint {name} reached its limit", tilt(state) < UPRIGHT)
    return None


def _lost(robot: Robot, states: Sequence[BalanceState]) -> Clue | None:
    lost = None
    for state in reversed([each for each in states if each.contacts.any()]):
        if state.capture_margin > LOST * robot.leg_length:
            break
        lost = state
    if lost is None:
        return None
    direction = _direction(lost.capture_point - lost.support_polygon.mean(axis=0), lost)
    return Clue(lost.time, f"the capture point ran away {direction}, for good", is_cause=False)


def _tipping(_: Robot, states: Sequence[BalanceState]) -> Clue | None:
    level = [each for each in states if tilt(each) < UPRIGHT]
    if not level or level[-1] is states[-1]:
        return None
    text = f"the body tipped past {math.degrees(UPRIGHT):.0f}°"
    return Clue(level[-1].time, text, is_cause=False)
