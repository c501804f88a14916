"""The one error that bad input raises."""

from collections.abc import Collection, Iterable


class InputError(ValueError):
    """Raised when a file, a setting or an argument is wrong.

    The message names the cause and the fix, and is fit to be shown as it is.
    """


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a name that is not among the valid ones."""
    return InputError(f"unknown {kind} {name!r}; valid: {', '.join(valid)}")


def check_known(kind: str, name: object, valid: Collection[str]) -> None:
    """Raise `unknown` unless the name is among the valid ones."""
    if name not in valid:
        raise unknown(kind, name, valid)


def listed(kind: str, names: Iterable[str]) -> str:
    """For messages: "link a" or "links a, b"."""
    names = list(names)
    return f"{kind}{'s' if len(names) > 1 else ''} {', '.join(names)}"


def apart(*values: float) -> list[str]:
    """For messages: short numbers, yet with the digits that tell different ones apart."""
    for digits in range(2, 18):
        texts = [f"{each:.{min(digits + len(f'{abs(each):.0f}'), 17)}g}" for each in values]
        if len(set(texts)) >= len(set(values)):
            break
    return texts
