"""The robot as convex solids on a tree of joints, in arrays that a kernel can pose."""

import math
from typing import NamedTuple

import numpy as np

from legged_model.arrays import Array, Flags, Indices
from legged_model.description.outline import outline
from legged_model.kinematics.forward import link_frame, posed
from legged_model.numerics.compiled import inlined, jitable, kernel
from legged_model.numerics.triples import Triple, crossed, dot, set_row
from legged_model.robot import Robot, Shape

COARSENESS = 0.012  # L by which a solid may fall short of its shape
DIRECTIONS = 400  # in which that is checked


class Solids(NamedTuple):
    """Part 0 is the trunk, and part j + 1 is what joint j moves. Each is given in its own frame."""

    parents: Indices  # (parts,)
    placements: Array  # (parts, 3, 4): rotation and origin in the parent, with the joint at zero
    axes: Array  # (parts, 3)
    slides: Flags  # (parts,): the joint is prismatic
    masses: Array  # (parts,): shares of the robot's
    centres: Array  # (parts, 3): of mass
    corners: Array  # (corners, 3): of every solid, one solid after another
    owners: Indices  # (corners,): the part
    starts: Indices  # (solids + 1,): each solid's first corner


class Pose(NamedTuple):
    """The solids at some joint positions: in body axes, from the robot's centre of mass."""

    frames: Array  # (parts, 3, 4)
    corners: Array  # (corners, 3)


def solids_of(robot: Robot) -> Solids:
    """From its collision shapes."""
    model, data = robot.model, posed(robot)
    parts = range(1, model.njoints)
    twists = [np.array([0, 0, 0, 0, 0, 1.0])]
    twists += [data.oMi[part].actionInverse @ data.J[:, part + 4] for part in parts[1:]]
    linear, angular = np.array(twists).reshape(-1, 2, 3).transpose(1, 0, 2)
    slides = np.linalg.norm(angular, axis=1) < 0.5
    corners = [_corners(robot, shape) for shape in robot.shapes]
    counts = [len(each) for each in corners]
    carriers = [link_frame(robot, shape.link).parentJoint - 1 for shape in robot.shapes]
    return Solids(
        parents=np.array([model.parents[part] - 1 for part in parts], np.int64),
        placements=np.array([model.jointPlacements[part].homogeneous[:3] for part in parts]),
        axes=np.ascontiguousarray(np.where(slides[:, None], linear, angular)),
        slides=slides,
        masses=np.array([model.inertias[part].mass for part in parts]) / robot.mass,
        centres=np.array([model.inertias[part].lever for part in parts]),
        corners=np.vstack(corners),
        owners=np.repeat(carriers, counts).astype(np.int64),
        starts=np.cumsum([0, *counts], dtype=np.int64),
    )


def _corners(robot: Robot, shape: Shape) -> Array:
    """Few points of its surface: each is added where the hull of the others falls most short."""
    balls = outline([(shape, link_frame(robot, shape.link).placement)])
    heights = np.linspace(-1, 1, DIRECTIONS)
    angles, radii = np.arange(DIRECTIONS) * math.pi * (3 - math.sqrt(5)), np.sqrt(1 - heights**2)
    ways = np.column_stack((radii * np.cos(angles), radii * np.sin(angles), heights))
    extents = ways @ balls.points.T + balls.radii
    farthest = extents.argmax(axis=1)
    surface = balls.points[farthest] + balls.radii[farthest, None] * ways
    chosen, short = [], np.full(DIRECTIONS, np.inf)
    while short.max() > COARSENESS * robot.leg_length:
        chosen.append(surface[short.argmax()])
        short = np.minimum(short, extents.max(axis=1) - ways @ chosen[-1])
    return np.array(chosen)


@inlined
def turn(frame: Array, vector: Triple | Array) -> Triple:
    """The vector, which is given in the frame's axes."""
    return dot(frame[0], vector), dot(frame[1], vector), dot(frame[2], vector)


@inlined
def carry(frame: Array, point: Array) -> Triple:
    """The point, which is given in the frame."""
    x, y, z = turn(frame, point)
    return x + frame[0, 3], y + frame[1, 3], z + frame[2, 3]


@kernel
def pose_at(solids: Solids, joints: Array) -> Pose:
    """Forward kinematics."""
    frames, corners = np.zeros(solids.placements.shape), np.empty(solids.corners.shape)
    frames[0, 0, 0] = frames[0, 1, 1] = frames[0, 2, 2] = 1.0
    com = np.zeros(3)
    for part in range(len(frames)):
        if part:
            _place(solids, part, joints[part - 1], frames)
        centre = carry(frames[part], solids.centres[part])
        for axis in range(3):
            com[axis] += solids.masses[part] * centre[axis]
    for frame in frames:
        for axis in range(3):
            frame[axis, 3] -= com[axis]
    for corner, part in enumerate(solids.owners):
        set_row(corners, corner, carry(frames[part], solids.corners[corner]))
    return Pose(frames, corners)


@jitable
def _place(solids: Solids, part: int, position: float, frames: Array) -> None:
    parent, placement = frames[solids.parents[part]], solids.placements[part]
    axis = solids.axes[part]
    angle, travel = (0.0, position) if solids.slides[part] else (position, 0.0)
    cosine, sine = math.cos(angle), math.sin(angle)
    for row in range(3):
        at_zero = (
            dot(parent[row], placement[:, 0]),
            dot(parent[row], placement[:, 1]),
            dot(parent[row], placement[:, 2]),
        )
        along, normal = dot(at_zero, axis), crossed(at_zero, axis)
        for i in range(3):  # Rodrigues' formula, for one row
            turned = cosine * at_zero[i] + sine * normal[i]
            frames[part, row, i] = turned + (1 - cosine) * along * axis[i]
        frames[part, row, 3] = parent[row, 3] + dot(parent[row], placement[:, 3]) + travel * along
