"""`chemolab solve`: a file of measurements in, the worked steps out."""

import re
from functools import partial
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from chemolab.algorithms.roles import Role
from chemolab.analysis import METHODS, SCALINGS, analyse, method_named
from chemolab.checks import InputError, as_typed, printable, spelling
from chemolab.data.doubt import DoubtError
from chemolab.data.options import OPTIONS
from chemolab.data.reader import Reading, read
from chemolab.display.report import report_page, report_text, result_csv
from chemolab.files import write_whole
from chemolab.translation import later, say


def option(text: str, *names: str, panel: str | None = None) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, show_default=False)


of_file = partial(option, panel=say("How to read the file"))


def solve(
    method: Annotated[str, typer.Argument(help=", ".join(METHODS))],
    file: Annotated[Path, typer.Argument(help=say("CSV, text or Excel, or a folder of spectra."))],
    out: Annotated[Path | None, option(say("A report (.html), or the result (.csv)."))] = None,
    scaling: Annotated[
        str,
        option(
            say("{scalings}; or several, as in savgol,snv.", scalings=", ".join(SCALINGS)),
            "--scaling",
            "--scale",
        ),
    ] = "none",
    cut: Annotated[
        float | None, option(say("Cut the tree at this height."), "--cut", "--height")
    ] = None,
    groups: Annotated[int | None, option(say("Cut the tree into so many groups."))] = None,
    components: Annotated[
        int | None, option(say("Components to keep, or to predict from."))
    ] = None,
    target: Annotated[
        str | None, option(say("The column of a measured property to predict."))
    ] = None,
    unknowns: Annotated[Path | None, option(say("A file of new samples."))] = None,
    sheet: Annotated[str | None, of_file(say("A workbook's sheet."))] = None,
    encoding: Annotated[str | None, of_file(say("Such as big5."))] = None,
    delimiter: Annotated[str | None, of_file(say("What separates cells."))] = None,
    decimal: Annotated[str | None, of_file(say("The decimal mark."))] = None,
    cells: Annotated[str | None, of_file(say("Where the table is, as B3:F20."))] = None,
    header: Annotated[int | None, of_file(say("The headings' row; 0 for none."))] = None,
    last_row: Annotated[int | None, of_file(say("Where the table ends."))] = None,
    samples: Annotated[str | None, of_file(say("rows or columns."))] = None,
    variables: Annotated[
        str | None, of_file(say("In a list of single results, their column; or none."))
    ] = None,
    names: Annotated[str | None, of_file(say("The column of names, or none."))] = None,
    classes: Annotated[str | None, of_file(say("The column of classes."))] = None,
    ignore: Annotated[str | None, of_file(say("Columns, with commas between."))] = None,
    keep: Annotated[str | None, of_file(say("What is asked about, but wanted."))] = None,
    replicates: Annotated[
        str | None, of_file(say("The column of rows to leave out together, or none."))
    ] = None,
    below: Annotated[str | None, of_file(say("zero, half or limit, for <0.05."))] = None,
    missing: Annotated[str | None, of_file(say("drop_samples or drop_variables."))] = None,
    interpolate: Annotated[bool, of_file(say("Put spectra on one axis."), "--interpolate")] = False,
    language: Annotated[str | None, option(say("en for English, or zh for Chinese."))] = None,
    **flags: Any,
) -> None:
    given = {name: value for name, value in (locals() | flags).items() if value is not None}
    how = {name: given[name] for name in OPTIONS if name in given}
    for several in how.keys() & {"ignore", "keep"}:
        how[several] = [name.strip() for name in how[several].split(",") if name.strip()]
    if out:
        _check_out(out, [file, unknowns])
    options = {
        name: given[name] for name in (*flags, "cut", "groups", "components") if name in given
    }
    reading = _read_for(method, file, how | {"target": target})
    if unknowns:
        options["unknowns"] = _unknowns(
            unknowns, how | {"target": target}, [*map(str, reading.table.columns)]
        )
    found = analyse(method, reading, scaling, replicates != "none", **options)
    if out is None:
        typer.echo(printable(report_text(found)))
        return
    if out.suffix.lower() == ".html":
        content = report_page(found, f"{file.resolve().name}: {method}").encode("utf-8", "replace")
    elif found.result is None:
        if not hasattr(found.run, "cut"):
            raise InputError(found.cautions[-1])
        text = later("Groups need a cut: {by_height}, or {by_number}.")
        raise InputError(say(text, by_height=as_typed(cut=2.5), by_number=as_typed(groups=3)))
    else:  # the byte-order mark tells Excel that this is UTF-8
        content = result_csv(found.result).encode("utf-8-sig", "replace")
    write_whole(out, content)
    written = say("Written: {file}", file=out)
    typer.echo("\n".join([*reading.notes, *found.cautions, *found.accuracy, written]))


def run_solve(arguments: list[str]) -> None:
    """The methods' own options join the command's, as the methods declare them."""
    helps: dict[str, list[str]] = {}
    kinds = {}
    for name, method in METHODS.items():
        for flag, text in method.flags.items():
            helps.setdefault(flag, []).append(say("{method}: {help}", method=name, help=say(text)))
            hint = str(method.parameters[flag].annotation)
            kinds[flag] = next(k for k in (int, float, str) if k.__name__ in hint) | None
    own = [p for p in signature(solve).parameters.values() if p.kind is not p.VAR_KEYWORD]
    for flag in sorted(kinds.keys() - {parameter.name for parameter in own}):
        spellings = [f"--{flag.replace('_', '-')}", *[f"-{flag}"] * (len(flag) == 1)]
        described = Annotated[kinds[flag], option(" ".join(helps[flag]), *spellings)]  # type: ignore[valid-type]
        own.append(Parameter(flag, Parameter.KEYWORD_ONLY, default=None, annotation=described))

    def command(**given: Any) -> None:
        with spelling(_as_flags):
            solve(**given)

    command.__signature__ = Signature(own)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in own}
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    summary = say("Work a method on your own measurements. Without --out, print the steps.")
    app.command(help=summary)(command)
    typer.main.get_command(app).main(arguments, "chemolab solve")  # not said


def _check_out(out: Path, inputs: list[Path | None]) -> None:
    if out.suffix.lower() not in (".html", ".csv"):
        raise InputError(
            say("--out must end in .html or .csv, and {name} does not.", name=out.name)
        )
    out.parent.stat()  # a missing folder is told before the work, which may be long
    if out.exists() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise InputError(
            say("--out would write over {file}, which holds your measurements.", file=out)
        )


def _read_for(method: str, file: Path, how: dict[str, Any]) -> Reading:
    """To a detector of peaks, an axis that runs down the first column leaves no doubt."""
    try:
        return read(file, **how)
    except DoubtError as doubt:
        down: dict[str, Any] = {"samples": "columns"}
        is_detector = Role.DETECTION in METHODS[method_named(method)].roles
        if is_detector and any(way == down for way, _ in doubt.ways):
            reading = read(file, **how | down)
            if reading.table.columns.dtype.kind in "if":
                return reading
        raise


def _unknowns(path: Path, how: dict[str, Any], variables: list[str]) -> Any:
    """Read like the known samples, but for what is particular to their file."""
    own = ("sheet", "cells", "header", "last_row", "missing")
    table = read(path, like=variables, **{n: v for n, v in how.items() if n not in own}).table
    if how.get("missing") == "drop_variables":
        table = table[[name for name in table.columns if str(name) in variables]]
    return table


def _as_flags(options: dict[str, object]) -> str:
    """In double quotes, which Windows needs. The reader suggests no name that a shell would run."""
    words = []
    for name, value in options.items():
        text = (
            ",".join(value) if isinstance(value, list) else str(getattr(value, "__name__", value))
        )
        words.append(f"--{name.replace('_', '-')}")
        if value is not True and value is not ...:
            words.append(text if re.fullmatch(r"[\w.]+", text) else f'"{text}"')
    return " ".join(words)
