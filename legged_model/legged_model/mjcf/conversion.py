"""An MJCF file as a URDF, with what a URDF cannot say. It runs under `read_confined`.

Each body becomes a link with the same name and frame, and each joint keeps its name, its zero and
its direction. So commands for the URDF suit the maker's model as they are.
"""

import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import mujoco
import numpy as np
import pinocchio as pin

from legged_model.arrays import GRAVITY, Array
from legged_model.description.elements import add_inertial, numbers_text, set_origin
from legged_model.description.files import xml_text
from legged_model.description.poses import standing_names
from legged_model.description.tree import joint_motion
from legged_model.errors import InputError, listed
from legged_model.mjcf.motors import Motors, joint_motors, tied_bodies
from legged_model.mjcf.reading import (
    mesh_files,
    mesh_name,
    read_spec,
    robot_body,
    shapes_mass,
    shrink_meshes,
)
from legged_model.mjcf.shapes import MeshFile, add_geom, pose_of

HINGE, SLIDE = int(mujoco.mjtJoint.mjJNT_HINGE), int(mujoco.mjtJoint.mjJNT_SLIDE)
INERTIAL_SENSORS = (mujoco.mjtSensor.mjSENS_GYRO, mujoco.mjtSensor.mjSENS_ACCELEROMETER)


def read(path: Path) -> dict[str, Any]:
    """The URDF's text, with warnings and the fields of `Description` that it does not hold."""
    try:
        spec = read_spec(path)
        root = robot_body(spec, path)
        _check_units(spec, path)
        geoms = _geoms(spec, root, path)
        spec.compiler.fusestatic = spec.compiler.discardvisual = False
        model = spec.compile()
    except InputError:
        raise
    except ValueError as error:
        if "allocat" in str(error):
            raise MemoryError from None
        raise InputError(f"MuJoCo cannot load {path}: {' '.join(str(error).split())}") from None
    motors, key = joint_motors(model), _standing_key(model)
    writer = _Writer(model, motors, model.qpos0 if key is None else key)
    for body in np.flatnonzero(model.body_rootid == root.id).tolist():
        writer.add_body(body)
    for geom, mesh, collides in geoms:
        add_geom(writer.links[geom.parent.name], model, geom.id, mesh, collides)
    for site in _imu_sites(model):
        writer.add_imu(site)
    warnings = []
    if writer.rigid:
        warnings.append(f"{listed('joint', writer.rigid)}: no actuator drives it; made rigid")
    if sprung := [model.tendon(i).name or str(i) for i in np.flatnonzero(model.tendon_stiffness)]:
        warnings.append(f"{listed('tendon', sprung)}: its spring is left out; put it on a joint")
    posed = [] if key is None else writer.moving
    return {
        "urdf": xml_text(writer.robot),
        "warnings": warnings,
        "driven": writer.moving,
        "pose": {name: writer.positions[model.joint(name).qposadr[0]] for name in posed},
        "loops": tied_bodies(model, motors),
    }


def _check_units(spec: mujoco.MjSpec, path: Path) -> None:
    if (gravity := np.linalg.norm(spec.option.gravity)) > 3 * GRAVITY:
        raise InputError(f"{path} has a gravity of {gravity:g}; write it in metres and kilograms")


def _geoms(
    spec: mujoco.MjSpec, root: mujoco.MjsBody, path: Path
) -> list[tuple[mujoco.MjsGeom, MeshFile | None, bool]]:
    """Each of the robot's, with its mesh and whether it collides. Few meshes stay in `spec`."""
    files, stored = mesh_files(spec, path), {}
    for mesh in spec.meshes:
        if (name := mesh_name(mesh)) in files:
            T_geom_file = pose_of(mesh.refpos * mesh.scale, mesh.refquat).inverse()
            file = files[name] or path.parent / spec.meshdir / mesh.file
            stored[name] = MeshFile(file, np.array(mesh.scale), T_geom_file)
    geoms, needless = [], []
    for geom in root.find_all("geom"):
        is_mesh = geom.type == mujoco.mjtGeom.mjGEOM_MESH
        is_absent = geom.meshname in files and not files[geom.meshname]
        file = stored.get(geom.meshname) if is_mesh or is_absent else None
        geoms.append((geom, file, bool(geom.contype or geom.conaffinity)))
        if file and not shapes_mass(geom, spec):
            needless.append(geom)
        elif file and is_absent:
            raise InputError(
                f"there is no mesh {file.path}, from which body {geom.parent.name!r} has its mass; "
                "put the file there, or give the body an <inertial>"
            )
    shrink_meshes(spec, needless)
    return geoms


def _standing_key(model: mujoco.MjModel) -> Array | None:
    names = [model.key(key).name for key in range(model.nkey)]
    chosen = ["home"] if "home" in names else standing_names(names)
    return np.array(model.key(chosen[0]).qpos) if chosen else None


def _imu_sites(model: mujoco.MjModel) -> list[int]:
    sensed = model.sensor_objid[np.isin(model.sensor_type, [int(s) for s in INERTIAL_SENSORS])]
    named = [s for s in range(model.nsite) if re.search("(?i)(?<![a-z])imu", model.site(s).name)]
    return list(dict.fromkeys(sensed.tolist() or named))


class _Writer:
    """Builds `robot`, a body at a time from the root. A passive joint is fixed at `positions`."""

    def __init__(self, model: mujoco.MjModel, motors: Motors, positions: Array) -> None:
        self._model, self._motors, self.positions = model, motors, positions
        self.robot = Element("robot", name=model.names.partition(b"\0")[0].decode())
        self.links: dict[str, Element] = {}
        self.moving: list[str] = []
        self.rigid: list[str] = []

    def add_body(self, number: int) -> None:
        """The root's own joints only set it free."""
        model, body = self._model, self._model.body(number)
        if body.parentid[0]:
            parent, pose = model.body(body.parentid[0]).name, pose_of(body.pos, body.quat)
            joints = range(body.jntadr[0], body.jntadr[0] + body.jntnum[0])
            for joint in joints:
                # A URDF's link has one joint, at its origin, so others need links between.
                is_own = joint == joints[-1] and not model.jnt_pos[joint].any()
                child = body.name if is_own else self._new_link(f"{model.joint(joint).name}_link")
                anchor = pin.SE3(np.eye(3), model.jnt_pos[joint])
                self._add_joint(joint, parent, child, pose * anchor)
                parent, pose = child, anchor.inverse()
            if parent != body.name:
                self._join(self._new_name(f"{body.name}_mount"), parent, body.name, pose)
        link = self.links[body.name] = SubElement(self.robot, "link", name=body.name)
        if body.mass[0] > 0:
            axes = pose_of(body.ipos, body.iquat).rotation
            add_inertial(link, body.mass[0], body.ipos, axes @ np.diag(body.inertia) @ axes.T)

    def add_imu(self, number: int) -> None:
        """A link at the site, with Gazebo's sensor as the mark of an IMU."""
        site = self._model.site(number)
        if (parent := self._model.body(site.bodyid[0]).name) in self.links:
            link = self._new_link(site.name or "imu")
            self._join(self._new_name(f"{link}_mount"), parent, link, pose_of(site.pos, site.quat))
            gazebo = SubElement(self.robot, "gazebo", reference=link)
            SubElement(gazebo, "sensor", name=link, type="imu")

    def _add_joint(self, number: int, parent: str, child: str, pose: pin.SE3) -> None:
        joint, motors = self._model.joint(number), self._motors
        kind, address = joint.type[0], joint.qposadr[0]
        if kind not in (HINGE, SLIDE):
            if motors.driven[number]:
                raise InputError(f"joint {joint.name!r} is a ball joint; write it as three hinges")
            self.rigid.append(joint.name)
            self._join(joint.name, parent, child, pose)
            return
        # The body is written as it lies at the joint's `ref`.
        move = (0.0 if motors.driven[number] else self.positions[address]) - joint.qpos0[0]
        at_zero = pose * joint_motion(joint.axis, move, kind == SLIDE)
        element = self._join(joint.name, parent, child, at_zero)
        if not motors.driven[number]:
            self.rigid.append(joint.name)
            return
        self.moving.append(joint.name)
        turning = "revolute" if joint.limited[0] else "continuous"
        element.set("type", "prismatic" if kind == SLIDE else turning)
        SubElement(element, "axis", xyz=numbers_text(joint.axis))
        limits = {"effort": np.nan_to_num(motors.effort[number], posinf=0.0), "velocity": 0.0}
        limits |= dict(zip(("lower", "upper"), joint.range)) if joint.limited[0] else {}
        losses = {"damping": motors.damping, "friction": motors.friction, "armature": motors.rotor}
        SubElement(element, "limit", {key: numbers_text(value) for key, value in limits.items()})
        dynamics = {key: values[number] for key, values in losses.items()}
        if joint.stiffness[0] > 0:  # under SDF's names, as URDF has none
            dynamics["spring_stiffness"] = joint.stiffness[0]
            dynamics["spring_reference"] = joint.qpos_spring[0]
        SubElement(element, "dynamics", {k: numbers_text(v) for k, v in dynamics.items()})

    def _join(self, name: str, parent: str, child: str, pose: pin.SE3) -> Element:
        element = SubElement(self.robot, "joint", name=name, type="fixed")
        SubElement(element, "parent", link=parent)
        SubElement(element, "child", link=child)
        set_origin(element, pose)
        return element

    def _new_link(self, wish: str) -> str:
        name = self._new_name(wish)
        self.links[name] = SubElement(self.robot, "link", name=name)
        return name

    def _new_name(self, wish: str) -> str:
        kinds = (mujoco.mjtObj.mjOBJ_BODY, mujoco.mjtObj.mjOBJ_JOINT)
        is_taken = any(mujoco.mj_name2id(self._model, kind, wish) >= 0 for kind in kinds)
        return self._new_name(f"{wish}_") if is_taken or wish in self.links else wish
