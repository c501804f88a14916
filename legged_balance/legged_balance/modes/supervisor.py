"""The robot's mode, and the rules for changing it.

passive --stand_up--> standing_up --> active --lie_down--> lying_down --> passive
any mode --fault or emergency stop--> stopped --reset--> passive
"""

from legged_balance.state import Mode

Outcome = tuple[bool, str]


class Supervisor:
    def __init__(self, mode: Mode) -> None:
        self.mode: Mode = mode
        self.cause = ""  # of the stop

    def stand_up(self, obstacle: str | None) -> Outcome:
        """`obstacle` is why the robot can't stand up now, if there is a reason."""
        if self.mode == "stopped":
            return False, f"stopped ({self.cause}); call reset first"
        if self.mode in ("standing_up", "active"):
            return True, f"already {self.mode.replace('_', ' ')}"
        if obstacle:
            return False, obstacle
        self.mode = "standing_up"
        return True, "standing up"

    def lie_down(self) -> Outcome:
        if self.mode in ("passive", "stopped"):
            return True, f"already {self.mode}"
        self.mode = "lying_down"
        return True, "lying down"

    def stop(self, cause: str) -> Outcome:
        """Latches, with its first cause, until `reset`."""
        if self.mode != "stopped":
            self.mode, self.cause = "stopped", cause
        return True, f"stopped: {self.cause}"

    def reset(self) -> Outcome:
        if self.mode != "stopped":
            return True, "there is no stop to clear"
        self.mode, self.cause = "passive", ""
        return True, "passive; call stand_up to go on"

    def finish_move(self) -> None:
        self.mode = "active" if self.mode == "standing_up" else "passive"
