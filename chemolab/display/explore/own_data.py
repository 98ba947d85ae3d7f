"""Paste or upload a table, see how it was read, and step through a method."""

from functools import lru_cache
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets

from chemolab.algorithms.linkage import LINKAGES
from chemolab.analysis import METHODS, SCALINGS, run_method, takes
from chemolab.data.reader import BELOW, Reading, read
from chemolab.display.explorer import Explorer, menu
from chemolab.display.html import frame_html, render
from chemolab.display.player import Player, player
from chemolab.display.report import reading_frame
from chemolab.inputs import InputError

EXAMPLE = "water\tCa\tMg\nA\t11\t12\nB\t25\t10\nC\t30\t20\nD\t41\t22\nE\t43\t36\n"
TYPED = {"names": "Names in", "classes": "Classes in", "ignore": "Ignore", "sheet": "Sheet"}
ROWS = {"header": "Header row", "last_row": "Last row"}


def own_data(text: str = EXAMPLE) -> Explorer:
    """A box for pasted cells and a button for a file, with every method."""
    summary, stage, last = widgets.HTML(), widgets.VBox(), {"text": text, "file": (), "use": "text"}

    @lru_cache(maxsize=1)  # another method needs no new reading
    def reading_of(name: str, content: bytes, options: tuple[tuple[str, Any], ...]) -> Reading:
        with TemporaryDirectory() as folder:
            (path := Path(folder, name)).write_bytes(content)
            return read(path, **dict(options))

    def update(
        text: str, file: Any, method: str, scaling: str, k: int, linkage: str, **how: Any
    ) -> None:
        for source, value in (("text", text), ("file", file)):  # whichever was changed last
            if value != last[source]:
                last.update({source: value, "use": source if value else "text"})
        options = _reading_options(how)
        uploaded = last["use"] == "file"
        name = PureWindowsPath(file[0]["name"]).name if uploaded else "pasted.txt"
        reading = reading_of(
            name, bytes(file[0]["content"]) if uploaded else text.encode(), tuple(options.items())
        )
        settings = {n: v for n, v in (("k", k), ("linkage", linkage)) if n in takes(method)}
        for option in ("k", "linkage"):
            dials[option].layout.display = None if option in settings else "none"
        found = run_method(method, reading, scaling, **settings)
        data = (
            "distances=table"
            if reading.is_distances
            else "table"
            if scaling == "none"
            else f"cl.{scaling}(table).table"
        )
        code = (
            f"table = cl.read_table({_call(repr(name), options)})\n"
            f"cl.player(cl.{method}({_call(data, settings)}))"
        )
        summary.value = render(
            "own_data.html",
            read=frame_html(reading_frame(reading, found.cautions)),
            code=code,
            pasted=not uploaded,
        )
        old: tuple[Player, ...] = stage.children
        stage.children = [player(found.run)]
        for widget in old:
            widget.close()

    def optional(label: str, *choices: Any) -> widgets.Dropdown:
        return menu(label, [("–", None), *((str(c), c) for c in choices)])

    small = {"continuous_update": False, "layout": {"flex": "1 1 11em", "width": "11em"}}
    dials = {
        "text": widgets.Textarea(text, description="Paste", rows=7, continuous_update=False),
        "file": widgets.FileUpload(description="or upload"),
        "method": menu("Method", METHODS, "cluster"),
        "scaling": menu("Scaling", SCALINGS),
        "k": widgets.BoundedIntText(3, min=1, max=200, description="k", layout={"width": "7em"}),
        "linkage": menu("Linkage", LINKAGES),
        "samples": optional("Samples in", "rows", "columns"),
        "decimal": optional("Decimal", ".", ","),
        "below": optional("Below", *BELOW),
        "missing": optional("Missing", "drop_samples", "drop_variables"),
        **{
            name: widgets.Text(description=label, **small) for name, label in (TYPED | ROWS).items()
        },
    }
    return Explorer(widgets.VBox([summary, stage]), update, **dials)


def _reading_options(how: dict[str, Any]) -> dict[str, Any]:
    options = {name: value.strip() for name, value in how.items() if value and value.strip()}
    for name in ROWS.keys() & options.keys():
        if not options[name].isdecimal():
            raise InputError(f"“{ROWS[name]}” takes the number of a row.")
        options[name] = int(options[name])
    if "ignore" in options:
        names = (name.strip(" '\"[]") for name in options["ignore"].replace("，", ",").split(","))
        options["ignore"] = tuple(filter(None, names))
    return options


def _call(first: str, options: dict[str, Any]) -> str:
    return ", ".join([first, *(f"{name}={value!r}" for name, value in options.items())])
