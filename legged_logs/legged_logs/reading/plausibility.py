"""Refuses a log whose numbers cannot be in SI units, rather than explain a robot that never was."""

import numpy as np

from legged_balance.signals import Sensors
from legged_model.arrays import GRAVITY, Array
from legged_model.errors import InputError
from legged_model.robot import Robot

BLOCK = 25  # readings that are judged together
SLOWEST_TICK = 0.1  # s
GRAVITY_RANGE = (0.25, 4.0)  # of g: the mean specific force of what stays near the ground
FLYING = 0.6  # of g: less is no measure of gravity, as when a falling robot spins in the air
PAST_LIMIT = 2.0  # rad
CLEAR_TURN = 0.1  # rad in one block: well above what noise and bias add up to
MISMATCH = 5.0  # a ratio that no honest pair of sensors has; degrees give 57
WILDEST = 1.0  # rad in sqrt(L / g), of roll and pitch: twice the peak of a bound
STEADY = 0.25  # rad that gravity's direction changes from block to block, in a walk
IN_DEGREES = "If it is in degrees a second, name the unit, as in `gyro_x [deg/s]`"
EVIDENCE = 8  # blocks
SHARE = 0.3  # of the blocks that could tell


class Plausibility:
    """Give it every reading, then call `finish`. Either raises `InputError`."""

    def __init__(self, robot: Robot, source: str) -> None:
        self._robot, self._source = robot, source
        self._block: list[Sensors] = []
        self._blocks = 0
        self._up: Array | None = None
        self._votes: dict[str, list[int]] = {}  # for each doubt: blocks for it, and in all

    def add(self, sensors: Sensors) -> None:
        """The next reading."""
        self._block.append(sensors)
        if len(self._block) == BLOCK:
            self._judge()
            self._conclude(EVIDENCE)

    def finish(self) -> None:
        """The log has ended."""
        if not self._blocks and len(self._block) > 1:
            self._judge()
        self._conclude(min(EVIDENCE, SHARE * self._blocks))

    def _conclude(self, evidence: float) -> None:
        for doubt, (against, blocks) in self._votes.items():
            if against >= max(evidence, SHARE * blocks):
                raise InputError(f"{self._source}: {doubt}")

    def _vote(self, doubted: object, doubt: str) -> None:
        votes = self._votes.setdefault(doubt, [0, 0])
        votes[0] += bool(doubted)
        votes[1] += 1

    def _judge(self) -> None:
        block, self._block = self._block, []
        self._blocks += 1
        tick = float(np.median(np.diff([each.time for each in block])))
        self._vote(
            tick > SLOWEST_TICK,
            f"readings are over {SLOWEST_TICK:g} s apart. If the time is not in seconds, name its "
            "unit, as in `time [ms]`; if it is, record faster",
        )
        if tick <= SLOWEST_TICK:
            self._judge_imu([each for each in block if each.angular_velocity is not None])
            self._judge_joints([each for each in block if each.joint_positions is not None])

    def _judge_imu(self, block: list[Sensors]) -> None:
        if len(block) < 2:
            return
        force = np.array([each.linear_acceleration for each in block])
        strength = np.linalg.norm(force, axis=1).mean() / GRAVITY
        # A short block of a running robot may be all flight or all impact, but few are.
        self._vote(
            not GRAVITY_RANGE[0] < strength < GRAVITY_RANGE[1],
            "the accelerometer does not read about 9.8 m/s². It must include gravity; if it is in "
            "units of g, name the unit, as in `accel_x [g]`",
        )
        up = force.mean(axis=0) / (np.linalg.norm(force.mean(axis=0)) + 1e-9)
        before, self._up = self._up, up
        if before is None or strength < FLYING:
            return
        seen = np.linalg.norm(up - before)
        spins = np.array([each.angular_velocity for each in block])
        rocking = np.median(np.linalg.norm(np.cross(spins, up), axis=1)) * self._robot.time_scale
        wild = rocking > WILDEST and seen < STEADY  # in a tumble, gravity goes round too
        self._vote(wild, f"the gyro reads more than a trunk can turn. {IN_DEGREES}")
        turn = _integral(block, spins)
        tipping = np.linalg.norm(np.cross(turn, up))
        # In a steady curve the force leans inwards, so a turn about the vertical proves nothing.
        if tipping > max(CLEAR_TURN, 0.7 * np.linalg.norm(turn)):
            doubt = f"the gyro turns far more than gravity does. {IN_DEGREES}"
            self._vote(tipping > MISMATCH * seen and seen < STEADY, doubt)

    def _judge_joints(self, block: list[Sensors]) -> None:
        if len(block) < 2:
            return
        positions, limits = np.array([each.joint_positions for each in block]), self._robot.limits
        beyond = np.maximum(limits.lower - positions[0], positions[0] - limits.upper)
        self._vote(
            (beyond[self._robot.leg_joint_indices] > PAST_LIMIT).sum() > 1,
            "the legs' joints are far past their limits. If they are in degrees, name the unit, "
            "as in `JOINT.position [deg]`; if not, check --robot",
        )
        if all(each.joint_velocities is not None for each in block):
            travel = np.abs(_integral(block, np.array([e.joint_velocities for e in block]))).max()
            if travel > 10 * CLEAR_TURN:
                self._vote(
                    travel > MISMATCH * np.ptp(positions, axis=0).max(),
                    "the joints' velocities are far above what their positions show. If they are "
                    "in degrees a second, name the unit, as in `JOINT.velocity [deg/s]`",
                )


def _integral(block: list[Sensors], rates: Array) -> Array:
    ticks = np.clip(np.diff([each.time for each in block]), 0.0, SLOWEST_TICK)
    return np.asarray(ticks @ rates[1:])
