"""What a sweep varies, and the values that it takes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from legged_model.errors import InputError

MOST_RUNS = 10_000
NUMBER = re.compile(r"[-+]?([0-9]{1,20}\.?[0-9]{0,20}|\.[0-9]{1,20})([eE][-+]?[0-9]{1,2})?")


@dataclass(frozen=True)
class Axis:
    """One thing that is varied. Its values are text, as on the command line."""

    name: str
    values: tuple[str, ...]

    @property
    def is_numeric(self) -> bool:
        """Whether every value is a number."""
        return all(map(NUMBER.fullmatch, self.values))

    @property
    def samples(self) -> tuple[str, ...]:
        """Values that stand for all: the least and the greatest number, or each word."""
        if not self.is_numeric:
            return self.values
        return tuple({extreme(self.values, key=float): None for extreme in (min, max)})


def read_axis(name: str, text: str) -> Axis:
    """`text` has commas between its items, and each is a value or START:STOP:STEP."""
    values: dict[str, None] = {}
    for item in text.split(","):
        for value in _expanded(name, item.strip()):
            values[value] = None
        check_size(len(values))
    return Axis(name, tuple(values))


def check_size(runs: int) -> None:
    """Raises `InputError` for more than a sweep may have."""
    if runs > MOST_RUNS:
        raise InputError(f"a sweep has {MOST_RUNS} runs at most, not {runs}; take fewer values")


def _expanded(name: str, item: str) -> Iterator[str]:
    """A range includes STOP if a step lands on it. Decimals add up exactly, and floats do not."""
    parts = item.split(":")
    if not item:
        raise InputError(f"a value of {name} is empty; write them as in {name}=1,2,3")
    if len(parts) == 1 or not all(map(NUMBER.fullmatch, parts)):
        yield item
        return
    if len(parts) != 3:
        raise InputError(f"a range of {name} is written START:STOP:STEP, not {item}")
    start, stop, step = map(Decimal, parts)
    if not step or (stop - start) / step < 0:
        raise InputError(f"steps of {parts[2]} do not take {name} from {parts[0]} to {parts[1]}")
    check_size(count := int((stop - start) / step) + 1)
    yield from (f"{(start + number * step).normalize():f}" for number in range(count))
