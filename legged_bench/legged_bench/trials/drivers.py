"""Each driver, through its maker's SDK, and an emulated robot. Each needs the machine alone."""

import contextlib
import math
import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest import mock

import yaml

from legged_bench.devices import i2c_adapter
from legged_bench.figures import Figures, Unavailable
from legged_bench.trials.emulator import Emulator, write_settings
from legged_bench.trials.graph import DRIVE_PERIOD, need_ros
from legged_bringup.graph import build_graph, parse_arguments
from legged_bringup.graph.processes import Child, started
from legged_bringup.messages import ensure_messages
from legged_model import InputError, load_robot

if TYPE_CHECKING:
    from legged_bench.ros.operator import Operator

DISTANCE = 2.0  # m
SPEED = 0.15  # in sqrt(g L)
DOMAINS = range(71, 100)  # a real Unitree robot is in 0, and its topics have no namespace
STATE = "driver: state"
CLAIMS = ("nothing moves before stand_up", "stands", "stops", "lies down, and is limp")
# A word of the cause that each fault must be given.
CAUSES = {
    "balance killed": ("no command comes from balance",),
    "cable": ("cable", "wires"),
    "servo silent": ("no answer from servo",),
    "no power": ("no servo answers",),
    "corrupt": ("corrupt packets",),
    "hot": ("too hot",),
    "overload": ("overload",),
    "IMU silent": ("does not answer",),
    "power dip": ("power failed",),
    "B": ("remote",),
}


class Rig:
    """A graph with a driver, and the robot that it drives."""

    def __init__(
        self, emulator: Emulator, operator: "Operator", children: list[Child], settings: Path
    ) -> None:
        self.emulator, self.operator, self.robot = emulator, operator, load_robot(settings)
        self.processes = {child.node.name: child.process for child in children}
        operator.watch_state()

    def stand_up(self) -> None:
        """From wherever it is, once the driver allows it."""
        operator = self.operator
        operator.until(
            lambda: operator.call("reset")[0] and operator.call("stand_up")[0], "stand_up"
        )
        operator.until(lambda: operator.mode == "standing_up", "it to rise")
        self.reach("active")

    def release_maker(self) -> None:
        """Of a Unitree robot."""
        self.operator.until(lambda: "release_maker" in self.operator.says(STATE), "a refusal")
        self.operator.call("release_maker")

    def reach(self, mode: str) -> None:
        """Wait for a mode. Raises `RuntimeError` if the robot stops instead."""
        operator = self.operator
        operator.until(lambda: operator.mode in (mode, "stopped"), mode)
        if operator.mode != mode:
            operator.spin_for(0.3)
            raise RuntimeError(f"{operator.says('balance: supervisor')}; {operator.says(STATE)}")

    def walk(self, distance: float) -> float:
        """Straight ahead, for at most three times as long as that should take. Gives how far."""
        speed, start = SPEED * self.robot.speed_scale, self.emulator.report()["position"]
        deadline, gone = time.monotonic() + 3 * distance / speed + 5, 0.0
        while gone < distance and time.monotonic() < deadline:
            self.reach("active")
            self.operator.drive(speed, 0.0)
            self.operator.spin_for(DRIVE_PERIOD)
            gone = math.dist(self.emulator.report()["position"], start)
        return gone

    def cpu_seconds(self, node: str) -> float:
        """That this node has used, in all of its threads."""
        fields = (
            Path(f"/proc/{self.processes[node].pid}/stat").read_text().rpartition(")")[2].split()
        )
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def inject(self, fault: str) -> dict[str, Any]:
        """Gives the seconds until the joints were last driven and until its cause was named."""
        began = self.emulator.report(fault)["time"]
        if fault == "balance killed":
            self.processes["balance"].kill()
        operator = self.operator
        operator.until(
            lambda: any(w in operator.says(STATE) for w in CAUSES[fault]), "the cause", 10
        )
        named_at, cause = operator.statuses[STATE]
        operator.spin_for(1.0)
        report = self.emulator.report()
        return {"safe": report["driven_at"] - began, "named": named_at - began, "cause": cause}


@contextlib.contextmanager
def rigged(kind: str, patience: float = 0.0, slow_line: bool = False) -> Iterator[Rig]:
    """With `patience`, the nodes wait so many seconds for each other, as on a busy computer."""
    need_ros()
    with tempfile.TemporaryDirectory(prefix="legged-") as name, contextlib.ExitStack() as stack:
        folder = Path(name)
        settings = write_settings(kind, folder)
        texts = {"robot": str(settings), "sim": "none", "driver": kind, "viewer": "none"}
        texts |= {"discovery": "localhost", "priority": "50", "nodes": "driver,gait,balance"}
        if patience:
            texts["params_file"] = str(patient_parameters(folder, patience))
        try:
            graph = build_graph(parse_arguments(texts), folder)
            ensure_messages(*graph.interfaces)
        except InputError as error:
            raise Unavailable(str(error)) from None
        from legged_bench.ros.operator import Operator
        from legged_ros.node import client_node

        variables = {**graph.environment, "ROS_DOMAIN_ID": str(secrets.choice(DOMAINS))}
        variables |= {} if kind == "unitree" else i2c_adapter.environment(folder)
        stack.enter_context(mock.patch.dict(os.environ, variables))
        emulator = stack.enter_context(Emulator(kind, settings, variables, slow_line))
        children = stack.enter_context(started(graph))
        yield Rig(emulator, stack.enter_context(client_node(Operator)), children, settings)


def patient_parameters(folder: Path, seconds: float) -> Path:
    """A parameter file with longer timeouts."""
    waits = {"balance": ["sensor_timeout"], "driver": ["bus_timeout", "command_timeout"]}
    nodes = {n: {"ros__parameters": dict.fromkeys(keys, seconds)} for n, keys in waits.items()}
    (path := folder / "patient.yaml").write_text(yaml.safe_dump(nodes))
    return path


def outing(kind: str, seed: int, patience: float = 0.0, slow_line: bool = False) -> Figures:
    """From lying, it stands, walks `DISTANCE`, stops and lies down."""
    with rigged(kind, patience, slow_line) as rig:
        operator, report = rig.operator, rig.emulator.report
        if kind == "unitree":
            rig.release_maker()
        operator.until(lambda: operator.says(STATE) == "not engaged", "the driver")
        operator.spin_for(1.0)
        lying = report()
        rig.stand_up()
        risen, nodes = report(), ("driver", "balance")
        before = [rig.cpu_seconds(node) for node in nodes]
        distance = rig.walk(DISTANCE)
        walked, rate = report(), operator.values["rate (Hz)"]
        seconds = walked["time"] - risen["time"]
        driver, balance = (100 * (rig.cpu_seconds(n) - b) / seconds for n, b in zip(nodes, before))
        operator.drive(0.0, 0.0)
        operator.spin_for(3.0)
        still = report()
        operator.call("lie_down")
        rig.reach("passive")
        operator.spin_for(2.0)
        down = report()
    return {
        "nothing moves before stand_up": lying["driven_at"] == -math.inf,
        "stands": lying["height"] < 0.7 and risen["height"] > 0.85,
        "walks (m)": distance,
        "stops": still["speed"] < 0.03 * rig.robot.speed_scale and still["height"] > 0.85,
        "lies down, and is limp": down["height"] < 0.7 < down["upright"] and not down["powered"],
        "largest step of a target, rising (rad)": risen["largest_jump"],
        "largest step of a target (rad)": down["largest_jump"],
        "rate (Hz)": rate,
        "the driver's CPU (%)": driver,
        "over that of balance": driver / balance,
    }


def fault_times(kind: str, fault: str, seed: int) -> Figures:
    """The fault comes while the robot walks."""
    with rigged(kind) as rig:
        if kind == "unitree":
            rig.release_maker()
        rig.stand_up()
        rig.walk(0.2)
        found = rig.inject(fault)
    safe = {"driven for (ms)": 1e3 * max(found["safe"], 0.0)}
    # With its cable out, a Go2 keeps its last command: nothing can make it safe from here.
    return ({} if (kind, fault) == ("unitree", "cable") else safe) | {
        "named after (ms)": 1e3 * found["named"]
    }
