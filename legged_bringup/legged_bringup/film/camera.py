"""Pictures of a run, from a camera that follows the robot."""

import functools

import numpy as np
import pinocchio as pin
from PIL import Image, ImageDraw, ImageFont

from legged_balance import support_polygon
from legged_bringup.film.raster import nearest_triangles
from legged_cockpit.scene.meshes import robot_meshes
from legged_gait.limits.outline import outline
from legged_logs.output.text import printable
from legged_model.arrays import Array, Vector3
from legged_model.kinematics.forward import posed
from legged_model.terrain import Ground
from legged_model.terrain.mesh import terrain_mesh
from legged_sim.results import Run

WIDTH, HEIGHT = 960, 540
AZIMUTH, ELEVATION = np.radians([-112, 25])  # of the eye: on the right and behind, to see risers
ROOM = 2.7  # the picture's height, in sizes of the robot
EYE = np.array(
    [*np.cos(ELEVATION) * np.array([np.cos(AZIMUTH), np.sin(AZIMUTH)]), np.sin(ELEVATION)]
)
RIGHT = np.array([-np.sin(AZIMUTH), np.cos(AZIMUTH), 0.0])
VIEW = np.array([RIGHT, np.cross(RIGHT, EYE), -EYE])  # rows: right, down and away, in the map
LIGHT = np.array([-0.1, -0.5, 0.86])
STONE = 230  # the ground's grey, in full light
CHEQUER, SHADOW = 0.93, 0.8  # factors on the ground's brightness
SUPPORT, PRESSURE, INK = (0, 158, 115), (224, 123, 0), (28, 39, 51)
CORNERS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])


class Camera:
    """The robot is drawn over the ground, and the polygon over both, so nothing is hidden."""

    def __init__(self, run: Run) -> None:
        robot = run.robot
        self._run, self._ground = run, Ground(run.terrain, robot.leg_length)
        self._size = max(outline(robot).radius, outline(robot).height / 1.6)
        self._scale = HEIGHT / (ROOM * self._size)  # pixels to the metre
        meshes = robot_meshes(robot)[0]
        self._parts = [(joint, np.array(mesh.triangles)) for (joint, _), mesh in meshes.items()]
        counts = [len(mesh.faces) for mesh in meshes.values()]
        self._colours = np.repeat([colour for _, colour in meshes], counts, axis=0)
        self._land = functools.lru_cache(maxsize=1)(self._land_around)
        self._font = ImageFont.load_default(18)

    def picture(self, sample: int, centre: Vector3) -> Image.Image:
        """Of one sample of the run's trace, with the point `centre` of the map in the middle."""
        robot, truth = self._run.robot, self._run.truth
        body = pin.SE3(truth.body_rotation[sample], truth.body_position[sample])
        data = posed(robot, truth.joint_positions[sample], body)
        solids = np.concatenate(
            [
                part @ data.oMi[joint].rotation.T + data.oMi[joint].translation
                for joint, part in self._parts
            ]
        )
        image = self._backdrop(solids, centre)
        nearest, _ = nearest_triangles(self._on_screen(solids, centre), WIDTH, HEIGHT)
        colours = (_brightness(solids)[:, None] * self._colours).astype(np.uint8)
        image.paste(Image.fromarray(colours.take(nearest, axis=0)), Image.fromarray(nearest >= 0))
        self._draw_support(image, sample, data, centre)
        self._draw_words(image, sample)
        return image

    def _on_screen(self, points: Array, centre: Vector3) -> Array:
        """Column, row and depth, all in pixels."""
        return np.asarray((points - centre) @ (self._scale * VIEW.T) + (WIDTH / 2, HEIGHT / 2, 0))

    def _land_around(self, x: float, y: float) -> tuple[Array, Array]:
        """The triangles of the terrain and of the floor under it, and their brightness."""
        vertices, faces = terrain_mesh(self._run.terrain, (x, y))
        floor = np.c_[(x, y) + 1e3 * self._size * CORNERS, np.full(4, self._run.terrain.floor)]
        triangles = np.concatenate([floor[[(0, 1, 2), (0, 2, 3)]], vertices[faces]])
        return triangles, _brightness(triangles)

    def _backdrop(self, solids: Array, centre: Vector3) -> Image.Image:
        """The ground, in squares of a leg's length so that motion shows, and the robot's shadow."""
        length = self._run.robot.leg_length
        land, brightness = self._land(*(centre[:2] // length * length).tolist())
        nearest, depths = nearest_triangles(self._on_screen(land, centre), WIDTH, HEIGHT)
        rows, columns = np.ogrid[-HEIGHT / 2 : HEIGHT / 2, -WIDTH / 2 : WIDTH / 2]
        depths[nearest < 0] = 0.0
        x, y = (
            np.floor((start + (columns * a + rows * b + depths * c) / self._scale) / length).astype(
                int
            )
            for start, (a, b, c) in zip(centre[:2], VIEW.T)
        )
        shadow = np.dstack([solids[..., :2], self._ground.height_below(solids)])
        shadow = shadow[np.ptp(shadow[..., 2], axis=1) < length / 4]  # none hangs down a wall
        shaded = nearest_triangles(self._on_screen(shadow, centre), WIDTH, HEIGHT)[0] >= 0
        light = STONE * brightness.take(nearest)
        light[(x + y) & 1 == 1] *= CHEQUER
        light[shaded] *= SHADOW
        return Image.fromarray(light.astype(np.uint8)).convert("RGB")

    def _draw_support(
        self, image: Image.Image, sample: int, data: pin.Data, centre: Vector3
    ) -> None:
        truth, contacts = self._run.truth, []
        for leg, foot, down in zip(
            self._run.robot.legs, truth.feet[sample], truth.contacts[sample]
        ):
            if down:
                contacts += list(
                    foot + (leg.contact_points - leg.home) @ data.oMf[leg.frame].rotation.T
                )
        if not contacts:
            return
        draw, feet = ImageDraw.Draw(image, "RGBA"), self._on_screen(np.array(contacts), centre)
        corners = support_polygon(feet).ravel().tolist()
        if len(corners) > 2:
            draw.polygon(corners, (*SUPPORT, 70))
            draw.line(corners + corners[:2], SUPPORT, 2)
        pressure = self._on_screen(truth.center_of_pressure[sample], centre)
        for (x, y, _), colour in [*((foot, SUPPORT) for foot in feet), (pressure, PRESSURE)]:
            if np.isfinite(x):
                draw.ellipse((x - 4, y - 4, x + 4, y + 4), colour)

    def _draw_words(self, image: Image.Image, sample: int) -> None:
        run, draw = self._run, ImageDraw.Draw(image)
        title = (
            f"{printable(run.robot.name)}    {run.truth.time[sample]:.2f} s    {run.gaits[sample]}"
        )
        draw.text((16, 12), title, INK, self._font)
        draw.text((16, HEIGHT - 32), "support polygon", SUPPORT, self._font)
        if run.effort:  # only MuJoCo tells of forces
            draw.text((176, HEIGHT - 32), "centre of pressure", PRESSURE, self._font)


def _brightness(triangles: Array) -> Array:
    """Of the side of each that faces the eye."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals *= (np.sign(normals @ EYE) / (np.linalg.norm(normals, axis=1) + 1e-15))[:, None]
    return np.asarray(0.45 + 0.55 * np.clip(normals @ LIGHT, 0, 1))
