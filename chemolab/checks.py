"""The error for input that cannot be used, and the checks of single options."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from functools import reduce
from numbers import Integral, Real
from typing import TypeVar

from chemolab.translation import closed_up, later, say

N = TypeVar("N", int, float)

# What `choice` says of a kind of thing. Any other `option` is shown as it is, being code.
UNKNOWN = {
    "option": later("Unknown option {value!r}."),
    "method": later("Unknown method {value!r}."),
    "setting": later("Unknown setting {value!r}."),
    "topic": later("Unknown topic {value!r}."),
    "task": later("Unknown task {value!r}."),
    "class_output": later("Unknown output for classes {value!r}."),
}


class InputError(ValueError):
    """Input that cannot be used. The message says what is wrong, and where."""

    def __str__(self) -> str:
        return closed_up(super().__str__())

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a page of library internals.
        return [f"InputError: {self}"]


def _in_python(options: dict[str, object]) -> str:
    shown = {
        n: f"cl.{getattr(v, '__name__', '')}" if callable(v) else repr(v)
        for n, v in options.items()
    }
    return ", ".join(f"{name}={'' if v == 'Ellipsis' else v}" for name, v in shown.items())


_SPELLING: ContextVar[Callable[[dict[str, object]], str]] = ContextVar("of", default=_in_python)


def as_typed(**options: object) -> str:
    """Options for a message, as this user would type them. A bare name has the value `...`."""
    return _SPELLING.get()(options)


@contextmanager
def spelling(spell: Callable[[dict[str, object]], str]) -> Iterator[None]:
    token = _SPELLING.set(spell)
    try:
        yield
    finally:
        _SPELLING.reset(token)


def choice(option: str, value: object, choices: Collection[str]) -> str:
    """The choice that `value` names, in any letter case."""
    name = value.strip().lower() if isinstance(value, str) else ""
    if name in choices:
        return name
    hints = [say("Did you mean {name!r}?", name=n) for n in get_close_matches(name, choices, n=1)]
    if isinstance(value, Real | Iterable) and not isinstance(value, str):
        hints = [say("A table goes in one pair of square brackets, as in [[5, 1], [2, 5]].")]
    unknown = UNKNOWN.get(option, later("Unknown {option} {value!r}."))
    known = say("The choices are: {choices}.", choices=listed(choices, len(choices)))
    raise InputError(" ".join([say(unknown, option=option, value=value), *hints, known]))


def real_number(option: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(
            say("{option} must be a finite number, not {value!r}.", option=option, value=value)
        )
    return float(value)


def positive_number(option: str, value: object) -> float:
    if (number := real_number(option, value)) <= 0:
        raise InputError(
            say("{option} must be more than 0, not {value!s}.", option=option, value=value)
        )
    return number


def whole_number(
    option: str, value: object, least: float = -math.inf, most: float = math.inf
) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(
            say("{option} must be a whole number, not {value!r}.", option=option, value=value)
        )
    return _within(option, int(value), value, least, most)


def number_within(option: str, value: object, least: float, most: float) -> float:
    return _within(option, real_number(option, value), value, least, most)


def _within(option: str, number: N, value: object, least: float, most: float) -> N:
    if not least <= number <= most:
        text = later("{option} must be from {least} to {most:,}, not {value}.")
        if most == math.inf:
            text = later("{option} must be {least} or more, not {value}.")
        raise InputError(say(text, option=option, least=least, most=most, value=value))
    return number


def listed(items: Iterable[object], most: int = 12) -> str:
    """Names for a message, cut short when there are many."""
    names = [str(item) for item in items]
    shown = chained(later("{names}, {name}"), names[:most])
    rest = len(names) - most
    return say("{names} and {count:,} more", names=shown, count=rest) if rest > 0 else shown


def chained(pattern: str, names: Sequence[str]) -> str:
    """Each {name} joined to the {names} before it, since punctuation belongs to a language."""
    return reduce(lambda before, name: say(pattern, names=before, name=name), names or [""])


def printable(text: object) -> str:
    """Without the characters by which a name in a file could command a terminal."""
    return re.sub(r"[\0-\t\v-\x1f\x7f-\x9f]", " ", str(text))
