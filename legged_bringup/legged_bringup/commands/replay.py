"""`legged replay`: a bag, in the cockpit or RViz."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from legged_bringup.graph import Arguments
from legged_bringup.graph.processes import run_graph
from legged_bringup.graph.replay import replay_graph
from legged_bringup.messages import ensure_messages
from legged_logs.reading.bag import open_bag
from legged_logs.replay.keys import HELP, single_keys
from legged_logs.replay.playhead import Playhead, programme_of
from legged_logs.replay.settings import NAMESPACE, PlayerOptions, PlayerSettings
from legged_model.errors import InputError, apart


def replay(
    bag: Annotated[Path, typer.Argument(help="A bag: MCAP, SQLite or ROS 1.")],
    viewer: Annotated[str, typer.Option(help="web, rviz or none.")] = "web",
    port: Annotated[int, typer.Option(help="Of the web viewer.")] = Arguments.port,
    robot: Annotated[str | None, typer.Option(help="In place of the bag's description.")] = None,
    speed: Annotated[float, typer.Option(help="Recorded seconds a second.")] = 1.0,
    start: Annotated[float, typer.Option(help="Seconds into the bag.")] = 0.0,
    paused: Annotated[bool, typer.Option("--paused", help="Begin paused.")] = False,
    at_end: Annotated[str, typer.Option(help="pause, loop or exit.")] = PlayerOptions.at_end,
    imu_topic: Annotated[str | None, typer.Option(help="For a bag with several.")] = None,
    joints_topic: Annotated[str | None, typer.Option(help="For a bag with several.")] = None,
) -> None:
    """Play a bag to a viewer. No command is played, and nothing leaves this host."""
    with tempfile.TemporaryDirectory(prefix="legged-") as folder, single_keys() as terminal:
        with open_bag(bag) as opened:
            programme = programme_of(opened, imu_topic, joints_topic)
            duration = Playhead(opened, programme).duration
            robot = robot or str(opened.save_description(programme.pace, Path(folder)))
            odom = "" if programme.needs_estimator else opened.first(programme.pace).header.frame_id
        if not 0 <= start <= duration:
            raise InputError(
                "--start must be from 0 to {} s, not {}".format(*apart(duration, start))
            )
        graph = replay_graph(
            Arguments(robot=robot, viewer=viewer, port=port, namespace=odom.rpartition("/")[0]),
            PlayerOptions(
                str(bag.resolve()), imu_topic or "", joints_topic or "", at_end, terminal
            ),
            PlayerSettings(paused, speed, 100 * (start / duration)),
            programme.needs_estimator,
            Path(folder),
        )
        ensure_messages()
        print(f"Replaying {duration:.1f} s under /{NAMESPACE}, once a viewer listens.")
        print(f"{HELP if terminal else 'The node `player` has parameters to control it.'}")
        print("Ctrl-C stops it.", flush=True)
        raise typer.Exit(run_graph(graph))
