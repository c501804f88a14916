"""The gait generator: takes the user's wishes and the balance state, and gives plans.

A goal becomes a velocity, walls limit the velocity, a planner walks it, and a periodic plan is then
laid on the terrain.
"""

import dataclasses
from pathlib import Path

import numpy as np
import pinocchio as pin
from numpy.typing import ArrayLike

from legged_gait.footing.maps import Maps
from legged_gait.footing.rules import WALKABLE
from legged_gait.footing.terrain_adaptation import Footing
from legged_gait.gaits.tables import improvising_gaits
from legged_gait.improvise.planner import ImprovisePlanner
from legged_gait.improvise.settings import ImproviseSettings
from legged_gait.limits.legs import can_stand, pose_limits
from legged_gait.motion.placement import Localisation, PlacedGround
from legged_gait.motion.sampling import body_pose
from legged_gait.navigation.collision_avoidance import CollisionAvoidance
from legged_gait.navigation.navigator import Navigator
from legged_gait.periodic.planner import PeriodicPlanner
from legged_gait.plan import Feedback, GaitPlan
from legged_gait.settings import GaitSettings
from legged_model.arrays import Array, Vector3
from legged_model.errors import InputError, check_known
from legged_model.numerics.clock import SteadyClock
from legged_model.numerics.rotations import yaw_of
from legged_model.robot import Robot
from legged_model.terrain import ElevationMap, Terrain
from legged_model.terrain.description import MAX_COORDINATE

PLAN_PERIOD = 0.02  # s


class GaitGenerator:
    """Makes a `GaitPlan` at each `update`. `settings` and `improvise_settings` may be replaced.

    With `servos`, the joints take positions alone, and the top speed is lower.
    """

    def __init__(
        self,
        robot: Robot,
        settings: GaitSettings | None = None,
        gaits_file: str | Path | None = None,
        servos: bool = False,
    ) -> None:
        self.settings = settings or GaitSettings()
        self.improvise_settings = ImproviseSettings()
        self._robot = robot
        self._periodic = PeriodicPlanner(robot, gaits_file, servos)
        self._periodic.never_stands = not can_stand(robot)
        self._navigator, self._avoidance = Navigator(robot), CollisionAvoidance(robot)
        self._localisation = Localisation(robot.leg_length)
        self._pose_limits = pose_limits(robot)
        self._gait = "auto"
        self._command = np.zeros(3)
        self._pose_offset = np.zeros(6)
        self._maps = Maps(robot, self._localisation)
        self._footing: Footing | None = None
        self._improviser: ImprovisePlanner | None = None
        self._plan: GaitPlan | None = None
        self._clock, self._mode = SteadyClock(PLAN_PERIOD), ""

    @property
    def gaits(self) -> tuple[str, ...]:
        """The names that `set_gait` takes."""
        return self._periodic.selector.names + improvising_gaits(self._robot)

    @property
    def route(self) -> Array:
        """What is left of the way to the goal: (points, 2), in the map."""
        return self._navigator.route

    def set_gait(self, name: str) -> None:
        """`improvise` pauses before it hands over, and does so only on ground fit to walk on."""
        check_known("gait", name, self.gaits)
        self._gait = name
        if name != "improvise":
            self._periodic.selector.set_gait(name)

    def set_velocity(self, forward: float, left: float, yaw_rate: float) -> None:
        """In m/s and rad/s. What the robot can't do is clamped. Any motion cancels a goal."""
        self._command = _three_numbers("a velocity", (forward, left, yaw_rate))
        if self._command.any():
            self.cancel_goal()

    def set_body_pose(self, position: ArrayLike, rpy: ArrayLike) -> None:
        """An offset from the stance, in metres and radians. What is out of reach is clamped."""
        offset = np.concatenate(
            (_three_numbers("a body position", position), _three_numbers("a body angle", rpy))
        )
        self._pose_offset = np.clip(offset, *self._pose_limits)

    def set_terrain(self, terrain: Terrain | None, T_map_odom: pin.SE3 | None = None) -> None:
        """With None the robot walks blind. The transform serves until `localise` is called."""
        if T_map_odom is not None:
            self._localisation.assume(T_map_odom)
        self._maps.set_terrain(terrain)
        self._navigator.forget_route()

    def set_elevation_map(self, elevation: ElevationMap | None, frame: str = "map") -> None:
        """Walk by a mapper's heights, in place of any terrain, until they are replaced by None.

        `frame` is "map" or "odom". Call it for each new map; where one has no heights, the robot
        walks blind.
        """
        check_known("frame", frame, ("map", "odom"))
        if not isinstance(elevation, ElevationMap | None):
            raise InputError(f"heights come in an ElevationMap, not in {type(elevation).__name__}")
        self._maps.set_elevation(elevation, frame == "odom")
        self._navigator.review_route()

    def localise(self, T_map_odom: pin.SE3) -> None:
        """Say where `odom` is in the map, which places the terrain and goals."""
        self._localisation.localise(T_map_odom)

    def set_goal(self, x: float, y: float, yaw: float | None = None) -> None:
        """Walk to a point of the map, and turn to `yaw` there. Plans report on it in `status`."""
        self._navigator.set_goal(checked_goal(x, y, yaw or 0.0)[:2], yaw)
        self._command = np.zeros(3)

    def cancel_goal(self) -> None:
        """Give up the goal, if there is one."""
        self._navigator.end()

    def follow_mode(self, mode: str) -> bool:
        """Hear the supervisor's mode. Returns whether the goal and the velocity were forgotten.

        They are while the robot lies down or is stopped, and when it leaves `active`. So a robot
        that stands up again never walks off on an old order.
        """
        goes_down = mode == "lying_down" or self._mode == "active" != mode
        forgets = goes_down or "stopped" in (mode, self._mode)
        if forgets:
            self._command = np.zeros(3)
            self.cancel_goal()
        self._mode = mode
        return forgets

    def reset(self) -> None:
        """Stand at the origin again, with no goal. The gait, terrain and commands stay."""
        self._periodic.reset()
        self._localisation.reset()
        self._maps.reset()
        self.cancel_goal()
        self._footing = self._improviser = self._plan = None

    def update(self, time: float, feedback: Feedback | None) -> GaitPlan:
        """The plan from `time` on, in seconds on any clock. With no feedback it is open loop."""
        self._clock.advance(time)
        time = self._clock.time
        command = self._safe_command(time, feedback)
        if self._gait == "improvise":
            plan = self._improvise(time, command, feedback)
        elif self._improviser and self._plan and not _may_hand_over(self._plan):
            moves = self._gait != "stand" and self._plan.grade not in WALKABLE
            plan = self._improvise(time, command * moves, feedback)
        else:
            plan = self._walk(time, command, feedback)
        reports = (self._navigator.status, self._avoidance.status, self._maps.status)
        if status := "; ".join(filter(None, reports)):
            plan = dataclasses.replace(plan, status=status)
        self._plan = plan
        return plan.shifted(self._clock.offset) if self._clock.offset else plan

    def _safe_command(self, time: float, feedback: Feedback | None) -> Vector3:
        plan, self._avoidance.status = self._plan, ""
        if self._maps.is_empty and not self._navigator.has_goal:
            return self._command
        if plan is None:
            return np.zeros(3)
        position, rotation = body_pose(plan, time)
        yaw = yaw_of(rotation)
        if feedback and (feedback.steers_feet or plan.grade in WALKABLE):
            self._localisation.follow(feedback, position, yaw)
        yaw -= 0.0 if self._improviser else self._pose_offset[5]
        if feedback and feedback.steers_feet and not plan.mapped:
            position[2] = feedback.com[2]  # a blind plan's heights are from the ground
        placement, world = self._localisation.plan, self._maps.look_around(position)
        pose = np.append(placement.to_map(position)[:2], yaw + placement.yaw)
        routes = world and PlacedGround(world.ground, self._maps.map_on_ground)
        steered = self._navigator.steer(time, pose, routes)
        command, routed = (self._command, False) if steered is None else (steered, True)
        if world is None or (self._improviser and self._improviser.climbs):
            return command
        pose = np.append(world.placement.to_map(position), yaw + world.placement.yaw)
        return self._avoidance.limit(command, self.settings.speed, routed, pose, world.ground)

    def _walk(self, time: float, command: Vector3, feedback: Feedback | None) -> GaitPlan:
        if self._improviser and self._plan:
            self._periodic.resume(self._plan)
            self._improviser = self._footing = None
        plan = self._periodic.update(time, command, self._pose_offset, self.settings, feedback)
        world = self._maps.underfoot(plan, self._plan, feedback)
        if world is None:
            self._footing = None
            return plan
        self._footing = self._footing or Footing(self._robot, self._plan)
        steps = self._footing.lay(plan, world, feedback)
        return self._footing.carry(self._periodic.over(plan, steps), world)

    def _improvise(self, time: float, command: Vector3, feedback: Feedback | None) -> GaitPlan:
        if self._improviser is None:
            plan = self._plan or self._walk(time, np.zeros(3), feedback)
            self._improviser = ImprovisePlanner(
                self._robot, plan, self._periodic.selector.sturdiest
            )
        world = self._maps.world(exact=True)
        settings = (self.settings, self.improvise_settings)
        return self._improviser.update(time, command, *settings, feedback, world)


def checked_goal(x: float, y: float, yaw: float) -> Vector3:
    """In the map, in metres and radians. Raises `InputError` for one that is no place."""
    goal = _three_numbers("a goal", (x, y, yaw))
    if np.abs(goal).max() > MAX_COORDINATE:
        raise InputError(f"a goal is within {MAX_COORDINATE:g} m of the origin, not ({x}, {y})")
    return goal


def _may_hand_over(plan: GaitPlan) -> bool:
    """Steps on demand have no phase for a periodic gait to take up, so it starts from rest."""
    resting = not plan.velocity.any() and not np.isfinite(plan.steps.touchdown).any()
    return resting and plan.grade in WALKABLE


def _three_numbers(what: str, values: ArrayLike) -> Vector3:
    try:
        vector = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        vector = np.empty(0)
    if vector.shape != (3,) or not np.isfinite(vector).all():
        raise InputError(f"{what} is three finite numbers, not {values!r}")
    return vector
