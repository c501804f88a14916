"""The kinematic mode with horns that are off, no joint feedback and a raw gyro."""

import math
from dataclasses import replace

import numpy as np
import pytest

from legged_balance import Controller, Sensors
from legged_bench.figures import Unavailable
from legged_bench.trials.robots import named_robot
from legged_bringup.inspection.summary import summary
from legged_model.numerics.rotations import yaw_of
from legged_sim.conditions import NAMED_CONDITIONS
from support.rig import TICK, Rig

HOBBY = NAMED_CONDITIONS["hobby"]


@pytest.fixture
def spot():
    try:
        return named_robot("spot_mini_mini")
    except Unavailable as reason:
        pytest.skip(str(reason))


def test_it_walks_straight_at_its_stated_speed_with_its_weight_misplaced(spot):
    speed, error = summary(spot)["top_speed"]["forward"], 0.05 * spot.leg_length
    rig = Rig(spot, speed, "position", com_offset_x=error, com_offset_y=error, **HOBBY)
    start, end = rig.run(3), rig.run(3)
    assert not end.fallen and abs(yaw_of(end.body_rotation)) < math.radians(3)
    assert (end.com[0] - start.com[0]) / 3 == pytest.approx(speed, rel=0.2)


def test_it_measures_the_gyro_after_standing_up_and_then_turns_as_asked(spot):
    rig = Rig(spot, 0.0, "position", **HOBBY)
    rig.controller.lie_down()
    while rig.controller.mode != "passive":
        rig.run(0.1)
    rig.controller.stand_up()
    rig.controller.set_velocity(0.15, 0.0, 0.3)
    while rig.controller.mode != "active":
        rig.run(0.1)
    assert not rig.controller.balance.may_step
    start, end = (yaw_of(rig.run(seconds).body_rotation) for seconds in (3, 2))
    assert end - start == pytest.approx(0.6, abs=0.03)


def _held(velocity, seconds, gyro=None):
    """The spider's commands while its body can't turn. With no `gyro` it has no IMU."""
    controller, commands = Controller(named_robot("spider"), "position"), []
    controller.set_velocity(*velocity)
    for time in np.arange(0, seconds, 5 * TICK):
        sensors = Sensors(time)
        if gyro:
            sensors = replace(
                sensors, angular_velocity=gyro(time), linear_acceleration=(0, 0, 9.81)
            )
        commands.append(controller.step(sensors).positions)
    return controller, np.array(commands)


def test_with_no_imu_it_neither_waits_nor_steers():
    controller, _ = _held((0.1, 0.0, 0.3), 1.0)
    assert controller.plan.gait != "stand"
    assert not controller.balancer._playback._heading.twists.any()


def test_a_robot_that_is_turned_at_rest_does_not_twist_back():
    _, commands = _held((0.0, 0.0, 0.0), 4.0, lambda time: (0, 0, 0.5 * (2 < time < 3)))
    assert np.ptp(commands, axis=0).max() < 1e-3


def test_steering_does_not_pile_up_in_the_air():
    controller, _ = _held((0.1, 0.0, 0.0), 30.0, lambda time: (0, 0, 0.1 * (3 < time < 3.2)))
    assert 0 < np.abs(controller.balancer._playback._heading.twists).max() < 0.06


def test_a_robot_that_is_never_still_walks_all_the_same():
    shaken = lambda time: (0, 0, 0.5 * math.sin(9 * time))  # noqa: E731
    assert _held((0.1, 0.0, 0.0), 3.0, shaken)[0].plan.gait == "stand"
    assert _held((0.1, 0.0, 0.0), 5.0, shaken)[0].plan.gait != "stand"
