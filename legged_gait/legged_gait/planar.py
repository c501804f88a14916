"""A side view of a quadruped at any phase of a gait, for drawing. x is forward and y up."""

import math
from dataclasses import dataclass

from legged_model.errors import InputError, unknown

Point = tuple[float, float]

THIGH, SHIN = 30.0, 28.0
HIP_X = 28.0
CONTACT_HEIGHT = 1e-7
LEGS = ("front-left", "front-right", "rear-left", "rear-right")
CYCLES = {  # what each leg adds to the phase, and the duty factor
    "stand": ((0.0, 0.0, 0.0, 0.0), 1.0),
    "walk": ((0.0, 0.5, 0.75, 0.25), 0.75),
    "trot": ((0.0, 0.5, 0.5, 0.0), 0.5),
}


@dataclass(frozen=True)
class PlanarLeg:
    """One leg from the side. A point is (forward, up) in drawing units; the thigh is 30 long."""

    id: str  # such as front-left
    side: str  # left or right
    contact: bool  # whether the foot is on the ground, which is at a height of 0
    hip: Point  # drawing units
    knee: Point  # drawing units
    foot: Point  # drawing units


@dataclass(frozen=True)
class PlanarPose:
    """A quadruped from the side, at one moment of its gait."""

    legs: tuple[PlanarLeg, ...]  # front-left, front-right, rear-left, rear-right


def solve_quadruped(
    gait: str = "stand",
    phase: float = 0.0,
    height: float = 0.5,
    stride: float = 0.6,
    lift: float = 0.5,
) -> PlanarPose:
    """Pose a stick figure of a quadruped, seen from the side, at one moment of a gait.

    It is for drawing and teaching, and drives no robot. `gait` is `stand`, `walk` or `trot`.
    `phase` is the share of the stride that has gone, and wraps at 1. `height`, `stride` and `lift`
    set the height of the hips, the length of a step and the rise of a foot, each from 0 for the
    least to 1 for the most. They are clamped, and a value that is not finite takes its default.
    """
    if not isinstance(gait, str) or gait not in CYCLES:
        raise unknown("gait", gait, CYCLES)
    offsets, duty = CYCLES[gait]
    phase = _finite(phase, 0.0) % 1.0
    hip_height = 36 + 18 * _share(height, 0.5)
    reach = 0.0 if gait == "stand" else 12 * _share(stride, 0.6)
    clearance = 14 * _share(lift, 0.5)
    legs = []
    for name, offset in zip(LEGS, offsets, strict=True):
        end, side = name.split("-")
        hip = (HIP_X if end == "front" else -HIP_X, hip_height)
        ahead, up = _foot_from_hip((phase + offset) % 1.0, duty, reach, clearance)
        foot = (hip[0] + ahead, up)
        knee = _knee(hip, foot, bends_forward=end == "rear")
        legs.append(PlanarLeg(name, side, up < CONTACT_HEIGHT, hip, knee, foot))
    return PlanarPose(tuple(legs))


def _finite(value: float, default: float) -> float:
    try:
        return value if math.isfinite(value) else default
    except TypeError:
        raise InputError(f"expected a number, not {value!r}") from None


def _share(value: float, default: float) -> float:
    return min(max(_finite(value, default), 0.0), 1.0)


def _foot_from_hip(phase: float, duty: float, reach: float, clearance: float) -> Point:
    if phase < duty:
        return reach * (1 - 2 * phase / duty), 0.0
    swing = math.pi * (phase - duty) / (1 - duty)
    return -reach * math.cos(swing), clearance * math.sin(swing)


def _knee(hip: Point, foot: Point, bends_forward: bool) -> Point:
    distance = math.dist(hip, foot)
    bend = math.acos((THIGH**2 + distance**2 - SHIN**2) / (2 * THIGH * distance))
    angle = math.atan2(foot[1] - hip[1], foot[0] - hip[0]) + (bend if bends_forward else -bend)
    return hip[0] + THIGH * math.cos(angle), hip[1] + THIGH * math.sin(angle)
