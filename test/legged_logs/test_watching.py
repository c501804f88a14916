"""The estimator with no plan and no torques, and what is found in its states, against the truth."""

from pathlib import Path

import numpy as np
import pytest
from log_samples import analysed, mishap, trot, walk

from legged_bench.trials import logs as figures
from legged_gait.gaits.tables import gait_table
from legged_logs.analysis.gaits import recognise
from legged_logs.output.summary import summary
from legged_model import load_robot
from legged_sim import Conditions

ICUB = Path(__file__).parents[3] / "shared" / "logs" / "icub"
needs_icub = pytest.mark.skipif(not ICUB.is_dir(), reason="the iCub logs are not beside the tree")
WALKS = {
    "trot": trot,
    "flying trot": lambda: walk("quadruped", "trot", 1.0),
    "uphill trot": lambda: walk("quadruped", "trot", 0.1, conditions=Conditions(slope=15.0)),
    "biped's walk": lambda: walk("biped", "walk", 0.05),
    "tetrapod": lambda: walk("spider", "tetrapod", 0.05, 2.0),
}


def watch(robot, readings):
    states = []
    found = summary(analysed(robot, readings, lambda balancer: states.append(balancer.state)))
    return found, lambda name: np.array([getattr(each, name) for each in states])


@pytest.mark.parametrize("name", WALKS)
def test_a_watched_walk_is_seen_as_it_was(name):
    robot, readings, truth = WALKS[name]()
    found, seen = watch(robot, readings)
    assert (seen("contacts") == truth.contacts).mean() > 0.92
    way = truth.com[-1] - truth.com[0]
    assert np.linalg.norm(seen("com")[-1] - seen("com")[0] - way) < 0.06 * np.linalg.norm(way)
    assert found["distance"] == pytest.approx(np.linalg.norm(way), rel=0.06)
    error = (seen("zmp") - seen("com")) - (truth.center_of_pressure - truth.com)
    assert np.nanmedian(np.linalg.norm(error[:, :2], axis=1)) < 0.07 * robot.leg_length
    assert found["gait"] == name.split()[-1]
    duty = truth.contacts[truth.time > 0.5].mean()
    assert np.mean(list(found["duty_factors"].values())) == pytest.approx(duty, abs=0.07)
    assert (found["slip_count"], found["fell"]) == (0, False)


def test_a_log_may_begin_in_mid_stride():
    robot, readings, truth = WALKS["flying trot"]()
    found, seen = watch(robot, readings[380:])
    assert found["distance"] == pytest.approx(truth.com[-1, 0] - truth.com[380, 0], rel=0.08)
    assert (seen("contacts") == truth.contacts[380:]).mean() > 0.88


def test_a_spider_on_walls_and_ceilings_keeps_its_feet_and_has_not_fallen():
    robot, readings, truth = walk("spider", "improvise", 0.04, 30, sim="kinematic", terrain="cave")
    found, seen = watch(robot, readings)
    overhead = truth.body_rotation[:, 2, 2] < -0.5
    assert overhead.sum() > 50
    assert (seen("contacts") == truth.contacts)[overhead].mean() > 0.9
    assert not found["fell"]
    assert np.linalg.norm(seen("com")[-1] - truth.com[-1]) < 0.05 * found["distance"]


def test_a_fall_is_traced_to_the_push():
    robot, readings, fell_at = mishap("quadruped", "stand", push=(0.0, 12.0, 0.0))
    findings = analysed(robot, readings)
    (fall,) = findings.falls
    assert fall.time == pytest.approx(fell_at, abs=0.2)
    assert fall.manner == "fell to the left"
    assert "push" in fall.cause and "to the left" in fall.cause
    assert fall.clues[0].time == pytest.approx(1.0, abs=0.05)


@pytest.mark.parametrize(("name", "gait"), [("quadruped", "trot"), ("biped", "walk")])
def test_feet_are_seen_to_slip_on_ice(name, gait):
    robot, readings, _ = mishap(name, gait, friction=0.05, speed=1.0)
    findings = analysed(robot, readings)
    assert findings.slips and findings.slips[0].time < 1.0
    assert all("slid" in fall.cause for fall in findings.falls)


@pytest.mark.parametrize("name", ["biped", "quadruped", "spider"])
def test_every_gait_of_the_table_is_told_from_the_others(name):
    table, random = list(gait_table(load_robot(name)).values()), np.random.default_rng(0)
    for gait in table:
        speed = 0.02 if gait.static else min(gait.top_speed, 0.7)
        for pattern in (gait.touchdown, gait.left_lead):
            touchdowns = pattern + random.random() + random.uniform(-0.01, 0.01, len(pattern))
            assert recognise(table, touchdowns, gait.duty(speed), speed) == gait.name
    assert recognise(table, 0 * table[0].touchdown, 0.4, 0.3) in ("hop", "pronk")


@needs_icub
def test_the_icub_takes_six_steps():
    found = figures.icub("walking.csv", 0)
    assert found["steps"] == 6 and found["lateral ZMP's correlation"] >= 0.8
    assert found["distance, over motion capture's"] == pytest.approx(1, rel=0.1)
    _, states = figures.analysed_states(ICUB / "walking.csv", str(ICUB / "iCubGenova04.urdf"))
    truth = np.genfromtxt(ICUB / "walking.csv", delimiter=",", names=True)[[0, -1]]
    displacement = np.linalg.norm((states[-1].body_position - states[0].body_position)[:2])
    assert displacement == pytest.approx(
        np.hypot(np.ptp(truth["base_x"]), np.ptp(truth["base_y"])), rel=0.1
    )


@needs_icub
def test_the_icub_sways_and_takes_no_step():
    found = figures.icub("com_sinusoid.csv", 0)
    assert found["steps"] == 0 and found["lateral ZMP's correlation"] >= 0.8
    findings, _ = figures.analysed_states(
        ICUB / "com_sinusoid.csv", str(ICUB / "iCubGenova04.urdf")
    )
    assert findings.odometer.distance < 0.05
