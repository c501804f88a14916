"""Steps and slips, from contacts that bounce and feet that slide.

A foot that is off the ground makes a step only if it clears the ground. Whatever else moves it is
a slip. Lengths are in L, and durations in sqrt(L / g).
"""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from legged_balance.state import BalanceState
from legged_model.arrays import GRAVITY, Vector3
from legged_model.robot import Robot

SHORTEST_SWING = 0.35
CLEARANCE = 0.025
SHUFFLE = 1.5  # a swing this long is a step, however low
EDGE = 0.3  # at each end of a stance, where the foot may really be in the air
SLIP = 0.1  # on top of what a round foot rolls
DRAG = 0.25  # more than a swing covers before it has cleared the ground
SLIP_MEMORY = 3.0  # slower creep is the estimate's drift
STILL = 0.2  # sqrt(g L)
SKID = 1.2  # with no still foot: longer than between two stances, unless the body falls freely


@dataclass(frozen=True, eq=False)
class Step:
    """Times are in seconds. `place` is where it landed, in metres, in odom."""

    leg: int
    lifted: float
    landed: float
    place: Vector3


@dataclass(eq=False)
class Slip:
    """It grows for as long as the foot slides."""

    leg: int
    time: float
    place: Vector3
    distance: float


@dataclass
class _Foot:
    landed: float
    lifted: float | None = None
    origin: Vector3 | None = None  # of the swing
    top: float = 0.0  # above that
    anchor: Vector3 | None = None
    anchored: float = -math.inf
    slip: Slip | None = None


class Footfalls:
    """Follows each foot through the states of one walk, from the time `start`."""

    def __init__(self, robot: Robot, start: float) -> None:
        self._robot = robot
        self._feet = [_Foot(start) for _ in robot.legs]
        self._recent: deque[BalanceState] = deque()
        self._held: BalanceState | None = None  # the last in which a foot kept still

    def add(self, state: BalanceState) -> list[Step | Slip]:
        """The steps that end now, and the slips that begin."""
        self._recent.append(state)
        while state.time - self._recent[0].time > EDGE * self._robot.time_scale:
            self._recent.popleft()
        earlier, up = self._recent[0], state.body_rotation[:, 2]
        found: list[Step | Slip | None] = [self._skid(state, earlier)]
        for leg, (foot, touching) in enumerate(zip(self._feet, state.contacts.tolist())):
            if foot.lifted is None and not touching:
                foot.lifted, foot.origin, foot.top = state.time, earlier.feet[leg], 0.0
            if foot.lifted is None:
                found.append(self._slip(leg, earlier))
                continue
            foot.top = max(foot.top, float((state.feet[leg] - foot.origin) @ up))
            found.append(self._land(leg, state) if touching else self._drag(leg, state))
        return [each for each in found if each]

    def finish(self) -> list[Step | Slip]:
        """Of the feet that are in the air in the last state that was added."""
        landings = (self._land(leg, self._recent[-1]) for leg in range(len(self._feet)))
        return list(filter(None, landings))

    def _land(self, leg: int, state: BalanceState) -> Step | None:
        foot, robot = self._feet[leg], self._robot
        lifted, foot.lifted = foot.lifted, None
        if lifted is None:
            return None
        swing = (state.time - lifted) / robot.time_scale
        drop = max(float((foot.origin - state.feet[leg]) @ state.body_rotation[:, 2]), 0.0)
        cleared = foot.top + drop > CLEARANCE * robot.leg_length
        if swing < (SHORTEST_SWING if cleared else SHUFFLE):
            return None
        self._feet[leg] = _Foot(state.time)
        return Step(leg, lifted, state.time, state.feet[leg])

    def _drag(self, leg: int, state: BalanceState) -> Slip | None:
        """A foot that shoots out from under the robot looks like a swing that never rises."""
        foot, length = self._feet[leg], self._robot.leg_length
        if foot.origin is None or foot.lifted is None or foot.top > CLEARANCE * length:
            return None
        distance = math.dist(state.feet[leg], foot.origin)
        if foot.slip:
            foot.slip.distance = max(foot.slip.distance, distance)
        elif distance > DRAG * length:
            foot.slip = Slip(leg, foot.lifted, foot.origin, distance)
            return foot.slip
        return None

    def _skid(self, state: BalanceState, earlier: BalanceState) -> Slip | None:
        """If the weight is borne and no foot keeps still, then the one that bears it slides."""
        robot, held = self._robot, self._held
        moved = np.linalg.norm(state.feet - earlier.feet, axis=1).min()
        if moved <= STILL * robot.speed_scale * (state.time - earlier.time):
            self._held = state
            return None
        if held is None or state.time - held.time < SKID * robot.time_scale:
            return None
        self._held = None
        if held.com_velocity[2] - state.com_velocity[2] > GRAVITY * (state.time - held.time) / 2:
            return None
        leg = int(np.argmin(state.feet[:, 2] + held.feet[:, 2]))
        distance = math.dist(state.feet[leg, :2], held.feet[leg, :2])
        is_new = self._feet[leg].slip is None and distance > SLIP * robot.leg_length
        return Slip(leg, held.time, held.feet[leg], distance) if is_new else None

    def _slip(self, leg: int, state: BalanceState) -> Slip | None:
        foot, robot, place = self._feet[leg], self._robot, state.feet[leg]
        if state.time - foot.landed < EDGE * robot.time_scale or not state.contacts[leg]:
            return None
        new = None
        if foot.anchor is not None:
            moved = (place - foot.anchor) @ state.body_rotation[:, :2]
            if math.hypot(*moved) > SLIP * robot.leg_length + robot.legs[leg].radius:
                if foot.slip is None:
                    new = foot.slip = Slip(leg, state.time, foot.anchor, 0.0)
                foot.slip.distance = float(np.linalg.norm(place - foot.slip.place))
        if state.time - foot.anchored > SLIP_MEMORY * robot.time_scale:
            foot.anchor, foot.anchored = place, state.time
        return new
