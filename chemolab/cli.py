"""The `chemolab` command. Each part imports what it needs, so that the help comes at once.

The help is translated on import, here and in solve_command: a command keeps one language.
"""

import gc
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from enum import StrEnum
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from chemolab import translation
from chemolab.checks import InputError, listed, printable
from chemolab.choosing import language, system_language
from chemolab.translation import later, say

PACKAGE = Path(__file__).parent
PACKAGED = PACKAGE / "course"  # a wheel carries the lessons here; a clone has them at its top
COURSE = PACKAGED if PACKAGED.is_dir() else PACKAGE.parent
HOMEWORK = "exercises/homework"
START_PAGE = "notebooks/00_start_here.ipynb"


def asked_language(arguments: list[str]) -> str | None:
    """Read ahead of Typer, since the help is translated before that starts."""
    found = re.search(r"(?:^| )--language[ =](\S+)", " ".join(arguments))
    return found and translation.code_of(found[1])


def choose_language(context: typer.Context, code: str | None) -> str | None:
    if code is not None:
        context.with_resource(translation.speaking(translation.code))  # until the command ends
        with plain_errors():
            language(code)
    return code or context.find_root().params.get("asked")  # it may stand before the command


if early := asked_language(sys.argv[1:]):
    translation.use(early)
Language = Annotated[
    str | None,
    typer.Option(
        "--language",
        help=say("en for English, or zh for Chinese."),
        callback=choose_language,
        is_eager=True,
        show_default=False,
    ),
]

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback(
    help=say("Pattern recognition for chemometrics, with every calculation showing its work.")
)
def main(asked: Language = None) -> None:
    gc.set_threshold(50_000)  # or it searches again and again through marks that must be kept
    # nbformat would spend most of a second on this grammar of addresses, and never use it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # redirected on Windows, it has no "−" or "₁"
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@app.command(help=say("Open the course in JupyterLab."))
def lab(
    folder: Annotated[
        Path | None,
        typer.Argument(
            help=say(
                "Where to keep your copy of the course. Files that you have edited are never "
                "replaced."
            ),
            show_default=say("chemolab-course, or in a clone the clone itself"),
        ),
    ] = None,
    port: Annotated[int, typer.Option(help=say("The port to try first."))] = 8888,
    browser: Annotated[bool, typer.Option(help=say("Open a browser window."))] = True,
    asked: Language = None,
) -> None:
    from jupyterlab.labapp import LabApp

    from chemolab.edition.copies import update_copy

    # Each notebook says its own language, so the kernels must not inherit one.
    unasked = os.environ.pop(translation.VARIABLE, None) or system_language()
    translation.use(code := translation.code_of(asked or unasked) or "en")
    folder = (folder or default_folder()).expanduser().resolve()
    try:
        tell(update_copy(COURSE, folder, code))
    except OSError as error:
        text = later("Cannot put the course in {folder}: {reason}.")
        typer.echo(say(text, folder=folder, reason=error.strerror), err=True)
        raise typer.Exit(1) from error
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{'' if code == 'en' else f'{code}/'}{START_PAGE}",
        "--ServerApp.ip=127.0.0.1",
        f"--ServerApp.port={port}",
        "--ServerApp.kernel_websocket_connection_class=chemolab.display.lab_socket.Prompt",
        f"--LabApp.open_browser={browser}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container
        options.append("--allow-root")
    # The user's own choices in the menus still override these.
    defaults = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}
    if code != "en":
        defaults["@jupyterlab/translation-extension:plugin"] = {"locale": "zh_CN"}
    with TemporaryDirectory() as settings:
        Path(settings, "overrides.json").write_text(json.dumps(defaults))
        LabApp.launch_instance([*options, f"--LabApp.app_settings_dir={settings}"])


@app.command(
    help=say("Run the course, and write it as pages that need neither Python nor a network.")
)
def site(
    folder: Annotated[Path, typer.Argument(help=say("Where to write the pages."))],
    course: Annotated[
        Path | None,
        typer.Option(
            help=say("A copy of the course. Its numbered notebooks are run, and published."),
            show_default=say("the one that `chemolab lab` opens"),
        ),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help=say("Also run the notebooks that have not changed."))
    ] = False,
    asked: Language = None,
) -> None:
    from chemolab.site.build import build

    with plain_errors():
        source = (course or default_folder()).expanduser()
        if course is None and not source.is_dir():
            source = COURSE
        tell(build(source, folder.expanduser(), progress, fresh))


@app.command(
    help=say("Write a notebook for each student, and the key. Run it again to add students.")
)
def assign(
    homework: Annotated[
        Path,
        typer.Argument(help=say("A TOML file, or the name of a shipped one, such as clustering.")),
    ],
    roster: Annotated[Path, typer.Option(help=say("CSV or Excel, with the columns id and name."))],
    out: Annotated[Path, typer.Option(help=say("The folder for this homework."))],
    solutions: Annotated[
        bool, typer.Option("--solutions", help=say("Also write the notebooks filled in."))
    ] = False,
    encoding: Annotated[
        str | None, typer.Option(help=say("The roster's, such as big5, if names come out garbled."))
    ] = None,
    asked: Language = None,
) -> None:
    from chemolab.edition.copies import is_shipped
    from chemolab.homework import assign as setting
    from chemolab.homework.plan import read_plan
    from chemolab.homework.roster import read_roster

    with plain_errors(), language_of(out := out.expanduser(), asked):
        path = own_or_shipped(homework, ".toml")
        notes: list[str] = []
        plan, names = read_plan(path), read_roster(own_or_shipped(roster, ".csv"), encoding, notes)
        tell(notes)
        if is_shipped(COURSE, path):
            plan = setting.as_first_set(plan, path.stem, out)
        tell(setting.assign(plan, path.stem, names, out, solutions, progress))


@app.command(
    help=say("Mark the submissions: a gradebook, feedback for each student, and a class report.")
)
def grade(
    folder: Annotated[Path, typer.Argument(help=say("The folder that assign wrote."))],
    submissions: Annotated[
        list[Path], typer.Argument(help=say("What was handed in: a folder or a zip, or several."))
    ],
    trust_code: Annotated[
        bool,
        typer.Option(
            "--trust-code",
            help=say(
                "Without bubblewrap, run students' functions anyway, with access to your files."
            ),
        ),
    ] = False,
    gradebook: Annotated[
        Path | None, typer.Option(help=say("The LMS's export, to get back with the marks in it."))
    ] = None,
    column: Annotated[
        str | None, typer.Option(help=say("The heading in that export that takes the marks."))
    ] = None,
    asked: Language = None,
) -> None:
    from chemolab.homework import grade as marking

    with plain_errors(), language_of(folder := folder.expanduser(), asked):
        sources = [path.expanduser() for path in submissions]
        export = gradebook and gradebook.expanduser()
        tell(marking.grade(folder, sources, trust_code, progress, export, column))


def language_of(homework: Path, asked: str | None) -> AbstractContextManager[None]:
    """Late papers and feedback are in the language that a homework was set in, unless asked."""
    from chemolab.homework.key import KEY, read_key

    is_asked = asked or os.environ.get(translation.VARIABLE) or not (homework / KEY).is_file()
    return translation.speaking(translation.code if is_asked else read_key(homework).language)


@app.command(help=say("Write exam papers and their keys, as Word files and as pages to print."))
def exam(
    paper: Annotated[
        Path,
        typer.Argument(
            help=say("A TOML file as for homework, or a shipped one's name: final_exam.")
        ),
    ],
    out: Annotated[Path, typer.Option(help=say("The folder for this exam."))],
    versions: Annotated[int, typer.Option(help=say("How many papers: 2 gives A and B."))] = 2,
    seed: Annotated[
        int | None,
        typer.Option(
            help=say("The same file and seed give the same papers."),
            show_default=say("the folder's own, or a new secret one"),
        ),
    ] = None,
    asked: Language = None,
) -> None:
    from chemolab.edition.copies import is_shipped
    from chemolab.homework import exam as setting
    from chemolab.homework.plan import read_plan

    with plain_errors():
        path, out = own_or_shipped(paper, ".toml"), out.expanduser()
        asked = asked or os.environ.get(translation.VARIABLE)
        earlier = "" if asked else setting.read_record(out, path.stem).language
        with translation.speaking(earlier or translation.code):
            plan = read_plan(path)
            if is_shipped(COURSE, path):
                plan = replace(plan, title=say(plan.title), instructions=say(plan.instructions))
            tell(setting.exam(plan, path.stem, out, versions, seed))


class Missing(StrEnum):
    empty = "empty"
    zero = "zero"
    skip = "skip"


@app.command(help=say("Join marked homeworks into one total for each student."))
def term(
    folders: Annotated[list[Path], typer.Argument(help=say("The homeworks' folders."))],
    out: Annotated[Path, typer.Option(help=say("The Excel workbook to write."))],
    weights: Annotated[
        str | None,
        typer.Option(help=say("One for each folder, such as 1,1,2."), show_default=say("equal")),
    ] = None,
    missing: Annotated[
        Missing,
        typer.Option(help=say("Whether missing work leaves no total, counts as 0 or is left out.")),
    ] = Missing.empty,
    asked: Language = None,
) -> None:
    from chemolab.homework import term as joining

    folders = [folder.expanduser() for folder in folders]
    with plain_errors(), language_of(folders[0], asked):
        tell(joining.term(folders, out.expanduser(), weights, missing))


@contextmanager
def plain_errors() -> Iterator[None]:
    """A mistake of the user's gives one line, and no traceback."""
    try:
        yield
    except InputError as error:
        typer.echo(printable(error), err=True)
        raise typer.Exit(1) from error
    except KeyboardInterrupt as error:
        typer.echo("\n" + say("Stopped. Nothing is lost: give the command again."), err=True)
        raise typer.Exit(130) from error
    except OSError as error:
        text = later("Cannot use the disk: {reason}.")
        if error.filename:
            text = later("Cannot use {file}: {reason}.")
        said = [say(text, file=error.filename, reason=error.strerror)]
        said += [say("Is it open in another program?")] * isinstance(error, PermissionError)
        typer.echo(translation.closed_up(" ".join(said)), err=True)
        raise typer.Exit(1) from error


@app.command(
    help=say("Work a method on your own measurements."),
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def solve(context: typer.Context, asked: Language = None) -> None:
    from chemolab.solve_command import run_solve

    with plain_errors():
        run_solve(context.args)


def tell(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo(translation.closed_up(printable(line)))


def progress(items: list[Any], label: str) -> Iterator[Any]:
    with typer.progressbar(items, label=label, show_pos=True) as bar:
        yield from bar


def own_or_shipped(path: Path, suffix: str) -> Path:
    """The user's own file or, failing that, the course's file of this name."""
    if (path := path.expanduser()).is_file() or path.parent not in (Path(), Path(HOMEWORK)):
        return path
    shipped = sorted((COURSE / HOMEWORK).glob(f"*{suffix}"))
    own = path.with_name(path.name + suffix) if path.name else path
    for candidate in [own] if own.is_file() else shipped:
        if path.name in (candidate.name, candidate.stem):
            return candidate
    names = listed(candidate.name for candidate in shipped)
    raise InputError(
        say("There is no file {path}. The course ships {names}.", path=path, names=names)
    )


def default_folder() -> Path:
    """A learner who starts from inside their copy wants that copy, not another within it."""
    if COURSE != PACKAGED:
        return COURSE
    here = Path.cwd()
    copies = [folder for folder in (here, *here.parents[:2]) if (folder / START_PAGE).exists()]
    copies = [folder for folder in copies if folder.name not in translation.LANGUAGES] or copies
    return copies[0] if copies else here / "chemolab-course"
