import math

import numpy as np
import pytest

from legged_gait.limits.outline import outline
from legged_gait.motion.sampling import body_pose
from legged_gait.navigation.route import find_route
from legged_model.errors import InputError
from legged_model.numerics.rotations import yaw_of
from legged_model.terrain import Ground, Terrain
from legged_sim import load_terrain
from legged_sim.scenes import step_ahead
from support.playback import Playback, robot_named

BLOCK = Terrain(boxes=[[2, 0, 0.5, 1, 2, 1, 0, 0, 0]])
FENCE = Terrain(walls=[[1.5, -20, 1.5, 20, 0.005, 1]])


def pen(x, half):
    corners = [(x - half, -half), (x + half, -half), (x + half, half), (x - half, half)]
    return Terrain(walls=[[*corners[i - 1], *corners[i], 0.005, 1] for i in range(4)])


def walk_to(terrain, *goal, robot="quadruped"):
    walk = Playback(robot, terrain)
    walk.generator.set_goal(*goal)
    walk.play(40, until=lambda plan: not plan.status.startswith("walking"))
    return walk


def least_room(walk, terrain):
    """From the body to an obstacle, with the floor taken away."""
    bare = Terrain(floor=-9, boxes=terrain.boxes, walls=terrain.walls)
    return Ground(bare, 2.0).distance(walk.positions).min()


@pytest.mark.parametrize("robot", ["quadruped", "biped"])
def test_it_walks_round_an_obstacle_and_turns_to_the_goal_heading(robot):
    walk = walk_to(BLOCK, 4, 0, 2.0, robot=robot)
    assert walk.plan.status.startswith("reached")
    assert math.dist(walk.positions[-1, :2], (4, 0)) < 0.2 * walk.robot.leg_length
    assert yaw_of(body_pose(walk.plan, walk.plan.time)[1]) == pytest.approx(2.0, abs=0.15)
    assert least_room(walk, BLOCK) > outline(walk.robot).radius


def test_with_no_terrain_it_turns_and_walks_straight_there():
    walk = walk_to(None, -2, 0.5)
    assert walk.plan.status.startswith("reached")
    assert math.dist(walk.positions[-1, :2], (-2, 0.5)) < 0.1


def test_a_goal_in_an_obstacle_moves_to_the_nearest_free_point():
    walk = walk_to(BLOCK, 1.8, 0)
    assert walk.plan.status.startswith("reached") and "nearest" in walk.plan.status
    assert math.dist(walk.positions[-1, :2], (1.5 - outline(walk.robot).berth, 0)) < 0.2


@pytest.mark.parametrize(("terrain", "x"), [(pen(3, 1), 3), (pen(0, 1), 3), (pen(0, 1), 1000)])
def test_an_unreachable_goal_is_reported_and_the_robot_stays(terrain, x):
    walk = walk_to(terrain, x, 0)
    assert walk.play(1)[-1].status.startswith("unreachable")
    assert walk.positions[-1, :2] == pytest.approx(0, abs=1e-3)


def test_a_far_goal_is_approached_in_stages():
    robot = robot_named("quadruped")
    ground = Ground(load_terrain("field", robot), robot.leg_length)
    route = find_route(ground, outline(robot), np.zeros(2), np.array([500.0, 0.0]))
    assert route.kind == "stage" and route.points[-1] == pytest.approx((16, 0), abs=1.5)


@pytest.mark.parametrize("name", ["quadruped", "biped", "spider"])
def test_stairs_are_a_way_and_every_maze_has_one(name):
    robot = robot_named(name)
    shape, start = outline(robot), np.zeros(2)
    stairs = Ground(load_terrain("stairs", robot), robot.leg_length)
    route = find_route(stairs, shape, start, np.array([8 * robot.leg_length, 0]))
    assert route.kind == "direct" and np.abs(route.points[:, 1]).max() < shape.radius
    for seed in range(5):
        maze = load_terrain("maze", robot, seed)
        assert find_route(Ground(maze, robot.leg_length), shape, start, maze.exit).kind == "direct"


def test_a_velocity_takes_over_at_once_and_a_stop_does_not():
    walk = Playback("quadruped", BLOCK)
    walk.generator.set_goal(4, 0)
    walk.generator.set_velocity(0, 0, 0)
    assert walk.play(1)[-1].status.startswith("walking") and len(walk.generator.route)
    walk.generator.set_velocity(-0.2, 0, 0)
    assert walk.play(0.02)[-1].status == "" and not len(walk.generator.route)
    assert walk.play(1)[-1].velocity == pytest.approx((-0.2, 0, 0))


@pytest.mark.parametrize("velocity", [(1.5, 0, 0), (0.4, 0.2, 0)])
def test_driven_at_a_wall_it_stops_or_slides(velocity):
    walk = Playback("quadruped", FENCE, velocity=velocity)
    walk.play(7)
    assert 1 < least_room(walk, FENCE) / outline(walk.robot).radius < 1.5
    assert walk.plan.velocity == pytest.approx((0, velocity[1], 0), abs=0.02)


def test_it_stops_short_of_a_drop():
    walk = Playback("quadruped", step_ahead(robot_named("quadruped"), -1.0), velocity=(0.4, 0, 0))
    walk.play(4)
    assert walk.plan.steps.footholds[:, 0, 2] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("goal", [(math.nan, 0), (0, 0, math.inf), (1e300, 0)])
def test_a_bad_goal_is_refused(goal):
    with pytest.raises(InputError, match="goal"):
        Playback("quadruped").generator.set_goal(*goal)
