"""From a description and its overrides to a `Robot`."""

import dataclasses
import math

import numpy as np
import pinocchio as pin

from legged_model.anatomy.feet import STAND_IN_SOLE
from legged_model.anatomy.imu import find_imu
from legged_model.anatomy.makers_pose import discover_from_pose
from legged_model.anatomy.passive import without_springs
from legged_model.anatomy.posing import Poser
from legged_model.anatomy.skeleton import Poses, Skeleton
from legged_model.anatomy.stand_ins import (
    complete_limits,
    stand_in_shapes,
    with_stated_bounds,
    without_brakes,
)
from legged_model.arrays import GRAVITY, Array, Vector2
from legged_model.description.inertias import repair_inertias
from legged_model.description.publishing import published_urdf
from legged_model.description.rigid_bodies import build_model
from legged_model.description.tree import Description
from legged_model.errors import InputError, listed
from legged_model.robot import JointLimits, Leg, Robot, Springs, implies_hobby_servos
from legged_model.settings.overrides import Overrides
from legged_model.settings.srdf import standing_pose

ROTOR_INERTIA = 0.005  # m L²
# Stiffness in m g L a radian, and damping in that times sqrt(L / g).
SERVO_GAINS = (4.0, 0.4)  # soft enough that an offset of the position sets the torque
HOBBY_SERVO_GAINS = (16.0, 0.8)  # these stall within a few degrees of their target
MOST_GAINS = (500.0, 5.0)  # N m/rad and N m s/rad: what motors in MIT mode commonly take
HEAVY = 60.0  # kg; a heavier robot has industrial drives, so its limits soon cease to bind
FEATHERWEIGHT = 2.0  # kg for each L³; the most slender real robots have about 40
_ROWS = {1: ("",), 2: ("front_", "rear_"), 3: ("front_", "middle_", "rear_")}


def assemble(description: Description, overrides: Overrides) -> Robot:
    """Find the legs and the stance, and complete the limits, gains and shapes."""
    warnings = [*overrides.notes, *description.warnings, *repair_inertias(description)]
    description, spring_warnings = without_springs(description, overrides)
    joint_names = [joint.name for joint in description.joints if joint.moves]
    overrides.check_joint_names(joint_names)
    if overrides.srdf is not None:
        pose = standing_pose(overrides.srdf, overrides.srdf_pose, joint_names)
        overrides = dataclasses.replace(overrides, stance={**pose, **overrides.stance})
    description = with_stated_bounds(description, overrides)
    skeleton, stance, posers, stance_warnings = discover_from_pose(description, overrides)

    axes = posers[0].axes
    T_body_base = pin.SE3(axes, -axes @ skeleton.centre_of_mass(stance))
    T_body_link = {name: T_body_base * pose for name, pose in skeleton.link_poses(stance).items()}
    model = build_model(description, T_body_base)
    posed = _name_legs([(_leg(skeleton, p, model, T_body_link, overrides), p) for p in posers])
    legs = tuple(leg for leg, _ in posed)
    com_height = -float(np.mean([leg.home[2] for leg in legs]))
    length = float(np.mean([leg.hip[2] for leg in legs])) + com_height
    mass = float(pin.computeTotalMass(model))

    lever = max(length, *(float(np.linalg.norm((leg.home - leg.hip)[:2])) for leg in legs))
    limits, limit_warnings = complete_limits(skeleton, stance, mass, lever, overrides)
    efforts = {joint_names[i]: limits.effort[i] for leg in legs for i in leg.joint_indices}
    description, brake_warnings = without_brakes(description, efforts)
    _fill_in(model, description, limits, ROTOR_INERTIA * mass * length**2)
    stand_ins, shape_warnings = stand_in_shapes(skeleton, posed, T_body_link, length)
    imu_link = find_imu(skeleton, overrides.imu_link)
    warnings += spring_warnings + stance_warnings + limit_warnings + brake_warnings + shape_warnings
    if mass < FEATHERWEIGHT * length**3:
        warnings.append(
            f"it weighs only {mass:.2g} kg, so its torques mean nothing; give true masses"
        )
    if mimics := tuple(joint.name for joint in skeleton.joints if joint.mimics):
        alone = "each is driven by itself, unless ros2_control makes it follow"
        warnings.append(f"{listed('joint', mimics)}: <mimic> is ignored; {alone}")

    def per_joint(key: str, default: float) -> Array:
        stated = (overrides.of_joint(joint.name, key) for joint in skeleton.joints)
        return np.array([default if value is None else value for value in stated], dtype=float)

    stiff = implies_hobby_servos(mass, len(legs)) and overrides.preferences.servo_mode != "dynamic"
    stiffness, damping = HOBBY_SERVO_GAINS if stiff else SERVO_GAINS
    torque, leeway = mass * GRAVITY * length, max(1.0, mass / HEAVY) ** 2.75
    damping *= torque * math.sqrt(length / GRAVITY)
    return Robot(
        name=description.name,
        urdf=description.text,
        joint_names=tuple(joint_names),
        stance=stance,
        legs=legs,
        base_link=description.root,
        imu_link=imu_link,
        mass=mass,
        forward=axes[0].copy(),
        leg_length=length,
        kp=np.minimum(per_joint("kp", stiffness * torque), per_joint("max_kp", math.inf)),
        kd=np.minimum(per_joint("kd", damping), per_joint("max_kd", math.inf)),
        model=model,
        T_body_base=T_body_base,
        T_body_imu=T_body_link[imu_link],
        com_height=com_height,
        limits=limits,
        shapes=(*(s for link in description.links.values() for s in link.shapes), *stand_ins),
        servo_trim=per_joint("trim", 0.0),
        servo_direction=per_joint("direction", 1.0),
        preferences=overrides.preferences,
        warnings=tuple(warnings),
        visuals=tuple(visual for link in description.links.values() for visual in link.visuals),
        sprawling=posers[0].sprawling,
        source=description.path,
        published_urdf=published_urdf(description, limits, stand_ins),
        mimics=mimics,
        external=_external(joint_names, legs, overrides),
        max_kp=per_joint("max_kp", MOST_GAINS[0] * leeway),
        max_kd=per_joint("max_kd", MOST_GAINS[1] * leeway),
        wiring=overrides.wiring,
        stated_motor_constants=per_joint("motor_constant", math.nan),
        springs=_springs(skeleton, overrides),
        unsprung=tuple(
            j.name for j in skeleton.joints if overrides.of_joint(j.name, "spring_stiffness") == 0
        ),
    )


def _springs(skeleton: Skeleton, overrides: Overrides) -> Springs | None:
    """The settings win over the description."""

    def values(key: str) -> Array:
        stated = [(overrides.of_joint(joint.name, key), joint) for joint in skeleton.joints]
        return np.array([getattr(j, key) if value is None else value for value, j in stated], float)

    springs = Springs(values("spring_stiffness"), values("spring_reference"))
    return springs if springs.stiffness.any() else None


def _external(names: list[str], legs: tuple[Leg, ...], overrides: Overrides) -> tuple[str, ...]:
    external = tuple(name for name in names if overrides.of_joint(name, "external"))
    if in_legs := [name for leg in legs for name in leg.joints if name in external]:
        raise InputError(
            f"{overrides.settings_file}: external: the legs need the {listed('joint', in_legs)}; "
            "only a joint outside the legs can be left to another controller"
        )
    return external


def _leg(
    skeleton: Skeleton, poser: Poser, model: pin.Model, T_body_link: Poses, overrides: Overrides
) -> Leg:
    """A leg with no name, side or row yet. Adds the foot's frame to the model."""
    chain, foot, T_body_base = poser.limb.chain, poser.foot, T_body_link[skeleton.description.root]
    centre = T_body_base.act(poser.pose.point(foot.centre)[0])
    last = skeleton.joints[chain.joints[-1]]
    placement = T_body_link[last.child].actInv(pin.SE3(np.eye(3), centre))
    frame = pin.Frame(
        f"{foot.link}/contact", int(chain.joints[-1]) + 2, 0, placement, pin.FrameType.OP_FRAME
    )
    return Leg(
        name="",
        joints=tuple(skeleton.joints[i].name for i in chain.joints),
        foot=poser.limb.tip_link if overrides.feet else foot.link,
        joint_indices=chain.joints,
        frame=model.addFrame(frame),
        radius=foot.radius,
        sole=_sole(poser, overrides),
        hip=T_body_base.act(poser.limb.hip),
        home=centre - (0.0, 0.0, foot.radius),
        reach=poser.reach(),
        side=0,
        row=0,
        knee=poser.knee.index,
        knee_range=poser.knee_range,
    )


def _sole(poser: Poser, overrides: Overrides) -> Vector2 | None:
    foot = poser.foot
    if foot.normal is None:
        return None
    if overrides.sole is not None:
        return np.array([size / 2 for size in overrides.sole])
    if foot.patch is None:
        return np.array([share * poser.limb.length for share in STAND_IN_SOLE])
    rotation = poser.axes @ poser.pose.rotation[0]
    return np.array(np.ptp(foot.patch @ rotation.T, axis=0)[:2] / 2)


def _name_legs(posed: list[tuple[Leg, Poser]]) -> list[tuple[Leg, Poser]]:
    """Give each leg its side, row and name, and order them front to rear, left before right."""
    from_left = sorted(posed, key=lambda pair: -(pair[0].home + pair[0].hip)[1])
    half = (len(posed) + 1) // 2
    named = []
    for side, word, members in ((1, "left", from_left[:half]), (-1, "right", from_left[half:])):
        from_front = sorted(members, key=lambda pair: -(pair[0].home + pair[0].hip)[0])
        for row, (leg, poser) in enumerate(from_front):
            name = _ROWS[half][row] + word if half in _ROWS else f"{word}_{row + 1}"
            named.append((dataclasses.replace(leg, name=name, side=side, row=row), poser))
    return sorted(named, key=lambda pair: (pair[0].row, -pair[0].side))


def _fill_in(model: pin.Model, description: Description, limits: JointLimits, rotor: float) -> None:
    joints = [joint for joint in description.joints if joint.moves]
    model.armature[6:] = [joint.rotor or rotor for joint in joints]
    model.damping[6:] = [joint.damping for joint in joints]
    model.friction[6:] = [joint.friction for joint in joints]
    model.lowerPositionLimit[7:], model.upperPositionLimit[7:] = limits.lower, limits.upper
    model.effortLimit[6:], model.velocityLimit[6:] = limits.effort, limits.velocity
