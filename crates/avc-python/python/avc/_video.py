"""Faces in frames and recordings."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import Unpack

from avc import _native
from avc._keywords import PipelineKeywords
from avc._model import Model, loaded
from avc._settings import Path, settings, with_keywords


def setup(*, all: bool = False, source: Path | Sequence[Path] = ()) -> str:
    """Gets the open face models as `avc setup` does, and gives their folder. `source` is its --from.

    >>> avc.setup()
    """
    sources = [source] if isinstance(source, str | os.PathLike) else list(source)
    return str(_native.setup(sources, settings({"all": all})))


class Pipeline:
    """Follows everyone through frames, as `avc live` does.

    >>> reading = avc.Pipeline().push(rgb, time=0.0)
    >>> [person.valence for person in reading.people]
    """

    @with_keywords
    def __init__(self, model: Model | Path = "general", **keywords: Unpack[PipelineKeywords]) -> None:
        self._native = _native.Pipeline(loaded(model)._native, settings(keywords))

    def push(self, rgb: ArrayLike, time: float) -> _native.Reading:
        """Reads a (height, width, 3) uint8 frame at `time`, in seconds. For OpenCV's BGR, pass frame[...,
        ::-1]."""
        frame = np.asarray(rgb)
        if frame.dtype != np.uint8:
            raise TypeError(f"a frame must be uint8, and not {frame.dtype}")
        if frame.ndim != 3 or frame.shape[2] != 3:
            raise ValueError(f"a frame must have the shape (height, width, 3), and not {frame.shape}")
        return self._native.push(frame, time)


def predict_video(model: Model | Path, path: Path | None = None, **keywords: Any) -> dict[str, Any]:
    """Gives the columns of `avc predict` for a video, a ROS bag or images, as arrays, without pandas.

    With one argument, that is the path, and the model is "general".
    The keywords are everyone, people, topic, fps, streaming, overlap, neutral_seconds, and the flags for
    features.

    >>> avc.predict_video("talk.mp4")["valence"]
    """
    if path is None:
        if isinstance(model, Model):
            raise TypeError("predict_video needs the path of a recording")
        model, path = "general", model
    return _native.predict_video(loaded(model)._native, path, settings(keywords))
