"""Between DataFrames and the tables that the libraries read and write."""

import importlib
import io
import os
import pathlib
import tempfile
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from avc._settings import Path, Table, settings

if TYPE_CHECKING:
    import pandas

# Names stay text, so that the subjects 01 and 1 stay apart.
NAMES = {"file": str, "image": str, "subject": str, "event": str, "reason": str}


def optional(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"this needs {module}: pip install 'avc-affect[{extra}]'") from error


def parsed(text: bytes) -> "pandas.DataFrame":
    table = optional("pandas", "tables").read_csv(
        io.BytesIO(text), dtype=NAMES, keep_default_na=False, na_values=["", "NaN"]
    )
    # In a file, an apostrophe keeps spreadsheets from running such text.
    return table.replace(r"^'(?=[' ]*[-=+@])", "", regex=True)


class Scratch:
    """A temporary folder for one call."""

    def __enter__(self) -> "Scratch":
        # By this prefix, the guard of outputs knows a table that it has seen before.
        self._folder = tempfile.TemporaryDirectory(prefix="avc-handed-over-")
        self.path = pathlib.Path(self._folder.name)
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def file_of(self, table: Table, name: str) -> Path:
        """A DataFrame's index is a column only if it has a name."""
        if isinstance(table, str | os.PathLike):
            return table
        if not hasattr(table, "to_csv"):
            raise TypeError(f"`{name}` must be a path or a DataFrame, and not a {type(table).__name__}")
        index_names = getattr(getattr(table, "index", None), "names", ())
        file = self.path / f"{name}.csv"
        table.to_csv(file, index=any(index_names))
        return file

    def settings(self, keywords: Mapping[str, Any]) -> str:
        values = dict(keywords)
        for name, value in values.items():
            if hasattr(value, "to_csv"):
                values[name] = self.file_of(value, name)
        return settings(values)
