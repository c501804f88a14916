"""A herd crosses the field, on a page in the browser.

./run python examples/herd
"""

import contextlib
import itertools
import math
import time
from typing import Annotated

import numpy as np
import pinocchio as pin
import typer
import viser
from animals import herd
from flocking import size

from legged_cockpit.scene.land import Land
from legged_cockpit.scene.meshes import robot_meshes
from legged_model import InputError, Robot, load_robot
from legged_model.kinematics.forward import posed
from legged_model.terrain import Terrain
from legged_sim import Truth, load_terrain

TELLS_EVERY = 5.0  # s


class Page:
    """The view moves with the herd. Each part of the robot is one mesh, drawn once for each."""

    def __init__(self, robot: Robot, terrain: Terrain, port: int) -> None:
        self._robot, self._server = robot, viser.ViserServer("127.0.0.1", port, verbose=False)
        self._server.initial_camera.position = size(robot) * np.array([-5, -12, 7])
        self._server.gui.configure_theme(dark_mode=True, show_logo=False, show_share_button=False)
        self._server.gui.add_markdown("Drag to look round, and scroll to zoom.")
        scene, nowhere = self._server.scene, (np.eye(1, 4), np.zeros((1, 3)))
        self._map = scene.add_frame("/map", show_axes=False)
        self._land = Land(scene, "/map", robot.leg_length)
        self._land.set_terrain(terrain)
        self._parts: list[tuple[int, viser.BatchedMeshHandle]] = []
        for (joint, color), mesh in robot_meshes(robot)[0].items():
            shape = (f"/map/{len(self._parts)}", mesh.vertices, mesh.faces, *nowhere)
            part = scene.add_batched_meshes_simple(*shape, batched_colors=color, lod="off")
            self._parts.append((joint, part))
        print(f"Watch at http://127.0.0.1:{self._server.get_port()}", flush=True)

    def show(self, truths: list[Truth]) -> None:
        """Move every robot, if anyone is looking."""
        if not self._server.get_clients():
            return
        bodies = [pin.SE3(each.body_rotation, each.body_position) for each in truths]
        robots = [posed(self._robot, t.joint_positions, body) for t, body in zip(truths, bodies)]
        with self._server.atomic():
            self._map.position = -np.mean([each.com for each in truths], axis=0)
            self._land.show(-self._map.position)
            for joint, part in self._parts:
                poses = np.array([pin.SE3ToXYZQUAT(each.oMi[joint]) for each in robots], np.float32)
                part.batched_positions, part.batched_wxyzs = poses[:, :3], poses[:, [6, 3, 4, 5]]


def main(
    robot: Annotated[str, typer.Argument(help="A built-in name, or a file.")] = "quadruped",
    count: Annotated[int, typer.Option(min=2, max=30, help="How many robots.")] = 8,
    seconds: Annotated[float, typer.Option(min=0, help="How long to walk.")] = math.inf,
    seed: Annotated[int, typer.Option(min=0, help="Of the field.")] = 0,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Of the page.")] = 8080,
) -> None:
    """A herd crosses the field, until Ctrl-C."""
    try:
        loaded = load_robot(robot)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    terrain = load_terrain("field", loaded, seed)
    page, began, tells_at = Page(loaded, terrain, port), 0.0, 0.0
    with contextlib.closing(herd(loaded, terrain, count)) as ticks:
        for truths in ticks:
            now, began = truths[0].time, began or time.monotonic()
            time.sleep(max(0.0, began + now - time.monotonic()))
            page.show(truths)
            if now >= min(tells_at, seconds):
                tells_at, places = tells_at + TELLS_EVERY, np.array([t.com[:2] for t in truths])
                apart = [math.dist(*pair) for pair in itertools.combinations(places, 2)]
                where = f"{now:.0f} s: {places[:, 0].mean():.1f} m along"
                print(f"{where}, and from {min(apart):.1f} to {max(apart):.1f} m apart", flush=True)
            if now >= seconds:
                break


if __name__ == "__main__":
    typer.run(main)
