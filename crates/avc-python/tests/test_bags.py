"""ROS bags, as the rosbags and mcap packages write them."""

import io
import json
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from PIL import Image
from rosbags import rosbag1
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

ROS2 = get_typestore(Stores.ROS2_HUMBLE)
START = 1_700_000_000 * 10**9
# Uneven, as a robot's camera is.
STAMPS = [START + 10**8 * frame + 10**7 * (frame % 3) for frame in range(12)]


def raw_pixels(frame, encoding):
    if encoding == "bgra8":
        return np.dstack([frame[..., ::-1], frame[..., :1]])
    if encoding == "yuv422_yuy2":
        luma, u, v = np.moveaxis(np.array(Image.fromarray(frame).convert("YCbCr"), float), 2, 0)
        chroma = np.where(np.arange(frame.shape[1]) % 2, v, u)
        return np.dstack([16 + luma * 219 / 255, 128 + (chroma - 128) * 224 / 255]).round()
    if encoding in ("nv12", "nv21"):
        packed = raw_pixels(frame, "yuv422_yuy2")
        chroma = packed[::2, :, 1].reshape(len(frame) // 2, -1, 2)[..., :: 1 if encoding == "nv12" else -1]
        return np.vstack([packed[..., 0], chroma.reshape(len(chroma), -1)])
    if encoding == "bgr16":
        return (257 * frame[..., ::-1].astype("<u2")).astype("<u2").copy().view(np.uint8)
    if encoding == "mono16":
        # Ten bits, as an infrared camera gives.
        return (4 * frame.mean(2)).astype("<u2").view(np.uint8)
    if encoding == "bayer_rggb8":
        return np.take_along_axis(frame, (np.indices(frame.shape[:2]) % 2).sum(0)[..., None], 2)
    return {"rgb8": frame, "bgr8": frame[..., ::-1], "mono8": frame.mean(2), "16UC1": frame[..., :2]}[
        encoding
    ]


def message(frame, encoding, stamp, store=ROS2):
    time = store.types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
    header = store.types["std_msgs/msg/Header"](*([] if store is ROS2 else [0]), time, "eye")
    if encoding in ("png", "jpeg"):
        file = io.BytesIO()
        Image.fromarray(frame).save(file, encoding, quality=95)
        data = np.frombuffer(file.getvalue(), np.uint8)
        return store.types["sensor_msgs/msg/CompressedImage"](
            header, f"rgb8; {encoding} compressed bgr8", data
        )
    pixels = raw_pixels(frame, encoding)
    # Each row ends in padding.
    rows = np.pad(pixels.astype(np.uint8).reshape(len(pixels), -1), [(0, 0), (0, 5)])
    return store.types["sensor_msgs/msg/Image"](
        header, *frame.shape[:2], encoding, 0, rows.shape[1], rows.ravel()
    )


def write_bag(
    folder, frames, encodings, stamps=STAMPS, storage="MCAP", compression="NONE", marks=(), start=START
):
    """It has a topic for each encoding. The recorder's clock ticks every 0.2 s."""
    writer = Writer(folder, version=9, storage_plugin=StoragePlugin[storage])
    writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    with writer as bag:
        if marks:
            topic = bag.add_connection("/avc/marks", "std_msgs/msg/String", typestore=ROS2)
        for frame, text in marks:
            own = ROS2.serialize_cdr(ROS2.types[topic.msgtype](text), topic.msgtype)
            bag.write(topic, start + 2 * 10**8 * frame - 1, own)
        for encoding in encodings:
            messages = [message(frame, encoding, stamp) for frame, stamp in zip(frames, stamps, strict=True)]
            kind = messages[0].__msgtype__
            topic = bag.add_connection(f"/camera/{encoding}", kind, typestore=ROS2)
            for index, own in enumerate(messages):
                bag.write(topic, start + 2 * 10**8 * index, ROS2.serialize_cdr(own, kind))
    return next(Path(folder).glob("*.[md]*[p3d]"))


def predicted(program, arguments):
    _, said = program(f"predict starter {arguments} --everyone --out table.csv --overwrite")
    return pd.read_csv("table.csv"), said


def test_each_encoding_gives_the_videos_estimates_at_the_messages_times(program, frames, video):
    expected, _ = predicted(program, video)
    tolerances = {
        "rgb8": 0,
        "bgr8": 0,
        "bgra8": 0,
        "png": 0,
        "jpeg": 0.05,
        "yuv422_yuy2": 0.05,
        "bayer_rggb8": 0.1,
        "mono8": 0.1,
        "mono16": 0.1,
        "bgr16": 0,
        "nv12": 0.05,
        "nv21": 0.05,
    }
    file = write_bag("bag", frames, tolerances)
    for encoding, tolerance in tolerances.items():
        found, said = predicted(program, f"{file} --topic camera/{encoding}")
        assert said == "" and (found.valence - expected.valence).abs().mean() <= tolerance, encoding
        np.testing.assert_allclose(found.time[::2], (np.array(STAMPS) - START) / 1e9, atol=1e-6)
        np.testing.assert_allclose(found.stamp[::2], np.array(STAMPS) / 1e9, atol=1e-6, rtol=0)
    assert "choose one with --topic" in program("predict starter bag", fails=True)[1]
    assert "but on `/camera/bayer_rggb8`" in program("live --model starter bag --topic /ear", fails=True)[1]


def test_extract_live_and_annotate_read_a_bags_folder(program, frames):
    write_bag("study/talk", frames, ["jpeg", "16UC1"])
    lines = [
        json.loads(line)
        for line in program("live --model starter study/talk --every-frame --json")[0].splitlines()
    ]
    assert [line["time"] for line in lines[:3]] == [0, 0.11, 0.22] and lines[0]["stamp"] == START / 1e9
    Path("labels.csv").write_text("file,subject,start,end,arousal,valence\ntalk,p,0,0.5,0,0\n")
    program("extract --extractor mesh study --labels labels.csv --out data")
    assert np.load("data/features/talk_0-0.5.npy").shape == (5, 50)
    program("predict starter study --everyone --out tables --annotate shown")
    assert Path("tables/talk.csv").exists() and Path("shown/talk.mp4").exists()


def test_empty_stamps_give_way_to_the_recorders_clock(program, frames):
    found, said = predicted(program, write_bag("bag", frames, ["jpeg"], [0] * 12))
    assert "those of the recorder" in said and list(found.time[:6:2]) == [0, 0.2, 0.4]


def write_mcap(name, frames, compression):
    """ROS 1 messages, each in a chunk with a checksum."""
    ros1 = get_typestore(Stores.ROS1_NOETIC)
    with open(name, "wb") as file:
        writer = McapWriter(file, compression=compression, chunk_size=1)
        writer.start()
        topic = writer.register_channel(
            "/eye", "ros1", writer.register_schema("sensor_msgs/Image", "ros1msg", b"")
        )
        for frame, stamp in zip(frames, STAMPS, strict=True):
            own = message(frame, "bgr8", stamp, ros1)
            writer.add_message(topic, stamp, bytes(ros1.serialize_ros1(own, own.__msgtype__)), stamp)
        writer.finish()


@pytest.mark.parametrize("compression", list(CompressionType))
def test_a_cut_off_ros_1_recording_fails_after_what_it_has(program, frames, compression):
    write_mcap("whole.mcap", frames, compression)
    whole, _ = predicted(program, "whole.mcap")
    stored = Path("whole.mcap").read_bytes()
    Path("cut.mcap").write_bytes(stored[: len(stored) * 5 // 8])
    lines, said = program("live cut.mcap --model starter --every-frame --json", fails=True)
    assert "cut.mcap is cut off, so only 7 frames were read" in said
    assert len(lines.splitlines()) == 7 and len(whole) == 24
    assert "is cut off" in program("predict starter cut.mcap --out cut.csv", fails=True)[1]
    Path("cut.mcap").write_text("no recording at all")
    assert "no MCAP file" in program("predict starter cut.mcap --out cut.csv", fails=True)[1]


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
@pytest.mark.parametrize("compression", ["NONE", "FILE", "MESSAGE"])
def test_each_container_and_compression_gives_the_same_table(program, frames, storage, compression):
    expected, _ = predicted(program, write_bag("plain", frames, ["rgb8"]))
    file = write_bag("bag", frames, ["rgb8"], storage=storage, compression=compression)
    before = set(Path("bag").iterdir())
    for name in ["bag", file]:
        found, said = predicted(program, name)
        assert said == "" and found.equals(expected)
    assert set(Path("bag").iterdir()) == before
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    assert "cut off" in program("predict starter bag", fails=True)[1]


@pytest.mark.parametrize("compression", [None, "BZ2", "LZ4"])
def test_ros_1_bags_are_read_and_a_killed_recorders_is_cut_off(program, frames, compression):
    expected, _ = predicted(program, write_bag("plain", frames, ["rgb8"]))
    ros1 = get_typestore(Stores.ROS1_NOETIC)
    writer = rosbag1.Writer("old.bag")
    if compression:
        writer.set_compression(writer.CompressionFormat[compression])
    with writer:
        topic = writer.add_connection("/eye", "sensor_msgs/msg/Image", typestore=ros1)
        for frame, stamp in zip(frames, STAMPS, strict=True):
            writer.write(
                topic, stamp, ros1.serialize_ros1(message(frame, "rgb8", stamp, ros1), topic.msgtype)
            )
    assert predicted(program, "old.bag")[0].equals(expected)
    stored = Path("old.bag").read_bytes()
    Path("old.bag.active").write_bytes(stored[: len(stored) * 2 // 3])
    lines, said = program("live old.bag.active --model starter --every-frame --json", fails=True)
    assert "is cut off" in said and 3 <= len(lines.splitlines()) < 12


def test_parts_are_one_recording_with_or_without_their_list(program, frames):
    expected, _ = predicted(program, write_bag("plain", frames, ["rgb8"]))
    first = write_bag("first", frames[:6], ["rgb8"], STAMPS[:6], compression="FILE")
    second = write_bag("second", frames[6:], ["rgb8"], STAMPS[6:], start=START + 12 * 10**8)
    Path("talk").mkdir()
    shutil.copy(first, "talk/talk_0.mcap.zstd")
    shutil.copy(second, "talk/talk_1.mcap")
    assert predicted(program, "talk")[0].equals(expected)
    listing = "rosbag2_bagfile_information:\n  relative_file_paths: [talk_0.mcap.zstd, talk_1.mcap{}]\n"
    Path("talk/metadata.yaml").write_text(listing.format(""))
    assert predicted(program, "talk")[0].equals(expected)
    Path("talk/metadata.yaml").write_text(listing.format(", talk_2.mcap"))
    assert "talk_2.mcap: this part of the bag is missing" in program("predict starter talk", fails=True)[1]

    Path("people").mkdir()
    shutil.copy(second, "people/subject_0.mcap")
    shutil.copy(second, "people/subject_1.mcap")
    assert "does not follow the part before it" in program("predict starter people", fails=True)[1]


def test_a_killed_recorders_last_messages_are_read_from_its_journal(program, frames):
    file = write_bag("bag", frames, ["jpeg"], storage="SQLITE3")
    expected, _ = predicted(program, file)
    database = sqlite3.connect(file, isolation_level=None)
    last = database.execute("SELECT * FROM messages WHERE id > 6").fetchall()
    database.executescript("DELETE FROM messages WHERE id > 6; PRAGMA journal_mode = WAL")
    database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", last)
    shutil.copytree("bag", "killed")
    database.close()
    assert predicted(program, "killed")[0].equals(expected)


@pytest.mark.parametrize("damaged", [0, 4])
def test_a_damaged_chunk_costs_only_its_own_frames(program, frames, damaged):
    file = Path("talk.mcap")
    write_mcap(file, frames, CompressionType.NONE)
    stored = file.read_bytes()
    place = stored.index(message(frames[damaged], "bgr8", 0).data.tobytes())
    file.write_bytes(stored[:place] + bytes(1000) + stored[place + 1000 :])
    found, said = predicted(program, file)
    lost = set(found.frame[found.valence.isna()])
    assert "damaged chunks" in said and len(found) == 24 and lost == {damaged}


def test_a_topic_of_marks_gives_events_and_labels(program, frames):
    write_bag("talk", frames, ["jpeg"], marks=[(4, "rest"), (12, '{"event": "game", "level": "hard"}')])
    program("predict starter talk --everyone --events /avc/marks --summary means.csv")
    means = pd.read_csv("means.csv")
    assert list(means.event[:2]) == ["rest", "game"] and list(means.frames[:2]) == [4, 8]
    assert means.level[1] == "hard"
    assert (
        "`/avc/marks`, `/camera/jpeg`"
        in program("predict starter talk --events /m --summary m.csv", fails=True)[1]
    )

    labels = [
        (frame, json.dumps({"subject": "p", "arousal": 0.5, "valence": -frame / 20})) for frame in (5, 10)
    ]
    write_bag("rated", frames, ["jpeg"], marks=labels)
    program("extract rated --extractor mesh --labels /avc/marks --out data")
    manifest = pd.read_csv("data/manifest.csv")
    assert list(manifest.valence) == [-0.25, -0.5] and len(np.load(f"data/{manifest.features[1]}")) == 5
