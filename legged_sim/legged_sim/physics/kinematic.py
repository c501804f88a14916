"""The plan, played back with no physics."""

import numpy as np
import pinocchio as pin
from numpy.typing import ArrayLike

from legged_balance.signals import JointCommand, Sensors
from legged_gait.motion.joints import JointMotion
from legged_gait.motion.sampling import path_at
from legged_gait.plan import GaitPlan
from legged_model.arrays import GRAVITY, Array, Rotation, Vector3
from legged_model.errors import InputError
from legged_model.kinematics.forward import configuration, foot_centres
from legged_model.numerics.small_matrices import cross
from legged_model.numerics.vectors import unit
from legged_model.terrain import Ground, Terrain
from legged_sim.common.interface import Setup, Truth, is_standing, trunk_truth
from legged_sim.common.sensing import SensorModel
from legged_sim.common.start import start_position


class KinematicSimulator:
    """See `Simulator`. There are no forces: loads are zero and there is no centre of pressure."""

    controller_runs = True

    def __init__(self, setup: Setup) -> None:
        robot, ground, conditions, seed, _, tick = setup
        self.terrain = terrain = ground.terrain
        self._robot, self._ground, self._tick, self._ticks = robot, ground, tick, 0
        self._walls = Ground(Terrain(floor=terrain.floor, walls=terrain.walls), robot.leg_length)
        self._sensors = SensorModel(robot, conditions, np.random.default_rng(seed))
        self._motion = JointMotion(robot)
        self._data = robot.model.createData()
        self._origin = start_position(robot, ground, conditions) - [0, 0, robot.com_height]
        self.reset()

    def reset(self) -> None:
        """See `Simulator.reset`."""
        robot = self._robot
        self._position = self._origin + np.array([0, 0, robot.com_height])
        self._rotation = np.eye(3)
        self._joints, self._joint_rates = robot.stance.copy(), np.zeros(len(robot.stance))
        self._velocity, self._spin, self._imu_acceleration = np.zeros((3, 3))
        self._contacts = np.ones(len(robot.legs), dtype=bool)
        self._up = np.array([0.0, 0.0, 1.0])
        self._touched_wall = False
        self._com, self._feet = self._forward_kinematics()
        self._com_velocity = np.zeros(3)

    def sense(self) -> Sensors:
        """See `Simulator.sense`."""
        R_map_imu = self._rotation @ self._robot.T_body_imu.rotation
        force = self._imu_acceleration + np.array([0, 0, GRAVITY])
        values = (self._spin @ R_map_imu, force @ R_map_imu, self._joints, self._joint_rates)
        return self._sensors.read(self._ticks * self._tick, np.concatenate(values), self._contacts)

    def advance(self, command: JointCommand | None, plan: GaitPlan | None = None) -> None:
        """See `Simulator.advance`."""
        self._ticks += 1
        if plan is None:
            return
        time = self._ticks * self._tick
        position, velocity, rotation = path_at(plan.path, time)
        self._move_body(position + self._origin, velocity, rotation)
        joints = self._motion.positions(plan, time)
        self._joints, self._joint_rates = joints, (joints - self._joints) / self._tick
        self._contacts = plan.in_stance(time)
        if self._contacts.any():
            self._up = unit(plan.steps.normals[self._contacts, 0].sum(axis=0))
        com, self._feet = self._forward_kinematics()
        self._com, self._com_velocity = com, (com - self._com) / self._tick
        if len(self.terrain.walls):
            self._touched_wall |= self._is_in_a_wall()

    def push(self, delta_v: ArrayLike) -> None:
        """See `Simulator.push`."""
        raise InputError("a push needs physics; use the simulator mujoco")

    def truth(self) -> Truth:
        """See `Simulator.truth`."""
        robot, rotation = self._robot, self._rotation
        height = (self._com - self._feet.mean(axis=0)) @ self._up
        standing = is_standing(robot, rotation[:, 2] @ self._up, height)
        return Truth(
            time=self._ticks * self._tick,
            **trunk_truth(robot, self._position, rotation, self._velocity, self._spin),
            com=self._com,
            com_velocity=self._com_velocity,
            joint_positions=self._joints,
            contacts=self._contacts,
            normal_forces=np.zeros(len(robot.legs)),
            feet=self._feet - np.outer(robot.foot_radii, self._up),
            center_of_pressure=np.full(3, np.nan),
            fallen=not standing or bool(self._ground.distance(self._position) < 0),
            touched_wall=self._touched_wall,
        )

    def _move_body(self, position: Vector3, velocity: Vector3, rotation: Rotation) -> None:
        lever = self._robot.T_body_imu.translation
        spin = pin.log3(rotation @ self._rotation.T) / self._tick
        before = self._velocity + cross(self._spin, self._rotation @ lever)
        self._imu_acceleration = (velocity + cross(spin, rotation @ lever) - before) / self._tick
        self._position, self._rotation = position, rotation
        self._velocity, self._spin = velocity, spin

    def _forward_kinematics(self) -> tuple[Vector3, Array]:
        """The centre of mass, and each foot's frame."""
        q = configuration(self._joints, pin.SE3(self._rotation, self._position))
        com = pin.centerOfMass(self._robot.model, self._data, q, False).copy()
        return com, foot_centres(self._robot, self._data)

    def _is_in_a_wall(self) -> bool:
        points = np.array([*self._feet, *(joint.translation for joint in self._data.oMi[1:])])
        return bool(np.any(self._walls.height_below(points) > self.terrain.floor + 1e-9))
