"""The program's commands. Each one's flags are its keywords, and a table may be a DataFrame."""

import os
import pathlib
from collections.abc import Sequence
from typing import Literal

from typing_extensions import Unpack

from avc import _keywords, _native
from avc._model import Model, loaded
from avc._results import Fused, Predictions, Result
from avc._settings import Path, Table, settings, with_keywords
from avc._tables import Scratch


@with_keywords
def predict(
    model: Model | Path | Sequence[Path],
    input: Table | Sequence[Path] | None = None,
    **keywords: Unpack[_keywords.PredictKeywords],
) -> Predictions:
    """Estimates arousal and valence in a photo, a video, a ROS bag, features, or a folder of videos.

    With one argument, that is the input, and the model is "general".

    >>> found = avc.predict("general", "videos", everyone=True, events="events.csv", compare="condition")
    >>> found.frames, found.summary, found.comparisons, found.plot()
    """
    if input is None and not isinstance(model, Model):
        model, input = "general", model
    if input is None or not isinstance(model, Model | str | os.PathLike):
        raise TypeError("predict takes a model, and then its input")
    with Scratch() as scratch:
        if isinstance(input, Sequence) and not isinstance(input, str):
            inputs = list(input)
        else:
            inputs = [scratch.file_of(input, "features")]
        native = loaded(model)._native
        printed, tables, summary = _native.predict(native, inputs, scratch.path, scratch.settings(keywords))
        return Predictions(printed, [table.read_bytes() for table in tables], summary.read_bytes())


@with_keywords
def extract(input: Path, out: Path, **keywords: Unpack[_keywords.ExtractKeywords]) -> Result:
    """Turns videos or images into a dataset in the folder `out`. Called again, it resumes.

    >>> avc.extract("videos", "data", labels=pandas.read_csv("labels.csv"))
    """
    with Scratch() as scratch:
        return Result(_native.extract(input, out, scratch.settings(keywords)))


@with_keywords
def inspect(data: Table, **keywords: Unpack[_keywords.InspectKeywords]) -> Result:
    """Describes a dataset or one table, and lists all its problems.

    >>> avc.inspect("data")["problems"]
    """
    with Scratch() as scratch:
        return Result(_native.inspect(scratch.file_of(data, "table"), settings(keywords)))


@with_keywords
def evaluate(model: Model | Path, data: Path, **keywords: Unpack[_keywords.EvaluateKeywords]) -> Result:
    """Scores a model on the people of a dataset who are new to it.

    >>> avc.evaluate("run/model.safetensors", "data")["valence"]["ccc"]
    """
    with Scratch() as scratch:
        if isinstance(model, Model):
            model.save(scratch.path / "model.safetensors")
            model = scratch.path / "model.safetensors"
        return Result(_native.evaluate(model, data, settings(keywords)))


@with_keywords
def score(truth: Table, predicted: Table, **keywords: Unpack[_keywords.ScoreKeywords]) -> Result:
    """Scores a table of predictions against one of labels, matched by their times or names.

    >>> avc.score("labels.csv", avc.predict("talk.mp4").frames)["valence"]["ccc"]
    """
    with Scratch() as scratch:
        files = scratch.file_of(truth, "truth"), scratch.file_of(predicted, "predicted")
        return Result(_native.score(*files, scratch.settings(keywords)))


@with_keywords
def raters(input: Table, out: Path | None = None, **keywords: Unpack[_keywords.RatersKeywords]) -> Fused:
    """Fuses several raters' traces into labels, and says how well they agree.

    >>> avc.raters("ratings.csv", dimension="valence").labels
    """
    with Scratch() as scratch:
        out = scratch.path / "fused.csv" if out is None else out
        printed = _native.raters(scratch.file_of(input, "ratings"), out, settings(keywords))
        return Fused(printed, pathlib.Path(out).read_bytes() if os.path.isfile(out) else None)


@with_keywords
def study(
    kind: Literal["individual", "universal", "finetune", "folds", "ablation"],
    data: Path,
    out: Path,
    **keywords: Unpack[_keywords.StudyKeywords],
) -> Result:
    """Runs many trainings into the folder `out`, and summarises them. Called again, it resumes.

    >>> avc.study("folds", "data", "study", folds=3, seeds=1)
    """
    return Result(_native.study(kind, data, out, settings(keywords)))


@with_keywords
def write_blends(
    data: Path,
    out: Path | None = None,
    *,
    preview: Path | None = None,
    **keywords: Unpack[_keywords.AugmentKeywords],
) -> None:
    """Writes blends of a dataset's clips as a dataset, or a page that shows a few, as `avc augment` does.

    >>> avc.write_blends("data", "blends", preview="blends.html")
    """
    _native.write_blends(data, out, preview, settings(keywords))


def report(*folders: Path, out: Path | None = None, overwrite: bool = False) -> pathlib.Path:
    """Writes the report of a run or a study again, or sets several side by side. Gives the page.

    >>> avc.report("first-run", "second-run")
    """
    return _native.report(list(folders), out, settings({"overwrite": overwrite}))


def sample(out: Path, *, seed: int = 0, overwrite: bool = False) -> None:
    """Writes synthetic datasets to `out`/sewa and `out`/hri-avc.

    >>> avc.sample("data")
    """
    _native.sample(out, settings({"seed": seed, "overwrite": overwrite}))
