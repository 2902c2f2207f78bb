"""ROS bags, as the rosbags and mcap packages write them."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from PIL import Image
from rosbags.rosbag2 import StoragePlugin, Writer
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
    # Each row ends in padding.
    rows = np.pad(raw_pixels(frame, encoding).astype(np.uint8).reshape(len(frame), -1), [(0, 0), (0, 5)])
    return store.types["sensor_msgs/msg/Image"](
        header, *frame.shape[:2], encoding, 0, rows.shape[1], rows.ravel()
    )


def write_bag(folder, frames, encodings, stamps=STAMPS):
    """It has a topic for each encoding. The recorder's clock ticks every 0.2 s."""
    with Writer(folder, version=9, storage_plugin=StoragePlugin.MCAP) as bag:
        for encoding in encodings:
            messages = [message(frame, encoding, stamp) for frame, stamp in zip(frames, stamps, strict=True)]
            kind = messages[0].__msgtype__
            topic = bag.add_connection(f"/camera/{encoding}", kind, typestore=ROS2)
            for index, own in enumerate(messages):
                bag.write(topic, START + 2 * 10**8 * index, ROS2.serialize_cdr(own, kind))
    return next(Path(folder).glob("*.mcap"))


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
    lines = [json.loads(line) for line in program("live --model starter study/talk --every-frame --json")[0].splitlines()]
    assert [line["time"] for line in lines[:3]] == [0, 0.11, 0.22] and lines[0]["stamp"] == START / 1e9
    Path("labels.csv").write_text("file,subject,start,end,arousal,valence\ntalk,p,0,0.5,0,0\n")
    program("extract --extractor mesh study --labels labels.csv --out data")
    assert np.load("data/features/talk_0-0.5.npy").shape == (5, 50)
    program("predict starter study --everyone --out tables --annotate shown")
    assert Path("tables/talk.csv").exists() and Path("shown/talk.mp4").exists()


def test_empty_stamps_give_way_to_the_recorders_clock(program, frames):
    found, said = predicted(program, write_bag("bag", frames, ["jpeg"], [0] * 12))
    assert "those of the recorder" in said and list(found.time[:6:2]) == [0, 0.2, 0.4]


@pytest.mark.parametrize("compression", list(CompressionType))
def test_a_cut_off_ros_1_recording_fails_after_what_it_has(program, frames, compression):
    ros1 = get_typestore(Stores.ROS1_NOETIC)
    with open("whole.mcap", "wb") as file:
        writer = McapWriter(file, compression=compression, chunk_size=1)
        writer.start()
        topic = writer.register_channel(
            "/eye", "ros1", writer.register_schema("sensor_msgs/Image", "ros1msg", b"")
        )
        for frame, stamp in zip(frames, STAMPS, strict=True):
            own = message(frame, "bgr8", stamp, ros1)
            writer.add_message(topic, stamp, bytes(ros1.serialize_ros1(own, own.__msgtype__)), stamp)
        writer.finish()
    whole, _ = predicted(program, "whole.mcap")
    stored = Path("whole.mcap").read_bytes()
    Path("cut.mcap").write_bytes(stored[: len(stored) * 5 // 8])
    lines, said = program("live cut.mcap --model starter --every-frame --json", fails=True)
    assert "cut.mcap is cut off, so only 7 frames were read" in said
    assert len(lines.splitlines()) == 7 and len(whole) == 24
    assert "is cut off" in program("predict starter cut.mcap --out cut.csv", fails=True)[1]
    Path("cut.mcap").write_text("no recording at all")
    assert "no MCAP file" in program("predict starter cut.mcap --out table.csv", fails=True)[1]
