"""A biped's arms swing against its legs, which takes the twist of a stride off its soles."""

import numpy as np

from legged_model.arrays import Array
from legged_model.kinematics.forward import posed
from legged_model.robot import Robot

SWING = 0.7  # rad for each L that one foot is ahead of the middle between the two
LEAST_ROOM = 0.4  # rad each way from the stance, for a joint to count as a shoulder
SIDEWAYS = 0.9  # cosine between a shoulder's axis and the body's y
OFF_CENTRE = 0.05  # of L: nearer to the midline it is a waist or a neck


def arm_swing(robot: Robot) -> Array:
    """(joints, legs): how far each joint turns as a foot moves ahead, in rad/m.

    On each side, the shoulder is the joint outside the legs that pitches the most mass.
    """
    swing, data, limits = np.zeros((len(robot.stance), len(robot.legs))), posed(robot), robot.limits
    room = np.minimum(limits.upper - robot.stance, robot.stance - limits.lower)
    fit = (np.abs(data.J[4, 6:]) > SIDEWAYS) & (room > LEAST_ROOM) & ~limits.endless
    fit[robot.leg_joint_indices] = False
    aside = np.array([joint.translation[1] for joint in data.oMi[2:]]) / robot.leg_length
    ahead = data.Ag[0, 6:]  # the forward momentum of each joint's turning
    for own, leg in enumerate(robot.legs if len(robot.legs) == 2 else ()):
        if len(joints := np.flatnonzero(fit & (aside * leg.side > OFF_CENTRE))):
            shoulder = joints[np.argmax(np.abs(ahead[joints]))]
            swing[shoulder] = np.sign(ahead[shoulder]) * SWING / (2 * robot.leg_length)
            swing[shoulder, own] *= -1
    return swing
