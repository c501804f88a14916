"""`legged drive`: what `ros2 topic pub` and `ros2 service call` do, where they are missing."""

import math
import os
from typing import Annotated

from typer import Option

from legged_bringup.graph.arguments import parse_arguments
from legged_bringup.graph.discovery import discovery_environment
from legged_bringup.messages import ensure_messages
from legged_model.errors import InputError, unknown

TRIGGERS = (
    "stand_up",
    "get_up",
    "lie_down",
    "emergency_stop",
    "reset",
    "sim/reset",
    "release_maker",
    "release_servos",
)


def drive(
    velocity: Annotated[
        tuple[float, float, float] | None, Option(metavar="VX VY WZ", help="In m/s and rad/s.")
    ] = None,
    seconds: Annotated[float, Option(help="How long to drive, on the robot's clock.")] = 5.0,
    gait: Annotated[str, Option(help="Change to this gait first.")] = "",
    push: Annotated[
        tuple[float, float] | None, Option(metavar="DVX DVY", help="Push a simulated robot (m/s).")
    ] = None,
    call: Annotated[str, Option(help=f"First call one of: {', '.join(TRIGGERS)}.")] = "",
    namespace: Annotated[str, Option(help="As given to `legged up`.")] = "",
    topic: Annotated[str, Option(help="If cmd_vel was renamed.")] = "cmd_vel",
    stamped: Annotated[bool, Option("--stamped", help="Send TwistStamped.")] = False,
    discovery: Annotated[str, Option(help="`subnet` reaches other hosts.")] = "auto",
    wait: Annotated[float, Option(help="Seconds to wait for the robot's nodes.")] = 30.0,
) -> None:
    """Drive, push or change the gait of a robot that is up."""
    texts = {"namespace": namespace, "cmd_vel_topic": topic, "discovery": discovery}
    arguments = parse_arguments(texts)
    if not (velocity or gait or push or call):
        raise InputError("nothing to do: give --velocity, --gait, --push or --call")
    if call and call not in TRIGGERS:
        raise unknown("service", call, TRIGGERS)
    if not all(map(math.isfinite, velocity or ())) or not (seconds > 0 and wait > 0):
        raise InputError("--velocity must be finite, and --seconds and --wait above zero")
    ensure_messages()
    os.environ.update(discovery_environment(arguments.discovery, simulated=True))
    from legged_bringup.ros.remote import Remote
    from legged_ros.node import client_node

    with client_node(lambda: Remote(wait), arguments.namespace) as remote:
        if call:
            print(remote.trigger(call))
        if call == "get_up":
            print(remote.await_getting_up())
        if gait:
            remote.set_gait(gait)
        if push:
            remote.push(*push)
        if velocity:
            print(f"It went {remote.drive(topic, stamped, velocity, seconds):.2f} m.")
