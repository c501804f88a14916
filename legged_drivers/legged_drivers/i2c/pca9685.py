"""Hobby servos on PCA9685 boards. They report nothing, and jump to their first pulse."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

import numpy as np
from adafruit_pca9685 import PCA9685

from legged_balance.modes.descent import resting_pose
from legged_drivers.bus import Bus, BusError, Reading
from legged_drivers.i2c.port import claim, open_i2c, talking_to
from legged_model.arrays import Array
from legged_model.robot import Robot
from legged_model.wiring import I2C_PORT, BusWiring, PwmServo

RATE = 50.0  # Hz
CHANNELS, STEPS = 16, 4096  # of a board, and of a period
OFF = (0, STEPS)  # the steps at which a pulse begins and ends: none
ASLEEP = 0x10  # in MODE1, as after power-on


class PwmBoards:
    """`count` boards at consecutive addresses. Pulses that are already running go on."""

    def __init__(self, wiring: BusWiring, count: int) -> None:
        self._wiring, self._port = wiring, wiring.port or I2C_PORT
        self._claim, self._i2c = claim(self._port), open_i2c(self._port)
        try:
            self._boards = [self._open(board) for board in range(count)]
        except BusError:
            self.close()
            raise

    def angle(self, servo: PwmServo) -> float | None:
        """The servo angle that its pulse asks for, in rad; None if it has no pulse."""
        board, channel = divmod(servo.channel, CHANNELS)
        with self._talking(board):
            begins, ends = self._boards[board].pwm_regs[channel]
        if ends >= STEPS or ends <= begins:
            return None
        share = ((ends - begins) * self._step_us - servo.min_pulse_us) / _span(servo)
        return float((share - 0.5) * servo.travel)

    def move(self, servo: PwmServo, angle: float) -> None:
        """The pulse stays within the servo's range."""
        share = min(max(0.5 + angle / servo.travel, 0.0), 1.0)
        steps = round((servo.min_pulse_us + share * _span(servo)) / self._step_us)
        self._set(servo.channel, (0, steps))

    def release(self, channels: Iterable[int]) -> None:
        """With no pulse an analogue servo goes limp. Some digital ones hold on."""
        for channel in channels:
            self._set(channel, OFF)

    def check(self) -> None:
        """Raises `BusError` if a board is gone, or has lost its power; it is then set up anew."""
        for board, chip in enumerate(self._boards):
            with self._talking(board):
                was_reset = chip.mode1_reg & ASLEEP or abs(chip.frequency - RATE) > 1
            if was_reset:
                self._boards[board] = self._open(board)
                raise BusError("a PCA9685 has restarted, so its power failed; check its supply")

    def close(self) -> None:
        self._claim.close()

    def _set(self, channel: int, steps: tuple[int, int]) -> None:
        with self._talking(channel // CHANNELS):
            self._boards[channel // CHANNELS].pwm_regs[channel % CHANNELS] = steps

    def _open(self, board: int) -> PCA9685:
        address, clock = self._wiring.address + board, self._wiring.oscillator
        with self._talking(board):
            chip = PCA9685(self._i2c, address=address, reference_clock_speed=clock)
            chip.mode1_reg = 0x20  # auto-increment, which the library has just turned off
            if abs(chip.frequency - RATE) > 1:  # old pulses would change their length, and move
                for channel in range(CHANNELS):
                    chip.pwm_regs[channel] = OFF
                chip.frequency = RATE
            self._step_us = 1e6 / chip.frequency / STEPS
        return chip

    def _talking(self, board: int) -> AbstractContextManager[None]:
        return talking_to("PCA9685", self._wiring.address + board, self._port)


class PwmBus(Bus):
    """A servo with no pulse yet is taken to be in the resting pose."""

    rate, has_feedback = RATE, False

    def __init__(self, robot: Robot) -> None:
        pwm = robot.wiring.pwm
        self.names = tuple(n for n in robot.joint_names if n in pwm and n not in robot.external)
        self._servos = [pwm[name] for name in self.names]
        self.labels = tuple(f"channel {servo.channel}" for servo in self._servos)
        resting = dict(zip(robot.joint_names, robot.to_servo_angles(resting_pose(robot))))
        self._resting = [resting[name] for name in self.names]
        last = max(servo.channel for servo in self._servos)
        self._boards = PwmBoards(robot.wiring.bus, last // CHANNELS + 1)

    def read(self) -> Reading:
        self._boards.check()
        return Reading()

    def engage(self) -> Array:
        angles = map(self._boards.angle, self._servos)
        return np.array([rest if now is None else now for now, rest in zip(angles, self._resting)])

    def write(self, rows: Array) -> None:
        for servo, angle in zip(self._servos, rows[0].tolist()):
            self._boards.move(servo, angle)

    def release(self, names: tuple[str, ...]) -> None:
        self._boards.release(self._servos[self.names.index(name)].channel for name in names)

    def close(self) -> None:
        self._boards.close()


def _span(servo: PwmServo) -> float:
    return servo.max_pulse_us - servo.min_pulse_us
