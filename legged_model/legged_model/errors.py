"""The one error that bad input raises."""

from collections.abc import Iterable


class InputError(ValueError):
    """Something that a user gave us is wrong. The message names the cause and the fix."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a name that is not among the valid ones."""
    return InputError(f"unknown {kind} {name!r}; valid: {', '.join(valid)}")
