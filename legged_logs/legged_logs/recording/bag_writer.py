"""A rosbag2 folder with one MCAP file, which other tools can open after every `commit`.

The library's own `Writer` holds up to a megabyte back, and describes the bag only on closing.
"""

import copy
import math
import os
from pathlib import Path
from typing import Any, cast

import yaml
from rosbags import interfaces
from rosbags.interfaces import Connection, Qos, QosTime
from rosbags.rosbag2 import CompressionMode
from rosbags.rosbag2.metadata import dump_qos_v8, dump_qos_v9
from rosbags.rosbag2.storage_mcap import McapWriter
from rosbags.typesys.store import Typestore

from legged_logs.recording.destination import make_folder
from legged_logs.recording.sealed_file import SealedFile
from legged_model.files.writing import replacing
from legged_ros.release import is_before

CLOCK_JUMP = 100_000_000  # ns backwards
FOR_EVER = QosTime(9223372036, 854775807)
DEPTH = 10
DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


class BagWriter:
    """A full disk raises `OSError`, and leaves the bag as it was at the last commit."""

    def __init__(self, path: Path, types: Typestore) -> None:
        make_folder(path)
        self._path, self._types = path, types
        # Of rosbag2's metadata. Releases before Jazzy can't read its QoS as version 9 has it.
        self._version = 8 if is_before("jazzy") else 9
        self._storage = McapWriter(path, CompressionMode.STORAGE)
        self._storage.bio.close()
        self._file = SealedFile(self._storage.path)
        self._storage.bio = cast(Any, self._file)
        self._topics: dict[int, dict[str, Any]] = {}
        self._first, self._last, self._shift = math.inf, -1, 0
        self.commit()

    def add_topic(
        self, name: str, kind: str, reliable: bool = True, latched: bool = False
    ) -> Connection:
        """`kind` must be among the `types` by now."""
        qos = [_qos(reliable, latched)]
        text, _ = self._types.generate_msgdef(kind, ros_version=2)
        definition = interfaces.MessageDefinition(interfaces.MessageDefinitionFormat.MSG, text)
        digest, extra = self._types.hash_rihs01(kind), interfaces.ConnectionExtRosbag2("cdr", qos)
        topic = Connection(len(self._topics) + 1, name, kind, definition, digest, 0, extra, self)
        if all(each["type"] != kind for each in self._topics.values()):
            self._storage.add_msgtype(topic)
        offered = dump_qos_v8(qos) if self._version == 8 else dump_qos_v9(qos)
        self._storage.add_connection(topic, offered if isinstance(offered, str) else _yaml(offered))
        self._topics[topic.id] = {
            "name": name,
            "type": kind,
            "serialization_format": "cdr",
            "offered_qos_profiles": offered,
            "type_description_hash": digest,
        }
        return topic

    def write(self, topic: Connection, time: int, data: bytes) -> None:
        """Times are made to rise, in nanoseconds, so that readers keep the order of arrival."""
        if time + self._shift < self._last - CLOCK_JUMP:
            self._shift = self._last - time
        self._last = max(time + self._shift, self._last + 1)
        self._first = min(self._first, self._last)
        self._storage.write(topic, self._last, data)

    def commit(self) -> None:
        """Put all that was written on the disk."""
        if self._storage.chunk.msgs:
            self._storage.close_chunk()
        self._file.commit()
        with replacing(self._path / "metadata.yaml") as draft:
            draft.write_text(_yaml({"rosbag2_bagfile_information": self._metadata()}), "utf-8")

    def close(self) -> None:
        """Adds the index, which makes seeking quick."""
        try:
            self.commit()
            self._storage.close(self._version, _yaml(self._metadata()))
        finally:
            self.abandon()

    def abandon(self) -> None:
        """Leave the bag as it was at the last commit."""
        self._file.abandon()

    def _metadata(self) -> dict[str, Any]:
        counts, name = self._storage.channel_stats, self._storage.path.name
        start = int(min(self._first, max(self._last, 0)))
        extent = {
            "starting_time": {"nanoseconds_since_epoch": start},
            "duration": {"nanoseconds": max(self._last - start, 0)},
            "message_count": sum(counts.values()),
        }
        return {
            "version": self._version,
            "storage_identifier": "mcap",
            **extent,
            "topics_with_message_count": [
                {"topic_metadata": topic, "message_count": counts[number]}
                for number, topic in self._topics.items()
            ],
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [name],
            "files": [{"path": name, **copy.deepcopy(extent)}],
            "custom_data": None,
            "ros_distro": os.environ.get("ROS_DISTRO", "rosbags"),
        }


def _qos(reliable: bool, latched: bool) -> Qos:
    return Qos(
        history=interfaces.QosHistory.KEEP_LAST,
        depth=DEPTH,
        reliability=interfaces.QosReliability["RELIABLE" if reliable else "BEST_EFFORT"],
        durability=interfaces.QosDurability["TRANSIENT_LOCAL" if latched else "VOLATILE"],
        deadline=FOR_EVER,
        lifespan=FOR_EVER,
        liveliness=interfaces.QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=FOR_EVER,
        avoid_ros_namespace_conventions=False,
    )


def _yaml(value: object) -> str:
    return str(yaml.dump(value, Dumper=DUMPER, sort_keys=False))
