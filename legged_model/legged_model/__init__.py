"""A legged robot read from a URDF: its legs, stance, kinematics and dynamics."""

from legged_model.description.built_in import BUILT_IN_ROBOTS
from legged_model.errors import InputError
from legged_model.loading import load_robot
from legged_model.robot import Leg, Robot

__all__ = ["BUILT_IN_ROBOTS", "InputError", "Leg", "Robot", "load_robot"]
