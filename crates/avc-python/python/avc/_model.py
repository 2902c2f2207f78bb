"""Trained models."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from avc import _arrays, _native
from avc._settings import Path, settings


@dataclass(frozen=True, eq=False)
class Prediction:
    """A value for each frame, on the scale of the model's labels. It is NaN for an invalid frame."""

    arousal: _arrays.Floats
    valence: _arrays.Floats
    attention: _arrays.Floats | None
    """Each frame's weight in its bag, if the model pools frames."""


class Model:
    """A network with its weights. It comes from `Model.load` or `train`."""

    def __init__(self, native: _native.Model) -> None:
        self._native = native
        facts = native.facts()
        self.kind: str = facts["kind"]
        self.width: int = facts["width"]
        self.fps: float | None = facts["fps"]
        self.extractor: str | None = facts["extractor"]
        self.feature_names: list[str] = facts["feature_names"]
        self.label_range: tuple[float, float] = facts["label_range"]
        self.summary: dict[str, Any] | None = None
        """What `avc train --json` prints, if `train` made it."""

    @classmethod
    def load(cls, name: Path) -> "Model":
        """Loads a model file, "starter" or "general".

        >>> avc.Model.load("run/model.safetensors")
        """
        return cls(_native.Model(name))

    def predict(
        self, features: ArrayLike, *, fps: float | None = None, streaming: bool = False, overlap: bool = False
    ) -> Prediction:
        """Predicts (frames, width) features, in which NaN marks a frame without a face.

        `fps` is their rate, if it is not the model's. A table's columns are taken by the model's feature
        names.

        >>> model.predict(numpy.load("features.npy")).valence
        """
        rows = _arrays.rows(self._in_own_order(features), "features")
        inference = settings({"streaming": streaming, "overlap": overlap})
        arousal, valence, attention = self._native.predict(rows, fps, inference)
        return Prediction(arousal, valence, attention if len(attention) else None)

    def save(self, path: Path) -> None:
        """Writes a model file."""
        self._native.save(path)

    def export(self, path: Path, *, overwrite: bool = False) -> None:
        """Writes an ONNX file, as `avc export` does."""
        self._native.export(path, settings({"overwrite": overwrite}))

    def __repr__(self) -> str:
        return f"Model(kind={self.kind!r}, width={self.width}, extractor={self.extractor!r})"

    def _in_own_order(self, features: Any) -> Any:
        columns = list(getattr(features, "columns", ()))
        if not self.feature_names or not any(isinstance(column, str) for column in columns):
            return features
        if missing := [name for name in self.feature_names if name not in columns]:
            raise ValueError(
                f"the table lacks {len(missing)} of the model's features, such as `{missing[0]}`"
            )
        return features[self.feature_names]


def loaded(model: Model | Path) -> Model:
    return model if isinstance(model, Model) else Model.load(model)
