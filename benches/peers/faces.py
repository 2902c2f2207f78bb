"""Times Google's mediapipe 0.10.21 on a video, to set beside `avc live VIDEO --every-frame`.

Usage: faces.py VIDEO
"""

import sys
import time

import cv2
import mediapipe as mp


def main(path: str) -> None:
    video, mesh = cv2.VideoCapture(path), mp.solutions.face_mesh.FaceMesh(max_num_faces=3)
    frames, faces, inside, start = 0, 0, 0.0, time.perf_counter()
    while (frame := video.read()[1]) is not None:
        pixels, before = cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), time.perf_counter()
        faces += len(mesh.process(pixels).multi_face_landmarks or [])
        frames, inside = frames + 1, inside + time.perf_counter() - before
    rate = frames / (time.perf_counter() - start)
    print(
        f"{faces / frames:.1f} faces and {1e3 * inside / frames:.2f} ms a frame; {rate:.1f} fps with decoding"
    )


if __name__ == "__main__":
    main(sys.argv[1])
