"""The state that the robot will be in when this tick's command acts.

Commands that were sent before it are still on their way. What each was expected to do is added to
the estimate, as in a Smith predictor, so feedback acts as if there were no delay.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import BodyState, Dynamics, RigidBodyModel
from legged_balance.estimation.estimator import Estimate, RobotState
from legged_balance.estimation.forces import HISTORY
from legged_balance.sensing.validator import USUAL_TICK, Reading
from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import kernel
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import from_vector
from legged_model.numerics.small_matrices import add_scaled, product, put
from legged_model.robot import Robot

BODY, SPIN, COM, MOMENTUM = 0, 3, 6, 9  # where each rate of change starts in `Effect.rates`
RATTLE = 0.02  # s: a motor that crosses its backlash shows as a briefer jump of the momentum


class Effect(NamedTuple):
    """What a command should bring about, in world axes and SI units."""

    rates: Array  # of the body's velocity and spin, the centre of mass's velocity, and the momentum
    joints: Array  # rows: their positions and their velocities


class Forecast(NamedTuple):
    """The `Estimate`'s fields of the same names, when this tick's command acts."""

    time: float  # s: still the reading's, so the whole plan is carried out that much later
    lead: float  # s from the reading to the middle of the tick in which its command acts
    state: RobotState  # a foot that stands is where it was measured, or where it was aimed
    dynamics: Dynamics
    joint_positions: Array
    soles: Array  # (legs, 3, 3): each foot's rotation, which goes with `state.feet`


class Forecaster:
    """Remembers the effects of the last commands."""

    def __init__(self, robot: Robot, model: RigidBodyModel, servos: bool) -> None:
        self._model, self._servos = model, servos
        self._times, self._rates = np.zeros(HISTORY), np.zeros((HISTORY, 12))
        self._joints: Array | None = None
        self._sent, self._smoothed = 0, np.full(12, np.nan)
        limits = robot.limits
        self._bounds = np.array([[limits.lower, -limits.velocity], [limits.upper, limits.velocity]])

    def release(self) -> None:
        """Forget them: something else drives the joints."""
        self._rates[:], self._smoothed[:], self._joints = 0.0, np.nan, None

    def expect(self, time: float, effect: Effect) -> None:
        """A command answers the reading of this `time`."""
        self._sent += 1
        self._times[self._sent % HISTORY], self._rates[self._sent % HISTORY] = time, effect.rates
        self._joints = np.minimum(np.maximum(effect.joints, self._bounds[0]), self._bounds[1])

    def forecast(
        self, reading: Reading, estimate: Estimate, feet: tuple[Flags, Flags, Array]
    ) -> Forecast:
        """`feet` says which are told to swing, which are still in the air, and their targets."""
        now, joints, lead = (
            estimate.state,
            self._joints,
            (estimate.forces.delay + 0.5) * reading.tick,
        )
        if self._servos:  # their delay can't be told from an unknown stiffness
            lead = reading.tick + USUAL_TICK
        if joints is None or reading.stalled:
            self.release()
            positions, velocities = reading.joint_positions, 0 * reading.joint_velocities
        else:
            positions, velocities = joints[0] + joints[1] * reading.elapsed, joints[1]
        memory, when = (
            (self._times, self._rates, self._smoothed),
            (reading.time, reading.elapsed, lead),
        )
        moved = _advance(now[:7], memory, self._sent, when)
        body = BodyState(*moved[:4])
        dynamics = self._model.evaluate(body, positions, velocities, estimate.up)
        measured = (now.feet, estimate.dynamics.feet.rotations)
        points, soles = _place_feet(body.position, dynamics.feet[:2], measured, feet)
        state = RobotState(*moved, points, now.ground)
        return Forecast(reading.time, lead, state, dynamics, positions, soles)


@kernel
def _advance(
    state: tuple[Array, ...],
    memory: tuple[Array, Array, Array],
    newest: int,
    when: tuple[float, float, float],
) -> tuple[Array, Array, Array, Array, Array, Array, Array]:
    """The first seven fields of a `RobotState`. A command sent at t acts from t + `lead` on.

    Velocities take in a surprise only over about that time. The joints' damping pulls toward them,
    and a quicker swing would come back so late that it fed itself.
    """
    position, rotation, velocity, spin, com, com_velocity, momentum = state
    (times, rates, smoothed), (now, elapsed, lead) = memory, when
    gained, travelled, end = np.zeros(12), np.zeros(12), now
    for age in range(HISTORY):
        slot = (newest - age) % HISTORY
        begin = min(max(times[slot], now - lead), end)
        add_scaled(gained, rates[slot], end - begin)
        add_scaled(travelled, rates[slot], (end - begin) * (now - (begin + end) / 2))
        end = begin
    measured = np.concatenate((velocity, spin, com_velocity, momentum))
    for axis in range(12):
        share = low_pass_share(elapsed, lead if axis < COM else RATTLE)
        predicted = measured[axis] + gained[axis]
        expected = smoothed[axis] + rates[newest % HISTORY, axis] * elapsed
        surprise = 0.0 if np.isnan(expected) else (1 - share) * (predicted - expected)
        smoothed[axis] = predicted - surprise
        gained[axis] -= surprise
        travelled[axis] -= surprise * lead
    add_scaled(travelled[BODY:], velocity, lead)
    add_scaled(travelled[SPIN:], spin, lead)
    add_scaled(travelled[COM:], com_velocity, lead)
    return (
        position + travelled[BODY:SPIN],
        product(from_vector(travelled[SPIN:COM]), rotation),
        velocity + gained[BODY:SPIN],
        spin + gained[SPIN:COM],
        com + travelled[COM:MOMENTUM],
        com_velocity + gained[COM:MOMENTUM],
        momentum + gained[MOMENTUM:],
    )


@kernel
def _place_feet(
    origin: Array,
    posed: tuple[Array, Array],
    measured: tuple[Array, Array],
    feet: tuple[Flags, Flags, Array],
) -> tuple[Array, Array]:
    swinging, airborne, targets = feet
    points, soles = measured[0].copy(), measured[1].copy()
    for leg in range(len(points)):
        if swinging[leg] or airborne[leg]:
            put(points[leg], origin + posed[0][leg] if swinging[leg] else targets[leg])
            put(soles[leg].ravel(), posed[1][leg].ravel())
    return points, soles
