"""Questions at the terminal. The end of the input interrupts them, as Ctrl-C does."""

import math
import textwrap
from collections.abc import Collection

WIDTH = 90


def say(text: str) -> None:
    """A paragraph."""
    print("\n" + textwrap.fill(text, WIDTH, break_long_words=False, break_on_hyphens=False))


def ask(question: str, default: str = "") -> str:
    """Gives `default` for a bare Enter."""
    try:
        return input(f"{question}{f' [{default}]' if default else ''} ").strip() or default
    except EOFError:
        raise KeyboardInterrupt from None


def wait(instruction: str) -> None:
    """Until Enter."""
    say(instruction)
    ask("Press Enter to go on.")


def choose(question: str, answers: Collection[str], default: str = "") -> str:
    """Asks until it gets one of `answers`, in either case."""
    by_lower = {answer.lower(): answer for answer in answers}
    while (answer := ask(question, default).lower()) not in by_lower:
        print(f"Answer one of: {', '.join(answers)}.")
    return by_lower[answer]


def ask_number(question: str, low: float, high: float, default: str = "") -> float | None:
    """Asks until it gets one within the bounds. None for a bare Enter, if there is no default."""
    while answer := ask(question, default):
        try:
            number = float(answer.replace(",", ".").removesuffix("°"))
        except ValueError:
            number = math.nan
        if low <= number <= high:
            return number
        print(f"Answer a number from {low:g} to {high:g}.")
    return None
