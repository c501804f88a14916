"""Replays a run through MuJoCo's collision detection, to judge motion that had no physics."""

import mujoco
import numpy as np

from legged_model.arrays import Array
from legged_model.terrain import Ground
from legged_sim.conditions import TICK, Conditions
from legged_sim.physics.simulator import MujocoSimulator
from legged_sim.results import Run


def deepest_intrusions(run: Run) -> tuple[Array, Array]:
    """At each sample: how deep any shape is in the ground, and where each foot's frame is."""
    ground = Ground(run.terrain, run.robot.leg_length)
    simulator = MujocoSimulator(run.robot, ground, Conditions(), 0, "none", TICK)
    truth, depths, feet = run.truth, [], []
    for pose in zip(truth.body_position, truth.body_rotation, truth.joint_positions, strict=True):
        feet.append(simulator.place(*pose))
        mujoco.mj_collision(simulator.model, simulator.data)
        depths.append(-simulator.data.contact.dist.min(initial=0.0))
    return np.array(depths), np.array(feet)
