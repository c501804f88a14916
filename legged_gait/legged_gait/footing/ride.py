"""The height and the tilt of a body over uneven footholds. Times are in sqrt(L / g)."""

import math

import numpy as np

from legged_gait.motion.sampling import body_pose, swing_shape
from legged_gait.plan import BodyPath, GaitPlan, Steps
from legged_model.arrays import Array
from legged_model.numerics.compiled import kernel
from legged_model.robot import Robot

RESPONSE = 2.5  # critically damped, and led by its own lag
LEVEL_PRIOR = 0.02  # L²: feet in a row say nothing of the slope across it
# With soles, and without.
TILT = {True: 0.0, False: 0.85}  # the share of the slope that the trunk takes
STOOP = {True: 0.8, False: 0.5}  # the share by which it sinks toward a foot under the others' plane


class Ride:
    """The body stays over its feet along gravity, so on a slope it leans uphill."""

    def __init__(self, robot: Robot, previous: GaitPlan | None) -> None:
        """The body starts from its pose in the `previous` plan on this terrain, if any."""
        self._robot, self._previous = robot, previous
        self._times = np.zeros(0)
        self._states = np.zeros((0, 6))  # height and gradient of the ground, then their rates
        self.normal_z = 1.0

    def over(self, path: BodyPath, steps: Steps) -> BodyPath:
        """`path` is planned over level ground at z = 0, and `steps` are on the terrain."""
        robot, times = self._robot, path.times
        omega, soles = RESPONSE / robot.time_scale, robot.has_soles
        prior = math.inf if soles else LEVEL_PRIOR * robot.leg_length**2
        ground = (steps.liftoff, steps.touchdown, steps.footholds, steps.normals)
        targets = _planes(times, path.positions, *ground, prior, STOOP[soles])
        if not len(self._times):
            self._times, self._states = times[:1], np.append(targets[0], np.zeros(3))[None]
            if self._previous and not soles:
                position, rotation = body_pose(self._previous, times[0])
                self._states[0, 0] = position[2] - path.positions[0, 2]
                self._states[0, 1:3] = -rotation[:2, 2] / rotation[2, 2] / TILT[soles]
        self._states = _follow(self._times, self._states, times, targets, omega)
        self._times = times
        self.normal_z = 1 / math.hypot(1.0, *self._states[0, 1:3])
        if soles:  # they lie level on stairs, so judge by the climb of the body
            run = math.dist(path.positions[0, :2], path.positions[-1, :2])
            climb = math.atan2(targets[-1, 0] - targets[0, 0], max(run, robot.leg_length / 3))
            self.normal_z = min(self.normal_z, math.cos(climb))
        positions, velocities = path.positions.copy(), path.velocities.copy()
        positions[:, 2] += self._states[:, 0]
        velocities[:, 2] += self._states[:, 3]
        orientations = _tilted(path.orientations, self._states, TILT[soles])
        return BodyPath(times, positions, velocities, orientations)


@kernel
def _planes(
    times: Array,
    positions: Array,
    liftoff: Array,
    touchdown: Array,
    footholds: Array,
    normals: Array,
    prior: float,
    stoop: float,
) -> Array:
    """At each time, the plane of the feet: its height under the body, and its gradient."""
    legs, steps = liftoff.shape
    planes, feet = np.empty((len(times), 3)), np.empty((legs, 5))
    for knot in range(len(times)):
        mean = np.zeros(5)  # of x, y, z and the gradient of the ground at each foot
        for leg in range(legs):
            k, along = 0, 0.0
            while k < steps - 1 and touchdown[leg, k] <= times[knot]:
                k += 1
            if liftoff[leg, k] < times[knot]:
                swing = touchdown[leg, k] - liftoff[leg, k]
                along = swing_shape((times[knot] - liftoff[leg, k]) / swing)[0]
            for i in range(5):
                if i < 3:
                    start, end = footholds[leg, k, i], footholds[leg, k + 1, i]
                else:
                    start = -normals[leg, k, i - 3] / max(normals[leg, k, 2], 0.5)
                    end = -normals[leg, k + 1, i - 3] / max(normals[leg, k + 1, 2], 0.5)
                feet[leg, i] = start + along * (end - start)
                mean[i] += feet[leg, i] / legs
        slope_x, slope_y = mean[3], mean[4]
        if prior < np.inf:
            xx, yy, xy, xz, yz = prior, prior, 0.0, prior * slope_x, prior * slope_y
            for leg in range(legs):
                x, y, z = feet[leg, 0] - mean[0], feet[leg, 1] - mean[1], feet[leg, 2] - mean[2]
                xx, yy, xy, xz, yz = xx + x * x, yy + y * y, xy + x * y, xz + x * z, yz + y * z
            determinant = xx * yy - xy * xy
            slope_x, slope_y = (yy * xz - xy * yz) / determinant, (xx * yz - xy * xz) / determinant
        lowest = 0.0
        for leg in range(legs):
            x, y = feet[leg, 0] - mean[0], feet[leg, 1] - mean[1]
            lowest = min(lowest, feet[leg, 2] - mean[2] - slope_x * x - slope_y * y)
        x, y = positions[knot, 0] - mean[0], positions[knot, 1] - mean[1]
        planes[knot, 0] = mean[2] + slope_x * x + slope_y * y + stoop * lowest
        planes[knot, 1], planes[knot, 2] = slope_x, slope_y
    return planes


@kernel
def _at(times: Array, values: Array, column: int, time: float) -> float:
    """Linear between knots, and constant beyond them."""
    for k in range(1, len(times)):
        if time < times[k]:
            share = max(time - times[k - 1], 0.0) / (times[k] - times[k - 1])
            return float(
                values[k - 1, column] + share * (values[k, column] - values[k - 1, column])
            )
    return float(values[-1, column])


@kernel
def _follow(old_times: Array, old: Array, times: Array, targets: Array, omega: float) -> Array:
    """Carry on from the `old` states toward the targets."""
    states = np.empty((len(times), 6))
    for i in range(3):
        value, rate = _at(old_times, old, i, times[0]), _at(old_times, old, i + 3, times[0])
        for k in range(len(times)):
            seconds = times[k] - times[max(k - 1, 0)]
            target = _at(times, targets, i, times[k] - seconds / 2 + 2 / omega)
            drive, fade = (rate + omega * (value - target)) * seconds, math.exp(-omega * seconds)
            value, rate = target + (value - target + drive) * fade, (rate - omega * drive) * fade
            states[k, i], states[k, i + 3] = value, rate
    return states


@kernel
def _tilted(orientations: Array, states: Array, share: float) -> Array:
    result = np.empty(orientations.shape)
    for k in range(len(states)):
        a, b = share * states[k, 2], -share * states[k, 1]
        c = 1 + math.sqrt(1 + a * a + b * b)
        norm = math.sqrt(a * a + b * b + c * c)
        a, b, c = a / norm, b / norm, c / norm  # the x, y and w of the tilt
        x, y, z, w = orientations[k]
        result[k, 0], result[k, 1] = c * x + a * w + b * z, c * y + b * w - a * z
        result[k, 2], result[k, 3] = c * z + a * y - b * x, c * w - a * x - b * y
    return result
