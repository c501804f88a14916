"""Is the IMU in SI units, and mounted as the URDF says?

Gravity shows which way is up. It can't show a turn about the vertical, so for that the gyro is
compared with the legs while someone rocks the trunk over its feet.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.spatial.transform import Rotation

from legged_bringup.doctor.joints import joint_history
from legged_bringup.doctor.samples import Finding, ImuSample, JointSample
from legged_model.arrays import GRAVITY, Array
from legged_model.kinematics.imu_frame import place_imu
from legged_model.kinematics.legs import LegKinematics
from legged_model.robot import Robot

GRAVITY_TOLERANCE = 0.15  # of g
MOST_TILT = math.radians(20)  # of a robot that lies or hangs level
MOST_BIAS = 0.05  # rad/s
WINDOW = 0.25  # s over which the gyro's turn and the legs' are compared
ROCKING = 0.02  # rad in a window, from which the legs' turn is more than noise
LEAST_WINDOWS = 3
MOST_DISAGREEMENT = math.radians(25)


def check_imu(
    robot: Robot, stream: Sequence[ImuSample], joints: Sequence[JointSample]
) -> Iterator[Finding]:
    """Check the units by gravity, and the mounting by gravity and by the legs."""
    if not stream:
        return
    robot, fault, *_ = place_imu(robot, stream[-1].frame)
    if fault:
        yield Finding("warning", "mounting", f"{fault}; name a link of the trunk in frame_id")
    values = np.array([(each.arrived, *each.gyro, *each.acceleration) for each in stream])
    if not (np.abs(values[:, 1:]) < 1e9).all():
        fault = "the IMU's angular velocity or acceleration is absent or not finite"
        yield Finding("error", "imu", f"{fault}; both are needed")
        return
    R_body_imu = robot.T_body_imu.rotation
    gyro, force = values[:, 1:4] @ R_body_imu.T, values[:, 4:] @ R_body_imu.T
    yield from _check_gravity(robot, force.mean(axis=0))
    by_legs, by_gyro = _turns(robot, joints, values[:, 0], gyro)
    if len(by_legs) >= LEAST_WINDOWS:
        yield _check_turns(by_legs, by_gyro)
    elif (bias := np.linalg.norm(np.median(gyro, axis=0))) > MOST_BIAS:
        fault = f"the gyro reads {bias:.2g} rad/s at rest"
        yield Finding("error", "units", f"{fault}; calibrate it, and send rad/s, not degrees")
    elif len(robot.legs) > 2:
        untested = "to check the gyro's axes and units too, rock the trunk over its feet"
        yield Finding("ok", "imu", f"the gyro is still; {untested}")


def _check_gravity(robot: Robot, force: Array) -> Iterator[Finding]:
    size = float(np.linalg.norm(force))
    reads = f"the accelerometer reads {size:.3g} at rest"
    if abs(size / GRAVITY - 1) < GRAVITY_TOLERANCE:
        yield Finding("ok", "units", f"{reads}, in m/s²")
    elif abs(size - 1) < GRAVITY_TOLERANCE:
        yield Finding("error", "units", f"{reads}, so it is in g; multiply it by {GRAVITY:g}")
    else:
        yield Finding("error", "units", f"{reads}; send m/s², with gravity left in")
        return
    tilt = math.acos(np.clip(force[2] / size, -1, 1))
    if tilt < MOST_TILT:
        yield Finding(
            "ok", "mounting", f"the IMU's up is {math.degrees(tilt):.0f}° from the URDF's"
        )
        return
    R_imu_body = robot.T_body_imu.rotation.T
    found, expected = (
        np.round(up, 2) + 0.0 for up in (R_imu_body @ force / size, R_imu_body[:, 2])
    )
    fault = f"in the IMU's axes up is {found.tolist()}, but the URDF says {expected.tolist()}"
    yield Finding(
        "error", "mounting", f"{fault}; level the trunk, or turn {robot.imu_link}'s joint"
    )


def _turns(
    robot: Robot, joints: Sequence[JointSample], times: Array, gyro: Array
) -> tuple[Array, Array]:
    """The trunk's turn in each window in which it rocks: by the legs, and by the gyro."""
    history, arrivals = joint_history(robot, joints), np.array([each.arrived for each in joints])
    usable = (np.abs(history) < math.tau).all(axis=1)
    if len(robot.legs) < 3 or not usable.any():  # two feet do not fix a rotation
        return np.empty((0, 3)), np.empty((0, 3))
    history, arrivals, kinematics = history[usable], arrivals[usable], LegKinematics(robot)
    marks = np.arange(max(times[0], arrivals[0]), min(times[-1], arrivals[-1]), WINDOW)
    feet = [kinematics.feet(q) for q in history[np.searchsorted(arrivals, marks)]]
    shapes = [each - each.mean(axis=0) for each in feet]
    turns = [Rotation.align_vectors(*pair)[0].as_rotvec() for pair in pairwise(shapes)]
    by_legs = np.reshape(turns, (-1, 3))
    angles = cumulative_trapezoid(gyro, times, axis=0, initial=0)
    by_gyro = np.diff(angles[np.searchsorted(times, marks)], axis=0)
    rocks = np.linalg.norm(by_legs, axis=1) > ROCKING
    return by_legs[rocks], by_gyro[rocks]


def _check_turns(by_legs: Array, by_gyro: Array) -> Finding:
    scale = float(np.linalg.norm(by_gyro) / np.linalg.norm(by_legs))
    if not 0.5 < scale < 2:
        fix = "send rad/s, not degrees" if scale > 20 else "keep the feet still, or check its scale"
        return Finding(
            "error", "units", f"the gyro turns {scale:.2g} times as far as the legs; {fix}"
        )
    agreement = np.sum(by_legs * by_gyro) / (scale * np.sum(by_legs**2))
    angle = math.acos(np.clip(agreement, -1, 1))
    apart = f"the gyro's axes are {math.degrees(angle):.0f}° from the legs'"
    if angle < MOST_DISAGREEMENT:
        return Finding("ok", "mounting", apart)
    return Finding("error", "mounting", f"{apart}; check the IMU's yaw and the joints' signs")
