"""What `record:=PATH` starts."""

import importlib.util
import shutil

from legged_bringup.graph.spec import Context, NodeSpec
from legged_logs.recording.destination import checked_destination
from legged_ros.release import is_before, package_version
from legged_setup.interpreter import python_module

# Each message goes straight to the file, so that little is lost if the recorder is killed.
UNBUFFERED = ("--storage", "mcap", "--storage-preset-profile", "fastwrite", "--max-cache-size", "0")


def recorder(context: Context) -> list[NodeSpec]:
    """The node that records the bag, if one is asked for."""
    arguments = context.arguments
    if not arguments.record:
        return []
    bag, ros2 = str(checked_destination(arguments.record)), shutil.which("ros2")
    has_rosbag2 = importlib.util.find_spec("ros2bag") and package_version("rosbag2_storage_mcap")
    if arguments.recorder == "auto" and ros2 and has_rosbag2:
        command = (ros2, "bag", "record", *_options(context), *UNBUFFERED, "--output", bag)
        return [NodeSpec("recorder", command, is_ros_node=False, expendable=True)]
    node = python_module("legged_logs.ros.recorder_node")
    return [NodeSpec("recorder", node, {"bag": bag}, expendable=True, libraries=("rosbags",))]


def _options(context: Context) -> list[str]:
    options = ["--all"] if is_before("jazzy") else ["--all-topics", "--disable-keyboard-controls"]
    clock = context.arguments.remappings.get("/clock", "/clock")
    # It takes no remapping, and writes nothing until /clock speaks.
    is_global = clock == "/clock" or (clock == "clock" and not context.namespace)
    return options + ["--use-sim-time"] * (context.arguments.on_sim_time and is_global)
