"""Keywords as the program's flags."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

Path = str | PathLike[str]
RANGES = ("label_range", "blend_weights")


def flags(keywords: Mapping[str, Any]) -> list[str]:
    """None and False leave a flag out."""
    given = {name: value for name, value in keywords.items() if value is not None and value is not False}
    return [
        "--" + name.replace("_", "-") + ("" if value is True else "=" + text(name, value))
        for name, value in given.items()
    ]


def text(name: str, value: Any) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{key}={item}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return (".." if name in RANGES else ",").join(str(item) for item in value)
    return str(value.__fspath__() if isinstance(value, PathLike) else value)
