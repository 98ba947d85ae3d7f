"""The course in another language, made from the English notebooks and a catalogue."""

from __future__ import annotations

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import TYPE_CHECKING

from chemolab.translation import read_catalogue

if TYPE_CHECKING:
    from nbformat import NotebookNode


def passages(notebook: NotebookNode) -> Iterator[tuple[str, str]]:
    """What may be translated, each with its kind: "markdown", "code" or "alt"."""
    for cell in notebook.cells:
        yield cell.cell_type, cell.source
        if "alt" in cell.metadata:
            yield "alt", cell.metadata.alt


def translated(english: NotebookNode, code: str) -> NotebookNode | None:
    """A passage that its owner has changed stays as it is. None if nothing is translated."""
    notebook, words = deepcopy(english), read_catalogue(code, "lessons").gettext
    if all(words(text) == text for _, text in passages(notebook)):
        return None
    for cell in notebook.cells:
        cell.source = words(cell.source)
        if "alt" in cell.metadata:
            cell.metadata.alt = words(cell.metadata.alt)
        if cell.cell_type == "code":
            cell.source = with_language(cell.source, code)
            cell.outputs, cell.execution_count = [], None
            if "nbval-check-output" in cell.metadata.get("tags", []):
                cell.metadata.tags.remove("nbval-check-output")
    return notebook


def with_language(source: str, code: str) -> str:
    """So that the notebook keeps its language wherever it is opened."""
    imports = r"(?m)^import chemolab as cl$(\n(import|from) .*)*"  # not said
    return re.sub(imports, rf'\g<0>\n\ncl.language("{code}")', source, count=1)
