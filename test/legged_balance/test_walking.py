"""One controller, in physics, under the standard conditions.

These stay clear of each robot's limit, where rounding decides. `legged bench` goes to it.
"""

import numpy as np
import pinocchio as pin
import pytest

from legged_balance import Controller
from legged_balance.settings import BalanceSettings
from legged_bench.figures import Unavailable
from legged_bench.sections import locomotion
from legged_bench.trials import measures, walking
from legged_bench.trials.robots import named_robot
from legged_model.numerics.rotations import yaw_of
from legged_sim import Conditions
from legged_sim.scenario import Command, Scenario, run


def scenario(name, **fields):
    try:
        return Scenario(named_robot(name), **fields)
    except Unavailable as reason:
        pytest.skip(str(reason))


@pytest.mark.parametrize(("name", "froude"), locomotion.CRUISE.items())
def test_speed_odometry_and_zmp(name, froude):
    result = walking.walk(scenario(name, trace_balance=True), froude)
    assert walking.speed_share(result, froude) == pytest.approx(1, abs=0.1)
    assert result.controller.balance.com[0] == pytest.approx(result.final.com[0], rel=0.03)
    assert measures.zmp_error(result) < 0.05
    assert measures.leg_clearance(result) > 0.1


@pytest.mark.parametrize("name", locomotion.CRUISE)
def test_backward_and_sideways_in_a_turn(name):
    result = run(scenario(name, velocity=(-0.2, 0.12, 0.3), seconds=4))
    assert result.mean_velocity == pytest.approx([-0.2, 0.12, 0.3], abs=0.04)


def test_a_biped_s_feet_find_the_ground_on_time_and_so_do_not_stamp():
    result = run(scenario("biped", velocity=(0.88, 0, 0), seconds=5))
    assert result.truth.normal_forces[500:].max() < 1.8 * result.robot.weight


def yaw_turned(result):
    return np.unwrap([yaw_of(rotation) for rotation in result.truth.body_rotation])


def test_turning_on_the_spot_passes_half_a_circle_smoothly():
    result = run(scenario("quadruped", velocity=(0, 0, 1.0), seconds=5))
    assert yaw_turned(result)[-1] > 4
    assert np.abs(result.velocities[500:, 2] - 1).max() < 0.35
    assert np.linalg.norm(result.position[:2]) < 0.1


@pytest.mark.parametrize(
    ("name", "strength"), [("quadruped", 0.7), ("biped", 0.25), ("spider", 0.7)]
)
def test_pushed_while_standing_it_steps_and_stands_again(name, strength):
    result = walking.pushed(scenario(name), strength, 90)
    assert not result.fell and result.steps > 0
    assert result.gaits[-1] == "stand"


def test_a_gentle_push_takes_only_the_ankles():
    result = walking.pushed(scenario("biped", trace_balance=True), 0.04, 0)
    assert result.steps == 0 and set(result.balance.strategy[50:]) == {"ankle"}


@pytest.mark.parametrize(("name", "strength", "degrees"), [("Go1", 1.5, 0), ("biped", 0.25, 90)])
def test_pushed_while_stepping(name, strength, degrees):
    assert not walking.pushed(
        scenario(name, gait="trot" if name == "Go1" else "walk"), strength, degrees
    ).fell


def test_without_the_stabilizer_the_same_push_fells_it():
    unstable = scenario("biped", balance_settings=BalanceSettings(stabilizer=False))
    assert walking.pushed(unstable, 0.25, 90).fell


def test_a_crawl_keeps_the_centre_of_mass_over_the_feet():
    result = run(scenario("quadruped", gait="crawl", velocity=(0.1, 0, 0), seconds=5))
    assert measures.least_static_margin(result) > 0 and result.steps >= 8


@pytest.mark.parametrize(("gait", "froude"), [("pace", 0.5), ("bound", 1.0), ("gallop", 2.0)])
def test_footfalls_in_physics_match_the_table(gait, froude):
    result = walking.walk(scenario("quadruped", gait=gait), froude)
    assert walking.speed_share(result, froude) == pytest.approx(1, abs=0.1)
    assert measures.footfall_error(result, gait) < 0.05
    assert (measures.flight_share(result) > 0.05) == (gait != "pace")


def test_gaits_change_on_the_move():
    gaits = ("walk", "bound", "pace", "canter", "crawl", "gallop", "trot")
    commands = tuple(Command(1.5 * index, gait=gait) for index, gait in enumerate(gaits))
    result = run(scenario("quadruped", velocity=(0.6, 0, 0), commands=commands, seconds=10.5))
    assert not result.fell and set(gaits) <= set(result.gaits)


def test_body_pose():
    def posing(robot, actuation):
        controller = Controller(robot, actuation)
        controller.set_body_pose((0.02, 0, -0.04), (0.1, -0.1, 0.15))
        return controller

    result = run(scenario("quadruped", seconds=2), posing)
    assert result.steps == 0
    assert result.final.com == pytest.approx([0.02, 0, result.robot.com_height - 0.04], abs=0.01)
    assert pin.rpy.matrixToRpy(result.final.body_rotation) == pytest.approx(
        [0.1, -0.1, 0.15], abs=0.025
    )


@pytest.mark.parametrize("name", ["quadruped", "biped"])
def test_the_gyro_is_calibrated_at_rest(name):
    result = run(
        scenario(name, seconds=10, seed=1, conditions=Conditions(noise=1.5), trace_every=50)
    )
    headings = yaw_turned(result)
    assert abs(headings[-1] - headings[15]) < 0.01  # the bias alone would turn it by 0.02 in 7 s


@pytest.mark.parametrize("name", locomotion.CRUISE)
def test_an_absurd_command_is_clamped_to_what_the_robot_can_do(name):
    commands = (Command(0, (99, 0, 0)), Command(3, (99, -99, 99)), Command(5, (-99, 0, 0)))
    assert not run(scenario(name, commands=commands, seconds=8, trace_every=50)).fell


@pytest.mark.parametrize(
    ("name", "froude", "actuation", "conditions"),
    [
        ("Go1", 2.0, "impedance", {}),
        ("biped", 0.5, "impedance", {}),
        ("Talos", 0.2, "impedance", {}),
        ("ANYmal C", 0.4, "impedance", {}),
        ("Go1", 0.1, "impedance", {"payload": 1.0, "friction": 0.4, "foot_sensors": "lying"}),
        ("biped", 0.1, "impedance", {"drop_height": 0.3, "start_x": 1e4}),
        ("Go1", 0.1, "position", {"command_rate": 50.0, "servo_stiffness": 0.7}),
        ("op3", 0.02, "position", {"command_rate": 50.0, "servo_stiffness": 1.3}),
        ("kraby", 0.02, "position", {"command_rate": 50.0}),
        ("bittle", 0.02, "position", {}),
    ],
)
def test_walks(name, froude, actuation, conditions):
    setup = scenario(name, actuation=actuation, conditions=Conditions(**conditions), trace_every=5)
    assert walking.walks(setup, froude)


@pytest.mark.parametrize("seed", range(3))
def test_generated_robots_walk(seed):
    assert locomotion.generated(seed) == {"walks": True}


def test_blind_terrain():
    assert walking.crosses_slope(scenario("Go1", trace_every=50), 25)
    assert walking.crosses_step(scenario("biped", trace_every=50), -0.12)
