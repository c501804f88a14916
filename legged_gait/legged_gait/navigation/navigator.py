"""Turns a goal into a velocity, by following a route. Constants are in units of g and L."""

import math

import numpy as np

from legged_gait.limits.legs import leg_limits
from legged_gait.limits.outline import outline
from legged_gait.motion.placement import PlacedGround, Placement
from legged_gait.navigation.obstacles import STEEPEST_SLOPE
from legged_gait.navigation.route import Route, find_route
from legged_model.arrays import Array, Vector2, Vector3
from legged_model.numerics.rotations import turned, wrap_angle
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

CRUISE = {True: 0.17, False: 0.28}  # with soles and without
LOOK_AHEAD = 1.3  # radii along the route: farther cuts corners, nearer weaves
STRAY = 2.0  # radii from the route at which a new one is found
RESPONSE = 2.5  # the time in which an error of place or heading would close
ARRIVAL = 0.15  # from the goal
ARRIVAL_ANGLE = 0.1  # rad
PATIENCE = 150.0  # with no progress for this long, the goal is given up
REVIEW = 8.0  # between searches on a map that keeps changing
SEARCH = 40  # points of the route, ahead of the last match, among which the robot is looked for


class Navigator:
    """`status` begins with `walking`, `reached` or `unreachable`, and is empty with no goal."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._outline = outline(robot)
        self._top = leg_limits(robot).velocity
        self._cruise = min(CRUISE[robot.has_soles] * robot.speed_scale, self._top[0])
        self._goal: Vector2 | None = None
        self._yaw: float | None = None
        self._route: Route | None = None
        self._passed, self._is_dated, self._found_at = 0, False, 0.0
        self._least_left, self._progress_time = math.inf, 0.0
        self.status = ""

    @property
    def has_goal(self) -> bool:
        """Whether a goal is set, and neither reached nor given up."""
        return self._goal is not None

    @property
    def route(self) -> Array:
        """What is left to walk: (points, 2), in the map."""
        return self._route.points[self._passed :] if self._route else np.zeros((0, 2))

    def set_goal(self, goal: Vector2, yaw: float | None) -> None:
        """x and y in the map, in metres, and the heading to end with in radians, if any."""
        self._goal, self._yaw, self._route = goal, yaw, None

    def forget_route(self) -> None:
        """Keep the goal, and find the way anew: the map has changed."""
        self._route = None

    def review_route(self) -> None:
        """The map has been measured again, so look for a better way before long."""
        self._is_dated = True

    def end(self, status: str = "") -> None:
        """Give up the goal and the route, leaving this `status`."""
        self._goal, self._route, self.status = None, None, status

    def steer(self, time: float, pose: Vector3, world: PlacedGround | None) -> Vector3 | None:
        """The velocity at (x, y, yaw) in the map, which `world` places; None with no goal."""
        if self._goal is None:
            return None
        route = self._route_from(time, pose[:2], self._goal, world)
        where = "({:.2f}, {:.2f})".format(*self._goal)
        if route.kind == "unreachable":
            limits = f"steps of up to {self._outline.drop:.2f} m and slopes of {STEEPEST_SLOPE:g}°"
            self.end(f"unreachable: no way wide enough leads to {where}, over {limits}")
            return None
        if route.kind == "moved":
            where = "({:.2f}, {:.2f}), the free point nearest to the goal".format(*route.points[-1])
        self.status = f"walking to {where}"
        target, left = self._target(pose[:2])
        if left < self._least_left - ARRIVAL * self._robot.leg_length:
            self._least_left, self._progress_time = left, time
        elif time - self._progress_time > PATIENCE * self._robot.time_scale:
            self.end(f"unreachable: stuck on the way to {where}")
            return None
        velocity = self._pursue(pose, target, left)
        if velocity is None:
            self.end(f"reached {where}")
        return velocity

    def _route_from(
        self, time: float, position: Vector2, goal: Vector2, world: PlacedGround | None
    ) -> Route:
        left = -math.inf
        if self._route is not None:
            distances = np.linalg.norm(self.route[:SEARCH] - position, axis=1)
            self._passed += int(np.argmin(distances))
            strayed = world is not None and distances.min() > STRAY * self._outline.radius
            staged = self._route.kind == "stage" and len(self.route) < SEARCH
            if not (strayed or staged):
                if not (self._is_dated and time > self._found_at + REVIEW * self._robot.time_scale):
                    return self._route
                left = self._target(position)[1]
        ground, placement = world or (None, Placement())
        start, end = placement.to_map(np.pad([position, goal], ((0, 0), (0, 1))))[:, :2]
        route = find_route(ground, self._outline, start, end)
        points = placement.from_map(np.pad(route.points, ((0, 0), (0, 1))))[:, :2]
        self._route, self._passed = Route(points, route.kind), 0
        self._is_dated, self._found_at = False, time
        if len(points):  # a review is neither progress nor a setback
            self._least_left += self._target(position)[1] - left
        return self._route

    def _target(self, position: Vector2) -> tuple[Vector2, float]:
        """The point to head for, and the length of the way that is left."""
        points = np.vstack([position, self.route[min(1, len(self.route) - 1) :]])
        along = np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))
        ahead = max(LOOK_AHEAD * self._outline.radius, self._robot.leg_length)
        target = points[1 + min(int(np.searchsorted(along, ahead)), len(along) - 1)]
        return target, float(along[-1])

    def _pursue(self, pose: Vector3, target: Vector2, left: float) -> Vector3 | None:
        """None on arrival. The last stretch is walked in any direction, if the legs allow."""
        length, response = self._robot.leg_length, RESPONSE * self._robot.time_scale
        bearing = wrap_angle(math.atan2(target[1] - pose[1], target[0] - pose[0]) - pose[2])
        speed = min(self._cruise, left / response)
        sidesteps = self._top[1] > 0
        if left < ARRIVAL * length or (sidesteps and left < length):
            turn = 0.0 if self._yaw is None else wrap_angle(self._yaw - pose[2])
            if left < ARRIVAL * length and abs(turn) < ARRIVAL_ANGLE:
                return None
        else:
            turn = bearing
            speed *= max(math.cos(bearing), 0.0) ** 2
        rate = clamp(turn / response, -self._top[2], self._top[2])
        return np.array([*turned(speed, 0.0, bearing), rate])
