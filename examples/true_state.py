"""The simulator's true state, in place of the estimate, to see what the estimator costs.

./run python examples/true_state.py
./run legged up estimator:=ground_truth
"""

import numpy as np

from legged_balance import Controller
from legged_model import load_robot
from legged_sim import make_simulator
from legged_sim.scenario import true_state
from legged_sim.scenes import load_terrain


def drift(told: bool) -> float:
    """How far `odom` is from the truth after a walk of 4 s, in metres."""
    robot = load_robot("quadruped")
    simulator = make_simulator("mujoco", robot, load_terrain("flat", robot))
    controller = Controller(robot, estimator=true_state(simulator) if told else None)
    controller.set_velocity(0.5, 0.0, 0.0)
    for _ in range(1000):
        truth = simulator.truth()
        simulator.advance(controller.step(simulator.sense()))
    return float(np.linalg.norm((controller.balance.body_position - truth.body_position)[:2]))


if __name__ == "__main__":
    print(f"estimated: {1e3 * drift(False):.0f} mm, told: {1e3 * drift(True):.0f} mm")
