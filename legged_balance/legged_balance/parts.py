"""The parts of the controller that can be replaced, and the values that they are given."""

import inspect
import pkgutil
import runpy
from pathlib import Path
from typing import Any, NamedTuple

from legged_balance.estimation.body import BodyEstimator, LegOdometry, TrueState
from legged_balance.estimation.dynamics import BodyState
from legged_balance.estimation.estimator import RobotState
from legged_balance.mpc.problem import MpcWeights, WeightSchedule
from legged_balance.sensing.validator import Reading
from legged_balance.swing.footholds import FootholdRule, Step
from legged_gait.plan import GaitPlan
from legged_model.errors import InputError
from legged_model.robot import Robot

__all__ = [
    "BodyEstimator",
    "BodyState",
    "FootholdRule",
    "GaitPlan",
    "LegOdometry",
    "MpcWeights",
    "Reading",
    "RobotState",
    "Step",
    "TrueState",
    "WeightSchedule",
]


class Parts(NamedTuple):
    """None keeps the built-in one."""

    estimator: BodyEstimator | None = None
    foothold_rule: FootholdRule | None = None
    mpc_weights: MpcWeights | WeightSchedule | None = None

    def check(self) -> None:
        """Raises `InputError` for one that does not fit its protocol."""
        estimator, rule, weights = self
        if classes := [part for part in self if isinstance(part, type)]:
            raise InputError(f"{classes[0]!r} is a class; give an instance of it")
        methods = {"reset": 2, "predict": 1, "correct": 1}
        if estimator and not all(
            _takes(getattr(estimator, m, None), n) for m, n in methods.items()
        ):
            raise InputError(f"an estimator has the methods {', '.join(methods)}: {estimator!r}")
        if rule and not _takes(rule, 3):
            raise InputError(f"a foothold rule is called with a step, a state and a plan: {rule!r}")
        if callable(weights) and not _takes(weights, 1):
            raise InputError(f"a schedule of weights is called with a plan: {weights!r}")


def _takes(function: Any, arguments: int) -> bool:
    try:
        return bool(inspect.signature(function).bind(*range(arguments)))
    except TypeError:
        return False
    except ValueError:  # a compiled function may not tell
        return True


def load_part(name: str, robot: Robot) -> Any:
    """Call `FILE.py:NAME` or `MODULE:NAME` with the robot. An empty name gives None."""
    if not name:
        return None
    source, _, attribute = name.rpartition(":")
    try:
        if source.endswith(".py"):
            return runpy.run_path(str(Path(source).expanduser()))[attribute](robot)
        return pkgutil.resolve_name(name)(robot)
    except Exception as error:  # the user's own code may raise anything
        fix = "name a class or function that takes the robot, as FILE.py:NAME or MODULE:NAME"
        raise InputError(f"can't load {name} ({error!r}); {fix}") from error
