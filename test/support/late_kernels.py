"""Prints the kernels that were first needed after a `Controller` had been made."""

import sys
from dataclasses import replace

import numpy as np

from legged_balance import Controller, Sensors
from legged_balance.settings import BalanceSettings
from legged_model import load_robot
from legged_model.numerics.compiled import numba  # a plain import fails beside colcon's `coverage`
from legged_sim import Conditions, make_simulator
from legged_sim.scenes import load_terrain


def loaded():
    modules = [module for name, module in sys.modules.copy().items() if name.startswith("legged_")]
    kernels = filter(numba.extending.is_jitted, (v for m in modules for v in vars(m).values()))
    return {(each.__module__, each.__name__, n) for each in kernels for n in each.signatures}


def late_kernels(name, actuation, scene="rough"):
    robot = load_robot(name)
    terrain = load_terrain(scene, robot, 0)
    conditions = Conditions(foot_sensors="true")
    simulator = make_simulator("mujoco", robot, terrain, conditions, 0, actuation)
    simulator.push((0, 0, 0.001))  # the simulator has kernels too
    simulator.advance(None)
    controller = Controller(robot, actuation)
    before, generator = loaded(), controller.generator

    def run(seconds, change=lambda sensors: replace(sensors, foot_contacts=None)):
        for _ in range(round(seconds * 250)):
            simulator.advance(controller.step(change(simulator.sense())))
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
    return {each[:2] for each in loaded() - before if not each[0].startswith("legged_sim")}


if __name__ == "__main__":
    print(sorted(late_kernels(*sys.argv[1:])))
