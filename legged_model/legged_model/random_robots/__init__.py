"""Seeded random robots, for checking that one controller walks them all."""

import numpy as np

from legged_model.errors import InputError, check_known
from legged_model.random_robots.designs import DESIGNS
from legged_model.random_robots.writing import urdf_text

__all__ = ["KINDS", "random_robot"]

KINDS = tuple(DESIGNS)  # the families that `random_robot` can make
MASS_RANGE = (0.2, 100.0)  # kg


def random_robot(seed: int, scrambled: bool = True, kind: str | None = None) -> str:
    """Make up a plausible robot of 0.2 to 100 kg, and return the text of its URDF.

    The same `seed` gives the same robot. `kind` is one of `KINDS`: a mammal, a sprawling robot or a
    biped. Without it, successive seeds take them in turn.

    Scrambling changes link frames, axis signs, zero offsets, names and the order of the elements.
    It leaves the same machine, so one seed gives a pair of twins that must stand alike.
    """
    if seed < 0:
        raise InputError(f"a seed is a whole number from 0 up, not {seed}")
    kind = KINDS[seed % len(KINDS)] if kind is None else kind
    check_known("kind of robot", kind, KINDS)
    design, scramble = np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])
    mass = float(np.exp(design.uniform(*np.log(MASS_RANGE))))
    return urdf_text(f"{kind}_{seed}", DESIGNS[kind](design, mass), scramble if scrambled else None)
