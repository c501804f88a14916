"""A command, for a controller that adds an effort to a PD loop whose gains it can't change."""

from legged_balance.signals import JointCommand
from legged_model.arrays import Array


def folded_efforts(command: JointCommand, q: Array, dq: Array, kp: Array, kd: Array) -> Array:
    """The efforts with which gains `kp` and `kd` give the command's torque at `q` and `dq`."""
    stiffness = (command.kp - kp) * (command.positions - q)
    return command.efforts + stiffness + (command.kd - kd) * (command.velocities - dq)
