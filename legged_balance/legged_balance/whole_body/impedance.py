"""The position, velocity and gains that go with each joint's torque.

A joint's own PD loop runs faster than ours and with no delay, so it does the tracking of a swing.
A standing leg is a force source: its target is where it is expected to be anyway. So its stiffness
does nothing until that is wrong, or until commands stop coming, and then it holds the robot up.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import Feet, RobotArrays
from legged_balance.estimation.forces import joint_loss
from legged_balance.swing.trajectory import FootGoals
from legged_balance.whole_body.gains import Gains
from legged_model.arrays import Array, Flags, Indices
from legged_model.numerics.compiled import jitable
from legged_model.numerics.small_matrices import add_scaled, apply, clamp, put

LARGEST_CORRECTION = 0.5  # rad; further than this, one Jacobian step points the wrong way


class Motion(NamedTuple):
    """What the joints should bring about, by the time that the command acts."""

    standing: Flags
    goals: FootGoals
    twist: Array  # of the body, in body axes
    torque: Array
    posture: Array  # positions and velocities, for joints outside the legs and a leg's spare ones


@jitable
def joint_targets(
    robot: RobotArrays, gains: Gains, feet: Feet, positions: Array, wanted: Motion
) -> Array:
    """The rows of a `JointCommand`, for joints that are at `positions`."""
    standing, goals, twist, torque, posture = wanted
    command = np.zeros((5, len(positions)))
    put(command[0], posture[0])
    put(command[1], posture[1])
    put(command[2], torque)
    put(command[3], gains.kp)
    put(command[4], gains.kd)
    for leg, joints in enumerate(robot.leg_joints):
        jacobian = feet.contact_jacobians[leg] if standing[leg] else feet.jacobians[leg]
        rates = apply(feet.inverses[leg], goals.velocity[leg] - apply(jacobian[:, :6], twist))
        steps = apply(feet.inverses[leg], goals.error[leg])
        slack = _spare_motion(
            joints, feet.jacobians[leg], feet.inverses[leg], posture[0] - positions
        )
        for slot, joint in enumerate(joints):
            if joint < 0:
                continue
            step = clamp(steps[slot], -LARGEST_CORRECTION, LARGEST_CORRECTION)
            command[0, joint] = positions[joint] + step + slack[slot]
            command[1, joint] = rates[slot]
            command[2, joint] += joint_loss(robot, joint, rates[slot])
            if standing[leg]:  # the same gain on each joint, or it would push on the foot
                command[0, joint] -= slack[slot]
                command[2, joint] += gains.kp[joints[0]] * slack[slot]
    return command


@jitable
def _spare_motion(joints: Indices, jacobian: Array, inverse: Array, to_posture: Array) -> Array:
    """The part of the way to the posture that does not move the foot: a spare joint's share."""
    wanted, moved = np.zeros(len(joints)), np.zeros(len(jacobian))
    if (joints >= 0).sum() <= len(jacobian):
        return wanted
    for slot, joint in enumerate(joints):
        if joint >= 0:
            wanted[slot] = to_posture[joint]
            add_scaled(moved, jacobian[:, 6 + joint], wanted[slot])
    return wanted - apply(inverse, moved)
