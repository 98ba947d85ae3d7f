"""A number, written as on a blackboard."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import isfinite, log10

SUPERSCRIPT = str.maketrans("-0123456789.", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹·")
SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_IS_TYPED: ContextVar[Callable[[float], bool]] = ContextVar("is_typed", default=lambda _: True)


@contextmanager
def typed(is_typed: Callable[[float], bool]) -> Iterator[None]:
    """Tells data from results, which can end within seven figures by chance, as means do."""
    token = _IS_TYPED.set(is_typed)
    try:
        yield
    finally:
        _IS_TYPED.reset(token)


def _ends_within(figures: int, x: float) -> bool:
    return abs(float(f"{x:.{figures}g}") - x) <= 1e-12 * abs(x)


def number(x: float) -> str:
    """Four significant figures; five for a number that has no more, and seven for typed data."""
    if not isfinite(x):
        return "–"
    if abs(x) < 1e5 and x == int(x):
        return str(int(x)).replace("-", "−")
    digits = 7 if _ends_within(7, x) and (_ends_within(5, x) or _IS_TYPED.get()(x)) else 4
    if 1e-4 <= abs(x) < 1e7:
        text = f"{x:.0f}" if log10(abs(x)) >= digits - 1 else f"{x:.{digits}g}"
    else:
        mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
        text = f"{mantissa.rstrip('0').rstrip('.')}×10{str(int(exponent)).translate(SUPERSCRIPT)}"
    return text.replace("-", "−")
