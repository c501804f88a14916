from types import SimpleNamespace

import numpy as np
import pytest

from legged_bench.trials.robots import named_robot
from legged_gait.gaits.selection import GaitSelector
from legged_gait.gaits.tables import available_gaits, gait_table
from legged_gait.generator import GaitGenerator
from legged_model.errors import InputError

AMBLE = (
    "gaits:\n  - name: amble  # café\n    left: [0.2, 0]\n    right: [0.7, 0.5]\n    duty: 0.6\n"
)


def with_legs(left, right):
    sides = [side for row in range(4) for side, count in ((1, left), (-1, right)) if row < count]
    return SimpleNamespace(name="test", legs=[SimpleNamespace(side=side) for side in sides])


def most_in_the_air(gait):
    phases = (np.arange(1000)[:, None] + 0.5) / 1000 - gait.touchdown
    return np.median((phases % 1 >= gait.slow_duty).sum(axis=1))


@pytest.mark.parametrize(
    ("name", "lh", "lf", "rh", "rf"),
    [
        ("crawl", 0, 0.25, 0.5, 0.75),
        ("walk", 0, 0.25, 0.5, 0.75),
        ("diagonal_walk", 0.25, 0, 0.75, 0.5),
        ("trot", 0, 0.5, 0.5, 0),
        ("pace", 0, 0, 0.5, 0.5),
        ("canter", 0, 0.3, 0.3, 0.6),
        ("gallop", 0, 0.5, 0.1, 0.6),
        ("bound", 0, 0.5, 0, 0.5),
    ],
)
def test_four_legged_touchdowns(name, lh, lf, rh, rf):
    gait = gait_table(with_legs(2, 2))[name]
    assert gait.touchdown.tolist() == [lf, rf, lh, rh]
    mirrored = name in ("canter", "gallop")
    assert gait.left_lead.tolist() == ([rf, lf, rh, lh] if mirrored else [lf, rf, lh, rh])


def test_duty_factors():
    table = gait_table(with_legs(2, 2))
    assert table["crawl"].duty(0) > 0.75
    assert table["walk"].duty(9) > 0.5
    assert table["trot"].duty(0) == 0.6 and table["trot"].duty(1) < 0.5
    assert gait_table(with_legs(1, 1))["walk"].duty(9) >= 0.5


@pytest.mark.parametrize(
    ("side", "name", "lifted"),
    [(3, "tripod", 3), (3, "ripple", 2), (3, "wave", 1), (4, "tetrapod", 4), (4, "wave", 1)],
)
def test_legs_in_the_air(side, name, lifted):
    assert most_in_the_air(gait_table(with_legs(side, side))[name]) == lifted


def test_a_robot_with_unequal_sides_lifts_one_leg_at_a_time():
    (gait,) = gait_table(with_legs(3, 2)).values()
    assert sorted(gait.touchdown) == pytest.approx(np.arange(5) / 5)
    assert gait.slow_duty > 0.8


def test_only_a_quadruped_is_a_horse():
    assert "horse" in available_gaits(with_legs(2, 2))
    assert "horse" not in available_gaits(with_legs(3, 3))


def test_a_horse_changes_gait_by_froude_number_with_hysteresis():
    selector = GaitSelector(gait_table(with_legs(2, 2)))
    selector.set_gait("horse")
    chosen = [selector.choose(f, False).name for f in (0.52, 0.6, 0.48, 1.2, 1.7, 1.4, 1.3, 0.4)]
    assert chosen == ["walk", "trot", "trot", "canter", "gallop", "gallop", "canter", "walk"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_user_adds_a_gait_in_yaml(tmp_path, encoding):
    path = tmp_path / "gaits.yaml"
    path.write_bytes(AMBLE.replace("\n", "\r\n").encode(encoding))
    generator = GaitGenerator(named_robot("quadruped"), gaits_file=path)
    generator.set_gait("amble")
    plan = generator.update(0.0, None)
    landings = plan.steps.touchdown[:, 0]
    assert plan.gait == "amble"
    assert (landings - landings[2]) / plan.period == pytest.approx([0.2, 0.7, 0, 0.5])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("duty", "dutty", "line 5.*dutty"),
        ("0.6", "1.6", "duty"),
        ("[0.2, 0]", "[0.2, no]", "left.1: expected a number"),
        ("[0.2, 0]", "[0.2]", "needs 2 touchdowns"),
        ("amble", "auto", "reserved"),
        ("[0.2, 0]", "[" * 50 + "]" * 50, "nest"),
    ],
)
def test_a_bad_gait_file_names_the_cause(tmp_path, old, new, message):
    path = tmp_path / "gaits.yaml"
    path.write_text(AMBLE.replace(old, new))
    with pytest.raises(InputError, match=message):
        gait_table(with_legs(2, 2), path)
