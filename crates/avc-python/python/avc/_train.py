"""Training, on datasets or on arrays."""

import json
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import Unpack

from avc import _arrays, _native
from avc._keywords import TrainKeywords
from avc._model import Model, loaded
from avc._settings import Path, settings, with_keywords


class Array(NamedTuple):
    features: _arrays.Floats
    labels: _arrays.Floats
    subject: str
    part: str | None


@with_keywords
def train(
    data: Path | Sequence[Path] | Sequence[ArrayLike],
    labels: Sequence[ArrayLike] | None = None,
    *,
    out: Path | None = None,
    subjects: Sequence[object] | None = None,
    split: Sequence[str] | None = None,
    init: Model | Path | None = None,
    **keywords: Unpack[TrainKeywords],
) -> Model:
    """Trains as `avc train` does, whose flags are the keywords. The scores are in the model's `summary`.

    `data` is one or more dataset folders, or (frames, width) arrays. Those need `labels`: (frames, 2) for a
    clip, or (2,) for a bag. `subjects` and `split` name each array's person and part. `out` keeps the run,
    and resumes it.

    >>> model = avc.train("data", init="general", out="run")
    """
    if labels is None and (subjects is not None or split is not None):
        raise TypeError("`subjects` and `split` are for arrays; a dataset has its own")
    folders = as_folders(data) if labels is None else []
    arrays = [] if labels is None else as_arrays(data, labels, subjects, split)
    start = None if init is None else loaded(init)._native
    native, summary = _native.train(folders, arrays, start, out, settings(keywords))
    model = Model(native)
    model.summary = json.loads(summary)
    return model


def as_folders(data: Any) -> list[str]:
    paths = [data] if isinstance(data, str | os.PathLike) else list(data)
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError("arrays need `labels`")
    return [os.fspath(path) for path in paths]


def as_arrays(
    features: Any, labels: Sequence[ArrayLike], subjects: Sequence[object] | None, split: Sequence[str] | None
) -> list[Array]:
    count = len(features)
    people = [""] * count if subjects is None else list(subjects)
    parts = [""] * count if split is None else list(split)
    for name, others in [("label arrays", labels), ("subjects", people), ("parts in `split`", parts)]:
        _arrays.check_pairing(count, len(others), name)
    if count == 0:
        raise ValueError("there are no arrays")

    arrays = []
    for index, (own_features, own_labels) in enumerate(zip(features, labels, strict=True)):
        frames = _arrays.rows(own_features, f"features[{index}]")
        is_bag = np.ndim(labels[0]) == 1
        pairs = _arrays.labels(own_labels, f"labels[{index}]", (2,) if is_bag else (len(frames), 2))
        arrays.append(Array(frames, pairs, str(people[index]), parts[index] or None))
    return arrays
