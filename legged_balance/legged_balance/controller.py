"""Gait and balance in one process: the same objects that the two nodes run, at the same rates."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from numpy.typing import ArrayLike

from legged_balance.balancer import Balancer
from legged_balance.parts import BodyEstimator, FootholdRule, MpcWeights, Parts, WeightSchedule
from legged_balance.signals import Actuation, JointCommand, Sensors
from legged_balance.state import BalanceState, Mode, Outcome
from legged_balance.warm_up import warm_up
from legged_gait.generator import PLAN_PERIOD, GaitGenerator
from legged_gait.plan import GaitPlan
from legged_gait.warm_up import warm_up as warm_up_gait
from legged_model.errors import InputError
from legged_model.robot import Robot


class Controller:
    """Sensors in, joint commands out. Call `step` once for each reading.

    `actuation` says what the joints take: `impedance` is a position, a velocity, a torque and two
    gains, `position` is a position alone, and with `none` the controller only watches. By default
    it starts active, and expects a robot that stands; with `start="passive"` it waits for
    `stand_up`. `gaits_file` adds gaits. The last three arguments replace parts of the controller.

    Every kernel is loaded before the constructor returns, so no `step` waits for the compiler.
    """

    def __init__(
        self,
        robot: Robot,
        actuation: Actuation = "impedance",
        *,
        start: Literal["active", "passive"] = "active",
        gaits_file: str | Path | None = None,
        estimator: BodyEstimator | None = None,
        foothold_rule: FootholdRule | None = None,
        mpc_weights: MpcWeights | WeightSchedule | None = None,
    ) -> None:
        if not isinstance(robot, Robot):
            raise InputError(f"a Controller takes what load_robot returns, not {robot!r}")
        parts = Parts(estimator, foothold_rule, mpc_weights)
        self.balancer = Balancer(robot, actuation, start, parts)
        self.generator = GaitGenerator(robot, None, gaits_file, actuation == "position")
        self.generator.follow_mode(self.mode)
        self.plan: GaitPlan | None = None
        self._planned_at = -math.inf
        warm_up_gait(robot)
        warm_up(robot, actuation)

    def set_gait(self, name: str) -> None:
        """`auto` stands still, or chooses by speed. A named gait but `stand` steps in place."""
        self.generator.set_gait(name)

    def set_velocity(self, forward: float, left: float, yaw_rate: float) -> None:
        """In m/s and rad/s, along the robot's heading. What the robot can't do is clamped."""
        self.generator.set_velocity(forward, left, yaw_rate)

    def set_body_pose(self, position: ArrayLike, rpy: ArrayLike = (0.0, 0.0, 0.0)) -> None:
        """Move the body over its feet: an offset from the stance, in metres and radians."""
        self.generator.set_body_pose(position, rpy)

    def set_joint_targets(self, targets: Mapping[str, float]) -> None:
        """Move joints outside the legs to these positions, by name, in radians or metres.

        Each goes there at a bounded speed and acceleration, and stays; the others keep their own
        targets. A target past a limit is clamped. A passive robot's targets wait for `stand_up`.
        A stop forgets them all, and a stopped robot takes none. A bad name or value raises
        `InputError`, and then none is taken.
        """
        self.balancer.set_joint_targets(targets)

    def release_joints(self, names: Iterable[str] | None = None) -> None:
        """Give these joints back, or all. Each returns to its stance, and an arm to its swing."""
        self.balancer.release_joints(names)

    def step(self, sensors: Sensors) -> JointCommand | None:
        """Answer one reading. A bad reading never raises, and the command is always finite.

        It returns None with `actuation="none"`, and while at rest before any joint is heard.
        A reading whose time has not advanced gets the last answer again, unless the robot has been
        stopped. If as many such calls come in a row as would fill `sensor_timeout`, 16 at 250 Hz,
        the sensors are stale and the robot stops.
        """
        balancer = self.balancer
        command = balancer.step(sensors)
        self.generator.follow_mode(balancer.mode)
        if balancer.reading.time - self._planned_at >= PLAN_PERIOD - 1e-4:
            self._planned_at, state = balancer.reading.time, balancer.state
            self.plan = self.generator.update(state.time, state.feedback())
            balancer.set_plan(self.plan)
        return command

    def stand_up(self) -> Outcome:
        """Rise from where the joints are. Returns whether that is accepted, and the reason."""
        return self._request("stand_up")

    def get_up(self) -> Outcome:
        """Right a robot that lies on the floor, and stand it. Only a fall's stop needs no `reset`.

        If the robot lies still, this looks for the way before it returns, which can take seconds,
        and refuses if there is none. A robot that gives up later is `stopped`.
        """
        return self._request("get_up")

    def lie_down(self) -> Outcome:
        """Finish the stride, lower the trunk, and go passive. It forgets the goal and velocity."""
        return self._request("lie_down")

    def emergency_stop(self) -> Outcome:
        """From the next `step` the joints are only damped. It forgets every order to move."""
        return self._request("emergency_stop")

    def reset(self) -> Outcome:
        """Clear a stop. The robot is then passive until `stand_up`."""
        return self._request("reset")

    @property
    def mode(self) -> Mode:
        """`passive`, `standing_up`, `getting_up`, `active`, `lying_down` or `stopped`."""
        return self.balancer.mode

    @property
    def balance(self) -> BalanceState:
        """Why the robot stays up, as of the last `step`."""
        return self.balancer.state

    def _request(self, name: str) -> Outcome:
        outcome = self.balancer.request(name, waits=True)
        self.generator.follow_mode(self.mode)
        return outcome
