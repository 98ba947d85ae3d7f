"""One bar for long work, however it is nested. Short work ends before the bar appears."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar, copy_context
from math import inf
from time import monotonic
from typing import Any, TypeVar

T = TypeVar("T")
Remark = Callable[[], str]

IN_BROWSER = sys.platform == "emscripten"
PATIENCE = inf if IN_BROWSER or os.environ.get("TQDM_DISABLE") else 1.5  # seconds
REDRAW = 0.1  # seconds

_OUTERMOST: ContextVar[Meter | None] = ContextVar("outermost", default=None)


class Meter:
    """Counts turns, or with no total the time. Work within other work is a remark on its bar."""

    def __init__(self, total: int, unit: str, done: int = 0) -> None:
        self.total, self.unit, self.done = total, unit, done
        self.owner = _OUTERMOST.get() or self
        self.due = monotonic() + PATIENCE
        self.bar: Any = None

    def turn(self, remark: Remark = str) -> None:
        self.done += 1
        self.show(remark)

    def show(self, remark: Remark = str) -> None:
        owner = self.owner
        if self.total == 1 or monotonic() < owner.due:
            return
        if owner.bar is None:
            from tqdm.auto import tqdm  # it looks for a notebook when it is imported

            counts: Any = {"total": owner.total, "initial": owner.done, "unit": owner.unit}
            counts |= {} if owner.total else {"bar_format": "{unit}: {elapsed}"}  # not said
            owner.bar = tqdm(**counts, leave=False, disable=None)
        owner.bar.n, owner.due = owner.done, monotonic() + REDRAW
        inner = f"{self.unit} {self.done}/{self.total}" if self.total else self.unit
        owner.bar.set_postfix_str(remark() if owner is self else inner)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.n = self.total  # or a notebook would keep it, in red
            self.bar.close()

    @contextmanager
    def running(self) -> Iterator[Meter]:
        """A single turn has no bar, and leaves the place to the work within it."""
        token = _OUTERMOST.set(self.owner if self.total > 1 else _OUTERMOST.get())
        try:
            yield self
        finally:
            _OUTERMOST.reset(token)
            self.close()


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[..., None]]:
    """Gives a function to call after each of the `total` turns, perhaps with a remark."""
    with Meter(total, unit).running() as meter:
        yield meter.turn


def watched(items: Iterable[T], total: int, unit: str) -> Iterator[T]:
    """For a loop of at most `total` turns, with no long work inside them."""
    with closing(Meter(total, unit)) as meter:
        for item in items:
            yield item
            meter.turn()


def awaited(work: Callable[[], T], what: str) -> T:
    """One long call into compiled code. It runs aside, so a clock ticks and Ctrl+C is heard."""
    if IN_BROWSER:
        return work()
    from concurrent.futures import ThreadPoolExecutor, wait

    aside = ThreadPoolExecutor(1)
    result = aside.submit(copy_context().run, work)
    aside.shutdown(wait=False)
    with closing(Meter(0, what)) as meter:
        while wait([result], REDRAW).not_done:
            meter.show()
    return result.result()
