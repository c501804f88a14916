"""Which servo is which joint, which way it turns, and its trim."""

import math
from collections.abc import Iterator, Sequence

from legged_bringup.calibration.dialogue import ask_number, choose, say, wait
from legged_bringup.calibration.draft import Draft
from legged_bringup.calibration.servos import SerialServos, Servos
from legged_bringup.calibration.words import (
    calibration_pose,
    joint_place,
    leg_name,
    leg_shape,
    turning_question,
)
from legged_drivers.bus import BusError, check_legs_wired
from legged_model.errors import InputError, listed
from legged_model.robot import Robot

NUDGE = 0.17  # rad: ten degrees
LARGEST_JOG = 45.0  # degrees


def driven_joints(robot: Robot) -> list[str]:
    """Leg by leg, then the others."""
    in_legs = [joint for leg in robot.legs for joint in leg.joints]
    return in_legs + [n for n in robot.joint_names if n not in (*in_legs, *robot.external)]


def identify(robot: Robot, servos: Servos, draft: Draft) -> None:
    """Asks about each servo that no joint has yet, until every joint has one.

    A joint that is named again takes the new servo, and its old one is asked about once more.
    """
    joints, key, waiting = driven_joints(robot), servos.key, list(servos.numbers)
    in_legs = joints[: len(robot.leg_joint_indices)]
    if len(waiting) < len(in_legs):
        raise BusError(
            f"the legs have {len(in_legs)} joints, and only {len(waiting)} servos answer; check "
            "the cables, and that each servo has an id of its own"
        )
    while waiting and len(taken := _numbers(joints, key, draft)) < len(joints):
        if (number := waiting.pop(0)) not in taken.values():
            if (joint := _identify_one(robot, servos, number, taken, draft)) in taken:
                waiting.insert(0, taken[joint])
            servos.release()
    named = _numbers(in_legs, key, draft)
    if missing := [joint for joint in in_legs if joint not in named]:
        raise InputError(
            f"no servo was named for the {listed('joint', missing)}; run this again, and it "
            "asks about the servos that have no joint"
        )


def find_trims(robot: Robot, servos: Servos, draft: Draft) -> None:
    """For each limb that has a joint with no trim yet."""
    pose = dict(zip(robot.joint_names, calibration_pose(robot).tolist()))
    numbers = _numbers(driven_joints(robot), servos.key, draft)
    check_legs_wired(robot, numbers, servos.key)
    for limb, shape, joints in _limbs(robot, numbers):
        if all("trim" in draft.section("joints", joint) for joint in joints):
            continue
        if isinstance(servos, SerialServos):
            wait(f"By hand, hold the {limb} as it is drawn{shape}.")
            angles = [servos.chain.angle(numbers[joint]) for joint in joints]
        else:
            wait(f"The {limb} is next{shape}. Its servos will jump to their middles: stand clear.")
            for joint in joints:
                servos.hold(numbers[joint])
            angles = [_jog(robot, servos, joint, numbers[joint]) for joint in joints]
            servos.release()
        for joint, angle in zip(joints, angles):
            stated = {**draft.section("joints", "*"), **draft.section("joints", joint)}
            trim = angle - stated.get("direction", 1) * pose[joint]
            draft.state("joints", joint, trim=round(trim, 4))


def out_of_reach(robot: Robot, servos: Servos) -> Iterator[str]:
    """A sentence for each joint of a calibrated robot whose servo can't cover its travel."""
    wiring = robot.wiring
    numbers = (
        {n: s.channel for n, s in wiring.pwm.items()} if servos.key == "channel" else wiring.ids
    )
    ends = [robot.to_servo_angles(each) for each in (robot.limits.lower, robot.limits.upper)]
    for i, joint in enumerate(robot.joint_names):
        if joint in numbers:
            (least, most), (low, high) = servos.travel(numbers[joint]), sorted(e[i] for e in ends)
            if (lack := math.degrees(max(least - low, high - most))) > math.degrees(NUDGE):
                yield (
                    f"The servo of {joint} ends {lack:.0f}° short of the joint's limit. Refit its "
                    "horn nearer to the middle of that travel, or narrow `lower` and `upper`."
                )


def changed_trims(old: Robot, new: Robot) -> Iterator[str]:
    """A sentence for each trim that has changed by more than wear or a new horn's tooth would."""
    for joint, before, after in zip(new.joint_names, old.servo_trim, new.servo_trim):
        if before and abs(after - before) > NUDGE:
            yield (
                f"The trim of {joint} has changed by {math.degrees(after - before):.0f}°. Unless "
                "you have refitted it, it was not in the pose: repeat with --only trims."
            )


def _numbers(joints: Sequence[str], key: str, draft: Draft) -> dict[str, int]:
    stated = {joint: draft.section("joints", joint) for joint in joints}
    return {joint: keys[key] for joint, keys in stated.items() if key in keys}


def _identify_one(
    robot: Robot, servos: Servos, number: int, taken: dict[str, int], draft: Draft
) -> str:
    """Gives its joint, or nothing."""
    wait(f"Watch the robot: the servo with {servos.key} {number} will turn by ten degrees.")
    start = servos.hold(number)
    way = 1 if start + NUDGE < servos.travel(number)[1] else -1

    def shown(question: str, answers: Sequence[str]) -> str:
        while (answer := choose(question, [*answers, "r"])) == "r":
            servos.glide(number, start)
            servos.glide(number, start + way * NUDGE)
        return answer

    servos.glide(number, start + way * NUDGE)
    joints = {str(i): name for i, name in enumerate(driven_joints(robot), 1)}
    for label, name in joints.items():
        has = f" (has {servos.key} {taken[name]})" if name in taken else ""
        print(f"{label:>4}  {name}: {joint_place(robot, name)}{has}")
    answer = shown("Which joint moved? Its number, n for none, r to repeat:", [*joints, "n"])
    if joint := joints.get(answer, ""):
        question, sign = turning_question(robot, joint)
        say(question)
        turned = shown("a for anticlockwise, c for clockwise, r to repeat:", ["a", "c"])
        direction = way * sign * (1 if turned == "a" else -1)
        draft.state("joints", joint, **{servos.key: number}, direction=direction)
    servos.glide(number, start)
    return joint


def _limbs(robot: Robot, numbers: dict[str, int]) -> Iterator[tuple[str, str, Sequence[str]]]:
    pose = calibration_pose(robot)
    for leg in robot.legs:
        yield leg_name(leg), f": from the trunk, {leg_shape(robot, leg, pose)}", leg.joints
    for joint in numbers:
        if not any(joint in leg.joints for leg in robot.legs):
            yield f"joint {joint}", "", [joint]


def _jog(robot: Robot, servos: Servos, joint: str, number: int) -> float:
    say(f"Turn {joint} ({joint_place(robot, joint)}) until it is as drawn.")
    question = "Degrees to turn it by, such as 5 or -1; Enter when it is right:"
    while (degrees := ask_number(question, -LARGEST_JOG, LARGEST_JOG)) is not None:
        servos.glide(number, servos.held[number] + math.radians(degrees))
    return servos.held[number]
