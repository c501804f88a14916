"""The shapes of the `markers` topic."""

from collections.abc import Sequence

import numpy as np
import trimesh
import viser

from legged_balance.markers.shapes import Shape, segments_of
from legged_cockpit.scene.draping import ON_THE_GROUND
from legged_cockpit.scene.meshes import rgb_of
from legged_model.arrays import Array, Indices, Vector3

CARRIED = ("com", "com_projection", "plumb_line")  # these move with the robot between two messages
MOST_SHAPES = 64
MOST_POINTS = 1500  # of one shape
BALL = trimesh.creation.icosphere(subdivisions=2, radius=0.5)
TRIANGLE = np.array([[0, 1, 2]])


class Overlay:
    """Text is left out: the page has the same words."""

    def __init__(self, scene: viser.SceneApi, parent: str) -> None:
        self._scene, self._parent = scene, parent
        self._carrier = scene.add_frame(f"{parent}/carried", show_axes=False)
        self._com: Vector3 | None = None
        self._lines: dict[str, viser.LineSegmentsHandle] = {}
        self._meshes: dict[str, viser.MeshHandle] = {}
        self._numbers: dict[str, int] = {}

    def show(self, shapes: Sequence[Shape]) -> None:
        """`shapes` is all that there is to see."""
        shown = set()
        for shape in shapes:
            if shape.kind == "text" or not shape.is_visible or not (path := self._path(shape)):
                continue
            shown.add(path)
            points = shape.points[:MOST_POINTS]
            if shape.name == "com":
                self._com = points[0]
            if shape.kind == "spheres":
                self._mesh(path, shape, points[:, None] + shape.size * BALL.vertices, BALL.faces)
            elif shape.kind == "triangles":
                self._mesh(path, shape, _groups(points, 3), TRIANGLE)
            else:
                pairs = segments_of(points) if shape.kind == "strip" else points
                self._line(path, shape, _groups(pairs, 2))
        for path, handle in (*self._lines.items(), *self._meshes.items()):
            handle.visible = path in shown

    def carry(self, com: Vector3) -> None:
        """Move the centre of mass's markers to where it is now, in odom."""
        if self._com is not None:
            self._carrier.position = com - self._com

    def _path(self, shape: Shape) -> str | None:
        key = f"{shape.kind} {shape.name}"
        if key not in self._numbers and len(self._numbers) >= MOST_SHAPES:
            return None
        number = self._numbers.setdefault(key, len(self._numbers))
        if shape.name in CARRIED:
            return f"{self._carrier.name}/{shape.name}_{shape.kind}"
        if shape.name in ON_THE_GROUND:  # the page finds these by name, and lets nothing hide them
            return f"{self._parent}/{shape.name}_{shape.kind}"
        return f"{self._parent}/marker{number}"

    def _line(self, path: str, shape: Shape, pairs: Array) -> None:
        color = np.array(rgb_of(shape.color), dtype=np.uint8)
        if line := self._lines.get(path):
            line.points, line.colors = pairs.astype(np.float32), color
        else:
            add = self._scene.add_line_segments
            self._lines[path] = add(path, pairs, color, thickness=shape.size)

    def _mesh(self, path: str, shape: Shape, pieces: Array, faces: Indices) -> None:
        """A mesh only grows, and spare pieces shrink to a point: new faces cost the page more."""
        vertices, mesh = pieces.reshape(-1, 3), self._meshes.get(path)
        if mesh and len(mesh.vertices) >= len(vertices):
            spare = np.tile(vertices[0], (len(mesh.vertices) - len(vertices), 1))
            mesh.vertices, mesh.color = np.concatenate((vertices, spare)), rgb_of(shape.color)
            return
        starts = pieces.shape[1] * np.arange(len(pieces))
        self._meshes[path] = self._scene.add_mesh_simple(
            path,
            vertices,
            (faces + starts[:, None, None]).reshape(-1, 3),
            color=rgb_of(shape.color),
            opacity=shape.color[3] if shape.color[3] < 1 else None,
            side="double" if shape.kind == "triangles" else "front",
            cast_shadow=False,
            receive_shadow=False,
        )


def _groups(points: Array, size: int) -> Array:
    return points[: len(points) // size * size].reshape(-1, size, 3)
