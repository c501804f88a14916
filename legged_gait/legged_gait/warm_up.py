"""Runs the planner once, so that no kernel is first compiled or loaded while a robot walks."""

from legged_gait.generator import PLAN_PERIOD, GaitGenerator
from legged_gait.joint_motion import JointMotion
from legged_gait.plan import Feedback
from legged_gait.sampling import body_pose, foot_points
from legged_model.robot import Robot

UPDATES = 3  # of each gait


def warm_up(robot: Robot) -> None:
    generator, motion = GaitGenerator(robot), JointMotion(robot)
    plan = generator.update(0.0, None)
    generator.set_velocity(0.1 * robot.speed_scale, 0.0, 0.0)
    for gait in generator.gaits:
        generator.set_gait(gait)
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
        motion.positions(plan, plan.time)
