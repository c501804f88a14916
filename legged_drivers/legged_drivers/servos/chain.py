"""What Dynamixel and Feetech servos have in common: registers by id, on a half-duplex line."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from legged_drivers.bus import BusError
from legged_drivers.servos.port import Port

COUNTS, MIDDLE = 4096, 2048  # in a turn; the middle count is the servo angle zero
COUNT = math.tau / COUNTS  # rad
IDS = range(253)
TRIES = 3
PATIENT_LATENCY = 0.1  # s, where an answer is expected and nothing is moving yet
USUAL_HEAT_LIMIT = 70  # °C


class Block(NamedTuple):
    """Registers that are read or written together."""

    address: int
    size: int


class Reply(NamedTuple):
    """One servo's status packet."""

    id: int
    error: int  # the maker's flags
    data: bytes


class Setup(NamedTuple):
    """What a servo keeps in its EEPROM."""

    lowest: int  # the counts that it accepts as a goal
    highest: int
    heat_limit: int  # °C at which it turns itself off


class ServoChain(ABC):
    """A maker's file gives the packets, through its SDK, and says where the registers are."""

    bauds: tuple[int, ...]  # the commonest first
    overhead: int  # bytes of a status packet beside its data
    eeprom: Block  # for `decode_setup`
    torque: Block
    goal: Block
    motion: Block  # for `decode_motion`
    status: Block  # `motion` and more, for `decode_status`

    def __init__(self, port: str, baud: int) -> None:
        self.port = Port(port, baud)
        self.corrupt = 0  # packets so far
        self._setups: dict[int, Setup] = {}

    @abstractmethod
    def request(self, ids: Sequence[int], block: Block) -> None:
        """Send a read to one servo, or a synchronous read to several."""

    @abstractmethod
    def receive(self) -> Reply | bool:
        """The next status packet; or True for a corrupt one, and False for none."""

    @abstractmethod
    def send(self, block: Block, packed: list[int]) -> None:
        """A synchronous write. `packed` has each id, followed by its bytes."""

    @abstractmethod
    def decode_setup(self, servo: int, data: bytes) -> Setup:
        """Raises `BusError` for a servo that this can't drive."""

    @abstractmethod
    def decode_motion(self, data: bytes) -> tuple[int, float]:
        """The count, and the speed in rad/s."""

    @abstractmethod
    def decode_status(self, data: bytes) -> tuple[float, float]:
        """The temperature in °C, and the voltage."""

    @abstractmethod
    def flags(self, reply: Reply) -> list[str]:
        """The names of the errors that the servo reports."""

    @abstractmethod
    def unramped(self, count: int) -> tuple[Block, bytes]:
        """This goal, together with the registers that turn the servo's own ramps off."""

    def why_silent(self, servo: int) -> str:
        """A cause that is particular to the maker, if one is found."""
        return ""

    def read(self, ids: Sequence[int], block: Block) -> dict[int, Reply]:
        """Of those that answer in time."""
        replies = {}
        with self.port.exchange():
            self.request(ids, block)
            self.port.setPacketTimeout((self.overhead + block.size + 1) * (len(ids) + 1))
            for _ in ids:
                if (reply := self.receive()) is False:
                    break
                if reply is True:
                    self.corrupt += 1
                elif reply.id in ids and len(reply.data) == block.size:
                    replies[reply.id] = reply
        return replies

    def write(self, block: Block, values: Mapping[int, int | bytes]) -> None:
        """By id. No servo answers it."""
        packed: list[int] = []
        for servo, value in values.items():
            data = value if isinstance(value, bytes) else value.to_bytes(block.size, "little")
            packed += (servo, *data)
        if packed:
            with self.port.exchange():
                self.send(block, packed)

    def ask(self, servo: int, block: Block) -> bytes:
        """One servo's registers, with patience. Raises `BusError` if they don't come."""
        usual, self.port.latency, corrupt = self.port.latency, PATIENT_LATENCY, self.corrupt
        try:
            for _ in range(TRIES):
                if reply := self.read([servo], block).get(servo):
                    return reply.data
        finally:
            self.port.latency = usual
        if self.corrupt > corrupt:
            raise BusError(
                f"servo {servo} answers with corrupt packets; two servos may share that id, "
                "or the baud rate is wrong, or the line is noisy"
            )
        raise Silent(f"servo {servo} does not answer")

    def scan(self, ids: Iterable[int] = IDS) -> list[int]:
        """The ids at which anything answers, even with a corrupt packet."""
        found = []
        for servo in ids:
            corrupt = self.corrupt
            if self.read([servo], self.torque) or self.corrupt > corrupt:
                found.append(servo)
        return found

    def setup(self, servo: int) -> Setup:
        """Checks the servo when it is first asked for, and raises `BusError` if it will not do."""
        if servo not in self._setups:
            data = self.ask(servo, self.eeprom)
            if all(self._answers_twice(servo) for _ in range(TRIES)):
                raise BusError(f"two servos share the id {servo}; give one of them another")
            lowest, highest, heat = self.decode_setup(servo, data)
            ends = (lowest, min(highest, COUNTS - 1)) if lowest < highest else (0, COUNTS - 1)
            self._setups[servo] = Setup(*ends, heat or USUAL_HEAT_LIMIT)
        return self._setups[servo]

    def angle(self, servo: int) -> float:
        """Where it is now, in rad."""
        return (self.decode_motion(self.ask(servo, self.motion))[0] - MIDDLE) * COUNT

    def hold(self, ids: Sequence[int]) -> list[float]:
        """Turn the torque on, but only once each goal is seen to be where its servo is."""
        replies = self._read_all(ids, self.motion)
        counts = {servo: self.decode_motion(replies[servo].data)[0] for servo in ids}
        for servo, count in counts.items():
            lowest, highest, _ = self.setup(servo)
            if not lowest <= count <= highest:
                raise BusError(
                    f"servo {servo} is at count {count}, outside its own limits of {lowest} to "
                    f"{highest}; move it by hand"
                )
        block = self.unramped(0)[0]
        self.write(block, {servo: self.unramped(count)[1] for servo, count in counts.items()})
        self._confirm(self.goal, counts, "its goal")
        self.write(self.torque, on := dict.fromkeys(ids, 1))
        self._confirm(self.torque, on, "its torque on")
        return [(count - MIDDLE) * COUNT for count in counts.values()]

    def move(self, angles: Mapping[int, float]) -> None:
        """By id, in rad. Each is kept within its servo's own limits."""
        goals = {}
        for servo, angle in angles.items():
            lowest, highest, _ = self.setup(servo)
            goals[servo] = min(max(MIDDLE + round(angle / COUNT), lowest), highest)
        self.write(self.goal, goals)

    def release(self, ids: Iterable[int]) -> None:
        """Turn the torque off. It is said twice, since nothing answers it."""
        for off in [dict.fromkeys(ids, 0)] * 2:
            self.write(self.torque, off)

    def _read_all(self, ids: Sequence[int], block: Block) -> dict[int, Reply]:
        replies: dict[int, Reply] = {}
        for _ in range(TRIES):
            replies |= self.read([servo for servo in ids if servo not in replies], block)
            if len(replies) == len(ids):
                return replies
        raise Silent(f"servo {min(set(ids) - set(replies))} does not answer")

    def _confirm(self, block: Block, values: Mapping[int, int], what: str) -> None:
        for servo, reply in self._read_all(list(values), block).items():
            if int.from_bytes(reply.data, "little") != values[servo]:
                raise BusError(f"servo {servo} did not take {what}; switch it off and on")

    def _answers_twice(self, servo: int) -> bool:
        """Two with different return delays answer in turn, and not over each other."""
        self.ask(servo, self.torque)
        with self.port.exchange():
            self.port.setPacketTimeout(self.overhead)
            return self.receive() is not False


class Silent(BusError):
    """A servo gave no answer at all."""
