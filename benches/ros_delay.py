"""Times the ROS 2 node from a published image to its estimate, on loopback, with the `avc` on the PATH.

python benches/ros_delay.py VIDEO [--minutes N] [--model NAME]

It needs ffmpeg and the `cyclonedds` package. It repeats the video's first second, as raw 720p at 30 Hz.
"""

import argparse
import itertools
import json
import os
import struct
import subprocess
import sys
import threading
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "crates/avc-python/tests"))
ros: Any = __import__("ros_peer")
FPS = 30


def serialised_frames(video: Path) -> list[bytes]:
    """Python would take longer to serialise an image than the node takes to answer."""
    command = f"-frames:v {FPS} -s 1280x720 -pix_fmt rgb24 -f rawvideo -".split()
    pixels = subprocess.check_output(["ffmpeg", "-v", "error", "-i", str(video), *command])
    frames = np.frombuffer(pixels, np.uint8).reshape(-1, 720, 1280, 3)
    return [ros.raw(frame, ros.now()).serialize(use_version_2=False) for frame in frames]


def film(camera: Any, frames: list[bytes], seconds: float) -> None:
    start = time.monotonic()
    for index, frame in zip(range(int(seconds * FPS)), itertools.cycle(frames + frames[::-1]), strict=False):
        time.sleep(max(0, start + index / FPS - time.monotonic()))
        stamp = struct.pack("<iI", *divmod(time.time_ns(), 10**9))
        stamped = b"".join([frame[:4], stamp, memoryview(frame)[12:]])
        image = ros.Image(ros.now(), 0, 0, "", 0, 0, b"")
        image.serialize = lambda stamped=stamped, **_: stamped
        camera.write(image)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("video", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--model", default="general")
    args = parser.parse_args()
    frames = serialised_frames(args.video)
    command = ["avc", "live", "ros2:/camera", "--model", args.model]
    node = subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | ros.ENVIRONMENT,
        text=True,
    )
    peer = ros.Peer()
    group = peer.reader("/avc/group", ros.Expression)
    camera = threading.Thread(
        target=film, args=(peer.writer("/camera", ros.Image), frames, 60 * args.minutes)
    )
    camera.start()
    start = time.monotonic()
    delays = defaultdict(list)
    while camera.is_alive():
        time.sleep(0.1)
        for sample in ros.taken(group):
            published = sample.header.sec * 10**9 + sample.header.nanosec
            delay = (sample.sample_info.source_timestamp - published) / 1e6
            delays[int((time.monotonic() - start) / 60)].append(delay)
    node.terminate()
    for minute, own in delays.items():
        figures = {"estimates": len(own), "mean": np.mean(own), "95%": np.percentile(own, 95)}
        print(
            f"minute {minute + 1}, ms:",
            json.dumps({name: round(value, 1) for name, value in figures.items()}),
        )
    print(node.communicate()[1])


if __name__ == "__main__":
    main()
