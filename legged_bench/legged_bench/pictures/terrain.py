"""Draws the manual's pictures of terrain: `python -m legged_bench.pictures.terrain docs/images`"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pinocchio as pin
import trimesh
import typer
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from legged_bench.trials.terrain import CAVE
from legged_cockpit.scene.meshes import robot_meshes
from legged_model.arrays import Array
from legged_model.files.writing import output_file
from legged_model.kinematics.forward import posed
from legged_model.terrain.mesh import terrain_mesh
from legged_sim.results import Run
from legged_sim.scenario import Scenario, run

LIGHT = np.array([-0.3, -0.7, 0.65])  # from the viewer's side, which is the robot's right
STONE = (0.82, 0.78, 0.7)
WIDTH = 9.0  # inches, at 100 pixels to the inch


def draw_all(folder: Path) -> None:
    """The spider in the cave and the quadruped on the stairs, each at several moments of a run."""
    climb = run(replace(CAVE, seconds=19))
    _draw(climb, [0.5, 4.3, 8.2, 12.0, 15.4, 18.9], (-2.1, 2.1, -0.1, 2.8), folder / "cave.png")
    stairs = Scenario("quadruped", velocity=(0.37, 0, 0), terrain="stairs", seconds=21)
    times = [2.0, 5.1, 8.2, 11.3, 14.4, 17.5, 20.6]
    _draw(run(stairs), times, (0.0, 8.3, -0.1, 1.8), folder / "stairs.png")


def _draw(result: Run, times: list[float], window: tuple[float, ...], path: Path) -> None:
    """A side view. `window` is its left, right, bottom and top, in metres."""
    left, right, bottom, top = window
    figure = Figure(figsize=(WIDTH, WIDTH * (top - bottom) / (right - left)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(bottom, top))
    axes.set_axis_off()
    ground = trimesh.Trimesh(*terrain_mesh(result.terrain), process=False)
    layers: list[list[tuple[trimesh.Trimesh, tuple[float, ...]]]] = [[(ground, STONE)]]
    layers += [list(_parts(result, time)) for time in times]
    for layer in layers:
        faces = [_shaded(mesh, colour) for mesh, colour in layer]
        triangles, colours = (np.concatenate(each) for each in zip(*faces, strict=True))
        order = np.argsort(-triangles[:, :, 1].mean(axis=1))
        polygons = list(triangles[order][:, :, ::2])
        axes.add_collection(PolyCollection(polygons, color=colours[order], linewidth=0.2))
    floor = _shaded(trimesh.creation.box(), STONE)[1][0]
    axes.axhspan(bottom, result.terrain.floor, color=floor, linewidth=0)
    with output_file(path) as draft:
        figure.savefig(draft, dpi=100)


def _shaded(mesh: trimesh.Trimesh, colour: tuple[float, ...]) -> tuple[Array, Array]:
    """The triangles that face the viewer, and their colours."""
    seen = mesh.face_normals[:, 1] < -1e-6
    brightness = 0.55 + 0.45 * np.clip(mesh.face_normals[seen] @ LIGHT, 0, 1)
    return mesh.triangles[seen], brightness[:, None] * colour[:3]


def _parts(result: Run, time: float) -> Iterator[tuple[trimesh.Trimesh, tuple[float, ...]]]:
    robot, truth = result.robot, result.truth
    sample = min(int(np.searchsorted(truth.time, time)), len(truth.time) - 1)
    T_map_body = pin.SE3(truth.body_rotation[sample], truth.body_position[sample])
    data = posed(robot, truth.joint_positions[sample], T_map_body)
    for (joint, colour), mesh in robot_meshes(robot)[0].items():
        yield mesh.apply_transform(data.oMi[joint].homogeneous), tuple(np.divide(colour, 255))


if __name__ == "__main__":
    typer.run(draw_all)
