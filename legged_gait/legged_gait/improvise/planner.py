"""Plans the `improvise` gait. Lengths are in strides and times in sqrt(L / g), unless named."""

import dataclasses

import numpy as np
from scipy.spatial.distance import pdist

from legged_gait.footing.rules import foothold_rules, grade_of
from legged_gait.gaits.clock import COMMIT
from legged_gait.gaits.tables import Gait
from legged_gait.improvise.abdomen import Abdomen
from legged_gait.improvise.body_motion import BodyMotion
from legged_gait.improvise.feet import Feet, Swing
from legged_gait.improvise.settings import ImproviseSettings
from legged_gait.improvise.swivel import LOOK_AHEAD, Swivel
from legged_gait.motion.joints import JointMotion
from legged_gait.motion.placement import PlacedGround, Placement
from legged_gait.motion.sampling import body_pose, foot_poses, path_at
from legged_gait.periodic.planner import MOST_YAW_ERROR, REGISTRATION
from legged_gait.periodic.speed import LIFT_SPEED, SpeedGovernor
from legged_gait.plan import Feedback, GaitPlan
from legged_gait.settings import GaitSettings
from legged_model.arrays import Array, Flags, Vector3
from legged_model.kinematics.legs import LegKinematics
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import wrap_angle, yaw_of, yaw_rotation
from legged_model.numerics.small_matrices import clamp, skew
from legged_model.robot import Robot
from legged_model.terrain import Ground, Terrain

SWING = 1.1
SPACING_SHARE = 0.8  # of the gap between neighbouring feet: the longest stride
LEAD = 0.45  # how far ahead of home a foot lands
SCOUT = 0.9  # how far beyond its aim a leg looks for a wall to step on
DUE = 0.5  # how far behind home a foot calls for a step
WORTH_A_STEP = 0.15  # a foot this far from home goes with its group
SLOWING = (0.7, 1.0)  # from where a foot left behind slows the body, to where it stops it
LOWER_SHIN = np.array([0.25, 0.35, 0.45, 0.55])  # shares of the way from foot to knee
GRAZE = 0.07  # L from those points to the ground, under which a leg counts as stretched
MISS = 1e-3  # L by which a leg may fail to reach its foot before it counts as stretched


class ImprovisePlanner:
    """Carries on from any plan, with no jump."""

    def __init__(self, robot: Robot, plan: GaitPlan, gait: Gait) -> None:
        """The periodic `gait` lends its speed limits."""
        self._robot, self._plan, self._gait = robot, plan, gait
        self._motion, self._kinematics = JointMotion(robot), LegKinematics(robot)
        self._rules = {climbs: foothold_rules(robot, climbs) for climbs in (False, True)}
        self._groups = np.array([(leg.row + (leg.side > 0)) % 2 for leg in robot.legs])
        self._governor = SpeedGovernor(robot)
        self._governor.velocity = plan.velocity.copy()
        self._longest_stride = SPACING_SHARE * pdist(robot.homes).min()
        self._body = BodyMotion(robot, *path_at(plan.path, plan.time))
        self._feet = Feet(robot, plan)
        self._abdomen, self._swivel = Abdomen(robot, plan.posture), Swivel(robot)
        self._strained = np.zeros(len(robot.legs), dtype=bool)
        self._last_group = 0
        self._level = PlacedGround(Ground(Terrain(), robot.leg_length), Placement())
        self.climbs = False

    def update(
        self,
        time: float,
        command: Vector3,
        settings: GaitSettings,
        own: ImproviseSettings,
        feedback: Feedback | None,
        world: PlacedGround | None,
    ) -> GaitPlan:
        """The plan at `time`, for a `command` of forward, left (m/s) and yaw rate (rad/s).

        `time` is in seconds, and never runs back. With no `world`, the ground is taken to be level.
        """
        mapped, world = world is not None, world or self._level
        robot, body, feet, governor = self._robot, self._body, self._feet, self._governor
        elapsed = self._advance(time, feedback)
        steered = bool(feedback and feedback.steers_feet)
        self.climbs = own.climb and not steered
        may_step = feedback is None or feedback.may_step
        stride = min(governor.limits.stroke, self._longest_stride) * settings.step_length
        lift = governor.limits.lift * settings.step_height
        swing = SWING * robot.time_scale / settings.gait_rate
        swing = max(swing, LIFT_SPEED * lift / max(governor.limits.foot_speed[2], 1e-3))
        # Two groups take turns, so a foot stands for no less than a swing and a little.
        fastest = stride / (swing + 4 * COMMIT) * (LEAD + DUE) / robot.speed_scale
        limit = dataclasses.replace(self._gait, top_speed=fastest, static=False)
        governor.aim(command * may_step, limit, settings, not steered)
        governor.advance(elapsed)
        height = robot.com_height * settings.ride_height
        homes = robot.homes * (1.0, settings.stance_width, settings.ride_height)
        ways, lag, stretch = self._stretch(homes, stride)
        if governor.velocity.any():
            stretch = np.where(self._strained, np.maximum(stretch, SLOWING[1]), stretch)
        behind = stretch[(lag > 0) & ~feet.stepping].max(initial=0.0)
        velocity = governor.velocity * np.interp(behind, SLOWING, (1.0, 0.0))
        body.steer(elapsed, velocity, feet.support(time), height, own.body_conform, world)
        self._abdomen.flex(elapsed, body, height, own.body_flex, world)
        self._plan = plan = dataclasses.replace(self._plan, time=time, path=body.path(time))
        if may_step and not feet.stepping.any():
            liftoff = time + COMMIT / 2
            position, rotation = body_pose(plan, liftoff + swing)
            aims = position + homes @ rotation.T + LEAD * stride * ways
            step = Swing(
                liftoff, liftoff + swing, lift, (position, rotation), self._rules[self.climbs]
            )
            for leg in self._legs_to_step(lag, stretch):
                feet.step(leg, aims[leg], SCOUT * stride * ways[leg], step, world)
        self._plan = plan = GaitPlan(
            time=time,
            gait="improvise",
            period=2 * swing,
            velocity=velocity,
            path=plan.path,
            steps=feet.steps(yaw_of(body.rotation)),
            posture=self._abdomen.posture.copy(),
            swivel=self._swivel.angles,
            mapped=mapped,
            grade=grade_of(body.normal[2]),
        )
        limbs = world.placement.to_map(self._foresee_limbs(plan))
        self._swivel.turn(elapsed, limbs, own, world.ground)
        self._strained |= self._grazes(limbs[-1], world.ground)
        return plan

    def _advance(self, time: float, feedback: Feedback | None) -> float:
        """Move along the last plan and, if `balance` steers, toward where the robot really is."""
        body, feet = self._body, self._feet
        elapsed = time - self._plan.time
        body.position, _, body.rotation = path_at(self._plan.path, time)
        feet.land(time)
        if feedback and feedback.steers_feet:
            share = low_pass_share(elapsed, REGISTRATION * self._robot.time_scale)
            body.position[:2] += share * (feedback.com - body.position)[:2]
            error = wrap_angle(feedback.yaw - yaw_of(body.rotation))
            excess = error - clamp(error, -MOST_YAW_ERROR, MOST_YAW_ERROR)
            turn = yaw_rotation(excess)
            body.rotation, body.left = turn @ body.rotation, turn @ body.left
            planted = feedback.contacts & ~feet.stepping
            slip = (feedback.feet - feet.points[:, 0]) * planted[:, None] * (1, 1, 0)
            feet.points += slip[:, None]
            feet.aims += slip
        return elapsed

    def _stretch(self, homes: Array, stride: float) -> tuple[Array, Array, Array]:
        """The direction in which each home moves, each foot's lag along it, and its stretch.

        Being ahead of home is no stretch, so a foot that has just landed does not step again.
        """
        body, (forward, left, turn) = self._body, self._governor.velocity
        ways = (homes @ skew(np.array([0.0, 0.0, turn])).T + (forward, left, 0)) @ body.rotation.T
        speeds = np.linalg.norm(ways, axis=1, keepdims=True)
        ways /= speeds.max() + 1e-12  # a foot near the centre of a turn takes short steps
        directions = ways / (np.linalg.norm(ways, axis=1, keepdims=True) + 1e-12)
        errors = (body.position + homes @ body.rotation.T - self._feet.aims) / stride
        errors -= np.outer(errors @ body.normal, body.normal)
        lag = np.sum(errors * directions, axis=1)
        stretch = np.linalg.norm(errors - np.minimum(lag, 0)[:, None] * directions, axis=1)
        return ways, lag, stretch

    def _legs_to_step(self, lag: Array, stretch: Array) -> list[int]:
        moving = self._governor.velocity.any()
        for group in (1 - self._last_group, self._last_group):
            members = self._groups == group
            # Going early while the other group lags too is what evens out the rhythm.
            urge = stretch[members].max() + max(lag[~members].mean(), 0.0)
            if urge > (DUE if moving else SLOWING[0]):
                self._last_group = group
                worth = stretch > WORTH_A_STEP
                return np.flatnonzero(members & worth).tolist()
        return []

    def _grazes(self, limbs: Array, ground: Ground) -> Flags:
        """The legs whose lower shin, which no swivel moves far, is about to lie on an edge."""
        feet, knees = limbs[:, -1:], limbs[np.arange(len(limbs)), self._robot.knees, None]
        gaps = ground.distance(feet + LOWER_SHIN[:, None] * (knees - feet))
        return np.asarray(gaps.min(axis=1) < GRAZE * self._robot.leg_length)

    def _foresee_limbs(self, plan: GaitPlan) -> Array:
        """Joint origins at each moment of the look ahead. Notes the legs that will be strained."""
        limbs = []
        for ahead in LOOK_AHEAD:
            time = plan.time + ahead * self._robot.time_scale
            position, rotation = body_pose(plan, time)
            points = self._kinematics.joint_points(self._motion.positions(plan, time))
            limbs.append(position + points @ rotation.T)
            if ahead == LOOK_AHEAD[1]:
                feet, frames = foot_poses(plan, time)
                miss = limbs[-1][:, -1] - feet - self._robot.foot_radii[:, None] * frames[:, :, 2]
                self._strained = np.linalg.norm(miss, axis=1) > MISS * self._robot.leg_length
        return np.array(limbs)
