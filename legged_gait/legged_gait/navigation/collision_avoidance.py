"""Keeps a robot from walking into a wall or off a drop: it slides along them, or stops."""

import math

import numpy as np

from legged_gait.limits.legs import leg_limits
from legged_gait.limits.outline import outline
from legged_gait.navigation.obstacles import BEARINGS, describe, scan
from legged_model.arrays import GRAVITY, Array, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import add_scaled, clamp
from legged_model.robot import Robot
from legged_model.terrain import Ground

BLOCKED = "blocked: "  # comes before the cause, in a plan's status
ROUTE_TRUST = 0.7  # of the room beyond the outline, given up on a route, which has its own berth
BRAKING = 0.06  # g: well under what the planner can do, since the body lags its plan
APPROACH = 3.0  # sqrt(L / g): the time constant of the last of the approach
RETREAT = 0.05  # sqrt(g L): the speed at which a moving robot regains its room
HINDRANCE = 0.25  # of the speed: the status tells of an obstacle that takes off more


class CollisionAvoidance:
    """Takes off a command any speed from which the robot could not stop before a wall or a drop.

    `status` names what holds the robot back, if anything does.
    """

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._outline = outline(robot)
        self._top = leg_limits(robot).velocity
        self.status = ""

    def limit(
        self, command: Vector3, factor: float, routed: bool, pose: Array, ground: Ground
    ) -> Vector3:
        """The nearest command (m/s, rad/s) that is safe when sped up by `factor`.

        `pose` is the body's x, y, z (m) and yaw (rad) in the map.
        """
        self.status = ""
        if not (command.any() and factor):
            return command
        robot, shape = self._robot, self._outline
        radius = shape.berth - routed * ROUTE_TRUST * (shape.berth - shape.radius)
        velocity = np.clip(factor * command[:2], -self._top[:2], self._top[:2])
        speed, approach = math.hypot(*velocity), APPROACH * robot.time_scale
        sight = radius + max(speed**2 / (2 * BRAKING * GRAVITY), speed * approach)
        underfoot = pose - np.array([0, 0, robot.com_height, 0])
        obstacles = scan(ground.index, underfoot, sight, (shape.step, shape.drop), shape.height)
        faces = _faces(obstacles[:, 0].copy())
        if not len(faces):
            return command
        gaps = faces[:, 2] - radius
        allowed = np.minimum(gaps / approach, np.sqrt(2 * BRAKING * GRAVITY * np.abs(gaps)))
        allowed = np.maximum(allowed, -RETREAT * robot.speed_scale)
        excess = faces[:, :2] @ velocity - np.maximum(allowed, 0.0)
        if excess.max() > HINDRANCE * speed:
            worst = obstacles[int(faces[np.argmax(excess), 3])]
            self.status = BLOCKED + describe(worst, shape)
        velocity = _slide(velocity, faces, allowed)
        # Legs that are slow sideways must slow down as a whole, or the direction would change.
        velocity /= max(1.0, abs(velocity[1]) / (self._top[1] + 1e-12))
        return np.array([*velocity / factor, command[2]])


@kernel
def _faces(hits: Array) -> Array:
    """For each bearing nearer than its neighbours: the direction to the face, its range, itself."""
    faces, count = np.empty((BEARINGS, 4)), 0
    spread = math.tau / BEARINGS
    for bearing in range(BEARINGS):
        before, here, after = hits[bearing - 1], hits[bearing], hits[(bearing + 1) % BEARINGS]
        if here < before and here <= after:
            angle = spread * bearing
            if max(before, after) < np.inf:  # the normal of the chord between the neighbours
                turn = math.atan((before - after) / (before + after) / math.tan(spread))
                angle += clamp(turn, -spread / 2, spread / 2)
            faces[count, 0], faces[count, 1] = math.cos(angle), math.sin(angle)
            faces[count, 2], faces[count, 3] = here, bearing
            count += 1
    return faces[:count]


@kernel
def _slide(velocity: Array, faces: Array, allowed: Array) -> Array:
    """Take off the speed toward each face that is beyond what it allows, until all agree."""
    result = velocity.copy()
    for _ in range(BEARINGS):
        for face, most in zip(faces, allowed):
            excess = max(result[0] * face[0] + result[1] * face[1] - most, 0.0)
            add_scaled(result, face[:2], -excess)
    return result
