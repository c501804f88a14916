"""The one message that says why the robot does not go, with the buttons that lead on."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from legged_balance.modes.faults import FALLEN, RISING_TILT
from legged_balance.state import BalanceState
from legged_cockpit.panels.driving import Interruption
from legged_cockpit.web.requests import Value

LABELS = {
    "stand_up": "Stand up",
    "get_up": "Get up",
    "lie_down": "Lie down",
    "reset": "Clear stop",
    "sim/reset": "Reset",
}
ON_THE_WAY = ("standing_up", "getting_up", "lying_down")
PASSIVE = "The robot is passive: it does not balance, but its motors may still be holding it."
CAUSES = {
    "busy": "the page that drove it stalled",
    "hidden": "the page that drove it was hidden",
    "silent": "the page that drove it was not heard from",
    "closed": "the page that drove it closed, or lost its connection",
}


class Button(NamedTuple):
    """A page sends its `request` when it is pressed."""

    label: str
    request: dict[str, Any]


class Notice(NamedTuple):
    """Words for the user, and what can be done about them."""

    text: str
    buttons: tuple[Button, ...] = ()


def _tuning(label: str, node: str, name: str, value: Value) -> Button:
    return Button(label, {"kind": "tune", "node": node, "name": name, "value": value})


RUN = _tuning("Run", "simulator", "real_time_factor", 1.0)


@dataclass(frozen=True)
class Situation:
    """All that the advice depends on."""

    state: BalanceState | None
    services: Collection[str] = ()  # those that some node offers
    problems: Mapping[str, str] = field(default_factory=dict)  # of `balance`, by their names
    is_silent: bool = False  # no state has come of late
    is_paused: bool = False
    is_driven: bool = False  # a page asks it to move
    gait: Mapping[str, Value] = field(default_factory=dict)  # that node's parameters
    interruption: Interruption | None = None


def in_buttons(text: str) -> str:
    """A service's answer, with the page's buttons in place of the services that it names."""
    return re.sub(rf"call ({'|'.join(LABELS)})\b", lambda name: f"press {LABELS[name[1]]}", text)


def nothing_to_do(answer: str) -> str:
    """A sentence if a service that succeeded changed nothing, which no state would show."""
    if answer.startswith("already"):
        return f"The robot is {answer}."
    return _sentence(answer) if answer.startswith("there is no") else ""


class Adviser:
    """It remembers what has been tried, so that it never leads in a circle."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        """The robot has been put back."""
        self._mode = ""
        self._refusals: dict[str, str] = {}  # by service, in this mode
        self._could_not_get_up = False

    def note_refusal(self, service: str, reason: str) -> bool:
        """True if the advice will tell of it."""
        is_ours = service in ("stand_up", "get_up") and self._mode in ("passive", "stopped")
        if is_ours:
            self._refusals[service] = reason
        return is_ours

    def advise(self, now: Situation) -> Notice | None:
        """Call it for each frame."""
        if now.state is None:
            return None if now.is_paused else Notice("Waiting for balance/state…")
        self._follow(now.state, now.problems.get("supervisor", ""))
        if now.is_silent and not now.is_paused:
            return Notice("Nothing is arriving on balance/state.")
        notice = self._way_up(now, now.state) or _hindrance(now, now.state)
        told = ("supervisor",) if notice or now.state.mode == "active" else ()
        others = [
            text
            for name, text in now.problems.items()
            if name not in told or text.startswith("lifted")
        ]
        words = [notice.text] if notice else []
        words += [_sentence(text) for text in others if text not in "".join(words)]
        return Notice(" ".join(words), notice.buttons if notice else ()) if words else None

    def _follow(self, state: BalanceState, diagnosis: str) -> None:
        if state.mode != self._mode:
            self._mode, self._refusals = state.mode, {}
        if state.mode == "stopped" and re.match(
            "stopped: it (has no way|gave up|can't)", diagnosis
        ):
            self._could_not_get_up = True
        elif state.mode in ("active", "getting_up"):
            self._could_not_get_up = False

    def _way_up(self, now: Situation, state: BalanceState) -> Notice | None:
        has_fallen = state.strategy == "fallen" and state.mode != "getting_up"
        if state.mode not in ("passive", "stopped") and not has_fallen:
            return None
        is_tilted = state.body_rotation[2, 2] < math.cos(RISING_TILT)
        diagnosis = now.problems.get("supervisor", "")
        cause = diagnosis.removeprefix("stopped: ") if diagnosis.startswith("stopped: ") else ""
        only_fell = has_fallen and cause in ("", FALLEN)
        text = "The robot has fallen." if has_fallen else PASSIVE
        if state.mode == "stopped" and not only_fell:
            text = f"The robot is stopped: {cause}." if cause else "The robot is stopped."
        if not now.services:
            return Notice(text)

        if state.mode == "stopped":
            may_get_up = only_fell and not self._could_not_get_up and "get_up" not in self._refusals
            service = "get_up" if may_get_up else "reset"
        elif state.mode == "passive":
            service = "get_up" if is_tilted else "stand_up"
        else:  # its fall is about to stop it
            service = "get_up"
        if self._could_not_get_up and is_tilted:
            service = ""
            text += "" if "sim/reset" in now.services else " Set it upright by hand."
        elif service in ("get_up", "stand_up") and "sim/reset" not in now.services:
            text += " Stand clear before it rises."
        for refused, reason in self._refusals.items():
            # Another button's reason would only name the advised one, in other words.
            why = f": {in_buttons(reason)}" if refused == service else ""
            text += f" {LABELS[refused]} was refused{why}."
        buttons = [
            Button(LABELS[each], {"kind": "call", "service": each})
            for each in (service, "sim/reset")
            if each in now.services
        ]
        return Notice(text, tuple(buttons))


def _hindrance(now: Situation, state: BalanceState) -> Notice | None:
    """What holds back a robot that is on its feet."""
    if now.is_paused and now.services and (now.is_driven or state.mode in ON_THE_WAY):
        return Notice("The simulation is paused, so the robot does not move.", (RUN,))
    if now.is_driven and now.gait.get("gait") == "stand":
        auto = Button("Use auto", {"kind": "gait", "name": "auto"})
        return Notice("The gait is stand, which takes no steps.", (auto,))
    for name in ("speed", "max_froude"):
        if now.is_driven and now.gait.get(name) == 0:
            restore = Button("Restore it", {"kind": "restore", "node": "gait", "name": name})
            return Notice(f"The setting {name} is 0, so the robot gets nowhere.", (restore,))
    if now.interruption:
        text = f"The robot stopped, because {CAUSES[now.interruption.cause]}."
        dismiss = Button("Dismiss", {"kind": "resume", "wanted": False})
        if now.interruption.had_goal:
            return Notice(text, (Button("Go on", {"kind": "resume", "wanted": True}), dismiss))
        return Notice(f"{text} Drive again to go on.", (dismiss,))
    return None


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
