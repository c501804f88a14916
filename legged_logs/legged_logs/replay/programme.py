"""Which topics of a bag are played: those that a viewer draws, and never a command."""

from dataclasses import dataclass

from legged_logs.reading.bag import Bag
from legged_logs.reading.bag_log import DIAGNOSTICS, IMU, JOINTS, STATE, sensor_topics

TF, MARKERS = "tf2_msgs/msg/TFMessage", "visualization_msgs/msg/MarkerArray"
DRAWN = {
    "balance/state": STATE,
    "gait/plan": "legged_msgs/msg/GaitPlan",
    "markers": MARKERS,
    "tf": TF,
    "diagnostics": DIAGNOSTICS,
    "robot_description": "std_msgs/msg/String",
    "terrain": "legged_msgs/msg/Terrain",
    "terrain_markers": MARKERS,
    "tf_static": TF,
}
LATCHED = {"robot_description": 1, "terrain": 1, "terrain_markers": 1, "tf_static": 100}  # depths


@dataclass(frozen=True)
class Programme:
    topics: dict[str, tuple[str, str]]  # for each that is recorded: its name when played, its type
    pace: str  # the recorded topic whose stamps are the clock
    needs_estimator: bool  # only the sensors were recorded


def programme_of(bag: Bag, imu: str | None, joints: str | None) -> Programme:
    imu, joints = sensor_topics(bag, imu, joints)
    states = bag.beside(joints, STATE, "balance/state")
    if states is None:
        return Programme({imu: ("imu/data", IMU), joints: ("joint_states", JOINTS)}, joints, True)
    found = {bag.beside(joints, kind, name): (name, kind) for name, kind in DRAWN.items()}
    return Programme({topic: each for topic, each in found.items() if topic}, states, False)
