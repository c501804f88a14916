"""Writes the parts of a URDF."""

from xml.etree.ElementTree import Element, SubElement

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array


def numbers_text(*values: float | Array) -> str:
    """For an attribute."""
    return " ".join(f"{value:.12g}" for value in np.hstack(values))


def add_origin(parent: Element, pose: pin.SE3) -> None:
    """In metres, and as roll, pitch and yaw in radians."""
    rpy = pin.rpy.matrixToRpy(pose.rotation)
    SubElement(parent, "origin", xyz=numbers_text(pose.translation), rpy=numbers_text(rpy))


def add_shape(link: Element, tag: str, kind: str, size: Array, pose: pin.SE3) -> None:
    """A box or a sphere, as a "visual" or a "collision". `size` is half extents, or a radius."""
    element = SubElement(link, tag)
    add_origin(element, pose)
    sizes = {"size": numbers_text(2 * size)} if kind == "box" else {"radius": numbers_text(size[0])}
    SubElement(SubElement(element, "geometry"), kind, sizes)
