"""Carries out what pages ask of the robot."""

import math
import time

import numpy as np
import pinocchio as pin
from geometry_msgs.msg import Vector3

from legged_cockpit.panels.driving import ANIMAL_GAIT, Driving
from legged_cockpit.panels.readings import Readings
from legged_cockpit.panels.tuning import Control
from legged_cockpit.ros.controls import Controls, Reply
from legged_cockpit.ros.inputs import Inputs
from legged_cockpit.ros.parameters import RemoteParameters
from legged_cockpit.scene.world import World
from legged_cockpit.web import requests
from legged_cockpit.web.server import Page
from legged_gait.gaits.tables import available_gaits
from legged_model.errors import InputError, check_known
from legged_model.numerics.rotations import turned
from legged_ros.node import RobotNode

TUNED_NODES = ("gait", "balance", "simulator", "player")
COMMAND_PERIOD = 0.04  # s between two messages on cmd_vel, at least
# Modes in which a held stage would lie in wait.
MOTIONLESS = ("stopped", "passive", "getting_up", "lying_down")


class Paused(InputError):
    """The request needs the simulator's time to pass."""


class Pilot:
    """Turns requests into velocities, goals, service calls and changes of parameters."""

    def __init__(self, node: RobotNode, inputs: Inputs, world: World, stamped: bool) -> None:
        self._node, self._inputs, self._world = node, inputs, world
        self.controls = Controls(node, stamped)
        self.nodes = {name: RemoteParameters(node, name) for name in TUNED_NODES}
        self.driving = Driving(node.robot, available_gaits(node.robot))
        self._shifted = False  # we have put the animal's gait in the place of `auto`
        self._was_walking = self._was_commanded = False
        self._goal = pin.SE3.Identity()  # the last one, in the map
        self._time, self._pushed_at = 0.0, math.nan  # on the robot's clock
        self._commanded_at = -math.inf

    @property
    def is_paused(self) -> bool:
        """Whether a simulator or a replay has been told to hold still."""
        simulator, player = self.nodes["simulator"].values, self.nodes["player"].values
        return simulator.get("real_time_factor") == 0 or player.get("paused") is True

    def obey(self, page: Page, request: requests.Request, reply: Reply) -> None:
        """Carry out a request. A refusal raises `InputError`, or comes later through `reply`."""
        now, driving, controls = time.monotonic(), self.driving, self.controls
        match request:
            case requests.Drive(forward=forward, left=left, turn=turn):
                driving.steer(page, (forward, left, turn), now)
            case requests.Away(cause=cause):
                driving.miss(page, cause, now)
            case requests.Halt():
                driving.halt()
            case requests.Goal(start=start, direction=direction):
                self._goal = self._world.mark_goal(np.array(start), np.array(direction))
                self._go(page, now)
            case requests.Resume(wanted=wanted):
                interruption, driving.interruption = driving.interruption, None
                if wanted and interruption and interruption.had_goal:
                    self._go(page, now)
            case requests.Call(service=service):
                driving.halt()
                controls.call(service, reply)
            case requests.Choose(kind="gait", name=name):
                self._shifted = False
                self.nodes["gait"].values.pop("gait", None)  # unknown until it answers
                controls.call("set_gait", reply, gait=name)
            case requests.Choose(kind="terrain", name=name):
                driving.halt()
                controls.call("sim/set_terrain", reply, terrain=name)
            case requests.Push(forward=forward, left=left):
                self._push(forward, left, reply)
            case requests.Tune(node=node, name=name, value=value):
                check_known("node", node, self.nodes)
                self.nodes[node].set(name, value, reply)
            case requests.Restore(node=node, name=name):
                check_known("node", node, self.nodes)
                self.nodes[node].set(name, None, reply)

    def act(self, readings: Readings) -> None:
        """Follow what the robot does, and publish what its driver asks."""
        now, driving, state = time.monotonic(), self.driving, readings.state
        self._time = state.time if state else 0.0
        if state and state.mode in MOTIONLESS:
            driving.interruption = None
            if driving.driver is not None:
                driving.halt()
        is_walking = readings.intent.status.startswith("walking")
        if self._was_walking and not is_walking:
            driving.forget_goal()
        is_commanded = bool(readings.intent.speed)
        if is_commanded and not self._was_commanded and driving.is_quiet:
            driving.interruption = None  # another program drives now
        self._was_walking, self._was_commanded = is_walking, is_commanded
        self._shift_gait()
        if now - self._commanded_at >= COMMAND_PERIOD:
            self._commanded_at = now
            if (velocity := driving.command(now)) is not None:
                self.controls.drive(velocity)

    def values(self) -> dict[str, dict[str, requests.Value]]:
        """As the user has chosen them."""
        values = {name: dict(node.values) for name, node in self.nodes.items()}
        if self._shifted and values["gait"].get("gait") == ANIMAL_GAIT:
            values["gait"]["gait"] = "auto"
        return values

    def described(self) -> list[Control]:
        """The live parameters of every node."""
        return [each for node in self.nodes.values() for each in node.controls.values()]

    def _go(self, page: Page, now: float) -> None:
        self.driving.follow_goal(page, now)
        self.controls.go_to(self._goal, self._inputs.map_frame)

    def _push(self, forward: float, left: float, reply: Reply) -> None:
        """Pushes that no time has parted would all land at once."""
        if self.is_paused:
            raise Paused("The simulation is paused, so the robot was not pushed.")
        if self._time == self._pushed_at:
            raise InputError("No time has passed since the last push, so this one was dropped.")
        self._pushed_at, scale = self._time, self._node.robot.speed_scale
        x, y = turned(scale * forward, scale * left, self._world.heading)
        self.controls.call("push", reply, delta_v=Vector3(x=x, y=y))

    def _shift_gait(self) -> None:
        """Stages choose the gait only while nobody else has."""
        gait, wanted = self.nodes["gait"], self.driving.wants_animal_gait
        before, after = ("auto", ANIMAL_GAIT) if wanted else (ANIMAL_GAIT, "auto")
        if wanted == self._shifted:
            return
        if gait.values.get("gait") != before:
            self._shifted = False
            return
        try:
            gait.set("gait", after, lambda *_: None)
        except InputError as error:
            self._node.warn("no change of gait", error)
        gait.values["gait"], self._shifted = after, wanted
