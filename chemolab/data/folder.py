"""A folder of an instrument's exports, as one table."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from chemolab.data.cells import CLUTTER, LARGEST_FILE
from chemolab.inputs import InputError

MOST_FILES = 2_000


def read_folder(
    folder: Path, read: Callable[[Path], pd.DataFrame], interpolate: bool
) -> tuple[pd.DataFrame, list[str]]:
    """A spectrum in each file. Subfolders, if there are any, are the classes."""
    found = islice(folder.rglob("*"), 10 * MOST_FILES)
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
        table = read(path)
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
            if not interpolate:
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
    return table, notes
