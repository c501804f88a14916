"""The height and the tilt of a body over uneven footholds. Times are in sqrt(L / g)."""

import math

import numpy as np

from legged_gait.footing.body_room import BodyShape, body_shape, carried_foot, room_for_body
from legged_gait.motion.placement import PlacedGround
from legged_gait.motion.sampling import body_pose, step_at, swing_shape
from legged_gait.plan import BodyPath, GaitPlan, Steps
from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.filters import settle
from legged_model.numerics.planes import fit_plane, height_at
from legged_model.numerics.rotations import from_quaternion, surface_frame, to_quaternion
from legged_model.numerics.small_matrices import norm, product, put
from legged_model.numerics.triples import between, set_row
from legged_model.robot import Robot
from legged_model.terrain.queries import Index

RESPONSE = 2.5  # critically damped, and led by its own lag
# With soles, and without.
SLOPE_PRIOR = {True: 1e12, False: 0.02}  # L²: trust in the ground's own slope, against the feet's
TILT = {True: 0.0, False: 0.85}  # the share of the slope that the trunk takes


class BodyAdaptation:
    """The body stays over its feet along gravity, so on a slope it leans uphill."""

    def __init__(self, robot: Robot, previous: GaitPlan | None) -> None:
        """The body starts from its pose in the `previous` plan on this terrain, if any."""
        self._robot, self._previous = robot, previous
        self._times = np.zeros(0)
        self._states = np.zeros((0, 6))  # height and gradient of the ground, then their rates
        self.normal_z = 1.0

    def over(self, path: BodyPath, steps: Steps, world: PlacedGround) -> BodyPath:
        """`path` is planned over level ground at z = 0, and `steps` are on the `world`."""
        robot, times = self._robot, path.times
        omega, soles = RESPONSE / robot.time_scale, robot.has_soles
        prior = SLOPE_PRIOR[soles] * robot.leg_length**2
        shape, (ground, placement) = body_shape(robot), world
        targets = _planes(path, steps, prior, shape.lateness)
        frame = (placement.rotation, placement.offset)
        _make_room(targets, path, steps, shape, TILT[soles], ground.index, frame)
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
def _planes(path: BodyPath, steps: Steps, prior: float, lateness: float) -> Array:
    """At each time, the plane of the feet: its height under the body, and its gradient."""
    times, positions, legs = path.times, path.positions, len(steps.lift)
    planes, feet = np.empty((len(times), 3)), np.zeros((legs, 3))
    for knot in range(len(times)):
        slope_x, slope_y = 0.0, 0.0  # the mean gradient of the ground at the feet
        for leg in range(legs):
            set_row(feet, leg, carried_foot(steps, leg, times[knot], lateness))
            k, progress = step_at(steps, leg, times[knot])
            along = swing_shape(progress)[0]
            for hold, share in ((k, 1 - along), (k + 1, along)):
                x, y, z = steps.normals[leg, hold]
                slope_x -= share * x / max(z, 0.5) / legs
                slope_y -= share * y / max(z, 0.5) / legs
        plane = fit_plane(feet, (slope_x, slope_y), prior)
        planes[knot, 0] = height_at(plane, positions[knot, 0], positions[knot, 1])
        planes[knot, 1], planes[knot, 2] = plane[3], plane[4]
        if legs == 2:  # a foot ahead is reached with a flat sole, while one behind lifts its heel
            (x, y, z), heading = between(feet[0], feet[1]), steps.headings[0, 0]
            if z * (x * math.cos(heading) + y * math.sin(heading)) < 0:
                planes[knot, 0] -= abs(z) / 2
    return planes


@kernel
def _make_room(
    planes: Array,
    path: BodyPath,
    steps: Steps,
    shape: BodyShape,
    tilt: float,
    index: Index,
    placement: tuple[Rotation, Vector3],
) -> None:
    """Lowers the `planes` where a leg is stretched, and raises them where the trunk would touch."""
    for knot, (x, y, z, w) in enumerate(_tilted(path.orientations, planes, tilt)):
        body = path.positions[knot].copy()
        body[2] += planes[knot, 0]
        pose = (path.times[knot], body, from_quaternion(x, y, z, w))
        rise, along_x, along_y = room_for_body(shape, steps, pose, index, placement)
        planes[knot, 0] += rise
        planes[knot, 1] += along_x / max(tilt, 0.5)
        planes[knot, 2] += along_y / max(tilt, 0.5)


@jitable
def _at(times: Array, values: Array, column: int, time: float) -> float:
    """Linear between knots, and constant beyond them."""
    for k in range(1, len(times)):
        if time < times[k]:
            share = max(time - times[k - 1], 0.0) / (times[k] - times[k - 1])
            return float((1 - share) * values[k - 1, column] + share * values[k, column])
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
            value, rate = settle(value, rate, target, omega, seconds)
            states[k, i], states[k, i + 3] = value, rate
    return states


@kernel
def _tilted(orientations: Array, states: Array, share: float) -> Array:
    """Each quaternion, tilted the short way on to ground with that `share` of the gradient."""
    result = np.empty(orientations.shape)
    for k, (x, y, z, w) in enumerate(orientations):
        up = np.array((-share * states[k, 1], -share * states[k, 2], 1.0))
        tilt = surface_frame(up / norm(up), 0.0)
        put(result[k], to_quaternion(product(tilt, from_quaternion(x, y, z, w))))
    return result
