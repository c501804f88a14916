"""CHAMP's gait.yaml, joints.yaml and links.yaml as robot settings, in the ROS 1 or ROS 2 layout."""

import dataclasses
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from legged_model.description.files import read_xml_text
from legged_model.errors import InputError
from legged_model.files.yaml_file import number, read_yaml
from legged_model.settings.overrides import Knees, Overrides
from legged_model.settings.schema import (
    MAX_BYTES,
    Duration,
    Length,
    Offset,
    Schema,
    Speed,
    TurnRate,
)

FILES = ("gait", "joints", "links")
_KNEES: dict[str, Knees] = {">>": "backward", "><": "inward", "<<": "forward", "<>": "outward"}
_KEYS = {
    "foot_depth": "nominal_height",
    "step_height": "swing_height",
    "stance_duration": "stance_duration",
    "max_forward_speed": "max_linear_velocity_x",
    "max_sideways_speed": "max_linear_velocity_y",
    "max_turn_rate": "max_angular_velocity_z",
    "com_offset": "com_x_translation",
}
_Names = Annotated[tuple[str, ...], Field(min_length=3)]


class _EitherLayout(Schema):
    @classmethod
    def own_keys(cls, data: dict[Any, Any]) -> dict[Any, Any]:
        """Step down through the ROS 2 layout: node, `ros__parameters`, then `gait` or a map."""
        while len(data) == 1 and isinstance(inner := next(iter(data.values())), dict):
            data = inner
        return data


class _Gait(_EitherLayout):
    knee_orientation: Literal[">>", "><", "<<", "<>"] = ">>"
    pantograph_leg: bool = False
    odom_scaler: Annotated[float, number()] = 1.0
    max_linear_velocity_x: Speed | None = None
    max_linear_velocity_y: Speed | None = None
    max_angular_velocity_z: TurnRate | None = None
    com_x_translation: Offset = 0.0
    swing_height: Length | None = None
    stance_depth: Offset = 0.0
    stance_duration: Duration | None = None
    nominal_height: Length | None = None


class _Legs(_EitherLayout):
    base: str | None = None
    left_front: _Names
    right_front: _Names
    left_hind: _Names
    right_hind: _Names

    def chains(self) -> tuple[tuple[str, ...], ...]:
        return self.left_front, self.right_front, self.left_hind, self.right_hind


def is_champ(path: Path) -> bool:
    """Whether the path is CHAMP's folder or one of its files, by its name alone."""
    return path.is_dir() or path.name in [f"{name}.yaml" for name in FILES]


def with_champ(overrides: Overrides, path: Path) -> Overrides:
    """Fill in what `overrides` leaves open, from a config folder or one of its files."""
    files = _find_files(path)
    gait = read_yaml(files["gait"], _Gait, MAX_BYTES)
    joints, links = (read_yaml(files[n], _Legs, MAX_BYTES) for n in FILES[1:])
    if gait.pantograph_leg:
        raise InputError(
            f"{files['gait']}: pantograph_leg: a pantograph is a closed loop, and its knee would "
            "be commanded wrongly; convert the knee's angle in the driver and set this to false"
        )
    unused = [
        key for key in ("odom_scaler", "stance_depth")
        if getattr(gait, key) != _Gait.model_fields[key].default
    ]  # fmt: skip
    stated = {ours: getattr(gait, theirs) for ours, theirs in _KEYS.items()}
    return dataclasses.replace(
        overrides,
        feet=overrides.feet or tuple(chain[-1] for chain in links.chains()),
        leg_joints=tuple(chain[:3] for chain in joints.chains()),
        foot_depth=stated.pop("foot_depth"),
        knees=overrides.knees or _KNEES[gait.knee_orientation],
        preferences=dataclasses.replace(overrides.preferences, **stated),
        origins={ours: f"{files['gait']}: {theirs}" for ours, theirs in _KEYS.items()},
        notes=(
            *overrides.notes,
            *(f"CHAMP's {key} is not needed, and is ignored" for key in unused),
        ),
    )


def description_near(path: Path) -> Path:
    """The one URDF near CHAMP's files that has their joints: they do not name it themselves."""
    file = _find_files(path)["joints"]
    joint = read_yaml(file, _Legs, MAX_BYTES).left_front[0]
    for folder in list(file.resolve().parents)[:4]:
        near = [*folder.glob("*.urdf"), *folder.glob("urdf/*.urdf")]
        near += folder.glob("*_description/urdf/*.urdf")
        if found := [urdf for urdf in near if joint in read_xml_text(urdf)]:
            if len(found) == 1:
                return found[0]
            break
    raise InputError(
        f"{path} is a CHAMP configuration, which does not name its URDF; join them with "
        f"`legged inspect ROBOT.urdf --champ {path} --save robot.yaml`"
    )


def _find_files(path: Path) -> dict[str, Path]:
    """Side by side, or each in a folder of its own name as CHAMP's setup assistant writes them."""
    if not path.exists():
        raise InputError(f"no CHAMP configuration at {path}; give the folder with gait.yaml")
    folders = [path, path / "config"] if path.is_dir() else [path.parent, path.parent.parent]
    files = {}
    for name in FILES:
        places = [f / inner / f"{name}.yaml" for f in folders for inner in ("", name)]
        if (file := next(filter(Path.is_file, places), None)) is None:
            raise InputError(
                f"{folders[0]} has no {name}.yaml; give a URDF, xacro or settings file, or a "
                "folder with CHAMP's gait.yaml, joints.yaml and links.yaml"
            )
        files[name] = file
    return files
