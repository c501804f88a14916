"""Each maker's SDK and an emulated robot in MuJoCo, on the wall clock. Nothing is timed."""

import math

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")

from legged_bench.devices import i2c_adapter
from legged_bench.trials import drivers
from legged_bench.trials.emulator import Emulator, write_settings
from legged_drivers.settings import DRIVERS
from legged_msgs.msg import BalanceState
from support.graph import LEGGED, Probe

pytestmark = [pytest.mark.ros, pytest.mark.slow]
PATIENCE = 0.5  # s for which the nodes wait for each other, since a test machine stalls


@pytest.mark.parametrize("kind", DRIVERS)
def test_from_lying_it_stands_walks_two_metres_stops_and_lies_down(kind):
    figures = drivers.outing(kind, 0, PATIENCE)
    assert [claim for claim in drivers.CLAIMS if not figures[claim]] == []
    assert figures["walks (m)"] >= 2
    assert figures["largest step of a target, rising (rad)"] < (0.15 if kind == "pca9685" else 0.06)
    assert figures["largest step of a target (rad)"] < 0.3


def test_a_go2_heeds_its_maker_s_controller_its_remote_and_its_watchdog():
    with drivers.rigged("unitree", PATIENCE) as rig:
        operator, report = rig.operator, rig.emulator.report
        operator.until(lambda: "release_maker" in operator.call("stand_up")[1], "a refusal")
        report("START")
        operator.spin_for(0.5)
        assert operator.mode == "passive" and report("")["driven_at"] == -math.inf
        rig.release_maker()
        operator.until(lambda: operator.says(drivers.STATE) == "not engaged", "the release")
        operator.spin_for(0.2)
        start = report("START")["position"]
        rig.reach("active")
        report("stick")
        operator.until(lambda: report()["position"][0] > start[0] + 0.5, "the stick to walk it")
        rig.inject("B")
        assert operator.mode == "stopped" and "remote" in operator.says("balance: supervisor")
        assert not report("")["powered"]
        rig.stand_up()
        rig.inject("balance killed")
        assert not report()["powered"]


def test_on_a_line_too_slow_for_250_hz_it_stops_for_a_pulled_cable_and_walks_on_after():
    with drivers.rigged("dynamixel", PATIENCE, slow_line=True) as rig:
        rig.stand_up()
        assert "lost the port" in rig.inject("cable")["cause"]
        assert "lost the port" in rig.operator.says("balance: supervisor")
        assert rig.operator.call("reset")[0] and "lost the port" in rig.operator.call("stand_up")[1]
        rig.emulator.report("")
        rig.stand_up()
        assert rig.walk(0.3) >= 0.3
        operator = rig.operator
        assert not operator.call("release_servos")[0] and operator.call("emergency_stop")[0]
        assert rig.emulator.report()["powered"]
        operator.until(lambda: operator.call("release_servos")[0], "the release")
        operator.until(lambda: not rig.emulator.report()["powered"], "the servos to go limp")


def test_legged_up_with_a_driver_as_its_user_runs_it(tmp_path):
    settings = write_settings("pca9685", tmp_path)
    words = ("sim:=none", "driver:=pca9685", f"robot:={settings}")
    with Probe() as probe, Emulator("pca9685", settings, {}) as emulator:
        probe.environment |= i2c_adapter.environment(tmp_path)
        graph = probe.up(*words, f"params_file:={drivers.patient_parameters(tmp_path, PATIENCE)}")
        states = probe.listen(BalanceState, "balance/state")
        probe.until(lambda: states, "balance")
        doctor, second = (
            probe.start(*LEGGED, "doctor", *words, "--wait", "30"),
            probe.up(*words, "namespace:=b"),
        )
        doctor.may_end = second.may_end = True
        probe.until(lambda: doctor.has_ended and second.has_ended, "the doctor and a second driver")
        assert "which is normal" in doctor.output and "error" not in doctor.output
        assert second.popen.returncode == 2 and "it is busy" in second.output
        assert "Traceback" not in second.output
        probe.until(lambda: probe.call("reset").success and probe.call("stand_up").success)
        probe.until(lambda: states[-1].mode == "active", "it to stand")
        assert emulator.report()["height"] > 0.85 and graph.interrupt() == 0
        down = emulator.report()
        assert down["height"] < 0.7 and not down["powered"], graph.output
