"""What `gait` tells `balance`, and what it hears back.

A plan is a function of absolute time, so a late one does no harm. Its frame is `odom`, and its
units are metres, seconds and radians. Its parts are named tuples, so that kernels can take them.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from legged_model.arrays import Array, Flags, Vector3
from legged_model.numerics.compiled import kernel

STEPS_AHEAD = 3  # steps of each leg in a plan


class BodyPath(NamedTuple):
    """The reference for the body frame, at two or more increasing times."""

    times: Array  # (knots,)
    positions: Array  # (knots, 3)
    velocities: Array  # (knots, 3)
    orientations: Array  # (knots, 4): x, y, z, w


class Steps(NamedTuple):
    """Each leg's next steps. Step k leaves foothold k and lands on foothold k + 1.

    Foothold 0 is where the foot stands, or last stood. A step that is not planned has infinite
    times and stays on its foothold. With no map a foothold goes along with the body, so its
    `freedom` counts from the foot's home under the body at touchdown.
    """

    liftoff: Array  # (legs, STEPS_AHEAD)
    touchdown: Array  # (legs, STEPS_AHEAD)
    lift: Array  # (legs, STEPS_AHEAD): how far the swing rises above its chord
    footholds: Array  # (legs, STEPS_AHEAD + 1, 3): points on the ground
    neutrals: Array  # (legs, STEPS_AHEAD + 1, 3): the footholds that would suit the body path best
    normals: Array  # (legs, STEPS_AHEAD + 1, 3): of the ground
    headings: Array  # (legs, STEPS_AHEAD + 1): the yaw of a sole
    freedom: Array  # (legs, STEPS_AHEAD + 1, 2): how far `balance` may move it, ahead and aside


@dataclass(frozen=True, eq=False)
class GaitPlan:
    """When and where the feet go, and how the body should move over them."""

    time: float
    gait: str  # the gait in use: never `auto` or `horse`
    period: float  # of a stride; the horizon of a standing plan
    velocity: Vector3  # forward, left, yaw rate: the command, limited and ramped
    path: BodyPath
    steps: Steps
    posture: Array  # every joint: held joints' targets, and the seed for the legs' IK
    swivel: Array  # (legs,): the turn of each knee's plane from the stance's
    static: bool = False  # the path keeps the centre of mass over the feet, so follow it closely
    mapped: bool = False  # heights come from a terrain; if not, they are above flat ground at z = 0
    grade: str = "FLAT"  # FLAT, INCLINE, WALL or OVERHANG
    status: str = ""  # of the goal, and why the robot is blocked or walks blind, if it does

    def in_stance(self, time: float) -> Flags:
        """For each leg, whether it is planned to be on the ground at `time`, in seconds."""
        return _in_stance(self.steps.liftoff, self.steps.touchdown, float(time))

    def shifted(self, seconds: float) -> "GaitPlan":
        """The same plan, for a clock that has jumped."""
        path, steps = self.path, self.steps
        path = path._replace(times=path.times + seconds)
        steps = steps._replace(liftoff=steps.liftoff + seconds, touchdown=steps.touchdown + seconds)
        return replace(self, time=self.time + seconds, path=path, steps=steps)


@dataclass(frozen=True, eq=False)
class Feedback:
    """What `gait` uses of the balance state. Its frame is `odom`."""

    time: float
    com: Vector3
    com_velocity: Vector3
    yaw: float
    feet: Array  # (legs, 3)
    contacts: Flags
    capture_margin: float
    tripped: bool  # a swinging foot has just hit something
    may_step: bool  # if not, come to a stand: the robot is not active, or is lifted
    steers_feet: bool  # `balance` moves footholds itself; if not, the plan is played as it is


@kernel
def _in_stance(liftoff: Array, touchdown: Array, time: float) -> Flags:
    return np.asarray(((liftoff <= time) & (time < touchdown)).sum(axis=1) == 0)
