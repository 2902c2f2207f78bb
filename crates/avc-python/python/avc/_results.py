"""What the jobs give."""

import html
import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from avc._tables import optional, parsed

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure

COMPARISON_COLUMNS = ["column", "first", "second", "dimension", "difference", "low", "high", "p", "subjects"]


class Result(Mapping[str, Any]):
    """It shows as the program prints it, and has the keys of the program's --json."""

    def __init__(self, printed: tuple[str, str]) -> None:
        self._text = printed[0].strip("\n")
        self._values: dict[str, Any] = json.loads(printed[1])

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>"


class Fused(Result):
    """The raters' agreement, and their fused labels."""

    def __init__(self, printed: tuple[str, str], table: bytes | None) -> None:
        super().__init__(printed)
        self._table = table

    @cached_property
    def labels(self) -> "pandas.DataFrame":
        """The fused labels."""
        if self._table is None:
            raise ValueError("`out` is a folder, and has a table for each recording")
        return parsed(self._table)


class Predictions(Result):
    """Everyone's estimates in one recording or a study's. `["left_out"]` says what could not be done."""

    def __init__(self, printed: tuple[str, str], tables: list[bytes], summary: bytes) -> None:
        super().__init__(printed)
        self._tables = tables
        self._summary = summary

    @cached_property
    def frames(self) -> "pandas.DataFrame":
        """A row for each file, frame and person, with their `subject` if any is named."""
        tables = []
        for file, text in zip(self["files"], self._tables, strict=True):
            table = parsed(text)
            table.insert(0, "file", file["file"])
            subjects = {
                number: own["subject"] for number, own in enumerate(file["people"]) if "subject" in own
            }
            if subjects:
                table.insert(table.columns.get_loc("person") + 1, "subject", table["person"].map(subjects))
            tables.append(table)
        return optional("pandas", "tables").concat(tables, ignore_index=True)

    @cached_property
    def summary(self) -> "pandas.DataFrame":
        """A row for each file, person and event."""
        return parsed(self._summary)

    @cached_property
    def comparisons(self) -> "pandas.DataFrame":
        """A row for each pair of levels and dimension. The difference is the second less the first."""
        rows = []
        for own in self["comparisons"]:
            row = dict(own)
            row["first"], row["second"] = row.pop("levels")
            row["first_mean"], row["second_mean"] = row.pop("means")
            row["low"], row["high"] = row.pop("interval")
            rows.append(dict.fromkeys(COMPARISON_COLUMNS) | row)
        return optional("pandas", "tables").DataFrame(rows, columns=None if rows else COMPARISON_COLUMNS)

    def plot(self) -> "Figure":
        """Draws each subject's line between the compared levels, or else each person's curves.

        >>> avc.predict("general", "talk.mp4").plot().savefig("talk.png")
        """
        pyplot = optional("matplotlib.pyplot", "plot")
        figure, plots = pyplot.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
        for plot, dimension in zip(plots, ["valence", "arousal"], strict=True):
            if self["comparisons"]:
                self._plot_levels(plot, dimension)
            else:
                self._plot_curves(plot, dimension)
        # Otherwise a notebook would show it twice.
        if "inline" in pyplot.get_backend():
            pyplot.close(figure)
        return figure

    def _plot_levels(self, plot: Any, dimension: str) -> None:
        levels = self["levels"]
        for means in self["subject_means"]:
            plot.plot([own[dimension] for own in means], "o-", color="grey", linewidth=1, markersize=4)
        plot.set_xticks(range(len(levels)), [as_text(level) for level in levels])
        plot.set(xlabel=as_text(self["comparisons"][0]["column"]), ylabel=f"mean {dimension}")
        plot.margins(x=0.3)

    def _plot_curves(self, plot: Any, dimension: str) -> None:
        axis = "time" if "time" in self.frames else "frame"
        people = self.frames.groupby(["file", "person"])
        for (file, person), own in people:
            subjects = own["subject"].dropna() if "subject" in own else []
            name = f"{file}, {next(iter(subjects), f'person {person}')}"
            plot.plot(own[axis], own[dimension], marker="o" if len(own) == 1 else "", label=as_text(name))
        plot.set(xlabel="time (s)" if axis == "time" else axis, ylabel=dimension)
        if len(people) <= 10 and dimension == "arousal":
            plot.legend(fontsize="small")

    def _repr_html_(self) -> str:
        lines = self._text.splitlines()
        if len(lines) > 24:
            lines = [*lines[:8], f"... and {len(lines) - 20} more lines", *lines[-12:]]
        return "<pre>" + html.escape("\n".join(lines)) + "</pre>"


def as_text(name: str) -> str:
    """Between two dollar signs, matplotlib would read a formula."""
    return name.replace("$", r"\$")
