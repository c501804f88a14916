"""What a run leaves behind."""

import dataclasses
import math
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from legged_gait.plan import GaitPlan
from legged_model.arrays import Vector3
from legged_model.effort import Effort
from legged_model.numerics.rotations import yaw_of
from legged_model.robot import Robot
from legged_model.terrain import Terrain
from legged_sim.common.interface import Truth

REACHED = "reached"  # how a plan's status begins once the robot is at its goal
LEAST_SWING = 0.25  # sqrt(L / g): a foot that lands again sooner only bounced


@dataclass(frozen=True, eq=False)
class Run:
    """What happened in one run of a `Scenario`.

    A *trace* has the fields of its source, each as an array with time as the first axis. So
    `run.truth.com[:, 2]` is the height of the centre of mass at each of `run.truth.time`. Only
    `support_polygon`, whose size varies, is a list.
    """

    robot: Robot  # the robot that ran
    terrain: Terrain  # the ground that it ran on
    truth: SimpleNamespace  # the trace of `Truth`
    balance: SimpleNamespace | None  # the trace of `BalanceState`, if asked for
    gaits: tuple[str, ...]  # the name of the gait in use, at each sample of the traces
    final: Truth  # the real state at the end
    steps: int  # the number of touchdowns, of all feet together
    grades: tuple[str, ...]  # FLAT, INCLINE, WALL or OVERHANG, in the order first met
    status: str  # the last plan's: of the goal, and why the robot is blocked or walks blind
    controller: Any  # the controller, as the run left it
    got_up_at: float | None = None  # s: when the last `get_up` ended with the robot standing
    planned_velocity: tuple[float, ...] = (0.0, 0.0, 0.0)  # the plans' mean over the second half

    @property
    def fell(self) -> bool:
        """Whether the robot fell, which ends a run."""
        return self.final.fallen

    @property
    def position(self) -> Vector3:
        """Where the body frame ended, in metres, in the map."""
        return self.final.body_position

    @property
    def reached_goal(self) -> bool:
        """Whether the robot got to its goal and was still up at the end."""
        return self.status.startswith(REACHED) and not self.fell

    @property
    def mean_velocity(self) -> Vector3:
        """The mean of `velocities` over the second half of the run, when it is under way."""
        return self.velocity_between(self.final.time / 2, self.final.time)

    @property
    def effort(self) -> Effort | None:
        """What the motors did in the second half of the run. None without MuJoCo.

        The peak torques are those of the whole run. All is summed at each step of the physics.
        """
        truth, final = self.truth, self.final
        if math.isnan(final.work):
            return None
        half = min(int(np.searchsorted(truth.time, final.time / 2)), len(truth.time) - 1)
        seconds = float(final.time - truth.time[half])
        return Effort(
            robot=self.robot,
            seconds=seconds,
            distance=math.hypot(*self.mean_velocity[:2]) * seconds,
            mass=final.mass,
            work=float(final.work - truth.work[half]),
            peak_torques=final.peak_torques,
            rms_torques=np.sqrt((final.squared_torques - truth.squared_torques[half]) / seconds),
        )

    @property
    def cost_of_transport(self) -> float:
        """Σ |τ q̇| / (m g v) over the second half of the run. NaN without MuJoCo, or on the spot."""
        effort = self.effort
        return effort.cost_of_transport if effort else math.nan

    @property
    def heading(self) -> float:
        """The body's yaw in the map at the end, from -π to π. It starts at zero."""
        return float(yaw_of(self.final.body_rotation))

    def velocity_between(self, start: float, end: float) -> Vector3:
        """The mean of `velocities` from `start` to `end`, in seconds."""
        time = self.truth.time
        chosen = (time >= min(start, time[-1])) & (time <= end)
        mean: Vector3 = self.velocities[chosen].mean(axis=0)
        return mean

    @property
    def velocities(self) -> Vector3:
        """Forward and left (m/s) and yaw rate (rad/s) in body axes, a row for each sample."""
        truth = self.truth
        linear = np.einsum("tij,ti->tj", truth.body_rotation, truth.com_velocity)
        turn = np.einsum("ti,ti->t", truth.body_rotation[:, :, 2], truth.angular_velocity)
        return np.column_stack([linear[:, :2], turn])


class Recorder:
    """Collects a run, one tick at a time."""

    def __init__(self, robot: Robot, terrain: Terrain, every: int, with_balance: bool) -> None:
        self._robot, self._terrain = robot, terrain
        self._every, self._with_balance = every, with_balance
        self._ticks = self._steps = 0
        self._last_contact = np.full(len(robot.legs), np.inf)
        self._truths: list[Truth] = []
        self._states: list[Any] = []
        self._gaits: list[str] = []
        self._planned: list[Vector3] = []
        self._grades: dict[str, None] = {}
        self._status = self._mode = ""
        self._got_up_at: float | None = None

    @property
    def has_arrived(self) -> bool:
        """Whether the newest plan says that the goal is reached."""
        return self._status.startswith(REACHED)

    def add(self, truth: Truth, plan: GaitPlan | None, controller: Any) -> None:
        """Note one tick. Steps are counted at each, and the traces sampled at some."""
        swung = truth.time - self._last_contact > LEAST_SWING * self._robot.time_scale
        self._steps += int(np.count_nonzero(swung & truth.contacts))
        self._last_contact[truth.contacts] = truth.time
        before, self._mode = self._mode, getattr(controller, "mode", "")
        if (before, self._mode) == ("getting_up", "active"):
            self._got_up_at = truth.time
        plan = plan if isinstance(plan, GaitPlan) else None  # another controller's may be anything
        if plan:
            self._grades[plan.grade] = None
            self._status = plan.status
        if self._ticks % self._every == 0:
            self._truths.append(truth)
            self._gaits.append(plan.gait if plan else "")
            self._planned.append(plan.velocity if plan else np.zeros(3))
            if self._with_balance:
                self._states.append(controller.balance)
        self._ticks += 1

    def finish(self, final: Truth, controller: Any) -> Run:
        """The run so far, which ends in the state `final`."""
        return Run(
            robot=self._robot,
            terrain=self._terrain,
            truth=_columns(self._truths),
            balance=_columns(self._states) if self._states else None,
            gaits=tuple(self._gaits),
            final=final,
            steps=self._steps,
            grades=tuple(self._grades),
            status=self._status,
            controller=controller,
            got_up_at=self._got_up_at,
            planned_velocity=tuple(np.mean(self._planned[len(self._planned) // 2 :], 0).tolist()),
        )


def _columns(records: list[Any]) -> SimpleNamespace:
    names = [field.name for field in dataclasses.fields(records[0])]
    lists = {name: [getattr(record, name) for record in records] for name in names}
    ragged = "support_polygon"
    return SimpleNamespace(**{k: v if k == ragged else np.array(v) for k, v in lists.items()})
