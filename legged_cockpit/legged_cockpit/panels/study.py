"""Two models to learn from, which never touch the robot: a gait cycle and the pendulum walker."""

import dataclasses
from typing import Any, cast

import numpy as np

from legged_balance.pendulum import PendulumSettings, PendulumWalker
from legged_cockpit.web.requests import Cycle, Pendulum
from legged_gait import solve_quadruped
from legged_model.errors import check_known

POSES = 100  # of a cycle: the page plays and scrubs them by itself
LONGEST_FRAME = 0.1  # s: after a longer wait the pendulum runs slow rather than jump


def cycle(request: Cycle) -> dict[str, Any]:
    """The message with one stride of the stick figure."""
    shape = (request.height, request.stride, request.lift)
    poses = [solve_quadruped(request.gait, step / POSES, *shape) for step in range(POSES)]
    return {"kind": "cycle", "poses": [[vars(leg) for leg in pose.legs] for pose in poses]}


class PendulumStudy:
    """One page's own walker. It rests while the page looks elsewhere."""

    def __init__(self) -> None:
        self._walker = PendulumWalker(walking=True)
        self._watched = False

    def obey(self, request: Pendulum) -> None:
        """Start, stop, push or tune the walker. A bad setting raises `InputError`.

        One that has fallen starts again, rather than let a button do nothing.
        """
        walker, action = self._walker, request.action
        self._watched = action != "leave"
        if action in ("walk", "stand", "push") and walker.state.fallen:
            walker.reset()
        if action in ("walk", "stand"):
            walker.walking = action == "walk"
        elif action == "reset":
            walker.reset()
        elif action == "push":
            walker.push(*request.push)
        elif action == "tune":
            valid = vars(walker.settings)
            for name in request.settings:
                check_known("setting", name, valid)
            walker.settings = PendulumSettings(**cast(Any, valid | request.settings))
            if walker.state.next_foothold is None and not walker.state.steps:
                walker.reset()  # it stands as it began: show the new stance

    def frame(self, seconds: float) -> dict[str, Any] | None:
        """Run on by `seconds` and give the message to draw; None while nobody looks."""
        if not self._watched:
            return None
        walker = self._walker
        state = dataclasses.asdict(walker.advance(min(seconds, LONGEST_FRAME)))
        return {
            "kind": "pendulum",
            **{name: np.asarray(value).tolist() for name, value in state.items()},
            "polygon": walker.support_polygon.tolist(),
            "walking": walker.walking,
            "settings": vars(walker.settings),
            "largest_push": walker.largest_push().tolist(),
        }
