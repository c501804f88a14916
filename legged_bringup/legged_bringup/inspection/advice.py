"""The torques that holding a robot up needs, why it is unlikely to walk well, and what to set."""

from collections.abc import Iterator

import numpy as np

from legged_gait.limits.legs import speed_limits
from legged_gait.limits.motors import joint_speeds
from legged_model.arrays import Array
from legged_model.errors import apart
from legged_model.kinematics.forward import foot_jacobian, locked_turns, posed
from legged_model.robot import Robot

UP = np.array([0.0, 0.0, 1.0])

STEPPING_RESERVE = 0.85  # of the effort limit: the rest accelerates the leg
SLOW_FROUDE = 0.02
LEAST_TRAVEL = 0.12  # rad between the stance and a limit, for the shortest useful step
OFF_CENTRE = 0.05  # L between the centre of mass and the middle of the feet


def standing_torques(robot: Robot) -> Array:
    """Magnitudes, with every foot down and pressing straight down."""
    feet = np.array([[1.0, *leg.home[:2]] for leg in robot.legs])
    # The least forces that carry the weight and leave no moment about the centre of mass.
    shares = np.linalg.lstsq(feet.T, np.array([1.0, 0, 0]), rcond=1e-3)[0]
    return _torques(robot, np.outer(shares / shares.sum(), UP))


def stepping_torques(robot: Robot) -> Array:
    """Magnitudes, for a leg that stands while half the legs are in the air."""
    legs = len(robot.legs)
    if legs == 2:  # a lone foot must push toward the centre of mass, or the trunk would roll
        return _torques(robot, np.array([leg.home / leg.home[2] for leg in robot.legs]))
    return _torques(robot, np.tile(UP / ((legs + 1) // 2), (legs, 1)))


def _torques(robot: Robot, forces: Array) -> Array:
    """`forces` is one for each foot, in units of the robot's weight."""
    data = posed(robot)
    torques = data.nle.copy()  # at rest, that is gravity's alone
    torques[6:] += robot.against_springs(robot.stance)
    for leg, force in zip(robot.legs, forces, strict=True):
        torques -= robot.weight * force @ foot_jacobian(robot, data, leg)[:3]
    return np.array(np.abs(torques[6:]))


def advice(robot: Robot) -> list[str]:
    """A sentence or two for each weakness of strength, speed, build or stance."""
    return [
        *(strong_springs(robot) or _strength(robot)),
        *_speed(robot),
        *_build(robot),
        *_stance(robot),
    ]


def strong_springs(robot: Robot) -> list[str]:
    """The worst spring, if its motor can't hold it once the foot is lifted and bears no weight."""
    torques = _in_legs(robot, np.abs(robot.against_springs(robot.stance)))
    if not (overload := _overload(robot, torques, STEPPING_RESERVE)):
        return []
    worst, needs, has = overload
    return [
        f"the spring of {robot.joint_names[worst]} is too strong: it gives {needs} N m at the "
        f"stance, and the motor has {has}. Lower its `spring_stiffness`, or bring its "
        f"`spring_reference` nearer to the stance's {robot.stance[worst]:.2f} rad"
    ]


def _strength(robot: Robot) -> Iterator[str]:
    for verb, torques, reserve in (
        ("stand", standing_torques(robot), 1.0),
        ("step", _in_legs(robot, stepping_torques(robot)), STEPPING_RESERVE),
    ):
        if overload := _overload(robot, torques, reserve):
            worst, needs, has = overload
            yield (
                f"too weak to {verb}: {robot.joint_names[worst]} needs {needs} N m "
                f"and has {has}. If it is stronger, set its `effort`; "
                f"otherwise lighten the robot, or try a `height` above {robot.leg_length:.3f}"
            )
            return


def _in_legs(robot: Robot, torques: Array) -> Array:
    return np.where(np.isin(np.arange(len(torques)), robot.leg_joint_indices), torques, 0.0)


def _overload(robot: Robot, torques: Array, reserve: float) -> tuple[int, str, str] | None:
    """The joint that is furthest past that share of its limit, what it needs and what it has."""
    worst = int(np.argmax(torques / robot.limits.effort))
    if torques[worst] <= reserve * robot.limits.effort[worst]:
        return None
    needs, has = apart(torques[worst], robot.limits.effort[worst])
    return worst, needs, has


def _speed(robot: Robot) -> Iterator[str]:
    top = speed_limits(robot)[0]
    if (top / robot.speed_scale) ** 2 < SLOW_FROUDE and top != robot.preferences.max_forward_speed:
        joints, speeds = robot.leg_joint_indices, joint_speeds(robot)
        slowest = joints[np.argmin(speeds[joints])]
        is_damped = speeds[slowest] < robot.limits.velocity[slowest]
        fix = "set its `effort`, or lower its damping" if is_damped else "set its `velocity`"
        yield (
            f"slow joints hold it to {top:.2g} m/s: {robot.joint_names[slowest]} turns at "
            f"{speeds[slowest]:.3g} rad/s. If it is faster, {fix}"
        )


def _build(robot: Robot) -> Iterator[str]:
    joints = min(len(leg.joints) for leg in robot.legs)
    if joints == 2:
        yield (
            "legs of two joints cannot step sideways: it ignores sideways commands, turns by "
            "skidding, and cannot catch a push from the side. Set a low `gait.max_turn_rate`"
        )
    if len(robot.legs) == 2 and not robot.has_soles:
        yield (
            "a biped on point feet cannot stand still, so it steps in place while it is active. "
            "If it has soles, give its foot links a box as their collision shape"
        )
    if len(robot.legs) == 2 and locked_turns(robot)[2, 2] > 0.5:
        yield (
            f"legs of {joints} joints cannot turn a sole about the vertical: expect it to turn "
            "poorly. Set a low `gait.max_turn_rate`"
        )
    if len(robot.legs) == 3:
        yield "on three legs no step is statically stable: it can stand, and may fall if driven"


def _stance(robot: Robot) -> Iterator[str]:
    room = np.minimum(robot.stance - robot.limits.lower, robot.limits.upper - robot.stance)
    joints = robot.leg_joint_indices
    tightest = joints[np.argmin(room[joints])]
    if room[tightest] < LEAST_TRAVEL:
        yield (
            f"{robot.joint_names[tightest]} stands {room[tightest]:.2f} rad from a limit, which "
            "leaves little room to step. Change `height`, or correct its `lower` and `upper`"
        )
    offset = float(np.linalg.norm(robot.homes[:, :2].mean(axis=0)))
    if offset > OFF_CENTRE * robot.leg_length:
        yield (
            f"the centre of mass is {offset:.3f} m from the middle of the feet. Check the links' "
            "masses, and change or delete `stance`"
        )
