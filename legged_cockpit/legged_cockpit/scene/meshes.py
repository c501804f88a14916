"""A robot's visuals as coloured triangles, gathered by the joint that moves them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import trimesh

from legged_model.description.meshes import MAX_MESH_BYTES
from legged_model.kinematics.forward import link_frame
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot, Shape, Visual

Rgb = tuple[int, int, int]

PLAIN: Rgb = (190, 196, 206)
CREASE = np.radians(35)  # a sharper edge is drawn as one
ROD_RADIUS = 0.03  # in L
MOST_FACES = 2000  # of a mesh that is drawn as it is
GRAIN = 0.012  # in L: finer detail is left out of a larger one, for a phone's sake


def rgb_of(color: Any) -> Rgb:
    """Bytes, from red, green and blue of 0 to 1."""
    red, green, blue = (round(255 * clamp(float(each), 0.0, 1.0)) for each in color[:3])
    return red, green, blue


def robot_meshes(robot: Robot) -> tuple[dict[tuple[int, Rgb], trimesh.Trimesh], list[str]]:
    """One mesh for each joint and colour, in the joint's frame, and the files that were no use.

    A link with nothing else to show shows its collision shapes, and a bare limb a rod.
    """
    unread = []
    parts: defaultdict[tuple[int, Rgb], list[trimesh.Trimesh]] = defaultdict(list)

    def add(shape: Shape, mesh: trimesh.Trimesh, color: Rgb) -> None:
        frame = link_frame(robot, shape.link)
        mesh.apply_transform((frame.placement * shape.T_link_shape).homogeneous)
        parts[frame.parentJoint, color].append(_shaded(_thinned(mesh, robot.leg_length)))

    for visual in robot.visuals:
        try:
            found = list(_visual_meshes(visual))
        except Exception:  # trimesh's readers raise whatever their parsers do
            unread.append(str(visual.mesh))
            continue
        for mesh, color in found:
            add(visual, mesh, color)
    dressed = {joint for joint, _ in parts}
    for shape in robot.shapes:
        if link_frame(robot, shape.link).parentJoint not in dressed:
            add(shape, _solid(shape), PLAIN)
    for joint, rod in _rods(robot, dressed):
        parts[joint, PLAIN].append(_shaded(rod))
    return {key: trimesh.util.concatenate(meshes) for key, meshes in parts.items()}, unread


def _visual_meshes(visual: Visual) -> Iterator[tuple[trimesh.Trimesh, Rgb]]:
    given = rgb_of(visual.rgba) if visual.rgba else PLAIN
    if visual.mesh is None:
        yield _solid(visual), given
        return
    if visual.mesh.stat().st_size > MAX_MESH_BYTES:
        raise ValueError("too large")
    scene = trimesh.load(visual.mesh, force="scene")
    unit = trimesh.units.unit_conversion(scene.units, "meters") if _has_unit(visual, scene) else 1
    meshes = [each for each in scene.dump() if len(getattr(each, "faces", ()))]
    if not meshes:
        raise ValueError("empty")
    for mesh in meshes:
        plain = trimesh.Trimesh(mesh.vertices, mesh.faces)
        plain.apply_transform(np.diag([*np.multiply(visual.size, unit), 1.0]))
        yield plain, _own_color(mesh) or given


def _has_unit(visual: Visual, scene: trimesh.Scene) -> bool:
    """ROS honours the unit of a COLLADA file, and of no other."""
    return bool(visual.mesh and visual.mesh.suffix.lower() == ".dae" and scene.units)


def _own_color(mesh: trimesh.Trimesh) -> Rgb | None:
    """As in RViz, a file's own material comes before the URDF's. A texture gives its mean."""
    material = getattr(mesh.visual, "material", None)
    if material is None:
        return None
    if image := getattr(material, "baseColorTexture", None) or getattr(material, "image", None):
        return rgb_of(np.divide(image.convert("RGB").resize((1, 1)).getpixel((0, 0)), 255))
    return rgb_of(np.divide(material.main_color, 255))


def _solid(shape: Shape) -> trimesh.Trimesh:
    if shape.vertices is not None:
        return trimesh.convex.convex_hull(shape.vertices)
    if shape.kind == "box":
        return trimesh.creation.box(extents=2 * np.array(shape.size))
    if shape.kind == "sphere":
        return trimesh.creation.icosphere(subdivisions=2, radius=shape.size[0])
    return trimesh.creation.cylinder(shape.size[0], 2 * shape.size[1], sections=20)


def _rods(robot: Robot, dressed: set[int]) -> Iterator[tuple[int, trimesh.Trimesh]]:
    model, radius = robot.model, ROD_RADIUS * robot.leg_length
    ends = [(model.parents[j], model.jointPlacements[j]) for j in range(2, model.njoints)]
    feet = [model.frames[leg.frame] for leg in robot.legs]
    ends += [(foot.parentJoint, foot.placement) for foot in feet]
    for joint, end in ends:
        if joint not in dressed and np.linalg.norm(end.translation) > radius:
            segment = [np.zeros(3), end.translation]
            yield joint, trimesh.creation.cylinder(radius, segment=segment, sections=12)


def _thinned(mesh: trimesh.Trimesh, leg_length: float) -> trimesh.Trimesh:
    """Vertices in one cell of a grid become one, and the triangles between them vanish."""
    if len(mesh.faces) <= MOST_FACES:
        return mesh
    cells = np.floor(mesh.vertices / (GRAIN * leg_length)).astype(np.int64)
    first, cell_of = trimesh.grouping.unique_rows(cells)
    faces = cell_of[mesh.faces]
    faces = faces[np.all(faces != np.roll(faces, 1, axis=1), axis=1)]
    return trimesh.Trimesh(mesh.vertices[first], faces, process=False) if len(faces) else mesh


def _shaded(mesh: trimesh.Trimesh) -> trimesh.Trimesh:
    """viser averages normals at shared vertices, so faces that meet at a crease must share none."""
    corners = mesh.faces.ravel()
    smooth = mesh.face_adjacency[mesh.face_adjacency_angles < CREASE]
    patches = trimesh.graph.connected_component_labels(smooth, len(mesh.faces))
    group = np.repeat(patches.astype(np.int64), 3)
    kept, faces = np.unique(group * len(mesh.vertices) + corners, return_inverse=True)
    vertices = mesh.vertices[kept % len(mesh.vertices)]
    return trimesh.Trimesh(vertices, faces.reshape(-1, 3), process=False)
