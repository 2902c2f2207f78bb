from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Floats = NDArray[np.float32]
_Path = str | PathLike[str]
_Printed = tuple[str, str]

class AvcWarning(UserWarning): ...

@final
class Scores:
    ccc: float | None
    pcc: float | None
    rmse: float | None
    sagr: float | None
    n: int
    skipped: int

def scores(truth: ArrayLike, predicted: ArrayLike, *, skip_nan: bool = False) -> Scores: ...

@final
class Person:
    id: int
    arousal: float
    valence: float
    held: bool
    reason: str | None
    bounds: tuple[float, float, float, float]
    head_angle: float
    detection_score: float
    face_size: float
    calibrating: bool

@final
class Reading:
    frame: int
    time: float
    people: list[Person]
    unread: list[tuple[int, str]]
    arousal: float | None
    valence: float | None

@final
class Model:
    def __new__(cls, name: _Path) -> Model: ...
    def facts(self) -> dict[str, Any]: ...
    def predict(
        self, features: _Floats, fps: float | None, keywords: str
    ) -> tuple[_Floats, _Floats, _Floats]: ...
    def save(self, path: _Path) -> None: ...
    def export(self, path: _Path, keywords: str) -> None: ...

@final
class Pipeline:
    def __new__(cls, model: Model, keywords: str) -> Pipeline: ...
    def push(self, rgb: NDArray[np.uint8], time: float) -> Reading: ...

@final
class Plan:
    def __new__(cls, clips: list[tuple[_Floats, _Floats]], seed: int, keywords: str) -> Plan: ...
    def recipes(self) -> list[tuple[int, int | None, float]]: ...
    def render(self, index: int) -> tuple[_Floats, _Floats]: ...

def setup(sources: list[_Path], keywords: str) -> _Path: ...
def train(
    folders: list[str],
    arrays: Sequence[object],
    init: Model | None,
    out: _Path | None,
    keywords: str,
) -> tuple[Model, str]: ...
def predict_video(model: Model, input: _Path, keywords: str) -> dict[str, Any]: ...
def predict(
    model: Model, inputs: Sequence[_Path], scratch: _Path, keywords: str
) -> tuple[_Printed, list[Path], Path]: ...
def extract(input: _Path, out: _Path, keywords: str) -> _Printed: ...
def inspect(data: _Path, keywords: str) -> _Printed: ...
def evaluate(model: _Path, data: _Path, keywords: str) -> _Printed: ...
def score(truth: _Path, predicted: _Path, keywords: str) -> _Printed: ...
def raters(input: _Path, out: _Path, keywords: str) -> _Printed: ...
def study(kind: str, data: _Path, out: _Path, keywords: str) -> _Printed: ...
def write_blends(data: _Path, out: _Path | None, preview: _Path | None, keywords: str) -> None: ...
def report(folders: list[_Path], out: _Path | None, keywords: str) -> Path: ...
def sample(out: _Path, keywords: str) -> None: ...
