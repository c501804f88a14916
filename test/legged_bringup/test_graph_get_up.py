"""`get_up` over DDS."""

import subprocess

import pytest

from support.graph import LEGGED, Simulation

pytestmark = [pytest.mark.ros, pytest.mark.slow]


def test_a_robot_on_its_back_waits_to_be_asked_and_then_gets_up_and_walks():
    with Simulation("dropped:=back", "nodes:=simulator,gait,balance") as sim:
        sim.run(1.0)
        assert (sim.states[-1].mode, sim.states[-1].strategy) == ("stopped", "fallen")
        command = [*LEGGED, "drive", "--call", "get_up"]
        done = subprocess.run(command, env=sim.environment, capture_output=True, text=True)
        assert done.stdout == "getting up\nThe robot is active.\n", done.stderr
        sim.until(lambda: sim.is_up, "the probe to catch up")
        sim.run(0.5)
        sim.run(2.0, (0.4, 0, 0))
        velocity = sim.run(2.0, (0.4, 0, 0))
        assert (velocity[:2] ** 2).sum() ** 0.5 == pytest.approx(0.4, abs=0.1) and sim.is_up
