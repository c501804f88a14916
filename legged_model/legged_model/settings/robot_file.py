"""The robot settings file, in which any guess can be overridden."""

import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, ValidationError, field_validator

from legged_model.arrays import Vector3
from legged_model.description.built_in import BUILT_IN_ROBOTS, built_in_file
from legged_model.errors import InputError
from legged_model.files.packages import find_resource
from legged_model.files.yaml_file import first_fault, number, read_yaml
from legged_model.numerics.vectors import unit
from legged_model.robot import Preferences
from legged_model.settings.champ import with_champ
from legged_model.settings.overrides import Knees, Overrides
from legged_model.settings.schema import (
    MAX_BYTES,
    NOT_NEGATIVE,
    POSITIVE,
    Duration,
    Length,
    Offset,
    Schema,
    Speed,
    TurnRate,
)
from legged_model.settings.wiring import BusSection, ImuSection, ServoKeys, numbered, pwm_servo
from legged_model.wiring import BusWiring, ImuWiring, Wiring

VERSION = 1
_AS_WRITTEN = ("srdf_pose", "feet", "foot_radius", "sole", "imu_link", "height", "knees", "stance")
Angle = Annotated[float, Field(gt=-1e3, lt=1e3), number("rad")]
Component = Annotated[float, Field(gt=-1e3, lt=1e3), number()]
Direction = tuple[Component, Component, Component]


class _Joint(ServoKeys):
    external: bool | None = None
    lower: Angle | None = None
    upper: Angle | None = None
    effort: Annotated[float, POSITIVE, number("N m")] | None = None
    velocity: Annotated[float, POSITIVE, number("rad/s")] | None = None
    kp: Annotated[float, POSITIVE, number("N m/rad")] | None = None
    kd: Annotated[float, NOT_NEGATIVE, number("N m s/rad")] | None = None
    max_kp: Annotated[float, POSITIVE, number("N m/rad")] | None = None
    max_kd: Annotated[float, POSITIVE, number("N m s/rad")] | None = None
    motor_constant: Annotated[float, POSITIVE, number("N m/√W")] | None = None
    spring_stiffness: Annotated[float, NOT_NEGATIVE, number("N m/rad")] | None = None
    spring_reference: Angle | None = None
    trim: Annotated[float, Field(ge=-2 * np.pi, le=2 * np.pi), number("rad")] | None = None
    direction: Annotated[float, number()] | None = None

    @field_validator("direction")
    @classmethod
    def _is_a_sign(cls, value: float) -> float:
        if abs(value) != 1:
            raise ValueError(f"must be 1 or -1, not {value}")
        return value


class _Gait(Schema):
    step_height: Length | None = None
    stance_duration: Duration | None = None
    max_forward_speed: Speed | None = None
    max_sideways_speed: Speed | None = None
    max_turn_rate: TurnRate | None = None
    com_offset: Offset = 0.0
    servo_mode: Literal["auto", "dynamic", "kinematic"] = "auto"


class _File(Schema):
    version: int
    description: str
    xacro_args: dict[str, bool | int | float | str] = Field(default_factory=dict)
    srdf: str | None = None
    srdf_pose: str | None = None
    champ: str | None = None
    feet: tuple[str, ...] = ()
    foot_radius: Length | None = None
    sole: tuple[Length, Length] | None = None
    forward: Direction | None = None
    up: Direction | None = None
    imu_link: str | None = None
    height: Length | None = None
    knees: Knees | None = None
    stance: dict[str, Angle] = Field(default_factory=dict)
    joints: dict[str, _Joint] = Field(default_factory=dict)
    gait: _Gait = Field(default_factory=_Gait)
    rest: dict[str, Angle] = Field(default_factory=dict)
    bus: BusSection = Field(default_factory=BusSection)
    imu: ImuSection = Field(default_factory=ImuSection)

    @classmethod
    def own_keys(cls, data: dict[Any, Any]) -> dict[Any, Any]:
        if str(data.get("version", VERSION)) != str(VERSION):
            raise ValueError(
                f"the file has version {data['version']}, and this release reads version "
                f"{VERSION}; upgrade legged, or write it again with `legged inspect --save`"
            )
        return data


def read_overrides(path: Path) -> Overrides:
    """Paths in the file are relative to it."""
    return _overrides(read_yaml(path, _File, MAX_BYTES), path)


def changed_overrides(path: Path, is_settings: bool, changes: Mapping[str, str]) -> Overrides:
    """Of a settings file or a description, with values for keys such as `joints.knee.effort`."""
    data: dict[str, Any] = {"version": VERSION, "description": str(path)}
    if is_settings:
        data = read_yaml(path, _File, MAX_BYTES).model_dump(exclude_unset=True)
    for key, value in changes.items():
        first, *inner = key.split(".", 1)
        inner = inner[0].rsplit(".", 1) if inner and first == "joints" else inner
        *sections, last = first, *inner
        place = data
        for section in sections:
            if not isinstance(place.get(section), dict):
                place[section] = {}
            place = place[section]
        place[last] = value
    try:
        return _overrides(_File.model_validate(data), path)
    except ValidationError as error:
        raise InputError(f"robot.{first_fault(error, _File)[1]}") from None


def _overrides(file: _File, path: Path) -> Overrides:
    joints = {name: joint.model_dump(exclude_none=True) for name, joint in file.joints.items()}
    overrides = Overrides(
        description=_file("description", file.description, path),
        arguments={
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in file.xacro_args.items()
        },
        srdf=None if file.srdf is None else _file("srdf", file.srdf, path),
        forward=_unit("forward", file.forward, path),
        up=_unit("up", file.up, path),
        joints=joints,
        wiring=_wiring(file, joints, path),
        preferences=Preferences(**file.gait.model_dump()),
        settings_file=path,
        **{key: getattr(file, key) for key in _AS_WRITTEN},
    )
    if file.champ is None:
        return overrides
    merged = with_champ(overrides, path.parent / Path(file.champ).expanduser())
    own = file.gait.model_dump(exclude_unset=True)
    preferences = dataclasses.replace(merged.preferences, **own)
    origins = {key: origin for key, origin in merged.origins.items() if key not in own}
    return dataclasses.replace(merged, preferences=preferences, origins=origins)


def _wiring(file: _File, joints: dict[str, dict[str, Any]], path: Path) -> Wiring:
    try:
        ids, channels = numbered(joints, "id"), numbered(joints, "channel")
        pwm = {name: pwm_servo(joints, name, channel) for name, channel in channels.items()}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    bus, imu = (section.model_dump(exclude_none=True) for section in (file.bus, file.imu))
    return Wiring(BusWiring(**bus), ImuWiring(**imu), ids, pwm, file.rest)


def _file(key: str, name: str, settings: Path) -> Path:
    if key == "description" and name in BUILT_IN_ROBOTS:
        return built_in_file(name)
    found = find_resource(os.path.expanduser(name), settings.parent)  # noqa: PTH111 - it can't raise
    if found is None:
        raise InputError(f"{settings}: {key}: no file {name!r}; give a path relative to this file")
    return found


def _unit(key: str, direction: tuple[float, ...] | None, path: Path) -> Vector3 | None:
    if direction is None:
        return None
    if np.linalg.norm(direction) < 1e-6:
        raise InputError(f"{path}: {key}: has no length; give a direction such as [1, 0, 0]")
    return unit(np.array(direction))
