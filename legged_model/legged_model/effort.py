"""What a motion costs: the motors' work and heat, and their torques against their limits."""

import math
from dataclasses import dataclass

import numpy as np

from legged_model.arrays import GRAVITY, Array
from legged_model.robot import Robot

LEAST_WAY = 0.1  # of L: a robot that goes less far only sways, and has no cost of transport


@dataclass(frozen=True, eq=False)
class Effort:
    """What the motors did over a stretch of time. Arrays are in the order of `joint_names`.

    A joint whose torque is not known has NaN, and adds nothing to the work or the heat.
    """

    robot: Robot  # whose motors they are
    seconds: float  # the length of the stretch
    distance: float  # m travelled in it
    mass: float  # kg, with any payload
    work: float  # J: the integral of Σ |torque × joint speed|, so braking counts too
    peak_torques: Array  # N m: the greatest size of each joint's torque
    rms_torques: Array  # N m: the root of each one's mean square

    @property
    def cost_of_transport(self) -> float:
        """The work for each unit of weight and of distance. NaN for a robot on the spot."""
        if self.distance < LEAST_WAY * self.robot.leg_length:
            return math.nan
        return self.work / (self.mass * GRAVITY * self.distance)

    @property
    def power(self) -> float:
        """The mean rate of the work, in watts."""
        return self.work / self.seconds

    @property
    def joint_heat(self) -> Array:
        """The mean loss in each motor's winding in watts: (RMS torque / motor constant)²."""
        return np.square(self.rms_torques / self.robot.motor_constants)

    @property
    def heat(self) -> float:
        """The mean loss in all the windings, in watts."""
        return float(np.nansum(self.joint_heat))

    def summary(self) -> dict[str, object]:
        """The figures as JSON takes them, in SI units. One that is not known is None."""
        columns = {
            "peak_torque": self.peak_torques,
            "rms_torque": self.rms_torques,
            "torque_limit": self.robot.limits.effort,
            "heat": self.joint_heat,
        }
        joints = {
            name: {key: _plain(values[index]) for key, values in columns.items()}
            for index, name in enumerate(self.robot.joint_names)
        }
        totals = ("cost_of_transport", "power", "heat")
        return {**{key: _plain(getattr(self, key)) for key in totals}, "joints": joints}


def sampled_effort(
    robot: Robot, durations: Array, torques: Array, velocities: Array, distance: float
) -> Effort:
    """The `Effort` of samples: a row of joint torques and of joint velocities for each duration."""
    seconds = float(durations.sum())
    known = np.isfinite(torques)
    sizes = np.abs(np.where(known, torques, 0.0))
    time_known = np.where(known.any(axis=0), durations @ known, np.nan)
    return Effort(
        robot=robot,
        seconds=seconds,
        distance=distance,
        mass=robot.mass,
        work=float(durations @ np.nansum(sizes * np.abs(velocities), axis=1)),
        peak_torques=np.where(known.any(axis=0), sizes.max(axis=0), np.nan),
        rms_torques=np.sqrt(durations @ np.square(sizes) / time_known),
    )


def _plain(value: float) -> float | None:
    return round(float(value), 6) if math.isfinite(value) else None
