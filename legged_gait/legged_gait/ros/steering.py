"""Who steers: a live `cmd_vel`, even one of zero, wins over a goal."""

import math

from legged_gait.generator import GaitGenerator, checked_goal

LIVE = 0.5  # s for which a velocity shows that someone is driving


class Steering:
    """Passes velocities and goals on to a generator."""

    def __init__(self, generator: GaitGenerator) -> None:
        self._generator = generator
        self._silence = math.inf  # s since the last velocity
        self._is_driven = False
        self._goal: tuple[float, float, float] | None = None  # it waits for silence

    def drive(self, forward: float, left: float, yaw_rate: float) -> None:
        """In m/s and rad/s, along the body's heading. It ends any goal."""
        self._generator.set_velocity(forward, left, yaw_rate)
        self._generator.cancel_goal()
        self._silence, self._is_driven, self._goal = 0.0, True, None

    def go_to(self, x: float, y: float, yaw: float) -> None:
        """In the map, in metres and radians. The goal waits until nobody drives."""
        checked_goal(x, y, yaw)
        self._goal = (x, y, yaw)

    def halt(self) -> None:
        """Forget the velocity and the goal."""
        self._generator.set_velocity(0.0, 0.0, 0.0)
        self._generator.cancel_goal()
        self._goal = None

    def advance(self, elapsed: float, timeout: float) -> None:
        """Call before each plan. After `timeout` seconds of silence, a velocity ends."""
        self._silence += elapsed
        if self._is_driven and self._silence >= timeout:
            self._is_driven = False
            self._generator.set_velocity(0.0, 0.0, 0.0)
        if self._goal and self._silence >= LIVE:
            self._generator.set_goal(*self._goal)
            self._goal = None
