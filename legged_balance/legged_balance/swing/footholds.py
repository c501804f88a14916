"""The rule for where a swinging foot lands, which can be replaced."""

from typing import NamedTuple, Protocol

from numpy.typing import ArrayLike

from legged_balance.estimation.estimator import RobotState
from legged_gait.plan import GaitPlan
from legged_model.arrays import Vector2


class Step(NamedTuple):
    """A step that is under way. Points are x and y in `odom`, in metres."""

    leg: int  # into `Robot.legs`
    time_left: float  # s until the foot lands
    stance_time: float  # s for which it will then stand; 0 if no further step is planned
    planned: Vector2  # the gait's foothold, which on a map is on good ground
    optimal: Vector2  # the MPC's, which is used when there is no rule


class FootholdRule(Protocol):
    """Chooses footholds. It is asked for each swinging foot whenever the MPC has run."""

    def __call__(self, step: Step, state: RobotState, plan: GaitPlan) -> ArrayLike:
        """Where the foot should land: x and y in `odom`. Its height is taken from the ground."""
