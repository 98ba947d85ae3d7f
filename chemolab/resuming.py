"""Long work that is interrupted returns nothing, and the same call then goes on from there.

Work is a `partial`, so that it holds all that its result depends on.
"""

import hashlib
import pickle
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields, is_dataclass
from functools import partial
from inspect import GEN_CLOSED, getgeneratorstate, isfunction
from types import SimpleNamespace
from typing import Any, TypeVar

from chemolab.labelled import Names
from chemolab.progress import IN_BROWSER, Meter, Remark
from chemolab.translation import say

T = TypeVar("T")
Turns = Generator[Remark | None, None, T]  # a remark ends a turn; None is a pause within one

# A user's own function may have been edited, or may read a variable that was. These cannot.
SETTLED = {"chemolab", "numpy", "pandas", "pyarrow", "scipy", "sklearn"}
SETTLED |= {"builtins", "copyreg", "functools"}


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@dataclass
class _Job:
    done: int = 0
    results: list[Any] = field(default_factory=list)
    turns: Turns[None] | None = None

    @property
    def is_broken(self) -> bool:
        return bool(self.turns and getgeneratorstate(self.turns) == GEN_CLOSED and not self.results)


_WAITING: dict[object, tuple[bytes, _Job]] = {}  # the last that was interrupted, of each function


def in_turn(work: "partial[T]", items: Sequence[Any], unit: str) -> list[T]:
    """`work` on each of the items, none of which depends on another."""
    with _resumed(work, items, unit) as (job, meter):
        for item in items[len(job.results) :]:
            job.results.append(work(item))
            meter.turn()
    return job.results


def to_the_end(work: "partial[Turns[T]]", total: int, unit: str) -> T:
    """What a generator returns. An interruption waits for it to yield, which leaves it whole."""

    def turns(results: list[T]) -> Turns[None]:
        results.append((yield from work()))

    with _resumed(work, range(total), unit) as (job, meter), _interrupt_held() as let_through:
        job.turns = job.turns or turns(job.results)
        for remark in job.turns:
            meter.turn(remark) if remark else None
            let_through()
    result: T = job.results[0]
    return result


@contextmanager
def _resumed(work: "partial[Any]", items: Sequence[Any], unit: str) -> Iterator[tuple[_Job, Meter]]:
    job = _Job()
    if work.func in _WAITING and _WAITING[work.func][0] == _fingerprint(work, items):
        job = _WAITING.pop(work.func)[1]
    with Meter(len(items), unit, job.done).running() as meter:
        try:
            yield job, meter
        except KeyboardInterrupt:
            if job.is_broken or not (key := _fingerprint(work, items)):
                raise KeyboardInterrupt from None
            job.done, _WAITING[work.func] = meter.done, (key, job)
            raise Interrupted(
                say(
                    "Interrupted at {unit} {number:,} of {total:,}. Make the same call again, "
                    "without restarting Python, to go on from there.",
                    unit=unit,
                    number=min(meter.done + 1, meter.total),
                    total=meter.total,
                )
            ) from None


@contextmanager
def _interrupt_held() -> Iterator[Callable[[], None]]:
    """Ctrl+C waits for a call of the function that this gives. A second one does not wait."""
    if IN_BROWSER:
        yield lambda: None
        return
    from signal import SIGINT, default_int_handler, getsignal, signal

    held: list[object] = []

    def let_through() -> None:
        if held:
            raise KeyboardInterrupt

    def hold(*_: object) -> None:
        held.append(signal(SIGINT, default_int_handler))

    with suppress(ValueError):  # only the main thread has signals
        if getsignal(SIGINT) is default_int_handler:
            signal(SIGINT, hold)
    try:
        yield let_through
    finally:
        if getsignal(SIGINT) is hold:
            signal(SIGINT, default_int_handler)
    let_through()


class _ByValue(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, type) or isfunction(thing):
            if thing.__module__.partition(".")[0] not in SETTLED:
                raise pickle.PicklingError
        elif is_dataclass(thing):  # without what it has worked out since it was made
            given = [getattr(thing, each.name) for each in fields(thing) if each.init]
            return tuple, ([type(thing), *given],)
        elif isinstance(thing, Names):
            return tuple, ([thing.heading, *thing],)
        return NotImplemented


def _fingerprint(*things: object) -> bytes | None:
    digest = hashlib.sha256()
    pickler = _ByValue(SimpleNamespace(write=digest.update))
    pickler.fast = True  # equal values count the same, whether or not they are one object
    try:
        pickler.dump(things)
    except Exception:  # whatever cannot be written down cannot be recognised again
        return None
    return digest.digest()
