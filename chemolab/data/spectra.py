"""Spectra that each have an axis of their own, in files or in pairs of columns, as one table."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from chemolab.checks import InputError
from chemolab.data.cells import CLUTTER, LARGEST_FILE
from chemolab.data.doubt import DoubtError
from chemolab.data.layout import Layout, is_axis
from chemolab.data.numbers import NUMBER
from chemolab.data.options import Options
from chemolab.data.sheet import Sheet
from chemolab.run import Array
from chemolab.translation import say, say_count

MOST_FILES = 2_000


def read_folder(
    folder: Path, read: Callable[[Path, Options], pd.DataFrame], options: Options, notes: list[str]
) -> pd.DataFrame:
    """A spectrum in each file. Subfolders, if there are any, are the classes."""
    found = islice(folder.rglob("*"), 10 * MOST_FILES)
    paths = sorted(
        p
        for p in found
        if p.is_file() and not any(map(CLUTTER.fullmatch, p.relative_to(folder).parts))
    )
    unwanted = [p.name for p in paths if p.name in (options.ignore or ())]
    paths = [p for p in paths if p.name not in unwanted]
    if not 0 < len(paths) <= MOST_FILES or sum(p.stat().st_size for p in paths) > 5 * LARGEST_FILE:
        raise InputError(
            say(
                "{folder} must hold from 1 to {most_files:,} files, of {megabytes} MB in all.",
                folder=folder,
                most_files=MOST_FILES,
                megabytes=5 * LARGEST_FILE // 10**6,
            )
        )
    ignore = [name for name in options.ignore or () if name not in unwanted] or None
    spectra, each = [], replace(options, samples="columns", ignore=ignore)
    for path in paths:
        without = (options.adding("ignore", [path.name]), say("leave this file out"))
        try:
            table = read(path, each)
        except DoubtError as doubt:
            wider = DoubtError(doubt.question, *doubt.ways, without)
            wider.corner = doubt.corner
            raise wider from doubt
        except InputError as error:
            raise DoubtError(str(error), without) from error
        if table.columns.dtype.kind != "f":
            raise DoubtError(say("{name} is not a spectrum.", name=path.name), without)
        if len(table) > 1:
            ways = [
                (options.adding("ignore", [*table.index.drop(name)]), name)
                for name in table.index[:6]
            ]
            raise DoubtError(
                say("Which column of {name} is the spectrum?", name=path.name), *ways, without
            )
        spectra.append(table.iloc[0].rename(path.stem))
    notes.append(
        say_count(
            "The {count} file is a sample.", "Each of the {count} files is a sample.", len(paths)
        )
    )
    if options.ignore:
        notes.append(say("Left out: {names}.", names=", ".join(options.ignore)))
    table = on_one_axis(spectra, options, notes)
    if any(path.parent != folder for path in paths):
        table.insert(0, "class", [None if p.parent == folder else p.parent.name for p in paths])
        notes.append(say("The classes are the names of their folders."))
    return table


def in_pairs(table: Layout, numbers: Callable[[Sheet], Array]) -> list[pd.Series]:
    """The spectra, if the columns go x, y, x, y. A repeated heading or axis shows that."""
    body = table.sheet.part(table.body)
    used = np.flatnonzero(body.count(NUMBER, 0) > 2)
    if len(used) < 4 or len(used) % 2:
        return []
    x, y = used[::2], used[1::2]
    heads = [table.sheet.row(i) for i in range(max(0, table.body[0] - 3), table.body[0])]
    is_headed = any(
        len({row[k] for k in x}) == 1 and row[x[0]] not in ("", row[y[0]]) for row in heads
    )
    is_repeated = all(
        (body.text[:rows, x[0]] == body.text[:rows, x[1]]).all() for rows in (9, len(body))
    )
    if not (is_headed or is_repeated):
        return []
    if not all(is_axis(body.value[body.kind[:, k] == NUMBER, k], 3) for k in x):
        return []
    lists = [[row[k] for k in at] for row in heads for at in (x, y)]
    names = next((n for n in lists if len({*n}) == len(x)), [body.place(1, k) for k in y])
    values = numbers(body)
    spectra = [
        pd.Series(values[:, b], values[:, a], name=n) for a, b, n in zip(x, y, names, strict=True)
    ]
    return [spectrum[spectrum.index.notna()].dropna() for spectrum in spectra]


def single_points(table: pd.DataFrame, options: Options, notes: list[str]) -> pd.DataFrame:
    if not table.columns.has_duplicates:
        return table
    point = table.columns[table.columns.duplicated()][0]
    if not options.interpolate:
        raise DoubtError(
            say("The point {point} is on the axis more than once.", point=str(point)),
            ({"interpolate": True}, say("take the mean of its values")),
        )
    notes.append(
        say(
            "A point that comes more than once, such as {point}, has the mean of its values.",
            point=str(point),
        )
    )
    return table.T.groupby(level=0, sort=False).mean().T


def on_one_axis(spectra: list[pd.Series], options: Options, notes: list[str]) -> pd.DataFrame:
    first, axis = spectra[0], spectra[0].index.to_numpy(float)
    spectra = [spectrum.sort_index() for spectrum in spectra]
    near = abs(np.diff(axis)).min() / 1000 if len(axis) > 1 else 0
    names = pd.Index([spectrum.name for spectrum in spectra], name="sample")
    other = next(
        (s for s in spectra if len(s) != len(axis) or np.abs(s.index - np.sort(axis)).max() > near),
        None,
    )
    if other is None:
        return pd.DataFrame(np.array(spectra)[:, axis.argsort().argsort()], names, axis)
    low, high = max(s.index[0] for s in spectra), min(s.index[-1] for s in spectra)
    shared = axis[(low <= axis) & (axis <= high)]
    if not (options.interpolate and len(shared)):
        question = say(
            "Each spectrum has its own axis, so they are not one table. {name} has {n} points "
            "from {low:g} to {high:g}, and {other} has {other_n} from {other_low:g} to "
            "{other_high:g}.",
            name=first.name,
            n=len(axis),
            low=axis.min(),
            high=axis.max(),
            other=other.name,
            other_n=len(other),
            other_low=other.index[0],
            other_high=other.index[-1],
        )
        if not len(shared):
            raise DoubtError(question + " " + say("No point is within all of them."))
        way = say("put all on the first one's axis, from {low:g} to {high:g}", low=low, high=high)
        raise DoubtError(question, ({"interpolate": True}, way))
    notes.append(
        say("All are interpolated onto the axis of {name}, where they overlap.", name=first.name)
    )
    return pd.DataFrame([np.interp(shared, s.index, s) for s in spectra], names, shared)
