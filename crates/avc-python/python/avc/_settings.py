"""Keywords as the JSON that the libraries fill their settings from."""

import inspect
import json
import os
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar, get_args

import numpy as np

Path = str | os.PathLike[str]
Call = TypeVar("Call", bound=Callable[..., Any])


class DataFrame(Protocol):
    """A pandas DataFrame. Naming it so lets the package work without pandas."""

    def to_csv(self, *args: Any, **kwargs: Any) -> Any: ...


Table = Path | DataFrame


def settings(keywords: Mapping[str, Any]) -> str:
    """None stands for a setting that is not given. Its name is still checked."""
    values = dict(keywords)
    for name in ("columns", "drop", "with_"):
        if isinstance(values.get(name), str):
            values[name] = values[name].split(",")
    return json.dumps(values, default=plain, allow_nan=False)


def plain(value: object) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"no setting takes a {type(value).__name__}")


def with_keywords(call: Call) -> Call:
    """Spells `**keywords` out in the signature that help() and notebooks show."""
    signature = inspect.signature(call)
    *parameters, keywords = signature.parameters.values()
    (known,) = get_args(keywords.annotation)
    for name, kind in known.__annotations__.items():
        if name not in signature.parameters:
            parameters.append(inspect.Parameter(name, keywords.KEYWORD_ONLY, default=None, annotation=kind))
    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    return call
