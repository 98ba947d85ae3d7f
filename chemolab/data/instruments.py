"""Files as instruments write them: JCAMP-DX is read, and the binary kinds are named."""

import re
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

import jcamp
import numpy as np

from chemolab.checks import InputError
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

BINARY = {
    r"\.sp[ag]": later("{name} is an OMNIC spectrum, which is binary."),
    r"\.spc": later("{name} is an SPC spectrum, which is binary."),
    r"\.sp": later("{name} is a PerkinElmer spectrum, which is binary."),
    r"\.\d+": later("{name} is an OPUS spectrum, which is binary."),
    r"\.wdf": later("{name} is a WiRE measurement, which is binary."),
    r"\.jws": later("{name} is a JASCO spectrum, which is binary."),
    r"\.cdf": later("{name} is a netCDF chromatogram, which is binary."),
    r"\.opju?": later("{name} is an Origin project, which is binary."),
}


def not_text(path: Path) -> InputError:
    suffix = path.suffix.lower()
    if suffix == ".mat":
        return InputError(
            say(
                "{name} is a MATLAB file. Load it in MATLAB, and export the table, here X, with "
                "writematrix(X, 'X.csv').",
                name=path.name,
            )
        )
    kinds = (text for pattern, text in BINARY.items() if re.fullmatch(pattern, suffix))
    kind = say(next(kinds, later("{name} is not a text file.")), name=path.name)
    advice = say(
        "Open it in the program that wrote it, and export it as CSV, text, Excel or JCAMP-DX."
    )
    return InputError(f"{kind} {advice}")


def is_jcamp(text: str) -> bool:
    return re.match(r"(?i)\s*##(TITLE|JCAMP)", text) is not None


def read_jcamp(text: str, name: str) -> "pd.DataFrame":
    """Its one spectrum, as a row."""
    try:
        with redirect_stdout(complaints := StringIO()):  # the library prints its failed checks
            found = jcamp.read(text.strip().splitlines())
    except Exception as error:  # it raises even that
        raise InputError(
            say("This JCAMP-DX cannot be read ({error}). Export it as CSV.", error=error)
        ) from error
    blocks = [block for block in found.get("children", [found]) if len(block["y"])]
    if len(blocks) != 1:
        raise InputError(
            say(
                "This JCAMP-DX holds {count} plain spectra. Export each as a file of its own, "
                "with XYDATA or as CSV, and read their folder.",
                count=len(blocks),
            )
        )
    x, y = (np.asarray(blocks[0][axis], dtype=float) for axis in "xy")
    if (
        not len(x) == len(y) == blocks[0].get("npoints", len(y))
        or "Y-Check" in complaints.getvalue()
    ):
        raise InputError(
            say("This JCAMP-DX fails its own count or checks. Export it again, or as CSV.")
        )
    import pandas as pd

    return pd.DataFrame([y], pd.Index([name or "x1"], name="sample"), x.round(8))
