"""Runs a graph's nodes as processes, where ROS's `launch` is not installed."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator

import yaml

from legged_bringup.graph import Graph, NodeSpec
from legged_model.files.writing import write_texts

POLL_PERIOD = 0.05  # s
LYING_DOWN_TIME = 20.0  # s for a node that stops first
ENDING_TIME = 8.0  # s for the others
PR_SET_PDEATHSIG = 1
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run_graph(graph: Graph) -> int:
    """Run until Ctrl-C or a vital node's end, leave no process, and give the exit status."""
    signals: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _: signals.append(number))
    with started(graph) as children:
        return _watch(graph, children, signals)


@contextlib.contextmanager
def started(graph: Graph) -> Iterator[list["Child"]]:
    """The graph's processes, of which none is left afterward."""
    children: list[Child] = []
    try:
        children.extend(Child(graph, node) for node in graph.nodes)
        for child in children:
            child.relay.start()  # only now: a process must not fork while it has threads
        yield children
    finally:
        _stop([child for child in children if child.node.stops_first], LYING_DOWN_TIME)
        _stop(children, ENDING_TIME)


class Child:
    """A node's process. It has a session of its own, so that we choose the order of stopping."""

    def __init__(self, graph: Graph, node: NodeSpec) -> None:
        self.node = node
        prctl = ctypes.CDLL(None).prctl
        self.process = subprocess.Popen(
            command_line(graph, node),
            env={**os.environ, "PYTHONUNBUFFERED": "1", **graph.environment, **node.environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, signal.SIGTERM),  # should we be killed
        )
        self.relay = threading.Thread(target=self._relay, daemon=True)

    def signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def _relay(self) -> None:
        for line in self.process.stdout or ():
            _say(f"[{self.node.name}] {line.decode(errors='replace').rstrip()}")


def command_line(graph: Graph, node: NodeSpec) -> list[str]:
    """Writes the node's parameters to a file, which the command names."""
    if not node.is_ros_node:
        return list(node.command)
    arguments, path = graph.context.arguments, graph.context.folder / f"{node.name}.yaml"
    lines = (f"    {name}: {_quoted(value)}\n" for name, value in node.parameters.items())
    write_texts({path: "/**:\n  ros__parameters:\n" + "".join(lines)})
    rules = {"__node": node.name, "__ns": f"/{arguments.namespace}", **arguments.remappings}
    remaps = [word for old, new in rules.items() for word in ("-r", f"{old}:={new}")]
    return [*node.command, "--ros-args", "--params-file", str(path), *remaps]


def _quoted(value: object) -> str:
    """One line of YAML. ROS takes more unquoted words for numbers or booleans than PyYAML does."""
    style = '"' if isinstance(value, str) else None
    text: str = yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, width=sys.maxsize
    )
    return text.strip()[1:-1]


def _watch(graph: Graph, children: list[Child], signals: list[int]) -> int:
    running = list(children)
    while running and not signals:
        time.sleep(POLL_PERIOD)
        for child in [child for child in running if child.process.poll() is not None]:
            running.remove(child)
            child.relay.join(timeout=1.0)  # its last words come first
            status, vital = child.process.returncode, graph.is_vital(child.node)
            how = f"by signal {-status}" if status < 0 else f"with status {status}"
            outcome = "stopping the rest" if vital else "the rest go on"
            _say(f"legged: {child.node.name} ended {how}; {outcome}")
            if vital:
                return status if status in (0, 2) else 1
    return 0


def _stop(children: Iterable[Child], patience: float) -> None:
    deadline = time.monotonic() + patience
    for child in children:
        if child.process.poll() is None:
            child.signal(signal.SIGTERM)  # SIGINT would make one that still imports print a trace
    for child in children:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.process.wait(max(deadline - time.monotonic(), 0.0))
        child.signal(signal.SIGKILL)  # and whatever it started
        child.process.wait()
        if child.relay.is_alive():
            child.relay.join(timeout=1.0)


def _say(line: str) -> None:
    with contextlib.suppress(OSError):  # a closed terminal must not stop a robot's nodes
        sys.stderr.write(line + "\n")
