"""The command of a robot that gets up from the floor.

Each try waits until the trunk is still, holds the joints while it looks for a way, and follows
that way for as long as the IMU agrees.
"""

import functools
import math
from collections.abc import Collection

import numpy as np

from legged_balance.estimation.plumb import Plumb
from legged_balance.modes.descent import way_down
from legged_balance.modes.supervisor import RESTING, Behaviour
from legged_balance.righting.motion import OFF_COURSE, Motion
from legged_balance.righting.rehearsal import Rehearsal
from legged_balance.righting.search import Search
from legged_balance.sensing.validator import Reading
from legged_balance.signals import JointCommand
from legged_balance.whole_body.gains import Gains, righting_gains
from legged_gait.limits.playback import plays_kinematically
from legged_model.arrays import Array, Vector3
from legged_model.kinematics.legs import LegKinematics
from legged_model.numerics.filters import low_pass_share
from legged_model.robot import Robot

TRIES = 3
WAITING, LOOKING, MOVING = "waiting until it lies still", "looking for a way up", "moving"
RESTLESS = 10.0  # s, after which a robot that has not come to rest is given up
LOST = 0.7  # rad of tilt from the way, at which a try ends at once
PATIENCE = 2.5  # in sqrt(L / g): the wait for a late tip, at the end of a move
JAMMED, JAMMED_FOR = 0.6, 0.3  # rad by which a joint is held back, and for how many seconds
THERE = 0.3  # rad from the stance, for each joint of a robot that has got up
TORQUE_LAG = 0.2  # in sqrt(L / g): the expected load jumps from one move to the next
# Corners and pairs of the model that a second of the robot's time may look at: about half a core.
THINKING, OVERHEAD = 3e7, 300
LONGEST_TICK = 0.01  # s: or a slow computer would be given more work for being slow


@functools.lru_cache(maxsize=8)
def rehearsal_of(robot: Robot) -> Rehearsal:
    """Its way ends where `lie_down` does."""
    return Rehearsal(robot, way_down(robot, LegKinematics(robot), robot.stance)[::-1].copy())


class GettingUp:
    """`servos` can't go limp, so they hold still between tries."""

    def __init__(self, robot: Robot, servos: bool) -> None:
        self._robot, self._servos, self._zeros = robot, servos, np.zeros(len(robot.stance))
        self._feeds_forward = not plays_kinematically(robot, servos)
        is_soft = self._feeds_forward and not servos
        self._gains = righting_gains(robot) if is_soft else Gains(robot.kp, robot.kd)
        self._plumb, wired = Plumb(), {*robot.wiring.ids, *robot.wiring.pwm}
        self._driven = np.array([name not in robot.mimics for name in robot.joint_names])
        self.drive_only(wired or robot.joint_names)
        self.begin()

    def drive_only(self, names: Collection[str]) -> None:
        """Other joints outside the legs have no motor of ours, so a way must do without them."""
        is_named = np.array([name in names for name in self._robot.joint_names])
        self._driven &= is_named & ~self._robot.is_external
        self._driven[self._robot.leg_joint_indices] = True

    def begin(self) -> None:
        """Forget any earlier tries."""
        self.tries, self.failure, self.arrived = 0, "", False
        self._next_try("")

    def _next_try(self, cause: str) -> None:
        if self.tries == TRIES:
            self.failure = f"it gave up getting up after {TRIES} tries; in the last, {cause}"
        self.tries = min(self.tries + 1, TRIES)
        self._search: Search | None = None
        self._motions: list[Motion] = []
        self._held: Array | None = None
        self._waited, self._jammed_for, self._torques = 0.0, 0.0, self._zeros

    @property
    def status(self) -> str:
        """What it is doing, for the operator."""
        return f"try {self.tries} of {TRIES}: {self.phase}"

    @property
    def phase(self) -> str:
        """Of this try."""
        return MOVING if self._motions else LOOKING if self._search else WAITING

    @property
    def down(self) -> Vector3:
        """In body axes."""
        return self._plumb.down

    @property
    def is_moving(self) -> bool:
        """Whether it follows a way."""
        return bool(self._motions)

    @property
    def is_on_its_feet(self) -> bool:
        """Whether only the rise to the stance is left."""
        return len(self._motions) == 1

    def think(self, reading: Reading) -> str:
        """Do the first try's search now, if the robot lies still. Says why there is no way up."""
        if self._plumb.is_still:
            self._look(reading, math.inf)
        return self.failure

    def command(self, reading: Reading) -> JointCommand:
        """Once a tick. Afterwards it may have `arrived`, or have a `failure`."""
        zeros, seconds = self._zeros, min(reading.elapsed, 2 * reading.tick)
        if self._motions:
            self._follow(reading, seconds)
        elif self._search or self._plumb.is_still:
            model = rehearsal_of(self._robot).model
            size = len(model.solids.corners) + len(model.pairs.gaps) + OVERHEAD
            self._look(reading, THINKING / size * min(seconds, LONGEST_TICK))
        else:
            self._waited += seconds
            if self._waited > RESTLESS:
                self.failure = f"it can't get up: {reading.imu_fault or 'it does not lie still'}"
        if self._motions:
            motion = self._motions[0]
            share = (
                low_pass_share(seconds, TORQUE_LAG * self._robot.time_scale) * self._feeds_forward
            )
            self._torques = self._torques + share * (motion.torques - self._torques)
            torques = self._torques + self._robot.against_springs(motion.positions)
            return JointCommand(motion.positions, motion.velocities, torques, *self._gains)
        if self._held is None and self._servos:
            self._held = reading.joint_positions
        if self._held is None:
            return JointCommand(reading.joint_positions, zeros, zeros, zeros, self._robot.kd)
        return JointCommand(
            self._held, zeros, self._robot.against_springs(self._held), *self._gains
        )

    def feel(self, reading: Reading, behaviour: Behaviour) -> None:
        """Once a tick, so that it knows how a robot lies before it is asked to get up."""
        if behaviour not in (*RESTING, "getting_up"):
            self._plumb.forget()
        elif reading.elapsed:
            self._plumb.update(reading, behaviour == "getting_up" and self.is_moving)

    def _look(self, reading: Reading, steps: float) -> None:
        robot, rehearsal = self._robot, rehearsal_of(self._robot)
        if self._search is None:
            self._held = np.clip(reading.joint_positions, robot.limits.lower, robot.limits.upper)
            self._left_alone = reading.spinning | ~self._driven
            self._search = Search(
                rehearsal, self._held, self._plumb.down, self._left_alone, self.tries
            )
        search = self._search
        search.advance(steps)
        if search.is_over and search.way:
            assert self._held is not None
            parts = [*([move] for move in search.way), search.rise]
            starts = [(self._held, search.down), *((move.end, move.down) for move in search.way)]
            self._motions = [Motion(rehearsal, part, *at) for part, at in zip(parts, starts)]
        elif search.is_over:
            self.failure = (
                f"it has no way up from its {_side(search.down)}: none was found that is gentle, "
                "within the joints' range and strength, and clear of its own body"
            )

    def _follow(self, reading: Reading, seconds: float) -> None:
        if not seconds:
            return
        motion, down = self._motions[0], self._plumb.down
        joints: Array = np.where(self._left_alone, motion.positions, reading.joint_positions)
        motion.advance(seconds, joints, down)
        behind = np.abs(motion.positions - joints)
        self._jammed_for = self._jammed_for + seconds if behind.max() > JAMMED else 0.0
        self._waited = self._waited + seconds if motion.progress == 1 else 0.0
        astray = motion.off_course(down)
        if self._jammed_for > JAMMED_FOR:
            self._next_try(f"{self._robot.joint_names[behind.argmax()]} was held back")
        elif astray > LOST or self._waited > PATIENCE * self._robot.time_scale:
            self._next_try("it did not move as foreseen")
        elif (
            self._waited
            and astray < OFF_COURSE
            and not (self.is_on_its_feet and behind.max() > THERE)
        ):
            self.arrived, self._waited = self.is_on_its_feet, 0.0
            self._motions = self._motions[1:] or self._motions


def _side(down: Vector3) -> str:
    sides = ("front", "left side", "back", "back", "right side", "belly")
    return sides[int(np.concatenate((down, -down)).argmax())]
