"""What a cell holds: a number, however it is written, a gap, or text."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from fastnumbers import try_array

from chemolab.data.doubt import DoubtError
from chemolab.data.texts import BETWEEN, Texts
from chemolab.run import Array
from chemolab.translation import say

EMPTY, NUMBER, GAP, TEXT = range(4)

GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([ '’.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?")
PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
NO_VALUE = re.compile(
    r"(?-i:(?!N[ad]$))"  # sodium and neodymium
    r"([<>≤≥]=? ?.{1,20}|n\.? ?d\.?|n[./]? ?a\.?|nan|null|none|bdl|bql|lo[dq]|tr(ace)?\.?"
    r"|[-–—/?*.]+|#(n/a|\S+[!?])|n\.[nb]\.|b\.d\.l\.|[\d.]+L|低于检出限|未检出|未测|无|缺失)",
    re.IGNORECASE,
)
UNTIDY = re.compile(r"\0[ '=]| [ \0]|[^\S ]|[\u200b\ufeff]")
SUSPECTS = ["'", "=", *filter(str.isspace, map(chr, range(128)))]  # all in ASCII that may be untidy
DOUBTFUL = re.compile(r"[<≤= +-]*[1-9]\d{0,2}[.,]\d{3} *%? *")  # 1,250
# Among cells with \0 between them, a number whose decimal mark can be nothing else.
PROOFS = {
    mark: re.compile(rf"\{mark}(?:(?<=[^\d]0\{mark})|(?<=\d{{4}}\{mark})|(?!\d{{3}}(?![\deE])))\d")
    for mark in ".,"
}


def as_text(cell: str) -> str:
    """Without padding, invisible characters, or Excel's ways to keep a leading zero."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", cell))
    if cell[:1] in "'=":
        cell = re.sub(r"""^'(?=[\d=+@-])|^="(.*)"$""", r"\1", cell)
    return " ".join(cell.split())


def written(value: object) -> str:
    """A workbook's cell as text. Its numbers leave no doubt about their decimal mark."""
    if not isinstance(value, float):
        return str(value).replace(BETWEEN, "")
    text = str(int(value)) if value.is_integer() else repr(value)
    return text + "0" if DOUBTFUL.fullmatch(text) else text


def as_texts(cells: list[str]) -> list[str]:
    together = BETWEEN.join(["", *cells, ""])
    if together.isascii() and not any(c in together for c in SUSPECTS):
        return cells  # far sooner than the search below
    is_tidy = not UNTIDY.search(together) and unicodedata.is_normalized("NFC", together)
    return cells if is_tidy else [*map(as_text, cells)]


def parsed(texts: Texts | Sequence[str]) -> tuple[Array, np.ndarray]:
    """Each cell's number and kind. A lone point or comma counts as a decimal mark, for now."""
    texts = texts if isinstance(texts, Texts) else Texts.of([*texts])
    data, bounds = texts.data.replace(b",", b"."), texts.bounds
    values, step = np.empty(len(bounds) - 1), 5_000
    for start in range(0, len(values), step):  # as bytes, since Ⅲ and 三 are no numbers here
        part = data[bounds[start] + 1 : bounds[min(start + step, len(values))]]
        try_array(part.split(b"\0"), values[start : start + step], on_fail=np.nan)
    others = np.flatnonzero(~np.isfinite(values))
    kinds = np.full(len(values), NUMBER, np.int8)
    values[others], kinds[others] = np.nan, EMPTY
    others = others[bounds[others + 1] - bounds[others] > 1]
    kinds[others] = TEXT
    cells = texts.cells(others)
    # Most are names, such as S12, and need no closer look.
    close = [i for i, cell in enumerate(cells) if not (cell[0].isalpha() and cell[-1].isdecimal())]
    if read := {cell: _unusual(cell) for cell in {cells[i] for i in close}}:
        values[others[close]], kinds[others[close]] = np.transpose([read[cells[i]] for i in close])
    return values, kinds


def _unusual(cell: str) -> tuple[float, int]:
    if not (text := as_text(cell)):
        return np.nan, EMPTY
    if not text.isascii() and not re.search("[⁰¹²³⁴-⁹½¼¾①-⑳，]", text):
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if not text[0].isalpha():
        if PLAIN.fullmatch(bare := text.removesuffix("%").rstrip()):
            return float(bare.replace(",", ".")), NUMBER
        if parts := GROUPED.fullmatch(bare):
            return float(f"{parts[1].replace(parts[2], '')}.{parts[3] or 0}"), NUMBER
    return np.nan, GAP if NO_VALUE.fullmatch(text) else TEXT


def settled(cells: Texts, values: Array, decimal: str | None, semicolons: bool) -> str:
    """Finds the decimal mark, and changes the `values` in which the other one marks thousands."""
    is_number = np.isfinite(values)
    commas = cells.holding(",") & is_number
    if not (commas.any() or semicolons or decimal == ","):
        return "."
    holding = {",": commas, ".": cells.holding(".") & is_number}
    proved = [mark for mark, at in holding.items() if _proves(mark, cells, cells.at[at])]
    mark = decimal or (proved[0] if len(proved) == 1 else "")
    for other in {".": ",", ",": ".", "": ",." if semicolons else ","}[mark]:
        each = cells[holding[other]]
        is_doubtful = np.array([DOUBTFUL.fullmatch(cell) for cell in each], bool)
        if is_doubtful.any() and not mark:
            cell = each[is_doubtful][0].strip()
            raise DoubtError(
                say("What does {cell} mean?", cell=cell),
                ({"decimal": other}, cell.replace(",", ".")),
                ({"decimal": ".,".replace(other, "")}, cell.replace(other, "")),
            )
        found = values[holding[other]]
        values[holding[other]] = np.where(is_doubtful, np.round(found * 1000), found)
    return mark or "."


def _proves(mark: str, cells: Texts, at: np.ndarray) -> bool:
    parts = (cells.cells(at[start : start + 5_000]) for start in range(0, len(at), 5_000))
    return any(PROOFS[mark].search(BETWEEN.join(["", *part])) for part in parts)
