"""One repeatable run of a robot and its controller, without ROS."""

import functools
import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from legged_balance import Controller
from legged_balance.parts import BodyState, TrueState
from legged_balance.signals import Actuation, Sensors
from legged_gait.generator import PLAN_PERIOD
from legged_model import load_robot
from legged_model.errors import InputError
from legged_model.parameters import Settings
from legged_model.robot import Robot
from legged_model.terrain import Terrain
from legged_sim.common.dynamic import checked_push
from legged_sim.common.perception import Drift, Mapper
from legged_sim.conditions import TICK, Conditions
from legged_sim.results import Recorder, Run
from legged_sim.scenes import load_terrain
from legged_sim.simulator import Simulator, Truth, make_simulator

MAX_SECONDS = 3600.0
LOCALISER_PERIOD = 0.02  # s

_load_once = functools.lru_cache(maxsize=8)(load_robot)


@dataclass(frozen=True)
class Command:
    """What the user asks for at a time. None leaves a thing as it was."""

    at: float  # s from the start
    velocity: tuple[float, float, float] | None = None  # forward and left in m/s, yaw in rad/s
    gait: str | None = None  # its name
    goal: tuple[float, float] | None = None  # in the map
    joint_targets: Mapping[str, float] | None = None  # rad, for joints outside the legs
    get_up: bool = False  # a fall does not end the run before this, or while the robot gets up


@dataclass(frozen=True)
class Push:
    """A force at the centre of mass, for 0.1 s."""

    at: float  # s from the start
    delta_v: tuple[float, float, float]  # m/s, in the map


@dataclass(frozen=True)
class Scenario:
    """Everything that decides a run. The same scenario gives the same run."""

    robot: str | Robot = "quadruped"  # what `load_robot` takes, or what it gave
    sim: str = "mujoco"  # one of `SIMULATORS`
    actuation: Actuation = "impedance"  # what the joints take
    gait: str = "auto"  # at the start
    velocity: tuple[float, float, float] = (0.0, 0.0, 0.0)  # at the start, as in `Command`
    goal: tuple[float, float] | None = None  # the run ends when the robot stands there
    commands: tuple[Command, ...] = ()  # later changes
    pushes: tuple[Push, ...] = ()  # in any order
    seconds: float = 8.0  # simulated, at most
    terrain: str | Terrain = "flat"  # a scene's name, a file, or what `load_terrain` gave
    mapped: bool = True  # whether the controller is given the terrain; never `conditions.slope`
    conditions: Conditions = field(default_factory=Conditions)  # the standard ones by default
    gait_settings: Settings | None = None  # a `GaitSettings`
    balance_settings: Settings | None = None  # a `BalanceSettings`
    improvise_settings: Settings | None = None  # an `ImproviseSettings`
    seed: int = 0  # of the noise and the scene
    tick: float | None = None  # s; None is the simulator's usual one
    trace_every: int = 1  # ticks between the samples of a `Run`
    trace_balance: bool = False  # whether the `Run` keeps each `BalanceState`
    world: str = ""  # with Gazebo, an SDF file in place of the terrain
    true_state: bool = False  # the controller is told the body's state, in place of estimating it
    gaits_file: str | Path | None = None  # a YAML file of more gaits, which `gait` may name

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= MAX_SECONDS:
            raise InputError(f"seconds must be above 0 and at most {MAX_SECONDS:g}: {self.seconds}")
        if not 1e-3 <= self.period <= 0.05:
            raise InputError(f"tick must be from 0.001 to 0.05 s, not {self.tick}")
        if not all(map(math.isfinite, (*self.velocity, *(self.goal or ())))):
            raise InputError("the velocity and the goal must be finite numbers")
        if self.conditions.stall and (at := self.conditions.stall_at) >= self.seconds:
            raise InputError(
                f"a stall at {at} s is outside a run of {self.seconds} s: set stall_at"
            )
        for push in self.pushes:
            checked_push(push.delta_v)
            if not 0 <= push.at < self.seconds:
                raise InputError(f"a push at {push.at} s is outside a run of {self.seconds} s")

    @property
    def period(self) -> float:
        """Of a tick. With no physics there is nothing to do between plans."""
        usual = PLAN_PERIOD if self.sim == "kinematic" else TICK
        return usual if self.tick is None else self.tick


def run(
    scenario: Scenario,
    controller_factory: Callable[..., Any] = Controller,
    until: Callable[[Truth], bool] | None = None,
    on_tick: Callable[[Truth, Sensors | None], None] | None = None,
) -> Run:
    """Run to the end, a fall, the goal, or the first moment at which `until` holds.

    A controller other than `Controller` needs only `set_gait`, `set_velocity` and `step`.
    `on_tick` is given the truth and the sensors of each tick; a tick that is missed has no sensors.
    """
    robot = _load_once(scenario.robot) if isinstance(scenario.robot, str) else scenario.robot
    terrain = scenario.terrain
    if isinstance(terrain, str):
        terrain = load_terrain(terrain, robot, scenario.seed)
    simulator = make_simulator(
        scenario.sim,
        robot,
        terrain,
        scenario.conditions,
        scenario.seed,
        scenario.actuation,
        scenario.period,
        scenario.world,
    )
    if scenario.true_state:
        controller_factory = functools.partial(controller_factory, estimator=true_state(simulator))
    if scenario.conditions.dropped != "none":
        controller_factory = functools.partial(controller_factory, start="passive")
    if scenario.gaits_file:
        controller_factory = functools.partial(controller_factory, gaits_file=scenario.gaits_file)
    controller = _make_controller(scenario, robot, controller_factory)
    first = Command(0.0, scenario.velocity, scenario.gait, scenario.goal)
    given: list[Command | Push] = [first, *scenario.commands, *scenario.pushes]
    events = deque(sorted(given, key=lambda event: event.at))
    conditions = scenario.conditions
    source = conditions.mapper if scenario.mapped and hasattr(controller, "generator") else "none"
    mapped = source == "exact" and not (terrain.is_flat and terrain.floor == 0)
    mapper = (
        Mapper(robot, simulator.terrain, conditions, scenario.seed)
        if source == "elevation"
        else None
    )
    has_goal = any(isinstance(e, Command) and e.goal is not None for e in events)
    localised, drift = bool(mapped or mapper or has_goal), Drift(conditions.drift, scenario.seed)
    truth = simulator.truth()
    if localised:
        T_map_odom = truth.map_to_odom(np.array([0, 0, robot.com_height]), np.eye(3))
        controller.generator.localise(drift.added_to(T_map_odom, truth.time))
        controller.generator.set_terrain(terrain if mapped else None)
    recorder = Recorder(robot, simulator.terrain, scenario.trace_every, scenario.trace_balance)
    localiser_ticks = max(1, round(LOCALISER_PERIOD / scenario.period))
    mapper_ticks = max(1, round(1 / (conditions.map_rate * scenario.period)))
    for tick in range(max(1, round(scenario.seconds / scenario.period))):
        while events and events[0].at <= truth.time + 1e-9:
            _deliver(events.popleft(), controller, simulator)
        if mapper and tick % mapper_ticks == 0:
            controller.generator.set_elevation_map(mapper.measure(truth.body_position))
        sensors = simulator.sense() if simulator.controller_runs else None
        command = controller.step(sensors) if sensors else None
        if on_tick:
            on_tick(truth, sensors)
        if localised and tick % localiser_ticks == 0:
            state = controller.balance
            T_map_odom = truth.map_to_odom(state.body_position, state.body_rotation)
            controller.generator.localise(drift.added_to(T_map_odom, truth.time))
        plan = getattr(controller, "plan", None)
        recorder.add(truth, plan, controller)
        simulator.advance(command, plan)
        truth = simulator.truth()
        is_down = truth.fallen and not _may_get_up(controller, events)
        if is_down or (recorder.has_arrived and not events) or (until and until(truth)):
            break
    return recorder.finish(truth, controller)


def true_state(simulator: Simulator) -> TrueState:
    """An estimator for `Controller` that takes the body's state from the simulator's truth."""

    def body() -> BodyState:
        now = simulator.truth()
        return BodyState(
            now.body_position, now.body_rotation, now.body_velocity, now.angular_velocity
        )

    return TrueState(body)


def _make_controller(scenario: Scenario, robot: Robot, factory: Callable[..., Any]) -> Any:
    # Played back, the robot is driven by the plan, and `balance` only watches.
    controller = factory(robot, "none" if scenario.sim == "kinematic" else scenario.actuation)
    if scenario.gait_settings is not None:
        controller.generator.settings = scenario.gait_settings
    if scenario.improvise_settings is not None:
        controller.generator.improvise_settings = scenario.improvise_settings
    if scenario.balance_settings is not None:
        controller.balancer.settings = scenario.balance_settings
    return controller


def _may_get_up(controller: Any, events: Iterable[Command | Push]) -> bool:
    is_asked = any(isinstance(event, Command) and event.get_up for event in events)
    return is_asked or getattr(controller, "mode", "") == "getting_up"


def _deliver(event: Command | Push, controller: Any, simulator: Simulator) -> None:
    if isinstance(event, Push):
        simulator.push(event.delta_v)
        return
    if event.get_up:  # as the node asks: the search takes the robot's time
        accepted, reason = controller.balancer.request("get_up")
        if not accepted:
            controller.balancer.stop(reason)
        controller.generator.follow_mode(controller.mode)
    if event.gait is not None:
        controller.set_gait(event.gait)
    if event.velocity is not None:
        controller.set_velocity(*event.velocity)
    if event.joint_targets is not None:
        controller.set_joint_targets(event.joint_targets)
    if event.goal is not None:
        controller.generator.set_goal(*event.goal)
