"""What a robot can't walk over, along a line from where it stands.

A *face* is a stretch of ground that is steeper than feet can stand on. The robot steps over one
that is no higher than its legs reach, unless such faces follow each other too closely.
"""

import math

import numpy as np

from legged_gait.limits.outline import Outline
from legged_model.arrays import Array
from legged_model.numerics.compiled import jitable, kernel
from legged_model.terrain.queries import Index, ray, standing_height
from legged_model.terrain.tiles import UNSEEN

BEARINGS = 32
STEEPEST_SLOPE, STEEPEST_FLIGHT = 35.0, 39.0  # degrees
FACE, FLIGHT = math.tan(math.radians(STEEPEST_SLOPE)), math.tan(math.radians(STEEPEST_FLIGHT))
SAMPLE = 0.3  # of the highest step, between heights along a bearing: less than any tread
# Highest steps past the `sight` to which a face is followed, and a flight: one that is only a
# little too steep shows late.
BEYOND = (3.0, 20.0)
AHEAD = 0.5  # cosine: a drop further aside than this is not stepped down toes first
REFINEMENTS = 6  # bisections that locate a drop

Line = tuple[float, float, float, float]  # x and y of its start, and of its unit direction
Obstacle = tuple[float, float, float]  # its range, how far it rises, and in what distance


@kernel
def scan(
    index: Index, pose: Array, sight: float, reach: tuple[float, float], headroom: float
) -> Array:
    """An `Obstacle` for each bearing from straight ahead; the range is infinite for none.

    `pose` is x and y of the body, z of the ground under it, and the yaw. `reach` is the highest
    step, and the deepest drop ahead.
    """
    found, (x, y, z, yaw) = np.empty((BEARINGS, 3)), pose
    underfoot = standing_height(index, x, y, z + headroom / 2, 0.0)
    for bearing in range(BEARINGS):
        angle = yaw + math.tau * bearing / BEARINGS
        line = (x, y, math.cos(angle), math.sin(angle))
        limits = reach if math.cos(angle - yaw) > AHEAD else (reach[0], reach[0])
        first = _first(index, line, underfoot if underfoot > UNSEEN else z, sight, limits, headroom)
        found[bearing, 0], found[bearing, 1], found[bearing, 2] = first
    return found


@jitable
def _first(
    index: Index,
    line: Line,
    height: float,
    sight: float,
    reach: tuple[float, float],
    headroom: float,
) -> Obstacle:
    (x, y, u, v), (step, drop) = line, reach
    spacing = min(SAMPLE * step, index.cell) if index.tiles.size else SAMPLE * step
    spacing, along, is_known = max(spacing, SAMPLE * step / 2), 0.0, True
    face = top = bottom = (0.0, height)  # where the face, and the steepest ways down and up, begin
    while along < sight + BEYOND[int(min(top[0], bottom[0]) < sight)] * step:
        start = (x + along * u, y + along * v, height + step)
        later = standing_height(
            index, start[0] + spacing * u, start[1] + spacing * v, height, headroom
        )
        gap = ray(index, start, (u, v, 0.0), spacing) if is_known else math.inf
        if gap <= spacing:
            rise = max(later, height + step) - face[1]
            return (face[0] if face[0] < along else along + gap), rise, along - face[0]
        along += spacing
        if later <= UNSEEN:
            is_known = False
            continue
        if not is_known or abs(later - height) <= FACE * spacing:
            face = (along, later)
        elif not -drop <= later - face[1] <= step:
            return (
                _brink(index, line, face, spacing, headroom),
                later - face[1],
                along - spacing - face[0],
            )
        for begins, level in (top, bottom):
            if abs(later - level) > step + FLIGHT * (along - begins):
                return begins, later - level, along - begins
        if later >= top[1] - FLIGHT * (along - top[0]):
            top = (along, later)
        if later <= bottom[1] + FLIGHT * (along - bottom[0]):
            bottom = (along, later)
        height, is_known = later, True
    return math.inf, 0.0, 0.0


@jitable
def _brink(
    index: Index, line: Line, face: tuple[float, float], spacing: float, headroom: float
) -> float:
    """Where a face begins, within the `spacing` after its last sample of walkable ground."""
    (x, y, u, v), (along, height) = line, face
    for halving in range(1, REFINEMENTS):
        trial = along + spacing / 2**halving
        later = standing_height(index, x + trial * u, y + trial * v, height, headroom)
        if abs(later - height) <= FACE * spacing:
            along = trial
    return along


def describe(obstacle: Array, shape: Outline) -> str:
    """Why a robot refuses an `Obstacle`."""
    _, rise, run = obstacle.tolist()
    if run > shape.step / 2:
        limits = f"{STEEPEST_SLOPE:g}°, or {STEEPEST_FLIGHT:g}° for stairs"
        return f"the ground {'rises' if rise > 0 else 'falls'} more steeply than {limits}"
    if rise > 0:
        return f"a rise of {rise:.2f} m or more, and these legs step up {shape.step:.2f} m"
    return f"a drop of {-rise:.2f} m or more, and these legs step down {shape.drop:.2f} m"
