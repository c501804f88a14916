"""The whole search, from a skeleton to legs that stand, and the check that they really do."""

import dataclasses
import math

import numpy as np

from legged_model.anatomy.feet import find_foot
from legged_model.anatomy.heading import find_forward, is_sprawling
from legged_model.anatomy.knees import find_knee
from legged_model.anatomy.legs import NAME_THE_FEET, find_legs
from legged_model.anatomy.limbs import Limb
from legged_model.anatomy.posing import Poser
from legged_model.anatomy.skeleton import Skeleton
from legged_model.anatomy.stance import find_stance
from legged_model.arrays import Array, Vector3
from legged_model.errors import InputError, apart, listed
from legged_model.numerics.vectors import across, unit
from legged_model.settings.overrides import Overrides

# Lengths are shares of the legs' length.
LOWEST_HIP = 0.08
HANGING_TRUNK = 0.25  # a trunk whose mass is this far below a pair of "hips" hangs from shoulders
LOPSIDED = 0.2  # how far a hip may be from the mirror image of another
TILTED_SOLE = 0.03  # rad


def discover(skeleton: Skeleton, overrides: Overrides) -> tuple[Array, list[Poser], list[str]]:
    """The stance, each leg as it was posed, and warnings."""
    _check_stance_limits(skeleton, overrides)
    limbs, up = find_legs(skeleton, overrides.feet, overrides.up)
    limbs = [dataclasses.replace(limb, foot_radius=overrides.foot_radius) for limb in limbs]
    feet = [find_foot(skeleton, limb, len(limbs)) for limb in limbs]
    if len({foot.normal is None for foot in feet}) > 1:
        flat = [foot.link for foot in feet if foot.normal is not None]
        raise InputError(
            f"only some feet have flat soles ({listed('link', flat)}); give every foot the same "
            "kind of collision shape"
        )
    knees = [find_knee(limb, foot) for limb, foot in zip(limbs, feet, strict=True)]
    sprawling = is_sprawling(limbs, feet, knees, up)
    if overrides.forward is None:
        forward = find_forward(limbs, feet, knees, up, sprawling)
        forward = forward * _sign_by_leg_order(skeleton, limbs, overrides.leg_joints, forward)
    elif abs(overrides.forward @ up) > 0.9:
        raise InputError(f"`forward` points along the up axis {up.round(3)}; give a level one")
    else:
        forward = unit(across(overrides.forward, up))
    axes = np.array([forward, np.cross(up, forward), up]) + 0.0
    if not overrides.feet:
        _check_they_are_legs(skeleton, limbs, axes)
    legs = list(zip(limbs, feet, knees, strict=True))
    stance, posers = find_stance(skeleton, legs, axes, sprawling, overrides)
    return stance, posers, _check_standing(skeleton, stance, posers, overrides)


def _check_stance_limits(skeleton: Skeleton, overrides: Overrides) -> None:
    for joint in skeleton.joints:
        position = overrides.stance.get(joint.name)
        lower, upper = joint.bounds or (-math.pi, math.pi)
        if position is not None and not lower - 1e-3 <= position <= upper + 1e-3:
            at, low, high = apart(position, lower, upper)
            units = "m" if joint.kind == "prismatic" else "rad"
            raise InputError(
                f"the stance puts {joint.name!r} at {at} {units}, outside its limits "
                f"{low} to {high}; change the stance or the limits"
            )


def _sign_by_leg_order(
    skeleton: Skeleton, limbs: list[Limb], legs: tuple[tuple[str, ...], ...], forward: Vector3
) -> float:
    """CHAMP lists the two front legs first."""
    hips = {skeleton.joints[limb.chain.joints[0]].name: limb.hip for limb in limbs}
    for joints in legs:
        if joints[0] not in hips:
            raise InputError(
                f"CHAMP's joints.yaml starts a leg at {joints[0]!r}, but the legs of its "
                f"links.yaml start at {', '.join(hips)}; make the two files agree"
            )
    return -1.0 if legs and (hips[legs[0][0]] - hips[legs[2][0]]) @ forward < 0 else 1.0


def _check_they_are_legs(skeleton: Skeleton, limbs: list[Limb], axes: Array) -> None:
    """Two arms and the fingers of a hand are like chains too."""
    name, length = skeleton.description.name, limbs[0].length
    hips = np.array([limb.hip for limb in limbs]) @ axes.T
    if len(limbs) == 2:
        own = {link for limb in limbs for link in skeleton.links_from(limb.chain.joints[0])}
        poses = skeleton.link_poses(skeleton.held)
        trunk = [k for k in skeleton.description.links.values() if k.name not in own and k.mass > 0]
        heights = [poses[link.name].act(link.com) @ axes[2] for link in trunk]
        height = np.average(heights, weights=[link.mass for link in trunk]) if trunk else np.inf
        handed = limbs[0].has_more_joints and height < hips[0, 2]
        if handed or height < hips[0, 2] - HANGING_TRUNK * length:
            raise InputError(
                f"{name} has no legs: its trunk hangs below its two limbs, so they are arms; "
                f"{NAME_THE_FEET}"
            )
    mirrored = hips * (1, -1, 1) + (0, 2 * hips[:, 1].mean(), 0)
    if np.linalg.norm(mirrored[:, None] - hips, axis=2).min(axis=1).max() > LOPSIDED * length:
        raise InputError(
            f"{name} has no legs: its limbs are not mounted in left and right pairs; "
            f"{NAME_THE_FEET}"
        )


def _check_standing(
    skeleton: Skeleton, stance: Array, posers: list[Poser], overrides: Overrides
) -> list[str]:
    up, length = posers[0].axes[2], posers[0].limb.length
    floor = float(np.mean([poser.contact()[2] for poser in posers]))
    hips = float(np.mean([poser.limb.hip @ up for poser in posers]))
    if min(hips, float(skeleton.centre_of_mass(stance) @ up)) - floor < LOWEST_HIP * length:
        raise InputError(
            f"{skeleton.description.name} cannot stand: its limbs do not lift it off the ground; "
            "if they are legs, check their limits, or set `up` or `stance` in a settings file"
        )
    warnings = []
    if overrides.up is None and up[2] < 0.999:
        warnings.append(f"the root link's z axis is not up; taking {up.round(3)} (set `up`)")
    if tilted := [poser.foot.link for poser in posers if poser.sole_tilt() > TILTED_SOLE]:
        warnings.append(f"{listed('link', tilted)}: the joint limits keep the sole from lying flat")
    feet = {link for poser in posers for link in poser.limb.links}
    shapes = skeleton.outline(skeleton.body_of.keys() - feet, skeleton.link_poses(stance))
    if sunk := sorted({shapes.links[i] for i in np.flatnonzero(shapes.extents(-up) > -floor)}):
        warnings.append(
            f"{listed('link', sunk)}: touches the ground at the stance; set `height` or `stance`"
        )
    return warnings
