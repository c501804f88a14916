"""Which map the robot walks by, where it lies, and whether the feet bear it out."""

import numpy as np

from legged_gait.footing.probes import height_errors, is_seen
from legged_gait.footing.rules import foothold_rules
from legged_gait.motion.placement import Localisation, PlacedGround, Placement
from legged_gait.plan import Feedback, GaitPlan
from legged_model.arrays import Vector3
from legged_model.robot import Robot
from legged_model.terrain import ElevationMap, Ground, Terrain
from legged_model.terrain.elevation import FINEST_CELL
from legged_model.terrain.measured import MeasuredGround

FINE = 0.25  # L: a terrain's grid of smaller cells may come from a mapper, and may hold stairs
SETTLED = 0.35  # strides before it lifts: from then on a heel may be off the ground
CONTRADICTION = {True: 0.1, False: 0.2}  # L between the feet's errors, with soles and without


class Maps:
    """An elevation map comes before a terrain. `status` says why the robot walks blind on one."""

    def __init__(self, robot: Robot, localisation: Localisation) -> None:
        self._robot, self._localisation, self._rules = robot, localisation, foothold_rules(robot)
        self._tolerance = CONTRADICTION[robot.has_soles] * robot.leg_length
        self._terrain: Ground | None = None
        self._tiled: Ground | None = None
        self._elevation: Ground | None = None
        self._in_odom = False
        self.reset()

    def reset(self) -> None:
        """Forget what the feet have found."""
        self._stood = np.full((len(self._robot.legs), 3), np.nan)  # each foot's last place, in odom
        self._aims = self._stood.copy()  # where the map had each foot's last swing end
        self._is_down = np.zeros(len(self._stood), bool)
        self._rise = 0.0  # m by which the map lies over the real ground
        self.status = ""

    def set_terrain(self, terrain: Terrain | None) -> None:
        """In the map frame."""
        length = self._robot.leg_length
        self._terrain = self._tiled = None if terrain is None else Ground(terrain, length)
        is_grid = terrain and terrain.heights.size and not terrain.repeats
        if terrain and is_grid and FINEST_CELL <= terrain.cell < FINE * length:
            grid = ElevationMap(terrain.floor + terrain.heights, terrain.origin, terrain.cell)
            self._tiled = MeasuredGround(grid, length, terrain)

    def set_elevation(self, elevation: ElevationMap | None, in_odom: bool) -> None:
        """In the map frame, or `in_odom`."""
        length = self._robot.leg_length
        self._elevation = None if elevation is None else MeasuredGround(elevation, length)
        self._in_odom = in_odom and elevation is not None

    def world(self, exact: bool = False) -> PlacedGround | None:
        """The ground, and the plan's frame on it. `exact` leaves a terrain's grid as it is."""
        ground = self._elevation or (self._terrain if exact else self._tiled)
        if ground is None:
            return None
        plan = self._localisation.plan_in_odom if self._in_odom else self._localisation.plan
        return PlacedGround(ground, Placement(plan.yaw, plan.offset + np.array([0, 0, self._rise])))

    @property
    def is_empty(self) -> bool:
        """Whether there is no map of either kind."""
        return self._elevation is None and self._terrain is None

    @property
    def map_on_ground(self) -> Placement:
        """Where the map frame lies in the ground's own."""
        return self._localisation.map_in_odom if self._in_odom else Placement()

    def look_around(self, position: Vector3) -> PlacedGround | None:
        """The `world`, made ready for a robot at this `position` in the plan's frame."""
        world = self.world()
        if world and isinstance(world.ground, MeasuredGround):
            world.ground.look_around(*world.placement.to_map(position)[:2].tolist())
        return world

    def underfoot(
        self, plan: GaitPlan, last: GaitPlan | None, feedback: Feedback | None
    ) -> PlacedGround | None:
        """The `world` to lay a flat `plan` on, or None if the robot is better off blind."""
        self.status, world = "", self.look_around(plan.path.positions[0])
        if world is None:
            self.reset()
            return None
        ground, placement = world
        if feedback and feedback.steers_feet:
            self._feel(plan, last or plan, feedback)
            self._compare(world)
        footholds = placement.to_map(plan.steps.footholds[:, :2]).reshape(-1, 3)
        if not is_seen(ground.index, self._rules, footholds):
            self.status = "blind: the map has no heights under the feet"
        return None if self.status else self.world()

    def _feel(self, plan: GaitPlan, last: GaitPlan, feedback: Feedback) -> None:
        swinging = ~last.in_stance(last.time)
        self._aims[swinging] = last.steps.footholds[swinging, 1] if last.mapped else np.nan
        standing = plan.in_stance(plan.time) & feedback.contacts
        is_flat = plan.steps.liftoff[:, 0] - plan.time > SETTLED * plan.period
        taken = standing & (is_flat | ~self._is_down)
        self._stood[taken], self._is_down = feedback.feet[taken], standing
        # A foot that drops through a step which isn't there swings back, off the map's error.
        fell_through = taken & (self._aims[:, 2] - feedback.feet[:, 2] > self._tolerance)
        self._stood[fell_through, :2] = self._aims[fell_through, :2]

    def _compare(self, world: PlacedGround) -> None:
        """An error that all feet share is the localiser's. One that they don't is the map's."""
        errors = height_errors(world.ground.index, self._rules, world.placement.to_map(self._stood))
        errors = np.sort(errors[np.isfinite(errors)])
        if not len(errors):
            return
        self._rise += float(errors[(len(errors) - 1) // 2] + errors[len(errors) // 2]) / 2
        odd = int(len(errors) > 2)  # among many, one foot may be on a brick
        spread = errors[-1 - odd] - errors[odd]
        if spread > self._tolerance:
            self.status = f"blind: the feet and the map disagree by {spread:.2f} m"
