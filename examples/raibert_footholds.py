"""A foothold rule of your own: Raibert's, in place of the footholds that the MPC finds.

./run python examples/raibert_footholds.py
./run legged up foothold_rule:=examples/raibert_footholds.py:Raibert
"""

import functools

from numpy.typing import ArrayLike

from legged_balance import Controller
from legged_balance.parts import GaitPlan, RobotState, Step
from legged_model import Robot, load_robot
from legged_sim.scenario import Push, Scenario, run

GAIN = 0.5  # of sqrt(L / g), which would step onto the capture point


class Raibert:
    """Land half a stance ahead of the foot's home, and further out if the body is too fast."""

    def __init__(self, robot: Robot) -> None:
        self.homes = [leg.home for leg in robot.legs]  # in the body frame
        self.gain = GAIN * robot.time_scale

    def __call__(self, step: Step, state: RobotState, plan: GaitPlan) -> ArrayLike:
        velocity, wanted = state.com_velocity[:2], plan.path.velocities[0, :2]
        home = (state.position + state.rotation @ self.homes[step.leg])[:2]
        ahead = velocity * (step.time_left + step.stance_time / 2)
        return home + ahead + self.gain * (velocity - wanted)


if __name__ == "__main__":
    robot, push = load_robot("quadruped"), Push(at=1.0, delta_v=(0.0, 0.4, 0.0))
    controller = functools.partial(Controller, foothold_rule=Raibert(robot))
    walk = run(Scenario(robot, velocity=(0.5, 0.0, 0.0), pushes=(push,), seconds=4), controller)
    print(f"fell: {walk.fell}, speed: {walk.mean_velocity[0]:.2f} m/s")
