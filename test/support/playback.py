"""Drives a gait generator with no simulator and no controller, which is quick."""

import functools

import numpy as np

from legged_gait.generator import PLAN_PERIOD, GaitGenerator
from legged_gait.motion.sampling import body_pose, foot_points
from legged_model import load_robot

robot_named = functools.cache(load_robot)


class Playback:
    def __init__(self, robot, terrain=None, gait="auto", velocity=(0, 0, 0)):
        self.robot = robot_named(robot)
        self.generator = GaitGenerator(self.robot)
        self.generator.set_terrain(terrain)
        self.generator.set_gait(gait)
        self.generator.set_velocity(*velocity)
        self.plans = [self.generator.update(0.0, None)]

    def play(self, seconds, until=lambda plan: False):
        """Returns the plans that were made."""
        first = len(self.plans)
        for _ in range(round(seconds / PLAN_PERIOD)):
            self.plans.append(self.generator.update(self.plan.time + PLAN_PERIOD, None))
            if until(self.plan):
                break
        return self.plans[first:]

    @property
    def plan(self):
        return self.plans[-1]

    @property
    def positions(self):
        return np.array([plan.path.positions[0] for plan in self.plans])

    def largest_jump(self):
        """Of a foot or the body, from one plan to the next at the same moment."""

        def points(plan, time):
            return np.vstack([foot_points(plan, time), body_pose(plan, time)[0]])

        pairs = zip(self.plans, self.plans[1:])
        return max(np.abs(points(a, b.time) - points(b, b.time)).max() for a, b in pairs)
