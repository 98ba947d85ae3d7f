"""A user's own measurements, from a file as it was saved, a folder of spectra, or pasted cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from chemolab.checks import InputError, listed
from chemolab.data.cells import LARGEST_FILE, WORKBOOKS, read_sheets, read_text
from chemolab.data.columns import Columns
from chemolab.data.doubt import DoubtError
from chemolab.data.gaps import with_limits, without_gaps
from chemolab.data.headings import AXIS, heading, says
from chemolab.data.instruments import is_jcamp, read_jcamp
from chemolab.data.layout import Layout, locate
from chemolab.data.numbers import NUMBER, settled, written
from chemolab.data.options import Options, checked
from chemolab.data.orientation import samples_in_columns, spread, turned
from chemolab.data.rows import as_classes, check_samples, unmerged
from chemolab.data.sheet import Sheet
from chemolab.data.spectra import in_pairs, on_one_axis, read_folder, single_points
from chemolab.data.splitting import split_measurements
from chemolab.data.texts import BETWEEN
from chemolab.data.triangle import distance_table
from chemolab.inputs import numbered_samples
from chemolab.run import Array
from chemolab.translation import closed_up, later, say


@dataclass(frozen=True)
class Reading:
    table: pd.DataFrame
    notes: list[str]  # how it was read, and all that was left out
    is_distances: bool = False
    batches: pd.DataFrame = field(default_factory=pd.DataFrame)  # a row for each of the table's
    target: pd.Series | None = None  # missing for an unknown


def read_table(source: str | PathLike[str], **options: Any) -> pd.DataFrame:
    """A table from CSV, text or Excel, from a folder of spectra, or from cells pasted as text.

    Where the file leaves a doubt, the error names the options that settle it: sheet, encoding,
    delimiter, decimal, cells, header, last_row, samples, variables, names, classes, ignore, keep,
    replicates, below, missing or interpolate. `.attrs["notes"]` says how it was read.
    """
    reading = read(source, **options)
    reading.table.attrs["notes"] = closed_up(" ".join(reading.notes))
    return reading.table


def read(
    source: str | PathLike[str], like: Sequence[str] = (), target: str | None = None, **given: Any
) -> Reading:
    """`target` names a measured property, which is kept apart from the variables.

    For unknowns, `like` gives the known samples' variables, whose file the options are for.
    """
    options = checked(given)
    if isinstance(source, str) and re.search(r"[\n\r\t]", source.strip()):
        if len(source) > LARGEST_FILE:
            raise InputError(
                say("That is more than {most} million characters.", most=LARGEST_FILE // 10**6)
            )
        return _Reader(options, like, target).text(source)
    if not isinstance(source, str | PathLike):
        raise InputError(say("Give the name of a file or folder in quotes, or the pasted cells."))
    path = Path(source).expanduser()
    if not path.is_dir():
        return _Reader(options, like, target).file(path)
    notes: list[str] = []
    table = read_folder(path, lambda file, each: _Reader(each).file(file).table, options, notes)
    return Reading(table, notes)


@dataclass
class _Reader:
    options: Options
    like: Sequence[str] = ()
    target: str | None = None
    name: str = ""
    semicolons: bool = False
    notes: list[str] = field(default_factory=list)

    def file(self, path: Path) -> Reading:
        self.name, is_workbook = path.stem, path.suffix.lower() in WORKBOOKS
        content, encoding = (
            (read_sheets(path), "") if is_workbook else read_text(path, self.options.encoding)
        )
        try:
            if isinstance(content, str):
                self.notes.append(say("Its encoding is {encoding}.", encoding=encoding))
                return self.text(content)
            return self.workbook(content)
        except DoubtError as doubt:
            doubt.question = f"{path.name}: {doubt.question}"
            raise
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from error

    def text(self, text: str) -> Reading:
        if is_jcamp(text):
            self.notes.append(say("It is one spectrum in JCAMP-DX."))
            return Reading(read_jcamp(text, self.name), self.notes)
        rows, delimiter = split_measurements(text, self.options.delimiter, self.options.decimal)
        self.semicolons = delimiter == ";"
        return self.sheet(Sheet.of(rows))

    def workbook(self, book: dict[str, list[list[object]]]) -> Reading:
        wanted = [n for n in book if str(self.options.sheet or n).casefold() == n.casefold()]
        if not wanted:
            raise InputError(
                say(
                    "There is no sheet “{sheet}”. They are: {sheets}.",
                    sheet=self.options.sheet,
                    sheets=listed(book),
                )
            )
        sheets = {n: Sheet.of([BETWEEN.join(map(written, row)) for row in book[n]]) for n in wanted}
        found = [n for n, sheet in sheets.items() if np.count_nonzero(sheet.count(NUMBER, 1)) > 1]
        if len(found) > 1:
            ways = [({"sheet": n}, sheets[n].trimmed().range()) for n in found]
            raise DoubtError(say("Which sheet holds the table?"), *ways)
        name = found[0] if found else max(sheets, key=lambda n: sheets[n].count(NUMBER, 0).sum())
        self.notes.append(say("It is the sheet “{name}”.", name=name))
        return self.sheet(sheets[name])

    def sheet(self, sheet: Sheet) -> Reading:
        options = self.options
        sheet = sheet.within(str(options.cells).upper()) if options.cells else sheet
        shown = sheet = sheet.part(sheet.rows <= (options.last_row or np.inf)).trimmed()
        try:
            if not len(sheet):
                raise InputError(say("It is empty."))
            if NUMBER not in sheet.kind:
                raise DoubtError(
                    say("No plain numbers were found. Cells such as 1.2±0.1 or 3 mg/L are text.")
                )
            if not options.samples and (square := distance_table(sheet, self.numbers)) is not None:
                return Reading(square, [*self.notes, say("It is a table of distances.")], True)
            table = locate(sheet, options)
            shown = table.block()
            return self.table(table)
        except DoubtError as doubt:
            doubt.corner = (
                say("The cells {range} begin:", range=shown.range()) + "\n" + shown.corner()
            )
            raise

    def numbers(self, cells: Sheet) -> Array:
        X = cells.value.copy()
        if settled(cells.text, X, self.options.decimal, self.semicolons) == ",":
            self.notes += {say("Its decimal mark is a comma.")} - {*self.notes}
        return X

    def table(self, table: Layout) -> Reading:
        options, notes, sheet = self.options, self.notes, table.sheet
        if options.samples != "rows" and (spectra := in_pairs(table, self.numbers)):
            self.note_layout(table, sheet.rows[[*table.heads, *table.body]])
            notes.append(say("Each pair of columns is a spectrum, with its axis."))
            spectra = [s for s in spectra if s.name not in (options.ignore or ())]
            return Reading(
                single_points(on_one_axis(spectra, options, notes), options, notes), notes
            )
        located, used = table, np.append(sheet.rows[table.heads], sheet.rows[table.body])
        table = spread(table, options, notes)
        if table is located and samples_in_columns(table, options):
            table = turned(table, notes)
            used = np.union1d(used, table.sheet.columns)
        self.note_layout(located, used)
        return self.samples(table)

    def note_layout(self, table: Layout, used: np.ndarray) -> None:
        sheet, notes = table.sheet, self.notes
        if table.heads:
            notes.append(say("The headings are in row {row}.", row=sheet.rows[table.heads[0]]))
        else:
            notes.append(say("There is no row of headings."))
        for i in table.heads[1:]:
            cells = listed([*filter(None, dict.fromkeys(sheet.row(i)))][:3])
            notes.append(
                say("Row {row} describes the columns ({cells}).", row=sheet.rows[i], cells=cells)
            )
        if len(outside := np.flatnonzero(~np.isin(sheet.rows, used))):
            begins = next(filter(None, sheet.row(outside[0])))[:40]
            notes.append(
                say(
                    "Passed over: row {rows} (“{begins}”).",
                    rows=listed(sheet.rows[outside], 5),
                    begins=begins,
                )
            )

    def samples(self, table: Layout) -> Reading:
        options, notes = self.options, self.notes
        probe = Columns(table, options, []) if self.like or options.ignore else None
        if probe and self.like:
            options = _for_unknowns(options, probe, self.like)
        unwanted = [name for name in options.ignore or () if probe and probe.find(name) is None]
        if unwanted:
            table = _without_rows(table, unwanted, strict=not self.like)
            notes.append(say("Left out: {names}.", names=listed(unwanted)))
        columns = Columns(table, options, notes)
        has_target = self.target and not (self.like and columns.find(self.target) is None)
        target = columns.take(self.target) if has_target else None
        batches = columns.batches()
        columns.leave_out([columns.take(n) for n in options.ignore or () if n not in unwanted])
        body = columns.body

        def labels(k: int) -> list[str]:
            return unmerged(body.column(k), columns.names[k], notes)

        kinds, named, axis = columns.classes(), columns.samples(), None
        classes = [] if kinds is None else labels(kinds)
        if named:
            names = (
                labels(named[0])
                if len(named) == 1
                else [*map(" ".join, zip(*map(body.column, named), strict=True))]
            )
            corner, text = (
                listed(columns.names[k] for k in named),
                later("The samples' names are under “{name}”."),
            )
            if body.is_turned and says(corner, AXIS):
                axis, text = corner, later("The axis is under “{name}”.")
            elif body.is_turned:
                corner = listed(body.columns[named])
                text = later("The samples' names are in row {name}.")
            notes.append(say(text, name=corner))
        elif len(body) == 1 and body.is_turned and self.name:
            names = [self.name]
        else:
            names = [*numbered_samples(len(body))]
            notes.append(say("The samples have no names, so they are numbered."))
        if kinds is not None and any(classes):
            notes.append(say("The classes are under “{name}”.", name=columns.names[kinds]))
        check_samples(
            names if named else None,
            body,
            body.value[:, [*columns.free][: 2 + 50_000 // len(body)]],
            options,
        )
        if not (variables := columns.variables(kinds is not None)):
            raise InputError(say("No column of measurements is left."))
        cells = body.part(columns=variables)
        index = pd.Index([name or body.place(0, i) for i, name in enumerate(names)], name="sample")
        if index.has_duplicates:
            notes.append(
                say(
                    "Samples that share a name: {names}.",
                    names=listed(index[index.duplicated()].unique(), 5),
                )
            )
        X = with_limits(cells, self.numbers, options, notes)
        result = pd.DataFrame(X, index, self.headings(columns, variables).rename(axis), copy=False)
        rows, kept = without_gaps(result, cells, options, notes)
        result = single_points(result if kept.all() else result.loc[:, kept], options, notes)
        if any(classes):
            result.insert(0, "class", as_classes(classes, index).array)
        measured = (
            None if target is None or self.like else self.measured(columns, target, index)[rows]
        )
        groups = {columns.names[k]: [c or None for c in labels(k)] for k in batches if k != kinds}
        return Reading(
            result if rows.all() else result[rows],
            notes,
            batches=pd.DataFrame(groups, index)[rows],
            target=measured,
        )

    def measured(self, columns: Columns, k: int, index: pd.Index) -> pd.Series:
        cells, name = columns.body.part(columns=[k]), columns.names[k]
        y = with_limits(cells, self.numbers, self.options, self.notes)[:, 0]
        for i in np.flatnonzero(np.isnan(y)).tolist():
            if cell := cells.text[i, 0].strip(" ?？"):
                raise InputError(
                    say(
                        "{target} of {sample} is {cell}. A target is a number; for an unknown it "
                        "is empty, or ?.",
                        target=name,
                        sample=index[i],
                        cell=cell,
                    )
                )
        self.notes.append(say("The target is under “{name}”.", name=name))
        return pd.Series(y, index, name=name)

    def headings(self, columns: Columns, variables: list[int]) -> pd.Index:
        """Those of a spectrum become numbers, as in the shipped tables."""
        table = columns.table
        if not table.heads:
            return pd.Index([f"v{k + 1}" for k in range(len(variables))])
        if np.isnan(columns.points[variables]).any():
            return pd.Index([columns.names[k] for k in variables])
        top = table.sheet.part([table.heads[0], *table.body[:20]], variables)
        return pd.Index(
            [*map(float, self.numbers(top)[0])]
        )  # the values may prove its decimal mark


def _without_rows(table: Layout, unwanted: list[str], strict: bool) -> Layout:
    """A row goes by any of its first cells, or by its place."""
    body = table.sheet.part(table.body)
    labels = [body.column(k) for k in range(min(3, len(body.columns))) if not k or body.words()[k]]
    labels.append([body.place(0, i) for i in range(len(body))])
    if strict and (unknown := [n for n in unwanted if not any(n in names for names in labels)]):
        there = (
            listed(filter(None, table.sheet.row(table.heads[0]))) if table.heads else "column A, …"
        )
        raise InputError(
            say(
                "There is no column or sample “{name}”. The columns are: {columns}.",
                name=unknown[0],
                columns=there,
            )
        )
    kept = table.body[~np.isin(np.array(labels, object), unwanted).any(axis=0)]
    if not len(kept):
        raise InputError(say("No sample is left."))
    return replace(table, body=kept)


def _for_unknowns(options: Options, columns: Columns, like: Sequence[str]) -> Options:
    """Their file need not have every column that the options name, and its variables are known."""
    absent: dict[str, Any] = {
        role: None
        for role in ("names", "classes", "replicates")
        if getattr(options, role) != "none" and columns.find(getattr(options, role)) is None
    }
    known = {*map(heading, like)}
    keep = [*options.keep, *(name for name in columns.names[:100] if heading(name) in known)]
    return replace(options, keep=keep, **absent)
