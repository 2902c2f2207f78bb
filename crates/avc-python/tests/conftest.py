"""These tests need the installed package, the avc program, the face models, ffmpeg and the footage."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

FACES = Path(__file__).parents[4] / "shared/data/faces"


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Runs the program in an empty folder, and gives what it printed to both streams."""
    monkeypatch.chdir(tmp_path)

    def run(line, fails=False):
        done = subprocess.run(["avc", *line.split()], capture_output=True, text=True)
        assert (done.returncode != 0) == fails, done.stderr
        return done.stdout, done.stderr

    return run


@pytest.fixture(scope="session")
def frames():
    """Twelve RGB frames of two people."""
    with Image.open(FACES / "two-people-turning.gif") as footage:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(footage)][:12]


@pytest.fixture
def video(frames, tmp_path):
    """Those frames at 10 a second, without loss."""
    path = tmp_path / "pair.mkv"
    command = f"ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 480x270 -r 10 -i - -c:v ffv1 {path}"
    subprocess.run(command.split(), input=np.stack(frames).tobytes(), check=True)
    return path


@pytest.fixture
def clips():
    """Six synthetic clips, whose labels follow their first two features."""
    rng = np.random.default_rng(0)
    features = [rng.normal(rng.normal(0, 0.5, 5), 1, (130, 5)).astype(np.float32) for _ in range(6)]
    return features, [np.tanh(own[:, :2]) for own in features]
