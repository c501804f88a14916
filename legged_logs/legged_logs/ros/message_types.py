"""Finds an installed message's class and its definition, by name."""

import importlib
import sys
from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from rosbags.interfaces import Nodetype
from rosbags.typesys import get_types_from_msg
from rosbags.typesys.store import Typestore


def message_class(kind: str) -> type:
    """`kind` is such as sensor_msgs/msg/Imu."""
    package, folder, name = kind.split("/")
    found: type = getattr(importlib.import_module(f"{package}.{folder}"), name)
    return found


def learn(types: Typestore, kind: str) -> None:
    """Add the definition of `kind` as it is installed here, and those of its fields."""
    if kind in types.fielddefs:
        return
    definitions = get_types_from_msg(_definition_file(kind).read_text(encoding="utf-8"), kind)
    for _, field in definitions[kind][1]:
        node, detail = field[1][0] if field[0] in (Nodetype.ARRAY, Nodetype.SEQUENCE) else field
        if node == Nodetype.NAME:
            learn(types, str(detail))
    types.register(definitions)


def _definition_file(kind: str) -> Path:
    package, _, name = kind.partition("/")
    share = Path(sys.prefix, "share", package)  # ROS from wheels, where nothing need be sourced
    if not share.is_dir():
        share = Path(get_package_share_directory(package))
    return share / f"{name}.msg"
