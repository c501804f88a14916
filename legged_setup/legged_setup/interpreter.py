"""How one of our modules is run as a program."""

import sys


def python_module(name: str) -> tuple[str, ...]:
    """The command. It runs on this Python, whatever the install."""
    # -P keeps a user's own yaml.py, in the current folder, from being imported.
    safe_path = ("-P",) if sys.version_info >= (3, 11) else ()
    return (sys.executable, *safe_path, "-m", name)
