"""What `record:=PATH` starts."""

import importlib.util
import shutil

from legged_bringup.graph.spec import Context, NodeSpec
from legged_logs.recording.destination import checked_destination
from legged_model.errors import InputError
from legged_model.interpreter import python_module

# Each message goes straight to the file, so that little is lost if the recorder is killed.
ROS2_OPTIONS = (
    *("--all-topics", "--storage", "mcap", "--storage-preset-profile", "fastwrite"),
    *("--max-cache-size", "0", "--disable-keyboard-controls"),
)


def recorder(context: Context) -> list[NodeSpec]:
    arguments = context.arguments
    if not arguments.record:
        return []
    bag, ros2 = str(checked_destination(arguments.record)), shutil.which("ros2")
    if arguments.recorder == "auto" and ros2 and importlib.util.find_spec("ros2bag"):
        clock = ("--use-sim-time",) * (arguments.on_sim_time and not arguments.namespace)
        command = (ros2, "bag", "record", *ROS2_OPTIONS, *clock, "--output", bag)
        return [NodeSpec("recorder", command, is_ros_node=False, expendable=True)]
    if not importlib.util.find_spec("rosbags"):
        raise InputError("recording needs `ros2 bag` or the rosbags library: pip install rosbags")
    node = python_module("legged_logs.ros.recorder_node")
    return [NodeSpec("recorder", node, {"bag": bag}, expendable=True)]
