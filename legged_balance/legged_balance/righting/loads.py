"""What the floor and the joints bear while the robot moves slowly. Forces are in its weight."""

from typing import NamedTuple

import numpy as np

from legged_balance.righting.solids import Pose, Solids, carry, turn
from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import jitable
from legged_model.numerics.triples import (
    Triple,
    across,
    between,
    crossed,
    direction_and_length,
    dot,
    moved,
    row,
    scaled,
    set_row,
)


class Support(NamedTuple):
    """How a `Pose` lies on the floor."""

    down: Triple  # in body axes
    corners: Indices  # those that touch
    loads: Array  # on each: they add up to 1


@jitable
def support_of(pose: Pose, down: Triple, height: float, give: float) -> Support:
    """Corners within `give` metres of the floor are springs, which balance the weight."""
    points, count = pose.corners, 0
    corners, loads = np.empty(len(points), np.int64), np.empty(len(points))
    for number in range(len(points)):
        depth = 1 + (dot(row(points, number), down) - height) / give
        if depth > 0:
            corners[count], loads[count], count = number, depth, count + 1
    corners, loads, (first, second) = corners[:count], loads[:count], across(down)
    for _ in range(4):  # once would do, if a corner could pull
        x = y = xy = total = 0.0
        xx = yy = 1e-3 * give**2
        for corner, load in zip(corners, loads):
            a, b = dot(row(points, corner), first), dot(row(points, corner), second)
            x, y = x + load * a, y + load * b
            xx, xy, yy = xx + load * a * a, xy + load * a * b, yy + load * b * b
        tilt = moved(scaled(yy * x - xy * y, first), xx * y - xy * x, second)
        for index, corner in enumerate(corners):
            loads[index] *= max(1 - dot(row(points, corner), tilt) / (xx * yy - xy * xy), 0.01)
            total += loads[index]
        for index in range(count):
            loads[index] /= total
    return Support(down, corners, loads)


@jitable
def rubbing(
    before: Pose, pose: Pose, was: Triple, support: Support, sticks: float
) -> tuple[Array, float]:
    """The level force on each corner for a friction of 1, and the mean slip in metres.

    The robot slides and turns as a whole so that its corners slip the least. `was` is down at the
    pose `before`. A slip of under `sticks` metres meets less than the whole friction.
    """
    down, corners, loads = support
    slips, mean, rolled = np.empty((len(loads), 3)), (0.0, 0.0, 0.0), crossed(was, down)
    moment, inertia = 0.0, 1e-12
    for index, corner in enumerate(corners):
        point = row(pose.corners, corner)
        slip = between(crossed(rolled, point), between(row(before.corners, corner), point))
        slip, around = moved(slip, -dot(slip, down), down), crossed(down, point)
        set_row(slips, index, slip)
        mean = moved(mean, loads[index], slip)
        moment += loads[index] * dot(slip, around)
        inertia += loads[index] * dot(around, around)
    forces, net, slipped = slips, (0.0, 0.0, 0.0), 0.0
    for index, corner in enumerate(corners):
        around = crossed(down, row(pose.corners, corner))
        slip = moved(between(mean, row(slips, index)), -moment / inertia, around)
        way, length = direction_and_length(slip)
        set_row(forces, index, scaled(-loads[index] * min(1.0, length / sticks), way))
        slipped, net = slipped + loads[index] * length, moved(net, 1.0, row(forces, index))
    for index, load in enumerate(loads):
        set_row(forces, index, moved(row(forces, index), -load, net))
    return forces, slipped


@jitable
def torques(solids: Solids, pose: Pose, support: Support, level: Array, friction: float) -> Array:
    """What each joint must give, over the robot's weight. `level` is what `rubbing` gave."""
    down, corners, loads = support
    wrenches = np.zeros((len(pose.frames), 6))
    for index, corner in enumerate(corners):
        force = moved(scaled(friction, row(level, index)), -loads[index], down)
        _add(wrenches[solids.owners[corner]], row(pose.corners, corner), force)
    result = np.empty(len(wrenches) - 1)
    for part in range(len(result), 0, -1):
        frame, wrench = pose.frames[part], wrenches[part]
        _add(wrench, carry(frame, solids.centres[part]), scaled(solids.masses[part], down))
        moment = between(crossed(frame[:, 3], wrench), (wrench[3], wrench[4], wrench[5]))
        axis = turn(frame, solids.axes[part])
        result[part - 1] = -dot(axis, wrench) if solids.slides[part] else -dot(axis, moment)
        for entry in range(6):
            wrenches[solids.parents[part], entry] += wrench[entry]
    return result


@jitable
def _add(wrench: Array, point: Triple, force: Triple) -> None:
    moment = crossed(point, force)
    for axis in range(3):
        wrench[axis] += force[axis]
        wrench[3 + axis] += moment[axis]
