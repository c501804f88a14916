"""Which legs swing now, and where each swinging foot should be.

The plan gives the times. A swing starts from where the foot really is, ends where the MPC wants it,
and ends early if the foot meets the ground. Constants are in units of g, L and sqrt(L / g).
"""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import Feet
from legged_balance.estimation.estimator import Estimator
from legged_gait.motion.sampling import swing_shape
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Flags, Indices
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import surface_frame, to_vector
from legged_model.numerics.small_matrices import product, put
from legged_model.robot import Robot

EARLY_TOUCHDOWN = 0.65  # progress from which a firm load ends the swing
LATEST_START = 0.5  # a swing that is further on than this when we hear of it is skipped
FREE_SWING = (0.25, 0.6)  # progress between which a foot should touch nothing
TRIP_WINDOW = (0.25, 0.85)  # later than this, being pushed back is just landing
TRIP_LOAD = 0.5  # in even shares of the weight
LANDING_SPEED = 0.1  # downward, so that the foot finds the ground on time
LANDING_DEPTH = 0.002


class Swings(NamedTuple):
    """One row a leg. Points are in `odom`."""

    swinging: Flags
    landed: Flags  # the plan still has it in the air, but it stands
    aimed: Flags  # the MPC has set its target
    free: Flags
    step: Indices  # the plan's step that is under way, or next
    progress: Array
    start: Array
    target: Array
    start_heading: Array
    end_heading: Array
    end_normal: Array
    duration: Array  # s
    lift: Array


class FootGoals(NamedTuple):
    """(legs, axes) in world axes; zero for a standing foot."""

    error: Array
    velocity: Array
    acceleration: Array


class Footwork:
    def __init__(self, robot: Robot) -> None:
        legs = len(robot.legs)
        self._robot = robot
        self.swings = Swings(
            swinging=np.zeros(legs, bool),
            landed=np.zeros(legs, bool),
            aimed=np.zeros(legs, bool),
            free=np.zeros(legs, bool),
            step=np.zeros(legs, np.int64),
            progress=np.zeros(legs),
            start=np.zeros((legs, 3)),
            target=np.zeros((legs, 3)),
            start_heading=np.zeros(legs),
            end_heading=np.zeros(legs),
            end_normal=np.zeros((legs, 3)),
            duration=np.ones(legs),
            lift=np.zeros(legs),
        )

    def advance(self, plan: GaitPlan, time: float, estimator: Estimator) -> bool:
        """Returns whether a foot lifted or landed."""
        steps = plan.steps
        return _advance(
            self.swings,
            (steps.liftoff, steps.touchdown, steps.lift, steps.headings),
            steps.normals if plan.mapped else estimator.ground.normal.reshape(1, 1, 3),
            time,
            estimator.estimate.feet,
            estimator.terms.feet.rotations,
            estimator.contacts.firmness,
        )

    def stand(self) -> None:
        """Give up every swing that is under way."""
        self.swings.landed[:] |= self.swings.swinging
        self.swings.swinging[:] = self.swings.free[:] = False

    def tripped(self, forces: Array) -> bool:
        robot = self._robot
        return _tripped(self.swings, forces, TRIP_LOAD * robot.weight / len(robot.legs))


@kernel
def _advance(
    swings: Swings,
    steps: tuple[Array, Array, Array, Array],
    normals: Array,
    time: float,
    points: Array,
    rotations: Array,
    firmness: Array,
) -> bool:
    """`normals` has one for each foothold, or one for them all."""
    liftoff, touchdown, lift, headings = steps
    changed = False
    for leg in range(len(points)):
        step = 0
        while step < liftoff.shape[1] - 1 and touchdown[leg, step] <= time:
            step += 1
        planned = liftoff[leg, step] <= time < touchdown[leg, step]
        progress = 0.0
        if planned:
            swings.duration[leg] = touchdown[leg, step] - liftoff[leg, step]
            swings.lift[leg], swings.end_heading[leg] = (lift[leg, step], headings[leg, step + 1])
            put(
                swings.end_normal[leg],
                normals[leg, step + 1] if len(normals) > 1 else normals[0, 0],
            )
            progress = (time - liftoff[leg, step]) / swings.duration[leg]
        was_swinging = swings.swinging[leg]
        early = progress > EARLY_TOUCHDOWN and firmness[leg] >= 1
        missed = progress > LATEST_START and not was_swinging
        swings.landed[leg] = planned and (swings.landed[leg] or early or missed)
        swinging = planned and not swings.landed[leg]
        if swinging and not was_swinging:
            put(swings.start[leg], points[leg])
            swings.start_heading[leg] = math.atan2(rotations[leg, 1, 0], rotations[leg, 0, 0])
        if not (swinging and was_swinging):
            put(swings.target[leg], points[leg])
            swings.aimed[leg] = False
        swings.swinging[leg], swings.step[leg], swings.progress[leg] = (swinging, step, progress)
        swings.free[leg] = swinging and FREE_SWING[0] < progress < FREE_SWING[1]
        changed = changed or swinging != was_swinging
    return changed


@kernel
def _tripped(swings: Swings, forces: Array, threshold: float) -> bool:
    tripped = False
    for leg in range(len(forces)):
        if swings.swinging[leg] and TRIP_WINDOW[0] < swings.progress[leg] < TRIP_WINDOW[1]:
            x = swings.target[leg, 0] - swings.start[leg, 0]
            y = swings.target[leg, 1] - swings.start[leg, 1]
            against = -(forces[leg, 0] * x + forces[leg, 1] * y)
            tripped = tripped or against > threshold * math.hypot(x, y)
    return tripped


@kernel
def foot_goals(
    swings: Swings, points: Array, feet: Feet, lead: float, length: float, time_scale: float
) -> FootGoals:
    """Velocity and acceleration are for `lead` seconds ahead, when the command will act."""
    landing_speed, landing_depth = (LANDING_SPEED * length / time_scale, LANDING_DEPTH * length)
    shape = feet.drift.shape
    goals = FootGoals(np.zeros(shape), np.zeros(shape), np.zeros(shape))
    for leg in range(len(points)):
        if not swings.swinging[leg]:
            continue
        s, duration, height = (swings.progress[leg], swings.duration[leg], swings.lift[leg])
        soon = min(s + lead / duration, 1.0)
        along, _, _, risen, _, _ = swing_shape(s)
        _, along_rate, along_change, _, rise_rate, rise_change = swing_shape(soon)
        for axis in range(3):
            chord = swings.target[leg, axis] - swings.start[leg, axis]
            goals.error[leg, axis] = swings.start[leg, axis] + chord * along - points[leg, axis]
            goals.velocity[leg, axis] = chord * along_rate / duration
            goals.acceleration[leg, axis] = chord * along_change / duration**2
        dive = landing_speed * duration  # times s² (1 - s), which ends at the landing speed
        goals.error[leg, 2] += height * risen + dive * s * s * (1 - s) - landing_depth * s
        goals.velocity[leg, 2] += (height * rise_rate + dive * soon * (2 - 3 * soon)) / duration
        goals.acceleration[leg, 2] += (height * rise_change + dive * (2 - 6 * soon)) / duration**2
        if shape[1] == 6:
            turn = (
                swings.end_heading[leg] - swings.start_heading[leg] + math.pi
            ) % math.tau - math.pi
            sole = surface_frame(swings.end_normal[leg], swings.start_heading[leg] + turn * along)
            put(goals.error[leg, 3:], to_vector(product(sole, feet.rotations[leg].T.copy())))
            goals.velocity[leg, 5] = turn * along_rate / duration
    return goals
