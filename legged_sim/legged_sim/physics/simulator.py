"""The simulator that runs MuJoCo."""

import logging

import mujoco
import numpy as np
import pinocchio as pin

from legged_balance.signals import JointCommand, Sensors
from legged_balance.whole_body.gains import holding_gains
from legged_gait.limits.outline import outline
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Indices, Rotation, Vector3
from legged_model.errors import InputError
from legged_model.numerics.small_matrices import cross
from legged_model.terrain.queries import height_below
from legged_sim.common.dynamic import DynamicSimulator
from legged_sim.common.interface import Setup, Truth, is_standing, trunk_truth
from legged_sim.common.start import start_position
from legged_sim.physics import drop
from legged_sim.physics.contacts import GROUND, LIMB, TRUNK, sum_contacts
from legged_sim.physics.drives import Drives
from legged_sim.physics.robot_model import BODY_SITE, TIMESTEP, foot_site, robot_spec
from legged_sim.physics.scene import Scene

ROOM = 1.3  # times the span of the robot: the ground within this of its root is in the model
DROP = 0.2  # L: how far a robot that is `dropped` falls
DROP_TIME = 12.0  # in sqrt(L / g): for that, and to come to rest
ROOT = 1  # the number of the floating body


class MujocoSimulator(DynamicSimulator):
    """A `Simulator` whose `model` and `data` are MuJoCo's."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        robot, conditions = setup.robot, setup.conditions
        # Left to itself, MuJoCo prints to standard output and drops a log in the user's folder.
        mujoco.set_mju_user_warning(logging.getLogger("mujoco").warning)
        legs = max(float(np.linalg.norm(leg.hip)) + leg.reach for leg in robot.legs)
        span = max(legs, outline(robot).radius, outline(robot).height - robot.com_height)
        span += float(np.linalg.norm(robot.T_body_base.translation))
        try:
            spec = robot_spec(robot, conditions, self._random)
            self._scene = Scene(spec, self.terrain, conditions.friction, ROOM * span)
            self.model = model = spec.compile()
        except InputError:
            raise
        except ValueError as error:
            source = conditions.mjcf or robot.name
            raise InputError(f"MuJoCo cannot load {source}: {error}".strip()) from error
        self.data, self._mass = mujoco.MjData(model), model.body_subtreemass[ROOT]
        self._drives = Drives(robot, conditions, model, self.data)
        self._angles, self._body = self._drives.angles, model.site(BODY_SITE).id
        self._dofs = model.jnt_dofadr[model.actuator_trnid[:, 0]]
        self._feet = np.array([model.site(foot_site(leg)).id for leg in range(len(robot.legs))])
        self._radii = np.outer(robot.foot_radii, (0, 0, 1))
        self._roles = self._geom_roles()
        self.reset()

    def reset(self) -> None:
        """See `Simulator.reset`."""
        model, data, robot = self.model, self.data, self._robot
        mujoco.mj_resetData(model, data)
        start = start_position(robot, self._ground, self._conditions)
        start[2] += self._conditions.drop_height
        self.place(start, np.eye(3), robot.stance)
        super().reset()
        self._touched_wall = False
        self._drives.start(self._servo(robot.stance))
        if self._conditions.dropped != "none":
            self._drop(start)
        mujoco.mj_forward(model, data)

    def place(self, position: Vector3, rotation: Rotation, joints: Array) -> Array:
        """Put the body frame and the joints somewhere. Returns where each foot's frame then is."""
        model, data = self.model, self.data
        data.qpos[:7], data.qpos[self._angles] = (0, 0, 0, 1, 0, 0, 0), joints
        mujoco.mj_kinematics(model, data)
        T_root_body = pin.SE3(data.site_xmat[self._body].reshape(3, 3), data.site_xpos[self._body])
        root = pin.SE3ToXYZQUAT(pin.SE3(rotation, position) * T_root_body.inverse())
        data.qpos[:3], data.qpos[3:7] = root[:3], np.roll(root[3:], 1)
        self._tile = np.zeros(3)  # where, in the map, the physics has its origin
        self._keep_in_scene()
        mujoco.mj_kinematics(model, data)
        return np.asarray(data.site_xpos[self._feet] + self._tile)

    def deepest_intrusion(self) -> float:
        """How many metres the deepest shape is in the ground, as `place` has left the robot."""
        mujoco.mj_collision(self.model, self.data)
        return float(-self.data.contact.dist.min(initial=0.0))

    def sense(self) -> Sensors:
        """See `Simulator.sense`."""
        data = self.data
        values = (data.sensordata[:6], data.qpos[self._angles], self._drives.velocities)
        contacts = None if self._conditions.foot_sensors == "none" else self._contacts()[0] > 0
        return self._sensors.read(self._ticks * self._tick, np.concatenate(values), contacts)

    def advance(self, command: JointCommand | None, plan: GaitPlan | None = None) -> None:
        """See `Simulator.advance`."""
        if arrived := self._transmit(command):
            self._drives.take(arrived)
        if self._pushes:
            self._apply_pushes()
        self._keep_in_scene()
        self._drives.run(round(self._tick / TIMESTEP))
        self._end_tick()
        if len(self.terrain.walls):
            self._contacts()

    def truth(self) -> Truth:
        """See `Simulator.truth`."""
        data, tile = self.data, self._tile
        mujoco.mj_subtreeVel(self.model, data)
        loads, pressure, trunk_touches = self._contacts()
        position = data.site_xpos[self._body] + tile
        velocity, spin = data.sensordata[6:].reshape(2, 3).copy()
        rotation = data.site_xmat[self._body].reshape(3, 3).copy()
        com = data.subtree_com[ROOT] + tile
        height = com[2] - height_below(self._ground.index, com[0], com[1], com[2])
        standing = is_standing(self._robot, rotation[2, 2], height)
        diverged = data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number > 0
        squared_torques, peak_torques, tick_torques = self._drives.torque_totals
        torques = data.qfrc_actuator[self._dofs]
        return Truth(
            time=self._ticks * self._tick,
            **trunk_truth(self._robot, position, rotation, velocity, spin),
            com=com,
            com_velocity=data.subtree_linvel[ROOT].copy(),
            joint_positions=data.qpos[self._angles],
            contacts=loads > 0,
            normal_forces=loads,
            feet=data.site_xpos[self._feet] - self._radii + tile,
            center_of_pressure=pressure + tile,
            fallen=bool(trunk_touches or diverged or not standing),
            touched_wall=self._touched_wall,
            joint_torques=torques,
            work=self._drives.work,
            mass=float(self._mass),
            joint_velocities=data.qvel[self._dofs],
            squared_torques=squared_torques,
            peak_torques=peak_torques,
            tick_torques=np.copysign(tick_torques, torques),
        )

    def _drop(self, start: Vector3) -> None:
        """Let it fall with its joints only damped, before the time starts. Servos hold theirs."""
        robot, side, up = self._robot, self._conditions.dropped, np.array([0, 0, 1.0])
        rotation, step = drop.attitude(robot, side, self._random), 0.05 * robot.leg_length

        def is_free(joints: Array, height: float = 100.0) -> bool:
            self.place(start + (height - robot.com_height) * up, rotation, joints)
            return self.deepest_intrusion() <= 0

        joints = drop.joint_angles(robot, side, self._random, is_free)
        height = next((h for h in step * np.arange(1, 100) if is_free(joints, h)), robot.com_height)
        is_free(joints, height + DROP * robot.leg_length)
        limp = JointCommand(joints, 0 * joints, 0 * joints, 0 * joints, holding_gains(robot).kd)
        self._drives.start(self._servo(joints) if self._actuation == "position" else limp)
        self._drives.run(round(DROP_TIME * robot.time_scale / TIMESTEP))

    def _geom_roles(self) -> Indices:
        model = self.model
        parts = model.body_weldid[model.geom_bodyid]
        roles = np.where(parts == 0, GROUND, LIMB).astype(np.int64)
        roles[parts == ROOT] = TRUNK
        for leg, site in enumerate(self._feet):
            roles[parts == model.body_weldid[model.site_bodyid[site]]] = leg
        return roles

    def _contacts(self) -> tuple[Array, Vector3, bool]:
        """Each leg's normal force, the centre of pressure, and whether the trunk touches."""
        contact = self.data.contact
        loads, pressure = np.zeros(len(self._feet)), np.zeros(3)
        geoms, points, frames = contact.geom.copy(), contact.pos.copy(), contact.frame.copy()
        found = (geoms, points, frames, contact.efc_address.copy())
        trunk, wall = sum_contacts(found, self.data.efc_force, self._roles, loads, pressure)
        self._touched_wall |= wall
        return loads, pressure, trunk

    def _apply_pushes(self) -> None:
        force = self._push_force()
        lever = self.data.subtree_com[ROOT] - self.data.xipos[ROOT]
        self.data.xfrc_applied[ROOT] = [*force, *cross(lever, force)]

    def _keep_in_scene(self) -> None:
        """A terrain that repeats has no edge: move the robot back by a period as it crosses one."""
        position = self.data.qpos[:2]
        if self.terrain.repeats:
            extent = self.terrain.extent
            shift = (position - self.terrain.origin) // extent * extent
            position -= shift
            self._tile[:2] += shift
        self._scene.follow(self.model, position[0], position[1], self._roles)
