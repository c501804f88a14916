"""Streams of sensor readings, from CSV files and bags."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from legged_logs.reading.csv_log import CsvLog
from legged_logs.reading.log import Log
from legged_model.errors import InputError

BAG_SUFFIXES = (".mcap", ".db3", ".bag", ".zstd", ".yaml")


@contextmanager
def open_log(
    path: Path, robot: str | None, imu_topic: str | None = None, joints_topic: str | None = None
) -> Iterator[Log]:
    """`robot` may be None for a bag that carries the description."""
    if path.is_dir() or path.suffix.lower() in BAG_SUFFIXES:
        from legged_logs.reading.bag import open_bag
        from legged_logs.reading.bag_log import BagLog

        with open_bag(path) as bag:
            yield BagLog(bag, robot, imu_topic, joints_topic)
    elif not path.is_file():
        raise InputError(f"{path} is not a file or a folder; give a CSV file or a bag")
    elif robot is None:
        raise InputError(f"{path} does not say which robot it is of; add --robot ROBOT")
    else:
        yield CsvLog(path, robot)
