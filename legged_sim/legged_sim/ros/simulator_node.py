"""The `simulator` node: a robot in MuJoCo, or played back, for the controller's nodes to drive."""

import time
from collections.abc import Callable
from typing import Any, cast

from rclpy.serialization import deserialize_message
from std_srvs.srv import Trigger

from legged_balance.ros.commands import command_of
from legged_balance.signals import Actuation, JointCommand
from legged_gait.generator import PLAN_PERIOD
from legged_gait.plan import GaitPlan
from legged_gait.ros.plan_message import plan_of
from legged_model.errors import InputError, check_known
from legged_model.terrain import Terrain
from legged_msgs import msg
from legged_msgs.srv import Push, SetTerrain
from legged_ros.conversions import seconds_of, stamp_of, xyz_of
from legged_ros.interlock import COMMANDS, PLANS, SENSORS, Interlock
from legged_ros.node import NEWEST, RobotNode, run_node
from legged_sim.common.perception import Drift
from legged_sim.conditions import TICK, Conditions
from legged_sim.ros.elevation import ElevationOutput
from legged_sim.ros.lockstep import Lockstep
from legged_sim.ros.outputs import SensorOutput, WorldOutput
from legged_sim.ros.scans import ScanOutput
from legged_sim.ros.settings import PaceSettings, SimulatorOptions
from legged_sim.scenes import SCENES, load_terrain
from legged_sim.simulator import make_simulator

TICKS_A_REPORT = round(PLAN_PERIOD / TICK)  # every node pays for each message on /clock
TICKS_A_FIX = 4 * TICKS_A_REPORT  # of map to odom, which drifts slowly
# s by which a fix is dated ahead beside a lidar, as AMCL's is: TF then places a scan at once.
FIX_LIFE = 3 * TICKS_A_FIX * TICK
RESTART_PATIENCE = 10.0  # s for `balance` to answer
SLOW_START = 20.0  # s, after which we say whom we are waiting for


class SimulatorNode(RobotNode):
    """Steps a `Simulator`: it publishes the sensors, and takes the commands."""

    def __init__(self) -> None:
        super().__init__("simulator")
        self._options = options = self.declare_settings(SimulatorOptions)
        self._conditions = conditions = self.declare_settings(Conditions)
        options.check_drift(conditions.drift)
        self._set_pace(self.declare_settings(PaceSettings, self._set_pace))
        # With the controller's topics, so that the world stands still while that is held.
        self._interlock = Interlock(self, (*SENSORS, *COMMANDS, *PLANS), enabled=True)
        self._interlock.start()
        owns_clock = bool(self.get_parameter("use_sim_time").value)
        self._sensors, self._world = SensorOutput(self), WorldOutput(self, owns_clock)
        self._scans = ScanOutput(self) if options.lidar else None
        self._maps = ElevationOutput(self, conditions) if conditions.mapper == "elevation" else None
        played_back = options.sim == "kinematic"
        driven = not played_back and options.actuation != "none"
        self._lockstep = Lockstep(options.lockstep, driven, driven or played_back)
        self._load(options.terrain, options.seed)
        # To TF and to many drivers, a stamp of zero means no stamp.
        self._epoch, self._ticks = 1.0 if owns_clock else float(round(self.clock_time())), 0
        self._start()

        if played_back:
            self.listen(msg.GaitPlan, "gait/plan", self._on_plan, NEWEST)
        else:
            self.listen(msg.JointCommand, "joint_command", self._on_command, NEWEST)
        self._states = self.keep_newest(msg.BalanceState, "balance/state")
        self._restart_balance = self.create_client(Trigger, "balance/restart")
        self._serve(Push, "push", lambda request: self._simulator.push(xyz_of(request.delta_v)))
        self._serve(Trigger, "sim/reset", self._reset)
        self._serve(SetTerrain, "sim/set_terrain", self._set_terrain)
        self.every(TICK, self._run)
        self.claim_priority()

    def _set_pace(self, settings: PaceSettings) -> None:
        self._pace = settings

    def _serve(self, kind: type, name: str, act: Callable[[Any], None]) -> None:
        def answer(request: object, response: Any) -> Any:
            try:
                act(request)
                response.success = True
            except InputError as error:
                response.message = str(error)
            return response

        self.create_service(kind, name, answer)

    def _load(self, name: str, seed: int) -> None:
        terrain, options = load_terrain(name, self.robot, seed), self._options
        actuation = cast(Actuation, options.actuation)
        self._simulator = make_simulator(
            options.sim, self.robot, terrain, self._conditions, seed, actuation, world=options.world
        )
        told = terrain if self._conditions.mapper == "exact" else Terrain(terrain.name)
        self._world.terrain(told, self._simulator.terrain)
        self._drift = Drift(self._conditions.drift, seed)
        if self._maps:
            self._maps.look_at(self._simulator.terrain, seed)
        if self._scans:
            self._scans.look_at(self._simulator.terrain, seed)

    def _set_terrain(self, request: SetTerrain.Request) -> None:
        check_known("terrain", request.terrain, SCENES)  # a service must read no file
        self._load(request.terrain, request.seed)
        self._reset(request)

    def _reset(self, _: object) -> None:
        """The robot jumps, so its controller must start afresh before it reads a sensor."""
        self._simulator.reset()
        self._held_until = time.monotonic()
        if self._restart_balance.service_is_ready():
            self._held_until += RESTART_PATIENCE
            self._restart_balance.call_async(Trigger.Request()).add_done_callback(self._release)

    def _release(self, _: object) -> None:
        self._held_until = min(self._held_until, time.monotonic())

    def _start(self) -> None:
        self._command: JointCommand | None = None
        self._plan: GaitPlan | None = None
        self._lockstep.restart()
        self._world.forget_truths()
        if self._maps:
            self._maps.restart()
        self._ticks += TICKS_A_REPORT - self._ticks % TICKS_A_REPORT
        self._start_time, self._started_wall = self._time, time.monotonic()
        self._held_until = 0.0
        self._sense()

    @property
    def _time(self) -> float:
        return self._epoch + self._ticks * TICK

    def _on_command(self, message: msg.JointCommand) -> None:
        answered = seconds_of(message.header.stamp)
        if 0 < answered < self._start_time - TICK / 2:
            return
        self._command = command_of(message, self.robot)
        self._lockstep.heard_command(answered)
        if message.has_plan:
            self._lockstep.heard_plan(seconds_of(message.plan_stamp))
        if self._options.lockstep:
            self._run()

    def _on_plan(self, message: msg.GaitPlan) -> None:
        if seconds_of(message.origin_stamp) > self._start_time - TICK / 2:
            plan = plan_of(message, self.robot)
            self._lockstep.heard_plan(plan.time)
            self._plan = plan.shifted(self._reading.time - self._time)
            self._run()

    def _run(self) -> None:
        if not self._interlock.was_clear:
            return
        wall = time.monotonic()
        if self._held_until:
            if wall >= self._held_until:
                self._start()
        elif self._lockstep.take_turn(wall, self._pace.real_time_factor):
            self._simulator.advance(self._command, self._plan)
            self._command, self._ticks = None, self._ticks + 1
            self._sense()
        elif self._lockstep.should_repeat(wall):
            self._publish()
            if self._time == self._start_time and wall > self._started_wall + SLOW_START:
                self._started_wall = wall
                self.warn(f"waiting for {self._lockstep.awaited(wall)}", "a first start compiles")

    def _sense(self) -> None:
        self._reading = reading = self._simulator.sense()
        whole = reading.joint_positions is not None or not self._conditions.joint_feedback
        whole = whole and reading.angular_velocity is not None and self._simulator.controller_runs
        self._lockstep.sent(self._time, time.monotonic(), whole)
        self._publish()
        if self._scans and self._interlock.was_clear:  # while the controller works on its answer
            self._scans.tick(self._simulator, self._ticks, stamp_of(self._time))
        if self._maps and self._interlock.was_clear:
            self._maps.tick(self._simulator, stamp_of(self._time))

    def _publish(self) -> None:
        if not self._interlock.is_clear():
            return
        stamp = stamp_of(self._time)
        is_fix_due = self._ticks % TICKS_A_FIX == TICKS_A_REPORT - 1
        is_report_due = self._ticks % TICKS_A_REPORT == 0
        if is_report_due or self._options.truth_every_tick:  # before the sensors start a tick
            self._world.truth(self._simulator.truth(), stamp)
        if self._simulator.controller_runs:  # or it would answer
            torques = (
                self._simulator.truth().tick_torques if self._options.sim == "mujoco" else None
            )
            self._sensors.send(self._reading, stamp, torques)
        if is_report_due:
            self._world.clock(stamp)
        elif self._options.localiser and self._states and is_fix_due:
            state = deserialize_message(self._states.pop(), msg.BalanceState)
            self._world.localise(state, FIX_LIFE if self._scans else 0.0, self._drift)


if __name__ == "__main__":
    run_node(SimulatorNode)
