"""The `cockpit` node: shows the robot in a browser, and passes on what the user asks."""

import atexit
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from visualization_msgs.msg import MarkerArray

from legged_cockpit.panels.advice import RUN, Adviser, Button, Situation, in_buttons, nothing_to_do
from legged_cockpit.panels.greeting import greeting
from legged_cockpit.panels.history import Moment
from legged_cockpit.panels.readings import Readings
from legged_cockpit.panels.study import PendulumStudy, cycle
from legged_cockpit.panels.tuning import params_file
from legged_cockpit.ros.inputs import Inputs, shapes_of
from legged_cockpit.ros.pilot import Paused, Pilot
from legged_cockpit.ros.settings import CockpitOptions
from legged_cockpit.scene.world import World
from legged_cockpit.web import requests
from legged_cockpit.web.access import AccessControl
from legged_cockpit.web.server import Page, Server
from legged_model.errors import InputError
from legged_model.robot import Robot
from legged_msgs import msg
from legged_ros.node import LATCHED, RobotNode, run_node
from legged_ros.terrain_message import terrain_of

if TYPE_CHECKING:
    from legged_cockpit.ros.recording import Recording

LISTEN_PERIOD = 0.02  # s: the longest that an emergency stop waits for us
FRAME_PERIOD = 0.04  # s: every other balance state
PANEL_PERIOD = 0.5  # s between looks at the other nodes' services and parameters
READING_TIME = 0.025  # s of each frame in which a recording is read, until all of it has been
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
        self._recording = _recording(options, self.robot) if options.bag else None
        self._readings = Readings(self.robot, self._recording.timeline if self._recording else None)
        self._inputs, self._adviser = Inputs(self), Adviser()
        self._pilot = Pilot(self, self._inputs, self._world, options.cmd_vel_stamped)
        self._pages: dict[Page, PendulumStudy] = {}
        self._panel: dict[str, Any] = {}  # as the pages were last told, like `_effort`
        self._effort: dict[str, Any] | None = None
        self._offered: list[str] = []
        self._drawn_at = time.monotonic()
        self._ended_at: float | None = None
        self._true_ground = b""  # `terrain_markers`, until a blank map makes it worth unpacking

        self.listen(msg.Terrain, "terrain", self._on_terrain, LATCHED)
        self.listen(MarkerArray, "terrain_markers", self._on_terrain_markers, LATCHED, raw=True)
        self.every(LISTEN_PERIOD, self._listen)
        self.every(FRAME_PERIOD, self._frame)
        self.every(FRAME_PERIOD, self._read_recording)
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
        self._world.set_terrain(terrain_of(message))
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
        self._pilot.act(self._readings)

    def _welcome(self, page: Page) -> None:
        self._pages[page], self._panel, self._effort = PendulumStudy(), {}, {}
        hello = greeting(self.robot, self._pilot.driving.stages, self.get_namespace())
        self._server.send(page, hello)
        self._server.send(page, _plots(self._readings.plotted()))
        self._refresh_panel()

    def _obey(self, page: Page, request: requests.Request) -> None:
        def reply(ok: bool, text: str, *buttons: Button) -> None:
            if isinstance(request, requests.Call):
                if ok:
                    text = nothing_to_do(text)
                elif self._adviser.note_refusal(request.service, text):
                    return  # the advice tells of it
            if text:
                note = {"kind": "note", "ok": ok, "text": in_buttons(text), "buttons": buttons}
                if isinstance(request, requests.Tune | requests.Restore):
                    note["about"] = f"{request.node}/{request.name}"
                self._server.send(page, note, may_skip=True)

        pilot = self._pilot
        try:
            if isinstance(request, requests.Cycle):
                self._server.send(page, cycle(request), may_skip=True)
            elif isinstance(request, requests.Pendulum):
                self._pages[page].obey(request)
            elif isinstance(request, requests.Save):
                text = params_file(pilot.described(), pilot.values())
                self._server.send(page, {"kind": "file", "text": text}, may_skip=True)
            else:
                pilot.obey(page, request, reply)
        except Paused as error:
            reply(False, str(error), RUN)
        except InputError as error:
            reply(False, str(error))

    def _read_recording(self) -> None:
        if self._recording and not self._recording.is_read:
            try:
                self._recording.read_on(READING_TIME)
            except InputError as error:
                self.warn("the plots end here", error)

    def _frame(self) -> None:
        now, world, inputs, readings = time.monotonic(), self._world, self._inputs, self._readings
        elapsed, self._drawn_at = now - self._drawn_at, now
        inputs.watch_details(bool(self._pages))
        self._take_states(now)
        news = readings.advance()
        world.add_footprints(news.footfalls, news.is_jump)
        notice = self._adviser.advise(self._situation(now))
        if not self._pages:
            return
        driving = self._pilot.driving
        with self._server.atomic():
            world.show(readings.state, inputs.shapes(), driving.has_goal)
        if news.is_jump:
            self._tell_all(_plots(news.moments))
        if readings.effort is not self._effort:
            self._effort = readings.effort
            self._tell_all({"kind": "effort", **(self._effort or {})})
        moments = [] if news.is_jump else news.moments
        frame = readings.figures(now, self._pilot.is_paused) | {
            "kind": "frame",
            "heading": world.view_heading,
            "notice": notice,
            "samples": [each.sample for each in moments],
            "footfalls": sum(len(each.footfalls) for each in moments),
            "collided": world.meets_wall() or any(each.collided for each in moments),
        }
        for page, study in self._pages.items():
            self._server.send(page, frame | {"held": driving.is_held(page)}, may_skip=True)
            if pendulum := study.frame(elapsed):
                self._server.send(page, pendulum, may_skip=True)

    def _take_states(self, now: float) -> None:
        world, readings, driving = self._world, self._readings, self._pilot.driving
        readings.intent = self._inputs.intent()
        if (placement := self._inputs.placement()) is not None:
            world.place(placement)
        self._inputs.pass_joints(readings.live.meter)
        for state, origin in self._inputs.states():
            if readings.add(state, origin, now):
                world.restart()
                self._adviser.restart()
                driving.interruption = None
                if driving.driver is not None:
                    driving.halt()
            world.follow(state, readings.intent.grade)

    def _situation(self, now: float) -> Situation:
        pilot = self._pilot
        return Situation(
            state=self._readings.state,
            services=self._offered,
            problems=self._inputs.problems(pilot.is_paused),
            is_silent=self._readings.is_silent(now),
            is_paused=pilot.is_paused,
            is_driven=pilot.driving.driver is not None,
            gait=pilot.nodes["gait"].values,
            interruption=pilot.driving.interruption,
        )

    def _refresh_panel(self) -> None:
        if not self._pages:
            return
        pilot = self._pilot
        for node in pilot.nodes.values():
            node.refresh()
        # In a replay, those of an estimator that only watches would refuse every call.
        self._offered = [] if self._recording else pilot.controls.available()
        panel = {
            "kind": "panel",
            "services": self._offered,
            "controls": [vars(each) for each in pilot.described()],
            "values": pilot.values(),
            "terrain": self._world.land.ground.terrain.name,
            "replay": self._recording and self._recording.summary(),
        }
        if panel != self._panel:
            self._panel = panel
            self._tell_all(panel)

    def _tell_all(self, message: dict[str, Any]) -> None:
        for page in self._pages:
            self._server.send(page, message)


def _plots(moments: list[Moment]) -> dict[str, Any]:
    """The message that replaces all that the plots show."""
    return {"kind": "plots", "samples": [each.sample for each in moments]}


def _recording(options: CockpitOptions, robot: Robot) -> "Recording":
    from legged_cockpit.ros.recording import Recording  # a robot's computer may lack rosbags

    topics = (options.imu_topic or None, options.joints_topic or None)
    recording = Recording(Path(options.bag), robot, *topics)
    atexit.register(recording.close)
    return recording


if __name__ == "__main__":
    run_node(CockpitNode)
