"""What makes a good foothold for a robot, and what to call the ground. Lengths are in L."""

import functools
import itertools
import math

import numpy as np

from legged_gait.footing.foothold_search import FootholdRules
from legged_gait.limits.outline import outline
from legged_model.arrays import Array
from legged_model.kinematics.legs import LegKinematics
from legged_model.robot import Robot

# With soles, and without.
MARGIN = {True: 0.1, False: 0.2}  # wished for; on a short tread, a foot takes the middle
TOLERANCE = {True: 0.012, False: 0.025}
OUTWARD = {True: (-0.02, 0.0, 0.06, 0.12), False: (-0.12, -0.06, 0.0, 0.08, 0.16, 0.28)}
SIDEWAYS_COST = {True: 6.0, False: 1.5}  # a biped's sway depends on where it steps sideways
AHEAD = np.linspace(-0.4, 0.4, 41)
STEEPEST = math.radians(33)  # what a friction of 0.8 holds, with some to spare for pushing off
RISE = {True: 1.3, False: 2.2}  # of the highest step: a round foot may pass over a stair
SPAN = (0.25, 0.97)  # of a leg's reach
HIGHEST_LIFT = 0.7
LOYALTY = {True: 0.05, False: 0.008}  # a biped's sway is under way long before its step
KEEP = {True: 0.08, False: 0.13}
TWIST = {True: 0.35, False: math.pi / 4}  # rad
KNEE_LAG = {True: 0.0, False: 0.3}
COUNTER_LEAN = {True: 0.0, False: 0.8}
# A shin lies flatter in a stride than at rest.
SHIN_LEAN = {True: (1.5, 1.0, 0.85), False: (1.1, 1.0, 0.85)}
CLIMBING_GRID = np.linspace(-0.6, 0.6, 9)
CLIMBING_DEPTHS = (0.0, -0.5)  # under the plane of the feet, to reach round a crest
CLIMBING_SPAN = (0.35, 0.88)  # narrower, since nothing adjusts the body to such a foothold
CLIMBING_SPLAY = 0.75  # of the stance's: under its hip, a sprawling leg would have to spin round
CLIMBING_MARGIN = 0.16

GRADES = (("FLAT", 10.0), ("INCLINE", 60.0), ("WALL", 120.0))  # up to these degrees from level
WALKABLE = ("FLAT", "INCLINE")


@functools.lru_cache(maxsize=16)
def foothold_rules(robot: Robot, climbs: bool = False) -> FootholdRules:
    """The constants here in this robot's metres. One that `climbs` may stand on any surface."""
    length, soles, leg = robot.leg_length, robot.has_soles, robot.legs[0]
    half_length, half_width = (0.0, 0.0) if leg.sole is None else leg.sole.tolist()
    reach = min(each.reach + each.radius for each in robot.legs)
    if climbs:
        offsets = _by_cost(length, CLIMBING_GRID, CLIMBING_GRID, CLIMBING_DEPTHS, 1.0)
    else:
        offsets = _by_cost(length, AHEAD, np.array(OUTWARD[soles]), (0.0,), SIDEWAYS_COST[soles])
        is_coarse = np.isin((offsets[:, 0] / length).round(6), AHEAD[::4].round(6))
        offsets = offsets[is_coarse | (offsets[:, 1] == 0)]
    standing = [math.dist(each.hip, each.home) for each in robot.legs]
    splay = min(abs(each.home[1] - each.hip[1]) for each in robot.legs)
    shortest, longest = reach * np.array(CLIMBING_SPAN if climbs else SPAN)
    return FootholdRules(
        length=length,
        radius=float(leg.radius),
        half_length=half_length,
        half_width=half_width,
        margin=leg.radius + length * (CLIMBING_MARGIN if climbs else MARGIN[soles]),
        tolerance=TOLERANCE[soles] * length,
        least_normal_z=-1.0 if climbs else math.cos(STEEPEST),
        rise=math.inf if climbs else RISE[soles] * outline(robot).step,
        headroom=outline(robot).height,
        shortest=float(min(shortest, 0.8 * min(standing))),
        longest=float(max(longest, *standing)),
        splay=float(CLIMBING_SPLAY * splay) if climbs and robot.sprawling else -math.inf,
        highest_lift=HIGHEST_LIFT * length,
        loyalty=LOYALTY[soles],
        twist=TWIST[soles],
        keep=KEEP[soles] * length + float(leg.radius),
        knee_lag=KNEE_LAG[soles],
        counter_lean=0.0 if climbs else COUNTER_LEAN[soles],
        climbs=climbs,
        offsets=offsets,
    )


@functools.lru_cache(maxsize=8)
def shins(robot: Robot) -> Array:
    """From each foothold to its knee, in the body frame, as a shin lies when it is lowest."""
    points = LegKinematics(robot).joint_points(robot.stance)
    knees: Array = points[np.arange(len(points)), robot.knees]
    return (knees - robot.homes) * SHIN_LEAN[robot.has_soles]


def _by_cost(
    length: float, ahead: Array, outward: Array, up: tuple[float, ...], sideways_cost: float
) -> Array:
    offsets = np.array(list(itertools.product(ahead, outward, up))).round(9)
    costs = offsets**2 @ (1.0, sideways_cost, 1.0)
    return np.column_stack([length * offsets, costs])[np.argsort(costs, kind="stable")]


def grade_of(normal_z: float) -> str:
    """FLAT, INCLINE, WALL or OVERHANG, from the z of the ground's unit normal."""
    steeper = (name for name, limit in GRADES if normal_z >= math.cos(math.radians(limit)))
    return next(steeper, "OVERHANG")
