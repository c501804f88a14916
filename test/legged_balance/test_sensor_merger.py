"""Messages as real robots send them, into ticks."""

import math

import numpy as np
import pytest

from legged_balance.sensing.merger import SensorMerger
from legged_model import load_robot

ROBOT = load_robot("quadruped")
NAMES, ANGLES = list(ROBOT.joint_names), np.arange(12) / 10


class Feed:
    def __init__(self):
        self.merger, self.ticks = SensorMerger(ROBOT, 0.0036), []

    def imu(self, time, rate=0.0):
        self.merger.add_imu(time, np.full(3, rate), np.array([0, 0, 9.81]))
        self._take()

    def joints(self, time, part=slice(None), angles=ANGLES, velocities=ANGLES):
        self.merger.add_joints(time, NAMES[part], angles[part], velocities[part])
        self._take()

    def _take(self):
        if (sensors := self.merger.take()) is not None:
            self.ticks.append(sensors)

    @property
    def times(self):
        return [round(tick.time, 4) for tick in self.ticks]


@pytest.fixture
def feed():
    return Feed()


def test_a_tick_waits_for_the_imu_of_its_own_stamp(feed):
    feed.imu(1.0)
    feed.joints(1.0)
    feed.joints(1.004)
    assert feed.times == [1.0]
    feed.imu(1.004, rate=0.5)
    assert feed.times == [1.0, 1.004] and feed.ticks[-1].angular_velocity[0] == 0.5


def test_joints_are_matched_by_name_across_split_messages(feed):
    feed.merger.add_joints(1.0, ["wheel"], [3.0], [])
    feed.joints(1.0, slice(11, 5, -1))
    assert not feed.ticks
    feed.joints(1.0, slice(0, 6))
    assert feed.ticks[0].joint_positions == pytest.approx(ANGLES)
    assert feed.ticks[0].joint_velocities == pytest.approx(ANGLES)


@pytest.mark.parametrize("velocities", [np.zeros(0), np.full(12, math.nan)])
def test_velocities_may_be_absent(feed, velocities):
    feed.joints(1.0, velocities=velocities)
    assert feed.ticks[0].joint_velocities is None


def test_a_fast_imu_on_another_clock_is_averaged_and_sets_no_pace(feed):
    for k in range(40):
        feed.imu(500 + k * 0.001, rate=k % 2)
        if k % 10 == 9:
            feed.joints(k * 0.001)
    assert feed.times == [0.009, 0.019, 0.029, 0.039]
    assert feed.ticks[-1].angular_velocity[0] == pytest.approx(0.5)


def test_the_imu_sets_the_pace_when_the_joints_fall_silent(feed):
    feed.imu(500.0)
    feed.joints(1.0)
    for k in range(1, 8):
        feed.imu(500 + k * 0.011)
    assert feed.times == [1.0, 1.044, 1.055, 1.066, 1.077]
    assert feed.ticks[-1].joint_positions is None


def test_an_imu_that_stops_holds_nothing_up(feed):
    feed.imu(1.0)
    for time in (1.0, 1.004, 1.008, 1.012):
        feed.joints(time)
    assert feed.times == [1.0, 1.008, 1.012] and feed.ticks[-1].angular_velocity is None


def test_late_messages_are_dropped_but_a_clock_may_jump_back(feed):
    for time in (9.0, 9.008, 9.004, 9.008, 8.0, 9.012, 2.0, 2.004, 2.008):
        feed.joints(time)
    assert feed.times == [9.0, 9.008, 9.012, 2.004, 2.008]


def test_fast_joints_share_ticks(feed):
    for k in range(16):
        feed.joints(1 + k * 0.001)
    assert feed.times == [1.0, 1.004, 1.008, 1.011, 1.015]


@pytest.mark.parametrize("rate", [50, 250, 280, 281, 300, 333, 400, 500, 559, 1000, 2000])
@pytest.mark.parametrize("jitter", [0.0, 0.1])
def test_control_runs_as_near_its_greatest_rate_as_the_sensors_allow(feed, rate, jitter):
    feed.merger, random = SensorMerger(ROBOT, 1 / 280), np.random.default_rng(0)
    for time in 1 + (np.arange(2 * rate) + random.uniform(-jitter, jitter, 2 * rate)) / rate:
        feed.imu(time)
        feed.joints(time)
    assert len(feed.ticks) / 2 == pytest.approx(min(rate, 280), rel=0.01)


def test_a_bad_value_is_bridged_and_a_lost_joint_is_not(feed):
    feed.joints(1.0)
    feed.joints(1.004, angles=np.where(np.arange(12) == 3, math.nan, ANGLES))
    assert feed.ticks[-1].joint_positions[3] == ANGLES[3] and NAMES[3] in feed.merger.problem
    for k in range(2, 15):
        feed.joints(1 + k * 0.004, slice(0, 11))
    assert np.isnan(feed.ticks[-1].joint_positions[11]) and NAMES[11] in feed.merger.problem


def test_foot_contacts_are_matched_by_name_or_by_order(feed):
    feed.merger.add_contacts([leg.foot for leg in ROBOT.legs][::-1], [True, False, False, False])
    feed.joints(1.0)
    feed.merger.add_contacts([], [True, False])
    assert feed.merger.problem
    feed.joints(1.004)
    assert feed.ticks[0].foot_contacts.tolist() == [False, False, False, True]
    assert feed.ticks[1].foot_contacts is None
