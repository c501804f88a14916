"""The one owner of the robot's mode.

passive --stand_up--> standing_up --> active --lie_down--> lying_down --> passive
passive, or stopped by a fall --get_up--> getting_up --> active
any mode --a fault, or an emergency stop--> stopped --reset--> passive
"""

from typing import Literal

from legged_balance.modes.faults import FALLEN, Health
from legged_balance.state import Mode, Outcome

# What drives the joints. An active robot is stabilized, plays its plan, or braces for a landing.
Behaviour = Literal[
    "stabilize", "play", "brace", "standing_up", "getting_up", "lying_down", "passive", "stopped"
]
WALKING = ("stabilize", "play")
RISING = ("standing_up", "getting_up")
RESTING = ("passive", "stopped")


class Supervisor:
    """Requests change `mode` at once, and the next tick acts on it. Each says if it is accepted."""

    def __init__(self, mode: Mode) -> None:
        self.mode: Mode = mode
        self.behaviour: Behaviour = "passive"  # of the last tick
        self.cause = ""  # of the stop
        self._has_lain_down = False  # and has not been stopped since
        self._only_fell = False  # nothing else has stopped it, so it may get up with no reset
        self._owes_stop = False  # one that no tick has acted on yet, though it may be reset

    def update(self, health: Health, stabilized: bool, stepping: bool, arrived: bool) -> Behaviour:
        """Once a tick. `stepping` is the plan's; `arrived` says that a rise or descent is over."""
        topples = self._has_lain_down and health.fallen  # a biped's squat is powered
        if health.fault and (self.mode != "passive" or topples):
            self.stop(health.fault)
        elif arrived and not stepping and self.behaviour == self.mode:
            self.mode = "active" if self.mode in RISING else "passive"
            self._has_lain_down = self.mode == "passive"
        finishes_stride = self.mode == "lying_down" and self.behaviour in WALKING and stepping
        if self._owes_stop:
            self.behaviour, self._owes_stop = "stopped", False
        elif self.mode != "active" and not finishes_stride:
            self.behaviour = self.mode
        elif stabilized:
            self.behaviour = "brace" if health.airborne else "stabilize"
        else:
            self.behaviour = "play"
        return self.behaviour

    def stand_up(self, obstacle: str) -> Outcome:
        """`obstacle` is why the robot can't stand up now, if there is a reason."""
        if self.mode == "stopped":
            return False, f"stopped ({self.cause}); call reset first"
        if self.mode in (*RISING, "active"):
            return True, f"already {self.mode.replace('_', ' ')}"
        if obstacle:
            return False, obstacle
        is_still_up = self.mode == "lying_down" and self.behaviour in WALKING
        self.mode = "active" if is_still_up and not self._owes_stop else "standing_up"
        return True, "standing up"

    def is_down(self, tilted: bool) -> bool:
        """Whether it is at rest in no pose that we chose, and nothing forbids it to get up."""
        if self.mode == "stopped":
            return self._only_fell
        return self.mode == "passive" and (tilted or not self._has_lain_down)

    def get_up(self, obstacle: str) -> Outcome:
        """For a robot that `is_down`. `obstacle` is why it can't, if there is a reason."""
        if self.mode == "stopped" and not self._only_fell:  # while its caller waited for the search
            return self.stand_up(obstacle)
        if obstacle:
            return False, obstacle
        self.mode, self.cause, self._has_lain_down = "getting_up", "", False
        return True, "getting up"

    def lie_down(self) -> Outcome:
        """The stride is finished first."""
        if self.mode in ("passive", "stopped"):
            return True, f"already {self.mode}"
        self.mode = "lying_down"
        return True, "lying down"

    def stop(self, cause: str) -> Outcome:
        """Latches, with its first cause, until `reset`."""
        self._only_fell = cause == FALLEN and (self._only_fell or self.mode != "stopped")
        if self.mode != "stopped":
            self.mode, self.cause = "stopped", cause
            self._owes_stop, self._has_lain_down = True, False
        return True, f"stopped: {self.cause}"

    def reset(self) -> Outcome:
        """Clears a stop."""
        if self.mode != "stopped":
            return True, "there is no stop to clear"
        self.mode, self.cause = "passive", ""
        return True, "passive; call stand_up to go on"
