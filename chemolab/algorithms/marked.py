"""Predictions that say, wherever they are shown, which of them not to trust."""

from html import escape
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from chemolab.checks import listed
from chemolab.translation import later, say

Shown = TypeVar("Shown", bound=pd.Series | pd.DataFrame)
DOUBTS = {
    "unlike": later("Unlike the calibration set, so not to be trusted: {names}."),
    "saturated": later("Saturated in the integers, so not to be trusted: {names}."),
}


def cautions(predicted: pd.Series | pd.DataFrame) -> list[str]:
    """A sentence for each doubt that falls on any of these samples."""
    said = []
    for doubt, text in DOUBTS.items():
        if names := [name for name in predicted.attrs.get(doubt, ()) if name in predicted.index]:
            said.append(say(text, names=listed(names)))
    return said


class Marked(pd.Series):
    @property
    def _constructor(self) -> type["Marked"]:
        return Marked  # so that the mark outlives .round() and .head()

    @property
    def _constructor_expanddim(self) -> type["MarkedTable"]:
        return MarkedTable

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *cautions(self)])


class MarkedTable(pd.DataFrame):
    _constructor_sliced = Marked

    @property
    def _constructor(self) -> type["MarkedTable"]:
        return MarkedTable

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *cautions(self)])

    def _repr_html_(self) -> Any:
        table = super()._repr_html_()  # type: ignore[misc]
        return table and table + "".join(f"<p>{escape(text)}</p>" for text in cautions(self))


def marked(predicted: Shown, **doubts: np.ndarray) -> Shown:
    """Each doubt is true or false of each sample. Its samples' names are kept in `.attrs`."""
    found: Any = predicted
    if any(where.any() for where in doubts.values()):
        found = Marked(predicted) if isinstance(predicted, pd.Series) else MarkedTable(predicted)
    found.attrs |= {doubt: [*predicted.index[where]] for doubt, where in doubts.items()}
    return found  # type: ignore[no-any-return]
