"""Runs the MPC when it is due, and reads off what the next ticks need."""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.estimation.forecast import Forecast
from legged_balance.mpc.horizon import Horizon
from legged_balance.mpc.model import MpcModel, contact_cone, mpc_model
from legged_balance.mpc.prediction import Prediction, predict
from legged_balance.mpc.problem import MpcWeights, WeightSchedule, build_mpc_qp
from legged_balance.mpc.qp import Qp, solve_qp
from legged_balance.mpc.reference import Situation, make_reference
from legged_balance.mpc.upper_body import UpperBodyModel
from legged_balance.swing.state import Swings
from legged_balance.swing.upper_pose import UpperPose
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Rotation, Vector3
from legged_model.errors import InputError
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import from_vector, yaw_of, yaw_rotation
from legged_model.numerics.small_matrices import apply, product, put
from legged_model.robot import Robot

# The MPC runs for each new plan and each change of contact, and at least this often, in seconds.
LONGEST_WAIT = 0.03
SHORTEST_WAIT = 0.01  # a plan that comes sooner than this after the last solve can wait
SLOPE_GRIP = 0.15  # friction that is counted on beyond what standing on the slope proves
LOOK_AHEAD = 0.4  # in sqrt(L / g): the trunk is steered to where the MPC has it this much later


class MpcSolution(NamedTuple):
    """In `odom`. Wrenches are in weights and in weights times L; the rest is in SI units."""

    time: float  # when it was found
    wrenches: Array  # (legs, axes), each in its ground frame
    ground_frames: Array  # (legs, 3, 3)
    cone: Array  # that the wrenches are in
    footholds: Array  # (legs, 2): each foot's next, or where it stands
    trunk_time: float  # when the trunk should have this rotation and spin
    trunk_rotation: Rotation
    trunk_spin: Vector3


class Mpc:
    """The model-predictive controller. If its QP fails, the feet share the weight evenly."""

    def __init__(self, robot: Robot, weights: MpcWeights | WeightSchedule) -> None:
        self._robot, self.model = robot, mpc_model(robot)
        self._upper_body = UpperBodyModel(robot, self.model)
        self._weights = weights if callable(weights) else _checked(weights)
        self._solution: MpcSolution | None = None
        self._plan: GaitPlan | None = None
        self._swinging: list[bool] = []
        self.failed_at = -math.inf  # when it last had no solution

    def release(self) -> None:
        """Forget the solution: something else drives the joints."""
        self._solution = None

    def update(
        self,
        forecast: Forecast,
        plan: GaitPlan,
        swings: Swings,
        load: Array,
        friction: float,
        upper: UpperPose | None = None,
    ) -> MpcSolution:
        """The last solution, or a new one if that is due. See `Situation` for the `load`."""
        time = forecast.time
        wait = LONGEST_WAIT if plan is self._plan else SHORTEST_WAIT
        swinging, state = swings.swinging.tolist(), forecast.state
        if not self._solution or swinging != self._swinging or time - self._solution.time >= wait:
            slope = math.hypot(*state.ground[3:])
            if plan.mapped:  # on stairs, the feet stand level
                slope = math.tan(math.acos(np.clip(plan.steps.normals[:, :2, 2].min(), 0.6, 1.0)))
            friction = round(max(friction, slope + SLOPE_GRIP), 2)
            stands = plan.gait == "stand" and True not in swinging
            cone = contact_cone(self._robot, friction, 1 / len(swinging) if stands else 1.0)
            planned = (plan.path, plan.steps, float(plan.period), plan.static, plan.mapped)
            now = Situation(time, *planned, state, forecast.soles, swings, load, cone)
            weights = _checked(self._weights(plan)) if callable(self._weights) else self._weights
            model, now = (self.model, now) if upper is None else self._upper_body.fit(now, upper)
            self._solution = self._solve(model, now, weights)
        self._plan, self._swinging = plan, swinging
        return self._solution

    def _solve(self, model: MpcModel, now: Situation, weights: MpcWeights) -> MpcSolution:
        for in_reach in (True, False):  # a foothold's region may lie out of reach
            qp, horizon, frames, states = _pose(model, now, weights, in_reach)
            if (variables := solve_qp(qp)) is not None:
                break
        else:
            self.failed_at, variables = now.time, np.zeros(horizon.size)
            for columns, feet in zip(horizon.columns, horizon.standing):
                variables[columns[columns >= 0] + 2] = 1 / max(feet, 1)
        return _read_off(model, now, horizon, frames, states, np.append(variables, 1.0))


def _checked(weights: object) -> MpcWeights:
    """All floats, since kernels are compiled for the types of their arguments."""
    if not isinstance(weights, MpcWeights):
        raise InputError(f"the MPC's weights are an MpcWeights, not {weights!r}")
    for name, value in weights._asdict().items():
        if not (isinstance(value, (int, float, np.number)) and 0 <= value < math.inf):
            raise InputError(f"the MPC's weight {name} must be a number from 0 up, not {value!r}")
    return MpcWeights(*map(float, weights))


@kernel
def _pose(
    model: MpcModel, now: Situation, weights: MpcWeights, in_reach: bool
) -> tuple[Qp, Horizon, Array, Prediction]:
    reference = make_reference(model, now)
    states = predict(model, reference)
    qp = build_mpc_qp(model, reference, states, weights, in_reach)
    return qp, reference.horizon, reference.feet.frames, states


@kernel
def _read_off(
    model: MpcModel, now: Situation, horizon: Horizon, frames: Array, states: Prediction, x: Array
) -> MpcSolution:
    """`x` is the variables, and then a 1."""
    state, stances, legs = now.state, horizon.stances, len(model.homes)
    axes = yaw_rotation(yaw_of(state.rotation))
    wrenches, ground_frames = np.zeros((legs, model.axes)), np.zeros((legs, 3, 3))
    footholds = np.zeros((legs, 2))
    for stance, leg in enumerate(stances.leg):
        column = horizon.columns[0, stance]
        if column >= 0:
            put(wrenches[leg], x[column : column + model.axes])
        if stances.previous[stance] < 0:
            put(ground_frames[leg].ravel(), product(axes, frames[stance]).ravel())
            foothold = state.com + apply(axes, apply(states.footholds[stance], x)) * model.length
            put(footholds[leg], foothold[:2])
    knot = max(1, (horizon.times[:-1] < LOOK_AHEAD).sum())
    turn = apply(states.attitude[knot], x) - apply(states.attitude[0], x)
    return MpcSolution(
        time=now.time,
        wrenches=wrenches,
        ground_frames=ground_frames,
        cone=now.cone,
        footholds=footholds,
        trunk_time=now.time + horizon.times[knot] * model.time_scale,
        trunk_rotation=product(from_vector(apply(axes, turn)), state.rotation),
        trunk_spin=apply(axes, apply(states.spin[knot], x)) / model.time_scale,
    )
