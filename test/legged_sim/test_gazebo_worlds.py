"""The ground in Gazebo: our terrains, and a user's world."""

import json
import subprocess

import numpy as np
import pytest
import trimesh
from PIL import Image

from legged_bringup.graph.arguments import parse_arguments
from legged_bringup.graph.nodes import build_graph
from legged_model import InputError, load_robot
from legged_model.terrain import Ground, Terrain
from legged_setup.interpreter import python_module
from legged_sim import Conditions, load_terrain, make_simulator
from legged_sim.gazebo.ground import GroundModel
from legged_sim.gazebo.sdf import new_sdf
from legged_sim.gazebo.user_world import UserWorld
from legged_sim.scenario import Scenario, run
from support.gazebo import PLANE, box, installed_gazebo, model, write_sdf, write_world

ROBOT = load_robot("quadruped")
FLOOR = model("floor", PLANE)


def include(uri, more=""):
    return f"<include><uri>{uri}</uri>{more}</include>"


def level_of(world, **start):
    return UserWorld(world, ROBOT, Conditions(**start)).start[2] - ROBOT.com_height


def write_deck(folder):
    """A model in the manner of Fuel's, of one mesh in millimetres. Its top is at z = 0.1."""
    write_sdf(
        folder / "deck.sdf",
        model("deck", "<mesh><uri>meshes/deck.stl</uri><scale>1e-3 1e-3 1e-3</scale></mesh>"),
    )
    config = '<model><name>deck</name><sdf version="1.9">deck.sdf</sdf></model>'
    (folder / "model.config").write_text(config)
    (folder / "meshes").mkdir()
    trimesh.creation.box((2000, 2000, 200)).export(folder / "meshes" / "deck.stl")


def gaps_under_feet(simulator, ground):
    """After the robot has come to rest on its servos."""
    for _ in range(100):
        simulator.advance(None)
    truth, radii = simulator.truth(), np.array([leg.radius for leg in ROBOT.legs])
    simulator.close()
    assert not truth.fallen
    return ground.distance(truth.feet + np.outer(radii, (0, 0, 1))) - radii


@pytest.mark.parametrize(
    ("content", "level"),
    [
        (model("floor", PLANE, "<pose>0 0 -3 0 0 0</pose>"), -3),
        (FLOOR + model("stage", box("2 2 1"), "<pose>0 0 0.5 0 0 0</pose>"), 1),
        (FLOOR + model("roof", box("2 2 0.1"), "<pose>0 0 2 0 0 0</pose>"), 0),
        (model("turned", box("2 4 6"), '<pose degrees="true">0 0 0 90 0 0</pose>'), 2),
        (
            '<frame name="deck"><pose>5 0 1 0 0 3.14159</pose></frame>'
            + model("placed", box("2 2 1"), '<pose relative_to="deck">5 0 0 0 0 0</pose>'),
            1.5,
        ),
        (include("model://deck", "<pose>0 0 0.3 0 0 0</pose>"), 0.4),
        (include("https://fuel.example/1.0/Some One/models/Deck"), 0.1),
        ("<!-- from -- Classic -->" + include("model://ground_plane") + include("model://sun"), 0),
    ],
)
def test_the_robot_starts_on_the_floor_of_a_world(content, level, tmp_path, monkeypatch):
    write_deck(tmp_path / "models" / "deck")
    write_deck(tmp_path / "fuel" / "fuel.example" / "some one" / "models" / "deck" / "3")
    monkeypatch.setenv("GZ_FUEL_CACHE_PATH", str(tmp_path / "fuel"))
    world = write_world(tmp_path / "worlds" / "yard.sdf", content)
    assert level_of(world) == pytest.approx(level, abs=1e-6)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no static ground.*add a ground plane"),
        (FLOOR + "<model>", "not well-formed XML.*line 3"),
        (include("model://absent"), "model://absent, which was not found.*GZ_SIM_RESOURCE_PATH"),
        (include("loop.sdf"), "includes itself"),
        (model("floor", box("9, 9, 1")), "<size> of a <box> is '9, 9, 1'"),
        (FLOOR + '</world><world name="other">', "one <world>"),
    ],
)
def test_a_bad_world_is_refused_with_its_cause(content, words, tmp_path):
    write_sdf(tmp_path / "loop.sdf", f'<model name="loop">{include("loop.sdf")}</model>')
    with pytest.raises(InputError, match=words):
        level_of(write_world(tmp_path / "yard.sdf", content))


def test_a_start_that_is_taken_is_refused_with_one_that_is_free(tmp_path):
    crate = model("crate", box("1 9 1"), "<pose>0.4 0 0.5 0 0 0</pose>", static=False)
    world = write_world(tmp_path / "yard.sdf", FLOOR, crate)
    with pytest.raises(InputError, match="room at start_x -1 and start_y 0"):
        level_of(world)
    assert level_of(world, start_x=-1.0) == pytest.approx(0)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"sim": "mujoco"}, "set sim to gazebo"),
        ({"sim": "none"}, "inspect --gazebo"),
        ({"sim": "gazebo", "terrain": "stairs"}, "leave out the terrain"),
        ({"sim": "gazebo", "world": "absent.sdf"}, "there is no file .*absent.sdf"),
    ],
)
def test_the_graph_refuses_a_world_before_it_starts(arguments, words, tmp_path):
    texts = {"world": write_world(tmp_path / "yard.sdf", FLOOR), **arguments}
    with pytest.raises(InputError, match=words):
        build_graph(parse_arguments(texts), tmp_path)


def test_the_ground_has_every_height_of_a_fine_grid(tmp_path):
    heights = np.random.default_rng(0).random((150, 120))
    GroundModel(Terrain(heights=heights), ROBOT).add_to(new_sdf(), np.zeros(2), 0.8, tmp_path)
    x, y, z = trimesh.load(next(tmp_path.glob("*.obj")), process=False).vertices.T
    assert len(z) == heights.size
    np.testing.assert_allclose(z, heights[y.round().astype(int), x.round().astype(int)], atol=1e-6)


@pytest.mark.gazebo
@pytest.mark.parametrize(("name", "x", "y"), [("rough", 36.0, -20.0), ("field", -60.0, 34.0)])
def test_ground_that_repeats_bears_the_robot_periods_away(name, x, y):
    installed_gazebo()
    conditions = Conditions(start_x=x, start_y=y)
    simulator = make_simulator("gazebo", ROBOT, load_terrain(name, ROBOT), conditions)
    gaps = np.sort(gaps_under_feet(simulator, Ground(simulator.terrain, ROBOT.leg_length)))
    assert gaps[:2] == pytest.approx(0, abs=0.002)  # on stiff legs it may rock on two


@pytest.mark.gazebo
def test_ground_that_repeats_follows_the_robot():
    installed_gazebo()
    heights = np.tile([0.0, 0.02, 0.0], (3, 1))
    terrain = Terrain("ridges", heights=heights, cell=0.3, repeats=True)
    result = run(Scenario(ROBOT, "gazebo", terrain=terrain, velocity=(0.8, 0, 0), seconds=4))
    assert not result.fell and result.position[0] > 4 * terrain.extent[0]


@pytest.mark.gazebo
def test_a_heightmap_is_where_gazebo_puts_it(tmp_path):
    installed_gazebo()
    rows, columns = np.mgrid[:33, :33]
    Image.fromarray((4 * rows + 2 * columns).astype(np.uint8)).save(tmp_path / "hill.png")
    hill = "<heightmap><uri>hill.png</uri><size>8 8 1</size></heightmap>"
    world = write_world(tmp_path / "hill.sdf", model("hill", hill))
    conditions = Conditions(start_x=1.0, start_y=2.0)
    simulator = make_simulator("gazebo", ROBOT, None, conditions, world=world)
    gaps = gaps_under_feet(simulator, UserWorld(world, ROBOT, conditions).surface)
    assert gaps == pytest.approx(0, abs=0.005)


@pytest.mark.gazebo
def test_it_walks_off_an_included_mesh_in_a_users_world(tmp_path):
    installed_gazebo()
    write_deck(tmp_path / "models" / "deck")
    deck = include("model://deck", "<pose>-0.5 0 1.94 0 0 0</pose>")
    floor = model("floor", PLANE, "<pose>0 0 2 0 0 0</pose>")
    world = write_world(tmp_path / "yard.sdf", floor, deck)
    command = [*python_module("legged_bringup.cli"), "simulate", "quadruped", "--json"]
    command += [
        "--sim",
        "gazebo",
        "--world",
        world,
        "--velocity",
        "0.4",
        "0",
        "0",
        "--seconds",
        "3",
    ]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert level_of(world) == pytest.approx(2.04)
    assert not result["fell"] and result["steps"] > 16
    assert result["position"] == pytest.approx([1.15, 0, 2 + ROBOT.com_height], abs=0.15)


@pytest.mark.gazebo
def test_a_world_that_only_gazebo_refuses_is_reported_in_its_words(tmp_path):
    installed_gazebo()
    world = write_world(tmp_path / "yard.sdf", FLOOR, '<model name="hollow"/>')
    with pytest.raises(InputError, match="at least one link"):
        make_simulator("gazebo", ROBOT, world=world)
