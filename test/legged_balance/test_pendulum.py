import numpy as np
import pytest

from legged_balance.pendulum import PendulumSettings, PendulumWalker


def after_push(push, **settings):
    walker = PendulumWalker(PendulumSettings(**settings))
    walker.push(*push)
    return walker.advance(1.2)


def test_the_reference_walker():
    settings = PendulumSettings()
    assert (settings.height, settings.step_length, settings.stance_width) == (0.85, 0.28, 0.18)
    assert (settings.reach, settings.sole_length, settings.sole_width) == (0.55, 0.11, 0.06)
    state = PendulumWalker(walking=True).advance(4)
    assert np.abs(state.stance_foot - state.other_foot) == pytest.approx([0.28, 0.18], abs=0.005)


def test_a_small_push_takes_the_ankles_and_a_larger_one_a_step():
    small, larger = after_push((0.15, 0)), after_push((0.6, 0))
    assert (small.steps, small.strategy) == (0, "ankle")
    assert np.linalg.norm(small.capture_point) < 1e-3
    assert larger.steps > 0 and not larger.fallen


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("settings", [{}, {"reach": 0.8}, {"stance_width": 0.3, "height": 0.6}])
def test_the_largest_push_is_the_closed_form(axis, settings):
    push = np.eye(2)[axis] * PendulumWalker(PendulumSettings(**settings)).largest_push()
    assert not after_push(0.98 * push, **settings).fallen
    assert after_push(1.02 * push, **settings).fallen


def test_reach_and_width_help():
    assert after_push((1.5, 0)).fallen and not after_push((1.5, 0), reach=0.7).fallen
    assert after_push((0, 1.32)).fallen and not after_push((0, 1.32), stance_width=0.4).fallen
