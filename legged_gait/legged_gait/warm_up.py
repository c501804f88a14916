"""Runs the planner once, so that no kernel is first compiled or loaded while a robot walks."""

import functools

import numpy as np

from legged_gait.generator import PLAN_PERIOD, GaitGenerator
from legged_gait.motion.joints import JointMotion
from legged_gait.motion.sampling import body_pose, foot_points
from legged_gait.plan import Feedback, GaitPlan
from legged_model.robot import Robot
from legged_model.terrain import Terrain

UPDATES = 2  # of each gait


@functools.lru_cache(maxsize=8)
def warm_up(robot: Robot) -> None:
    """Plans in every gait, blind and on a map."""
    generator, motion = GaitGenerator(robot), JointMotion(robot)
    plan = generator.update(0.0, None)
    generator.set_velocity(0.1 * robot.speed_scale, 0.0, 0.0)
    for gait in generator.gaits:
        generator.set_gait(gait)
        plan = _walk(generator, plan)
    far = 5 * robot.leg_length
    generator.set_terrain(Terrain(spheres=np.array([far, far, 0.0, robot.leg_length])))
    plan = _walk(generator, plan)
    generator.set_gait("auto")
    generator.set_goal(far, 0.0)
    plan = _walk(generator, plan)
    motion.positions(plan, plan.time)


def _walk(generator: GaitGenerator, plan: GaitPlan) -> GaitPlan:
    for update in range(UPDATES):
        time = plan.time + PLAN_PERIOD
        feedback = Feedback(
            time=time,
            com=body_pose(plan, time)[0],
            com_velocity=plan.path.velocities[0],
            yaw=0.0,
            feet=foot_points(plan, time),
            contacts=plan.in_stance(time),
            capture_margin=0.0,
            tripped=False,
            may_step=True,
            steers_feet=update % 2 == 0,
        )
        plan = generator.update(time, feedback)
    return plan
