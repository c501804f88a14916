"""A robot in MuJoCo, from its URDF or its maker's MJCF file, as the conditions make it."""

import mujoco
import numpy as np
import pinocchio as pin

from legged_model.arrays import GRAVITY
from legged_model.description.formats import is_mjcf
from legged_model.kinematics.forward import link_frame, posed
from legged_model.robot import Robot
from legged_sim.conditions import PAYLOAD_GYRATION, Conditions
from legged_sim.physics.mjcf import maker_spec, standing
from legged_sim.physics.urdf import placement, urdf_spec
from legged_sim.servos import SERVOS

TIMESTEP = 0.001  # s
FRICTION_HARDNESS = 10.0  # MuJoCo's impratio: a loaded foot must not creep
GROUND_BIT = 1 << 30  # of contype: the shape hits the ground. Makers use the lowest bits.
BODY_SITE, IMU_SITE = "legged/body", "legged/imu"
GEAR_TEETH = {"solref_limit": [2 * TIMESTEP, 1], "solimp_limit": [0.99, 0.999, 1e-3, 0.5, 2]}


def robot_spec(robot: Robot, conditions: Conditions, random: np.random.Generator) -> mujoco.MjSpec:
    """Actuators are in joint order. Sensors: gyro, accelerometer, then true velocities."""
    as_written = conditions.as_written
    mjcf = conditions.mjcf or (str(robot.source) if as_written and is_mjcf(robot.source) else "")
    spec, T_body_root = maker_spec(robot, mjcf) if mjcf else urdf_spec(robot, as_written)
    spec.compiler.fusestatic = False
    _set_options(spec.option)
    _set_contacts(spec, conditions)
    model = spec.compile()
    at_stance = standing(robot, model, T_body_root)
    _add_sensors(spec, robot, at_stance)
    if conditions.self_collision and not mjcf:
        _exclude_overlaps(spec, model, at_stance)
    _change_masses(spec, conditions, random, model, at_stance)
    if conditions.payload:
        mass = conditions.payload * robot.mass
        spec.worldbody.first_body().add_body(
            pos=T_body_root.actInv(np.array([0, 0, conditions.payload_height])),
            mass=mass,
            ipos=np.zeros(3),
            inertia=np.full(3, mass * (PAYLOAD_GYRATION * robot.leg_length) ** 2),
            explicitinertial=True,
        )
    _add_drives(spec, robot, conditions)
    if not (mjcf and as_written):
        _add_springs(spec, robot)
    return spec


def foot_site(leg: int) -> str:
    """The name of the site at a leg's `Leg.frame`."""
    return f"legged/foot{leg}"


def _set_options(option: mujoco.MjOption) -> None:
    """Ours for every robot: a maker's are often cut down for training."""
    usual = mujoco.MjSpec().option
    for name in ("solver", "iterations", "ls_iterations", "tolerance", "disableflags"):
        setattr(option, name, getattr(usual, name))
    option.timestep, option.gravity = TIMESTEP, [0, 0, -GRAVITY]
    option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    option.cone, option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, FRICTION_HARDNESS


def _set_contacts(spec: mujoco.MjSpec, conditions: Conditions) -> None:
    """A shape with a priority states its own friction, which only a slipperier floor lowers."""
    for geom in spec.geoms:
        if geom.contype or geom.conaffinity:
            geom.contype = GROUND_BIT | geom.contype * conditions.self_collision
            geom.conaffinity *= conditions.self_collision
            own = geom.friction[0] if geom.priority > 0 else np.inf
            geom.friction[0] = min(own, conditions.friction)


def _exclude_overlaps(spec: mujoco.MjSpec, model: mujoco.MjModel, at_stance: mujoco.MjData) -> None:
    """A URDF does not say which links may overlap, so those that do at the stance may."""
    mujoco.mj_collision(model, at_stance)
    for pair in {tuple(sorted(model.geom_bodyid[geoms])) for geoms in at_stance.contact.geom}:
        first, second = (model.body(body).name for body in pair)
        spec.add_exclude(bodyname1=first, bodyname2=second)


def _add_drives(spec: mujoco.MjSpec, robot: Robot, conditions: Conditions) -> None:
    servo = SERVOS.get(conditions.servo)
    backlash = max(conditions.backlash, servo.backlash if servo else 0.0)
    for name, rotor in zip(robot.joint_names, robot.model.armature[6:], strict=True):
        joint = spec.joint(name)
        if backlash and not joint.armature:  # the motor's side of the play needs some inertia
            joint.armature = rotor
        if servo:
            joint.armature, joint.frictionloss = servo.rotor_inertia, servo.dry_friction
            joint.damping = np.eye(np.size(joint.damping))[0].squeeze() * servo.viscous_friction
        joint.armature *= conditions.rotor_inertia
        motor = spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        motor.set_to_motor()  # whatever the maker's defaults say
        motor.biastype, motor.gear[0] = mujoco.mjtBias.mjBIAS_AFFINE, 1.0
        motor.ctrllimited, motor.inheritrange = mujoco.mjtLimited.mjLIMITED_FALSE, 0.0
        motor.forcelimited, motor.forcerange = mujoco.mjtLimited.mjLIMITED_TRUE, [-1, 1]
        if backlash and joint.type == mujoco.mjtJoint.mjJNT_HINGE:
            play = np.degrees(backlash) if spec.compiler.degree else backlash
            gap = joint.parent.add_joint(  # between the motor and the link
                name=f"legged/play/{name}", pos=joint.pos, axis=joint.axis, **GEAR_TEETH
            )
            gap.limited, gap.range = mujoco.mjtLimited.mjLIMITED_TRUE, [-play, play]
            gap.armature = gap.frictionloss = gap.ref = 0.0
            gap.damping, gap.stiffness = 0 * gap.damping, 0 * gap.stiffness


def _add_springs(spec: mujoco.MjSpec, robot: Robot) -> None:
    """A maker's model keeps a spring of its own where nothing else is stated."""
    for joint in map(spec.joint, robot.unsprung):
        joint.stiffness = 0 * joint.stiffness
    if not (springs := robot.springs):
        return
    for index in np.flatnonzero(springs.stiffness).tolist():
        joint, reference = spec.joint(robot.joint_names[index]), springs.reference[index]
        in_degrees = spec.compiler.degree and joint.type == mujoco.mjtJoint.mjJNT_HINGE
        joint.stiffness = np.eye(np.size(joint.stiffness))[0].squeeze() * springs.stiffness[index]
        joint.springref = np.degrees(reference) if in_degrees else reference


def _add_sensors(spec: mujoco.MjSpec, robot: Robot, at_stance: mujoco.MjData) -> None:
    # By the number of the joint in `Robot.model` that carries each. An edit clears the ids.
    links = [0, 1, *(spec.joint(name).parent.id for name in robot.joint_names)]
    sites = {
        BODY_SITE: (1, pin.SE3.Identity()),
        IMU_SITE: (link_frame(robot, robot.imu_link).parentJoint, robot.T_body_imu),
    }
    ours = posed(robot)
    for number, leg in enumerate(robot.legs):
        sites[foot_site(number)] = (robot.model.frames[leg.frame].parentJoint, ours.oMf[leg.frame])
    for name, (joint, T_body_site) in sites.items():
        link = links[joint]
        T_body_link = pin.SE3(at_stance.xmat[link].reshape(3, 3), at_stance.xpos[link])
        spec.bodies[link].add_site(name=name, **placement(T_body_link.actInv(T_body_site)))
    kinds = mujoco.mjtSensor
    for kind, site in (
        (kinds.mjSENS_GYRO, IMU_SITE),
        (kinds.mjSENS_ACCELEROMETER, IMU_SITE),
        (kinds.mjSENS_FRAMELINVEL, BODY_SITE),
        (kinds.mjSENS_FRAMEANGVEL, BODY_SITE),
    ):
        spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=site)


def _change_masses(
    spec: mujoco.MjSpec,
    conditions: Conditions,
    random: np.random.Generator,
    model: mujoco.MjModel,
    at_stance: mujoco.MjData,
) -> None:
    """The trunk's links move by as much as shifts the whole robot's centre by the offset."""
    masses, bodies = model.body_mass.copy(), spec.bodies
    for number, body in enumerate(bodies[1:], 1):
        factor = 1 + conditions.mass_error * random.uniform(-1, 1)
        body.mass, masses[number] = body.mass * factor, masses[number] * factor
        body.fullinertia, body.inertia = body.fullinertia * factor, body.inertia * factor
    trunk = np.flatnonzero(model.body_weldid == 1)
    shift = np.array([conditions.com_offset_x, conditions.com_offset_y, 0.0])
    shift *= masses.sum() / masses[trunk].sum()
    for link in trunk if shift.any() else ():
        bodies[link].ipos = model.body_ipos[link] + at_stance.xmat[link].reshape(3, 3).T @ shift
