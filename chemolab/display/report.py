"""An analysis as one page, as text, or as a table for a spreadsheet."""

import csv
from collections.abc import Iterator
from io import StringIO
from typing import Any

import numpy as np
import pandas as pd

from chemolab.algorithms.simca import SIMCA
from chemolab.analysis import Analysis
from chemolab.checks import listed
from chemolab.data.cells import as_safe_text
from chemolab.data.reader import Reading
from chemolab.display.html import frame_html, render
from chemolab.display.player import reel
from chemolab.display.static import as_text, still_frames
from chemolab.display.svg import result_svg
from chemolab.display.text import frame_text
from chemolab.explain.frame import Block, Cell, Frame, Grid, Sentence
from chemolab.explain.story import corner
from chemolab.numerals import number
from chemolab.run import AnyRun
from chemolab.translation import later, say, say_in

MOST_ROWS, MOST_COLUMNS = 2_000, 10  # of the result, on a page
MOST_WORKED = 50  # unknowns


def _heading(column: str) -> str:
    """The result's columns keep their names in Python and in a .csv file."""
    return {
        "class": say("class"),
        "group": say("group"),
        "predicted": say("predicted"),
        "predicted when left out": say("predicted when left out"),  # not said
        "verdict": say("verdict"),
        "T2": "T²",
        "total": say("total"),
        "total_limit": say_in("of a total", "its limit"),
        "unit": say_in("of a network", "unit"),
        "unlike": say("unlike the calibration set"),
        "order": say("order of choice"),
        "row": say("row"),
        "column": say("column"),
        "distance": say("distance"),
        "start": say_in("of a box", "start"),
        "centre": say_in("of a box", "centre"),
        "end": say_in("of a box", "end"),
        "score": say_in("of a box", "score"),
    }.get(column, column)


def reading_frame(reading: Reading, cautions: list[str]) -> Frame:
    table = reading.table.drop(columns="class", errors="ignore")
    n, m = table.shape
    size = (
        later("The distances between {n:,} samples.")
        if reading.is_distances
        else later("Samples: {n:,}. Variables: {m:,} ({names}).")
    )
    blocks: list[Block] = [Sentence(say(size, n=n, m=m, names=listed(table.columns, 6)))]
    if "class" in reading.table:
        counts = reading.table["class"].fillna(say("unknown")).value_counts(sort=False)
        sizes = listed(f"{c} ({n})" for c, n in counts.items())
        blocks.append(Sentence(say("Classes: {sizes}.", sizes=sizes)))
    blocks += [
        Sentence(" ".join(reading.notes), tone="aside"),
        corner("", [*table.index], [*table.columns], table.to_numpy(float)),
    ]
    return Frame(
        say("What was read"), [*blocks, *(Sentence(text, tone="caution") for text in cautions)]
    )


def result_frame(found: Analysis) -> Frame:
    assert found.result is not None

    def cell(value: Any) -> Cell:
        if pd.isna(value):
            return Cell(say("undecided"))
        if isinstance(value, bool | np.bool_):
            return Cell(say("yes"), mark="chosen") if value else Cell(say("no"))
        return Cell(number(value) if isinstance(value, float) else str(value))

    result = found.result
    shown = result.iloc[:MOST_ROWS, :MOST_COLUMNS]
    verdicts = {"passes": say_in("batch", "passes"), "fails": say_in("batch", "fails")}
    shown = shown.replace({"verdict": verdicts})
    own = {*found.reading.table.columns, *found.reading.table.index} - {"class"}
    header = [str(name) if name in own else _heading(str(name)) for name in shown.columns]
    rows = [[Cell(str(name)), *map(cell, values)] for name, *values in shown.itertuples()]
    blocks: list[Block] = [*map(Sentence, found.accuracy)]
    blocks.append(Grid("", [say("sample"), *header], rows))
    blocks += [Sentence(text, tone="aside") for text in _legend(found, {*shown.columns} - own)]
    if found.unknowns is not None and len(found.unknowns) > MOST_WORKED:
        text = later("A report works through the first {most} unknowns.")
        blocks.append(Sentence(say(text, most=MOST_WORKED), tone="aside"))
    if shown.shape != result.shape:
        text = say("This is a part of the table. Ask for a .csv file to get it all.")
        blocks.append(Sentence(text, tone="aside"))
    return Frame(say("The result"), blocks)


def _legend(found: Analysis, columns: set[Any]) -> Iterator[str]:
    if "T2" in columns:
        yield say(
            "T² says how far a sample lies from the known ones along the model's components, and "
            "Q how much of it they leave unexplained."
        )
    if "total_limit" in columns:
        yield say("The total is a weighted sum of the two.")
    if isinstance(found.run, SIMCA) and found.unknowns is not None:
        yield say("Each class's column says whether that class accepts the sample.")


def _explained(found: Analysis) -> list[AnyRun]:
    count = 0 if found.unknowns is None else min(len(found.unknowns), MOST_WORKED)
    return [*map(found.explain, range(count))]


def report_text(found: Analysis) -> str:
    parts = [frame_text(reading_frame(found.reading, found.cautions))]
    parts += [as_text(run) for run in (*found.scalings, found.run, *found.more, *_explained(found))]
    return "\n\n".join(
        [*parts, *([] if found.result is None else [frame_text(result_frame(found))])]
    )


def report_page(found: Analysis, title: str) -> str:
    def still(run: Any) -> dict[str, object]:
        name, frames = still_frames(run)
        return {"title": name, "frames": [frame_html(frame, place) for place, frame in frames]}

    return render(
        "report.html",
        title=title,
        read=frame_html(reading_frame(found.reading, found.cautions)),
        scalings=[*map(still, found.scalings)],
        reel=reel(found.run),
        steps=still(found.run),
        picture=result_svg(found.run, **found.cut),
        more=[*map(still, found.more)],
        unknowns=[*map(still, _explained(found))],
        result=None if found.result is None else frame_html(result_frame(found)),
    )


def result_csv(result: pd.DataFrame) -> str:
    def cell(value: Any) -> object:
        return "" if pd.isna(value) else as_safe_text(value) if isinstance(value, str) else value

    rows = [("sample", *result.columns), *result.itertuples()]
    csv.writer(text := StringIO()).writerows(map(cell, row) for row in rows)
    return text.getvalue()
