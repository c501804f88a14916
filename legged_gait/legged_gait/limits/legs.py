"""What a robot's legs can do, from its joint limits and its stance."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from legged_model.arrays import GRAVITY, Array, Vector3
from legged_model.kinematics.forward import foot_jacobian, posed
from legged_model.robot import Robot

# Speeds are in sqrt(g L), turn rates in sqrt(g / L), and lengths in L.
TOP_SPEED = {"soles": 0.92, "upright": 1.8, "sprawling": 0.8}  # what the stabilizer holds
TOP_SIDEWAYS = {"soles": 0.15, "upright": 0.45, "sprawling": 0.5}
TOP_TURN = 0.35
BACKWARD_SHARE = 0.5  # of the top speed: knees and soles are made for going forward
SPRAWL = 0.35  # a foot this far to the side of its hip, or more, is a sprawling leg's
# The longest way that a standing foot travels under the body. Two legs stand straighter.
STROKE = {"soles": 0.6, "upright": 0.7, "sprawling": 0.7}
CROUCH = {"soles": 0.2, "upright": 0.15, "sprawling": 0.15}  # at Froude 1, to reach that far
CORNERING = {"soles": 0.1, "upright": 0.25, "sprawling": 0.25}  # sideways, in g
SWING_OVERSPEED = 1.6  # a swinging foot's speed past the hip, over the body's speed
LIFT = {"soles": 0.1, "upright": 0.15, "sprawling": 0.2}
LIFT_TIME = 0.45  # slow legs lift only as far as they get in this time: balance can't wait
LEAST_LIFT = 0.4  # of the usual one

# How far the body may move over standing feet.
SHIFT_SHARE = 0.4  # of the way to the edge of the support
SPARE_REACH_SHARE = 0.6  # of what is left before a leg is straight
DEEPEST_CROUCH = 0.3  # of L
MOST_TILT = 0.35  # rad
MOST_TWIST = 0.35  # rad


@dataclass(frozen=True, eq=False)
class LegLimits:
    """In SI units."""

    velocity: Vector3  # the top forward speed, sideways speed and turn rate
    foot_speed: Vector3  # how fast the slowest foot can move along each body axis
    stroke: float
    crouch: float
    cornering: float
    lift: float
    strained_speed: float  # at which a swing needs all of the joints' speed
    radius: float  # of the circle through the outermost foot


@functools.lru_cache(maxsize=8)
def leg_limits(robot: Robot) -> LegLimits:
    """Estimates from the build and the joints' speeds, lowered to the robot's preferences."""
    length, wishes, build = robot.leg_length, robot.preferences, _build(robot)
    foot_speed = _foot_speed(robot)
    radius = max(math.hypot(*leg.home[:2]) for leg in robot.legs)
    forward = min(TOP_SPEED[build] * robot.speed_scale, foot_speed[0] / SWING_OVERSPEED)
    sideways = min(TOP_SIDEWAYS[build] * robot.speed_scale, foot_speed[1] / SWING_OVERSPEED)
    turn = min(TOP_TURN / robot.time_scale, max(sideways, 0.2 * forward) / radius)
    wished = (wishes.max_forward_speed, wishes.max_sideways_speed, wishes.max_turn_rate)
    possible = (forward, sideways, turn)
    velocity = [a if b is None else min(a, b) for a, b in zip(possible, wished, strict=True)]
    lift, quick_lift = (LIFT[build] * length, foot_speed[2] * LIFT_TIME * robot.time_scale)
    return LegLimits(
        velocity=np.array(velocity),
        foot_speed=foot_speed,
        stroke=STROKE[build] * length,
        crouch=CROUCH[build] * length,
        cornering=CORNERING[build] * GRAVITY,
        lift=wishes.step_height or min(max(quick_lift, LEAST_LIFT * lift), lift),
        strained_speed=float(foot_speed[0]) / SWING_OVERSPEED,
        radius=radius,
    )


def speed_limits(robot: Robot) -> Vector3:
    """The top forward speed, sideways speed and turn rate. Faster commands are clamped."""
    return leg_limits(robot).velocity.copy()


def _build(robot: Robot) -> str:
    if robot.has_soles:
        return "soles"
    splay = np.mean([abs(leg.home[1] - leg.hip[1]) for leg in robot.legs])
    return "sprawling" if splay > SPRAWL * robot.leg_length else "upright"


def _foot_speed(robot: Robot) -> Vector3:
    """Zero along an axis that a leg can't follow, as a two-joint leg can't go sideways."""
    data, rows, speeds = posed(robot), 6 if robot.has_soles else 3, []
    for leg in robot.legs:
        jacobian = foot_jacobian(robot, data, leg)[:rows, 6 + leg.joint_indices]
        if len(leg.joints) == 2:  # such a leg is given its height first, and then fore and aft
            jacobian[1] = 0.0
        rates = np.linalg.pinv(jacobian, rcond=1e-3)[:, :3]  # per m/s along each axis
        followed = np.diag(jacobian[:3] @ rates) > 0.5
        use = np.abs(rates) / robot.limits.velocity[leg.joint_indices, None]
        speeds.append(followed / np.maximum(use.max(axis=0), 1e-9))
    return np.asarray(np.min(speeds, axis=0))


def pose_limits(robot: Robot) -> tuple[Array, Array]:
    """How far `body_pose` may go: the lowest and highest x, y, z (m), roll, pitch and yaw (rad)."""
    shift = SHIFT_SHARE * support_half_size(robot)
    spare = min(leg.reach + leg.radius - math.dist(leg.hip, leg.home) for leg in robot.legs)
    rise = SPARE_REACH_SHARE * max(spare, 0.0)
    hips = np.abs([leg.hip[:2] for leg in robot.legs]).max(axis=0)
    roll, pitch = np.minimum(rise / (hips[::-1] + 1e-9), MOST_TILT)
    upper = np.array([*shift, rise, roll, pitch, MOST_TWIST])
    lower = -upper
    lower[2] = -DEEPEST_CROUCH * robot.leg_length
    return lower, upper


def support_half_size(robot: Robot) -> Array:
    """How far the standing feet reach from the body's origin, ahead and aside, in metres."""
    corners = np.vstack([leg.contact_points for leg in robot.legs])
    return np.asarray(np.abs(corners[:, :2]).max(axis=0))
