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
    id: str
    side: str  # left or right
    contact: bool
    hip: Point
    knee: Point
    foot: Point


@dataclass(frozen=True)
class PlanarPose:
    legs: tuple[PlanarLeg, ...]


def solve_quadruped(
    gait: str = "stand",
    phase: float = 0.0,
    height: float = 0.5,
    stride: float = 0.6,
    lift: float = 0.5,
) -> PlanarPose:
    """`height`, `stride` and `lift` are clamped to 0..1, and `phase` wraps."""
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
