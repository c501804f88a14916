"""Keeps the robot up: the MPC now and then, and inverse dynamics every tick."""

import math

import numpy as np

from legged_balance.control import whole_body
from legged_balance.control.admittance import Admittance
from legged_balance.control.disturbance import Disturbance
from legged_balance.control.footwork import Footwork
from legged_balance.control.impedance import joint_targets, tracking_gains
from legged_balance.estimation.estimator import Estimator
from legged_balance.estimation.forces import motors
from legged_balance.estimation.intake import Reading
from legged_balance.mpc.model import contact_limits
from legged_balance.mpc.solver import Decision, Mpc
from legged_balance.qp import solve_qp
from legged_balance.signals import JointCommand
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array
from legged_model.robot import Robot

MPC_PERIOD = 0.019  # s, and at each change of contact
SOONEST_TRUNK = 0.2  # in sqrt(L / g): bounds the trunk's gain when the MPC's target is near
SLOPE_GRIP = 0.15  # friction that is counted on beyond what standing on the slope proves


class Stabilizer:
    def __init__(self, robot: Robot, position_only: bool) -> None:
        self._robot = robot
        self._admittance = Admittance(robot) if position_only else None
        self._mpc = Mpc(robot)
        self._motors = motors(robot)
        self.gains = tracking_gains(robot)
        self.footwork = Footwork(robot)
        self._disturbance = Disturbance(robot)
        self._decision: Decision | None = None
        self._decided_at = -math.inf
        self._friction = 0.0
        self._limits = contact_limits(robot, self._friction)
        self.failed_at = -math.inf  # when the MPC last had no solution

    def suspend(self) -> None:
        """Something else drives the joints this tick."""
        self.footwork.stand()
        self._decision = None
        if self._admittance:
            self._admittance.reset()

    def command(
        self, reading: Reading, estimator: Estimator, plan: GaitPlan, friction: float, lead: float
    ) -> JointCommand:
        """`lead` is the time from the reading to the middle of the tick in which this acts."""
        robot, now, swings = self._robot, reading.time, self.footwork.swings
        estimate, terms, layout = estimator.estimate, estimator.terms, estimator.layout
        firmness = estimator.contacts.firmness
        changed = self.footwork.advance(plan, now, estimate.feet, terms.feet, firmness)
        if changed or self._decision is None or not 0 <= now - self._decided_at < MPC_PERIOD:
            self._set_friction(friction, estimate.plane)
            self._decision = self._mpc.decide(
                plan,
                now,
                estimate,
                terms.feet.rotations,
                swings,
                self._limits,
                self._disturbance.wrench,
            )
            self._decided_at = now
            self.failed_at = now if self._mpc.failed else self.failed_at
        decision, standing = self._decision, ~swings.swinging
        goals = self.footwork.goals(plan, estimate.feet, terms.feet, estimator.ground.normal, lead)
        effect = whole_body.response(
            layout, terms, standing, goals, decision.ground_frames, robot.weight
        )
        wrenches = self._wrenches(estimator, effect, decision, now)
        acceleration, torque = whole_body.evaluate(effect, wrenches)
        self._disturbance.update(
            estimator.wrench, estimate, decision, standing, wrenches, reading.elapsed
        )
        twist = np.concatenate((estimate.velocity @ estimate.rotation, terms.velocity[3:6]))
        if self._admittance:
            twist = self._admittance.twist(twist, acceleration, reading.elapsed)
        else:
            twist += acceleration * lead
        targets = joint_targets(
            layout,
            terms,
            self._motors,
            self.gains,
            standing,
            goals,
            reading.joint_positions,
            plan.posture,
            twist,
            torque,
            lead,
        )
        if self._admittance:
            forceful = targets[3] == 0
            targets[0] = self._admittance.positions(*targets[:2], forceful, reading.elapsed)
        return JointCommand(*targets)

    def _wrenches(
        self, estimator: Estimator, effect: whole_body.Response, decision: Decision, now: float
    ) -> Array:
        """Of the standing feet, one after another. The MPC's own, if the legs can't do better."""
        standing, estimate, unit = (
            ~self.footwork.swings.swinging,
            estimator.estimate,
            self._robot.time_scale,
        )
        if not standing.any():
            return np.empty(0)
        trunk = whole_body.trunk_acceleration(estimate, decision, now, SOONEST_TRUNK * unit)
        trunk -= self._mpc.turning(estimate.rotation, self._disturbance.wrench[3:])
        problem = whole_body.force_problem(
            estimator.layout,
            effect,
            estimate,
            standing,
            decision.wrenches,
            trunk,
            self._limits,
            self._motors.effort,
            unit,
        )
        solution = solve_qp(*problem)
        return decision.wrenches[standing].ravel() if solution is None else solution

    def _set_friction(self, assumed: float, plane: Array) -> None:
        friction = round(max(assumed, math.hypot(plane[3], plane[4]) + SLOPE_GRIP), 2)
        if friction != self._friction:
            self._friction, self._limits = friction, contact_limits(self._robot, friction)
