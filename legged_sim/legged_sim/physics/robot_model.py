"""A robot in MuJoCo: the URDF as written, with the collision shapes that `load_robot` found."""

import xml.etree.ElementTree as ET

import mujoco
import numpy as np
import pinocchio as pin

from legged_model.arrays import GRAVITY, Array
from legged_model.robot import Robot
from legged_sim.conditions import PAYLOAD_GYRATION, Conditions

TIMESTEP = 0.001  # s
PLACEHOLDER_VELOCITY = 1.0  # rad/s: a lower limit is not meant
LEAST_MASS = 1e-7  # of the robot's mass: MuJoCo needs some in every moving link
LEAST_INERTIA = 1e-9  # m L²
FRICTION_HARDNESS = 10.0  # MuJoCo's impratio: a loaded foot must not creep
ROBOT_BIT = 1  # of contype: the robot's shapes hit the ground's, and never each other
BODY_SITE, IMU_SITE = "legged/body", "legged/imu"
GEOMS = {
    "sphere": mujoco.mjtGeom.mjGEOM_SPHERE,
    "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER,
    "box": mujoco.mjtGeom.mjGEOM_BOX,
    "mesh": mujoco.mjtGeom.mjGEOM_MESH,
}


def robot_spec(robot: Robot, conditions: Conditions, random: np.random.Generator) -> mujoco.MjSpec:
    """Actuators are in joint order. Sensors: gyro, accelerometer, then true velocities."""
    spec = mujoco.MjSpec.from_string(_bare_urdf(robot))
    compiler, option = spec.compiler, spec.option
    compiler.balanceinertia, compiler.fusestatic, compiler.discardvisual = True, False, False
    compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_FALSE
    compiler.boundmass = LEAST_MASS * robot.mass
    compiler.boundinertia = LEAST_INERTIA * robot.mass * robot.leg_length**2
    option.timestep, option.gravity = TIMESTEP, [0, 0, -GRAVITY]
    option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    option.cone, option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, FRICTION_HARDNESS
    spec.worldbody.first_body().add_freejoint()
    _add_actuators(spec, robot, conditions)
    _add_shapes(spec, robot, conditions.friction)
    _add_sensors(spec, robot)
    _change_masses(spec, robot, conditions, random)
    return spec


def drive_limits(robot: Robot) -> tuple[Array, Array]:
    """The URDF's effort and velocity limits, infinite where it has a placeholder."""
    joints = {joint.get("name"): joint for joint in ET.fromstring(robot.urdf).findall("joint")}
    limits = [joints[name].find("limit") for name in robot.joint_names]
    effort, velocity = (
        np.array([0.0 if limit is None else float(limit.get(key, 0)) for limit in limits])
        for key in ("effort", "velocity")
    )
    return (
        np.where(effort > 0, effort, np.inf),
        np.where(velocity >= PLACEHOLDER_VELOCITY, velocity, np.inf),
    )


def foot_site(leg: int) -> str:
    """The name of the site at a leg's `Leg.frame`."""
    return f"legged/foot{leg}"


def _bare_urdf(robot: Robot) -> str:
    """Links and joints alone. The robot is cut loose from any `world`; passive joints lock."""
    source, bare = ET.fromstring(robot.urdf), ET.Element("robot", name="robot")
    for link in source.findall("link"):
        if link.get("name") != "world":
            kept = ET.SubElement(bare, "link", name=link.attrib["name"])
            kept.extend(_physical(inertial) for inertial in link.findall("inertial")[:1])
    for joint in source.findall("joint"):
        if joint.find("parent[@link='world']") is None:
            driven = joint.get("name") in robot.joint_names
            kept = ET.SubElement(bare, "joint", joint.attrib)
            if not driven:
                kept.set("type", "fixed")
            tags = ("parent", "child", "origin", *(("axis", "limit", "dynamics") if driven else ()))
            kept.extend(child for child in joint if child.tag in tags)
            for limit in kept.findall("limit"):
                lower, upper = limit.get("lower", "0"), limit.get("upper", "0")
                limit.attrib = {"lower": lower, "upper": upper}
                if float(lower) >= float(upper) or joint.get("type") == "continuous":
                    kept.remove(limit)
    return ET.tostring(bare, encoding="unicode")


def _physical(inertial: ET.Element) -> ET.Element:
    """MuJoCo refuses an inertia with a principal moment of zero or less, so raise it a little."""
    inertia = inertial.find("inertia")
    if inertia is None:
        inertia = ET.SubElement(inertial, "inertia")
    keys = [["ixx", "ixy", "ixz"], ["ixy", "iyy", "iyz"], ["ixz", "iyz", "izz"]]
    moments, axes = np.linalg.eigh([[float(inertia.get(key, 0)) for key in row] for row in keys])
    matrix = axes @ np.diag(np.maximum(moments, 1e-12)) @ axes.T
    inertia.attrib = {keys[i][j]: repr(float(matrix[i, j])) for i in range(3) for j in range(3)}
    return inertial


def _placement(transform: pin.SE3) -> dict[str, Array]:
    x, y, z, w = pin.Quaternion(transform.rotation).coeffs()
    return {"pos": transform.translation, "quat": np.array([w, x, y, z])}


def _add_actuators(spec: mujoco.MjSpec, robot: Robot, conditions: Conditions) -> None:
    for name, rotor in zip(robot.joint_names, robot.model.armature[6:], strict=True):
        spec.joint(name).armature = conditions.rotor_inertia * rotor
        spec.add_actuator(
            target=name,
            trntype=mujoco.mjtTrn.mjTRN_JOINT,
            biastype=mujoco.mjtBias.mjBIAS_AFFINE,
            forcelimited=mujoco.mjtLimited.mjLIMITED_TRUE,
            forcerange=[-1, 1],
        )


def _add_shapes(spec: mujoco.MjSpec, robot: Robot, friction: float) -> None:
    for number, shape in enumerate(robot.shapes):
        geom = spec.body(shape.link).add_geom(
            type=GEOMS[shape.kind],
            contype=ROBOT_BIT,
            conaffinity=0,
            **_placement(shape.T_link_shape),
        )
        geom.friction[0] = friction
        geom.size[: len(shape.size)] = shape.size
        if shape.vertices is not None:
            geom.meshname = f"hull{number}"
            spec.add_mesh(name=geom.meshname, uservert=shape.vertices.ravel())


def _add_sensors(spec: mujoco.MjSpec, robot: Robot) -> None:
    base = spec.body(robot.base_link)
    base.add_site(name=BODY_SITE, **_placement(robot.T_body_base.inverse()))
    spec.body(robot.imu_link).add_site(name=IMU_SITE)
    for number, leg in enumerate(robot.legs):
        frame = robot.model.frames[leg.frame]
        link = spec.joint(robot.model.names[frame.parentJoint]).parent
        link.add_site(name=foot_site(number), **_placement(frame.placement))
    kinds = mujoco.mjtSensor
    for kind, site in (
        (kinds.mjSENS_GYRO, IMU_SITE),
        (kinds.mjSENS_ACCELEROMETER, IMU_SITE),
        (kinds.mjSENS_FRAMELINVEL, BODY_SITE),
        (kinds.mjSENS_FRAMEANGVEL, BODY_SITE),
    ):
        spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=site)


def _change_masses(
    spec: mujoco.MjSpec, robot: Robot, conditions: Conditions, random: np.random.Generator
) -> None:
    for body in spec.bodies[1:]:
        factor = 1 + conditions.mass_error * random.uniform(-1, 1)
        body.mass *= factor
        body.fullinertia, body.inertia = body.fullinertia * factor, body.inertia * factor
    offset = np.array([conditions.com_offset_x, conditions.com_offset_y, 0.0])
    if offset.any():
        _shift_trunk_mass(spec, robot, offset)
    if conditions.payload:
        mass = conditions.payload * robot.mass
        spec.body(robot.base_link).add_body(
            pos=robot.T_body_base.actInv(np.array([0, 0, conditions.payload_height])),
            mass=mass,
            ipos=np.zeros(3),
            inertia=np.full(3, mass * (PAYLOAD_GYRATION * robot.leg_length) ** 2),
            explicitinertial=True,
        )


def _shift_trunk_mass(spec: mujoco.MjSpec, robot: Robot, offset: Array) -> None:
    """Move the mass of the trunk's links so that the whole robot's centre moves by `offset`."""
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    trunk = np.flatnonzero(model.body_weldid == model.body(robot.base_link).weldid)
    shift = data.site(BODY_SITE).xmat.reshape(3, 3) @ offset
    shift *= model.body_mass.sum() / model.body_mass[trunk].sum()
    for link in trunk:
        local_shift = data.xmat[link].reshape(3, 3).T @ shift
        spec.body(model.body(link).name).ipos = model.body_ipos[link] + local_shift
