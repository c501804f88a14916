"""`GaitPlan` to and from its message, and `Feedback` from the balance state's."""

import math

import numpy as np

from legged_gait.plan import STEPS_AHEAD, BodyPath, Feedback, GaitPlan, Steps
from legged_model.arrays import Array
from legged_model.errors import InputError
from legged_model.numerics.rotations import yaw_of
from legged_model.robot import Robot
from legged_msgs import msg
from legged_ros.conversions import floats, points_of, se3_of, seconds_of, stamp_of, xyz_of

HOLDS = STEPS_AHEAD + 1
PATH_SHAPES = {"times": (), "positions": (3,), "velocities": (3,), "orientations": (4,)}
STEP_SHAPES = {
    "liftoff": (STEPS_AHEAD,),
    "touchdown": (STEPS_AHEAD,),
    "lift": (STEPS_AHEAD,),
    "footholds": (HOLDS, 3),
    "neutrals": (HOLDS, 3),
    "normals": (HOLDS, 3),
    "headings": (HOLDS,),
    "freedom": (HOLDS, 2),
}
MAY_BE_INFINITE = ("liftoff", "touchdown")


def plan_message(plan: GaitPlan, frame: str) -> msg.GaitPlan:
    """`frame` is the TF name of odom. The message's arrays are flat."""
    message = msg.GaitPlan()
    message.header.stamp, message.header.frame_id = stamp_of(plan.time), frame
    message.gait, message.grade, message.status = plan.gait, plan.grade, plan.status
    message.period, message.velocity = float(plan.period), np.array(plan.velocity, dtype=float)
    message.posture, message.swivel = floats(plan.posture), floats(plan.swivel)
    message.is_static, message.mapped = bool(plan.static), bool(plan.mapped)
    message.steps.legs = len(plan.swivel)
    for part, target in ((plan.path, message.path), (plan.steps, message.steps)):
        for name, values in part._asdict().items():
            setattr(target, name, floats(values))
    return message


def plan_of(message: msg.GaitPlan, robot: Robot) -> GaitPlan:
    """Refuses a plan for another robot: compiled code would read past the end of its arrays."""
    path, legs, knots = message.path, len(robot.legs), len(message.path.times)
    if knots < 2 or not 0 < message.period < np.inf:
        raise InputError("a plan needs a period and a path of two knots or more")
    return GaitPlan(
        time=seconds_of(message.header.stamp),
        gait=message.gait,
        period=message.period,
        velocity=_array(message, "velocity", 3),
        path=BodyPath(**{n: _array(path, n, knots, *s) for n, s in PATH_SHAPES.items()}),
        steps=Steps(**{n: _array(message.steps, n, legs, *s) for n, s in STEP_SHAPES.items()}),
        posture=_array(message, "posture", len(robot.joint_names)),
        swivel=_array(message, "swivel", legs),
        static=message.is_static,
        mapped=message.mapped,
        grade=message.grade,
        status=message.status,
    )


def feedback_of(message: msg.BalanceState, robot: Robot) -> Feedback:
    """In odom. Raises `InputError` for a state that is not finite, or is another robot's."""
    feedback = Feedback(
        time=seconds_of(message.header.stamp),
        com=xyz_of(message.com),
        com_velocity=xyz_of(message.com_velocity),
        yaw=yaw_of(se3_of(message.body_pose.position, message.body_pose.orientation).rotation),
        feet=points_of(message.feet),
        contacts=np.array(message.contacts, dtype=bool),
        capture_margin=message.capture_margin,
        tripped=message.tripped,
        may_step=message.may_step,
        steers_feet=message.steers_feet,
    )
    total = (feedback.com + feedback.com_velocity + feedback.feet).sum() + feedback.capture_margin
    if not (np.isfinite(total) and len(feedback.feet) == len(feedback.contacts) == len(robot.legs)):
        raise InputError(f"it is not a finite state of {len(robot.legs)} legs")
    return feedback


def _array(message: object, name: str, *shape: int) -> Array:
    values = np.array(getattr(message, name), dtype=float)
    sound = values > -np.inf if name in MAY_BE_INFINITE else np.isfinite(values)
    if sound.all() and values.size == math.prod(shape):
        return values.reshape(shape)
    raise InputError(f"a plan for this robot needs finite {name} of shape {shape}")
