"""The command of a robot that is not walking: at rest, rising, lying down, or in the air."""

import math

import numpy as np

from legged_balance.estimation.estimator import Estimate
from legged_balance.modes.descent import has_resting_pose, way_down, way_to_rest
from legged_balance.modes.lean import Lean
from legged_balance.modes.squat import Squat
from legged_balance.modes.supervisor import RESTING, Behaviour
from legged_balance.sensing.validator import Reading
from legged_balance.signals import JointCommand
from legged_balance.swing.upper_pose import UpperPose
from legged_balance.whole_body.gains import Gains, holding_gains, tracking_gains
from legged_gait.limits.playback import plays_kinematically
from legged_gait.motion.sampling import swing_shape
from legged_model.arrays import Array
from legged_model.kinematics.legs import LegKinematics
from legged_model.robot import Robot

SETTLED = 0.03  # in sqrt(g L)
JOINT_SPEED = 0.8  # rad/s, on average
SHORTEST_MOVE = 1.0  # s
SAG = 0.15  # rad: a joint that is further from where it is held has been moved


class Move:
    """Through joint waypoints, starting and ending at rest."""

    def __init__(self, waypoints: Array) -> None:
        self._waypoints = waypoints
        legs = np.abs(np.diff(waypoints, axis=0)).max(axis=1) + 1e-6
        self._distances = np.concatenate(([0.0], np.cumsum(legs)))
        self._duration = max(SHORTEST_MOVE, self._distances[-1] / JOINT_SPEED)
        self.progress = 0.0  # 1 at the end

    def advance(self, seconds: float) -> Array:
        """The joint positions after `seconds` more."""
        self.progress += seconds / self._duration
        distance = swing_shape(self.progress)[0] * self._distances[-1]
        return np.array([np.interp(distance, self._distances, a) for a in self._waypoints.T])


class Postures:
    """At rest the joints are only damped. `servos` can't go limp, so they hold still."""

    def __init__(self, robot: Robot, servos: bool) -> None:
        self._robot, self._servos, self._squats = robot, servos, len(robot.legs) == 2
        self._kinematics, self._lean = LegKinematics(robot), Lean(robot)
        self._descent = way_down(robot, self._kinematics, robot.stance)
        self.rest: Array | None = None  # where joints that report nothing are at the start
        if has_resting_pose(robot):
            self._descent = way_to_rest(robot)
            self.rest = self._descent[-1]
        self._squat, self._zeros = Squat(robot), np.zeros(len(robot.stance))
        # Springs keep limp legs half stretched, and the robot would topple from them.
        springs = robot.springs
        self._is_sprung = bool(springs and springs.stiffness[robot.leg_joint_indices].any())
        self._landing_gains = tracking_gains(robot)
        needs_stiffness = servos or plays_kinematically(robot, servos)
        self._gains = Gains(robot.kp, robot.kd) if needs_stiffness else holding_gains(robot)
        self._move: Move | None = None
        self._held: Array | None = None
        self._held_lean: Array | None = None  # the part of `_held` that is `Lean`'s, in a squat

    @property
    def arrived(self) -> bool:
        """Whether a rise or a descent has come to its end."""
        return self._move is not None and self._move.progress >= 1

    def must_settle(self, estimate: Estimate) -> bool:
        """Whether a biped still sways too much from its last step to begin its squat."""
        speed = math.hypot(*estimate.state.com_velocity[:2].tolist())
        return self._squats and speed > SETTLED * self._robot.speed_scale

    def start(self, reading: Reading) -> Array:
        """The joint positions from which a move would begin now."""
        if self._squats and self._held is not None and not self._was_moved(reading):
            return self._held  # the sag is what holds a biped up
        return np.where(reading.spinning, self._robot.stance, reading.joint_positions)

    def begin(
        self,
        behaviour: Behaviour,
        before: Behaviour,
        reading: Reading,
        commanded: Array | None,
        upper: UpperPose | None = None,
    ) -> None:
        """The behaviour has changed. `commanded` is where the joints were last told to be."""
        start, lean = self.start(reading), self._lean.of_joints(upper)
        if upper is not None:  # the move is that of a robot with its arms at the stance
            start = np.where(upper.owned, self._robot.stance, start - lean)
        if self._squats and behaviour == "lying_down":  # a sole that is dragged would tip it
            self._descent = way_down(self._robot, self._kinematics, start)
        nearest = int(np.argmin(np.abs(self._descent - start).max(axis=1)))
        self._move = self._held = self._held_lean = None
        if behaviour == "standing_up":
            self._move = Move(np.vstack((start, self._descent[nearest::-1])))
        elif behaviour == "lying_down":
            self._move = Move(np.vstack((start, self._descent[nearest:])))
        elif behaviour in RESTING:
            has_lain_down = (before, behaviour) == ("lying_down", "passive")
            has_squatted = self._squats and has_lain_down
            holds = self._servos or has_squatted or (self._is_sprung and has_lain_down)
            self._held = commanded if holds else None
            self._held_lean = lean if has_squatted else None

    def command(
        self,
        behaviour: Behaviour,
        reading: Reading,
        estimate: Estimate,
        upper: UpperPose | None = None,
    ) -> JointCommand | None:
        """None at rest with no idea where the joints are, but that a stop damps torque joints."""
        robot, zeros, positions = self._robot, self._zeros, reading.joint_positions
        if behaviour == "brace":
            torque = robot.against_springs(robot.stance)
            return _with(upper, JointCommand(robot.stance, zeros, torque, *self._landing_gains))
        if self._move:
            positions = self._move.advance(reading.elapsed) + self._lean.of_joints(upper)
            return _with(upper, self._hold(positions, reading, estimate))
        is_silent = behaviour == "passive" or self._servos  # a guess would make a servo jump
        if is_silent and self._held is None and not reading.has_joints:
            return None
        gives_way = behaviour == "passive" and self._was_moved(reading)
        if self._servos and (self._held is None or gives_way):
            self._held = positions
        if self._held is None:
            return JointCommand(positions, zeros, zeros, zeros, robot.kd)
        if self._held_lean is not None and robot.external:  # such an arm moves in any mode
            lean = self._lean.of_joints(upper)
            self._held, self._held_lean = self._held + lean - self._held_lean, lean
        return self._hold(self._held, reading, estimate)

    def _hold(self, positions: Array, reading: Reading, estimate: Estimate) -> JointCommand:
        robot = self._robot
        # What a servo holds at rest is its last command, which has the spring in it already.
        torque = robot.against_springs(positions) if self._move or not self._servos else self._zeros
        if self._squats and robot.has_soles and reading.has_imu and not self._servos:
            torque = self._squat.torque(estimate, reading.elapsed)
        return JointCommand(positions, self._zeros, torque, *self._gains)

    def _was_moved(self, reading: Reading) -> bool:
        if self._held is None:
            return False
        ours = ~(reading.spinning | self._robot.is_external)
        return bool(np.abs(reading.joint_positions - self._held)[ours].max() > SAG)


def _with(upper: UpperPose | None, command: JointCommand) -> JointCommand:
    if upper is None:
        return command
    motion = np.where(upper.owned, upper.motion[:2], (command.positions, command.velocities))
    return JointCommand(motion[0], motion[1], command.efforts, command.kp, command.kd)
