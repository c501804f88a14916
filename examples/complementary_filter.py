"""An estimator of your own: a complementary filter, in place of the Kalman filter.

./run python examples/complementary_filter.py
./run legged up estimator:=examples/complementary_filter.py:ComplementaryFilter
"""

import functools

import numpy as np
import pinocchio as pin

from legged_balance import Controller
from legged_balance.parts import BodyState, LegOdometry, Reading
from legged_model import Robot, load_robot
from legged_sim.scenario import Scenario, run

GRAVITY = np.array([0.0, 0.0, 9.81])
TILT_TIME = 5.0  # s in which the accelerometer corrects the tilt: many strides
SPEED_TIME = 0.3  # in sqrt(L / g), in which one planted foot corrects the velocity


class ComplementaryFilter:
    """The IMU gives the quick changes; gravity and the planted feet take out its drift."""

    def __init__(self, robot: Robot) -> None:
        self.speed_time = SPEED_TIME * robot.time_scale

    def reset(self, start: BodyState, reading: Reading) -> None:
        self.state = start

    def predict(self, reading: Reading) -> BodyState:
        position, rotation, velocity, _ = self.state
        self.seconds = seconds = reading.elapsed
        tilt = np.cross(reading.specific_force / GRAVITY[2], rotation[2])  # in body axes
        rotation = rotation @ pin.exp3((reading.angular_velocity + tilt / TILT_TIME) * seconds)
        velocity = velocity + (rotation @ reading.specific_force - GRAVITY) * seconds
        spin = rotation @ reading.angular_velocity
        self.state = BodyState(position + velocity * seconds, rotation, velocity, spin)
        return self.state

    def correct(self, legs: LegOdometry) -> BodyState:
        share = min(1.0, legs.trust * self.seconds / self.speed_time)
        velocity = self.state.velocity + share * (legs.velocity - self.state.velocity)
        self.state = self.state._replace(velocity=velocity)
        return self.state


if __name__ == "__main__":
    robot = load_robot("quadruped")
    controller = functools.partial(Controller, estimator=ComplementaryFilter(robot))
    walk = run(Scenario(robot, velocity=(0.5, 0.0, 0.0), seconds=4), controller)
    print(f"fell: {walk.fell}, speed: {walk.mean_velocity[0]:.2f} m/s")
