"""Running a notebook, and keeping its outputs for as long as another run would give the same.

They are kept in the user's cache, since they hold more than a page shows. A file has a line of JSON
that says what they rest on, and another with the outputs, or with their HTML.
"""

import asyncio
import json
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from chemolab import translation
from chemolab.checks import InputError
from chemolab.files import put_whole
from chemolab.site import watch
from chemolab.site.download import cache_folder
from chemolab.site.page import Page
from chemolab.translation import later, say

LONGEST_CELL = 600  # seconds
KERNEL_OPTIONS = [
    "--IPKernelApp.extra_extensions=chemolab.site.stills",
    "--IPKernelApp.extra_extensions=chemolab.site.watch",
    "--InlineBackend.figure_formats=retina",
    "--HistoryManager.enabled=False",
    "--log-level=ERROR",
]
UNREADABLE = (OSError, ValueError, LookupError, TypeError)


def restore(page: Page) -> bool:
    """Gives the notebook the outputs of its last run, if nothing has changed that they rest on."""
    if kept := _recall(page, "run", _key(page)):
        page.notebook.metadata.language_info, outputs = nbformat.from_dict(kept)
        for cell, each in zip(page.code, outputs, strict=True):
            cell.outputs = each
    return bool(kept) or not page.code


def rendered(page: Page, render: Callable[[Page], str]) -> str:
    """The cells as HTML, which would be most of the time of a build that runs nothing."""
    cells = [
        (c.cell_type, c.source, {**c.metadata, "execution": None}, c.get("outputs"))
        for c in page.notebook.cells
    ]
    # As HTML, since that holds the pictures that they name.
    shown = [
        page.as_html(each["text/markdown"]) for each in page.outputs if "text/markdown" in each
    ]
    key = _digest(_installed(), json.dumps([cells, page.prose, shown], sort_keys=True))
    if not (html := _recall(page, "html", key)):
        _keep(page, "html", key, [], html := render(page))
    return str(html)


def run(page: Page, stop: Event | None = None) -> None:
    # Compiled code opens files unheard, so whatever is in quotes may be a file's name.
    quoted = re.findall(r"""(?=["']([^"'\n]+)["'])""", "\n".join(c.source for c in page.code))
    paths = {str(page.path.parent.absolute() / name) for name in quoted}
    notes = [["read", path, watch.state("read", path)] for path in sorted(paths)]
    with TemporaryDirectory() as scratch:
        asyncio.run(_execute(page, heard := Path(scratch, "notes"), stop or Event()))
        notes += map(json.loads, heard.read_text().splitlines())
    outputs = [page.notebook.metadata.get("language_info", {}), [c.outputs for c in page.code]]
    _keep(page, "run", _key(page), notes, outputs)


def _keep(page: Page, what: str, key: str, notes: list[list[str]], value: object) -> None:
    grounds = {"notebook": str(page.path.absolute()), "key": key, "notes": notes}
    with suppress(OSError):  # with no cache, the next build is a whole one
        put_whole(_place(page, what), f"{json.dumps(grounds)}\n{json.dumps(value)}".encode())


def _recall(page: Page, what: str, key: str) -> Any:
    with suppress(*UNREADABLE), _place(page, what).open("rb") as kept:
        grounds = json.loads(kept.readline())
        if grounds["key"] == key and _stand(grounds["notes"]):
            return json.loads(kept.readline())
    return None


def forget_the_gone() -> None:
    for path in cache_folder().glob("runs/*.json"):
        with suppress(*UNREADABLE):
            with path.open("rb") as kept:
                notebook = Path(json.loads(kept.readline())["notebook"])
            if not notebook.exists():
                path.unlink()


def _stand(notes: list[list[str]]) -> bool:
    """A notebook that leaves a file behind, or asks another program, has to run every time."""
    return not any(
        kind == "unforeseeable"
        or (Path(path).is_file() if kind == "written" else watch.state(kind, path) != was)
        for kind, path, was in notes
    )


def _place(page: Page, what: str) -> Path:
    return cache_folder() / "runs" / f"{_digest(page.path.absolute(), page.language)}.{what}.json"


def _key(page: Page) -> str:
    """A cell that is skipped shows the outputs that it was saved with."""
    tags = [cell.metadata.get("tags", []) for cell in page.code]
    saved = [c.outputs for c, of in zip(page.code, tags, strict=True) if "skip-execution" in of]
    return _digest(_installed(), [cell.source for cell in page.code], tags, saved)


@cache
def _installed() -> str:
    """chemolab goes by its files, since a clone changes without a new version."""
    paths = sorted(map(str, watch.PACKAGE.rglob("*")))
    ours = [watch.state("read", p) for p in paths if not re.search(r"__pycache__|lessons\.po", p)]
    versions = sorted({f"{each.name} {each.version}" for each in distributions()})
    return _digest(sys.version, versions, ours)


def _digest(*things: object) -> str:
    return sha256(ascii(things).encode()).hexdigest()[:32]


async def _execute(page: Page, notes: Path, stop: Event) -> None:
    # With no folders to search, the kernel is this very Python, whatever else is installed.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        page.notebook,
        kernel,
        timeout=LONGEST_CELL,
        extra_arguments=KERNEL_OPTIONS,
        store_widget_state=False,
        coalesce_streams=True,
    )
    # The other cores have notebooks of their own.
    own = {"OMP_NUM_THREADS": "1", translation.VARIABLE: "en", watch.VARIABLE: str(notes)}
    work = asyncio.create_task(
        client.async_execute(cwd=str(page.path.parent), env=os.environ | own, cleanup_kc=True)
    )
    while not (await asyncio.wait([work], timeout=0.2))[0]:
        if stop.is_set() and client.code_cells_executed and kernel.provisioner:
            await kernel.provisioner.kill()
    try:
        await work
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        text = later("{path} stops at code cell {cell} (it did not finish). No page was written.")
        cause = ""
        if isinstance(error, CellExecutionError):
            text = later("{path} stops at code cell {cell} ({error}). No page was written.")
            cause = f"{error.ename}: {error.evalue}"
        cell = client.code_cells_executed
        raise InputError(say(text, path=page.path, cell=cell, error=cause)) from error
