"""A robot in physics and its `Controller`, with no ROS."""

import numpy as np

from legged_balance import Controller
from legged_bench.trials.robots import named_robot
from legged_model.terrain import Terrain
from legged_sim import Conditions, make_simulator

TICK = 0.004


class Rig:
    """Every command is checked: finite, in limits, and no jump. `given` goes to the controller."""

    def __init__(self, name="quadruped", speed=0.0, actuation="impedance", given=(), **conditions):
        self.robot = named_robot(name) if isinstance(name, str) else name
        self.simulator = make_simulator(
            "mujoco", self.robot, Terrain("flat"), Conditions(**conditions), 0, actuation
        )
        self.controller = Controller(self.robot, actuation, **dict(given))
        self.controller.set_velocity(speed, 0, 0)
        self.balancer, self.command, self.largest_jump = self.controller.balancer, None, 0.0

    def run(self, seconds, corrupt=lambda sensors: sensors, step=None):
        limits = self.robot.limits
        for _ in range(round(seconds / TICK)):
            command = (step or self.controller.step)(corrupt(self.simulator.sense()))
            assert all(np.isfinite(values).all() for values in vars(command).values())
            assert np.all((limits.lower <= command.positions) & (command.positions <= limits.upper))
            assert np.all(np.abs(command.efforts) <= limits.effort)
            if self.command:
                jump = np.abs(command.positions - self.command.positions).max() * command.kp.any()
                self.largest_jump = max(self.largest_jump, jump)
                assert jump < 0.3
            self.command = command
            self.simulator.advance(command)
        return self.simulator.truth()

    def says(self, level):
        return " ".join(d.message for d in self.balancer.diagnostics() if d.level == level)

    def is_damping(self):
        return not (self.command.kp.any() or self.command.efforts.any()) and self.command.kd.all()
