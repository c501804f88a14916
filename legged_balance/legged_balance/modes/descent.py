"""The joint positions on the way from the stance down to a rest, with the feet where they are."""

import numpy as np

from legged_model.arrays import Array
from legged_model.description.outline import outline
from legged_model.kinematics.forward import link_pose, posed
from legged_model.kinematics.legs import LegKinematics
from legged_model.robot import Robot

LYING_HEIGHT = 0.4  # of the standing height; from there the trunk settles under damping
SQUAT_HEIGHT = 0.8  # two legs can't get up from the floor, so they rest in a squat that they hold
SPARE_TRAVEL = 0.03  # rad: a squat ends this short of a joint's limit, so that the ankles can act
WAYPOINTS = 6  # on the way down, so that the feet stay where they are
FINE_STEPS = 40  # of the standing height, in the search for the floor
MOST_SLIDE = 8  # steps sideways for one step down
GIVE = 0.02  # L by which a part may be in the floor, or a foot astray


def way_down(robot: Robot, kinematics: LegKinematics, positions: Array) -> Array:
    """From the standing height, midway between feet that are as far apart as at `positions`."""
    feet, squats = kinematics.feet(robot.stance), len(robot.legs) == 2
    astray = (kinematics.feet(positions) - feet) * (1, 1, 0)
    feet, way = feet + astray - astray.mean(axis=0), [robot.stance]
    lowest = SQUAT_HEIGHT if squats else LYING_HEIGHT
    for drop in np.linspace(0, 1 - lowest, WAYPOINTS) * robot.com_height:
        pose = kinematics.solve(feet + np.array([0, 0, drop]), way[-1])
        travel = np.minimum(pose - robot.limits.lower, robot.limits.upper - pose)
        if squats and len(way) > 2 and travel[robot.leg_joint_indices].min() < SPARE_TRAVEL:
            break
        way.append(pose)
    return np.array(way[1:])


def has_resting_pose(robot: Robot) -> bool:
    """Whether its settings state one, or need one, since its servos report nothing."""
    return bool(robot.wiring.rest or robot.wiring.pwm)


def resting_pose(robot: Robot) -> Array:
    """Where a robot is put down before it starts: as stated, or else as low as it can go."""
    return np.asarray(way_to_rest(robot)[-1])


def way_to_rest(robot: Robot) -> Array:
    """From the stance to `resting_pose`, where limp servos stay, as the floor bears the trunk."""
    kinematics = LegKinematics(robot)
    squats = len(robot.legs) == 2
    way = way_down(robot, kinematics, robot.stance) if squats else _to_the_floor(robot, kinematics)
    stated = [robot.wiring.rest.get(name, low) for name, low in zip(robot.joint_names, way[-1])]
    rest = np.clip(stated, robot.limits.lower, robot.limits.upper)
    nearest = int(np.argmin(np.abs(way - rest).max(axis=1)))
    return np.vstack((way[: max(nearest, 1)], rest))


def _to_the_floor(robot: Robot, kinematics: LegKinematics) -> Array:
    """Legs that can fold no further slide out sideways, as limp ones do."""
    feet, way, give = kinematics.feet(robot.stance), [robot.stance], GIVE * robot.leg_length
    shapes = [s for s in robot.shapes if s.link not in {leg.foot for leg in robot.legs}]
    step, down = robot.com_height / FINE_STEPS, np.array([0, 0, -1.0])
    outward, height = np.outer([leg.side for leg in robot.legs], (0, step, 0)), robot.com_height
    for _ in range(FINE_STEPS):
        height -= step
        for wanted in (feet - step * down + slide * outward for slide in range(MOST_SLIDE + 1)):
            pose = kinematics.solve(wanted, way[-1])
            if np.abs(kinematics.feet(pose) - wanted).max() < give:
                break
        else:
            break
        data = posed(robot, pose)
        parts = outline((shape, link_pose(robot, data, shape.link)) for shape in shapes)
        if parts.extents(down).max(initial=0.0) > height + give:
            break
        feet = wanted
        way.append(pose)
    return np.array(way)
