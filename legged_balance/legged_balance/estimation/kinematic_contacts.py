"""Which feet are on the ground, for a robot that is only watched: no plan, and no torques.

A foot leaves when it speeds up or rises. It lands when it comes down and stops, or keeps still
under a moving body. Height only settles doubts, so steps, slopes and walls need no map.
Constants are in units of g, L and sqrt(L / g).
"""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.estimation.contacts import LEAVING_SPEED, SETTLING, STILL_SPEED, Contacts
from legged_balance.estimation.dynamics import Feet
from legged_model.arrays import Array, Flags, Rotation, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import clamp, norm
from legged_model.robot import Robot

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


class Swings(NamedTuple):
    """One number a leg, since it last landed or left."""

    age: Array
    rise: Array
    top: Array  # of `rise`
    top_speed: Array
    still_for: Array
    travel: Array  # since it was last still


class KinematicContacts:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._swings = Swings(*np.zeros((6, len(robot.legs))))
        self._swings.age[:] = SETTLING
        self._gripless_for: float | None = None
        self.toppled = False  # a robot on its back looks like one on a ceiling, but for its past

    def update(
        self,
        contacts: Contacts,
        feet: Feet,
        rotation: Rotation,
        velocity: Vector3,
        normal: Vector3,
        force: Vector3,
        seconds: float,
    ) -> None:
        """Sets `contacts`. `normal` is the ground's, and `force` what the world applies."""
        robot, duration = self._robot, seconds / self._robot.time_scale
        up = normal if rotation[2, 2] > STEEPEST_GROUND else rotation[:, 2].copy()
        heights = feet.points @ up / robot.leg_length
        if self._gripless_for is None:  # it may be in mid-stride
            contacts.touching[:] = heights < heights.min() + GROUND_HEIGHT
            self._gripless_for = LOST_GRIP
        grip = _follow(
            self._swings,
            heights,
            (feet.velocities + velocity) / robot.speed_scale,
            up,
            norm(velocity) / robot.speed_scale,
            norm(force) > FREE_FALL * robot.weight,
            duration,
            contacts.touching,
            contacts.firmness,
        )
        self._gripless_for = 0.0 if grip >= GRIP else self._gripless_for + duration
        lost = self.toppled or self._gripless_for > LOST_GRIP
        self.toppled = bool(lost and rotation[2, 2] < OVERTURNED)
        if self.toppled:
            contacts.touching[:] = contacts.firmness[:] = False


@kernel
def _follow(
    swings: Swings,
    heights: Array,
    velocities: Array,
    up: Vector3,
    body_speed: float,
    supported: bool,
    duration: float,
    touching: Flags,
    firmness: Array,
) -> int:
    """Returns how many feet touch and keep still."""
    legs = len(heights)
    speeds, climbs = np.empty(legs), np.empty(legs)
    for leg in range(legs):
        speeds[leg], climbs[leg] = norm(velocities[leg]), (velocities[leg] * up).sum()
    _measure(swings, speeds, climbs, touching, duration)
    still = int((touching & (speeds < STILL_SPEED)).sum())
    lowest = heights.min()
    for leg in range(legs):
        speed, low = speeds[leg], heights[leg] < lowest + GROUND_HEIGHT
        # Something bears the weight: with no still foot, it is a low one that slides.
        slides = supported and still == 0 and low and abs(climbs[leg]) < STILL_SPEED
        if touching[leg]:
            lifted = swings.rise[leg] > LIFT * (1 + low) and climbs[leg] > RISING_SPEED
            darts = speed > LEAVING_SPEED and (swings.travel[leg] > JOLT or not supported)
            changes = swings.age[leg] > SETTLING and (lifted or darts) and not slides
        else:
            changes = _lands(swings, leg, speed, low, body_speed, supported)
            changes = changes or (slides and swings.age[leg] > SETTLING)
        if changes:
            touching[leg] = not touching[leg]
            swings.age[leg] = swings.top[leg] = swings.top_speed[leg] = swings.still_for[leg] = 0.0
            swings.travel[leg] = 0.0
            swings.rise[leg] *= not touching[leg]
    # A foot that has just landed may still skate, so an older one counts for more while it stays.
    oldest = min((swings.age * touching).max(), LOADING) + 1e-9
    for leg in range(legs):
        loaded = min(swings.age[leg] / oldest, 1.0) ** 2
        firmness[leg] = touching[leg] * clamp(1 - swings.rise[leg] / LIFT, 0.3, 1.0) * loaded
    return still


@kernel
def _measure(
    swings: Swings, speeds: Array, climbs: Array, touching: Flags, duration: float
) -> None:
    sunk = math.inf
    for leg in range(len(speeds)):
        swings.age[leg] += duration
        swings.rise[leg] += climbs[leg] * duration
        if touching[leg] and swings.age[leg] > 2 * SETTLING and speeds[leg] < STILL_SPEED:
            sunk = min(sunk, swings.rise[leg])
    for leg in range(len(speeds)):
        if sunk < math.inf:  # against the firmest foot, an error of the body's velocity cancels
            swings.rise[leg] -= sunk
        if touching[leg]:
            settled = swings.age[leg] > 2 * SETTLING
            swings.rise[leg] *= settled * RISE_MEMORY / (RISE_MEMORY + duration)
        swings.top[leg] = max(swings.top[leg], swings.rise[leg])
        swings.top_speed[leg] = max(swings.top_speed[leg], speeds[leg])
        is_still = speeds[leg] < STILL_SPEED
        swings.still_for[leg] = swings.still_for[leg] + duration if is_still else 0.0
        swings.travel[leg] = 0.0 if is_still else swings.travel[leg] + speeds[leg] * duration


@kernel
def _lands(
    swings: Swings, leg: int, speed: float, low: bool, body_speed: float, supported: bool
) -> bool:
    fallen, top = swings.top[leg] - swings.rise[leg], swings.top[leg]
    descended = fallen > max(DESCENT * top, LIFT / 2)
    braked = speed < min(BRAKED * swings.top_speed[leg], LEAVING_SPEED)
    if descended and (braked or (low and speed < STILL_SPEED)):
        return True
    if low and supported and speed < STILL_SPEED and swings.rise[leg] < LIFT / 2:
        return True  # it only scuffed
    carried = body_speed > CARRIED_SPEED and speed < body_speed / 3
    return bool(swings.still_for[leg] > DWELL and supported and (carried or (low and braked)))
