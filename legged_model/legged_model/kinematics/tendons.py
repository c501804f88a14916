"""Which legs can bounce on a spring: those with a joint to spare below the knee that has one."""

from legged_model.robot import Leg, Robot


def tendon_slot(robot: Robot, leg: Leg) -> int | None:
    """The place among the leg's joints of the lowest such joint, if there is one."""
    if not robot.springs or leg.sole is not None or len(leg.joints) <= 3:  # a sole needs its ankle
        return None
    stiffness = robot.springs.stiffness[leg.joint_indices]
    return max((s for s in range(leg.knee + 1, len(stiffness)) if stiffness[s]), default=None)
