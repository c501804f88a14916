"""Where a fallen robot is, in `odom`."""

import numpy as np
import pytest

from legged_balance import Controller
from legged_model import load_robot
from legged_sim import make_simulator


@pytest.mark.parametrize(
    ("name", "push"), [("biped", (3.4, 0, 0)), ("biped", (-5, 3, 0)), ("quadruped", (0, 9, 0))]
)
def test_it_stays_on_the_floor(name, push):
    robot = load_robot(name)
    simulator, controller = make_simulator("mujoco", robot), Controller(robot)
    errors = []
    for tick in range(2750):
        if tick == 250:
            simulator.push(push)
        simulator.advance(controller.step(simulator.sense()))
        if tick >= 1000 and tick % 50 == 0:
            errors.append(controller.balance.body_position - simulator.truth().body_position)
    assert controller.balance.strategy == "fallen"
    assert np.abs(errors)[:, 2].max() < 0.05 * robot.leg_length
    assert np.abs(errors[-1] - errors[0]).max() < 0.5 * robot.leg_length  # it hardly slides away
    assert controller.balance.com_projection[2] == pytest.approx(0, abs=0.05 * robot.leg_length)
