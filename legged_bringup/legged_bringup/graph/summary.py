"""What a launcher tells the user: what it started, and how to drive it."""

import shlex
import shutil
import sys
from pathlib import Path

from legged_bringup.graph.discovery import RANGE
from legged_bringup.graph.spec import Graph
from legged_gait.limits.playback import top_speeds

EASY_SPEED = 0.2  # in sqrt(g L): a stroll
FIRST_REAL_SPEED = 0.1  # m/s
EASY_SHARE = 0.7  # of the top speed: a first walk should have some to spare


def summary(graph: Graph) -> str:
    """Lines for the terminal, with commands that can be pasted as they are."""
    arguments, robot = graph.context.arguments, graph.context.robot
    where = f"in {arguments.sim}" if arguments.simulated else "on hardware"
    lines = [
        f"Starting {robot.name} ({len(robot.legs)} legs, {robot.mass:.3g} kg) {where}: "
        + ", ".join(node.name for node in graph.nodes),
        *(f"Note: {note}" for note in graph.notes),
    ]
    if arguments.mjcf and arguments.simulated:
        lines.append(f"The simulated robot is {arguments.mjcf}.")
    if graph.environment.get(RANGE) == "LOCALHOST":
        lines.append("DDS stays on this host; discovery:=subnet opens it.")
    if graph.environment.get("ROS_LOCALHOST_ONLY") == "1":
        lines.append("For ROS's tools to see it, first: export ROS_LOCALHOST_ONLY=1")
    if arguments.nav2:
        lines.append("Nav2 walks it to each goal_pose, once it says that its nodes are active.")
    if arguments.actuation == "none" and arguments.sim != "kinematic":
        lines.append("It only watches: see balance/state and markers.")
    else:
        drive = [*_own_command(), "drive"]
        if graph.context.namespace:
            drive += ["--namespace", graph.context.namespace]
        is_open_by_default = arguments.discovery == "auto" and not arguments.simulated
        if arguments.discovery == "subnet" or is_open_by_default:
            drive += ["--discovery", "subnet"]
        if not arguments.simulated:
            lines.append("It is passive until asked. Stand clear, then:")
            lines.append("  " + shlex.join([*drive, "--call", "stand_up"]))
        if arguments.changed("cmd_vel_topic"):
            drive += ["--topic", arguments.cmd_vel_topic]
        drive += ["--stamped"] * arguments.cmd_vel_stamped
        top = top_speeds(robot, arguments.actuation == "position")[0]
        easy = EASY_SPEED * robot.speed_scale if arguments.simulated else FIRST_REAL_SPEED
        speed = f"{min(easy, EASY_SHARE * top):.2f}"
        lines.append("Drive it from another terminal:")
        lines.append("  " + shlex.join([*drive, "--velocity", speed, "0", "0", "--seconds", "5"]))
    lines.append("Ctrl-C stops it." if arguments.simulated else "Ctrl-C lies it down and stops.")
    return "\n".join(lines)


def _own_command() -> list[str]:
    """How to call `legged` from a terminal in which nothing is activated."""
    script = Path(sys.prefix).parent / "run"
    if (Path(sys.prefix) / "packages.stamp").exists() and script.exists():
        return ["./run" if script.parent == Path.cwd() else str(script), "legged"]
    beside_python = Path(sys.executable).with_name("legged")
    is_installed = beside_python.exists() and shutil.which("legged") != str(beside_python)
    return [str(beside_python) if is_installed else "legged"]
