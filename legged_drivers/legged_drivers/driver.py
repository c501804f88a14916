"""Everything that the `driver` node does, without ROS, and the same for every bus.

The motors are *engaged* when `balance` begins to stand up, and never otherwise. A fault disengages
them: position servos then hold their last target, and torque motors are only damped.
"""

import contextlib
import math
from collections.abc import Callable

import numpy as np
import pinocchio as pin

from legged_balance.state import Diagnostic, Outcome
from legged_drivers.bus import Bus, BusError, Reading
from legged_drivers.faults import LEAST_TRIES, BusMonitor, Silence
from legged_drivers.limits import RISING_SPEEDS, CommandLimits
from legged_drivers.settings import DriverSettings
from legged_model.arrays import Array
from legged_model.robot import Robot

MOVING, AT_REST = (*RISING_SPEEDS, "active", "lying_down"), ("passive", "stopped")
NO_COMMAND = "no command comes from balance; it has died or stalled"
LONGEST_STALL = 0.25  # s past the watchdog, after which `balance` may not simply go on
LONGEST_STEP = 0.025  # s: more than this between two ticks is this process's own stall


class Driver:
    """Times are seconds on a steady clock. `read_imu` is that of an IMU beside the bus."""

    def __init__(
        self,
        robot: Robot,
        bus: Bus,
        settings: DriverSettings,
        read_imu: Callable[[], Array] | None = None,
    ) -> None:
        self._bus, self._settings, self._read_imu = bus, settings, read_imu
        self._indices = indices = np.array([robot.joint_names.index(name) for name in bus.names])
        self._direction, self._trim = robot.servo_direction[indices], robot.servo_trim[indices]
        self._limits = CommandLimits(robot, indices, bus.takes_torque)
        self._monitor = BusMonitor(bus, settings.bus_timeout)
        self._imu_silence = Silence(1, settings.bus_timeout)
        imu = robot.wiring.imu
        self._R_link_chip = pin.rpy.rpyToMatrix(*imu.rpy)
        self._imu_bias = np.array([imu.gyro_bias, imu.accelerometer_bias])
        self._can_rest = len(robot.legs) > 2  # a biped must hold its squat
        self._mode = ""  # of `balance`, once it is heard
        self._engaged = self._was_engaged = False
        self.holds = False  # position servos have been powered, and not let go since
        self._present = "the driver is starting"  # what is wrong now
        self._unheeded = ""  # the cause of a stop, until `balance` has stopped too
        self._last_stop = ""  # the same, until `reset`
        self._failed_writes = 0  # in a row
        self._quiet_for, self._ticked_at, self._written_at = 0.0, math.inf, -math.inf

    @property
    def fault(self) -> str:
        """Why `balance` must stop, and may not stand up; or nothing."""
        waiting = "" if self._mode else "the driver has not heard from balance yet"
        return self._unheeded or self._present or waiting

    @property
    def is_moving(self) -> bool:
        """Whether it follows a `balance` that is alive, and not yet at rest."""
        return self._engaged and self._mode in MOVING

    def tick(self, now: float) -> Reading:
        """Read, judge, and make the joints safe. Gives joint angles, and the IMU in its link."""
        seconds, self._ticked_at = min(max(now - self._ticked_at, 0.0), LONGEST_STEP), now
        try:
            reading = self._bus.read()
            self._present = self._monitor.check(now, reading) or self._bus.obstacle()
        except BusError as error:
            reading, self._present = Reading(), str(error)
        imu = self._sample_imu(now) if self._read_imu else reading.imu
        if self._present and self._engaged:
            self.stop(self._present)
        self._quiet_for = self._quiet_for + seconds if self._follows else 0.0
        if self._quiet_for > self._settings.command_timeout + LONGEST_STALL:
            if self._needs_commands:
                self.stop(NO_COMMAND)
            self._engaged = False
        if not self._engaged or self._is_starved:
            self._make_safe()
        return self._in_robot_terms(reading, imu)

    def follow_mode(self, mode: str) -> None:
        """Give it each mode that `balance` reports."""
        before, self._mode = self._mode, mode
        if self._settings.watch_only:
            return
        if mode in AT_REST:
            self._unheeded, self._last_stop = "", self._last_stop * (mode == "stopped")
            has_lain_down = mode == "passive" and before == "lying_down" and self._engaged
            if has_lain_down and self._can_rest and not self._bus.takes_torque:
                self.release()  # if it fails, the next `read` tells of it
        elif mode in RISING_SPEEDS and before in AT_REST:
            self._engage()
        elif not self._engaged:
            self.stop("the driver did not see the robot stand up")

    def command(self, rows: Array, now: float) -> None:
        """Finite rows of position, velocity, effort, kp and kd, for all of the robot's joints."""
        if not self._follows:
            return
        self._quiet_for, seconds = 0.0, now - self._written_at
        if seconds * self._bus.rate < 0.25:  # a flood would leave the line no time for reading
            return
        self._written_at, seconds = now, min(seconds, LONGEST_STEP)
        self._write(self._limits.apply(rows[:, self._indices], seconds, self._mode))

    def stop(self, cause: str) -> None:
        """Disengage, until the next `stand_up`."""
        self._engaged, self._quiet_for = False, 0.0
        self._unheeded, self._last_stop = self._unheeded or cause, self._last_stop or cause

    def release(self) -> Outcome:
        """Let position servos go limp, until the next `stand_up`."""
        if self.is_moving:
            return False, "the robot is not at rest; call lie_down or emergency_stop first"
        self._engaged = False
        try:
            self._bus.release(self._bus.names)
        except BusError as error:
            return False, str(error)
        self.holds = False
        return True, "the servos were told to go limp"

    def close(self) -> None:
        """Leave the joints safe."""
        self._engaged = False
        self._make_safe()
        self._bus.close()

    def diagnostics(self, now: float) -> list[Diagnostic]:
        """What an operator should know now."""
        if self.problem:
            state = Diagnostic("state", "error", self.problem)
        else:
            state = Diagnostic("state", "ok", "engaged" if self._engaged else "not engaged")
        return [state, *self._monitor.diagnostics(now)]

    @property
    def problem(self) -> str:
        """The cause of the last stop until `reset`, or else what is wrong now."""
        starved = self._is_starved and self._needs_commands
        return self._last_stop or self._present or (NO_COMMAND if starved else "")

    @property
    def _follows(self) -> bool:
        """A biped's squat is powered, so torque motors follow in every mode."""
        return self._engaged and (self._bus.takes_torque or self._mode in MOVING)

    @property
    def _needs_commands(self) -> bool:
        return self._mode in MOVING or (self._mode == "passive" and not self._can_rest)

    @property
    def _is_starved(self) -> bool:
        return self._quiet_for > self._settings.command_timeout

    def _engage(self) -> None:
        try:
            if self._present:
                raise BusError(self._present)
            self._limits.targets = self._direction * (self._bus.engage() - self._trim)
            self._engaged = self._was_engaged = True
            self.holds = not self._bus.takes_torque
            self._quiet_for, self._written_at = 0.0, self._ticked_at - 0.5 / self._bus.rate
        except BusError as error:
            self.stop(str(error))

    def _make_safe(self) -> None:
        bus = self._bus
        if self._settings.watch_only:
            return
        if not bus.takes_torque:
            with contextlib.suppress(BusError):
                bus.release(self._monitor.overheated)  # to hold would heat it further
        elif (self._was_engaged or bus.is_ours()) and not bus.obstacle():
            self._limits.damping[0] = self._limits.targets
            self._write(self._limits.damping)

    def _write(self, rows: Array) -> None:
        rows = rows.copy()
        rows[:3] *= self._direction
        rows[0] += self._trim
        try:
            self._bus.write(rows)
            self._failed_writes = 0
        except BusError as error:
            self._failed_writes += 1
            if self._failed_writes >= LEAST_TRIES:
                self.stop(str(error))

    def _sample_imu(self, now: float) -> Array | None:
        assert self._read_imu
        try:
            sample = self._read_imu()
        except BusError as error:
            if self._imu_silence.update(now, False):
                self._present = self._present or str(error)
            return None
        self._imu_silence.update(now, True)
        return sample

    def _in_robot_terms(self, reading: Reading, imu: Array | None) -> Reading:
        if imu is not None:
            imu = ((imu.reshape(2, 3) - self._imu_bias) @ self._R_link_chip.T).ravel()
        if reading.positions is None:
            return Reading(imu=imu)
        sign = self._direction
        rates = (None if row is None else sign * row for row in reading[1:3])
        return Reading(sign * (reading.positions - self._trim), next(rates), next(rates), imu)
