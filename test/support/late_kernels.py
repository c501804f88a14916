"""Prints the kernels first needed after the warm-up of a `Controller`, and of a lone `Balancer`."""

import multiprocessing
import sys
from dataclasses import replace

import numpy as np

from legged_balance import Controller, Sensors
from legged_balance.balancer import Balancer
from legged_balance.settings import BalanceSettings
from legged_balance.warm_up import warm_up
from legged_model import load_robot
from legged_model.numerics.compiled import numba  # a plain import fails beside colcon's `coverage`
from legged_sim import Conditions, make_simulator
from legged_sim.scenes import load_terrain


def loaded():
    modules = [module for name, module in sys.modules.copy().items() if name.startswith("legged_")]
    kernels = filter(numba.extending.is_jitted, (v for m in modules for v in vars(m).values()))
    return {(each.__module__, each.__name__, n) for each in kernels for n in each.signatures}


def since(before):
    return {each[:2] for each in loaded() - before if not each[0].startswith("legged_sim")}


def late_in_controller(name, actuation, scene="rough"):
    """Gives its late kernels, and what its balancer was given at each tick."""
    robot = load_robot(name)
    terrain = load_terrain(scene, robot, 0)
    conditions = Conditions(foot_sensors="true")
    simulator = make_simulator("mujoco", robot, terrain, conditions, 0, actuation)
    simulator.push((0, 0, 0.001))  # the simulator has kernels too
    simulator.advance(None)
    controller = Controller(robot, actuation)
    before, generator, ticks = loaded(), controller.generator, []

    def run(seconds, change=lambda sensors: replace(sensors, foot_contacts=None)):
        for _ in range(round(seconds * 250)):
            ticks.append((change(simulator.sense()), controller.plan, controller.balancer.settings))
            simulator.advance(controller.step(ticks[-1][0]))
            controller.balancer.diagnostics()

    controller.set_velocity(0.3 * robot.speed_scale, 0, 0)
    run(0.8)
    run(0.3, lambda sensors: sensors)  # the foot sensors first report
    run(0.1, lambda it: replace(it, joint_velocities=None, foot_contacts=[1] * len(robot.legs)))
    run(0.1, lambda it: replace(it, joint_positions=np.float32(it.joint_positions)))
    run(0.02, lambda sensors: Sensors(sensors.time))
    simulator.push((0, 0.3 * robot.speed_scale, 0))
    controller.set_body_pose((0, 0, -0.02), (0, 0.1, 0))
    run(0.4)
    generator.set_terrain(terrain)
    generator.set_goal(2, 1)
    run(0.5)
    for gait in generator.gaits:
        controller.set_gait(gait)
        run(0.2)
    controller.balancer.settings = BalanceSettings(stabilizer=False)
    run(0.1)
    for request in ("lie_down", "emergency_stop", "reset", "stand_up"):
        getattr(controller, request)()
        run(0.2)
    return since(before), ticks


def late_in_balancer(name, actuation, ticks):
    """As in the `balance` node, which loads no more of the planner than it runs itself."""
    robot = load_robot(name)
    warm_up(robot, actuation)
    before = loaded()
    for lost_at in (150, 550, len(ticks)):  # when `gait` falls silent: blind, on a map, and never
        balancer = Balancer(robot, actuation)
        for tick, (sensors, plan, balancer.settings) in enumerate(ticks[: lost_at + 250]):
            if plan and tick < lost_at:
                balancer.set_plan(plan)
            balancer.step(sensors)
            balancer.diagnostics()
    return since(before)


if __name__ == "__main__":
    with multiprocessing.get_context("fork").Pool(1) as pool:
        late, ticks = pool.apply(late_in_controller, sys.argv[1:])
    print(sorted(late | late_in_balancer(*sys.argv[1:3], ticks)))
