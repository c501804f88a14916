"""The `cockpit` node: shows the robot in a browser, and passes on what the user asks."""

import atexit
import time
from typing import Any

import numpy as np
from visualization_msgs.msg import MarkerArray

from legged_cockpit.panels.greeting import greeting
from legged_cockpit.panels.readings import Readings
from legged_cockpit.panels.study import PendulumStudy, cycle
from legged_cockpit.panels.tuning import params_file
from legged_cockpit.ros.inputs import Inputs, shapes_of
from legged_cockpit.ros.pilot import Pilot
from legged_cockpit.ros.settings import CockpitOptions
from legged_cockpit.scene.world import World
from legged_cockpit.web import requests
from legged_cockpit.web.access import AccessControl
from legged_cockpit.web.server import Page, Server
from legged_model.errors import InputError
from legged_msgs import msg
from legged_ros.node import LATCHED, RobotNode, run_node
from legged_ros.terrain_message import terrain_of

LISTEN_PERIOD = 0.02  # s: the longest that an emergency stop waits for us
FRAME_PERIOD = 0.04  # s: every other balance state
PANEL_PERIOD = 0.5  # s between looks at the other nodes' services and parameters
SAVED_NODES = ("gait", "balance")  # a saved pause would start a simulator that never moves
LARGEST_UNMAPPED = 1_000_000  # bytes of `terrain_markers`; more would take too long to unpack
FAREWELL = 0.3  # s in which to tell the robot to stop, when we are ended


class CockpitNode(RobotNode):
    def __init__(self) -> None:
        super().__init__("cockpit")
        options = self.declare_settings(CockpitOptions)
        access = AccessControl(options.host, options.port, options.require_token)
        self._server = Server(access)
        atexit.register(self._server.close)
        self._world = World(self._server.scene, self.robot)
        for file in self._world.body.unread:
            self.get_logger().warning(f"{file} is not a mesh that can be drawn")
        self._inputs, self._readings = Inputs(self), Readings(self.robot)
        self._pilot = Pilot(self, self._inputs, self._world, options.cmd_vel_stamped)
        self._pages: dict[Page, PendulumStudy] = {}
        self._panel: dict[str, Any] = {}
        self._drawn_at = time.monotonic()
        self._ended_at: float | None = None
        self._true_ground = b""  # `terrain_markers`, until a blank map makes it worth unpacking

        self.listen(msg.Terrain, "terrain", self._on_terrain, LATCHED)
        self.listen(MarkerArray, "terrain_markers", self._on_terrain_markers, LATCHED, raw=True)
        self.every(LISTEN_PERIOD, self._listen)
        self.every(FRAME_PERIOD, self._frame)
        self.every(PANEL_PERIOD, self._refresh_panel)
        print(f"Open the cockpit at {access.url}", flush=True)  # not logged: logs are kept

    def wind_down(self) -> bool:
        """Whether the node may end now. If a page was driving, it first stops the robot."""
        if self._ended_at is None:
            if self._pilot.driving.driver is None:
                return True
            self._ended_at = time.monotonic()
            self._pilot.driving.halt()
        return time.monotonic() > self._ended_at + FAREWELL

    def _on_terrain(self, message: msg.Terrain) -> None:
        self._world.land.set_terrain(terrain_of(message))
        self._show_unmapped()

    def _on_terrain_markers(self, packed: bytes) -> None:
        self._true_ground = packed
        self._show_unmapped()

    def _show_unmapped(self) -> None:
        if not (self._true_ground and self._world.land.ground.terrain.is_flat):
            return
        packed, self._true_ground = self._true_ground, b""
        shapes = shapes_of(packed) if len(packed) <= LARGEST_UNMAPPED else []
        corners = [each.points for each in shapes if each.kind == "triangles" and each.is_visible]
        self._world.land.set_unmapped(np.concatenate([np.zeros((0, 3)), *corners]))

    def _listen(self) -> None:
        events = self._server.events
        while events and self._ended_at is None:
            page, event = events.popleft()
            if event == "opened":
                self._welcome(page)
            elif event == "closed":
                del self._pages[page]
                self._pilot.driving.leave(page)
            else:
                self._obey(page, event)
        state = self._readings.state
        self._pilot.act(state.mode if state else "", self._readings.intent.status)

    def _welcome(self, page: Page) -> None:
        self._pages[page], self._panel = PendulumStudy(), {}
        hello = greeting(self.robot, self._pilot.driving.stages, self.get_namespace())
        self._server.send(page, hello)
        self._refresh_panel()

    def _obey(self, page: Page, request: requests.Request) -> None:
        def reply(ok: bool, text: str) -> None:
            if text:
                self._server.send(page, {"kind": "note", "ok": ok, "text": text}, may_skip=True)

        try:
            if isinstance(request, requests.Cycle):
                self._server.send(page, cycle(request), may_skip=True)
            elif isinstance(request, requests.Pendulum):
                self._pages[page].obey(request)
            elif isinstance(request, requests.Save):
                text = params_file(self._pilot.values(), SAVED_NODES)
                self._server.send(page, {"kind": "file", "text": text}, may_skip=True)
            else:
                self._pilot.obey(page, request, reply)
        except InputError as error:
            reply(False, str(error))

    def _frame(self) -> None:
        now, world, inputs, readings = time.monotonic(), self._world, self._inputs, self._readings
        elapsed, self._drawn_at = now - self._drawn_at, now
        inputs.watch_markers(bool(self._pages))
        self._take_states(now)
        if not self._pages:
            readings.take(now)
            return
        driving = self._pilot.driving
        with self._server.atomic():
            if (shapes := inputs.shapes()) is not None:
                world.overlay.show(shapes)
            world.show(readings.state, driving.has_goal)
        if world.meets_wall():
            readings.note_collision()
        frame = readings.take(now)
        frame |= {"kind": "frame", "heading": world.view_heading, "problems": inputs.problems}
        for page, study in self._pages.items():
            self._server.send(page, frame | {"held": driving.is_held(page)}, may_skip=True)
            if pendulum := study.frame(elapsed):
                self._server.send(page, pendulum, may_skip=True)

    def _take_states(self, now: float) -> None:
        world, readings = self._world, self._readings
        readings.intent = self._inputs.intent()
        if (placement := self._inputs.placement()) is not None:
            world.T_map_odom = placement
        for state, is_new_run in self._inputs.states():
            if is_new_run:
                readings.restart()
                world.restart()
                if self._pilot.driving.driver is not None:
                    self._pilot.driving.halt()
            world.follow(state)
            world.add_footprints(state, readings.add(state, now))

    def _refresh_panel(self) -> None:
        if not self._pages:
            return
        pilot = self._pilot
        for node in pilot.nodes.values():
            node.refresh()
        panel = {
            "kind": "panel",
            "services": pilot.controls.available(),
            "controls": [vars(c) for node in pilot.nodes.values() for c in node.controls.values()],
            "values": pilot.values(),
            "terrain": self._world.land.ground.terrain.name,
        }
        if panel != self._panel:
            self._panel = panel
            for page in self._pages:
                self._server.send(page, panel)


if __name__ == "__main__":
    run_node(CockpitNode)
