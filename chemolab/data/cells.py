"""A user's file as rows of cells, whichever program saved it."""

import re
from pathlib import Path

import chardet
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from chemolab.checks import InputError, as_typed
from chemolab.data.instruments import not_text
from chemolab.data.splitting import DELIMITERS, split_text
from chemolab.data.texts import BETWEEN, MOST_CELLS, separators
from chemolab.translation import say

Rows = list[list[object]]  # from the file's first row, so that messages can name a row

LARGEST_FILE = 20_000_000  # bytes
CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini")  # what systems leave about
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def read_sheets(path: Path, encoding: str | None = None) -> dict[str, Rows]:
    """Each sheet of a workbook by name. A text file is one sheet, and all its cells are text."""
    if path.suffix.lower() not in WORKBOOKS:
        text = read_text(path, encoding)[0]
        try:
            separators(rows := split_text(text, DELIMITERS)[0])
            return {"": [[*row.split(BETWEEN)] for row in rows]}
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from error
    _check_size(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
            return {sheet.name: _rows(sheet) for sheet in sheets}
    except (CalamineError, OSError) as error:
        raise InputError(
            say(
                "Cannot read {name} as a table ({error}). Open it, and save it as .xlsx.",
                name=path.name,
                error=error,
            )
        ) from error


def _rows(sheet: CalamineSheet) -> Rows:
    if (sheet.total_height + 1) * (sheet.total_width + 1) > MOST_CELLS:
        raise InputError(
            say(
                "The sheet {name} spans more than {most:,} cells.", name=sheet.name, most=MOST_CELLS
            )
        )
    return [[*row] for row in sheet.to_python(skip_empty_area=False)]


def as_safe_text(text: str) -> str:
    """A spreadsheet would run these as formulas, also after a ";" where that is its separator."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", text)


def read_text(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """A file's text, and the encoding that it was read in."""
    _check_size(path)
    data = path.read_bytes()
    if not (encoding := encoding or encoding_of(data)):
        raise not_text(path)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, UnicodeError) as error:
        raise InputError(
            say(
                "{name} is not text in {encoding}. Give another {option}.",
                name=path.name,
                encoding=encoding,
                option=as_typed(encoding=...),
            )
        ) from error


def encoding_of(data: bytes, among: list[str] = ENCODINGS) -> str | None:
    # Among many lines of ASCII, a few Chinese names would pass for accents.
    telling = b"\n".join(line for line in data.split(b"\n") if not line.isascii()) or data
    found = chardet.detect(
        telling, include_encodings=among, no_match_encoding=None, max_bytes=LARGEST_FILE
    )
    return found["encoding"]


def _check_size(path: Path) -> None:
    if not path.is_file():
        raise InputError(say("There is no file {path}.", path=path))
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(
            say("{name} is larger than {most} MB.", name=path.name, most=LARGEST_FILE // 10**6)
        )
