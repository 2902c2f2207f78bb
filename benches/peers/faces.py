"""Times the landmarks of Google's mediapipe 0.10.21 on the frames of the benchmark `live-1`.

Usage: faces.py VIDEO. It prints a JSON object a line, like peers.py. That package needs an older NumPy,
and so an environment of its own.
"""

import json
import sys
import time

import cv2
import mediapipe as mp

FRAMES = 60
ROUNDS = 5
# With room for one face, MediaPipe stops its detector. With more it looks for newcomers, as we do.
PEERS = {"mediapipe": 3, "mediapipe, blind to newcomers": 1}


def main(path: str) -> None:
    video = cv2.VideoCapture(path)
    frames: list[object] = []
    while len(frames) < FRAMES and (frame := video.read()[1]) is not None:
        frames.append(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
    for peer, most_faces in PEERS.items():
        mesh = mp.solutions.face_mesh.FaceMesh(max_num_faces=most_faces)
        rounds = []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            for frame in frames + frames[::-1]:
                mesh.process(frame)
            rounds.append(1e3 * (time.perf_counter() - start) / (2 * len(frames)))
        print(json.dumps({"workload": "live-1", "peer": peer, "ms": sorted(rounds)[ROUNDS // 2]}))


if __name__ == "__main__":
    main(sys.argv[1])
