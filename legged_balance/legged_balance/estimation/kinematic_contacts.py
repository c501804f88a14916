"""Which feet are on the ground, for a robot that is only watched: no plan, and no torques.

A foot leaves when it speeds up or rises. It lands when it comes down and stops, or keeps still
under a moving body. Height only settles doubts, so steps, slopes and walls need no map.
Constants are in units of g, L and sqrt(L / g).
"""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import BodyState, Feet
from legged_model.arrays import Array, Flags, Vector3
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.small_matrices import clamp, norm
from legged_model.robot import Robot

STILL_SPEED = 0.1  # a planted foot is slower, though it gives and rolls
LEAVING_SPEED = 0.2
SETTLING = 0.15  # after touchdown, while the foot bounces and sinks in
GROUND_HEIGHT = 0.02  # above the lowest foot
LIFT = 0.015  # more than a planted foot gives back when it is unloaded
RISING_SPEED = 0.02
JOLT = 0.03  # how far play in the joints lets a planted foot seem to dart
RISE_MEMORY = 4.0  # so that a slow error of the attitude lifts no foot
DESCENT = 0.2  # of a swing's height: it is past its top, where a foot may be still for a moment
BRAKED = 0.2  # of a swing's top speed
LOADING = 1.0  # for the weight to pass onto a foot
DWELL = 0.3  # of stillness: longer than at the top of a swing
CARRIED_SPEED = 0.06  # a foot that keeps still under a body this fast stands on something
FREE_FALL = 0.35  # specific force
STEEPEST_GROUND = math.cos(math.radians(40))  # beyond this, down is the body's and not the ground's
OVERTURNED = math.cos(math.radians(60))
GRIP = 3  # still feet that hold a climber to a wall
LOST_GRIP = 0.3  # with fewer, after which it has toppled


class _History(NamedTuple):
    """One number a leg, since it last landed or left."""

    age: Array
    rise: Array
    top: Array  # of `rise`
    top_speed: Array
    still_for: Array
    travel: Array  # since it was last still


class _Motion(NamedTuple):
    """Of this tick."""

    heights: Array  # of each foot, along the ground's normal
    speeds: Array
    climbs: Array  # each foot's speed along that normal
    body_speed: float
    supported: bool  # the robot is not in free fall


class KinematicContacts:
    """Follows each foot from tick to tick."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._history = _History(*np.zeros((6, len(robot.legs))))
        self._history.age[:] = SETTLING
        self._gripless_for: float | None = None
        self.toppled = False  # a robot on its back looks like one on a ceiling, but for its past

    def update(
        self,
        touching: Flags,
        body: BodyState,
        feet: Feet,
        normal: Vector3,
        force: Vector3,
        duration: float,
    ) -> Array:
        """Updates `touching`, and returns each foot's firmness. `force` is the world's, in N."""
        robot, upright = self._robot, body.rotation[2, 2]
        up = normal if upright > STEEPEST_GROUND else body.rotation[:, 2]
        heights = feet.points @ up / robot.leg_length
        if self._gripless_for is None:  # it may be in mid-stride
            touching[:] = heights < heights.min() + GROUND_HEIGHT
            self._gripless_for = LOST_GRIP
        velocities = (feet.velocities + body.velocity) / robot.speed_scale
        motion = _Motion(
            heights=heights,
            speeds=np.sqrt((velocities * velocities).sum(axis=1)),
            climbs=velocities @ up,
            body_speed=norm(body.velocity) / robot.speed_scale,
            supported=norm(force) > FREE_FALL * robot.weight,
        )
        firmness, grip = _follow(self._history, motion, touching, duration)
        self._gripless_for = 0.0 if grip >= GRIP else self._gripless_for + duration
        lost = self.toppled or self._gripless_for > LOST_GRIP
        self.toppled = bool(lost and upright < OVERTURNED)
        if self.toppled:
            touching[:] = firmness[:] = False
        return firmness


@kernel
def _follow(
    history: _History, motion: _Motion, touching: Flags, duration: float
) -> tuple[Array, int]:
    """Each foot's firmness, and how many feet touch and keep still."""
    heights, speeds, climbs, body_speed, supported = motion
    legs, firmness = len(heights), np.empty(len(heights))
    _measure(history, speeds, climbs, touching, duration)
    still = int((touching & (speeds < STILL_SPEED)).sum())
    lowest = heights.min()
    for leg in range(legs):
        speed, low = speeds[leg], heights[leg] < lowest + GROUND_HEIGHT
        # Something bears the weight: with no still foot, it is a low one that slides.
        slides = supported and still == 0 and low and abs(climbs[leg]) < STILL_SPEED
        if touching[leg]:
            lifted = history.rise[leg] > LIFT * (1 + low) and climbs[leg] > RISING_SPEED
            darts = speed > LEAVING_SPEED and (history.travel[leg] > JOLT or not supported)
            changes = history.age[leg] > SETTLING and (lifted or darts) and not slides
        else:
            changes = _lands(history, leg, speed, low, body_speed, supported)
            changes = changes or (slides and history.age[leg] > SETTLING)
        if changes:
            touching[leg] = not touching[leg]
            history.age[leg] = history.top[leg] = history.top_speed[leg] = history.still_for[
                leg
            ] = 0.0
            history.travel[leg] = 0.0
            history.rise[leg] *= not touching[leg]
    # A foot that has just landed may still skate, so an older one counts for more while it stays.
    oldest = min((history.age * touching).max(), LOADING) + 1e-9
    for leg in range(legs):
        loaded = min(history.age[leg] / oldest, 1.0) ** 2
        firmness[leg] = touching[leg] * clamp(1 - history.rise[leg] / LIFT, 0.3, 1.0) * loaded
    return firmness, still


@jitable
def _measure(
    history: _History, speeds: Array, climbs: Array, touching: Flags, duration: float
) -> None:
    sunk = math.inf
    for leg in range(len(speeds)):
        history.age[leg] += duration
        history.rise[leg] += climbs[leg] * duration
        if touching[leg] and history.age[leg] > 2 * SETTLING and speeds[leg] < STILL_SPEED:
            sunk = min(sunk, history.rise[leg])
    for leg in range(len(speeds)):
        if sunk < math.inf:  # against the firmest foot, an error of the body's velocity cancels
            history.rise[leg] -= sunk
        if touching[leg]:
            settled = history.age[leg] > 2 * SETTLING
            history.rise[leg] *= settled * RISE_MEMORY / (RISE_MEMORY + duration)
        history.top[leg] = max(history.top[leg], history.rise[leg])
        history.top_speed[leg] = max(history.top_speed[leg], speeds[leg])
        is_still = speeds[leg] < STILL_SPEED
        history.still_for[leg] = history.still_for[leg] + duration if is_still else 0.0
        history.travel[leg] = 0.0 if is_still else history.travel[leg] + speeds[leg] * duration


@jitable
def _lands(
    history: _History, leg: int, speed: float, low: bool, body_speed: float, supported: bool
) -> bool:
    fallen, top = history.top[leg] - history.rise[leg], history.top[leg]
    descended = fallen > max(DESCENT * top, LIFT / 2)
    braked = speed < min(BRAKED * history.top_speed[leg], LEAVING_SPEED)
    if descended and (braked or (low and speed < STILL_SPEED)):
        return True
    if low and supported and speed < STILL_SPEED and history.rise[leg] < LIFT / 2:
        return True  # it only scuffed
    carried = body_speed > CARRIED_SPEED and speed < body_speed / 3
    return bool(history.still_for[leg] > DWELL and supported and (carried or (low and braked)))
