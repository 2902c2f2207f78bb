"""Counts merged and split people in real footage: measure.py CLIP...

Each clip shows one moving person, and no two show the same. It needs `avc` and ffmpeg on the PATH.
"""

import csv
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

FPS = 25
PIECE = 2 * FPS
PIECES_OF_A_CLIP = 3
SIDE = 360
FRAME_BYTES = 3 * SIDE * SIDE

# Each frame's pixels, and the number of its clip if it shows anybody.
Scene = list[tuple[bytes, int | None]]


def frames_of(clip: str, number: int) -> Scene:
    square = f"fps={FPS},crop='min(iw,ih)':'min(iw,ih)',scale={SIDE}:{SIDE}"
    command = ["ffmpeg", "-v", "error", "-i", clip, "-t", "15", "-vf", square, "-pix_fmt", "rgb24"]
    pixels = subprocess.check_output([*command, "-f", "rawvideo", "-"])
    return [(pixels[start : start + FRAME_BYTES], number) for start in range(0, len(pixels), FRAME_BYTES)]


def in_turn(clips: list[Scene], pause: int) -> Scene:
    """Pieces from the start, the middle and the end of each clip, shuffled, with a pause between."""
    pieces = []
    for clip in clips:
        starts = [(len(clip) - PIECE) * piece // (PIECES_OF_A_CLIP - 1) for piece in range(PIECES_OF_A_CLIP)]
        pieces += [clip[start : start + PIECE] for start in starts]
    random.Random(0).shuffle(pieces)
    empty: Scene = [(bytes(FRAME_BYTES), None)] * pause
    return [frame for piece in pieces for frame in piece + empty]


def faults(scene: Scene, flags: list[str]) -> list[int]:
    """The ids that hold several people, the ids too many, and the frames of a face without a value."""
    with tempfile.TemporaryDirectory() as folder:
        video, table = Path(folder, "scene.mp4"), Path(folder, "scene.csv")
        raw = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{SIDE}x{SIDE}", "-r", str(FPS), "-i", "-"]
        encode = ["ffmpeg", "-v", "error", *raw, "-preset", "ultrafast", "-pix_fmt", "yuv420p", str(video)]
        subprocess.run(encode, input=b"".join(pixels for pixels, _ in scene), check=True)
        predict = ["avc", "predict", "starter", str(video), "--everyone", "--out", str(table), *flags]
        subprocess.run(predict, check=True, capture_output=True)
        with table.open() as file:
            rows = [row for row in csv.DictReader(file) if not row["reason"]]
    people_of = defaultdict(set)
    for row in rows:
        people_of[row["person"]].add(scene[int(row["frame"])][1])
    shown = [person for _, person in scene if person is not None]
    merged = sum(len(people) > 1 for people in people_of.values())
    return [merged, sum(map(len, people_of.values())) - len(set(shown)), len(shown) - len(rows)]


def main() -> None:
    clips = [frames_of(clip, number) for number, clip in enumerate(sys.argv[1:])]
    kinds = {"alone": clips, "cuts": [in_turn(clips, 0)], "pauses": [in_turn(clips, FPS)]}
    print("scene, mode: frames, ids of several people, ids too many, frames without a value")
    for kind, scenes in kinds.items():
        frames = sum(person is not None for scene in scenes for _, person in scene)
        for mode, flags in [("offline", []), ("live", ["--streaming"])]:
            totals = map(sum, zip(*(faults(scene, flags) for scene in scenes), strict=True))
            print(f"{kind}, {mode}:", frames, *totals, flush=True)


if __name__ == "__main__":
    main()
