"""Telling samples that are on the wrong scale from samples that are merely extreme.

An extreme sample is unlike the known ones. A raw one is also just like what they were before they
were scaled, and a scaled table remembers what that was.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from chemolab.checks import InputError
from chemolab.inputs import Samples
from chemolab.run import Array
from chemolab.translation import later, say

PLAIN = np.log(1000)  # odds at which the scale of some samples is beyond doubt
INDEPENDENT = 4  # variables go together, so a sample counts as no more witnesses than this
BLANKS = 10  # so many samples near 0 may be blanks, as measured, though they look scaled

RAW = later(
    "These samples look raw, but what they are compared with was scaled, so the answers would be "
    "nonsense. Give the model the raw table and let it scale, as in cl.knn(table, "
    "scale=cl.autoscale): it then scales new samples too. Or scale these first, with "
    "scaling.transform(new)."
)
SCALED = later(
    "These samples look scaled already, but they are wanted as they were measured. Give the raw "
    "samples. A model that is trained as in cl.knn(table, scale=cl.autoscale) scales them itself."
)


def check_same_scale(new: Samples, known: Samples, becomes: Samples | None = None) -> None:
    """`becomes` is what the model itself makes of the known samples."""
    if new.forms and new.forms is known.forms:
        return
    for forms in (known.forms, new.forms, [known, becomes] if becomes else []):
        _compare(new, known, [form for form in forms if _columns(form, known) is not None])
    if not (known.forms or new.forms) and _raw_beside_scaled(new.X, known.X):
        raise InputError(say(RAW))


def _compare(new: Samples, known: Samples, forms: Sequence[Samples]) -> None:
    """Refuse if the new samples are plainly of another of these forms than the known ones."""
    if len(forms) < 2:
        return
    given, due = (max(forms, key=partial(_likelihood, samples)) for samples in (new, known))
    if given is due:
        return
    lead = _likelihood(new, given) - _likelihood(new, due)
    witnesses = len(new) * min(len(new.variables), INDEPENDENT)
    is_typical = (abs(_standard(new, given)[0]) <= 3).mean() > 2 / 3
    if is_typical and lead > max(0.5, PLAIN / witnesses):
        if forms.index(given) < forms.index(due):
            raise InputError(say(RAW))
        if new.forms or new.X.min() < -0.1 or len(new) > BLANKS:
            raise InputError(say(SCALED))


def _likelihood(samples: Samples, form: Samples) -> float:
    """The mean log density of a value, by Student's t, which one wild value cannot sway."""
    z, s = _standard(samples, form)
    return float(np.mean(-5 * np.log(np.hypot(1, z / 2)) - np.log(s)))


def _standard(samples: Samples, form: Samples) -> tuple[Array, Array]:
    X = form.X[:, _columns(form, samples)]
    mean, s = X.mean(axis=0), X.std(axis=0)
    s = np.where(s > 1e-12 * abs(mean), s, 1)  # a constant favours no form by its narrowness
    return (samples.X - mean) / s, s


def _columns(form: Samples, samples: Samples) -> np.ndarray | slice | None:
    """Where a form has these samples' variables: by name, or else by position."""
    places = form.variables.places(samples.variables)
    if places.min() >= 0:
        return places
    return slice(None) if len(form.variables) == len(samples.variables) else None


def _raw_beside_scaled(new: Array, X: Array) -> bool:
    """For a table that was scaled elsewhere: all are positive, and several or very far outside."""
    for some in (8, None):  # a few that are near enough settle it
        few, low, high = new[:some], X[:some].min(axis=0), X[:some].max(axis=0)
        outside = np.linalg.norm(np.maximum(low - few, few - high).clip(0), axis=1).min()
        if few.min() < 0 or outside <= np.linalg.norm(high - low) * max(1, 10 / len(new) ** 2):
            return False
    standard = (
        np.allclose(X.mean(axis=a), 0, atol=1e-3) and _near_1(X.std(axis=a)) for a in (0, 1)
    )
    spans = np.isin(low.round(9), [0, -1]).all() and np.allclose(high, 1) and (X % 1).any()
    return any(standard) or bool(spans)


def _near_1(s: Array) -> bool:
    return bool(((s > 0.8) & (s < 1.01) | (s == 0)).all() and s.any())
