"""The height of a biped that vaults over its standing leg.

A body that stays level bends and stretches a loaded knee in every step, which is most of the work
of a crouched walk. On a leg of fixed length it rises and falls instead, and the knee only holds.
"""

import math

from legged_balance.mpc.horizon import Horizon
from legged_balance.mpc.model import MpcModel
from legged_model.arrays import Array
from legged_model.numerics.compiled import jitable
from legged_model.numerics.rotations import turned

STEEPEST = 0.15  # the speed at which it comes down to meet a foot that is yet to land
LOWEST = 0.8  # of the leg's length: a longer lunge than this allows is not worth crouching for


@jitable
def lower_onto_legs(
    model: MpcModel, horizon: Horizon, footholds: Array, com: Array, velocity: Array, yaws: Array
) -> None:
    """Lowers the reference `com` until no standing leg is longer than `model.vault`.

    The rows of `com`, `velocity` and `yaws` are knots, and those of `footholds` are stances.
    """
    times, stances, level = horizon.times, horizon.stances, com[:, 2].copy()
    for stance, leg in enumerate(stances.leg):
        hang, first, last = model.hips[leg], 0, len(times) - 1
        while first < last and times[first + 1] < stances.begin[stance] + 0.02:
            first += 1
        while last > first and times[last - 1] > stances.end[stance] - 0.02:
            last -= 1
        for knot, time in enumerate(times):
            standing = min(max(knot, first), last)
            x, y = turned(hang[0], hang[1], yaws[standing])
            x += com[standing, 0] - footholds[stance, 0]
            y += com[standing, 1] - footholds[stance, 1]
            upright = math.sqrt(max(model.vault**2 - x * x - y * y, (LOWEST * model.vault) ** 2))
            height = footholds[stance, 2] - hang[2] + upright
            com[knot, 2] = min(com[knot, 2], height + STEEPEST * abs(time - times[standing]))
    for knot in range(1, len(times) - 1):
        change = com[knot + 1, 2] - level[knot + 1] - com[knot - 1, 2] + level[knot - 1]
        velocity[knot, 2] += change / (times[knot + 1] - times[knot - 1])
