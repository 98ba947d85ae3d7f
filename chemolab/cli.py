"""The `chemolab` command."""

import os
import shutil
from pathlib import Path
from typing import Annotated

import typer

PACKAGE = Path(__file__).parent
PACKAGED = PACKAGE / "course"  # a wheel carries the lessons here; a clone has them at its top
START_PAGE = "notebooks/00_start_here.ipynb"

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def main() -> None:
    """Pattern recognition for chemometrics, with every calculation showing its work."""


@app.command()
def lab(
    folder: Annotated[
        Path | None,
        typer.Argument(
            help="Where to keep your copy of the course. Files already there are never replaced.",
            show_default="chemolab-course, or in a clone the clone itself",
        ),
    ] = None,
    port: Annotated[int, typer.Option(help="The port to try first.")] = 8888,
    browser: Annotated[bool, typer.Option(help="Open a browser window.")] = True,
) -> None:
    """Open the course in JupyterLab."""
    from jupyterlab.labapp import LabApp  # slow to import, and only this command needs it

    course = PACKAGED if PACKAGED.is_dir() else PACKAGE.parent
    folder = (folder or (default_folder() if course == PACKAGED else course)).expanduser().resolve()
    try:
        copied = copy_course(course, folder)
    except OSError as error:
        typer.echo(f"Cannot put the course in {folder}: {error.strerror}.", err=True)
        raise typer.Exit(1) from error
    typer.echo(f"The course is in {folder}" + (f" ({copied} files added)." if copied else "."))
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{START_PAGE}",
        "--ServerApp.ip=127.0.0.1",
        f"--ServerApp.port={port}",
        f"--LabApp.open_browser={browser}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container
        options.append("--allow-root")
    LabApp.launch_instance(options)


def default_folder() -> Path:
    """A learner who starts from inside their copy wants that copy, not another within it."""
    here = Path.cwd()
    copies = [folder for folder in (here, here.parent) if (folder / START_PAGE).exists()]
    return copies[0] if copies else here / "chemolab-course"


def copy_course(course: Path, folder: Path) -> int:
    """Copy the lessons and exercises that the folder lacks, and return how many those were."""
    found = [*course.glob("notebooks/*.ipynb"), *course.glob("exercises/*.ipynb")]
    lessons = [path.relative_to(course) for path in found]
    lacking = [lesson for lesson in lessons if not os.path.lexists(folder / lesson)]
    for lesson in lacking:
        (folder / lesson).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(course / lesson, folder / lesson)
    return len(lacking)
