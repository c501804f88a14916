"""ros2_control's controllers, by their documented rules. This shares no code with the product."""

import numpy as np
import yaml


def load_controllers(path):
    """The update rate, and each controller that commands joints."""
    document = yaml.safe_load(path.read_text())
    manager = document["controller_manager"]["ros__parameters"]
    kinds = {
        "joint_trajectory_controller/JointTrajectoryController": TrajectoryController,
        "forward_command_controller/ForwardCommandController": ForwardController,
    }
    return manager["update_rate"], {
        name: kinds[entry["type"]](document[name]["ros__parameters"])
        for name, entry in manager.items()
        if isinstance(entry, dict) and entry["type"] in kinds
    }


class ForwardController:
    topic, interface = "commands", "position"

    def __init__(self, parameters):
        self.joints, self._positions = parameters["joints"], None

    def receive(self, message, now):
        """Gives why the message is rejected, if it is."""
        if len(message.data) != len(self.joints):
            return "command size does not match number of interfaces"
        self._positions = np.array(message.data)
        return None

    def update(self, q, dq, now):
        if self._positions is None:
            self._positions = q
        return self._positions


class TrajectoryController:
    topic = "joint_trajectory"

    def __init__(self, parameters):
        self._parameters, self.joints = parameters, parameters["joints"]
        (self.interface,) = parameters["command_interfaces"]
        gains = [parameters.get("gains", {}).get(joint, {}) for joint in self.joints]
        self._p, self._d = (np.array([each.get(key, 0.0) for each in gains]) for key in "pd")
        self._point, self._ended = None, None

    def receive(self, message, now):
        """Gives why the message is rejected, if it is."""
        names, count = list(message.joint_names), len(self.joints)
        if sorted(names) != sorted(self.joints):
            return "joints on incoming trajectory don't match the controller joints"
        if not message.points:
            return "empty trajectory"
        point, stamp = message.points[-1], message.header.stamp
        allowed = self._parameters.get("allow_nonzero_velocity_at_trajectory_end", False)
        if any(point.velocities) and not allowed:
            return "velocity of last trajectory point is not zero"
        duration = point.time_from_start.sec + 1e-9 * point.time_from_start.nanosec
        if 0 < stamp.sec + 1e-9 * stamp.nanosec < now - duration:
            return "trajectory ends in the past"
        if len(point.positions) != count or {len(point.velocities), len(point.effort)} - {0, count}:
            return "mismatch between joint_names and a point's field"
        if point.effort and self.interface != "effort":
            return "effort fields need the effort command interface"
        if duration or len(message.points) > 1:
            return "this stand-in does not interpolate"
        order = [names.index(joint) for joint in self.joints]
        fields = (point.positions, point.velocities, point.effort)
        self._point = np.array([field or [0.0] * count for field in fields])[:, order]
        self._ended = now
        return None

    def update(self, q, dq, now):
        """The value for the command interface. On activation and on timeout, it holds."""
        timeout = self._parameters.get("cmd_timeout", 0.0)
        if self._point is None or (timeout and self._ended and now > self._ended + timeout):
            self._point, self._ended = np.array([q, 0 * q, 0 * q]), None
        position, velocity, effort = self._point
        if self.interface == "position":
            return position
        return self._p * (position - q) + self._d * (velocity - dq) + effort
