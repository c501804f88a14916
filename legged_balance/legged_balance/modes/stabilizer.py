"""Keeps the robot up: the MPC now and then, and inverse dynamics every tick."""

import math

import numpy as np

from legged_balance.estimation.dynamics import leg_layout
from legged_balance.estimation.estimator import Estimator
from legged_balance.estimation.forces import motors
from legged_balance.mpc.model import contact_limits
from legged_balance.mpc.qp import solve_qp
from legged_balance.mpc.solver import Decision, Mpc
from legged_balance.sensing.validator import Reading
from legged_balance.signals import JointCommand
from legged_balance.swing.reflex import TripReflex
from legged_balance.swing.tracker import Footwork
from legged_balance.whole_body.admittance import admittance
from legged_balance.whole_body.controller import Build, finish_tick, pose_tick
from legged_balance.whole_body.impedance import tracking_gains
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array
from legged_model.robot import Robot

# The MPC runs for each new plan and each change of contact, and at least this often, in seconds.
LONGEST_WAIT = 0.03
SHORTEST_WAIT = 0.01  # a plan that comes sooner than this after the last solve can wait
SLOPE_GRIP = 0.15  # friction that is counted on beyond what standing on the slope proves


class Stabilizer:
    def __init__(self, robot: Robot, position_only: bool) -> None:
        self._robot = robot
        self._mpc = Mpc(robot)
        self.gains = tracking_gains(robot)
        self._build = Build(
            *(leg_layout(robot), motors(robot), self.gains, self._mpc.model.per_angular),
            *(float(robot.weight), robot.time_scale, position_only),
        )
        self.footwork = Footwork(robot)
        self.reflex = TripReflex(robot)
        self._servos = admittance(robot)
        self._disturbance = np.zeros(6)
        self._decision: Decision | None = None
        self._plan: GaitPlan | None = None
        self._decided_at = -math.inf
        self._friction = 0.0
        self._limits = contact_limits(robot, self._friction)
        self.failed_at = -math.inf  # when the MPC last had no solution

    def suspend(self) -> None:
        """Something else drives the joints this tick."""
        self.footwork.stand()
        self._decision, self._servos = None, admittance(self._robot)

    def command(
        self, reading: Reading, estimator: Estimator, plan: GaitPlan, friction: float, lead: float
    ) -> JointCommand:
        """`lead` is the time from the reading to the middle of the tick in which this acts."""
        now, swings = reading.time, self.footwork.swings
        state = (self._build, estimator.terms, estimator.estimate)
        decision = self._decide(now, estimator, plan, friction)
        self.reflex.apply(swings, reading.elapsed)
        goals, effect, problem = pose_tick(
            *state, swings, decision, self._limits, self._disturbance, now, lead
        )
        wrenches = solve_qp(*problem) if len(problem[1]) else None
        if wrenches is None:  # the legs can't do better than the MPC's own
            wrenches = decision.wrenches[~swings.swinging].ravel()
        rows = finish_tick(
            *state,
            swings.swinging,
            decision.ground_frames,
            goals,
            effect,
            wrenches,
            estimator.wrench,
            self._disturbance,
            self._servos,
            reading.joint_positions,
            plan.posture,
            reading.elapsed,
            lead,
        )
        return JointCommand(rows[0], rows[1], rows[2], rows[3], rows[4])

    def _decide(
        self, now: float, estimator: Estimator, plan: GaitPlan, friction: float
    ) -> Decision:
        changed = self.footwork.advance(plan, now, estimator)
        wait = LONGEST_WAIT if plan is self._plan else SHORTEST_WAIT
        if changed or self._decision is None or not 0 <= now - self._decided_at < wait:
            self._set_friction(friction, estimator.estimate.plane)
            self._decision = self._mpc.decide(
                plan,
                now,
                estimator.estimate,
                estimator.terms.feet.rotations,
                self.footwork.swings,
                self._limits,
                self._disturbance,
            )
            self._decided_at = now
            self.failed_at = now if self._mpc.failed else self.failed_at
        self._plan = plan
        return self._decision

    def _set_friction(self, assumed: float, plane: Array) -> None:
        friction = round(max(assumed, math.hypot(plane[3], plane[4]) + SLOPE_GRIP), 2)
        if friction != self._friction:
            self._friction, self._limits = (friction, contact_limits(self._robot, friction))
