"""Training, through the program's own command."""

import csv
import json
import os
import pathlib
import warnings
from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from avc import _arrays, _native
from avc._flags import Path, flags
from avc._model import Model


def train(
    data: Path | Sequence[Path] | Sequence[ArrayLike],
    labels: Sequence[ArrayLike] | None = None,
    *,
    out: Path | None = None,
    subjects: Sequence[object] | None = None,
    split: Sequence[str] | None = None,
    init: Model | Path | None = None,
    **keywords: Any,
) -> Model:
    """Trains as `avc train` does, whose flags are the keywords. The scores are in the model's `summary`.

    `data` is one or more dataset folders, or (frames, width) arrays. Those need `labels`: (frames, 2) for a
    clip,
    or (2,) for a bag. `subjects` and `split` name each array's person and part. `out` keeps the run, and
    resumes it.
    """
    with TemporaryDirectory() as temporary:
        desk = pathlib.Path(temporary)
        if labels is not None:
            folders = [write_dataset(desk / "arrays", data, labels, subjects, split)]
        elif subjects is not None or split is not None:
            raise TypeError("`subjects` and `split` are for arrays; a dataset has its own")
        else:
            folders = as_folders(data)
        if isinstance(init, Model):
            init.save(desk / "init.safetensors")
            init = desk / "init.safetensors"
        given = flags({"out": desk / "run" if out is None else out, "init": init, **keywords})
        summary = json.loads(_native.run(["train", *given, "--", *folders]))
        model = Model.load(pathlib.Path(summary["model"]).absolute())
    model.summary = summary
    return model


def as_folders(data: Any) -> list[str]:
    paths = [data] if isinstance(data, str | os.PathLike) else list(data)
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError("arrays need `labels`")
    return [os.fspath(path) for path in paths]


def write_dataset(
    folder: pathlib.Path,
    features: Any,
    labels: Sequence[ArrayLike],
    subjects: Sequence[object] | None,
    split: Sequence[str] | None,
) -> str:
    """As a manifest dataset, the arrays get every flag that reads data."""
    count = len(features)
    if subjects is None:
        warning = "there are no `subjects`, so each array counts as another person"
        warnings.warn(warning, _native.AvcWarning, stacklevel=3)
    people = list(range(count) if subjects is None else subjects)
    parts = [""] * count if split is None else list(split)
    for name, others in [("label arrays", labels), ("subjects", people), ("parts in `split`", parts)]:
        _arrays.check_pairing(count, len(others), name)
    if count == 0:
        raise ValueError("there are no arrays")

    folder.mkdir()
    rows: list[dict[str, object]] = []
    for index, (own_features, own_labels) in enumerate(zip(features, labels, strict=True)):
        frames = _arrays.rows(own_features, f"features[{index}]")
        np.save(folder / f"features{index}.npy", frames)
        row = {
            "id": index,
            "subject": people[index],
            "split": parts[index],
            "features": f"features{index}.npy",
        }
        is_bag = np.ndim(labels[0]) == 1
        pairs = _arrays.labels(own_labels, f"labels[{index}]", (2,) if is_bag else (len(frames), 2))
        if is_bag:
            rows.append(row | {"arousal": float(pairs[0]), "valence": float(pairs[1])})
        else:
            np.savetxt(
                folder / f"labels{index}.csv", pairs, "%.9g", ",", header="arousal,valence", comments=""
            )
            rows.append(row | {"labels": f"labels{index}.csv"})
    with open(folder / "manifest.csv", "w", newline="", encoding="utf-8") as file:
        manifest = csv.DictWriter(file, list(rows[0]))
        manifest.writeheader()
        manifest.writerows(rows)
    return str(folder)
