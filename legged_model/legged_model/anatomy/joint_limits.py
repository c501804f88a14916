"""Finite joint limits, with estimates in place of placeholders."""

import dataclasses
import math

import numpy as np

from legged_model.arrays import GRAVITY, Array
from legged_model.description.tree import Description, Joint
from legged_model.errors import InputError, listed
from legged_model.robot import JointLimits
from legged_model.settings.overrides import Overrides

ESTIMATED_TRAVEL = 1.6  # rad each way from the stance: a hobby servo's
ESTIMATED_SLIDE = 0.1  # L each way, for a prismatic joint
ESTIMATED_EFFORT = 1.5  # m g L: enough to run on
IMPLAUSIBLE_EFFORT = 20.0  # m g L: the strongest real robots have about 2
ESTIMATED_VELOCITY = 3.0  # rad per sqrt(L / g): enough to trot
PLAUSIBLE_VELOCITY = (1.0, 100.0)  # rad/s


def with_stated_bounds(description: Description, overrides: Overrides) -> Description:
    """The description with the settings' position limits in place of its own."""

    def restated(joint: Joint) -> Joint:
        lower, upper = (overrides.of_joint(joint.name, key) for key in ("lower", "upper"))
        if not joint.moves or (lower is None and upper is None):
            return joint
        own = joint.bounds or (-math.pi, math.pi)
        bounds = (own[0] if lower is None else lower, own[1] if upper is None else upper)
        if bounds[0] >= bounds[1]:
            raise InputError(f"joint {joint.name!r}: `lower` must be below `upper`, not {bounds}")
        return dataclasses.replace(joint, bounds=bounds)

    return dataclasses.replace(description, joints=tuple(map(restated, description.joints)))


def complete_limits(
    joints: list[Joint], stance: Array, mass: float, length: float, overrides: Overrides
) -> tuple[JointLimits, list[str]]:
    """`length` is the legs' longest lever: the hip height, or more when they sprawl."""
    repaired: dict[str, list[str]] = {}
    rows = []
    for joint, position in zip(joints, stance, strict=True):
        slides = joint.kind == "prismatic"
        travel = ESTIMATED_SLIDE * length if slides else ESTIMATED_TRAVEL
        bounds = joint.bounds or (position - travel, position + travel)
        said = [] if joint.bounds else [f"no position limits; using the stance ±{travel:.2g}"]

        load = mass * GRAVITY * (1.0 if slides else length)
        effort = overrides.of_joint(joint.name, "effort")
        if effort is None and not 0 < (effort := joint.effort) < IMPLAUSIBLE_EFFORT * load:
            effort, units = ESTIMATED_EFFORT * load, "N" if slides else "N m"
            said.append(f"placeholder effort limit {joint.effort:g}; using {effort:.3g} {units}")

        slowest, fastest = (0.0, math.inf) if slides else PLAUSIBLE_VELOCITY
        velocity = overrides.of_joint(joint.name, "velocity")
        if velocity is None and not max(slowest, 1e-9) <= (velocity := joint.velocity) < fastest:
            velocity = ESTIMATED_VELOCITY * math.sqrt(GRAVITY / length) * (length if slides else 1)
            units = "m/s" if slides else "rad/s"
            said.append(
                f"placeholder velocity limit {joint.velocity:g}; using {velocity:.3g} {units}"
            )
        for message in said:
            repaired.setdefault(message, []).append(f"{joint.name} (link {joint.child})")
        rows.append((*bounds, effort, velocity))
    lower, upper, efforts, velocities = np.array(rows, dtype=float).T.copy()
    warnings = [f"{listed('joint', names)}: {message}" for message, names in repaired.items()]
    endless = np.array([not joint.bounds and joint.kind != "prismatic" for joint in joints])
    return JointLimits(lower, upper, efforts, velocities, endless), warnings
