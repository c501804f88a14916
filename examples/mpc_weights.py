"""MPC weights of your own: a walking robot holds its line against a push, and tilts more to do so.

./run python examples/mpc_weights.py
./run legged up mpc_weights:=examples/mpc_weights.py:HoldTheLine
"""

import functools

from legged_balance import Controller
from legged_balance.parts import GaitPlan, MpcWeights
from legged_model import Robot, load_robot
from legged_sim.scenario import Push, Scenario, run


class HoldTheLine:
    """The weights have no units, so they do not depend on the robot."""

    def __init__(self, robot: Robot) -> None:
        self.usual = MpcWeights()
        self.firm = MpcWeights(speed=10 * self.usual.speed)

    def __call__(self, plan: GaitPlan) -> MpcWeights:
        return self.usual if plan.gait == "stand" else self.firm


if __name__ == "__main__":
    robot, push = load_robot("quadruped"), Push(at=1.5, delta_v=(0.0, 0.5, 0.0))
    scenario = Scenario(robot, velocity=(0.5, 0.0, 0.0), pushes=(push,), seconds=3)
    for name, weights in (("usual", None), ("firm", HoldTheLine(robot))):
        walk = run(scenario, functools.partial(Controller, mpc_weights=weights))
        print(f"{name}: fell: {walk.fell}, pushed aside: {1e3 * walk.truth.com[:, 1].max():.0f} mm")
