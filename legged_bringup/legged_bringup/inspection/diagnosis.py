"""Whether a run failed, and the likeliest cause."""

import math

import numpy as np

from legged_bringup.inspection.advice import strong_springs
from legged_bringup.inspection.symptoms import symptoms
from legged_gait.limits.legs import leg_limits, speed_limits
from legged_gait.navigation.collision_avoidance import BLOCKED
from legged_gait.periodic.speed import ACCELERATION, SOLE_ACCELERATION, STATIC_ACCELERATION
from legged_model.arrays import GRAVITY, Vector3
from legged_model.parameters import declared
from legged_sim import Conditions
from legged_sim.results import Run
from legged_sim.scenario import Scenario

TOLERANCE = 0.2  # of the command: a robot within it walks
DRIFT = 0.02  # in sqrt(g L): a robot that steps in place may go this fast
STRAINED = 0.5  # of its speed limit, from which a joint may be what sets the top speed
NO_HARDSHIP = (
    "mjcf",
    "as_written",
    "servo",
    "self_collision",
    "start_x",
    "start_y",
    "stall_at",
    "dropped",
)
RECOVERY = 3.0  # s after a push, within which a fall is the push's


def speed_share(result: Run, command: Vector3, velocity: Vector3) -> float:
    """How much of the command a velocity has. A turn counts by the speed of the outermost foot."""
    weights = np.array([1.0, 1.0, leg_limits(result.robot).radius]) ** 2
    return float((weights * command) @ velocity / ((weights * command) @ command))


def failure(result: Run, scenario: Scenario) -> str | None:
    """What went wrong and why, as sentences. None if it stayed up and did as it was asked."""
    command, stop = np.array(scenario.velocity), result.controller.balancer.stop_cause
    if scenario.conditions.dropped != "none" and (result.got_up_at is None or not result.fell):
        unfinished = "" if result.got_up_at else "the run ended first; give it more `--seconds`"
        cause = stop or unfinished
        return f"{cause[0].upper()}{cause[1:]}." if cause else None
    if not (result.fell or stop or _misses_speed(result, scenario, command)):
        return None
    follows = not (result.fell or stop) and result.controller.balance.may_step
    if follows and BLOCKED in result.status:
        causes = [f"it refused the ground ahead: {result.status.partition(BLOCKED)[2]}"]
    elif result.final.touched_wall:
        causes = ["it walked into a wall. Give it a `--goal`, so that it finds a way round"]
    else:
        causes = (follows and _held_back(result, scenario, command)) or _upset(result, scenario)
    if stop and not result.fell:
        causes.append(f"the controller stopped it: {stop}")
    causes = causes or [
        "no joint was saturated or at a limit, no foot slipped and no link touched anything. "
        "Try a lower speed, and check the stance with `legged inspect --plot`"
    ]
    return " ".join(f"{cause[0].upper()}{cause[1:]}." for cause in causes)


def _upset(result: Run, scenario: Scenario) -> list[str]:
    """What was done to the robot, and the symptom. A faint one is not named beside a hardship."""
    pushes = [each for each in scenario.pushes if 0 < result.final.time - each.at < RECOVERY]
    conditions, causes = scenario.conditions, []
    if result.fell and pushes:
        size = math.hypot(*pushes[-1].delta_v)
        causes.append(f"the push of {size:.2g} m/s was more than it could catch")
    if result.fell and not (scenario.mapped or result.terrain.is_flat):
        causes.append("it had no map of uneven ground. Compare a run without `--blind`")
    if changed := [
        f"{name}={getattr(conditions, name)}"
        for name, each in declared(Conditions).items()
        if name not in NO_HARDSHIP and getattr(conditions, name) != each.default
    ]:
        causes.append(f"it ran with {', '.join(changed)}: try the standard conditions first")
    if conditions.as_written and result.robot.urdf != result.robot.published_urdf:
        causes.append(
            "its file was simulated without the repairs that `legged inspect` warns of, while the "
            "controller had them. Compare a run without `--as-written`"
        )
    if scenario.sim == "kinematic":
        return causes
    if springs := strong_springs(result.robot):  # its symptoms would blame the motor or the floor
        return springs + causes
    found = symptoms(result, scenario)
    return [each.text for each in found[:1] if each.weight > 0 or not causes] + causes


def _misses_speed(result: Run, scenario: Scenario, command: Vector3) -> bool:
    """Only a run whose second half comes after the start can tell."""
    robot, plan = result.robot, result.controller.plan
    if not command.any() or plan is None:
        return False
    brisk = SOLE_ACCELERATION if robot.has_soles else ACCELERATION
    ramp = np.linalg.norm(plan.velocity[:2]) / (STATIC_ACCELERATION if plan.static else brisk)
    if scenario.seconds / 2 < ramp / GRAVITY + 3 * robot.time_scale:
        return False
    miss = abs(speed_share(result, command, result.mean_velocity) - 1)
    asked = math.hypot(*command[:2], command[2] * leg_limits(robot).radius)
    return miss > TOLERANCE and miss * asked > DRIFT * robot.speed_scale


def _held_back(result: Run, scenario: Scenario, command: Vector3) -> list[str]:
    """The gait generator may never have tried for the speed."""
    robot, velocity = result.robot, np.array(result.planned_velocity)
    planned = speed_share(result, command, velocity)
    reached = speed_share(result, command, result.mean_velocity)
    if planned > 1 - TOLERANCE / 2 or reached < planned - TOLERANCE:
        return []
    cut = "the command was cut to {:.2f} m/s forward, {:.2f} m/s left and {:.2f} rad/s".format(
        *velocity.round(2) + 0.0
    )
    keys = ("max_forward_speed", "max_sideways_speed", "max_turn_rate")
    for key, asked in zip(keys, np.abs(command), strict=True):
        if (getattr(robot.preferences, key) or math.inf) < asked:
            return [f"{cut} by the setting `gait.{key}`"]
    if scenario.gait != "auto":
        return [f"{cut}, the most for these legs in the gait {scenario.gait}. Try `--gait auto`"]
    top = speed_limits(robot, scenario.actuation == "position")
    if not result.terrain.is_flat and (np.abs(command) <= top).all():
        return [f"{cut}. That is no fault: the robot slows for stairs, steps and obstacles"]
    if scenario.sim == "kinematic":
        return [f"{cut}, the most that is played back. Try `--sim mujoco`"]
    truth, joints = result.truth, robot.leg_joint_indices
    peaks = np.abs(np.gradient(truth.joint_positions, truth.time, axis=0)).max(axis=0)
    joint = joints[np.argmax((peaks / robot.limits.velocity)[joints])]
    if peaks[joint] < STRAINED * robot.limits.velocity[joint]:
        return [
            f"{cut}, the most that a robot of this build and size is trusted with. Ask for less"
        ]
    return [
        f"{cut}, the top speed of these legs. Joint {robot.joint_names[joint]} came nearest to its "
        f"limit, with {peaks[joint]:.2g} of {robot.limits.velocity[joint]:.3g} rad/s; if the "
        "joints are faster or stronger, set their `velocity` and `effort`"
    ]
