"""All that is drawn. The world slides under a camera that stays where the user has put it.

So the robot and the view of it move in the same frame of the page, whatever the network does.
"""

import itertools
import math
from collections.abc import Iterable, Sequence

import numpy as np
import pinocchio as pin
import trimesh
import viser

from legged_balance.markers import Shape
from legged_balance.state import BalanceState
from legged_cockpit.scene.body import Body, wxyz_of
from legged_cockpit.scene.draping import draped
from legged_cockpit.scene.footprints import Footprints
from legged_cockpit.scene.land import Land
from legged_cockpit.scene.overlay import Overlay
from legged_model.arrays import Vector3
from legged_model.errors import InputError
from legged_model.numerics.rotations import wrap_angle, yaw_of, yaw_rotation
from legged_model.robot import Robot
from legged_model.terrain import Terrain

FOLLOW_TIMES = np.array([0.4, 0.4, 2.5])  # in sqrt(L / g): slow in height, or the world would bob
LOWEST_FOCUS = 0.6  # of the standing height, or the camera would follow a fall under the floor
TURN_TIME = 4.0  # in sqrt(L / g)
FARTHEST_GOAL = 200.0  # in L, from the camera
GOAL_COLOR = (255, 176, 59)
GOAL_RADIUS = 0.25  # in L
ARMS_LENGTH = 0.6  # in L, past the front feet: a wall this near has been walked into


class World:
    """The land, the robot and its marks. `heading` is the robot's yaw in the map, in radians."""

    def __init__(self, scene: viser.SceneApi, robot: Robot) -> None:
        self._robot, length = robot, robot.leg_length
        self._map = scene.add_frame("/map", show_axes=False)
        self._odom = scene.add_frame("/map/odom", show_axes=False)
        self.land = Land(scene, "/map", length)
        self.body = Body(scene, "/map/odom", robot)
        self._overlay = Overlay(scene, "/map/odom")
        self._marks: Sequence[Shape] = ()
        self._are_marks_placed, self._climbs = True, False
        self._footprints = Footprints(scene, "/map/footprints", robot)
        ring = trimesh.creation.annulus(0.75, 1.0, height=0.1).apply_scale(GOAL_RADIUS * length)
        self._goal = scene.add_mesh_simple(
            "/map/goal", ring.vertices, ring.faces, color=GOAL_COLOR, flat_shading=True
        )
        self._goal.visible = False
        self._T_map_odom = pin.SE3.Identity()
        self.view_heading = self.heading = 0.0
        self._focus = np.array([0.0, 0.0, robot.com_height])
        self._map.position = -self._focus
        self._time = -math.inf
        self._reach = max(leg.home[0] for leg in robot.legs) + ARMS_LENGTH * length
        self._at_wall = False

    def restart(self) -> None:
        """Have the view jump to the next state."""
        self._time = -math.inf

    def set_terrain(self, terrain: Terrain) -> None:
        """It is drawn at the next `show`."""
        self.land.set_terrain(terrain)
        self._are_marks_placed = False

    def place(self, T_map_odom: pin.SE3) -> None:
        """Put odom in the map, as a localiser says."""
        self._T_map_odom, self._are_marks_placed = T_map_odom, False

    def add_footprints(self, footfalls: Iterable[tuple[Vector3, float]], afresh: bool) -> None:
        """Each is a place and a yaw in odom, the newest first. `afresh` wipes the old prints."""
        ground, T_map_odom = self.land.ground, self._T_map_odom
        if afresh:
            self._footprints.clear()
        for foot, yaw in reversed(list(itertools.islice(footfalls, self._footprints.capacity))):
            point = T_map_odom.act(foot)
            normal, gap = ground.normal(point), float(ground.distance(point))
            if abs(gap) < GOAL_RADIUS * self._robot.leg_length:  # or the map does not know it
                point = point - gap * normal
            self._footprints.add(point, normal, yaw + yaw_of(T_map_odom.rotation))

    def follow(self, state: BalanceState, grade: str) -> None:
        """Ease the view toward the robot's place and heading. `grade` is the plan's."""
        self._climbs = grade in ("WALL", "OVERHANG")
        pose = self._T_map_odom * state.T_odom_body
        elapsed, self._time = (state.time - self._time) / self._robot.time_scale, state.time
        shares = -np.expm1(-elapsed / FOLLOW_TIMES)  # exact, so a restart jumps all the way
        ground = self._T_map_odom.act(state.com_projection)[2]
        height = max(pose.translation[2], ground + LOWEST_FOCUS * self._robot.com_height)
        self._focus = self._focus + shares * ([*pose.translation[:2], height] - self._focus)
        if pose.rotation[2, 2] > math.cos(math.pi / 3):  # on a wall or on its back it has none
            self.heading = yaw_of(pose.rotation)
        turn = wrap_angle(self.heading - self.view_heading)
        self.view_heading -= math.expm1(-elapsed / TURN_TIME) * turn

    def show(
        self, state: BalanceState | None, marks: Sequence[Shape] | None, has_goal: bool
    ) -> None:
        """Draw one frame. `marks` are the markers, if there are new ones."""
        if marks is not None or not self._are_marks_placed:
            self._show_marks(self._marks if marks is None else marks)
        self._map.position = -self._focus
        self._odom.position = self._T_map_odom.translation.copy()
        self._odom.wxyz = wxyz_of(self._T_map_odom.rotation)
        self._goal.visible = has_goal
        self.land.show(self._focus)
        self._footprints.show()
        if state:
            self.body.show(state)
            self._overlay.carry(state.com)

    def meets_wall(self) -> bool:
        """True once, when the robot has come up against something as high as its body."""
        ahead = (math.cos(self.heading), math.sin(self.heading), 0.0)
        reach = self._reach * (1.2 if self._at_wall else 1.0)
        was, self._at_wall = self._at_wall, self.land.ground.ray(self._focus, ahead, reach) < reach
        return self._at_wall and not was

    def mark_goal(self, start: Vector3, direction: Vector3) -> pin.SE3:
        """Where a ray from the camera meets the ground, facing away from the robot."""
        start, size = start + self._focus, float(np.linalg.norm(direction))
        limit = FARTHEST_GOAL * self._robot.leg_length
        distance = self.land.ground.ray(start, direction, limit) if size > 0.5 else math.inf
        if not math.isfinite(distance):
            raise InputError("hold the pointer on the ground to set a goal")
        self._goal.position = point = start + distance * direction / size
        away = point - self._focus
        return pin.SE3(yaw_rotation(math.atan2(away[1], away[0])), point)

    def _show_marks(self, marks: Sequence[Shape]) -> None:
        self._marks, self._are_marks_placed, ground = marks, True, self.land.ground
        if not (ground.terrain.is_flat or self._climbs):  # a blank map knows no better than they
            marks = [
                draped(each, ground, self._T_map_odom, self._robot.leg_length) for each in marks
            ]
        self._overlay.show(marks)
