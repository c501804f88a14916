"""What a CSV file's header means: which column holds what, and in which unit."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from legged_model.arrays import GRAVITY
from legged_model.errors import InputError, check_known, listed
from legged_model.robot import Robot

DEGREE = math.pi / 180
SECONDS = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "μs": 1e-6, "ns": 1e-9}
ANGLES = {"rad": 1.0, "deg": DEGREE, "°": DEGREE}
RATES = {f"{name}/s": factor for name, factor in ANGLES.items()}
ACCELERATIONS = {"m/s^2": 1.0, "m/s²": 1.0, "m/s2": 1.0, "g": GRAVITY}
TORQUES = {**dict.fromkeys(("nm", "n·m", "n.m", "n*m", "n-m", "n"), 1.0), "mnm": 1e-3}
TIME_NAMES = ("time", "timestamp", "stamp", "t")
IMU_NAMES = (("gyro", "angular_velocity", RATES), ("accel", "linear_acceleration", ACCELERATIONS))
UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]\s*$")


@dataclass(frozen=True)
class Column:
    """`place` counts from 0."""

    place: int
    title: str
    factor: float  # to SI units


@dataclass(frozen=True)
class Layout:
    """`columns` are the time, gyro, accelerometer, positions, velocities, torques, contacts."""

    columns: tuple[Column, ...]
    joints: tuple[str, ...]
    moving: tuple[str, ...]  # those of `joints` that have a velocity
    loaded: tuple[str, ...]  # and those that have a torque
    has_contacts: bool


def plain(title: str) -> str:
    """Without its unit, its case and its punctuation."""
    return "_".join(re.findall(r"[^\W_]+", UNIT.sub("", title).casefold()))


def is_header(cells: Sequence[str]) -> bool:
    """A title may well have the word "time" in it, so it takes two columns of a sensor."""
    return sum(plain(cell).endswith(("_x", "_y", "_z", "_position")) for cell in cells) > 1


def with_units(titles: Sequence[str], cells: Sequence[str]) -> list[str] | None:
    """The titles with the units of the row beneath them, if that is a row of units."""
    units = [cell.strip(" ()[]") for cell in cells] + [""] * len(titles)
    known = SECONDS | ANGLES | RATES | ACCELERATIONS | TORQUES
    if not any(
        unit.casefold() in known or cell[:1] in ("(", "[") for unit, cell in zip(units, cells)
    ):
        return None
    return [f"{title} [{unit}]" if unit else title for title, unit in zip(titles, units)]


def find_layout(titles: Sequence[str], robot: Robot) -> Layout:
    """Raises `InputError` if a column is missing, is repeated, or has an unknown unit."""
    places: dict[str, list[int]] = {}
    for place, title in enumerate(titles):
        places.setdefault(plain(title), []).append(place)

    def column(names: Sequence[str], units: dict[str, float]) -> Column | None:
        found = next((places[plain(name)] for name in names if plain(name) in places), [])
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are called {titles[found[0]]!r}; keep one")
        return _column(found[0], titles[found[0]].strip(), units) if found else None

    needed = {"time": column(TIME_NAMES, SECONDS)}
    for short, long, units in IMU_NAMES:
        needed |= {f"{short}_{x}": column((f"{short}_{x}", f"{long}_{x}"), units) for x in "xyz"}
    positions = {n: c for n in robot.joint_names if (c := column([f"{n}.position"], ANGLES))}
    missing = [name for name, found in needed.items() if found is None]
    missing += [f"{n}.position" for leg in robot.legs for n in leg.joints if n not in positions]
    if missing:
        shown = listed("column", missing[:6]) + (" and more" if len(missing) > 6 else "")
        raise InputError(f"it lacks the {shown}; check the header, and that --robot is its robot")
    velocities = {n: c for n in positions if (c := column([f"{n}.velocity"], RATES))}
    torques = {n: c for n in positions if (c := column([f"{n}.torque", f"{n}.effort"], TORQUES))}
    contacts = [column((f"{leg.foot}.contact", f"{leg.name}.contact"), {}) for leg in robot.legs]
    has_contacts = all(contacts)
    columns = [*needed.values(), *positions.values(), *velocities.values(), *torques.values()]
    columns += contacts if has_contacts else []
    joints = (tuple(positions), tuple(velocities), tuple(torques))
    return Layout(tuple(filter(None, columns)), *joints, has_contacts)


def _column(place: int, title: str, units: dict[str, float]) -> Column:
    written = UNIT.search(title)
    if not written or not units:
        return Column(place, title, 1.0)
    unit = "".join(written[1].casefold().split())
    check_known(f"unit in the column {title!r}:", unit, units)
    return Column(place, title, units[unit])
