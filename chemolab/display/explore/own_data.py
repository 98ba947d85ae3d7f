"""Paste or upload a table, see how it was read, and step through a method."""

from functools import lru_cache
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets

from chemolab.algorithms.linkage import LINKAGES
from chemolab.analysis import METHODS, SCALINGS, Analysis, analyse, takes
from chemolab.checks import InputError, as_typed
from chemolab.data.doubt import DoubtError
from chemolab.data.options import BELOW
from chemolab.data.reader import Reading, read
from chemolab.display.explorer import Explorer, menu, named, option_name
from chemolab.display.html import frame_html, render
from chemolab.display.player import Player, player
from chemolab.display.report import reading_frame, result_frame
from chemolab.explain.clustering.linkage import linkage_name
from chemolab.explain.frame import Frame, Sentence
from chemolab.translation import later, say

EXAMPLE = "water\tCa\tMg\nA\t11\t12\nB\t25\t10\nC\t30\t20\nD\t41\t22\nE\t43\t36\n"
TYPED = {
    "names": later("Names in"),
    "classes": later("Classes in"),
    "target": later("Target in"),
    "ignore": later("Ignore"),
    "replicates": later("Replicates"),
    "sheet": later("Sheet"),
    "cells": later("Cells"),
}
ROWS = {"header": later("Header row"), "last_row": later("Last row")}
OF_METHODS = ("k", "n", "linkage", "components")
NO_UNKNOWNS = later("For an answer on a new sample, add its row with ? for its class or target.")

Pairs = tuple[tuple[str, Any], ...]


def own_data(text: str = EXAMPLE) -> Explorer:
    """A box for pasted cells and a button for a file, with every method."""
    summary, stage = widgets.HTML(), widgets.VBox()
    upload: dict[str, Any] = {}  # the file in use, if the table was not pasted
    answers: dict[str, Any] = {}  # to the reader's questions about this table
    asking = widgets.VBox().add_class("cl-ways")
    given: list[Any] = [None]
    busy = False

    @lru_cache(maxsize=1)  # another method needs no new reading
    def reading_of(name: str, content: bytes, options: Pairs) -> Reading:
        with TemporaryDirectory() as folder:
            (path := Path(folder, name)).write_bytes(content)
            return read(path, **dict(options))

    @lru_cache(maxsize=1)  # nor another unknown a new validation
    def analysed(
        source: tuple[str, bytes, Pairs], method: str, scaling: str, own: Pairs
    ) -> Analysis:
        grouped = dict(source[2]).get("replicates") != "none"
        return analyse(method, reading_of(*source), scaling, grouped, **dict(own))

    def update(**values: Any) -> None:
        nonlocal busy
        if not busy:  # showing sets dials too
            busy = True
            doubt = None
            try:
                show(**values)
            except DoubtError as error:
                doubt = error
                raise InputError(error.question) from error
            finally:
                busy = False
                offer(doubt)

    def offer(doubt: DoubtError | None) -> None:
        """A button for each answer, over the cells that the question is about."""
        old = asking.children
        ways = [*doubt.ways] if doubt else []
        ways += [(dict.fromkeys(answers), say("Forget my answers, and ask again"))] * bool(answers)
        asking.children = [button(*way) for way in ways]
        if doubt:
            asking.children += (widgets.HTML(render("corner.html", text=doubt.corner)),)
        for widget in old:
            widget.close()

    def button(options: dict[str, Any], meaning: str) -> widgets.Button:
        def choose(_: object) -> None:
            for name, value in options.items():
                answers[name] = tuple(value) if isinstance(value, list) else value
                if value is None:
                    del answers[name]
            box.refresh()

        said = as_typed(**{name: value for name, value in options.items() if value is not None})
        made = widgets.Button(description=f"{meaning} ({said})" if said else meaning)
        made.on_click(choose)
        return made

    def take(text: str, file: Any) -> tuple[str, bytes]:
        """Each way in is emptied by the other, so that the same table can be given again."""
        if file:
            upload.update(
                name=PureWindowsPath(file[0]["name"]).name, data=bytes(file[0]["content"])
            )
            dials["file"].value, dials["text"].value = (), ""
        elif text:
            upload.clear()
        dials["text"].placeholder = upload.get("name", "")
        return (upload["name"], upload["data"]) if upload else ("pasted.txt", text.encode())

    def show(text: str, file: Any, method: str, scaling: str, unknown: Any, **how: Any) -> None:
        own = {name: how.pop(name) for name in OF_METHODS}
        for name in OF_METHODS:
            dials[name].layout.display = None if name in takes(method) else "none"
        own = {name: value for name, value in own.items() if value and name in takes(method)}
        (name, content), options = take(text, file), _reading_options(how)
        if given != [(name, content, options)]:
            same_table = given[0] and given[0][:2] == (name, content)
            for option in [*answers]:
                if not same_table or options.get(option) != given[0][2].get(option):
                    del answers[option]
            given[0] = (name, content, options)
        options = options | answers
        source = (name, content, tuple(options.items()))
        found = analysed(source, method, scaling, tuple(own.items()))

        names = [] if found.unknowns is None else [*map(str, found.unknowns.index)]
        if (choices := tuple(zip(names, range(len(names)), strict=True))) != dials[
            "unknown"
        ].options:
            dials["unknown"].options, unknown = choices, 0
            dials["unknown"].value = 0 if names else None
        dials["unknown"].layout.display = None if names else "none"
        frames = [reading_frame(found.reading, found.cautions)]
        answered = {"predicted", "centre"}.intersection(
            [] if found.result is None else found.result
        )
        if names or (found.accuracy and answered):
            frames.append(result_frame(found))
        elif found.accuracy:
            sentences = [*found.accuracy, say(NO_UNKNOWNS)]
            frames.append(Frame(say("Validation"), [*map(Sentence, sentences)]))
        summary.value = render(
            "own_data.html",
            frames=[*map(frame_html, frames)],
            code=_code(found, name, options, method, scaling, own, unknown if names else None),
            pasted=not upload,
        )
        run = found.explain(unknown) if names else found.run
        if stage.children:  # a new player would send all its scripts again
            view: Player = stage.children[0]
            view.step = 0
            view.load(run)
        else:
            stage.children = [player(run)]

    def optional(label: str, *choices: Any) -> widgets.Dropdown:
        return menu(label, [("–", None), *((option_name(str(c)), c) for c in choices)])

    small = {"continuous_update": False, "layout": {"flex": "1 1 11em", "width": "11em"}}
    dials = {
        "text": widgets.Textarea(text, description=say("Paste"), rows=7, continuous_update=False),
        "file": widgets.FileUpload(description=say("or upload")),
        "method": menu(say("Method"), METHODS, "cluster"),
        "scaling": menu(say("Scaling"), named(SCALINGS)),
        "k": widgets.BoundedIntText(3, min=1, max=200, description="k", layout={"width": "7em"}),
        "n": widgets.BoundedIntText(3, min=2, max=9999, description="n", layout={"width": "7em"}),
        "linkage": menu(say("Linkage"), named(LINKAGES, linkage_name)),
        "components": optional(say("Components"), *range(1, 11), 15, 20),
        "unknown": widgets.Dropdown(description=say("Unknown")),
        "samples": optional(say("Samples in"), "rows", "columns"),
        "decimal": optional(say("Decimal"), ".", ","),
        "below": optional(say("Below"), *BELOW),
        "missing": optional(say("Missing"), "drop_samples", "drop_variables"),
        **{
            name: widgets.Text(description=say(label), **small)
            for name, label in (TYPED | ROWS).items()
        },
    }
    box = Explorer(widgets.VBox([summary, stage]), update, **dials)
    box.children = (*box.children[:-1], asking, box.view)
    return box


def _reading_options(how: dict[str, Any]) -> dict[str, Any]:
    options = {name: value.strip() for name, value in how.items() if value and value.strip()}
    for name in ROWS.keys() & options.keys():
        if not options[name].isdecimal():
            raise InputError(say("“{box}” takes the number of a row.", box=say(ROWS[name])))
        options[name] = int(options[name])
    if "ignore" in options:
        names = (name.strip(" '\"[]") for name in options["ignore"].replace("，", ",").split(","))
        options["ignore"] = tuple(filter(None, names))
    return options


def _code(
    found: Analysis,
    file: str,
    options: dict[str, Any],
    method: str,
    scaling: str,
    own: dict[str, Any],
    unknown: int | None,
) -> str:
    """The lines that give the same player."""
    options, own, data = {**options}, {**own}, "table"
    if (target := found.reading.target) is not None:
        del options["target"]
        options |= {"keep": [*options.get("keep", ()), target.name], "missing": "keep"}
        own["target"] = target.name
    lines = [f"table = cl.read_table({_call(repr(file), options)})"]
    steps = [] if scaling == "none" else [f"cl.{scaling}"]
    if "components" in own and "components" not in METHODS[method].flags:
        steps.append(f"lambda t: cl.pca(t, {own.pop('components')})")
    classes = found.reading.table.get("class")
    if target is not None:
        lines.append(f"known = table.dropna(subset={target.name!r})")
        lines.append(
            f"unknowns = table[table[{target.name!r}].isna()].drop(columns={target.name!r})"
        )
        data = "known"
    elif "unknowns" in takes(method) and classes is not None and 0 < classes.count() < len(classes):
        lines.append('known, unknowns = table.dropna(), table[table["class"].isna()]')  # not said
        data = "known"
    if found.reading.is_distances:
        data = "distances=table"
    elif steps and "scale" in METHODS[method].parameters:
        data += f", scale={steps[0]}" if len(steps) == 1 else f", scale=[{', '.join(steps)}]"
    elif steps:
        data = f"{steps[0]}(table).table"
    asked = "" if unknown is None else f".explain(unknowns.iloc[{unknown}])"
    return "\n".join([*lines, f"cl.player(cl.{method}({_call(data, own)}){asked})"])


def _call(first: str, options: dict[str, Any]) -> str:
    return ", ".join([first, *(f"{name}={value!r}" for name, value in options.items())])
