import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legged_gait import solve_quadruped

anything = st.floats(allow_nan=True, allow_infinity=True)


def test_the_default_stands_with_feet_under_hips():
    legs = solve_quadruped().legs
    assert [leg.id for leg in legs] == ["front-left", "front-right", "rear-left", "rear-right"]
    assert [leg.side for leg in legs] == ["left", "right"] * 2
    assert [leg.hip for leg in legs] == [(28, 45), (28, 45), (-28, 45), (-28, 45)]
    assert all(leg.contact and leg.foot == (leg.hip[0], 0) for leg in legs)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["stand", "walk", "trot"]), anything, anything, anything, anything)
def test_links_keep_their_length_and_knees_point_inward(gait, phase, height, stride, lift):
    for leg in solve_quadruped(gait, phase, height, stride, lift).legs:
        assert math.dist(leg.hip, leg.knee) == pytest.approx(30)
        assert math.dist(leg.knee, leg.foot) == pytest.approx(28)
        assert 36 <= leg.hip[1] <= 54
        assert 0 <= leg.foot[1] <= 14
        assert (leg.knee[0] < (leg.hip[0] + leg.foot[0]) / 2) == leg.id.startswith("front")


def test_stance_and_swing_follow_the_formulas():
    standing, swinging, *_ = solve_quadruped("trot", 0.125, stride=1, lift=1).legs
    assert standing.foot == pytest.approx((28 + 6, 0))
    assert swinging.foot == pytest.approx((28 - 12 * 0.5**0.5, 14 * 0.5**0.5))
    assert standing.contact and not swinging.contact


@pytest.mark.parametrize(("phase", "lifted"), [(0.1, 2), (0.4, 1), (0.6, 3), (0.9, 0)])
def test_the_walk_lifts_one_leg_at_a_time(phase, lifted):
    contacts = [leg.contact for leg in solve_quadruped("walk", phase).legs]
    assert contacts == [leg != lifted for leg in range(4)]


def test_phase_wraps_and_what_is_not_finite_takes_its_default():
    assert solve_quadruped("walk", -0.75) == solve_quadruped("walk", 3.25)
    assert solve_quadruped("trot", math.inf, math.nan, -math.inf) == solve_quadruped("trot")


def test_an_unknown_gait_lists_the_valid_ones():
    with pytest.raises(ValueError, match="stand, walk, trot"):
        solve_quadruped("moonwalk")
