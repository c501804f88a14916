"""Which feet are on the ground, and how far each can be trusted to stand still.

The evidence is a foot's load where torques are known, the gait's schedule on position servos, and
`kinematic_contacts` for a robot that is only watched. A foot sensor overrules any of them, until it
has contradicted them for a while. Constants are in units of g, L and sqrt(L / g).
"""

from typing import Literal, NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import BodyState, Feet
from legged_balance.estimation.forces import FootForces, Intent
from legged_balance.estimation.kinematic_contacts import (
    LEAVING_SPEED,
    SETTLING,
    STILL_SPEED,
    KinematicContacts,
)
from legged_balance.sensing.validator import Reading
from legged_model.arrays import Array, Flags, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import add_scaled, clamp, norm
from legged_model.robot import Robot

TOUCH_LOAD = 0.2  # a load of 1 is a leg's even share of the weight
FIRM_LOAD = 0.5
DISTRUST_TIME = 0.12  # of contradiction, after which a foot sensor is ignored
PARDON_TIME = 20.0


class Contacts(NamedTuple):
    """Each array has one entry a leg."""

    touching: Flags
    firmness: Array  # 0 to 1: surely in the air, to surely bearing load
    trust: Array  # 0 to 1: how surely the foot stands still
    evidence: Literal["forces", "schedule", "kinematics"]
    toppled: bool  # the robot lies on its side or back; judged only from kinematics


class ContactDetector:
    """Finds the `Contacts` of each tick. At the start every foot stands."""

    def __init__(self, robot: Robot) -> None:
        legs = len(robot.legs)
        self._robot, self._kinematics = robot, KinematicContacts(robot)
        self._age, self._suspicion = np.ones(legs), np.zeros(legs)
        self.contacts = Contacts(np.ones(legs, bool), np.ones(legs), np.ones(legs), "forces", False)

    @property
    def distrusted(self) -> Flags:
        """The legs whose foot sensors are ignored."""
        return self._suspicion >= 1

    def update(
        self,
        reading: Reading,
        body: BodyState,
        feet: Feet,
        support: tuple[FootForces, Vector3, Vector3],
        intent: Intent | None,
    ) -> Contacts:
        """`support` is the feet's forces, the world's whole force, and the ground's normal."""
        (forces, force, normal), touching = support, self.contacts.touching.copy()
        duration = reading.elapsed / self._robot.time_scale
        speeds = _speeds(body.velocity, feet.velocities, self._robot.speed_scale)
        evidence: Literal["forces", "schedule", "kinematics"] = "schedule"
        if intent is None:
            evidence = "kinematics"
            firmness = self._kinematics.update(touching, body, feet, normal, force, duration)
        elif forces.exact:
            evidence = "forces"
            firmness = _from_loads(touching, forces.loads, speeds, intent.standing, intent.clear)
        else:
            touching, firmness = intent.standing.copy(), intent.standing.astype(float)
        if reading.foot_contacts is not None:
            sensed = reading.foot_contacts
            _heed_sensors(touching, firmness, sensed, speeds, self._suspicion, duration)
        trust = _trust(touching, firmness, speeds, self._age, duration)
        self.contacts = Contacts(touching, firmness, trust, evidence, self._kinematics.toppled)
        return self.contacts


@kernel
def odometry_velocity(trust: Array, foot_velocities: Array) -> tuple[Vector3, float]:
    """The body's velocity if the trusted feet are still, and the sum of the trust."""
    velocity, total = np.zeros(3), trust.sum()
    for leg in range(len(trust)):
        add_scaled(velocity, foot_velocities[leg], -trust[leg] / max(total, 1e-9))
    return velocity, total


@kernel
def _speeds(body_velocity: Vector3, relative_velocities: Array, unit: float) -> Array:
    speeds = np.empty(len(relative_velocities))
    for leg in range(len(speeds)):
        speeds[leg] = norm(body_velocity + relative_velocities[leg]) / unit
    return speeds


@kernel
def _from_loads(
    touching: Flags, loads: Array, speeds: Array, standing: Flags, clear: Flags
) -> Array:
    """Updates `touching`, and returns the firmness."""
    firmness = np.empty(len(loads))
    for leg, load in enumerate(loads):
        firmness[leg] = clamp((load - TOUCH_LOAD / 2) / (FIRM_LOAD - TOUCH_LOAD / 2), 0.0, 1.0)
        loaded, slow = load > TOUCH_LOAD, speeds[leg] < LEAVING_SPEED
        if standing[leg]:
            touching[leg] = loaded or (touching[leg] and slow)
        else:
            touching[leg] = loaded and slow and not clear[leg]
    return firmness


@kernel
def _heed_sensors(
    touching: Flags,
    firmness: Array,
    sensed: Flags,
    speeds: Array,
    suspicion: Array,
    duration: float,
) -> None:
    for leg in range(len(sensed)):
        flying = firmness[leg] == 0 and speeds[leg] > LEAVING_SPEED
        bearing = firmness[leg] > 0.9 and speeds[leg] < STILL_SPEED
        contradicts = flying if sensed[leg] else bearing
        change = duration / DISTRUST_TIME if contradicts else -duration / PARDON_TIME
        suspicion[leg] = clamp(suspicion[leg] + change, 0.0, 2.0)
        if suspicion[leg] < 1 and not contradicts:
            touching[leg] = sensed[leg]
            firmness[leg] = max(firmness[leg], 0.5) if sensed[leg] else 0.0


@kernel
def _trust(touching: Flags, firmness: Array, speeds: Array, age: Array, duration: float) -> Array:
    """Less for a foot that has just landed, bears little, or slips."""
    trust = np.empty(len(touching))
    for leg in range(len(touching)):
        settled = touching[leg] * clamp(age[leg] / SETTLING - 0.3, 0.0, 1.0)
        age[leg] = age[leg] + duration if touching[leg] else 0.0
        trust[leg] = firmness[leg] * settled / (1 + (speeds[leg] / STILL_SPEED) ** 2)
    return trust
