"""Moves one servo at a time, slowly, and lets every one go limp at the end."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from legged_bringup.calibration.dialogue import say
from legged_drivers.bus import BusError
from legged_drivers.kinds import open_chain
from legged_drivers.servos.chain import COUNT, IDS, MIDDLE
from legged_model.robot import Robot
from legged_model.settings.wiring import pwm_servo
from legged_model.wiring import PwmServo

SPEED, PERIOD = 0.5, 0.02  # rad/s and s
USUAL_IDS = range(64)  # tried first at each baud rate, as all of them take five seconds


class Servos(ABC):
    """A servo is known by its `key`: its id or its channel. Angles are the servos' own."""

    key: str
    numbers: Sequence[int]  # those that there may be

    def __init__(self) -> None:
        self.held: dict[int, float] = {}  # the angle of each that is powered

    def hold(self, number: int) -> float:
        """Power it, and give its angle."""
        if number not in self.held:
            self.held[number] = math.nan  # so that an interruption releases it too
            self.held[number] = self._power(number)
        return self.held[number]

    def glide(self, number: int, angle: float) -> None:
        """To that angle, or to the end of its travel."""
        start, end = self.hold(number), float(np.clip(angle, *self.travel(number)))
        for step in np.linspace(start, end, 2 + int(abs(end - start) / SPEED / PERIOD))[1:]:
            self._move(number, step)
            time.sleep(PERIOD)
        self.held[number] = end

    def release(self) -> None:
        """All that are held."""
        try:
            self._release(list(self.held))
        except BusError as error:  # it may be why we are ending
            say(f"A servo may still be powered, so switch them off: {error}")
        self.held.clear()

    @abstractmethod
    def close(self) -> None:
        """Let go of the port."""

    @abstractmethod
    def travel(self, number: int) -> tuple[float, float]:
        """Its least and its greatest angle."""

    @abstractmethod
    def _power(self, number: int) -> float: ...

    @abstractmethod
    def _move(self, number: int, angle: float) -> None: ...

    @abstractmethod
    def _release(self, numbers: list[int]) -> None: ...


class SerialServos(Servos):
    """Scans the bus, at `baud` first and then at the maker's other rates."""

    key = "id"

    def __init__(self, kind: str, port: str, baud: int) -> None:
        super().__init__()
        self.chain = open_chain(kind, port, baud)
        tried = list(dict.fromkeys((baud, *self.chain.bauds)))
        for rate in tried:
            self.chain.port.close()
            self.chain = open_chain(kind, port, rate)
            print(f"Scanning {port} at {rate} baud...")
            if self.chain.scan(USUAL_IDS) or (rate == baud and self.chain.scan(IDS)):
                break
        else:
            cause = self.chain.why_silent(1) or "check their power, their cables and --driver"
            raise BusError(f"no servo answers on {port} at any of {tried} baud; {cause}")
        self.numbers = self.chain.scan(IDS)
        for servo in self.numbers:
            self.chain.setup(servo)
        self.chain.release(self.numbers)
        say(f"Found {len(self.numbers)} servos, with the ids {', '.join(map(str, self.numbers))}.")

    def close(self) -> None:
        self.chain.port.close()

    def travel(self, number: int) -> tuple[float, float]:
        lowest, highest, _ = self.chain.setup(number)
        return (lowest - MIDDLE) * COUNT, (highest - MIDDLE) * COUNT

    def _power(self, number: int) -> float:
        return self.chain.hold([number])[0]

    def _move(self, number: int, angle: float) -> None:
        self.chain.move({number: angle})

    def _release(self, numbers: list[int]) -> None:
        self.chain.release(numbers)


class PwmServos(Servos):
    """A channel that is powered jumps to the middle of its travel: nothing tells where it was."""

    key = "channel"

    def __init__(self, robot: Robot, joints: dict[str, dict[str, float]]) -> None:
        from legged_drivers.i2c.pca9685 import CHANNELS, PwmBoards

        super().__init__()
        self._known = {servo.channel: servo for servo in robot.wiring.pwm.values()}
        self._usual = pwm_servo(joints, "*", 0)
        boards = max([len(robot.joint_names) - 1, *self._known]) // CHANNELS + 1
        self._boards, self.numbers = PwmBoards(robot.wiring.bus, boards), range(boards * CHANNELS)
        self._boards.release(self.numbers)

    def close(self) -> None:
        self._boards.close()

    def travel(self, number: int) -> tuple[float, float]:
        return -self._servo(number).travel / 2, self._servo(number).travel / 2

    def _servo(self, number: int) -> PwmServo:
        return self._known.get(number, self._usual._replace(channel=number))

    def _power(self, number: int) -> float:
        self._move(number, 0.0)
        time.sleep(25 * PERIOD)  # for it to get there
        return 0.0

    def _move(self, number: int, angle: float) -> None:
        self._boards.move(self._servo(number), angle)

    def _release(self, numbers: list[int]) -> None:
        self._boards.release(numbers)
