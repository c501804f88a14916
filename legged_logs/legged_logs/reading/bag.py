"""Opens a bag of any kind: MCAP, SQLite or ROS 1, whole or as an interrupted recorder left it."""

import functools
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import zstandard
from rosbags.highlevel import AnyReader
from rosbags.interfaces import Connection
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from legged_logs.reading.parts import order_unindexed, readable_parts
from legged_model import Robot, load_robot
from legged_model.description.files import parse_xml, read_xml_text
from legged_model.errors import InputError, unknown

MAX_MESSAGE_BYTES = 100_000_000  # once decompressed


class Bag:
    """Times are the recorder's, in nanoseconds."""

    def __init__(self, path: Path, reader: AnyReader, folder: Path, notes: list[str]) -> None:
        self.path, self.reader, self.notes, self._folder = path, reader, notes, folder

    def topics(self, kind: str, name: str = "") -> list[str]:
        """Those that carry a type, and whose names end in `name`."""
        found = {c.topic for c in self.reader.connections if c.msgtype == kind and c.msgcount}
        return sorted(topic for topic in found if not name or f"/{topic}".endswith(f"/{name}"))

    def choose(self, kind: str, usual: str, asked: str | None, option: str) -> str:
        """The topic that the user asked for, or else the obvious one."""
        topics = self.topics(kind)
        if not topics:
            raise InputError(f"{self.path} has no {kind} messages; record the topic {usual} too")
        if asked is not None:
            for topic in topics:
                if topic.strip("/") == asked.strip("/"):
                    return topic
            raise unknown(option, asked, topics)
        likely = self.topics(kind, usual) or topics
        if len(likely) > 1:
            raise InputError(f"{self.path} has {', '.join(likely)}; choose one with {option}")
        return likely[0]

    def beside(self, topic: str, kind: str, name: str) -> str | None:
        """The topic called `name` in the nearest namespace round `topic`: the same robot's."""
        around = [
            each
            for each in self.topics(kind, name)
            if topic.lstrip("/").startswith(each.removesuffix(name).lstrip("/"))
        ]
        return max(around, key=len, default=None)

    def packed(
        self, topics: Collection[str | None], start: int | None = None, stop: int | None = None
    ) -> Iterator[tuple[Connection, int, bytes]]:
        """The messages of those topics in order of time, still as bytes."""
        connections = [each for each in self.reader.connections if each.topic in topics]
        if connections:
            with (
                _blamed_on(self.path),
                closing(self.reader.messages(connections, start, stop)) as m,
            ):
                for connection, time, data in m:
                    # rosbag2 can compress each message. CDR itself begins with a zero.
                    is_compressed = self.reader.is2 and data[:4] == zstandard.FRAME_HEADER
                    yield connection, time, _decompressed(data) if is_compressed else data

    def unpack(self, connection: Connection, data: bytes) -> Any:
        """One of those, as an object with the message's fields."""
        with _blamed_on(self.path):
            return self.reader.deserialize(data, connection.msgtype)

    def as_ros2(self, connection: Connection, data: bytes) -> bytes:
        """A message of a standard type, packed as ROS 2 packs it."""
        if self.reader.is2:
            return bytes(data)
        with _blamed_on(self.path):
            return bytes(_standard_types().ros1_to_cdr(data, connection.msgtype))

    def first(self, topic: str | None) -> Any:
        """None if there is none."""
        return next((self.unpack(each, data) for each, _, data in self.packed([topic])), None)

    def save_description(self, topic: str, folder: Path) -> Path:
        """Of the robot that `topic` belongs to."""
        message = self.first(self.beside(topic, "std_msgs/msg/String", "robot_description"))
        if message is None:
            raise InputError(f"{self.path} has no robot_description; add --robot ROBOT")
        # Expanding xacro would run expressions from a file that may be a stranger's.
        file = folder / "robot_description.urdf"
        file.write_text(message.data, encoding="utf-8")
        root = parse_xml(read_xml_text(file), Path(self.path, "robot_description"))
        if any(element.tag.startswith("xacro:") for element in root.iter()):
            raise InputError(f"the description in {self.path} is xacro; add --robot ROBOT")
        return file

    def robot(self, given: str | None, topic: str) -> Robot:
        """The given robot, or else the one that is described beside `topic`."""
        if given is not None:
            return load_robot(given)
        file = self.save_description(topic, self._folder)
        try:
            return load_robot(file)
        except InputError as error:
            cause = str(error).replace(str(file), "robot_description")
            raise InputError(f"{self.path}: {cause}; or add --robot ROBOT") from None


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    """`path` is a rosbag2 folder, one of its files, or a ROS 1 bag."""
    if not path.exists():
        raise InputError(f"{path} does not exist; give a bag's folder or file")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="legged-bag-")))
        notes: list[str] = []
        with _blamed_on(path):
            whole = path.parent if path.name == "metadata.yaml" else path
            parts = readable_parts(whole, folder, notes)
            # Bags from before Iron hold no definitions; the sensors' have not changed since.
            reader = AnyReader(parts, default_typestore=_standard_types())
            order_unindexed(stack.enter_context(reader))
        yield Bag(path, reader, folder, notes)


def _decompressed(data: bytes) -> bytes:
    if zstandard.frame_content_size(data) > MAX_MESSAGE_BYTES:
        raise InputError(f"a message is over the limit of {MAX_MESSAGE_BYTES / 1e6:g} MB")
    return zstandard.decompress(data, MAX_MESSAGE_BYTES)


@functools.cache
def _standard_types() -> Typestore:
    return get_typestore(Stores.ROS2_HUMBLE)


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # damage comes out of the decoders as almost any kind of error
        cause = " ".join(str(error).split())[:300] or type(error).__name__
        raise InputError(
            f"cannot read the bag {path}: {cause.rstrip('.')}. If it is damaged, try "
            "`ros2 bag reindex`, `mcap recover` or `rosbag reindex` on a copy"
        ) from None
