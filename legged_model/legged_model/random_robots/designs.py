"""Three families of plausible robots. Each range spans the real robots of that family."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pinocchio as pin
from numpy.random import Generator

from legged_model.arrays import GRAVITY, Vector3
from legged_model.random_robots.writing import Motor, Part

X, Y, Z = LEVEL = np.eye(3)
EFFORT = (0.7, 1.5)  # m g times the leg's length
VELOCITY = (2.5, 5.0)  # rad per sqrt(leg's length / g)
SLENDERNESS = 0.05  # a bone's width over the leg's length
Solid = tuple[Literal["box", "sphere"], Vector3, pin.SE3]  # the last three fields of a `Part`


@dataclass
class _Builder:
    """Adds each part to the one before. Masses are shares of the robot's."""

    mass: float
    length: float
    effort: float
    velocity: float
    parts: list[Part] = field(default_factory=list)
    last: str | None = None

    @classmethod
    def sized(cls, rng: Generator, mass: float, length_at_1_kg: float) -> "_Builder":
        length = length_at_1_kg * rng.uniform(0.8, 1.25) * mass ** (1 / 3)
        effort = rng.uniform(*EFFORT) * mass * GRAVITY * length
        return cls(mass, length, effort, rng.uniform(*VELOCITY) * (GRAVITY / length) ** 0.5)

    def motor(self, axis: Vector3, lower: float, upper: float, *, rezero: bool = True) -> Motor:
        return Motor(axis, (lower, upper), self.effort, self.velocity, rezero)

    def add(self, name: str, at: Vector3, motor: Motor | None, share: float, solid: Solid) -> None:
        self.parts.append(Part(name, self.last, at, motor, share * self.mass, *solid))
        self.last = name

    def ball(self, name: str, at: Vector3, motor: Motor | None, share: float, r: float) -> None:
        self.add(name, at, motor, share, ("sphere", np.full(3, 2 * r), pin.SE3(LEVEL, at)))

    def bone(self, name: str, start: Vector3, span: Vector3, motor: Motor, share: float) -> Vector3:
        """Returns its far end."""
        width, length = SLENDERNESS * self.length, float(np.linalg.norm(span))
        rotation = pin.Quaternion.FromTwoVectors(X, span).matrix()
        size = np.array([length, width, width])
        self.add(name, start, motor, share, ("box", size, pin.SE3(rotation, start + span / 2)))
        return start + span

    def trunk(self, share: float, size: Vector3, centre: Vector3) -> None:
        self.add("trunk", np.zeros(3), None, share, ("box", size, pin.SE3(LEVEL, centre)))

    def branch(self) -> None:
        self.last = "trunk"


def mammal(rng: Generator, mass: float) -> list[Part]:
    """Four legs under the body, of three joints each. `mass` is in kg."""
    robot = _Builder.sized(rng, mass, 0.19)
    length, share = robot.length, rng.uniform(0.2, 0.45) / 4
    thigh, radius = rng.uniform(0.44, 0.55) * length, rng.uniform(0.04, 0.07) * length
    hips = length * np.array([rng.uniform(0.4, 0.7), rng.uniform(0.1, 0.25), 0.0])
    outset, rear_knees = rng.uniform(0.1, 0.22) * length, rng.choice([-1, 1])
    size = np.array([2.2 * hips[0], 2 * hips[1], 0.22 * length])
    robot.trunk(1 - 4 * share, size, rng.uniform(-0.1, 0.1) * hips[0] * X)
    for row, ahead in (("front", 1), ("rear", -1)):
        forward = -1 if ahead > 0 else rear_knees  # where the knee points
        swing = sorted((0.9 * forward, -2.5 * forward))
        fold = sorted((0.2 * forward, 2.7 * forward))
        for side, left in (("left", 1), ("right", -1)):
            name, hip = f"{row}_{side}", hips * np.array([ahead, left, 0])
            robot.branch()
            roll = robot.motor(X, -0.8, 0.8)
            hip = robot.bone(f"{name}_hip", hip, outset * left * Y, roll, 0.45 * share)
            knee = robot.bone(f"{name}_thigh", hip, -thigh * Z, robot.motor(Y, *swing), 0.4 * share)
            shin = (thigh - length) * Z
            foot = robot.bone(f"{name}_shin", knee, shin, robot.motor(Y, *fold), 0.12 * share)
            robot.ball(f"{name}_foot", foot, None, 0.03 * share, radius)
    return robot.parts


def sprawling(rng: Generator, mass: float) -> list[Part]:
    """Four, six or eight legs that fan out sideways. `mass` is in kg."""
    robot = _Builder.sized(rng, mass, 0.2)
    rows, length = int(rng.integers(2, 5)), robot.length
    share = rng.uniform(0.3, 0.55) / (2 * rows)
    coxa, femur = rng.uniform(0.1, 0.2) * length, rng.uniform(0.3, 0.38) * length
    half_width = rng.uniform(0.18, 0.3) * length
    half_length = max(rng.uniform(0.14, 0.2) * rows * length, 1.3 * half_width)
    fan, radius = rng.uniform(0.6, 0.85), rng.uniform(0.04, 0.05) * length
    size = np.array([2 * half_length, 2 * half_width, 0.15 * length])
    robot.trunk(1 - 2 * rows * share, size, rng.uniform(-0.05, 0.05) * half_length * X)
    for row, ahead in enumerate(np.linspace(1, -1, rows)):
        for side, left in (("left", 1), ("right", -1)):
            name, hip = f"{side}_{row + 1}", ahead * half_length * X + left * half_width * Y
            out = np.sin(fan * ahead) * X + left * np.cos(fan * ahead) * Y
            hinge = np.cross(Z, out)
            robot.branch()
            yaw, lift = robot.motor(Z, -1, 1), robot.motor(hinge, -1.6, 1.2)
            hip = robot.bone(f"{name}_coxa", hip, coxa * out, yaw, 0.4 * share)
            knee = robot.bone(f"{name}_femur", hip, femur * out, lift, 0.35 * share)
            tibia, fold = (length - coxa - femur) * out, robot.motor(hinge, 0.2, 2.7)
            foot = robot.bone(f"{name}_tibia", knee, tibia, fold, 0.22 * share)
            robot.ball(f"{name}_foot", foot, None, 0.03 * share, radius)
    return robot.parts


def biped(rng: Generator, mass: float) -> list[Part]:
    """Two legs of six joints with soles, and perhaps arms. `mass` is in kg."""
    robot = _Builder.sized(rng, mass, 0.2)
    length, share = robot.length, rng.uniform(0.3, 0.45) / 2
    thigh, ankle_height = rng.uniform(0.46, 0.54) * length, rng.uniform(0.07, 0.12) * length
    half_width, toe = rng.uniform(0.11, 0.17) * length, rng.uniform(0.0, 0.04) * length
    sole = length * np.array([rng.uniform(0.28, 0.45), rng.uniform(0.14, 0.19), 0.03])
    size = np.array([0.25 * length, 3 * half_width, rng.uniform(0.45, 0.75) * length])
    arm_share = rng.choice([0.0, 0.05])
    robot.trunk(1 - 2 * (share + arm_share), size, (size[2] / 2 + 0.05 * length) * Z)
    knob = 0.04 * length
    for side, left in (("left", 1), ("right", -1)):
        hip = left * half_width * Y
        robot.branch()
        robot.ball(f"{side}_hip_yaw", hip, robot.motor(Z, -0.8, 0.8), 0.12 * share, knob)
        robot.ball(f"{side}_hip_roll", hip, robot.motor(X, -0.6, 0.6), 0.18 * share, knob)
        knee = robot.bone(f"{side}_thigh", hip, -thigh * Z, robot.motor(Y, -2, 0.9), 0.35 * share)
        shin = (thigh - length) * Z
        ankle = robot.bone(f"{side}_shin", knee, shin, robot.motor(Y, 0, 2.5), 0.2 * share)
        robot.ball(f"{side}_ankle", ankle, robot.motor(Y, -1.2, 0.8), 0.05 * share, knob)
        pose = pin.SE3(LEVEL, ankle + toe * X + (sole[2] / 2 - ankle_height) * Z)
        roll = robot.motor(X, -0.6, 0.6)
        robot.add(f"{side}_foot", ankle, roll, 0.1 * share, ("box", sole, pose))
        if arm_share:
            robot.branch()
            joint = left * (size[1] / 2 + knob) * Y + size[2] * Z
            for name in ("upper_arm", "forearm"):
                motor = robot.motor(Y, -2, 1, rezero=False)
                joint = robot.bone(
                    f"{side}_{name}", joint, -0.35 * length * Z, motor, arm_share / 2
                )
    return robot.parts


DESIGNS: dict[str, Callable[[Generator, float], list[Part]]] = {
    "mammal": mammal,
    "sprawling": sprawling,
    "biped": biped,
}
