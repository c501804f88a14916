"""The light, the floor and the terrain."""

import numpy as np
import viser

from legged_model.arrays import Array, Vector3
from legged_model.terrain import Ground, Terrain
from legged_model.terrain.mesh import terrain_mesh

SKY, FLOOR, GROUND = (17, 22, 32), (72, 79, 94), (88, 96, 113)
FINE_LINES, BOLD_LINES = (100, 110, 130), (112, 124, 148)
SUN = (-0.9, -1.3, 3.0)  # where the light comes from
SPAN = 400.0  # in L: the floor's width
SUNK = 0.004  # in L: the floor lies under a terrain that touches it
GRID_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)  # m: the nearest to half a leg is used
BOLD_EVERY = 5
TILE_STEPS = 4  # times that a terrain which repeats is drawn anew while the robot crosses it


class Land:
    """Drawn in the map frame. `ground` answers questions about the terrain that is shown."""

    def __init__(self, scene: viser.SceneApi, parent: str, leg_length: float) -> None:
        self._scene, self._parent, self._length = scene, parent, leg_length
        scene.configure_default_lights(enabled=False)
        scene.configure_environment_map(None)
        scene.configure_fog(SPAN * leg_length / 4, SPAN * leg_length / 2, color=SKY)
        scene.add_light_directional("/sun", intensity=2.4, cast_shadow=True, position=SUN)
        scene.add_light_hemisphere(
            "/sky", ground_color=(120, 126, 140), intensity=1.7, position=(0.0, 0.0, 1.0)
        )
        cell = min(GRID_STEPS, key=lambda step: abs(np.log(2 * step / leg_length)))
        self._section = BOLD_EVERY * cell
        self._floor = scene.add_frame(f"{parent}/floor", show_axes=False)
        half = SPAN * leg_length / 2
        corners = half * np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
        scene.add_mesh_simple(
            f"{parent}/floor/plane",
            corners - (0, 0, SUNK * leg_length),
            np.array([[0, 1, 2], [0, 2, 3]]),
            color=FLOOR,
            cast_shadow=False,
        )
        scene.add_grid(
            f"{parent}/floor/grid",
            half,
            half,
            cell_color=FINE_LINES,
            cell_size=cell,
            section_color=BOLD_LINES,
            section_size=self._section,
            fade_distance=16 * leg_length,
            fade_from="origin",
            shadow_opacity=0.0,
            position=(0.0, 0.0, -SUNK * leg_length / 2),
        )
        self._mesh: viser.MeshHandle | None = None
        self._unmapped = np.zeros((0, 3))
        self.set_terrain(Terrain())
        self.ground.ray(np.ones(3), -np.ones(3), leg_length)  # compile now, not under a driver
        self.ground.normal(np.ones(3))
        self.ground.distance(np.ones(3))
        self.ground.height_below(np.ones(3))

    def set_terrain(self, terrain: Terrain) -> None:
        """It is drawn at the next `show`."""
        self.ground = Ground(terrain, self._length)
        self._tile: tuple[float, ...] | None = None

    def set_unmapped(self, corners: Array) -> None:
        """Triangles that the robot is not told of, shown while its map is blank."""
        self._unmapped, self._tile = corners[: len(corners) // 3 * 3], None

    def show(self, around: Vector3) -> None:
        """Keep the floor, and a terrain that repeats, under a point of the map."""
        terrain = self.ground.terrain
        x, y = np.round(around[:2] / self._section) * self._section
        self._floor.position = (x, y, terrain.floor)
        tile = tuple(around[:2] // (terrain.extent / TILE_STEPS)) if terrain.repeats else ()
        if tile == self._tile:
            return
        self._tile = tile
        vertices, faces = terrain_mesh(terrain, (around[0], around[1]))
        if terrain.is_flat:
            vertices, faces = self._unmapped, np.arange(len(self._unmapped)).reshape(-1, 3)
        if len(faces):
            self._mesh = self._scene.add_mesh_simple(
                f"{self._parent}/terrain", vertices, faces, color=GROUND, flat_shading=True
            )
        elif self._mesh:
            self._mesh.remove()
            self._mesh = None
