"""A `Description` as a Pinocchio model: one degree of freedom a joint, and a frame a link."""

import numpy as np
import pinocchio as pin

from legged_model.description.tree import Description, Joint

TRUNK = 1  # the floating joint
FIRST_JOINT = 2  # moving joint i of the description is Pinocchio's joint i + 2


def build_model(description: Description, T_body_base: pin.SE3) -> pin.Model:
    """The floating base is the body frame, in which the root link lies at `T_body_base`."""
    model = pin.Model()
    model.name = description.name
    taken = {joint.name for joint in description.joints}
    floating = "root_joint"
    while floating in taken:
        floating += "_"
    model.addJoint(0, pin.JointModelFreeFlyer(), pin.SE3.Identity(), floating)
    mounts = {description.root: (TRUNK, T_body_base)}
    for joint in description.joints:
        parent, T_parent_link = mounts[joint.parent]
        placement = T_parent_link * joint.T_parent_child
        if joint.moves:
            parent = model.addJoint(parent, _joint_model(joint), placement, joint.name)
            placement = pin.SE3.Identity()
        mounts[joint.child] = (parent, placement)
    for name, (parent, placement) in mounts.items():
        link = description.links[name]
        if link.mass > 0:
            inertia = pin.Inertia(link.mass, link.com, (link.inertia + link.inertia.T) / 2)
            model.appendBodyToJoint(parent, inertia, placement)
        model.addFrame(pin.Frame(name, parent, 0, placement, pin.FrameType.BODY))
    return model


def _joint_model(joint: Joint) -> pin.JointModel:
    if joint.kind == "prismatic":
        return pin.JointModelPrismaticUnaligned(joint.axis)
    aligned = (pin.JointModelRX, pin.JointModelRY, pin.JointModelRZ)  # these are the fastest
    for axis, kind in zip(np.eye(3), aligned, strict=True):
        if np.array_equal(joint.axis, axis):
            return kind()
    return pin.JointModelRevoluteUnaligned(joint.axis)
