"""The learned policies that are published for the makers' robots, as controllers for a `Scenario`.

Each acts at 50 Hz, and gives targets to the joints' PD loops. It reads the true tilt, and Go1's
also the true velocity, which `legged` has to estimate.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from legged_balance import JointCommand, Sensors
from legged_balance.parts import TrueState
from legged_bench.figures import Unavailable
from legged_bench.trials.robots import maker_file
from legged_model import Robot
from legged_model.arrays import Array

PERIOD = 0.02  # s
STRIDE = 0.8  # s: of the clock that a humanoid's policy is given


class _Leg(NamedTuple):
    """One of each for a joint, from the hip down."""

    rest: tuple[float, ...]
    kp: tuple[float, ...]
    kd: tuple[float, ...]


LEGS = {
    "Go1": _Leg((0.1, 0.9, -1.8), (35,) * 3, (0.5,) * 3),
    "G1": _Leg((-0.1, 0, 0, 0.3, -0.2, 0), (100, 100, 100, 150, 40, 40), (2, 2, 2, 4, 2, 2)),
    "H1": _Leg((0, 0, -0.1, 0.3, -0.2), (150, 150, 150, 200, 40), (2, 2, 2, 4, 2)),
}


class Policy:
    """The one for the robot of this `name`. Its scenario has `true_state`, which it is given."""

    def __init__(self, name: str, robot: Robot, actuation: str, estimator: TrueState) -> None:
        self._robot, self._truth, self._four_legs = robot, estimator.source, name == "Go1"
        legs = [robot.legs[i] for i in ((1, 0, 3, 2) if self._four_legs else (0, 1))]
        self._order = np.concatenate([leg.joint_indices for leg in legs])
        self._rest, kp, kd = (np.tile(np.array(row, float), len(legs)) for row in LEGS[name])
        if self._four_legs:
            self._rest[::3] *= [-leg.side for leg in legs]
        self._network = _go1_network() if self._four_legs else _Lstm(name)
        self._ours = np.argsort(self._order)
        self._gains = (kp[self._ours], kd[self._ours])
        self._velocity, self._action = np.zeros(3), np.zeros(len(self._order))
        self._due, self._command = -math.inf, self._answer()

    def set_gait(self, name: str) -> None:
        """A policy has one gait."""

    def set_velocity(self, forward: float, left: float, yaw_rate: float) -> None:
        self._velocity = np.array([forward, left, yaw_rate])

    def step(self, sensors: Sensors) -> JointCommand:
        if sensors.time >= self._due:
            self._due = sensors.time + PERIOD - 1e-6
            self._action = self._network(self._observe(sensors).astype(np.float32))
            self._command = self._answer()
        return self._command

    def _observe(self, sensors: Sensors) -> Array:
        body, command = self._truth(), self._velocity
        gyro = self._robot.T_body_imu.rotation @ np.asarray(sensors.angular_velocity)
        q = np.asarray(sensors.joint_positions)[self._order] - self._rest
        dq, down = np.asarray(sensors.joint_velocities)[self._order], -body.rotation[2]
        if self._four_legs:
            velocity = body.velocity @ body.rotation
            return np.concatenate((velocity, gyro, down, q, dq, self._action, command))
        phase = math.tau * sensors.time / STRIDE
        joints, clock = (q, 0.05 * dq, self._action), (math.sin(phase), math.cos(phase))
        return np.concatenate((0.25 * gyro, down, command * (2, 2, 0.25), *joints, clock))

    def _answer(self) -> JointCommand:
        targets = self._rest + (0.5 if self._four_legs else 0.25) * self._action
        return JointCommand(targets[self._ours], 0 * targets, 0 * targets, *self._gains)


def _go1_network() -> Callable[[Array], Array]:
    try:
        import onnxruntime
    except ImportError:
        raise Unavailable("onnxruntime is not installed") from None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(maker_file("Go1").with_name("policy.onnx"), options)
    return lambda seen: np.asarray(session.run(None, {"obs": seen[None]})[0][0])


class _Lstm:
    """One cell, and then two layers."""

    def __init__(self, name: str) -> None:
        self._weights = dict(np.load(maker_file(name).with_name("policy.npz")))
        self._hidden = self._cell = np.zeros(self._weights["w_hh"].shape[1], np.float32)

    def __call__(self, seen: Array) -> Array:
        weights = self._weights
        gates = weights["w_ih"] @ seen + weights["w_hh"] @ self._hidden + weights["b"]
        admit, keep, _, emit = 0.5 + 0.5 * np.tanh(gates.reshape(4, -1) / 2)
        self._cell = keep * self._cell + admit * np.tanh(gates.reshape(4, -1)[2])
        self._hidden = emit * np.tanh(self._cell)
        layer = weights["w1"] @ self._hidden + weights["b1"]
        elu = np.where(layer > 0, layer, np.expm1(np.minimum(layer, 0)))
        return np.asarray(weights["w2"] @ elu + weights["b2"])
