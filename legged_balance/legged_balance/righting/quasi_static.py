"""What becomes of a robot on level ground while its joints move slowly along a line.

It lies on the face of its convex hull that is under its centre of mass, and tips when that centre
passes an edge. Friction has no say in this, since level forces at the floor add up to nothing.
The robot is followed several times over, with its centre of mass in doubt, to see what is sure.
"""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.righting.clearance import Pairs, gaps
from legged_balance.righting.hulls import farthest, settle
from legged_balance.righting.loads import rubbing, support_of, torques
from legged_balance.righting.solids import Pose, Solids, pose_at
from legged_model.arrays import Array, Flags, Indices, Vector3
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.triples import (
    Triple,
    crossed,
    direction_and_length,
    dot,
    moved,
    row,
    scaled,
    set_row,
)

STEP = 0.08  # rad, of the joint that moves most
GIVE = 0.02  # L: corners that are this near the floor share the weight
FRICTION = 0.8  # that the joints must be able to overcome
EXPECTED_FRICTION = 0.5  # that their feed-forward torque is for
MOST_STRAIN = 0.9  # of a joint's effort limit
REBOUND = 0.6  # of a drop: how high it may carry the robot up the next face
AGREES, SAME = math.cos(0.15), math.cos(0.03)  # of two directions of gravity
LIKELY = 5  # the first doubts: none, and a tetrahedron. Any others only measure the risk.

# The columns of a step. Lengths are in L.
DOWN = slice(0, 3)  # in body axes
HEIGHT, DROP, SLIP = 3, 4, 5  # of the centre of mass; its free fall in a tip; of what touches
TURN, STRAIN = 6, 7  # rad that the trunk rolls; the largest share of an effort limit
SURE, RISK = 8, 9  # 1 if the likely cases agree; the share of the others that do not
TORQUES = 10  # and on: each joint's, over the weight


class Model(NamedTuple):
    """The robot, and what it may not do."""

    solids: Solids
    pairs: Pairs
    strengths: Array  # each joint's effort limit, over the weight
    spine: Flags  # for each part: it is the trunk, a waist or a head
    length: float  # m: L
    most_drop: float  # L
    lying: float  # L: above this height of the centre of mass, only limbs may touch the floor


@kernel
def follow(
    model: Model, start: Array, end: Array, down: Vector3, doubts: Array, excused: float
) -> Array:
    """A row for each `STEP`, as far as the move breaks no rule.

    `doubts` are offsets of the centre of mass in metres. For the first `excused` radians, a robot
    may go on doing what a fall has left it doing, such as touching itself.
    """
    span = 1e-9
    for joint, position in enumerate(start):
        span = max(span, abs(end[joint] - position))
    steps = np.zeros((int(span / STEP - 1e-6) + 1, TORQUES + len(start)))
    before, joints = pose_at(model.solids, start), start.copy()
    at_first = gaps(model.solids, model.pairs, before)
    rests, faces = np.empty((len(doubts), 4)), np.full((len(doubts), 3), -1)  # down, and height
    for case, face in enumerate(faces):
        guess = down[0], down[1], down[2]
        rest, rests[case, 3] = settle(before.corners, row(doubts, case), guess, face)
        set_row(rests, case, rest)
    for number, step in enumerate(steps):
        gone = min((number + 1) * STEP, span)
        for joint, position in enumerate(start):
            joints[joint] = position + gone / span * (end[joint] - position)
        pose, was = pose_at(model.solids, joints), row(rests, 0)
        if _collides(model, pose, at_first, gone <= excused):
            return steps[:number]
        _roll_all(before.corners, pose.corners, doubts, rests, faces, step)
        step[HEIGHT], step[DROP] = rests[0, 3] / model.length, step[DROP] / model.length
        step[TURN] = math.acos(min(1.0, dot(row(rests, 0), was)))
        on_spine = _bear(model, before, pose, was, step)
        is_unfit = step[STRAIN] > MOST_STRAIN or (on_spine and step[HEIGHT] > model.lying)
        if step[DROP] > model.most_drop or (is_unfit and gone > excused):
            return steps[:number]
        before = pose
    return steps


@jitable
def _collides(model: Model, pose: Pose, at_first: Array, is_excused: bool) -> bool:
    """Solids that are excused may stay close, but come no closer."""
    tolerance = 0.1 * GIVE * model.length
    for pair, gap in enumerate(gaps(model.solids, model.pairs, pose)):
        if gap < model.pairs.gaps[pair] and not (is_excused and gap > at_first[pair] - tolerance):
            return True
    return False


@jitable
def _roll_all(
    before: Array, now: Array, doubts: Array, rests: Array, faces: Indices, step: Array
) -> None:
    step[SURE] = 1.0
    for case, face in enumerate(faces):
        com, was, height = row(doubts, case), row(rests, case), rests[case, 3]
        old = face[0], face[1], face[2]
        down, low = settle(now, com, was, face)
        drop = 0.0
        if old != (face[0], face[1], face[2]) and dot(down, was) < SAME:
            drop = max(0.0, min(height, farthest(now, was)[1] - dot(com, was)) - low)
        if drop and dot(settle(before, com, down, face.copy())[0], was) > SAME:
            drop = 0.0  # going back would undo it, so it was lowered, and did not tip
        if drop and case % 2:
            carried = _carried(now, com, was, down, low + REBOUND * drop)
            down, lower = settle(now, com, carried, face)
            drop, low = drop + max(0.0, low - lower), lower
        set_row(rests, case, down)
        rests[case, 3], agrees = low, dot(down, row(rests, 0)) > AGREES
        if case < LIKELY:
            step[DROP], step[SURE] = max(step[DROP], drop), step[SURE] * agrees
        elif not agrees:
            step[RISK] += 1 / (len(faces) - LIKELY)
    step[0], step[1], step[2] = row(rests, 0)


@jitable
def _carried(points: Array, com: Triple, was: Triple, down: Triple, height: float) -> Triple:
    """Down, when a roll from `was` has gone on until the centre of mass is at this height."""
    onward, last = direction_and_length(crossed(crossed(was, down), down))[0], down
    for number in range(1, int(math.pi / STEP)):
        way = moved(scaled(math.cos(STEP * number), down), math.sin(STEP * number), onward)
        if farthest(points, way)[1] - dot(com, way) > height:
            break
        last = way
    return last


@jitable
def _bear(model: Model, before: Pose, pose: Pose, was: Triple, step: Array) -> bool:
    """Fills in the slip, the strain and the torques. Returns whether the spine bears weight."""
    solids, down, give = model.solids, (step[0], step[1], step[2]), GIVE * model.length
    support = support_of(pose, down, step[HEIGHT] * model.length, give)
    tipped = step[TURN] > 3 * STEP
    level, slip = rubbing(before, pose, down if tipped else was, support, give / 5)
    step[SLIP] = slip / model.length
    smooth = torques(solids, pose, support, level, 0.0)
    rough = torques(solids, pose, support, level, FRICTION)
    for joint, strength in enumerate(model.strengths):
        free, held = smooth[joint], rough[joint]
        step[STRAIN] = max(step[STRAIN], abs(free) / strength, abs(held) / strength)
        step[TORQUES + joint] = free + EXPECTED_FRICTION / FRICTION * (held - free)
    on_spine = 0.0
    for corner, load in zip(support.corners, support.loads):
        on_spine += load * model.spine[solids.owners[corner]]
    return on_spine > 0.05
