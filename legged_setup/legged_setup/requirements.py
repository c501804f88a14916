"""Which libraries the installed packages ask of pip, and what to say when one is missing.

Each `package.xml` lists them as `<pip_depend>` under `<export>`, where rosdep does not look: some
have no rosdep key, and rosdep's pip keys fail on a system whose Python is externally managed.
"""

import importlib.metadata
import importlib.util
import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn
from xml.etree import ElementTree

from packaging.requirements import Requirement

BAD_INPUT = 2  # the exit status
INSTALL_COMMAND = "ros2 run legged_setup install"
BOUNDS = {"version_gte": ">=", "version_lt": "<"}  # REP-149's attributes


def installed_manifests() -> list[Path]:
    """Of our packages, in the sourced workspaces. A wheel or a checkout has none."""
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    found = [
        file for prefix in prefixes for file in Path(prefix).glob("share/legged_*/package.xml")
    ]
    return list({file.parent.name: file for file in reversed(found)}.values())  # overlays win


def requirements(manifests: Iterable[Path], extras: Collection[str] = ()) -> list[Requirement]:
    """What running needs. An entry with `extra` counts only if that names one of `extras`."""
    texts = {
        f"{entry.text}" + ",".join(BOUNDS[k] + v for k, v in entry.items() if k in BOUNDS)
        for manifest in manifests
        for entry in ElementTree.parse(manifest).iter("pip_depend")
        if "extra" not in entry.attrib or set(entry.attrib["extra"].split()) & set(extras)
    }
    return [Requirement(text) for text in sorted(texts)]


def is_met(requirement: Requirement) -> bool:
    try:
        version = importlib.metadata.version(requirement.name)
    except importlib.metadata.PackageNotFoundError:
        return False
    return requirement.specifier.contains(version, prereleases=True)


def require(module: str) -> None:
    """Fail now as importing it would later, in another process."""
    if importlib.util.find_spec(module) is None:
        raise ModuleNotFoundError(f"No module named {module!r}", name=module)


def advice(error: ImportError) -> str | None:
    """What to install, or None if no library is missing: the error is then a bug."""
    manifests = installed_manifests()
    if unmet := [str(each) for each in requirements(manifests) if not is_met(each)]:
        return f"{sys.executable} lacks {', '.join(unmet)}; install them with: {INSTALL_COMMAND}"
    if isinstance(error, ModuleNotFoundError) and error.name:
        fix = "rosdep install --from-paths src --ignore-src" if manifests else "pip install ."
        return f"{sys.executable} lacks {error.name}; install the dependencies with: {fix}"
    return None


@contextmanager
def missing_libraries_named() -> Iterator[None]:
    """Ends the program with one message if a library is missing or too old."""
    try:
        yield
    except ImportError as error:
        if (message := advice(error)) is None:
            raise
        refuse(message)


def refuse(message: str) -> NoReturn:
    """End with the message and its status, unless a launcher has processes to stop first."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        print(f"legged: {message}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    raise RuntimeError(f"legged: {message}") from None
