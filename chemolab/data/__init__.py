"""The data sets that ship with the course. Sources and licences are in sets/NOTICES.md."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from chemolab.checks import choice
from chemolab.translation import say, say_in

if TYPE_CHECKING:
    import pandas as pd

FOLDER = Path(__file__).parent / "sets"
FILES = {
    "wine": "wine.csv",
    "glass": "glass.csv",
    "olive_oils": "olive_oils.csv",
    "vegetable_oils": "vegetable_oils_gc.csv",
    "red_wine": "red_wine_quality.csv",
    "oregano": "oregano_nir.csv",
    "chromatograms": "enzyme_cascade_chromatograms.csv",
    "blends": "blends.csv",
    "blends_unknown": "blends_unknown.csv",
    "letters": "letters.csv",
    "meats": "meats_nit.csv",
    "meat_contents": "meat_contents.csv",
}
ON_AN_AXIS = {"oregano", "chromatograms", "meats"}  # their headers are cm⁻¹, minutes and nm


def dataset(name: str) -> "pd.DataFrame":
    """A shipped table: a row for each sample, and a `class` column where classes are known."""
    import pandas as pd

    name = choice(say("data set"), name, FILES)
    table = pd.read_csv(FOLDER / FILES[name], index_col="sample")
    if name in ON_AN_AXIS:
        table = table.rename(columns=lambda header: header if header == "class" else float(header))
    table.columns = pd.Index([name if name == "class" else _said(name) for name in table])
    if "class" in table:
        table["class"] = table["class"].map(_said)
    return table.copy()  # one block of memory, not one for each of thousands of columns


def _said(name: Any) -> Any:
    return say_in("data", name) if isinstance(name, str) else name
