"""A small table, as someone types it into a box."""

import re
import unicodedata

import pandas as pd

from chemolab.inputs import InputError

MOST_TYPED = 30  # samples; the player is made again at every change
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)


def read_typed(text: str) -> pd.DataFrame:
    """One line of numbers is one variable. Otherwise a line is a sample: `name: 1.5 2`."""
    if not isinstance(text, str):
        raise InputError('Give the numbers as text, in quotation marks: "1, 2, 5".')
    if len(text) > 10_000:
        raise InputError("That is too much for this box. Give a large table to cl.cluster.")
    rows: list[list[float]] = []
    names, places = [], []
    for place, line in enumerate(text.splitlines(), 1):
        name, _, values = line.replace("：", ":").rpartition(":")
        if line.strip():
            names.append(name.strip() or f"x{len(rows) + 1}")
            rows.append(read_numbers(values, f"Line {place}"))
            places.append(place)
    if not rows:
        raise InputError("Type some numbers, such as 1, 2, 5, 7, 9, 10.")
    for place, row in zip(places, rows, strict=True):
        if len(row) != len(rows[0]):
            raise InputError(
                f"Line {place} has {len(row)} values, but line {places[0]} has {len(rows[0])}. "
                "Every sample needs one value for each variable."
            )
    if len(rows) == 1 and names == ["x1"]:
        rows = [[value] for value in rows[0]]
        names = [f"x{i + 1}" for i in range(len(rows))]
    if len(rows) > MOST_TYPED:
        raise InputError(f"This box takes up to {MOST_TYPED} samples, and has {len(rows)}.")
    m = len(rows[0])
    return pd.DataFrame(rows, names, ["x"] if m == 1 else [f"v{k + 1}" for k in range(m)])


def read_numbers(values: str, place: str) -> list[float]:
    # A Chinese keyboard's commas separate numbers, and are never decimal.
    values = re.sub("[，、]", ", ", values)
    values = unicodedata.normalize("NFKC", values).replace("−", "-").replace("。", ".")
    words = re.findall(r"[^\s;]+", values)
    if len(words) > 1 and (doubtful := [word for word in words if re.search(r"\d,\d", word)]):
        raise InputError(
            f"{place}: is '{doubtful[0]}' one number or several? Write decimals with a "
            "point, or put a space after the comma."
        )
    if re.search(r"[,;]\s*[,;]", values):
        raise InputError(f"{place}: a value is missing between two separators.")
    words = re.findall(r"[^\s;,]+", values)
    for word in words:
        if not NUMBER.fullmatch(word):
            raise InputError(
                f"{place}: '{word}' is not a number."
                + (" A name ends with a colon, as in 'well: 1.5 2'." if "Line" in place else "")
            )
    if not words:
        raise InputError(f"{place} has no numbers.")
    return [float(word) for word in words]
