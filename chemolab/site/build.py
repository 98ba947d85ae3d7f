"""Run every lesson and its practice, and write them into a folder with their contents page."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

import nbformat
from nbformat import NotebookNode

from chemolab import translation
from chemolab.checks import InputError
from chemolab.edition import translated
from chemolab.files import put_whole
from chemolab.site import runs
from chemolab.site.download import DownloadError
from chemolab.site.page import Page
from chemolab.site.pages import GENERATOR, contents_page, lesson_page, within
from chemolab.site.runtime import runtime_scripts
from chemolab.site.search import search_index
from chemolab.translation import LANGUAGES, later, say, speaking

PARTS = ("notebooks", "exercises")
RUNTIME = "marker"
Progress = Callable[[list[Any], str], Iterable[Any]]


def build(course: Path, folder: Path, progress: Progress, fresh: bool = False) -> list[str]:
    """Returns what to tell the user. Nothing is written unless every notebook runs."""
    pages = pages_of(course)
    languages = [*dict.fromkeys(page.language for page in pages)]
    starts = {code: folder / within(code) / "index.html" for code in languages}
    places = [folder / within(page.language) / page.address for page in pages]
    indexes = {code: start.with_name("search.js") for code, start in starts.items()}
    for path in (*starts.values(), *indexes.values(), *places):
        if path.exists() and not _is_ours(path):
            raise InputError(
                say("{path} is not a page of this course. Choose an empty folder.", path=path)
            )
    folder.mkdir(parents=True, exist_ok=True)

    count = _bring_up_to_date(pages, progress, fresh)
    text = later("Notebooks run: {run}. Kept from the last time: {kept}.")
    said, runtime = [say(text, run=count, kept=sum(bool(p.code) for p in pages) - count)], {}
    if any(page.topics for page in pages):
        try:
            runtime = {f"{RUNTIME}/{name}": text for name, text in runtime_scripts().items()}
        except (DownloadError, OSError) as error:
            text = later(
                "The marker for browsers could not be fetched ({cause}), so the practice pages are "
                "for paper. Run this again with a network."
            )
            said.append(say(text, cause=error))
    written = {folder / name: script for name, script in runtime.items()}
    for place, page in progress([*zip(places, pages, strict=True)], say("Writing")):
        with speaking(page.language):
            written[place] = lesson_page(page, pages, [*runtime]).encode()
    for code, start in starts.items():
        with speaking(code):
            written[start] = contents_page(pages, code).encode()
        written[indexes[code]] = search_index(pages, code).encode()
    for path, content in written.items():
        if not path.exists() or path.read_bytes() != content:  # so that a sync sends no more
            put_whole(path, content)
    _withdraw(folder, set(written))
    runs.forget_the_gone()
    text = later("Open {start} in a browser. To share the course, copy the whole folder.")
    return [*said, say(text, start=starts.get(translation.code, starts["en"]))]


def pages_of(course: Path) -> list[Page]:
    """Only the numbered notebooks: a draft or an exam beside them is not to be published."""
    paths = [path for part in PARTS for path in sorted(course.glob(f"{part}/[0-9]*.ipynb"))]
    if not paths:
        raise InputError(say("There are no numbered lessons in {path}.", path=course / "notebooks"))
    pages = [Page(path, _read(path)) for path in paths]
    return pages + [other for page in pages for other in _editions(page, course)]


def _bring_up_to_date(pages: list[Page], progress: Progress, fresh: bool) -> int:
    """Gives every notebook its outputs, and counts those that had to run."""
    kept, stop = [page for page in pages if page.code], Event()
    count = len(kept)
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        try:
            # More than once, since a notebook may write a file that another reads.
            while stale := [page for page in kept if fresh or not runs.restore(page)]:
                finished = as_completed([pool.submit(runs.run, page, stop) for page in stale])
                for _ in progress(stale, say("Running")):
                    next(finished).result()
                kept = [page for page in kept if page not in stale]
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return count - len(kept)


def _withdraw(folder: Path, wanted: set[Path]) -> None:
    """What an earlier build wrote, and this one has not."""
    tops = [folder / within(code) for code in LANGUAGES]
    names = ["index.html", "search.js", *(f"{part}/[0-9]*.html" for part in PARTS)]
    pages = {path for top in tops for name in names for path in top.glob(name)} - wanted
    scripts = set(folder.glob(f"{RUNTIME}/*.js")) - wanted
    gone = [path for path in scripts if re.fullmatch(r"(python|course)-\w{10}", path.stem)]
    for path in (*gone, *filter(_is_ours, pages)):
        path.unlink()
        with suppress(OSError):  # unless it holds more
            path.parent.rmdir()
            path.parent.parent.rmdir()


def _editions(page: Page, course: Path) -> Iterator[Page]:
    """The owner's own copy in another language, or else our translation."""
    for code in LANGUAGES.keys() - {"en"}:
        own = course / code / page.part / page.path.name
        if own.is_file():
            yield Page(own, _read(own), code)
        elif notebook := translated(page.notebook, code):
            yield Page(page.path, notebook, code)


def _read(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.read(path, 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(say("{path} is not a notebook that can be read.", path=path)) from error
    return notebook


def _is_ours(path: Path) -> bool:
    with path.open("rb") as page:
        return GENERATOR.encode() in page.read(1000)
