"""Gait and balance in one process: the same objects that the two nodes run, at the same rates."""

from pathlib import Path

from numpy.typing import ArrayLike

from legged_balance.balancer import Balancer
from legged_balance.signals import Actuation, JointCommand, Sensors
from legged_balance.state import BalanceState
from legged_gait.generator import PLAN_PERIOD, GaitGenerator
from legged_gait.plan import GaitPlan
from legged_model.errors import InputError
from legged_model.robot import Robot


class Controller:
    """Sensors in, joint commands out. A new one is active, and expects a robot that stands."""

    def __init__(
        self,
        robot: Robot,
        actuation: Actuation = "impedance",
        *,
        gaits_file: str | Path | None = None,
    ) -> None:
        if not isinstance(robot, Robot):
            raise InputError(f"a Controller takes what load_robot returns, not {robot!r}")
        self.balancer = Balancer(robot, actuation)
        self.generator = GaitGenerator(robot, gaits_file=gaits_file)
        self.plan: GaitPlan | None = None

    def set_gait(self, name: str) -> None:
        """`auto` stands still, or chooses by speed. A named gait but `stand` steps in place."""
        self.generator.set_gait(name)

    def set_velocity(self, forward: float, left: float, yaw_rate: float) -> None:
        """In m/s and rad/s. What the robot can't do is clamped."""
        self.generator.set_velocity(forward, left, yaw_rate)

    def set_body_pose(self, position: ArrayLike, rpy: ArrayLike = (0.0, 0.0, 0.0)) -> None:
        """An offset from the stance, in metres and radians."""
        self.generator.set_body_pose(position, rpy)

    def step(self, sensors: Sensors) -> JointCommand | None:
        """Never raises for a bad reading. Returns None only with `actuation="none"`."""
        balancer = self.balancer
        command = balancer.step(sensors)
        now = balancer.time
        if self.plan is None or not 0 <= now - self.plan.time < PLAN_PERIOD - 1e-4:
            self.plan = self.generator.update(now, balancer.feedback())
            balancer.set_plan(self.plan)
        return command

    @property
    def balance(self) -> BalanceState:
        return self.balancer.state
