"""The plan and the estimate in the heading frame: what to track, and to linearise about."""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.estimation.estimator import RobotState
from legged_balance.mpc.horizon import Horizon, cut_horizon
from legged_balance.mpc.model import MpcModel
from legged_balance.mpc.vault import lower_onto_legs
from legged_balance.swing.state import Swings
from legged_gait.motion.ledges import ledge_and_chord, stagger
from legged_gait.motion.sampling import path_at
from legged_gait.plan import BodyPath, Steps
from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import jitable
from legged_model.numerics.planes import height_at, plane_normal
from legged_model.numerics.rotations import (
    surface_frame,
    to_vector,
    wrap_angle,
    yaw_of,
    yaw_rotation,
)
from legged_model.numerics.small_matrices import apply, apply_transposed, product, put

LONGEST = 2.8  # of the horizon: a slow gait's whole stride would tell the pendulum nothing more
LONGEST_ON_TWO = 3.9  # on a map, where a biped's steps are slow, and it must see the one after next
LEVEL = 0.1  # of `stagger`; on any more, the plan itself keeps the legs in reach
ERROR_FADE = 1.0  # the nominal motion loses its velocity error over this time


class Situation(NamedTuple):
    """All that one solution depends on, in `odom` and SI units."""

    time: float
    path: BodyPath  # this and the next four are the `GaitPlan`'s
    steps: Steps
    period: float
    static: bool
    mapped: bool
    state: RobotState
    foot_rotations: Array
    swings: Swings
    load: Array  # a steady wrench that the model lacks, in weights and in weights times L
    cone: Array  # see `contact_cone`


class BodyReference(NamedTuple):
    """One row a knot."""

    way: Array  # the plan's path, from where it is now
    com: Array  # c̄: as the centre of mass will roughly go; z is the height to hold
    velocity: Array  # v̄
    attitude: Array  # θ̄: roll, pitch and yaw


class FootReference(NamedTuple):
    """One row a stance."""

    points: Array  # p̄: nominal, or real for a foot that stands
    neutrals: Array  # where the plan would have it, from where the plan's path is now
    frames: Array  # (stances, 3, 3): of the ground
    origins: Array  # where the swing that leads to it starts, or the foot is now
    lifts: Array  # of that swing
    ledges: Array  # (stances, 2): its ledge and its whole chord; see `ledge_shape`
    aims: Array  # where the foot is aimed already
    commitment: Array  # to that aim: it grows without bound as the swing ends
    freedom: Array  # how far it may move, ahead and aside


class Reference(NamedTuple):
    """The data of the MPC's problem."""

    horizon: Horizon
    body: BodyReference
    feet: FootReference
    velocity: Vector3  # v, now
    attitude: Vector3  # θ, now
    momentum: Vector3  # h, now
    load: Array
    cone: Array
    static: bool
    mapped: bool
    stairs: bool  # the footholds are not `LEVEL`
    lag: float  # how far c is behind the plan's path
    careful: bool  # see `Swings`


@jitable
def make_reference(model: MpcModel, now: Situation) -> Reference:
    """The situation in the heading frame and the MPC's units."""
    steps, state, unit = now.steps, now.state, model.time_scale
    liftoff, touchdown = (steps.liftoff - now.time) / unit, (steps.touchdown - now.time) / unit
    longest = LONGEST_ON_TWO if now.mapped and len(liftoff) == 2 else LONGEST
    horizon = cut_horizon(
        now.swings, liftoff, touchdown, min(now.period / unit, longest), model.axes
    )
    heading, speed = yaw_of(state.rotation), model.length / unit
    axes, load = yaw_rotation(heading), now.load.copy()
    put(load, apply_transposed(axes, now.load[:3]))
    put(load[3:], apply_transposed(axes, now.load[3:]))
    body, feet = _body_reference(model, now, horizon), _foot_reference(model, now, horizon)
    stairs = now.mapped and stagger(steps) > LEVEL * model.length
    if model.vault and not stairs:
        footholds = feet.points.copy()
        for stance in range(len(footholds)):
            if feet.commitment[stance]:
                put(footholds[stance], feet.aims[stance])
        lower_onto_legs(model, horizon, footholds, body.com, body.velocity, body.attitude[:, 2])
    return Reference(
        horizon=horizon,
        body=body,
        feet=feet,
        velocity=apply_transposed(axes, state.com_velocity) / speed,
        attitude=_attitude(heading, state.rotation),
        momentum=apply_transposed(axes, state.angular_momentum)
        / (model.mass * model.length * speed),
        load=load,
        cone=now.cone,
        static=now.static,
        mapped=now.mapped,
        stairs=stairs,
        lag=apply_transposed(axes, path_at(now.path, now.time)[0] - state.com)[0] / model.length,
        careful=now.swings.careful[0],
    )


@jitable
def _attitude(heading: float, rotation: Rotation) -> Vector3:
    """Roll, pitch and yaw from the heading frame. The first two are a rotation vector."""
    yaw = yaw_of(rotation)
    attitude = to_vector(product(yaw_rotation(-yaw), rotation))
    attitude[2] = wrap_angle(yaw - heading)
    return attitude


@jitable
def _drift_time(time: float) -> float:
    """The integral up to `time` of a velocity error that starts at 1, and fades."""
    return ERROR_FADE * (1 - math.exp(-time / ERROR_FADE))


@jitable
def _body_reference(model: MpcModel, now: Situation, horizon: Horizon) -> BodyReference:
    state, length, unit, ground = now.state, model.length, model.time_scale, now.state.ground
    heading, shape = yaw_of(state.rotation), (len(horizon.times), 3)
    axes = yaw_rotation(heading)
    body = BodyReference(np.empty(shape), np.empty(shape), np.empty(shape), np.empty(shape))
    start, start_velocity, _ = path_at(now.path, now.time)
    # A trunk on round feet lies parallel to the ground; one on soles stays upright.
    lean = surface_frame(plane_normal(ground), 0.0)
    for knot, time in enumerate(horizon.times):
        position, velocity, rotation = path_at(now.path, now.time + time * unit)
        put(body.way[knot], apply_transposed(axes, position - start) / length)
        for axis in range(2):
            drift = (state.com_velocity[axis] - start_velocity[axis]) * _drift_time(time) * unit
            position[axis] += state.com[axis] - start[axis] + drift
        if not now.mapped:
            position[2] += height_at(ground, position[0], position[1])
            velocity[2] += ground[3] * velocity[0] + ground[4] * velocity[1]
            rotation = product(lean, rotation) if model.axes == 3 else rotation
        put(body.com[knot], apply_transposed(axes, position - state.com) / length)
        put(body.velocity[knot], apply_transposed(axes, velocity) * (unit / length))
        put(body.attitude[knot], _attitude(heading, rotation))
    return body


@jitable
def _foot_reference(model: MpcModel, now: Situation, horizon: Horizon) -> FootReference:
    steps, state, swings, stances = now.steps, now.state, now.swings, horizon.stances
    count, heading = len(stances.leg), yaw_of(state.rotation)
    axes = yaw_rotation(heading)
    to_frame = axes.T / model.length
    feet = FootReference(
        points=np.empty((count, 3)),
        neutrals=np.empty((count, 3)),
        frames=np.empty((count, 3, 3)),
        origins=np.empty((count, 3)),
        lifts=np.empty(count),
        ledges=np.zeros((count, 2)),
        aims=np.empty((count, 3)),
        commitment=np.zeros(count),
        freedom=np.empty((count, 2)),
    )
    start, start_velocity, _ = path_at(now.path, now.time)
    for stance in range(count):
        leg, hold, previous = stances.leg[stance], stances.hold[stance], stances.previous[stance]
        neutral, turn = steps.neutrals[leg, hold] - start, steps.headings[leg, hold]
        if stances.column[stance] < 0:
            point, turn = state.feet[leg].copy(), yaw_of(now.foot_rotations[leg])
        elif now.mapped:
            point = steps.footholds[leg, hold].copy()
        else:  # it goes along with the body, which drifts from its plan
            middle = (stances.begin[stance] + min(stances.end[stance], horizon.times[-1] + 1)) / 2
            drift = (state.com_velocity - start_velocity) * (_drift_time(middle) * model.time_scale)
            point = state.com + neutral + drift
            point[2] = height_at(state.ground, point[0], point[1])
        put(feet.points[stance], apply(to_frame, point - state.com))
        put(feet.neutrals[stance], apply(to_frame, neutral))
        foot = apply(to_frame, state.feet[leg] - state.com)
        put(feet.origins[stance], feet.points[previous] if previous >= 0 else foot)
        put(feet.aims[stance], apply(to_frame, swings.target[leg] - state.com))
        if previous < 0 and swings.aimed[leg]:
            progress = swings.progress[leg]
            feet.commitment[stance] = (progress / (1.02 - progress)) ** 2 / len(state.feet)
        feet.lifts[stance] = steps.lift[leg, hold - 1] / model.length
        if now.mapped and stances.column[stance] >= 0:
            ledge, chord = ledge_and_chord(steps, leg, hold - 1)
            feet.ledges[stance, 0] = ledge / model.length
            feet.ledges[stance, 1] = chord / model.length
        put(feet.freedom[stance], steps.freedom[leg, hold] / model.length + 1e-6)
        normal = steps.normals[leg, hold].copy() if now.mapped else plane_normal(state.ground)
        turn = turn - heading if model.axes == 6 or now.mapped else 0.0
        put(
            feet.frames[stance].ravel(), surface_frame(apply_transposed(axes, normal), turn).ravel()
        )
    return feet
