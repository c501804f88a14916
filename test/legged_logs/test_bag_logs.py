import dataclasses
import resource
import shutil

import mcap.reader
import mcap.writer
import pytest
import yaml
import zstandard
from live_agreement import live_agreement
from log_samples import RECORDED, analysed, facts, trot
from rosbags import rosbag1, rosbag2
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from legged_bench.trials import logs as figures
from legged_logs.analysis import tallies
from legged_logs.output.summary import summary
from legged_logs.reading.bag import open_bag
from legged_logs.reading.bag_log import IMU, JOINTS
from legged_logs.recording.bag_writer import BagWriter
from legged_logs.replay.playhead import Playhead, programme_of
from legged_model.errors import InputError

STRING = "std_msgs/msg/String"


def foreign_bag(
    path,
    robot,
    readings,
    topics=(("/base_imu", "/joint_states"),),
    description=None,
    compression=None,
):
    """As the library writes it: ROS 1, SQLite or MCAP, by the suffix."""
    is_old = path.suffix == ".bag"
    types = get_typestore(Stores.ROS1_NOETIC if is_old else Stores.ROS2_HUMBLE)
    pack = types.serialize_ros1 if is_old else types.serialize_cdr
    plugin = rosbag2.StoragePlugin["SQLITE3" if path.suffix == ".sqlite" else "MCAP"]
    bag = rosbag1.Writer(path) if is_old else rosbag2.Writer(path, version=8, storage_plugin=plugin)
    if compression:
        bag.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    with bag:
        if description:
            topic = bag.add_connection("/robot_description", STRING, typestore=types)
            bag.write(topic, 0, pack(types.types[STRING](description), STRING))
        for names in topics:
            pair = [bag.add_connection(n, k, typestore=types) for n, k in zip(names, (IMU, JOINTS))]
            for each in readings:
                for topic, message in zip(pair, figures.sensor_messages(types, robot, each)):
                    bag.write(topic, round(each.time * 1e9), pack(message, topic.msgtype))
    return path


@pytest.fixture(scope="module")
def second():
    robot, readings, _ = trot()
    return robot, [dataclasses.replace(each, time=each.time + 100) for each in readings[:250]]


def test_a_recording_of_the_first_release_opens_and_agrees_with_its_live_states():
    found = facts(RECORDED)
    assert (found["robot"], found["gait"], found["fell"]) == ("quadruped", "trot", False)
    agreement = live_agreement(RECORDED)
    assert agreement.contacts > 0.9 and agreement.travel < 0.05
    assert agreement.zmp < 0.03 and agreement.capture_point < 0.03


@pytest.mark.parametrize("kind", ["bag", "sqlite", "chunked"])
def test_every_kind_of_bag_gives_what_the_sensors_themselves_give(kind, second, tmp_path):
    expected = summary(analysed(*second))
    found = facts(foreign_bag(tmp_path / f"run.{kind}", *second), "--robot", "quadruped")
    assert found["steps"] == expected["steps"] >= 6
    assert found["distance"] == pytest.approx(expected["distance"], abs=1e-4)


def test_a_ros_1_bag_is_played_as_ros_2_from_the_place_sought(second, tmp_path):
    with open_bag(foreign_bag(tmp_path / "run.bag", *second)) as bag:
        messages = Playhead(bag, programme_of(bag, None, None)).seek(0.5)
    data = [data for topic, _, data in messages if topic == "/joint_states"][-1]
    joints = get_typestore(Stores.ROS2_JAZZY).deserialize_cdr(data, JOINTS)
    assert joints.position.tolist() == second[1][125].joint_positions.tolist()


def test_two_robots_in_a_bag_need_a_choice(second, tmp_path):
    topics = [(f"/{name}/imu/data", f"/{name}/joint_states") for name in "ab"]
    path = foreign_bag(tmp_path / "two", second[0], second[1][:20], topics)
    with pytest.raises(InputError, match="/a/imu/data, /b/imu/data; choose one with --imu-topic"):
        facts(path, "--robot", "quadruped")
    assert facts(path, "--robot", "quadruped", "--imu-topic", "b/imu/data")["readings"] == 20
    with pytest.raises(InputError, match="no robot_description; add --robot"):
        facts(path, "--imu-topic", "b/imu/data")
    with pytest.raises(InputError, match="lacks the joints"):
        facts(path, "--robot", "biped", "--imu-topic", "b/imu/data")


def test_xacro_in_a_bag_is_not_run(second, tmp_path):
    text = '<robot name="r"><xacro:property name="x" value="${1 / 0}"/></robot>'
    with pytest.raises(InputError, match="is xacro"):
        facts(foreign_bag(tmp_path / "run", second[0], second[1][:5], description=text))


def test_a_file_cut_short_with_no_metadata_is_read_as_far_as_it_goes(tmp_path):
    whole = next(RECORDED.glob("*.mcap")).read_bytes()
    (tmp_path / "run_0.mcap").write_bytes(whole[: len(whole) * 2 // 3])
    found = facts(tmp_path)
    assert 0.9 < found["duration"] < facts(RECORDED)["duration"]
    assert "cut short" in found["notes"][0]


def test_a_file_with_no_index_is_read_in_the_order_of_its_times(second, tmp_path):
    """As rosbag2 writes on the wall clock: several of one topic, then several of the next."""
    whole = foreign_bag(tmp_path / "whole", *second)
    with next(whole.glob("*.mcap")).open("rb") as old, (tmp_path / "run.mcap").open("wb") as new:
        reader, writer = mcap.reader.make_reader(old), mcap.writer.Writer(new, use_chunking=False)
        writer.start("ros2")
        known = reader.get_summary()
        for each in known.schemas.values():
            writer.register_schema(each.name, each.encoding, each.data)
        for each in known.channels.values():
            writer.register_channel(each.topic, "cdr", each.schema_id)
        messages = [message for _, _, message in reader.iter_messages()]
        for each in sorted(messages, key=lambda m: (m.log_time // 200_000_000, m.channel_id)):
            writer.add_message(each.channel_id, each.log_time, each.data, each.log_time)
        writer.finish()
    expected, found = (facts(bag, "--robot", "quadruped") for bag in (whole, tmp_path / "run.mcap"))
    assert found["readings"] == 250 and found["distance"] == pytest.approx(
        expected["distance"], abs=1e-3
    )


def split_bag(folder, robot, readings, suffix):
    """Three parts of 80 readings, with no metadata."""
    folder.mkdir()
    for n in range(3):
        part = foreign_bag(folder.parent / f"{n}{suffix}", robot, readings[80 * n : 80 * n + 80])
        (file,) = set(part.iterdir()) - {part / "metadata.yaml"}
        yield file.rename(folder / f"run_{n}{file.suffix}")


def compressed(file, share=1.0):
    data = zstandard.compress(file.read_bytes())
    (target := file.with_name(f"{file.name}.zstd")).write_bytes(data[: int(share * len(data))])
    return target


@pytest.mark.parametrize("suffix", [".chunked", ".sqlite"])
def test_a_killed_recorder_that_splits_and_compresses_loses_no_whole_part(suffix, second, tmp_path):
    folder = tmp_path / "run"
    done, half_done, plain = split_bag(folder, *second, suffix)
    alone = compressed(done)
    done.unlink()
    compressed(half_done, 0.5)
    plain.with_stem("run_3").touch()
    found = facts(folder, "--robot", "quadruped")
    assert found["readings"] == 240
    assert [note for note in found["notes"] if "run_3" in note]
    assert facts(alone, "--robot", "quadruped")["readings"] == 80


def test_metadata_that_lags_or_names_a_lost_part_hides_nothing(second, tmp_path):
    first, _, _ = split_bag(folder := tmp_path / "run", *second, ".chunked")
    shutil.copy(first, folder / "recovered.mcap")
    paths = "relative_file_paths: [run_0.mcap, run_7.mcap]"
    (folder / "metadata.yaml").write_text(f"rosbag2_bagfile_information: {{{paths}}}")
    found = facts(folder, "--robot", "quadruped")
    assert (found["readings"], found["notes"]) == (240, ["run_7.mcap is missing."])
    with open_bag(folder) as bag:
        assert bag.reader.message_count == 480


def test_a_compressed_file_is_read_as_far_as_it_goes_and_a_bomb_is_refused(tmp_path):
    file = shutil.copyfile(next(RECORDED.glob("*.mcap")), tmp_path / "run.mcap")
    assert 0.5 < facts(compressed(file, 0.8))["duration"] < facts(RECORDED)["duration"]
    file.write_bytes(bytes(50_000_000))
    with pytest.raises(InputError, match="expands past the limit"):
        facts(compressed(file))


def test_messages_that_are_compressed_one_by_one_need_no_metadata(second, tmp_path):
    path = foreign_bag(tmp_path / "run", *second, compression="MESSAGE")
    (path / "metadata.yaml").unlink()
    assert facts(path, "--robot", "quadruped")["readings"] == 250


@pytest.mark.parametrize(("release", "version", "qos"), [("humble", 8, str), ("jazzy", 9, list)])
def test_a_bag_is_in_the_version_that_the_release_reads(
    release, version, qos, tmp_path, monkeypatch
):
    monkeypatch.setenv("ROS_DISTRO", release)
    bag = BagWriter(tmp_path / "run", get_typestore(Stores.ROS2_JAZZY))
    bag.write(bag.add_topic("/words", STRING), 1, bytes(9))
    bag.close()
    (found,) = yaml.safe_load((tmp_path / "run" / "metadata.yaml").read_text()).values()
    offered = found["topics_with_message_count"][0]["topic_metadata"]["offered_qos_profiles"]
    assert found["version"] == version and isinstance(offered, qos)
    with AnyReader([tmp_path / "run"]) as reader:
        assert len(list(reader.messages())) == 1


def test_a_damaged_bag_is_refused(tmp_path):
    for name in ("a.mcap", "b.db3", "c.bag"):
        (tmp_path / name).write_bytes(b"not a bag" * 100)
        with pytest.raises(InputError, match="cannot read the bag"):
            facts(tmp_path / name, "--robot", "quadruped")
    copy = shutil.copytree(RECORDED, tmp_path / "copy")
    (copy / "metadata.yaml").write_text("rosbag2_bagfile_information: {version: 99}")
    found = facts(copy)
    assert found["steps"] == facts(RECORDED)["steps"] and "metadata.yaml" in found["notes"][0]


def test_other_tools_open_the_bag_after_each_commit_and_after_the_disk_fills(tmp_path):
    path = tmp_path / "run"
    bag = BagWriter(path, get_typestore(Stores.ROS2_JAZZY))
    topic, noise = bag.add_topic("/noise", STRING), next(RECORDED.glob("*.mcap")).read_bytes()

    def counts():
        with AnyReader([path]) as reader, (path / "run.mcap").open("rb") as file:
            plain = mcap.reader.NonSeekingReader(file).iter_messages()
            return len(list(reader.messages())), len(list(plain)), reader.message_count

    for number in (1, 2):
        bag.write(topic, 5 - number, noise[:30_000])
        bag.commit()
        assert counts() == (number,) * 3
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    bag.write(topic, 9, noise)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            bag.close()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert counts() == (2, 2, 2)


def test_a_long_log_is_thinned_and_keeps_its_worst_margin(second, monkeypatch):
    def overview():
        found = analysed(*second).overview
        return len(found.states), min(each[0] for each in found.lowest_margins if each[0] < 1)

    size, worst = overview()
    monkeypatch.setattr(tallies, "MOST_MOMENTS", 16)
    assert size > 100
    assert overview() == (pytest.approx(12, abs=4), worst)
