"""Which feet are on the ground, and how far each can be trusted to stand still.

The evidence is a foot's load where torques are known, and its height and speed where they are not.
A foot sensor overrules either for as long as it has not been caught lying.
Constants are in units of g, L and sqrt(L / g); a load of 1 is a leg's even share of the weight.
"""

import numpy as np

from legged_model.arrays import Array, Flags
from legged_model.compiled import kernel
from legged_model.robot import Robot
from legged_model.small_matrices import clamp, norm

TOUCH_LOAD = 0.2
FIRM_LOAD = 0.5
STILL_SPEED = 0.1  # a planted foot is slower, though it gives and rolls
LEAVING_SPEED = 0.2
GROUND_HEIGHT = 0.015  # above the lowest foot
LEAVING_HEIGHT = 0.025
CARRIED_SPEED = 0.06  # a foot that keeps still under a body this fast stands on something
SETTLING = 0.15  # after touchdown, while the foot bounces and sinks in
LIE_TIME = 0.12  # of contradiction, after which a sensor is ignored
PARDON_TIME = 20.0
FREE_FALL = 0.35  # specific force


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

    def from_loads(self, loads: Array, speeds: Array, expected: Flags) -> None:
        _from_loads(loads, speeds, expected, self.touching, self.firmness)

    def from_motion(
        self, heights: Array, speeds: Array, body_speed: float, specific_force: float
    ) -> None:
        """`heights` are above the ground's plane, give or take a common offset."""
        _from_motion(heights, speeds, body_speed, specific_force, self.touching, self.firmness)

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
    loads: Array, speeds: Array, expected: Flags, touching: Flags, firmness: Array
) -> None:
    for leg in range(len(loads)):
        firmness[leg] = clamp(
            (loads[leg] - TOUCH_LOAD / 2) / (FIRM_LOAD - TOUCH_LOAD / 2), 0.0, 1.0
        )
        resting = touching[leg] and speeds[leg] < LEAVING_SPEED
        touching[leg] = expected[leg] and (loads[leg] > TOUCH_LOAD or resting)


@kernel
def _from_motion(
    heights: Array,
    speeds: Array,
    body_speed: float,
    specific_force: float,
    touching: Flags,
    firmness: Array,
) -> None:
    lowest, slowest = heights.min(), speeds.min()
    for leg in range(len(heights)):
        height = heights[leg] - lowest
        low = height < (LEAVING_HEIGHT if touching[leg] else GROUND_HEIGHT)
        # Against the slowest foot, so that a wrong velocity estimate can't lose every contact.
        still = speeds[leg] - slowest < (LEAVING_SPEED if touching[leg] else STILL_SPEED)
        perched = body_speed > CARRIED_SPEED and speeds[leg] < body_speed / 3
        touching[leg] = ((low and still) or perched) and specific_force > FREE_FALL
        nearness = 1.0 if perched else clamp(1 - height / (2 * LEAVING_HEIGHT), 0.0, 1.0)
        firmness[leg] = nearness if touching[leg] else 0.0
    if not touching.any() and specific_force > FREE_FALL:
        leg = int(np.argmin(heights))
        touching[leg], firmness[leg] = True, 0.5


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
