"""What an open page costs the graph, and how surely its keys drive, for `legged bench`.

For the cost, the page is a stand-in that takes all that a browser would, and draws nothing: the
figures leave the browser's own load aside. The robot walks in a circle meanwhile.
"""

import contextlib
import importlib.util
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import viser
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.connection import Connection
from websockets.typing import Origin, Subprotocol

from legged_bench.figures import Figures, Unavailable
from legged_bench.trials.graph import PACE_SECONDS, SOAK_SECONDS, megabytes, need_ros
from legged_setup.interpreter import python_module

if TYPE_CHECKING:
    from playwright.sync_api import Browser

STARTING_TIME = 600.0  # s, enough to compile every kernel
SETTLING_TIME = 5.0  # s of walking before the pace is taken
WARMING_SHARE = 0.1  # of a memory run, in which buffers fill
HEARTBEAT = 0.1  # s, as the page's
CIRCLING = (0.25, 0.3)  # shares of the top speed and turn rate
TRIES, PRESS_AFTER, WALKING_TIME = 6, 6.0, 4.0  # the last two in wall seconds
WINDOW = (1280, 720)


def pace(seed: int) -> Figures:
    """Of the whole graph, in lockstep and as fast as it goes."""
    with running_graph("real_time_factor:=100") as (_, url), StandInPage(url) as page:
        page.drive(SETTLING_TIME)
        simulated, wall = page.time, time.monotonic()
        page.drive(PACE_SECONDS)
        return {"times real time": (page.time - simulated) / (time.monotonic() - wall)}


def soak(seed: int) -> Figures:
    """The memory of all nodes together, once warm and at the end."""
    with running_graph() as (launcher, url), StandInPage(url) as page:
        page.drive(WARMING_SHARE * SOAK_SECONDS)
        children = Path(f"/proc/{launcher}/task/{launcher}/children").read_text()
        pids = list(map(int, children.split()))
        early = megabytes(pids)
        page.drive(SOAK_SECONDS)
        return {"memory grows by (%)": 100 * (megabytes(pids) / early - 1)}


def key_press(seed: int) -> Figures:
    """W is pressed soon after a real browser opens the page. A stand-in follows the robot's way."""
    ways, paces = [], []
    with running_graph() as (_, url), StandInPage(url, with_scene=False) as watcher:
        for _ in range(TRIES):
            with chromium() as browser:
                watcher.send("call", service="sim/reset")
                page = browser.new_page(viewport={"width": WINDOW[0], "height": WINDOW[1]})
                opened = time.monotonic()
                page.goto(url, wait_until="commit")
                time.sleep(max(opened + PRESS_AFTER - time.monotonic(), 0.0))
                pressed, way, robot_time = time.monotonic(), watcher.way, watcher.time
                page.keyboard.press("w")
                time.sleep(max(pressed + WALKING_TIME - time.monotonic(), 0.0))
                ways.append(watcher.way - way)
                paces.append((watcher.time - robot_time) / WALKING_TIME)
    return {
        "shortest way (m)": min(ways),
        "longest way (m)": max(ways),
        "they differ by (%)": 100 * (1 - min(ways) / max(ways)),
        "times real time, at least": min(paces),
    }


@contextlib.contextmanager
def chromium() -> Iterator["Browser"]:
    """With no screen, and so with no graphics processor."""
    if not (importlib.util.find_spec("playwright") and (program := shutil.which("chromium"))):
        raise Unavailable("playwright or Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=program, args=["--enable-unsafe-swiftshader"]
        )
        yield browser
        browser.close()


@contextlib.contextmanager
def running_graph(*arguments: str) -> Iterator[tuple[int, str]]:
    """`legged up`, in a namespace that no real robot has. Gives its process and its address."""
    need_ros()
    command = [*python_module("legged_bringup.cli"), "up", "port:=0"]
    command += [f"namespace:=trial_{os.getpid()}", *arguments]
    with tempfile.NamedTemporaryFile() as log:
        graph = subprocess.Popen(command, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + STARTING_TIME
            while not (found := re.search(r"at (http\S+/)\n", said := Path(log.name).read_text())):
                if graph.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"the cockpit did not start:\n{said}")
                time.sleep(0.1)
            yield graph.pid, found[1]
        finally:
            graph.terminate()
            graph.wait()


class StandInPage(contextlib.ExitStack):
    """`stick` is (forward, turn), and assignable.

    As of the last frame, `time` is the robot's, and `way` the metres that it has gone.
    """

    def __init__(self, url: str, with_scene: bool = True) -> None:
        super().__init__()
        self.time = self.way = 0.0
        self.stick = (0.0, 0.0)
        self.hello: dict[str, Any] = {}
        self._has_state = threading.Event()
        self._link = self._open(url, "link")
        if with_scene:
            self._open(url, "scene", Subprotocol(f"viser-v{viser.__version__}"))
        if not self._has_state.wait(STARTING_TIME):
            self.close()
            raise RuntimeError("no balance state has reached the cockpit")
        threading.Thread(target=self._beat, daemon=True).start()

    def send(self, kind: str, **fields: object) -> None:
        """Send a request, as the page would."""
        self._link.send(json.dumps({"kind": kind, **fields}))

    def drive(self, seconds: float) -> None:
        """Hold the stick so that the robot circles, for so many wall seconds."""
        self.stick = CIRCLING
        time.sleep(seconds)

    def _beat(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            while True:
                self.send("drive", forward=self.stick[0], left=0, turn=self.stick[1])
                time.sleep(HEARTBEAT)

    def _open(self, url: str, path: str, *protocols: Subprotocol) -> Connection:
        address, origin = url.replace("http", "ws", 1) + path, Origin(url.rstrip("/"))
        socket = self.enter_context(
            connect(
                address, origin=origin, subprotocols=protocols or None, max_size=None, proxy=None
            )
        )
        threading.Thread(target=self._take, args=(socket,), daemon=True).start()
        return socket

    def _take(self, socket: Connection) -> None:
        with contextlib.suppress(ConnectionClosed):
            for message in socket:
                frame = json.loads(message) if isinstance(message, str) else {}
                if frame.get("held"):  # we were slow, and the cockpit has stopped the robot
                    self.send("drive", forward=0, left=0, turn=0)
                if frame.get("kind") == "hello":
                    self.hello = frame
                for stamp, *_, speed, _ in frame.get("samples", ()):
                    self.way += (speed or 0.0) * max(stamp - self.time, 0.0)
                    self.time = stamp
                    self._has_state.set()
