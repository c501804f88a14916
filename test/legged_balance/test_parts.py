"""Parts that are replaced, and the examples that replace them."""

import functools
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from legged_balance import Controller
from legged_balance.parts import BodyState, MpcWeights, TrueState, load_part
from legged_bench.trials.robots import named_robot
from legged_sim.scenario import Scenario, run
from support.rig import Rig

EXAMPLES = Path(__file__).parents[2] / "examples"
PRINTS = {
    "complementary_filter.py": lambda speed: speed == pytest.approx(0.5, abs=0.05),
    "raibert_footholds.py": lambda speed: speed == pytest.approx(0.5, abs=0.05),
    "true_state.py": lambda estimated, told: told < 1 < estimated,
    "mpc_weights.py": lambda usual, firm: firm < 0.85 * usual,
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_an_example_is_short_and_does_what_it_says(path, capsys):
    assert len(path.read_text().splitlines()) < 60
    runpy.run_path(str(path), run_name="__main__")
    printed = capsys.readouterr().out
    assert "fell: True" not in printed
    assert PRINTS[path.name](*map(float, re.findall(r"[\d.]+", printed))), printed


def test_feet_land_where_the_rule_says():
    def wide(step, state, plan):
        assert step.time_left > 0 and step.stance_time >= 0
        return step.optimal[0], 0.25 * named_robot("quadruped").legs[step.leg].side

    scenario = Scenario(gait="trot", velocity=(0.3, 0, 0), seconds=2)
    walk = run(scenario, functools.partial(Controller, foothold_rule=wide))
    assert not walk.fell and np.abs(walk.final.feet[:, 1]) == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize("name", ["biped", "spider"])
def test_the_true_state_serves_any_robot(name):
    walk = run(Scenario(name, velocity=(0.2, 0, 0.3), seconds=2, true_state=True))
    assert not walk.fell
    assert walk.controller.balance.com_velocity == pytest.approx(
        walk.truth.com_velocity[-2], abs=0.02
    )


def test_an_estimate_that_is_not_finite_stops_the_robot():
    position = np.zeros(3)
    still = TrueState(lambda: BodyState(position, np.eye(3), np.zeros(3), np.zeros(3)))
    rig = Rig(given={"estimator": still})
    rig.run(0.1)
    position[0] = np.nan
    rig.run(0.004)
    assert rig.is_damping() and "estimate" in rig.says("error")


def raising(*_):
    raise ZeroDivisionError("my slip")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"foothold_rule": lambda *_: (np.nan, 0.0)}, "foothold must be finite"),
        ({"foothold_rule": lambda *_: "ahead"}, "foothold must be finite"),
        ({"foothold_rule": raising}, "my slip"),
        ({"mpc_weights": lambda plan: MpcWeights(tilt=1 - 2 * (plan.gait != "stand"))}, "tilt"),
    ],
)
def test_a_part_that_fails_stops_the_robot_and_says_why(given, cause):
    rig = Rig(speed=0.3, given=given)
    rig.run(0.6)
    assert rig.is_damping() and cause in rig.says("error")


@pytest.mark.parametrize(
    ("given", "hint"),
    [
        ({"estimator": object()}, "reset, predict, correct"),
        ({"estimator": TrueState}, "an instance"),
        ({"foothold_rule": "raibert"}, "a foothold rule is called"),
        ({"foothold_rule": lambda step: step.optimal}, "a foothold rule is called"),
        ({"mpc_weights": lambda: MpcWeights()}, "called with a plan"),
        ({"mpc_weights": {}}, "MpcWeights"),
        ({"mpc_weights": MpcWeights(height=-1)}, "height"),
    ],
)
def test_a_part_that_does_not_fit_is_refused(given, hint):
    with pytest.raises(ValueError, match=hint):
        Controller(named_robot("quadruped"), **given)


@pytest.mark.parametrize(
    "name", ["absent.py:A", f"{EXAMPLES}/mpc_weights.py:A", "no.module:A", "A"]
)
def test_a_part_that_is_not_found_is_refused(name):
    with pytest.raises(ValueError, match=r"FILE\.py:NAME"):
        load_part(name, named_robot("quadruped"))
