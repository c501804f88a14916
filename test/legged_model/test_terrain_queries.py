import math

import numpy as np
import pytest
import trimesh

from legged_model.errors import InputError
from legged_model.terrain import Ground, Terrain
from legged_model.terrain.mesh import terrain_mesh
from legged_model.terrain.queries import standing_height

SIGHT = 1.0
OBSTACLES = Terrain(
    spheres=[[3, 0, 0.5, 1]],
    boxes=[[-3, 0, 1, 2, 1, 0.5, 0.3, -0.4, 0.7]],
    walls=[[0, 3, 2, 4, 0.2, 1.5]],
)


def hills(repeats=False):
    heights = np.pad(np.random.default_rng(1).random((8, 6)), (0, 1), mode="wrap")
    return Terrain(
        floor=-1,
        heights=heights,
        origin=[-3, -4],
        cell=1,
        spheres=[[2.9, 0, 2, 0.5]],
        repeats=repeats,
    )


@pytest.mark.parametrize(
    ("point", "distance", "normal"),
    [
        ((0, 0, 0.3), 0.3, (0, 0, 1)),
        ((0, 0, -0.3), -0.3, (0, 0, 1)),
        ((3, 0, 1.7), 0.2, (0, 0, 1)),
        ((3, -0.9, 0.5), -0.1, (0, -1, 0)),
        ((-0.5, 3, 1), 0.3, (-1, 0, 0)),  # the round end of the wall
        ((1, 3.5, 1.6), 0.1, (0, 0, 1)),
    ],
)
def test_worked_distances(point, distance, normal):
    ground = Ground(OBSTACLES, SIGHT)
    assert ground.distance(point) == pytest.approx(distance)
    assert ground.normal(point) == pytest.approx(normal)


def test_the_normal_is_the_gradient_of_the_distance():
    ground = Ground(OBSTACLES, SIGHT)
    points = np.random.default_rng(0).uniform((-5, -2, 0), (5, 5, 2.5), (2000, 3))
    points = points[ground.distance(points) < 0.9 * SIGHT]
    steps = 1e-7 * np.eye(3)
    gradient = (ground.distance(points[:, None] + steps) - ground.distance(points)[:, None]) / 1e-7
    assert gradient == pytest.approx(ground.normal(points), abs=1e-4)


@pytest.mark.parametrize("terrain", [OBSTACLES, hills(repeats=True)], ids=["solids", "hills"])
def test_a_ray_stops_at_the_first_surface(terrain):
    ground, random = Ground(terrain, SIGHT), np.random.default_rng(0)
    for target in random.uniform((-5, -2, -1.5), (5, 5, -1), (100, 3)):
        start = random.uniform((-5, -2, 3), (5, 5, 4))
        direction = (target - start) / np.linalg.norm(target - start)
        hit = ground.ray(start, direction, 30)
        assert ground.distance(start + hit * direction) == pytest.approx(0, abs=1e-6)
        before = start + np.linspace(0, hit, 50)[:, None] * direction
        assert ground.distance(before).min() > -0.02  # a ray may graze the crest of a facet
        assert ground.ray(start, direction, 0.99 * hit) == math.inf


def test_the_mesh_lies_on_the_ground_and_has_its_normals():
    terrain = hills(repeats=True)
    mesh = trimesh.Trimesh(*terrain_mesh(terrain, around=(100, -50)), process=False)
    ground, low = Ground(terrain, SIGHT), mesh.triangles_center[:, 2] <= 0
    assert mesh.bounds[:, :2].mean(axis=0) == pytest.approx((100, -50), abs=1.5)
    assert ground.distance(mesh.vertices) == pytest.approx(0, abs=1e-9)
    assert ground.normal(mesh.triangles_center[low]) == pytest.approx(mesh.face_normals[low])


def test_a_terrain_that_repeats_is_the_same_a_period_away():
    terrain = hills(repeats=True)
    ground = Ground(terrain, SIGHT)
    points = np.random.default_rng(0).uniform((-3, -4, 0), (3, 4, 3), (500, 3))
    far = points + np.append(terrain.extent * (1000, -7), 0)
    assert ground.distance(far) == pytest.approx(ground.distance(points), abs=1e-9)
    assert ground.distance((-2.4, 0, 2)) == pytest.approx(0.2)  # the sphere of the tile before


def test_a_robot_stands_under_a_bridge_only_if_it_fits():
    index = Ground(Terrain(boxes=[[0, 0, 1.1, 2, 2, 0.2, 0, 0, 0]]), SIGHT).index
    assert standing_height(index, 0.0, 0.0, 0.0, 0.9) == 0
    assert standing_height(index, 0.0, 0.0, 0.0, 1.1) == pytest.approx(1.2)


def test_a_query_meets_no_more_solids_in_a_larger_world():
    def most_in_a_bucket(side):
        spheres = [[3 * x, 3 * y, 0, 0.5] for x in range(side) for y in range(side)]
        return np.diff(Ground(Terrain(spheres=spheres), SIGHT).index.buckets).max()

    assert most_in_a_bucket(60) == most_in_a_bucket(6)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"spheres": [0, 0, 0]}, "4 numbers"),
        ({"spheres": [0, 0, 0, -1]}, "radius"),
        ({"boxes": [math.nan] * 9}, "finite"),
        ({"walls": [0, 0, 1, 1, 0.1, 0]}, "top"),
        ({"heights": [1, 2]}, "grid"),
        ({"heights": -np.ones((2, 2))}, "negative"),
        ({"repeats": True}, "repeat"),
        ({"cell": 0}, "cell"),
    ],
)
def test_a_bad_description_is_refused(fields, words):
    with pytest.raises(InputError, match=words):
        Terrain(**fields)
