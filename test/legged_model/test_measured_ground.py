import math

import numpy as np
import pytest

from legged_model.errors import InputError
from legged_model.terrain import ElevationMap, Terrain
from legged_model.terrain.measured import MeasuredGround
from legged_model.terrain.tiles import UNSEEN, noise_of

CELL, CELLS = 0.04, 60
X, Y = np.meshgrid(*2 * [CELL * (np.arange(CELLS) - CELLS // 2)])


def measured(heights, noise=0.0, unknown=0.0):
    random = np.random.default_rng(0)
    heights = heights + random.normal(0, noise, X.shape)
    heights[random.random(X.shape) < unknown] = np.nan
    ground = MeasuredGround(ElevationMap(heights, (X[0, 0], Y[0, 0]), CELL), 0.35)
    ground.look_around(0.0, 0.0)
    return ground


def surface(ground):
    heights = ground.height_below(np.dstack([X, Y, 0 * X + 9]))
    return heights[3:-3, 3:-3], ground.normal(np.dstack([X, Y, heights + 1e-6]))[3:-3, 3:-3]


def stairs(skew):
    return 0.17 * np.floor((X * math.cos(skew) + Y * math.sin(skew) + 0.01) / 0.28)


@pytest.mark.parametrize("skew", [0.0, 0.26, 0.78])
def test_noise_goes_and_risers_stay_upright(skew):
    heights, normals = surface(measured(stairs(skew), 0.01, 0.1))
    errors = np.abs(heights - stairs(skew)[3:-3, 3:-3])
    assert np.median(errors) < 0.0025
    assert np.mean(errors > 0.015) < 0.02  # a hole at an edge may go to the wrong stair
    assert not np.any((errors > 0.04) & (errors < 0.13))  # but never between two
    assert np.mean(normals[..., 2] == 1) > 0.95


def test_a_slope_keeps_its_normal():
    _, normals = surface(measured(math.tan(0.5) * X, 0.01, 0.1))
    assert np.median(normals, axis=(0, 1)) == pytest.approx(
        (-math.sin(0.5), 0, math.cos(0.5)), abs=0.03
    )


@pytest.mark.parametrize("noise", [0.0, 0.003, 0.02])
def test_the_noise_is_found_among_stairs(noise):
    heights = stairs(1.3) + np.random.default_rng(0).normal(0, noise, X.shape)
    assert noise_of(heights) == pytest.approx(noise, rel=0.25)


def test_a_stray_return_goes_and_a_thin_wall_stays():
    heights = 0 * X
    heights[20, 20] = heights[:, 40] = 1.0
    ground = measured(heights)
    assert ground.height_below([[X[20, 20], Y[20, 20], 9], [X[20, 40], 0, 9]]) == pytest.approx(
        [0, 1]
    )


def test_a_tread_does_not_grow_into_the_shadow_of_its_edge():
    heights = np.where(X < 0, 0.0, np.where(X < 0.3, np.nan, -0.5))
    assert measured(heights).height_below([[-0.04, 0, 9], [0, 0, 9]]).tolist() == [0, UNSEEN]


def test_a_riser_is_seen_from_the_side():
    ground = measured(np.where(X > 0.01, 0.17, 0.0))  # so it lies at x = 0.02
    points = [[-0.01, 0, 0.1], [0.03, 0, 0.1], [-0.01, 0, 0.21]]
    assert ground.distance(points) == pytest.approx([0.03, -0.01, 0.05])
    assert ground.normal(points[0]) == pytest.approx([-1, 0, 0])


def test_a_terrain_fills_an_unknown_height_from_beside_it():
    terrain = Terrain(heights=[[0, 0, 0.2, 0.2, math.nan, 0.2]] * 2)
    assert terrain.heights.tolist() == [[0, 0, 0.2, 0.2, 0.2, 0.2]] * 2


@pytest.mark.parametrize(
    ("heights", "origin", "cell", "cause"),
    [
        (np.zeros(9), (0, 0), 0.1, "cells a side"),
        (np.zeros((2, 1026)), (0, 0), 0.1, "1025"),
        (np.zeros((3, 3)), (0, math.nan), 0.1, "origin"),
        (np.zeros((3, 3)), (0, 0), 0.0, "a cell"),
        ([["high"]], (0, 0), 0.1, "numbers"),
    ],
)
def test_a_map_that_makes_no_sense_is_refused(heights, origin, cell, cause):
    with pytest.raises(InputError, match=cause):
        ElevationMap(heights, origin, cell)


def test_a_masked_cell_is_unknown_and_the_given_heights_are_left_alone():
    given = np.ma.masked_equal([[0.0, -9999.0], [math.inf, 1.0]], -9999.0)
    assert np.isnan(ElevationMap(given, (0, 0), 0.1).heights).tolist() == [[0, 1], [1, 0]]
    assert given.data.tolist() == [[0.0, -9999.0], [math.inf, 1.0]]
