"""Everything that shows why the robot stays up. Sizes are in units of L."""

import math
from collections import deque

import numpy as np

from legged_balance.markers.polygon import polygon_shapes
from legged_balance.markers.shapes import Color, Kind, Shape, segments_of
from legged_balance.state import BalanceState
from legged_gait.motion.sampling import swing_path
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Vector3
from legged_model.robot import Robot

COM: Color = (1.0, 0.85, 0.2, 1.0)
ZMP: Color = (0.95, 0.25, 0.6, 1.0)
CAPTURE_POINT: Color = (0.2, 0.75, 1.0, 1.0)
CONTACT: Color = (0.15, 0.75, 0.4, 0.6)
PLAN: Color = (0.65, 0.55, 1.0, 0.9)
TEXT: Color = (0.95, 0.95, 0.95, 1.0)
DOT, LINE, LETTER = 0.07, 0.008, 0.12
TEXT_HEIGHT = 1.0  # above the centre of mass
TRAIL_SECONDS = 2.0
MOST_TRAIL_POINTS = 100
SWING_SAMPLES = 9


class BalanceScene:
    """Gives the same names each time, so that no viewer is left with a stale shape."""

    def __init__(self, robot: Robot) -> None:
        self._length = robot.leg_length
        self._trails: deque[BalanceState] = deque(maxlen=MOST_TRAIL_POINTS)

    def shapes(self, state: BalanceState, plan: GaitPlan | None) -> list[Shape]:
        """In `odom`. Each call adds `state` to the trails."""
        self._remember(state)
        # A dynamic gait leaves the polygon with its centre of mass, but never with its ZMP.
        dynamic = state.zmp_valid and (plan is None or not (plan.static or plan.gait == "stand"))
        margin = state.zmp_margin if dynamic else state.static_margin
        zmp_trail = [each.zmp for each in self._trails if each.zmp_valid]
        capture_trail = [each.capture_point for each in self._trails]
        above = state.com + np.array([0.0, 0.0, TEXT_HEIGHT * self._length])
        footholds, swings = _planned(state, plan)
        rows: list[tuple[str, Kind, Array | list[Vector3], Color, float]] = [
            ("com", "spheres", [state.com], COM, 1.4 * DOT),
            ("com_projection", "spheres", [state.com_projection], COM, 0.55 * DOT),
            ("plumb_line", "segments", [state.com, state.com_projection], COM, LINE),
            ("zmp", "spheres", [state.zmp] if state.zmp_valid else [], ZMP, 1.4 * DOT),
            ("zmp_trail", "strip", zmp_trail, ZMP, LINE),
            ("capture_point", "spheres", [state.capture_point], CAPTURE_POINT, DOT),
            ("capture_point_trail", "strip", capture_trail, CAPTURE_POINT, LINE),
            ("contacts", "spheres", state.feet[state.contacts], CONTACT, 2.4 * DOT),
            ("footholds", "spheres", footholds, PLAN, DOT),
            ("swing_paths", "segments", swings, PLAN, LINE),
        ]
        return [
            *polygon_shapes(state.support_polygon, margin, self._length),
            *(
                Shape(name, kind, np.reshape(points, (-1, 3)), color, size * self._length)
                for name, kind, points, color, size in rows
            ),
            Shape("status", "text", above[None], TEXT, LETTER * self._length, _status(state, plan)),
        ]

    def _remember(self, state: BalanceState) -> None:
        trails = self._trails
        if trails and state.time < trails[-1].time:
            trails.clear()
        if not trails or state.time > trails[-1].time:
            trails.append(state)
        while trails[0].time < state.time - TRAIL_SECONDS:
            trails.popleft()


def _planned(state: BalanceState, plan: GaitPlan | None) -> tuple[list[Vector3], list[Vector3]]:
    """Each leg's next foothold, and the segments of the way there."""
    footholds: list[Vector3] = []
    swings: list[Vector3] = []
    if plan is None:
        return footholds, swings
    for leg, standing in enumerate(plan.in_stance(state.time)):
        step = int(np.argmax(plan.steps.touchdown[leg] > state.time))
        path = swing_path(plan, leg, step, SWING_SAMPLES)
        if len(path):
            # The plan has nominal heights and footholds; `balance` knows the real ones.
            start = state.feet[leg] - path[0] if standing else state.footholds[leg] - path[-1]
            path = path + (start * (0, 0, 1) if standing else start)
            footholds.append(path[-1])
            swings.extend(segments_of(path))
    return footholds, swings


def _status(state: BalanceState, plan: GaitPlan | None) -> str:
    doing = plan.gait if plan and state.mode == "active" else state.mode
    speed = math.hypot(*state.com_velocity[:2])
    return f"{doing} | {speed:.2f} m/s | {state.strategy} | margin {state.static_margin:+.3f} m"
