"""Who moves each joint outside the legs: the controller, the user, or another controller."""

import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pinocchio as pin

from legged_balance.modes.follower import Follower
from legged_balance.modes.supervisor import RESTING, WALKING, Behaviour
from legged_balance.sensing.validator import Reading
from legged_balance.swing.upper_pose import UpperPose
from legged_model.arrays import Array
from legged_model.errors import InputError, unknown
from legged_model.kinematics.forward import configuration
from legged_model.robot import Robot

SWING_RETURN = 3.0  # in sqrt(L / g): about a stride, in which a shoulder takes up its swing again
FARTHEST = 1e6  # rad: beyond any limit, and a float


class UpperBody:
    """A joint is `led` from its first target until it has been given back and is home again."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._follower, joints = robot, Follower(robot), len(robot.stance)
        self._legs = {joint: leg.name for leg in robot.legs for joint in leg.joints}
        self._data, self._configuration = robot.model.createData(), configuration(robot.stance)
        self._stance_com = pin.centerOfMass(robot.model, self._data, self._configuration).copy()
        self._targets, self._swing = np.full(joints, np.nan), np.ones(joints)
        self._was_resting = True
        self.has_work = bool(robot.external)  # if not, `update` need not be called
        self.led = np.zeros(joints, bool)

    @property
    def is_still(self) -> bool:
        """Whether every joint that is led has come to rest."""
        return not self.has_work or bool(self._follower.still()[self.led].all())

    def set_targets(self, targets: Mapping[str, float]) -> None:
        """Raises `InputError`, and then takes none of them."""
        if not isinstance(targets, Mapping):
            raise InputError(f"joint targets are a mapping from names to numbers, not {targets!r}")
        checked = {self._index(name): _position(name, value) for name, value in targets.items()}
        self._targets[list(checked)] = list(checked.values())
        self.has_work = True

    def release(self, names: Iterable[str] | None = None) -> None:
        """Forget the targets of these joints, or of all."""
        if names is None:
            self._targets[:] = np.nan
        elif isinstance(names, str) or not isinstance(names, Iterable):
            raise InputError(f"the joints to release are a list of names, not {names!r}")
        else:
            self._targets[[self._index(name) for name in names]] = np.nan

    def update(
        self, reading: Reading, behaviour: Behaviour, home: Array, told: Array, speed: float
    ) -> UpperPose | None:
        """None while all these joints are the controller's.

        A joint with no target belongs at `home`. One that gets a target goes on from `told`, whose
        rows are positions and velocities, at up to `speed` rad/s.
        """
        was_resting, self._was_resting = self._was_resting, behaviour in (*RESTING, "getting_up")
        robot, follower, wanted = self._robot, self._follower, ~np.isnan(self._targets)
        if behaviour in ("stopped", "getting_up"):  # which needs the arms
            self.led[:] = False
        elif behaviour != "passive":
            follower.start(wanted | self.led if was_resting else wanted & ~self.led, *told)
            follower.advance(np.where(wanted, self._targets, home), speed, reading.elapsed)
            self.led = (self.led | wanted) & ~reading.spinning
            if behaviour in WALKING:  # a rise or a descent has its own way home, and is elsewhere
                self.led &= wanted | ~follower.rests_at(home)
        owned = self.led | robot.is_external
        returned = self._swing + reading.elapsed / (SWING_RETURN * robot.time_scale)
        self._swing = np.minimum(returned, 1.0) * ~owned
        self.has_work = bool(wanted.any() or self._swing.min() < 1)
        if self._swing.min() == 1:
            return None
        motion = follower.motion * self.led
        for row, measured in enumerate((reading.joint_positions, reading.joint_velocities)):
            np.copyto(motion[row], measured, where=robot.is_external)
        self._configuration[7:] = np.where(owned, motion[0], robot.stance)
        velocity = np.concatenate((np.zeros(6), motion[1]))
        momentum = pin.computeCentroidalMomentum(
            robot.model, self._data, self._configuration, velocity
        )
        shift = self._data.com[0] - self._stance_com
        return UpperPose(owned, motion, self._swing, shift, momentum.angular.copy())

    def _index(self, name: object) -> int:
        robot = self._robot
        if not isinstance(name, str) or name not in robot.joint_names:
            valid = [n for n in robot.joint_names if n not in (*self._legs, *robot.external)]
            raise unknown("joint", name, valid or ["none: this robot has no joint for a target"])
        if name in self._legs:
            raise InputError(
                f"{name} is in the {self._legs[name]} leg; targets are for joints outside the legs"
            )
        if name in robot.external:
            raise InputError(f"{name} is external, so it is left to another controller")
        return robot.joint_names.index(name)


def _position(name: str, value: Any) -> float:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not is_number:
        raise InputError(f"the target of {name} must be a number, not {value!r}")
    if not abs(value) < math.inf:
        raise InputError(f"the target of {name} must be finite, not {value}")
    return float(min(max(value, -FARTHEST), FARTHEST))
