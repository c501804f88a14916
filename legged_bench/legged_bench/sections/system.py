"""The sections of `legged bench` that need more than the simulator: ROS, Gazebo and logs."""

from functools import partial

from legged_bench.figures import ALWAYS, Case, Section, Target
from legged_bench.trials import cockpit, graph, logs
from legged_bench.trials.robots import BUILT_IN

FLAT = Target(high=5)  # % of growth in memory


def sections() -> list[Section]:
    """The graph, the cockpit, the soak, Gazebo and logs."""
    real_time = {"times real time": Target(low=1)}
    above_echo = {
        "above a bare echo node, median (ms)": Target(high=0.6),
        "above a bare echo node, p99 (ms)": Target(high=2),
    }
    light = {"to its first command (s)": Target(high=5), "resident memory (MB)": Target(high=300)}
    nodes = Section(
        "graph",
        "The graph of nodes",
        "The quadruped, over DDS on loopback. The latency runs from publishing the sensors to "
        "hearing the command. At each tick of a 20 s walk it is taken for `balance`, and for a "
        "Python node that only echoes, which shows what ROS itself costs. The open page is a "
        "stand-in that takes all that a browser would and draws nothing.",
        [
            Case("`balance`, latency", graph.latency, above_echo, 1),
            Case("`balance`, starting", graph.start_up, light, 1),
            Case("The graph, as fast as it goes", graph.pace, real_time, 1),
            Case("With the cockpit and one page", cockpit.pace, real_time, 1),
        ],
        timed=True,
    )
    alike = {"they differ by (%)": Target(high=10), "shortest way (m)": Target(low=1.5)}
    keys = Section(
        "cockpit",
        "Driving from a browser",
        f"Chromium with no graphics processor opens the cockpit at {cockpit.WINDOW[0]} by "
        f"{cockpit.WINDOW[1]} pixels, on the computer that simulates the quadruped. W is pressed "
        f"{cockpit.PRESS_AFTER:g} s later, and the robot's way in the next "
        f"{cockpit.WALKING_TIME:g} s is taken, {cockpit.TRIES} times with a new browser.",
        [Case("W, soon after the page opens", cockpit.key_press, alike, 1)],
        timed=True,
    )
    lasting = {"walks for (s)": Target(low=graph.SOAK_SECONDS), "memory grows by (%)": FLAT}
    endurance = Section(
        "soak",
        "Ten minutes of walking",
        "The quadruped walks in a circle. Memory is that of all nodes, from the first minute's end "
        "to the last's.",
        [
            Case("`lockstep:=false`", graph.soak, lasting, 1),
            Case("With the cockpit and one page", cockpit.soak, {"memory grows by (%)": FLAT}, 1),
        ],
        timed=True,  # a graph at full speed would starve the one that keeps real time
    )
    steady = {"walks for (s)": Target(low=graph.LOADED_SECONDS)}
    loaded = Section(
        "load",
        "On a busy computer",
        "With `lockstep:=false`, the quadruped walks in a circle for a minute, while "
        f"{graph.BUSY_PER_CORE} processes for each core compute without a pause.",
        [
            Case("`priority:=50`", partial(graph.under_load, 50), steady, 1),
            Case("Ordinary priority", partial(graph.under_load, 0), seeds=1),
        ],
        timed=True,
    )
    walked = {"stays up": ALWAYS, "distance (m)": Target(low=5)}
    second_engine = Section(
        "gazebo",
        "Gazebo",
        "Gazebo Ionic through its Python transport, in lockstep, with the same constants. Each "
        "robot is asked for Froude 0.09 straight ahead, then for a quarter turn on the spot.",
        [Case(name, partial(graph.gazebo_walk, name), walked, 1) for name in (*BUILT_IN, "Go1")],
    )
    correlated = {"lateral ZMP's correlation": Target(low=0.8)}
    walking = {"steps": Target(6, 6), "distance, over motion capture's": Target(0.9, 1.1)}
    swaying = {"steps": Target(0, 0)}
    square = {
        "distance, over motion capture's": Target(0.97, 1.03),
        "rises by (m)": Target(0.19, 0.29),
        "band of its height in the trot (m)": Target(high=0.08),
        "lies down by (m)": Target(0.15, 0.25),
        **dict.fromkeys(("slips", "falls", "gaits other than the trot"), Target(0, 0)),
    }
    quick = {"times real time": Target(low=5), "time for ten times the bag": Target(high=10)}
    analysis = Section(
        "logs",
        "Analysing logs",
        "`legged analyze` reads only the IMU and the joints of two logs of a real iCub. Its ZMP is "
        "compared with the soles' positions, weighted by the forces that they measured, and its "
        "distance with motion capture. A real Go1 rises, trots a square of 11.80 m on a level "
        "floor, and lies down by 0.20 m. Motion capture has it rise by 0.24 m, but its log begins "
        "with the body on its way up, so only a part of the rise can be seen. The bag is a "
        "quadruped's, of 60 s at 250 Hz; its CPU time and peak memory are compared with those for "
        "one of 6 s.",
        [
            Case("iCub, walking", partial(logs.icub, "walking.csv"), walking | correlated, 1),
            Case("iCub, swaying", partial(logs.icub, "com_sinusoid.csv"), swaying | correlated, 1),
            Case("Go1, trotting a square", logs.go1, square, 1),
            Case("A bag", logs.analysis_cost, quick, 1),
        ],
        timed=True,
    )
    return [nodes, keys, endurance, loaded, second_engine, analysis]
