"""What runs at every step of the physics, or over every contact."""

from numpy import int32
from numpy.typing import NDArray

from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import add_scaled
from legged_model.numerics.triples import dot

FADE = 0.2  # the share of the velocity limit over which driving torque falls to zero
TRUNK, WALL, OTHER = -1, -2, -3  # what a geom is, where it is not the foot of a numbered leg


# MuJoCo's, for each contact: two geoms, a point, a frame, and the address of its forces.
Contacts = tuple[NDArray[int32], Array, Array, NDArray[int32]]


@kernel
def limit_torques(
    qvel: Array, dofs: Indices, effort: Array, velocity: Array, unlimited: float, ranges: Array
) -> None:
    """Set the force ranges. A joint with no effort limit still fades, from `unlimited`."""
    for joint in range(len(dofs)):
        speed = qvel[dofs[joint]]
        share = max(0.0, (1 - abs(speed) / velocity[joint]) / FADE)
        driving = effort[joint] if share >= 1 else share * min(effort[joint], unlimited)
        ranges[joint, 0] = -driving if speed < 0 else -effort[joint]
        ranges[joint, 1] = driving if speed > 0 else effort[joint]


@kernel
def sum_contacts(
    contacts: Contacts, forces: Array, roles: Indices, loads: Array, pressure: Array
) -> tuple[bool, bool]:
    """Fill each leg's load and the centre of pressure. Does the trunk touch? Is a wall touched?"""
    geoms, points, frames, addresses = contacts
    trunk = wall = False
    weight = 0.0
    for contact in range(len(addresses)):
        address = addresses[contact]
        if address < 0:
            continue
        for side in range(2):
            role = roles[geoms[contact, side]]
            trunk, wall = trunk or role == TRUNK, wall or role == WALL
            if role >= 0:
                loads[role] += forces[address]
        upward = dot(forces[address:], frames[contact, 2::3])
        weight += abs(upward)
        add_scaled(pressure, points[contact], abs(upward))
    pressure /= weight
    return trunk, wall
