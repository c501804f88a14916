"""Runs the planner once, so that no kernel is first compiled or loaded while a robot walks."""

import functools
import itertools

import numpy as np

from legged_gait.generator import PLAN_PERIOD, GaitGenerator
from legged_gait.limits.outline import outline
from legged_gait.motion.joints import JointMotion
from legged_gait.motion.sampling import body_pose, foot_points
from legged_gait.periodic.stairs import Stairs
from legged_gait.periodic.sway import mean_shift
from legged_gait.plan import Feedback, GaitPlan
from legged_model.robot import Robot
from legged_model.terrain import ElevationMap, Ground, Terrain

MOST_UPDATES = 50  # of each gait, which ends sooner once it has planned a step


@functools.lru_cache(maxsize=8)
def warm_up(robot: Robot) -> None:
    """Plans in every gait, blind and on a map."""
    generator, length, shape = GaitGenerator(robot), robot.leg_length, outline(robot)
    far = shape.berth + 5 * length
    boulder = np.array([0.0, far - 0.2 * length, robot.com_height, far - shape.berth])
    terrain = Terrain(spheres=boulder)  # near enough on the left to be steered clear of
    for known, gait in itertools.product((None, terrain), generator.gaits):
        generator.reset()
        generator.set_terrain(known)
        generator.set_gait(gait)
        generator.set_velocity(0.1 * robot.speed_scale, 0.0, 0.0)
        plan = _walk(generator, generator.update(0.0, None))
    generator.set_elevation_map(ElevationMap(np.zeros((8, 8)), np.full(2, -4 * length), length))
    generator.set_goal(far, 0.0)
    generator.set_gait("auto")
    JointMotion(robot).positions(_walk(generator, plan), plan.time)
    Ground(terrain, robot.leg_length).ray(np.ones(3), np.ones(3), far)  # only some steps need it
    mean_shift(plan.path.times, plan.steps, plan.steps.freedom)
    Stairs(robot).feel(_feedback(plan, 0.0, True), plan.in_stance(0.0), np.ones(2), False)


def _walk(generator: GaitGenerator, plan: GaitPlan) -> GaitPlan:
    for update in range(MOST_UPDATES):
        time = plan.time + PLAN_PERIOD
        plan = generator.update(time, _feedback(plan, time, update % 2 == 0))
        if update and (np.isfinite(plan.steps.touchdown).any() or plan.gait == "stand"):
            break
    return plan


def _feedback(plan: GaitPlan, time: float, steers_feet: bool) -> Feedback:
    return Feedback(
        time=time,
        com=body_pose(plan, time)[0],
        com_velocity=plan.path.velocities[0],
        yaw=0.0,
        feet=foot_points(plan, time),
        contacts=plan.in_stance(time),
        capture_margin=0.0,
        tripped=False,
        may_step=True,
        steers_feet=steers_feet,
    )
