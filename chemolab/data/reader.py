"""A user's own measurements, from a file as it was saved, a folder of spectra, or pasted cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from chemolab.data.cells import CLUTTER, DELIMITERS, LARGEST_FILE, Rows, read_sheets, split_text
from chemolab.data.columns import Roles, assign_roles, variable_names
from chemolab.data.layout import Grid, as_grid, heading, locate
from chemolab.data.numbers import as_number, as_text, decimal_mark, is_number, is_text
from chemolab.data.triangle import distance_table
from chemolab.inputs import InputError, choice, listed, whole_number

BELOW = {"zero": 0.0, "half": 0.5, "limit": 1.0}  # the share of the limit that "<0.05" stands for
MISSING = ("drop_samples", "drop_variables", "keep")
MOST_FILES = 2_000


@dataclass(frozen=True)
class Options:
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: int | None = None
    last_row: int | None = None
    samples: str | None = None
    names: str | bool | None = None
    classes: str | None = None
    ignore: Sequence[str] | None = None
    below: str | None = None
    missing: str | None = None
    interpolate: bool = False
    _partly: bool = False


OPTIONS = [name for name in vars(Options()) if not name.startswith("_")]


@dataclass(frozen=True)
class Reading:
    table: pd.DataFrame
    notes: list[str]  # how it was read, and all that was left out
    is_distances: bool = False


def read_table(source: str | PathLike[str], **options: Any) -> pd.DataFrame:
    """A table from CSV, text or Excel, from a folder of spectra, or from cells pasted as text.

    Where the file leaves a doubt, the error names the option that settles it: sheet, encoding,
    delimiter, decimal, header, last_row, samples, names, classes, ignore, below, missing or
    interpolate. `.attrs["notes"]` of the result says how it was read.
    """
    reading = read(source, **options)
    reading.table.attrs["notes"] = " ".join(reading.notes)
    return reading.table


def read(source: str | PathLike[str], partly: bool = False, **given: Any) -> Reading:
    """If `partly`, the options are for another file, and may name columns that this lacks."""
    options = replace(_checked(given), _partly=partly)
    if isinstance(source, str) and re.search(r"[\n\r\t]", source.strip()):
        if len(source) > LARGEST_FILE:
            raise InputError(f"That is more than {LARGEST_FILE // 10**6} million characters.")
        return _read_sheet(
            _grid({"": split_text(source, _delimiters(options))}, options, []), options, "", []
        )
    if not isinstance(source, str | PathLike):
        raise InputError("Give the name of a file or folder in quotes, or the pasted cells.")
    path = Path(source).expanduser()
    return _read_folder(path, options) if path.is_dir() else _read_file(path, options)


def _checked(given: dict[str, Any]) -> Options:
    options = Options(**{choice("option", name, OPTIONS): value for name, value in given.items()})
    lists = {
        "samples": ("rows", "columns"),
        "below": BELOW,
        "missing": MISSING,
        "decimal": (".", ","),
    }
    changes: dict[str, Any] = {
        name: choice(name, value, choices)
        for name, choices in lists.items()
        if (value := getattr(options, name))
    }
    for name in ("header", "last_row"):
        if (value := getattr(options, name)) is not None and whole_number(name, value or 0) < 0:
            raise InputError(f"{name}= is the number of a row, counted from 1.")
    if isinstance(options.ignore, str):
        changes["ignore"] = [options.ignore]
    if options.delimiter is not None and len(str(options.delimiter)) != 1:
        raise InputError("delimiter= is one character, such as ';'.")
    return replace(options, **changes)


def _delimiters(options: Options) -> list[str]:
    return [options.delimiter] if options.delimiter else [*DELIMITERS, "，", " "]


def _read_file(path: Path, options: Options) -> Reading:
    sheets = read_sheets(path, options.encoding, _delimiters(options))
    notes: list[str] = []
    try:
        return _read_sheet(_grid(sheets, options, notes), options, path.stem, notes)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def _grid(sheets: dict[str, Rows], options: Options, notes: list[str]) -> Grid:
    if options.sheet is not None and "" not in sheets:
        wanted = [name for name in sheets if name.casefold() == str(options.sheet).casefold()]
        if not wanted:
            raise InputError(f"There is no sheet '{options.sheet}'. They are: {listed(sheets)}.")
        sheets = {wanted[0]: sheets[wanted[0]]}
    grids = {name: as_grid(rows, options.last_row) for name, rows in sheets.items()}
    with_data = [
        n
        for n, grid in grids.items()
        if sum(any(map(is_number, row)) for row in grid.values()) > (len(grids) > 1)
    ]
    if len(with_data) > 1:
        raise InputError(
            f"There are numbers on the sheets {listed(with_data)}. Choose one, as "
            f"sheet='{with_data[0]}'."
        )
    if not with_data:
        raise InputError(
            "No numbers were found. If each line is one cell, name its delimiter=."
            if any(grids.values())
            else "It is empty."
        )
    notes += [f"It is the sheet “{with_data[0]}”."] * bool(with_data[0])
    return grids[with_data[0]]


def _read_sheet(grid: Grid, options: Options, name: str, notes: list[str]) -> Reading:
    if not options.samples and (square := distance_table(grid, options.decimal)) is not None:
        return Reading(square, [*notes, "It is a table of distances."], is_distances=True)
    layout = locate(grid, options.header, options.samples, name, notes)
    classes, ignore = options.classes, options.ignore
    if options._partly:
        there = {heading(cell) for cell in layout.header or ()}
        classes = classes if heading(classes or "") in there else None
        ignore = ignore and [name for name in ignore if heading(name) in there]
    roles = assign_roles(layout, options.names, classes, ignore, notes)
    headings = filter(is_number, roles.variables)
    decimal = options.decimal or decimal_mark(chain(headings, *roles.variables.values()))
    notes += ["Its decimal mark is a comma."] * (decimal == ",")
    table = _measurements(roles, decimal, options, notes)
    return Reading(table, notes)


def _measurements(roles: Roles, decimal: str, options: Options, notes: list[str]) -> pd.DataFrame:
    X, gaps, replaced = np.full((len(roles.names), len(roles.variables)), np.nan), [], 0
    for k, (variable, cells) in enumerate(roles.variables.items()):
        for i, cell in enumerate(cells):
            if (value := as_number(cell, decimal)) is not None:
                X[i, k] = value
            elif is_text(cell) or is_number(cell):
                raise InputError(
                    f"{variable} of {roles.names[i]} is '{cell}', which is not a number. "
                    "Correct it."
                )
            elif (
                options.below
                and str(cell)[:1] in ("<", "≤")
                and (limit := as_number(str(cell).lstrip("<≤= "), decimal))
            ):
                X[i, k], replaced = BELOW[options.below] * limit, replaced + 1
            else:
                gaps.append((i, f"{variable} of {roles.names[i]} is {as_text(cell) or 'empty'}"))
    notes += [f"Values below a limit, counted as {options.below}: {replaced}."] * bool(replaced)
    report = listed((text for _, text in sorted(gaps)), 20)
    if gaps and not options.missing:
        below = " below='half' counts a value such as <0.05 as half its limit." * (
            not options.below and " is <" in report
        )
        raise InputError(
            f"Some values are not numbers: {report}.{below} To leave the gaps out, say "
            "missing='drop_samples' or missing='drop_variables'."
        )
    table, rows = (
        pd.DataFrame(X, roles.names, variable_names(list(roles.variables), decimal)),
        np.ones(len(X), dtype=bool),
    )
    if gaps:
        notes.append(f"Gaps: {report}.")
        if options.missing == "drop_samples":
            notes.append(
                f"Samples left out: {listed(roles.names[~(rows := ~np.isnan(X).any(axis=1))])}."
            )
        elif options.missing == "drop_variables":
            notes.append(f"Variables left out: {listed(table.columns[table.isna().any()])}.")
            table = table.dropna(axis=1)
        if table[rows].empty:
            raise InputError(
                f"With missing='{options.missing}' nothing is left: every one has a gap."
            )
    if roles.classes is not None:
        table.insert(0, "class", roles.classes.array)
    return table[rows]


def _read_folder(folder: Path, options: Options) -> Reading:
    """A spectrum in each file. Subfolders, if there are any, are the classes."""
    found = chain(folder.glob("*"), folder.glob("*/*"))
    paths = sorted(
        p
        for p in found
        if p.is_file() and not any(map(CLUTTER.fullmatch, p.relative_to(folder).parts))
    )
    if not 0 < len(paths) <= MOST_FILES or sum(p.stat().st_size for p in paths) > 5 * LARGEST_FILE:
        raise InputError(
            f"{folder} must hold from 1 to {MOST_FILES:,} files, of "
            f"{5 * LARGEST_FILE // 10**6} MB in all."
        )
    spectra = []
    for path in paths:
        table = _read_file(path, replace(options, samples="columns")).table
        if len(table) != 1 or table.columns.dtype.kind != "f":
            raise InputError(
                f"{path.name} is not one spectrum, in two columns of numbers. Move it out of "
                "the folder."
            )
        spectra.append(table.iloc[0])
    axis, notes = spectra[0].index.to_numpy(float), [f"Each of the {len(paths)} files is a sample."]
    spectra = [spectrum.sort_index() for spectrum in spectra]
    step = abs(np.diff(axis)).min() if len(axis) > 1 else 0
    for path, spectrum in zip(paths, spectra, strict=True):
        x = spectrum.index.to_numpy(float)
        if len(x) != len(axis) or abs(x - np.sort(axis)).max() > step / 1000:
            if not options.interpolate:
                raise InputError(
                    f"{paths[0].name} has {len(axis)} points from {axis.min():g} to "
                    f"{axis.max():g}, "
                    f"but {path.name} has other points: {len(x)} from {x[0]:g} to {x[-1]:g}. Say "
                    "interpolate=True to put all on the first one's axis, where they overlap."
                )
            axis = axis[(x[0] <= axis) & (axis <= x[-1])]
            notes[1:] = [
                f"All are interpolated onto the axis of {paths[0].name}, where they overlap."
            ]
            if not len(axis):
                raise InputError(f"{path.name} has no part of its axis in common with the others.")
    rows = [
        np.interp(axis, s.index, s) if notes[1:] else s.to_numpy()[axis.argsort().argsort()]
        for s in spectra
    ]
    table = pd.DataFrame(np.array(rows), pd.Index([p.stem for p in paths], name="sample"), axis)
    if any(path.parent != folder for path in paths):
        table.insert(0, "class", [None if p.parent == folder else p.parent.name for p in paths])
        notes.append("The classes are the names of their folders.")
    return Reading(table, notes)
