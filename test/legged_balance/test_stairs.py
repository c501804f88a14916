"""Stairs in physics, as built. `legged bench --only stairs` has the whole flights on ten seeds."""

import pytest

from legged_balance import Controller
from legged_bench.trials.stairs import BOTH, climbs
from legged_model import load_robot
from legged_model.terrain import Terrain
from legged_sim.conditions import Conditions
from legged_sim.scenario import Scenario, run
from legged_sim.scenes import edge_distance, step_ahead

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("rise", "tread", "mapper"), [(0.17, 0.28, "elevation"), (0.12, 0.3, "none")]
)
def test_the_quadruped_takes_the_stairs_of_a_building(rise, tread, mapper):
    assert climbs("quadruped", rise, tread, mapper, 0)[BOTH]


@pytest.mark.parametrize(("real", "mapped"), [(0.0, 0.3), (0.0, 0.65), (0.3, 0.0), (-0.3, 0.0)])
def test_a_wrong_map_does_not_fell_it(real, mapped):
    robot = load_robot("quadruped")
    wrong = step_ahead(robot, mapped) if mapped else Terrain(spheres=[[0, 50, 0, 1]])
    statuses = set()

    class Misled(Controller):
        def step(self, sensors):
            if self.plan is None:
                self.generator.set_terrain(wrong)
            else:
                statuses.add(self.plan.status.partition(" by")[0])
            return super().step(sensors)

    ground = step_ahead(robot, real) if real else Terrain()
    conditions = Conditions.named("as_built")
    scenario = Scenario(robot, velocity=(0.35, 0, 0), terrain=ground, conditions=conditions)
    result = run(scenario, Misled)
    assert not result.fell and result.final.com[0] > edge_distance(robot) + 2 * robot.leg_length
    assert "blind: the feet and the map disagree" in statuses and result.controller.plan.mapped


def test_on_a_flight_a_round_foot_is_known_to_stand_on_its_lowest_point():
    result = run(Scenario("quadruped", velocity=(0.35, 0, 0), terrain="building", seconds=7))
    truth, known = result.final, result.controller.balance
    assert truth.body_rotation[2, 0] > 0.3
    errors = (known.feet - known.body_position) - (truth.feet - truth.body_position)
    assert abs(errors[truth.contacts, 0].mean()) < 0.004
