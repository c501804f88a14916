"""Looks for what should stop the robot, or stop its stepping."""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.estimation.estimator import Estimate
from legged_balance.sensing.validator import Reading
from legged_balance.state import Mode
from legged_gait.motion.sampling import body_pose
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Flags, Indices, Rotation
from legged_model.numerics.compiled import kernel
from legged_model.numerics.triples import dot
from legged_model.robot import Robot

FALLEN = "the robot has fallen"
FALLEN_TILT = math.radians(60)
FALLEN_HEIGHT = 0.35  # of the standing height, over the lowest foot
RISING_TILT = math.radians(35)  # the most from which pushing with the legs ends upright
PAST_LIMIT = 0.3  # rad: more than a hard stop gives under an impact
AT_STOP = 0.03  # rad from a limit
PERSISTENCE = 0.03  # s, so that one wild reading stops nothing
UNLOADED, LOADED = 0.08, 0.3  # of the weight, on all feet together
# In sqrt(L / g), with feet that should stand and bear nothing. Standing legs would soon be
# straight, but a robot that scrambles after a push does better to keep stepping.
AIRBORNE_STANDING, AIRBORNE_STEPPING = 0.25, 0.5
LIFTED_AFTER = 0.5  # s: longer than any drop that the robot survives


class Health(NamedTuple):
    """What `FaultMonitor` found in one tick."""

    fault: str = ""  # why the robot must stop, if it must
    fallen: bool = False
    airborne: bool = False  # feet that should stand find no ground
    lifted: bool = False  # and that has lasted


class FaultMonitor:
    """It only reports. The `Supervisor` decides."""

    def __init__(self, robot: Robot) -> None:
        self._robot, lower, upper = robot, robot.limits.lower, robot.limits.upper
        self._knees = np.array([leg.joint_indices[leg.knee] for leg in robot.legs], np.int64)
        self._allowed = np.array([lower - PAST_LIMIT, upper + PAST_LIMIT])
        self._off_the_stops = np.array([lower + AT_STOP, upper - AT_STOP])
        self._faulty_for = self._unsupported_for = 0.0
        self._patience = AIRBORNE_STANDING
        self.health = Health()

    def check(
        self, reading: Reading, estimate: Estimate, plan: GaitPlan, mode: Mode, swinging: Flags
    ) -> Health:
        """`swinging` is of the last tick."""
        robot, rotation, positions = self._robot, estimate.state.rotation, reading.joint_positions
        # On a map it may be climbing, so tilt counts from the plan's.
        upright = (
            rotation[2] @ body_pose(plan, reading.time)[1][2] if plan.mapped else rotation[2, 2]
        )
        height = _height(estimate.dynamics.feet.points, rotation)
        low = mode == "active" and height < FALLEN_HEIGHT * robot.com_height
        fallen = (
            upright < math.cos(FALLEN_TILT) or low or (mode == "stopped" and self.health.fallen)
        )
        joint = _joint_beyond(positions, self._allowed, reading.spinning)
        falls = fallen and mode != "getting_up"
        self._faulty_for = self._faulty_for + reading.elapsed if falls or joint >= 0 else 0.0
        fault = ""
        if reading.stale:
            fault = f"stale sensors: {reading.stale}"
        elif estimate.failed:
            fault = "the estimate of the body's state is not finite"
        elif mode == "standing_up" and reading.imu_fault:
            fault = reading.imu_fault
        elif self._faulty_for >= PERSISTENCE and falls:
            fault = FALLEN
        elif self._faulty_for >= PERSISTENCE:
            name = robot.joint_names[joint]
            fault = f"joint {name} is past its limits, at {positions[joint]:.2f} rad"
        self._track_support(reading, estimate, swinging)
        lifted = self._unsupported_for > LIFTED_AFTER
        soon = estimate.forces.exact and self._unsupported_for > self._patience * robot.time_scale
        self.health = Health(fault, bool(fallen), soon or lifted, lifted)
        return self.health

    def obstacle(self, reading: Reading, estimate: Estimate, servos: bool, rolls: bool) -> str:
        """Why a robot at rest must not rise, if it must not. If it `rolls`, any side may be up."""
        if not (reading.has_joints or servos):
            return "no joint states have arrived, so the way up is unknown"
        if rolls:
            no_imu = "" if reading.has_imu else "with no IMU, it can't tell which way is down"
            return reading.stale or no_imu or self.health.fault.replace(FALLEN, "")
        if is_tilted(estimate) and not reading.imu_fault:
            return "the robot is tilted too far to stand up; call get_up, or set it upright first"
        return reading.imu_fault or ("" if self.health.fallen else self.health.fault)

    def _track_support(self, reading: Reading, estimate: Estimate, swinging: Flags) -> None:
        load = math.inf
        if estimate.forces.known:
            loads, positions = estimate.forces.loads, reading.joint_positions
            load = _mean_load(self._knees, loads, positions, self._off_the_stops)
            load = min(load, estimate.wrench.item(2) / self._robot.weight)  # free fall is sure
        if load > (LOADED if self.health.airborne else UNLOADED):
            self._unsupported_for = 0.0
        elif not swinging.all():
            if not self._unsupported_for:
                self._patience = AIRBORNE_STEPPING if swinging.any() else AIRBORNE_STANDING
            self._unsupported_for += reading.elapsed


def is_tilted(estimate: Estimate) -> bool:
    """Whether the trunk is too far over for `stand_up`."""
    return bool(estimate.state.rotation[2, 2] < math.cos(RISING_TILT))


@kernel
def _height(feet: Array, rotation: Rotation) -> float:
    """The body's over its lowest foot, along its own z."""
    height = -np.inf
    for foot in feet:
        height = max(height, -dot(foot, rotation[:, 2]))
    return height


@kernel
def _joint_beyond(positions: Array, allowed: Array, spinning: Flags) -> int:
    for joint, position in enumerate(positions):
        if not (spinning[joint] or allowed[0, joint] <= position <= allowed[1, joint]):
            return joint
    return -1


@kernel
def _mean_load(knees: Indices, loads: Array, positions: Array, free_range: Array) -> float:
    """A knee that presses on its own hard stop feels a load too, so it does not count."""
    total = 0.0
    for leg, knee in enumerate(knees):
        total += loads[leg] if free_range[0, knee] < positions[knee] < free_range[1, knee] else 0.0
    return total / len(loads)
