"""A robot as an SDF model: one link for each rigid body, and the shapes that `load_robot` found.

Gazebo starts every joint at zero, so the model is posed at the stance, and its joint angles are
offsets from the stance. The trunk's frame is the body frame.
"""

import math
from pathlib import Path

import numpy as np
import pinocchio as pin
import trimesh

from legged_model.arrays import Array
from legged_model.description.elements import MOMENTS
from legged_model.description.rigid_bodies import TRUNK
from legged_model.kinematics.forward import configuration, link_frame, posed
from legged_model.robot import Robot
from legged_sim.conditions import PAYLOAD_GYRATION, Conditions
from legged_sim.gazebo.sdf import Element, add, add_solid, add_system, primitive, saved_mesh

TRUNK_LINK = "legged_trunk"
LEAST_MASS = 1e-4  # of the robot's mass: Gazebo needs some in every link
LEAST_GYRATION = 0.01  # L
GREY = 0.8
POSES = {"publish_link_pose": 0, "publish_model_pose": 1, "publish_nested_model_pose": 1}
TIMESTEPS = (1_000_000, 500_000, 250_000, 125_000)  # ns
STABLE_DECAY = 1.5  # a step's share of the fastest decay; from 2 on, explicit damping diverges


class GazeboModel:
    """A robot for Gazebo. `model` has the inertias that the conditions give it, rotors included."""

    def __init__(self, robot: Robot, conditions: Conditions, random: np.random.Generator) -> None:
        self._robot, self._friction = robot, conditions.friction
        self.model = model = pin.Model(robot.model)
        data = posed(robot)
        self._placements = [pin.SE3(each) for each in data.oMi]
        self._motions = np.array(
            [pin.getJointJacobian(model, data, j, pin.LOCAL)[:, j + 4] for j in self._joints()]
        )
        rotors = [0.0, *(conditions.rotor_inertia * model.armature[6:])]
        axes = [np.zeros(3), *self._motions[:, 3:]]
        bodies = zip(_loaded_inertias(robot, conditions, random), rotors, axes, strict=True)
        for joint, body in enumerate(bodies, TRUNK):
            model.inertias[joint] = self._with_rotor(*body)
        model.armature[:] = 0.0
        self._inertia = np.array(pin.crba(model, model.createData(), configuration(robot.stance)))

    def timestep(self, kd: Array, longest: float = math.inf) -> int:
        """In ns, and at most `longest` s. Gazebo's PID is explicit, so damping bounds it."""
        mobility = np.linalg.inv(self._inertia)[6:, 6:]
        longest = min(longest, STABLE_DECAY / np.abs(np.linalg.eigvals(mobility * kd)).max())
        return next((each for each in TIMESTEPS if each <= round(1e9 * longest)), TIMESTEPS[-1])

    def add_to(
        self, root: Element, name: str, pose: pin.SE3, gains: tuple[Array, Array], folder: Path
    ) -> None:
        """Write the model into `root`, with its body frame at `pose`. `gains` are kp and kd."""
        robot = self._robot
        element = add(root, "model", {"pose": pose}, name=name, canonical_link=TRUNK_LINK)
        links = {joint: self._add_link(element, joint) for joint in (TRUNK, *self._joints())}
        for joint in self._joints():
            self._add_joint(element, joint)
        for shape in robot.shapes:
            frame = link_frame(robot, shape.link)
            if shape.vertices is None:
                geometry = primitive(shape.kind, shape.size)
            else:
                geometry = saved_mesh(trimesh.convex.convex_hull(shape.vertices), folder)
            placement = frame.placement * shape.T_link_shape
            add_solid(links[frame.parentJoint], placement, geometry, self._friction, GREY)
        imu = {"pose": robot.T_body_imu, "always_on": 1, "topic": f"/model/{name}/imu"}
        add(links[TRUNK], "sensor", imu, name="imu", type="imu")
        add_system(element, "PosePublisher", POSES)
        add_system(element, "JointStatePublisher", {"topic": f"/model/{name}/joint_states"})
        controller = add_system(element, "JointTrajectoryController")
        for values in zip(joint_names(robot), *gains, strict=True):
            for tag, value in zip(("joint_name", "position_p_gain", "velocity_p_gain"), values):
                add(controller, tag, value)

    def _joints(self) -> range:
        return range(TRUNK + 1, self.model.njoints)

    def _with_rotor(self, body: pin.Inertia, rotor: float, axis: Array) -> pin.Inertia:
        """SDF has no rotor inertia, so the link carries it, as a disc about the joint's axis."""
        mass = max(body.mass, LEAST_MASS * self._robot.mass)
        moments, axes = np.linalg.eigh(body.inertia)
        moments = np.maximum(moments, mass * (LEAST_GYRATION * self._robot.leg_length) ** 2)
        moments[0] = max(moments[0], 1.001 * moments[2] - moments[1])  # or SDF refuses them
        disc = rotor * (np.eye(3) + np.outer(axis, axis)) / 2 * axis.any()
        inertia = axes @ np.diag(moments) @ axes.T + disc
        return pin.Inertia(mass, body.lever, (inertia + inertia.T) / 2)

    def _add_link(self, element: Element, joint: int) -> Element:
        body = self.model.inertias[joint]
        inertial = {
            "pose": pin.SE3(np.eye(3), body.lever),
            "mass": body.mass,
            "inertia": {key: body.inertia[index] for key, index in MOMENTS.items()},
        }
        content = {"pose": self._placements[joint], "inertial": inertial}
        return add(element, "link", content, name=_link_name(joint))

    def _add_joint(self, element: Element, joint: int) -> None:
        robot, model, i = self._robot, self.model, joint - TRUNK - 1
        limits, (slide, turn) = robot.limits, self._motions[i].reshape(2, 3)
        dynamics = {"damping": model.damping[6 + i], "friction": model.friction[6 + i]}
        if robot.springs:
            dynamics["spring_stiffness"] = robot.springs.stiffness[i]
            dynamics["spring_reference"] = robot.springs.reference[i] - robot.stance[i]
        axis = {
            "xyz": slide + turn,
            "limit": {
                "lower": min(limits.lower[i] - robot.stance[i], 0.0),
                "upper": max(limits.upper[i] - robot.stance[i], 0.0),
                "effort": limits.effort[i],
                "velocity": limits.velocity[i],
            },
            "dynamics": dynamics,
        }
        links = {"parent": _link_name(model.parents[joint]), "child": _link_name(joint)}
        kind = "revolute" if turn.any() else "prismatic"
        add(element, "joint", links | {"axis": axis}, name=joint_names(robot)[i], type=kind)


def joint_names(robot: Robot) -> list[str]:
    """Numbered, because SDF forbids names that URDF allows."""
    return [f"joint_{number}" for number in range(len(robot.joint_names))]


def _link_name(joint: int) -> str:
    return TRUNK_LINK if joint == TRUNK else f"link_{joint - TRUNK - 1}"


def _loaded_inertias(
    robot: Robot, conditions: Conditions, random: np.random.Generator
) -> list[pin.Inertia]:
    """As the conditions make them: the trunk's, then one for each joint."""
    bodies = []
    for body in list(robot.model.inertias)[TRUNK:]:
        factor = 1 + conditions.mass_error * random.uniform(-1, 1)
        bodies.append(pin.Inertia(factor * body.mass, body.lever, factor * body.inertia))
    trunk, offset = bodies[0], np.array([conditions.com_offset_x, conditions.com_offset_y, 0.0])
    if offset.any():
        trunk.lever = trunk.lever + offset * sum(body.mass for body in bodies) / trunk.mass
    if mass := conditions.payload * robot.mass:
        inertia = mass * (PAYLOAD_GYRATION * robot.leg_length) ** 2 * np.eye(3)
        bodies[0] = trunk + pin.Inertia(mass, np.array([0, 0, conditions.payload_height]), inertia)
    return bodies
