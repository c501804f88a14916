"""A user's world: where a robot can start in it, and what it stands on."""

import itertools
import math

import numpy as np
import pinocchio as pin

from legged_gait.limits.outline import outline
from legged_model.arrays import Array, Vector3
from legged_model.errors import InputError
from legged_model.robot import Robot
from legged_model.terrain import Terrain
from legged_sim.common.start import start_feet
from legged_sim.conditions import Conditions
from legged_sim.gazebo.surface import Surface
from legged_sim.gazebo.world_file import WorldFile
from legged_sim.gazebo.world_shapes import numbers, parts_of

UNEVEN = 0.6  # L: the most by which the ground under the feet may differ at the start
PROBES = 9  # lines along each side of the robot, on which it must have room
SEARCH = range(-3, 4)  # m along x and y, within which a refusal suggests another start


class UserWorld:
    """An SDF world with the body frame's `start` in it. Raises `InputError` if there is no room."""

    def __init__(self, file: str, robot: Robot, conditions: Conditions) -> None:
        self.file, self._robot = WorldFile(file), robot
        world = self.file.expanded
        try:
            parts = list(parts_of(world, pin.SE3.Identity()))
            steps = [numbers(each, "max_step_size", 0.001)[0] for each in world.findall("physics")]
        except InputError as error:
            raise InputError(f"{self.file.path}, or a file that it includes: {error}") from None
        self.longest_step: float = steps[0] if steps else math.inf  # s
        known = [part.triangles for part in parts if part.triangles is not None]
        self._is_known = self.file.is_whole and len(known) == len(parts)
        lowest = min((each[..., 2].min(initial=math.inf) for each in known), default=0.0)
        bottom = lowest if self._is_known else -math.inf
        # What can move is in the way at the start, but is no ground: it may be anywhere later.
        fixed = [part.triangles for part in parts if part.triangles is not None and part.is_static]
        self.surface = Surface(fixed, bottom)
        self._obstacles = self.surface if len(fixed) == len(known) else Surface(known, bottom)
        feet, place = start_feet(robot, conditions), (conditions.start_x, conditions.start_y)
        if (level := self._level(feet)) is None:
            raise self._refusal(feet, *place)
        self.terrain = Terrain(self.file.path.stem, level)  # for viewers
        self.start: Vector3 = np.array([*place, level + robot.com_height])

    def _level(self, feet: Array) -> float | None:
        """Of the floor nearest to z = 0 that is under every foot, with room for the robot."""
        robot, height = self._robot, outline(self._robot).height
        floors = [
            [z for z in column.heights[column.upward > 0] if column.is_clear(z, z + height)]
            for column in map(self.surface.column, feet)
        ]
        levels = [
            level
            for level in sorted(itertools.chain(*floors), key=abs)
            if all(any(0 <= level - z <= UNEVEN * robot.leg_length for z in zs) for zs in floors)
        ]
        if not levels and not self._is_known:
            levels = [0.0]  # the ground may be among what we could not read
        sides = np.linspace(feet.min(axis=0), feet.max(axis=0), PROBES).T[:2]
        around = [self._obstacles.column(np.array(place)) for place in itertools.product(*sides)]
        for level in levels:
            if all(each.is_clear(level + robot.com_height / 2, level + height) for each in around):
                return float(level)
        return None

    def _refusal(self, feet: Array, x: float, y: float) -> InputError:
        has_ground = all(len(self.surface.column(foot).heights) for foot in feet)
        lack, fix = "no even ground with room for the robot", "move it with start_x and start_y"
        if self._is_known and not has_ground:
            lack, fix = "no static ground", f"add a ground plane, or {fix}"
        for dx, dy in sorted(itertools.product(SEARCH, SEARCH), key=np.linalg.norm):
            if self._level(feet + np.array([dx, dy, 0])) is not None:
                fix = f"there is room at start_x {x + dx:.9g} and start_y {y + dy:.9g}"
                break
        return InputError(f"{self.file.path} has {lack} at ({x:.9g}, {y:.9g}); {fix}")
