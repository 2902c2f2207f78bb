"""The ROS 2 node, against a DDS that we did not write."""

import io
import itertools
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import ros_peer as ros
from PIL import Image


@pytest.fixture
def node(program):
    """Starts it, with its output in the files `lines` and `said`."""
    started = []

    def start(flags):
        with open("lines", "w") as lines, open("said", "w") as said:
            command = ["avc", "live", "--json", *flags.split()]
            started.append(
                subprocess.Popen(command, stdout=lines, stderr=said, env=os.environ | ros.ENVIRONMENT)
            )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def until(find, meanwhile=lambda: None):
    for _ in range(300):
        if found := find():
            return found
        meanwhile()
        time.sleep(0.1)
    raise AssertionError(Path("said").read_text())


def lines():
    return [json.loads(line) for line in Path("lines").read_text().split("\n")[:-1]]


def test_a_late_camera_gets_each_faces_estimate_with_its_own_stamp(node, frames):
    process = node("ros2:/camera/image_raw --model starter")
    until(lambda: "nobody publishes it" in Path("said").read_text())
    peer = ros.Peer()
    camera = peer.writer("/camera/image_raw", ros.Image)
    tracked = peer.reader("/humans/faces/tracked", ros.IdsList)
    expressions = peer.reader("/humans/faces/f1/expression", ros.Expression)
    regions = peer.reader("/humans/faces/f1/roi", ros.Region)
    group = peer.reader("/avc/group", ros.Expression)
    headers, pictures = [], itertools.cycle(frames + frames[::-1])

    def film():
        headers.append(ros.now())
        camera.write(ros.raw(next(pictures), headers[-1]))

    for reader in [expressions, regions, group, tracked]:
        message = until(lambda reader=reader: ros.taken(reader), film)[-1]
        assert message.header in headers
        stamp = message.header.sec + message.header.nanosec / 1e9
        (line,) = until(lambda stamp=stamp: [own for own in lines() if abs(own["stamp"] - stamp) < 1e-4])
        person = line["people"][1]
        if reader is expressions:
            assert [message.valence, message.arousal] == pytest.approx(
                [person["valence"], person["arousal"]], abs=1e-6
            )
        elif reader is regions:
            assert [480 * message.xmin, 270 * message.ymin] == pytest.approx(
                [person["bounds"]["x"], person["bounds"]["y"]], abs=1e-3
            )
        elif reader is group:
            assert message.valence == pytest.approx(line["group"]["valence"], abs=1e-6)
        else:
            assert message.ids == ["f0", "f1"]

    camera.write(ros.Image(ros.now(), 270, 480, "rgb8", 0, 1440, b"torn"))
    until(lambda: "an image is left out" in Path("said").read_text())
    # It starts again, with its clock set back.
    camera = ros.Peer().writer("/camera/image_raw", ros.Image)
    early = ros.Header(5, 0, "again")
    until(
        lambda: any(own.header == early for own in ros.taken(tracked)),
        lambda: camera.write(ros.raw(frames[0], early)),
    )
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 0


@pytest.mark.parametrize("pools", [False, True])
def test_a_mark_ends_a_stretch(program, node, frames, pools):
    model = "starter"
    if pools:
        program("sample --out .")
        program(
            "train sewa --model aggregator --window 50 --epochs 1 --hidden 8 --features-from mesh --out run"
        )
        model = "run/model.safetensors"
    node(f"ros2:/camera/compressed --model {model} --marks /turns")
    peer = ros.Peer()
    camera = peer.writer("/camera/compressed", ros.CompressedImage)
    marks = peer.writer("/turns", ros.String, ros.RELIABLE)
    stretches = peer.reader("/avc/stretch", ros.Expression)

    def film(frame):
        file = io.BytesIO()
        Image.fromarray(frame).save(file, "png", compress_level=1)
        camera.write(ros.CompressedImage(ros.now(), "png", file.getvalue()))

    until(lambda: ros.taken(stretches), lambda: (film(frames[0]), marks.write(ros.String("warm-up"))))
    time.sleep(1)
    marks.write(ros.String("rest"))
    for frame in frames:
        time.sleep(0.15)
        film(frame)
    time.sleep(0.5)
    marks.write(ros.String("talk"))
    time.sleep(1)
    found = [own for own in ros.taken(stretches) if own.expression == "talk"]
    assert [own.header.frame_id for own in found] == ["face_f0", "face_f1"]
    *earlier, last = lines()
    assert last["stretch"]["frames"] == len(frames)
    assert found[1].valence == pytest.approx(last["stretch"]["people"][1]["valence"], abs=1e-6)
    mean = np.mean([line["people"][1]["valence"] for line in earlier[-len(frames) :]])
    assert (abs(found[1].valence - mean) < 1e-5) != pools


def test_a_topic_of_another_type_is_refused_with_those_of_images(node):
    peer = ros.Peer()
    writers = [peer.writer("/words", ros.String), peer.writer("/head/camera", ros.Image)]
    assert node("ros2:/words --model starter").wait(30) == 1 and writers
    assert (
        "std_msgs/msg/String, and no images; the topics of images are /head/camera"
        in Path("said").read_text()
    )
