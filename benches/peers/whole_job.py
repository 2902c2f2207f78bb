"""A plain pipeline from a video to a table: MediaPipe on each frame, and SigLIP in ONNX Runtime.

Usage: whole_job.py VIDEO SIGLIP.onnx OUT.csv. It needs mediapipe 0.10.21 and onnxruntime. SigLIP sees
each face as often as `general` lets it. The small head after it is left out, and so is who is who.
"""

import csv
import sys

import cv2
import mediapipe as mp
import numpy as np
import onnxruntime as ort

SIZE = 160
INTERVAL = 0.5


def crop_of(frame: np.ndarray, points: np.ndarray) -> np.ndarray:
    low, high = points.min(0), points.max(0)
    across, down = points[263] - points[33]
    centre = tuple(map(float, (low + high) / 2))
    zoom = SIZE / (1.25 * float((high - low).max()))
    matrix = cv2.getRotationMatrix2D(centre, float(np.degrees(np.arctan2(down, across))), zoom)
    matrix[:, 2] += SIZE / 2 - np.array(centre)
    grey = cv2.cvtColor(cv2.warpAffine(frame, matrix, (SIZE, SIZE)), cv2.COLOR_RGB2GRAY)
    return (grey / 127.5 - 1).astype("f4")[None, None]


def main(video_path: str, network_path: str, out: str) -> None:
    video = cv2.VideoCapture(video_path)
    fps = video.get(cv2.CAP_PROP_FPS)
    mesh = mp.solutions.face_mesh.FaceMesh(max_num_faces=4)
    network = ort.InferenceSession(network_path)
    looks: dict[int, tuple[float, float]] = {}
    rows = []
    number = 0
    while (frame := video.read()[1]) is not None:
        frame = cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
        faces = mesh.process(frame).multi_face_landmarks or []
        for place, face in enumerate(faces):
            if number / fps >= looks.get(place, (0.0, 0.0))[0] - 1e-4:
                points = np.array([(point.x, point.y) for point in face.landmark]) * frame.shape[1::-1]
                embedding = network.run(None, {"image": crop_of(frame, points)})[0]
                looks[place] = (number / fps + INTERVAL * max(len(faces), 2) / 2, float(embedding.mean()))
            rows.append((number, place, looks[place][1]))
        number += 1
    with open(out, "w") as file:
        csv.writer(file).writerows(rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
