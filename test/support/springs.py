"""The built-in quadruped with a spring in one knee, from a settings file."""

import numpy as np

from legged_balance import JointCommand
from legged_model import load_robot

KNEE, SLACK = "front_left_knee", -1.0


def sprung_knee(folder, joint=KNEE, stiffness=8):
    path = folder / "sprung.yaml"
    spring = f"{{spring_stiffness: {stiffness}, spring_reference: {SLACK}}}"
    path.write_text(f"version: 1\ndescription: quadruped\njoints:\n  '{joint}': {spring}\n")
    return load_robot(path)


def limp_knee_settles_at(simulator, robot):
    zeros = np.zeros(len(robot.stance))
    for _ in range(200):
        simulator.advance(JointCommand(robot.stance, zeros, zeros, zeros, zeros + 0.5))
    return simulator.truth().joint_positions[robot.joint_names.index(KNEE)]
