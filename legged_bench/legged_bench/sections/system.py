"""The sections of `legged bench` that need more than the simulator: ROS, Gazebo and logs."""

import importlib.util
from functools import partial

from legged_bench.figures import ALWAYS, Case, Figures, Section, Target, Unavailable
from legged_bench.trials import cockpit, graph, logs
from legged_bench.trials.robots import BUILT_IN, SHARED, named_robot
from legged_model.errors import InputError

SOAK_SECONDS = 600.0
FLAT = Target(high=5)  # % of growth in memory


def _need_ros() -> None:
    if importlib.util.find_spec("rclpy") is None:
        raise Unavailable("ROS 2 is not installed")


def latency(seed: int) -> Figures:
    _need_ros()
    times = graph.latency()
    return {
        "sensor to command, median (ms)": times.median,
        "above a bare echo node, median (ms)": times.median - times.echo_median,
        "above a bare echo node, p99 (ms)": times.p99 - times.echo_p99,
    }


def start_up(seed: int) -> Figures:
    _need_ros()
    start = graph.start_up()
    return {"to its first command (s)": start.seconds, "resident memory (MB)": start.memory}


def pace(with_page: bool, seed: int) -> Figures:
    _need_ros()
    if with_page:
        return {"times real time": cockpit.real_time_factor(seconds=10, limit=100)}
    return {"times real time": graph.real_time_factor(10)}


def soak(seed: int) -> Figures:
    _need_ros()
    run = graph.soak(SOAK_SECONDS)
    growth = sum(run.last_memory.values()) / sum(run.early_memory.values()) - 1
    return {"walks for (s)": run.seconds, "memory grows by (%)": 100 * growth}


def page_soak(seed: int) -> Figures:
    _need_ros()
    early, last = cockpit.memory(seconds=SOAK_SECONDS).graph
    return {"memory grows by (%)": 100 * (last / early - 1)}


def gazebo(name: str, seed: int) -> Figures:
    try:
        walk = graph.gazebo_walk(named_robot(name))
    except InputError as error:
        raise Unavailable(str(error)) from None
    return {
        "stays up": not walk.fell,
        "distance (m)": walk.distance,
        "share of the commanded speed": walk.speed_share,
        "turned (°)": walk.turned,
    }


def icub(name: str, seed: int) -> Figures:
    folder = SHARED / "logs" / "icub"
    if not folder.is_dir():
        raise Unavailable("../shared/logs is absent")
    found = logs.icub(folder, name)
    figures = {"steps": found.steps, "lateral ZMP's correlation": found.zmp_correlation}
    if found.steps:
        figures["distance, over motion capture's"] = found.distance / found.true_displacement
    return figures


def analysis(seed: int) -> Figures:
    cost = logs.analysis_cost(6.0)
    return {
        "times real time": cost.real_time_factor,
        "time for ten times the bag": cost.time_ratio,
        "memory for ten times the bag": cost.memory_ratio,
    }


def sections() -> list[Section]:
    real_time = {"times real time": Target(low=1)}
    above_echo = {
        "above a bare echo node, median (ms)": Target(high=1),
        "above a bare echo node, p99 (ms)": Target(high=2),
    }
    light = {"to its first command (s)": Target(high=5), "resident memory (MB)": Target(high=300)}
    graph = Section(
        "graph",
        "The graph of nodes",
        "The quadruped, over DDS on loopback. For the latency, `balance` and a node that only "
        "echoes are asked in turn at each tick of a 20 s walk. The open page is a stand-in that "
        "takes all that a browser would and draws nothing.",
        [
            Case("`balance`, latency", latency, above_echo, 1),
            Case("`balance`, starting", start_up, light, 1),
            Case("The graph, as fast as it goes", partial(pace, False), real_time, 1),
            Case("With the cockpit and one page", partial(pace, True), real_time, 1),
        ],
        timed=True,
    )
    lasting = {"walks for (s)": Target(low=SOAK_SECONDS), "memory grows by (%)": FLAT}
    endurance = Section(
        "soak",
        "Ten minutes of walking",
        "The quadruped walks in a circle. Memory is that of all nodes, from the first minute's end "
        "to the last's.",
        [
            Case("`lockstep:=false`", soak, lasting, 1),
            Case("With the cockpit and one page", page_soak, {"memory grows by (%)": FLAT}, 1),
        ],
    )
    walked = {"stays up": ALWAYS, "distance (m)": Target(low=5)}
    second_engine = Section(
        "gazebo",
        "Gazebo",
        "Gazebo Ionic through its Python transport, in lockstep, with the same constants: straight "
        "ahead at Froude 0.09, then a quarter turn on the spot.",
        [Case(name, partial(gazebo, name), walked, 1) for name in (*BUILT_IN, "Go1")],
    )
    correlated = {"lateral ZMP's correlation": Target(low=0.8)}
    walking = {"steps": Target(6, 6), "distance, over motion capture's": Target(0.9, 1.1)}
    quick = {"times real time": Target(low=5), "time for ten times the bag": Target(high=10)}
    logs = Section(
        "logs",
        "Analysing logs",
        "The iCub logs are of a real robot, and only its IMU and joints are read. The ZMP is "
        "compared with the soles' positions, weighted by their measured forces. Speed is CPU time "
        "for a quadruped's bag of 60 s at 250 Hz, against one of 6 s.",
        [
            Case("iCub, walking", partial(icub, "walking.csv"), walking | correlated, 1),
            Case(
                "iCub, swaying",
                partial(icub, "com_sinusoid.csv"),
                {"steps": Target(0, 0)} | correlated,
                1,
            ),
            Case("A bag", analysis, quick, 1),
        ],
        timed=True,
    )
    return [graph, endurance, second_engine, logs]
