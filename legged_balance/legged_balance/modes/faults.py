"""Looks for what should stop the robot, or stop its stepping."""

import math

import numpy as np

from legged_balance.estimation.estimator import Estimator
from legged_balance.sensing.validator import Reading
from legged_gait.motion.sampling import body_pose
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Flags, Indices, Rotation
from legged_model.numerics.compiled import kernel
from legged_model.robot import Robot

FALLEN_TILT = math.radians(60)
FALLEN_HEIGHT = 0.35  # of the standing height, over the lowest foot
PAST_LIMIT = 0.3  # rad: more than a hard stop gives under an impact
AT_STOP = 0.03  # rad from a limit
PERSISTENCE = 0.03  # s, so that one wild reading stops nothing
UNLOADED, LOADED = 0.08, 0.3  # of the weight, on all feet together
# In sqrt(L / g), with feet that should stand and bear nothing. Standing legs would soon be
# straight, but a robot that scrambles after a push does better to keep stepping.
AIRBORNE_STANDING, AIRBORNE_STEPPING = 0.25, 0.5
LIFTED_AFTER = 0.5  # s: longer than any drop that the robot survives


class Watch:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._range = np.array([robot.limits.lower - PAST_LIMIT, robot.limits.upper + PAST_LIMIT])
        self._free_range = np.array([robot.limits.lower + AT_STOP, robot.limits.upper - AT_STOP])
        self._faulty_for = 0.0
        self._unsupported_for = 0.0
        self._sharp = False
        self._patience = AIRBORNE_STANDING
        self.fallen = False

    @property
    def airborne(self) -> bool:
        soon = self._sharp and self._unsupported_for > self._patience * self._robot.time_scale
        return soon or self.lifted

    @property
    def lifted(self) -> bool:
        return self._unsupported_for > LIFTED_AFTER

    def track_support(
        self, estimator: Estimator, positions: Array, swinging: Flags, seconds: float
    ) -> None:
        self._sharp = estimator.observer.sharp
        if not estimator.observer.informed:
            self._unsupported_for = 0.0
            return
        load = _mean_load(estimator.layout.joints, estimator.loads, positions, self._free_range)
        load = min(load, estimator.wrench.item(2) / self._robot.weight)  # free fall leaves no doubt
        if load > (LOADED if self.airborne else UNLOADED):
            self._unsupported_for = 0.0
        elif not swinging.all():
            if not self._unsupported_for:
                self._patience = AIRBORNE_STEPPING if swinging.any() else AIRBORNE_STANDING
            self._unsupported_for += seconds

    def fault(
        self, reading: Reading, estimator: Estimator, plan: GaitPlan, upright: bool
    ) -> str | None:
        """An `upright` robot has fallen if it is low, too."""
        robot, estimate = self._robot, estimator.estimate
        up = estimate.rotation[2]  # in body axes
        tilted = up[2] < math.cos(FALLEN_TILT)
        if plan.mapped:  # it may be climbing
            tilted = up @ body_pose(plan, reading.time)[1][2] < math.cos(FALLEN_TILT)
        positions = reading.joint_positions
        height, joint = _extremes(
            estimator.terms.feet.points, estimate.rotation, positions, self._range
        )
        self.fallen = bool(tilted or (upright and height < FALLEN_HEIGHT * robot.com_height))
        if not self.fallen and joint < 0:
            self._faulty_for = 0.0
            return None
        self._faulty_for += reading.elapsed
        if self._faulty_for < PERSISTENCE:
            return None
        if self.fallen:
            return "the robot has fallen"
        return f"joint {robot.joint_names[joint]} is past its limits, at {positions[joint]:.2f} rad"


@kernel
def _extremes(
    feet: Array, rotation: Rotation, positions: Array, allowed: Array
) -> tuple[float, int]:
    """The body's height over its lowest foot, along its own z, and a joint out of range or -1."""
    height, beyond = -np.inf, -1
    for x, y, z in feet:
        height = max(height, -(x * rotation[0, 2] + y * rotation[1, 2] + z * rotation[2, 2]))
    for joint in range(len(positions)):
        if not allowed[0, joint] <= positions[joint] <= allowed[1, joint]:
            beyond = joint
    return height, beyond


@kernel
def _mean_load(joints: Indices, loads: Array, positions: Array, free_range: Array) -> float:
    """A leg that presses on its own hard stop feels a load too, so it does not count."""
    total = 0.0
    for leg in range(len(loads)):
        free = True
        for joint in joints[leg]:
            inside = free_range[0, joint] < positions[joint] < free_range[1, joint]
            free = free and (joint < 0 or inside)
        total += loads[leg] if free else 0.0
    return total / len(loads)
