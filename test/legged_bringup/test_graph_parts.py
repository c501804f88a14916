"""Replaced parts in the nodes, and nodes that are started on their own."""

from pathlib import Path

import pytest

from support.graph import Probe, Simulation

# isort: split
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import GetParameters

from legged_ros.conversions import xyz_of
from legged_setup.interpreter import python_module

pytestmark = pytest.mark.ros
EXAMPLES = Path(__file__).parents[2] / "examples"
NODES = "nodes:=simulator,gait,balance"
PARTS = f"""
from pathlib import Path
from legged_balance.parts import load_part

def noted(name, call):
    def noting(*arguments):
        Path(__file__).with_name(name).touch()
        return call(*arguments)
    return noting

def estimator(robot):
    part = load_part("{EXAMPLES}/complementary_filter.py:ComplementaryFilter", robot)
    part.correct = noted("estimator", part.correct)
    return part

def foothold_rule(robot):
    return noted("foothold_rule", load_part("{EXAMPLES}/raibert_footholds.py:Raibert", robot))

def mpc_weights(robot):
    return noted("mpc_weights", load_part("{EXAMPLES}/mpc_weights.py:HoldTheLine", robot))
"""


@pytest.mark.slow
def test_it_walks_with_all_three_examples(tmp_path):
    (tmp_path / "mine.py").write_text(PARTS)
    names = ("estimator", "foothold_rule", "mpc_weights")
    with Simulation(NODES, *(f"{name}:={tmp_path}/mine.py:{name}" for name in names)) as sim:
        sim.run(1.0, (0.4, 0, 0))
        assert sim.run(1.0, (0.4, 0, 0))[0] == pytest.approx(0.4, abs=0.08) and sim.is_up
    assert all((tmp_path / name).exists() for name in names)


@pytest.mark.slow
def test_it_walks_on_the_true_state_with_sensors_too_noisy_to_estimate_from():
    with Simulation(NODES, "estimator:=ground_truth", "noise:=10") as sim:
        odometry = sim.listen(Odometry, "odom")
        sim.run(2.0, (0.4, 0, 0.3))
        sim.run(1.5)
        assert sim.is_up and sim.position[0] > 0.5
        assert xyz_of(odometry[-1].pose.pose.position) == pytest.approx(sim.position, abs=0.005)


@pytest.mark.parametrize("simulated", [False, True])
def test_gait_on_its_own_is_gentle_unless_it_is_simulated(simulated):
    with Probe() as probe:
        node = python_module("legged_gait.ros.gait_node")
        probe.start(
            *node, "--ros-args", "-p", "robot:=spider", *["-p", "simulated:=true"] * simulated
        )

        def declared():
            names = ["max_froude", "climb"]
            return probe.call("gait/get_parameters", GetParameters, names=names).values

        froude, climb = probe.until(lambda: (found := declared()) and found[1].type and found)
        assert (froude.double_value != 0.05, climb.bool_value) == (simulated, simulated)


def test_with_no_gait_the_diagnostics_tell_the_truth_of_this_robot():
    with Probe() as probe:
        probe.up("sim:=none", "nodes:=balance", "namespace:=left")
        arrays = probe.listen(DiagnosticArray, "/diagnostics")
        probe.until(lambda: arrays and len(arrays[-1].status) > 1)
        found = {each.name.split(": ")[1]: each for each in arrays[-1].status}
        assert "no plan has come" in found["plan"].message
        assert {each.hardware_id for each in found.values()} == {"left/quadruped"}
        values = {pair.key: float(pair.value) for each in found.values() for pair in each.values}
        assert values["rate (Hz)"] > 0 and values["static_margin (m)"] > 0.05
