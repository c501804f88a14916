"""A robot's joints on a chain of serial servos."""

import math
import time
from collections.abc import Mapping

import numpy as np

from legged_drivers.bus import Bus, BusError, Health, Reading
from legged_drivers.servos.chain import COUNT, IDS, MIDDLE, Reply, ServoChain, Silent
from legged_model.arrays import Array
from legged_model.errors import listed
from legged_model.robot import Robot

# A read with the heat and the voltage takes more of the line, so it waits for one of these.
STATUS_READS, STATUS_PERIOD = 6, 0.025  # and s
HEAT_MARGIN = 5  # °C under a servo's own limit, at which it would drop the robot
SLOWEST_TICK = 0.02  # s on the wire
HARMLESS = ("voltage",)  # a flag that a sagging battery raises while the servo works on


class ServoBus(Bus):
    """Raises `BusError` unless every servo of the settings file is there and can be driven."""

    def __init__(self, chain: ServoChain, robot: Robot) -> None:
        ids = robot.wiring.ids
        self.names = tuple(n for n in robot.joint_names if n in ids and n not in robot.external)
        self._chain, self._ids = chain, [ids[name] for name in self.names]
        self.labels = tuple(f"servo {servo}" for servo in self._ids)
        self._order, self._reads = list(self._ids), 0
        self._status_at = -math.inf
        self._health: dict[str, Health] = {}
        self._last_heat: dict[int, float] = {}
        try:
            self._check_servos(set(ids.values()))
            self._check_speed()
        except BusError:
            chain.port.close()
            raise

    def read(self) -> Reading:
        chain, corrupt, now = self._chain, self._chain.corrupt, time.monotonic()
        self._reads += 1
        if with_status := self._reads >= STATUS_READS or now > self._status_at + STATUS_PERIOD:
            self._reads, self._status_at = 0, now
        replies = chain.read(self._order, chain.status if with_status else chain.motion)
        if len(replies) < len(self._order):  # each waits for the one before it to answer
            self._order.append(silent := next(s for s in self._order if s not in replies))
            self._order.remove(silent)
        absent = (np.nan, np.nan)
        counts, speeds = np.array(
            [chain.decode_motion(replies[s].data) if s in replies else absent for s in self._ids]
        ).T
        for name, reply in zip(self.names, map(replies.get, self._ids)):
            if reply and with_status:
                self._health[name] = self._measured(reply)
            if reply and (reply.error or with_status) and name in self._health:
                self._health[name] = self._flagged(self._health[name], reply)
        return Reading((counts - MIDDLE) * COUNT, speeds, corrupt=chain.corrupt - corrupt)

    def engage(self) -> Array:
        return np.array(self._chain.hold(self._ids))

    def write(self, rows: Array) -> None:
        self._chain.move(dict(zip(self._ids, rows[0].tolist())))

    def release(self, names: tuple[str, ...]) -> None:
        self._chain.release(self._ids[self.names.index(name)] for name in names)

    def health(self) -> Mapping[str, Health]:
        return self._health

    def close(self) -> None:
        self._chain.port.close()

    def _measured(self, reply: Reply) -> Health:
        heat, voltage = self._chain.decode_status(reply.data)
        # The lower of two, so that one wild reading stops nothing.
        steady, self._last_heat[reply.id] = min(heat, self._last_heat.get(reply.id, heat)), heat
        hottest = self._chain.setup(reply.id).heat_limit - HEAT_MARGIN
        return Health(steady, hottest, voltage)

    def _flagged(self, health: Health, reply: Reply) -> Health:
        flags = self._chain.flags(reply)
        is_harmless = all(flag in HARMLESS for flag in flags)
        said = ", ".join(flags)
        return health._replace(warning=said) if is_harmless else health._replace(error=said)

    def _check_servos(self, known: set[int]) -> None:
        chain = self._chain
        for name, servo in zip(self.names, self._ids):
            try:
                chain.setup(servo)
            except Silent as error:
                found = chain.scan(IDS)
                where = f"on {chain.port.path} at {chain.port.baud} baud"
                if strangers := [str(each) for each in found if each not in known]:
                    fix = f"the settings lack the {listed('id', strangers)}, found on the bus"
                elif found:
                    fix = "check its cable, and that no other servo has taken its place"
                else:
                    fix = "nor does any other: check their power, the baud rate and the driver"
                raise BusError(
                    f"{name}: {error} {where}; {chain.why_silent(servo) or fix}"
                ) from None
            except BusError as error:
                raise BusError(f"{name}: {error}") from None

    def _check_speed(self) -> None:
        chain, count = self._chain, len(self._ids)
        size = count * (chain.overhead + chain.motion.size + chain.goal.size + 2)
        if (seconds := chain.port.wire_time(size)) > SLOWEST_TICK:
            raise BusError(
                f"at {chain.port.baud} baud, reading and writing {count} servos takes "
                f"{1e3 * seconds:.0f} ms; set them and `baud` to 1000000, with the maker's tool"
            )
