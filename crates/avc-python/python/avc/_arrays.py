"""Arrays as the native part takes them. One that is so already is not copied."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]


def converted(values: ArrayLike, dtype: type[np.floating[Any]]) -> NDArray[Any]:
    """What a masked array hides is missing."""
    if np.ma.isMaskedArray(values):
        values = np.ma.filled(np.ma.asarray(values, dtype), np.nan)
    if np.iscomplexobj(values):
        raise TypeError("the values must be real numbers")
    return np.require(np.asarray(values), dtype, "A")


def doubles(values: ArrayLike) -> NDArray[np.float64]:
    return converted(values, np.float64)


def rows(values: ArrayLike, name: str) -> Floats:
    array = converted(values, np.float32)
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"{name} must have the shape (frames, width), and not {array.shape}")
    return array


def labels(values: ArrayLike, name: str, *shapes: tuple[int, ...]) -> Floats:
    """A table's columns are taken by their names, if it has ours."""
    names = {str(column).lower(): column for column in getattr(values, "columns", ())}
    if "arousal" in names and "valence" in names:
        values = values[[names["arousal"], names["valence"]]]  # type: ignore[index, call-overload]
    array = converted(values, np.float32)
    if array.shape not in shapes:
        wanted = " or ".join(str(shape) for shape in shapes)
        raise ValueError(f"{name} must have the shape {wanted}, arousal first, and not {array.shape}")
    return array


def check_pairing(features: int, others: int, name: str) -> None:
    if features != others:
        raise ValueError(f"there are {features} feature arrays, but {others} {name}")
