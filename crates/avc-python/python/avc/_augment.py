"""Blends of clips."""

from collections.abc import Sequence
from typing import NamedTuple, overload

from numpy.typing import ArrayLike
from typing_extensions import Unpack

from avc import _arrays, _native
from avc._keywords import BlendKeywords
from avc._settings import settings, with_keywords


class Blend(NamedTuple):
    """(frames, width) features and (frames, 2) labels. Where a parent's frame is invalid, both are NaN."""

    features: _arrays.Floats
    labels: _arrays.Floats


class Blends(Sequence[Blend]):
    """Each is rendered when it is asked for, from the arrays that were given: leave those unchanged."""

    def __init__(self, plan: _native.Plan) -> None:
        self._plan = plan
        self.recipes = plan.recipes()
        """Each blend's source, its target (None for single frames), and the source's weight."""

    def __len__(self) -> int:
        return len(self.recipes)

    @overload
    def __getitem__(self, index: int) -> Blend: ...
    @overload
    def __getitem__(self, index: slice) -> list[Blend]: ...
    def __getitem__(self, index: int | slice) -> Blend | list[Blend]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[place] for place in chosen]
        return Blend(*self._plan.render(chosen))


@with_keywords
def augment(
    features: Sequence[ArrayLike],
    labels: Sequence[ArrayLike],
    seed: int = 0,
    **keywords: Unpack[BlendKeywords],
) -> Blends:
    """Plans blends of training clips: lists of (frames, width) and (frames, 2) arrays.

    The keywords are the blending flags of `avc augment`, such as selection="balanced".

    >>> features, labels = avc.augment(clips, clip_labels, seed=0)[0]
    """
    _arrays.check_pairing(len(features), len(labels), "label arrays")
    clips = []
    for index, (own_features, own_labels) in enumerate(zip(features, labels, strict=True)):
        rows = _arrays.rows(own_features, f"features[{index}]")
        clips.append((rows, _arrays.labels(own_labels, f"labels[{index}]", (len(rows), 2))))
    return Blends(_native.Plan(clips, seed, settings(keywords)))
