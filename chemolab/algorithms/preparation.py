"""A model carries its preprocessing, and takes new samples as they were measured."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from chemolab.algorithms.mismatch import check_same_scale
from chemolab.checks import InputError
from chemolab.inputs import Preparation, Samples, Table, as_new_samples, as_samples, usable
from chemolab.labelled import is_frame
from chemolab.translation import say

if TYPE_CHECKING:
    import pandas as pd

Scaler = Callable[["pd.DataFrame"], Any]  # from a table to something with .table and .transform
Scale = Scaler | Sequence[Scaler] | None


def scalers(scale: Scale) -> Sequence[Scaler]:
    steps = [] if scale is None else scale if isinstance(scale, list | tuple) else [scale]
    if not all(map(callable, steps)):
        raise InputError(
            say(
                "scale must be a function, such as cl.autoscale, with no brackets or quotes; or a "
                "list of them, such as [cl.snv, cl.autoscale]. Classes are given as classes=."
            )
        )
    return steps  # type: ignore[return-value]


def handed_to(function: Any, table: Table) -> Any:
    """Our own methods take checked samples as they are. Any other function gets a DataFrame."""
    plain = function.func if isinstance(function, partial) else function
    return table if is_ours(plain) else as_frame(table)


def is_ours(thing: object) -> bool:
    return str(getattr(thing, "__module__", "")).startswith("chemolab.algorithms.")


def as_frame(table: Table) -> Any:
    return table.table(table.X) if isinstance(table, Samples) else table


def fit_in_turn(scale: Scale, table: Table) -> tuple[list[Any], Table]:
    """Each step, fitted to what the one before gave, and what the last gives."""
    fitted = []
    for scaler in scalers(scale):
        step = scaler(handed_to(scaler, table))
        if is_frame(step) or not hasattr(step, "transform"):
            raise InputError(
                say(
                    "{function} is no scaling. scale takes cl.autoscale, cl.range_scale, cl.snv, "
                    "or any function whose result has .table and .transform.",
                    function=name_of(scaler),
                )
            )
        fitted.append(step)
        table = usable(step.result) if _skips_pandas(step) else step.table
    return fitted, table


def transform_in_turn(fitted: Sequence[Any], table: Table) -> Table:
    for step in fitted:
        table = (
            usable(step.applied(table)) if _skips_pandas(step) else step.transform(as_frame(table))
        )
    return table


def _skips_pandas(step: Any) -> bool:
    """Our runs have .table as .result too, and .transform as .applied."""
    return hasattr(step, "applied") and is_ours(step)


def prepared(measured: Samples, scale: Scale) -> Samples:
    """The samples that a model learns from. They remember how they were made."""
    if not scalers(scale):
        return measured
    fitted, table = fit_in_turn(scale, replace(measured, preparation=None))
    scaled = as_samples(table, fewest=1)
    return replace(
        scaled,
        classes=measured.classes,
        has_header=measured.has_header or scaled.variables != measured.variables,
        preparation=Preparation(measured, fitted, [*map(name_of, scalers(scale))]),
    )


def as_unknowns(new: Table | float, known: Samples) -> Samples:
    """New samples, prepared as the known ones were."""
    if known.preparation is None:
        samples = as_new_samples(new, known)
        check_same_scale(samples, known)
        return samples
    measured = as_new_samples(new, known.preparation.measured)
    looks_alike = all(getattr(step, "keeps_unit", False) for step in known.preparation.steps)
    check_same_scale(measured, known.preparation.measured, None if looks_alike else known)
    table = transform_in_turn(known.preparation.steps, measured)
    scaled = as_samples(table, fewest=1)
    in_order = scaled.variables == known.variables
    return replace(
        measured,
        X=scaled.X if in_order else scaled.X[:, scaled.variables.places(known.variables)],
        variables=known.variables,
        forms=known.forms,
        preparation=replace(known.preparation, measured=measured),
    )


def name_of(function: object) -> str:
    name = getattr(getattr(function, "func", function), "__name__", "<lambda>")
    options = ", ".join(f"{k}={v!r}" for k, v in getattr(function, "keywords", {}).items())
    return (
        say("the given function") if name == "<lambda>" else name + f"({options})" * bool(options)
    )
