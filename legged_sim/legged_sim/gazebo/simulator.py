"""Gazebo behind the same face as MuJoCo."""

import copy
import math
import os
import secrets
import shutil
import tempfile
import weakref
from pathlib import Path

import numpy as np
import pinocchio as pin

from legged_balance.output.fixed_gains import folded_efforts
from legged_balance.signals import JointCommand, Sensors
from legged_gait.plan import GaitPlan
from legged_model.arrays import GRAVITY, Vector3
from legged_model.errors import InputError
from legged_model.kinematics.forward import configuration, foot_centres
from legged_sim.common.dynamic import DynamicSimulator
from legged_sim.common.interface import Setup, Truth, is_standing, trunk_truth
from legged_sim.common.start import start_position
from legged_sim.gazebo.ground import MODEL, GroundModel
from legged_sim.gazebo.install import find_gazebo
from legged_sim.gazebo.resources import PATH_VARIABLE
from legged_sim.gazebo.robot_model import TRUNK_LINK, GazeboModel, joint_names
from legged_sim.gazebo.sdf import add, empty_world, make_steppable, new_sdf, save
from legged_sim.gazebo.server import Server
from legged_sim.gazebo.user_world import UserWorld

TOUCHING = 0.005  # L from the ground, within which a foot touches it


class GazeboSimulator(DynamicSimulator):
    """A `Simulator` that steps a Gazebo server. `world` is a user's SDF file, if there is one."""

    def __init__(self, setup: Setup, world: str = "") -> None:
        super().__init__(setup)
        robot, ground, conditions, _, actuation, tick = setup
        if conditions.foot_sensors != "none":
            raise InputError("Gazebo has no foot sensors here: use MuJoCo, or foot_sensors none")
        self._theirs = theirs = UserWorld(world, robot, conditions) if world else None
        self._install, self.terrain = find_gazebo(), (theirs or ground).terrain
        self._ground_model = GroundModel(ground.terrain, robot)
        self._model = GazeboModel(robot, conditions, self._random)
        self._data = self._model.model.createData()
        self._mass = pin.computeTotalMass(self._model.model)
        # Gazebo's own gains are fixed. What a command wants beyond them goes into its effort.
        self._gains = (self._servo(robot.stance).kp * (actuation == "position"), robot.kd)
        self._timestep = self._model.timestep(robot.kd, theirs.longest_step if theirs else math.inf)
        self._substeps = round(tick * 1e9) // self._timestep
        self._folder = Path(tempfile.mkdtemp(prefix="legged-gazebo-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._server: Server | None = None
        self.reset()

    def reset(self) -> None:
        """Gazebo's own reset reloads its systems as it runs; a new server leaves no doubt."""
        robot, conditions, theirs = self._robot, self._conditions, self._theirs
        start = theirs.start.copy() if theirs else start_position(robot, self._ground, conditions)
        start[2] += conditions.drop_height
        self._name, self._steps = f"legged_{secrets.token_hex(4)}", 0
        self.close()
        self.world, world_name = self._write_world(start)
        paths = {PATH_VARIABLE: theirs.file.resources.search_path} if theirs else {}
        self._server = Server(self._install, self.world, world_name, self._name, paths)
        self._pose, self._twist = pin.SE3(np.eye(3), start), pin.Motion.Zero()  # of the body
        self._q, self._dq = robot.stance.copy(), np.zeros(len(robot.stance))
        self._imu = np.concatenate((np.zeros(3), GRAVITY * robot.T_body_imu.rotation[2]))
        self._command = self._servo(robot.stance)
        super().reset()
        self._run(np.zeros(3))  # so that a world which does not load says so now

    def close(self) -> None:
        """End Gazebo's processes. They also end with this object, and with this process."""
        if self._server:
            self._server.close()

    def sense(self) -> Sensors:
        """See `Simulator.sense`."""
        values = np.concatenate((self._imu, self._q, self._dq))
        return self._sensors.read(self._ticks * self._tick, values, None)

    def advance(self, command: JointCommand | None, plan: GaitPlan | None = None) -> None:
        """See `Simulator.advance`."""
        self._command = self._transmit(command) or self._command
        self._run(self._push_force())
        self._end_tick()

    def truth(self) -> Truth:
        """See `Simulator.truth`. Contacts come from geometry: Gazebo's forces are not read."""
        robot, model, data, pose = self._robot, self._model.model, self._data, self._pose
        ground = self._theirs.surface if self._theirs else self._ground
        velocity = np.concatenate((self._twist.vector, self._dq))
        com = pin.centerOfMass(model, data, configuration(self._q, pose), velocity)
        centres = foot_centres(robot, data)
        gaps = ground.distance(centres) - robot.foot_radii
        height = com[2] - ground.height_below(com[None])[0]
        position, rotation = pose.translation.copy(), pose.rotation.copy()
        linear, spin = rotation @ self._twist.linear, rotation @ self._twist.angular
        return Truth(
            time=self._ticks * self._tick,
            **trunk_truth(robot, position, rotation, linear, spin),
            com=com.copy(),
            com_velocity=data.vcom[0].copy(),
            joint_positions=self._q,
            contacts=gaps < TOUCHING * robot.leg_length,
            normal_forces=np.full(len(gaps), np.nan),
            feet=centres - np.outer(robot.foot_radii, (0, 0, 1)),
            center_of_pressure=np.full(3, np.nan),
            fallen=not is_standing(robot, rotation[2, 2], height),
            touched_wall=False,
        )

    def _write_world(self, start: Vector3) -> tuple[Path, str]:
        """Gives the file, and the world's name."""
        folder, model = self._folder, new_sdf()
        for old in filter(Path.is_file, folder.iterdir()):
            old.unlink()
        root = copy.deepcopy(self._theirs.file.root) if self._theirs else empty_world()
        (world,) = root.findall("world")
        make_steppable(world, self._timestep / 1e9, "GZ_PARTITION" in os.environ)
        if not self._theirs:
            self._ground_model.add_to(world, start[:2], self._conditions.friction, folder)
        # In a file of its own, the robot need not be in the world's version of SDF.
        self._model.add_to(model, self._name, pin.SE3(np.eye(3), start), self._gains, folder)
        add(world, "include", {"uri": str(save(model, folder / "robot.sdf"))})
        return save(root, folder / "world.sdf"), world.attrib["name"]

    def _run(self, force: Vector3) -> None:
        assert self._server
        command, stance = self._command, self._robot.stance
        efforts = folded_efforts(command, self._q, self._dq, *self._gains)
        self._steps += self._substeps
        request = {
            "names": joint_names(self._robot),
            "targets": np.array([command.positions - stance, command.velocities, efforts]).tolist(),
            "link": f"{self._name}::{TRUNK_LINK}",
            "force": (force * self._substeps).tolist(),  # it acts for one step
            "steps": self._substeps,
            "until": self._steps * self._timestep,
        }
        reply = self._server.exchange(request)
        offsets, self._dq = np.array(reply["joints"]).T.copy()
        self._q = stance + offsets
        if reply["imu"]:  # a rigid impact lasts one step, so a single sample would miss most
            self._imu = np.mean(reply["imu"], axis=0)
        if reply["pose"]:
            pose = pin.XYZQUATToSE3(np.array(reply["pose"][0]))
            self._pose, self._twist = pose, pin.log6(self._pose.actInv(pose)) / self._tick
        if (shift := self._ground_model.follow(self._pose.translation[:2])) is not None:
            self._server.move(MODEL, *shift)
