"""From a gamepad's readings to orders. Whatever is in doubt asks for no motion."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from legged_bringup.gamepad.settings import GamepadSettings
from legged_drivers.sticks import StickScale, past_deadzone
from legged_gait.gaits.tables import available_gaits
from legged_model.arrays import Array, Vector3
from legged_model.robot import Robot

SERVICES = {
    "stop": "emergency_stop",
    "reset": "reset",
    "stand": "stand_up",
    "get_up": "get_up",
    "lie": "lie_down",
}
REPEATS = 3  # of the zero that ends a motion, since its readers are best effort
FULLEST = 1.01  # an axis beyond this is not in the units of `Joy`
NOT_AT_REST = "let go of the dead-man button and the sticks, and then it can drive"


class Orders(NamedTuple):
    """What to send now. None leaves a thing to other programs."""

    service: str | None  # one of `SERVICES`
    gait: str | None
    velocity: Vector3 | None  # see `StickScale`, for this and the next
    pose: Array | None


class _Stream:
    """Says nothing of a value that is zero, but for a few times when it has just become so."""

    def __init__(self) -> None:
        self._zeros_owed = 0

    def next(self, value: Array) -> Array | None:
        self._zeros_owed = REPEATS if value.any() else max(self._zeros_owed - 1, -1)
        return value if self._zeros_owed >= 0 else None


class Gamepad:
    """Give it each reading, and ask for `orders` at a steady rate. Times are wall seconds.

    A pad is trusted only once it has been seen at rest. A driver may keep the buttons that were
    down when the pad was unplugged, and in another layout an axis may be a trigger that rests at 1.
    """

    def __init__(self, robot: Robot, settings: GamepadSettings) -> None:
        self._settings, self.scale = settings, StickScale(robot, settings.speed_share)
        self._buttons, self._axes = settings.indices("button"), settings.indices("axis")
        named = [name.strip() for name in settings.gaits.split(",") if name.strip()]
        walks = [name for name in available_gaits(robot) if name != "stand"]
        self._gaits, self._gait = list(dict.fromkeys(("auto", *(named or walks)))), 0
        self._velocities, self._poses, self._gait_sent = _Stream(), _Stream(), "auto"
        self._mode, self._heard = "", -math.inf
        self._held: set[str] = set()
        self._sticks: dict[str, float] = {}
        self._service: str | None = None
        self._trusted = self._centred = False
        self.problem = ""  # why the pad does not drive, if its user should be told

    def hear(self, axes: Sequence[float], buttons: Sequence[int], now: float) -> None:
        """Take the arrays of a `Joy`."""
        self._check_silence(now)
        held = {name for name, i in self._buttons.items() if i < len(buttons) and buttons[i]}
        pressed, changed = held - self._held, held ^ self._held
        self._held, self._heard = held, now
        if "stop" in pressed:  # even from a pad that is not trusted, or not sound
            self._ask("stop")
        if flaw := self._flaw(axes, buttons):
            self.distrust(flaw)
            return
        deadzone = self._settings.deadzone
        self._sticks = {name: past_deadzone(axes[i], deadzone) for name, i in self._axes.items()}
        is_centred = not any(self._sticks.values())
        self._trusted = self._trusted or (is_centred and "deadman" not in held)
        self.problem = "" if self._trusted else NOT_AT_REST
        # A stick that was held for a pose must not walk the robot off when the pose ends.
        self._centred = is_centred or (self._centred and "pose" not in changed)
        if self._is_enabled:
            wishes = (name for name in ("lie", "reset", "stand", "get_up") if name in pressed)
            if wish := next(wishes, None):
                self._ask(wish)
            elif "gait" in pressed and self._mode == "active":
                self._gait = (self._gait + 1) % len(self._gaits)

    def follow_mode(self, mode: str) -> None:
        """Hear the supervisor's mode. A stick that was pushed before a change is ignored."""
        if mode != self._mode:
            self._centred = not any(self._sticks.values())
            if self._mode == "stopped" and "stop" in self._held:  # it can't be pressed again
                self._ask("stop")
        if mode != "active":
            self._gait = 0
        self._mode = mode

    def distrust(self, problem: str) -> None:
        """The pad drives nothing until it has been at rest again."""
        self._trusted, self.problem = False, problem

    def orders(self, now: float) -> Orders:
        """Each service and each change of gait is given once."""
        self._check_silence(now)
        drives = self._is_enabled and self._mode == "active"
        velocity, pose = np.zeros(3), np.zeros(6)
        if drives and self._centred and "pose" in self._held:
            pose = self.scale.pose(self._sticks)
        elif drives and self._centred:
            velocity = self.scale.velocity(self._sticks)
        # A named gait steps in place, so it lasts only while the dead-man button is held.
        gait, before = self._gaits[self._gait if drives else 0], self._gait_sent
        service, self._service, self._gait_sent = self._service, None, gait
        streams = (self._velocities.next(velocity), self._poses.next(pose))
        return Orders(service, None if gait == before else gait, *streams)

    @property
    def _is_enabled(self) -> bool:
        return self._trusted and "deadman" in self._held and "stop" not in self._held

    def _ask(self, button: str) -> None:
        if self._service != SERVICES["stop"]:
            self._service = SERVICES[button]
        self._centred = False

    def _check_silence(self, now: float) -> None:
        if self._settings.joy_timeout < now - self._heard < math.inf:
            self._held, self._heard = set(), -math.inf
            self.distrust("it has fallen silent")

    def _flaw(self, axes: Sequence[float], buttons: Sequence[int]) -> str:
        for kind, values, used in (("axis", axes, self._axes), ("button", buttons, self._buttons)):
            for name, index in used.items():
                if index >= len(values):
                    return f"{name}_{kind} is {index}, and its message has only {len(values)}"
        if not all(abs(value) <= FULLEST for value in axes):
            return "an axis is not a number from -1 to 1"
        return ""
