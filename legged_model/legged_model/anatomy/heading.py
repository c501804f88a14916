"""Which way a robot faces, and whether its legs hang under it or sprawl."""

import itertools

import numpy as np

from legged_model.anatomy.feet import Foot
from legged_model.anatomy.knees import Knee
from legged_model.anatomy.limbs import Limb
from legged_model.arrays import Array, Vector3
from legged_model.numerics.vectors import across, unit

SNAP = np.cos(np.radians(4))  # a heading this near an axis of the root link is that axis
ASYMMETRY = 0.04  # of the hips' spread: mirror planes that differ by less are equally good
FANNED = np.cos(np.radians(30))  # legs whose knees' planes differ by more reach outward
ELONGATED = 1.2
TOE = 0.004  # of the leg's length: how far ahead of the ankle a sole's middle shows its front


def is_sprawling(legs: list[Limb], feet: list[Foot], knees: list[Knee], up: Vector3) -> bool:
    """Legs hang under the body if they all fold fore and aft."""
    if len(legs) == 2 or feet[0].normal is not None:
        return False
    hinge = _common_direction(np.array([across(knee.axis, up) for knee in knees]))
    alignment = min(abs(float(unit(across(knee.axis, up)) @ hinge)) for knee in knees)
    if alignment < FANNED:
        return True
    hips = np.array([leg.hip for leg in legs])
    folds_across = bool(np.ptp(hips @ hinge) > np.ptp(hips @ np.cross(up, hinge)))
    if np.mean([abs(leg.chain.axes[0] @ up) for leg in legs]) > 0.7:  # upright first axes
        return folds_across or alignment < SNAP or bool(abs(hinge[0]) > 0.7)
    return len(legs) > 4 and folds_across


def find_forward(
    legs: list[Limb], feet: list[Foot], knees: list[Knee], up: Vector3, sprawling: bool
) -> Vector3:
    """Along the plane of mirror symmetry; toward +x (REP-103) or +y where nothing else tells."""
    conventional = [unit(across(axis, up)) for axis in np.eye(3) if abs(axis @ up) < 0.8][:2]
    hips = across(np.array([leg.hip for leg in legs]), up)
    if len(legs) == 2 and np.linalg.norm(hips[0] - hips[1]) > 1e-6:
        forward = unit(np.cross(hips[0] - hips[1], up))
    elif sprawling:
        forward = _mirror_direction(hips - hips.mean(axis=0), up, conventional)
    else:
        forward = np.cross(_common_direction(np.array([across(k.axis, up) for k in knees])), up)
    forward = next((axis for axis in conventional if abs(axis @ forward) > SNAP), forward)
    along_x = abs(forward @ conventional[0]) > 0.5
    forward = forward * np.sign(forward @ conventional[0 if along_x else 1])
    if len(legs) == 2 and feet[0].normal is not None:
        toes, knee = _front_by_toes_and_knee(legs[0], feet[0], knees[0], np.cross(up, forward))
        # Birds' knees bend backward, so a knee alone does not overrule the convention.
        if (toes < 0 and knee <= 0) if along_x else (2 * toes + knee < 0):
            return -forward + 0.0
    return forward + 0.0


def _common_direction(vectors: Array) -> Vector3:
    """The line that vectors of either sign lie along."""
    return np.array(np.linalg.svd(vectors)[2][0])


def _mirror_direction(hips: Array, up: Vector3, conventional: list[Vector3]) -> Vector3:
    spread = max(float(np.linalg.norm(hips, axis=1).max()), 1e-9)
    between = [unit(np.cross(a - b, up)) for a, b in itertools.combinations(hips, 2)]
    candidates = conventional + [direction for direction in between if direction.any()]

    def asymmetry(forward: Vector3, in_pairs: bool) -> float:
        left = np.cross(up, forward)
        mirrored = hips - 2 * np.outer(hips @ left, left)
        gaps = np.linalg.norm(mirrored[:, None] - hips, axis=2)
        if in_pairs:  # a leg on the mirror plane would be on neither side
            np.fill_diagonal(gaps, np.inf)
        return float(gaps.min(axis=1).mean()) / spread

    errors = [asymmetry(direction, in_pairs=True) for direction in candidates]
    if min(errors) > 2 * ASYMMETRY:
        errors = [asymmetry(direction, in_pairs=False) for direction in candidates]
    good = [c for c, e in zip(candidates, errors, strict=True) if e < min(errors) + ASYMMETRY]
    if len(hips) > 4:  # rows of legs run along the body
        along = [d for d in good if ELONGATED * np.ptp(hips @ d) > np.ptp(hips @ np.cross(up, d))]
        good = along or good
    return max(good, key=lambda direction: round(abs(float(direction @ conventional[0])), 2))


def _front_by_toes_and_knee(leg: Limb, foot: Foot, knee: Knee, left: Vector3) -> tuple[int, int]:
    """For each: +1 if it agrees that `left` is to the left, -1 if it does not, 0 if it is mute."""
    assert foot.normal is not None
    hinge_sign = int(np.sign(knee.axis @ left))
    ahead = unit(np.cross(hinge_sign * leg.chain.axes[knee.index], foot.normal))
    points = foot.centre[None] if foot.patch is None else foot.patch
    along = (points - leg.chain.origins[-1]) @ ahead
    overhang = (along.max() + along.min()) / 2
    toes = int(np.sign(overhang)) if abs(overhang) > TOE * leg.length else 0
    return toes, hinge_sign * knee.meant_side
