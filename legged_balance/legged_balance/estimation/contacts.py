"""Which feet are on the ground, and how far each can be trusted to stand still.

The evidence is a foot's load where torques are known, and `kinematic_contacts` where they are not.
A foot sensor overrules either for as long as it has not been caught lying.
Constants are in units of g, L and sqrt(L / g); a load of 1 is a leg's even share of the weight.
"""

import numpy as np

from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import clamp, norm
from legged_model.robot import Robot

TOUCH_LOAD = 0.2
FIRM_LOAD = 0.5
STILL_SPEED = 0.1  # a planted foot is slower, though it gives and rolls
LEAVING_SPEED = 0.2
SETTLING = 0.15  # after touchdown, while the foot bounces and sinks in
LIE_TIME = 0.12  # of contradiction, after which a sensor is ignored
PARDON_TIME = 20.0


class Contacts:
    def __init__(self, robot: Robot) -> None:
        legs = len(robot.legs)
        self._time_scale = robot.time_scale
        self.touching = np.ones(legs, bool)
        self.firmness = np.ones(legs)  # 0 to 1: surely in the air, to surely bearing load
        self.weights = np.ones(legs)  # for leg odometry
        self._age = np.ones(legs)
        self._suspicion = np.zeros(legs)

    @property
    def liars(self) -> Flags:
        return self._suspicion >= 1

    def from_loads(self, loads: Array, speeds: Array, expected: Flags, free: Flags) -> None:
        _from_loads(loads, speeds, expected, free, self.touching, self.firmness)

    def from_schedule(self, expected: Flags) -> None:
        self.touching[:] = self.firmness[:] = expected

    def finish(self, sensed: Flags | None, speeds: Array, seconds: float) -> None:
        duration = seconds / self._time_scale
        if sensed is not None:
            _heed_sensors(sensed, speeds, duration, self._suspicion, self.touching, self.firmness)
        _weigh(self.touching, self.firmness, speeds, duration, self._age, self.weights)


@kernel
def foot_speeds(body_velocity: Array, relative_velocities: Array, unit: float) -> Array:
    speeds = np.empty(len(relative_velocities))
    for leg in range(len(speeds)):
        speeds[leg] = norm(body_velocity + relative_velocities[leg]) / unit
    return speeds


@kernel
def _from_loads(
    loads: Array, speeds: Array, expected: Flags, free: Flags, touching: Flags, firmness: Array
) -> None:
    for leg in range(len(loads)):
        firmness[leg] = clamp(
            (loads[leg] - TOUCH_LOAD / 2) / (FIRM_LOAD - TOUCH_LOAD / 2), 0.0, 1.0
        )
        loaded, slow = loads[leg] > TOUCH_LOAD, speeds[leg] < LEAVING_SPEED
        if expected[leg]:
            touching[leg] = loaded or (touching[leg] and slow)
        else:
            touching[leg] = loaded and slow and not free[leg]


@kernel
def _heed_sensors(
    sensed: Flags,
    speeds: Array,
    duration: float,
    suspicion: Array,
    touching: Flags,
    firmness: Array,
) -> None:
    for leg in range(len(sensed)):
        flying = firmness[leg] == 0 and speeds[leg] > LEAVING_SPEED
        bearing = firmness[leg] > 0.9 and speeds[leg] < STILL_SPEED
        lying = flying if sensed[leg] else bearing
        change = duration / LIE_TIME if lying else -duration / PARDON_TIME
        suspicion[leg] = clamp(suspicion[leg] + change, 0.0, 2.0)
        if suspicion[leg] < 1 and not lying:
            touching[leg] = sensed[leg]
            firmness[leg] = max(firmness[leg], 0.5) if sensed[leg] else 0.0


@kernel
def _weigh(
    touching: Flags, firmness: Array, speeds: Array, duration: float, age: Array, weights: Array
) -> None:
    for leg in range(len(touching)):
        settled = clamp(age[leg] / SETTLING - 0.3, 0.0, 1.0)
        age[leg] = age[leg] + duration if touching[leg] else 0.0
        weights[leg] = (
            touching[leg] * firmness[leg] * settled / (1 + (speeds[leg] / STILL_SPEED) ** 2)
        )
