"""The search for one foothold, the room around it, and the swing that reaches it. Map frame.
A `frame` has the foot's directions as its columns: ahead, outward, and up.
"""

import math
from typing import NamedTuple

import numpy as np

from legged_gait.motion.ledges import under_swing
from legged_gait.motion.sampling import swing_shape
from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.triples import Triple, between, direction_and_length, dot, moved
from legged_model.terrain.queries import Index, nearest, ray, standing_height

# A candidate costs its squared distance from the ideal place, in L, and these for each L of fault.
UNEVEN_COST = 24.0  # in the innermost of the rings about a foot, and less in the others
REACH_COST = 10.0
GRAZE_COST = (2.0, 1.0)  # see `_graze`: a shin that lands on an edge keeps its foot off the ground
STEEP_COST = 2.0  # for each unit of the normal's z under what friction allows
LOYALTY = 0.002  # what another place must gain to displace the last choice
PROJECTIONS = 4  # of a point on to the nearest surface; one is exact on a single solid
SHIN_ROOM = 0.08  # L, about its axis
SHIN_SAMPLES = 5
RINGS = 4
LEDGE = 0.1  # L: ground that differs by more is another stair
SWING_SAMPLES = 14
LIFT_STEP = 0.02  # L
ROOM_STEP = 0.03  # L; each further probe is a little more distant
ROOM_TOLERANCE = 0.05  # L from the foothold's plane: what a foot copes with blind


class FootholdRules(NamedTuple):
    """What makes a good foothold for one robot. Lengths are in metres."""

    length: float  # L
    radius: float  # of a round foot
    half_length: float  # of a sole
    half_width: float
    margin: float  # of even ground around the foot
    tolerance: float  # how far from a plane even ground may be
    least_normal_z: float
    rise: float  # the most, up or down, from the foothold before
    headroom: float
    shortest: float  # from hip to foot
    longest: float
    splay: float  # the least that a foot is outward of its hip
    highest_lift: float
    loyalty: float  # the cost of a change of mind to another stair
    twist: float  # rad: the most that a foot turns from the heading, to be square to an edge
    keep: float  # of even ground, when the stabilizer has moved the foot as far as it may
    knee_lag: float  # the share of a foothold's shift by which its knee stays behind
    counter_lean: float  # of a shin at the other end of its stance, as a share of `LegPose.shin`
    climbs: bool  # on any surface; if not, a foothold is under or over its ideal place
    offsets: Array  # (candidates, 4), cheapest first: ahead, outward, up, cost


class LegPose(NamedTuple):
    """How a leg will lie when its foot lands, in the map."""

    frame: Rotation
    hip: Vector3
    shin: Vector3  # from the foot to the knee


@jitable
def standing_place(index: Index, spot: Triple, headroom: float) -> tuple[Triple, Triple]:
    """The point under or over `spot` that can be stood on, and its normal."""
    x, y, z = spot
    z = standing_height(index, x, y, z, headroom)
    return (x, y, z), nearest(index, x, y, z + 1e-6)[1:]


@jitable
def _place_in_sight(index: Index, spot: Triple, hip: Vector3) -> tuple[Triple, Triple]:
    """The point of any surface that the hip sees at or before `spot`, and its normal."""
    way, span = direction_and_length(between(hip, spot))
    seen = min(ray(index, (hip[0], hip[1], hip[2]), way, span), span)
    point = moved(hip, seen - 1e-6, way)
    for _ in range(PROJECTIONS):
        surface = nearest(index, *point)
        point = moved(point, 1e-7 - surface[0], surface[1:])
    return point, nearest(index, *point)[1:]


@jitable
def _tangents(normal: Triple, frame: Rotation) -> tuple[Triple, Triple]:
    """Unit directions in the surface: ahead, and to the left."""
    ahead = frame[:, 0 if abs(dot(normal, frame[:, 0])) < 0.9 else 2]
    (x, y, z), _ = direction_and_length(moved(ahead, -dot(normal, ahead), normal))
    u, v, w = normal
    return (x, y, z), (v * z - w * y, w * x - u * z, u * y - v * x)


@jitable
def _unevenness(
    index: Index, point: Triple, ahead: Triple, left: Triple, length: float, width: float
) -> float:
    """How far the ground strays from a plane, around the edge of a rectangle in that plane."""
    worst = 0.0
    for probe in range(8):
        a, b = ((probe + probe // 4) // 3 - 1) * length, ((probe + probe // 4) % 3 - 1) * width
        edge = moved(moved(point, a, ahead), b, left)
        worst = max(worst, abs(nearest(index, *edge)[0]))
    return worst


@jitable
def _graze(index: Index, rules: FootholdRules, foot: Triple, shin: Vector3) -> tuple[float, float]:
    """The room that a shin lacks, as it usually leans, and as it leans the other way."""
    usual, counter, room = 0.0, 0.0, SHIN_ROOM * rules.length
    for sample in range(2, SHIN_SAMPLES + 1):
        x, y, z = point = moved(foot, sample / SHIN_SAMPLES, shin)
        usual = max(usual, room - nearest(index, *point)[0])
        if rules.counter_lean:
            x, y = (
                foot[0] + rules.counter_lean * (foot[0] - x),
                foot[1] + rules.counter_lean * (foot[1] - y),
            )
            counter = max(counter, room - nearest(index, x, y, z)[0])
    return usual, counter


@jitable
def _fault(
    index: Index, rules: FootholdRules, point: Triple, normal: Triple, leg: LegPose, most: float
) -> float:
    """It stops counting once it is past the `most` that could matter."""
    frame, hip, shin = leg
    reach = between(hip, point)
    span, outward = math.sqrt(dot(reach, reach)), dot(reach, frame[:, 1])
    strain = max(span - rules.longest, rules.shortest - span, rules.splay - outward, 0.0)
    fault = REACH_COST * strain / rules.length
    fault += STEEP_COST * max(rules.least_normal_z - normal[2], 0.0)
    if fault < most:
        usual, counter = _graze(index, rules, point, shin)
        fault += max(GRAZE_COST[0] * usual, GRAZE_COST[1] * counter) / rules.length
    ahead, left = _tangents(normal, frame)
    for ring in range(RINGS, 0, -1):  # the nearer an edge is, the more rings meet it
        if fault >= most:
            break
        margin = rules.margin * ring / RINGS
        length, width = rules.half_length + margin, rules.half_width + margin
        excess = _unevenness(index, point, ahead, left, length, width) - rules.tolerance
        if excess <= 0:
            break
        fault += UNEVEN_COST * min(excess, rules.margin) / (rules.length * ring**2)
    return fault


@kernel
def find_foothold(
    index: Index, rules: FootholdRules, ideal: Vector3, leg: LegPose, last: Vector3
) -> tuple[Triple, Triple, float]:
    """The best place near `ideal`, its normal, and its fault. `last` is the last choice, or NaN.

    If the robot does not climb, the z of `ideal` and of the hip are for level ground, and the hip
    rises with the foothold.
    """
    best, least = ((ideal[0], ideal[1], ideal[2]), (0.0, 0.0, 1.0), math.inf), math.inf
    frame, hip, shin = leg
    raised, level = LegPose(frame, hip.copy(), shin.copy()), ideal[2]
    for candidate in range(0 if np.isnan(last[0]) else -1, len(rules.offsets)):
        if candidate < 0:
            spot = (last[0], last[1], last[2] if rules.climbs else level)
            offset = between(ideal, spot)
            cost = max(dot(offset, offset) / rules.length**2 - LOYALTY, 1e-9)
        else:
            a, b, c, cost = rules.offsets[candidate]
            if cost >= least:
                break
            spot = moved(moved(moved(ideal, a, frame[:, 0]), b, frame[:, 1]), c, frame[:, 2])
        if rules.climbs:
            point, normal = _place_in_sight(index, spot, hip)
        else:
            point, normal = standing_place(index, spot, rules.headroom)
            raised.hip[2] = hip[2] + point[2] - level
            for i in range(2):
                raised.shin[i] = shin[i] - rules.knee_lag * (point[i] - ideal[i])
            if abs(dot(between(last, point), normal)) > LEDGE * rules.length:
                cost += rules.loyalty
        if cost >= least:
            continue
        fault = _fault(index, rules, point, normal, raised, least - cost)
        fault += REACH_COST * max(abs(point[2] - level) - rules.rise, 0.0) / rules.length
        if cost + fault < least:
            best, least = (point, normal, fault), cost + fault
    return best


@kernel
def room_around(
    index: Index, rules: FootholdRules, point: Triple, normal: Triple, leg: LegPose, most: Array
) -> tuple[float, float]:
    """How far a foothold may move, ahead and aside, and stay on the same even ground."""
    ahead, left = _tangents(normal, leg.frame)
    room, tolerance = np.zeros(2), min(ROOM_TOLERANCE * rules.length, 2 * rules.tolerance)
    for axis in (1, 0):  # each alone, which is exact beside a straight edge
        while room[axis] < most[axis]:
            trial = min(1.3 * room[axis] + ROOM_STEP * rules.length, most[axis])
            if axis:  # it may brush an edge that is not quite square: a step aside matters more
                length, width = rules.half_length / 2, rules.half_width + rules.keep + trial
            else:
                length, width = rules.half_length + rules.keep + trial, rules.half_width
            uneven = _unevenness(index, point, ahead, left, length, width)
            for shift in (-trial, trial):
                if not axis:
                    usual, counter = _graze(index, rules, moved(point, shift, ahead), leg.shin)
                    uneven = max(uneven, usual, counter)
            if uneven > tolerance:
                break
            room[axis] = trial
    return room[0], room[1]


@kernel
def clearing_lift(
    index: Index, rules: FootholdRules, ends: Array, normals: Array, frame: Rotation, lift: float
) -> float:
    """The least lift, no less than `lift`, at which a swing between two `ends` hits nothing."""
    up, _ = direction_and_length(moved(normals[0], 1.0, normals[1]))
    ahead, left = _tangents(up, frame)
    most = rules.highest_lift - abs(dot(between(ends[0], ends[1]), up))
    clearance = min(lift / 2, rules.margin)
    for sample in range(1, SWING_SAMPLES):
        risen = swing_shape(sample / SWING_SAMPLES)[3]
        if risen < 0.25:  # so near a foothold, the margin around it is what keeps the foot clear
            continue
        middle = under_swing(ends[0], ends[1], up, sample / SWING_SAMPLES)
        for corner in range(4 if rules.half_length > 0 else 1):
            a = (corner // 2 * 2 - 1) * rules.half_length
            b = (corner % 2 * 2 - 1) * rules.half_width
            under = moved(moved(middle, a, ahead), b, left)
            wanted = rules.radius + clearance * min(2 * risen, 1.0) - rules.tolerance
            while lift < most:
                if nearest(index, *moved(under, rules.radius + lift * risen, up))[0] >= wanted:
                    break
                lift += LIFT_STEP * rules.length
    return lift
