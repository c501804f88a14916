"""The robot's bodies as the conditions make them: masses that are off, shifted or added to."""

import numpy as np
import pinocchio as pin

from legged_model.description.rigid_bodies import TRUNK
from legged_model.robot import Robot
from legged_sim.conditions import PAYLOAD_GYRATION, Conditions


def loaded_inertias(
    robot: Robot, conditions: Conditions, random: np.random.Generator
) -> list[pin.Inertia]:
    """The trunk's, then one for each joint."""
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
