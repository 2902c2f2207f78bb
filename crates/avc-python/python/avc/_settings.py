"""Keywords as the JSON that the libraries fill their settings from."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

Path = str | os.PathLike[str]


def settings(keywords: Mapping[str, Any]) -> str:
    """None stands for a setting that is not given. Its name is still checked."""
    values = dict(keywords)
    if isinstance(values.get("columns"), str):
        values["columns"] = values["columns"].split(",")
    return json.dumps(values, default=plain, allow_nan=False)


def plain(value: object) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"no setting takes a {type(value).__name__}")
