"""A small run of every declared method, in each of its roles."""

import numpy as np
import pandas as pd
import pytest

import chemolab as cl
from chemolab.algorithms.roles import Role, methods

X = [[0.2, 0.2], [0.3, 0.4], [0.4, 0.2], [0.6, 0.5], [0.8, 0.4], [0.7, 0.8]]
NAMES = ["a_1 & b", "[α]-x", r"\input{x}", "5% #2", "$é~^", "*"]
TABLE = pd.DataFrame(X, NAMES, ["Ca²⁺", "β<1"]).assign(**{"class": list("nnnsss")})
NEW = [0.5, 0.4]
BOXES = [[10, 20, 0.9], [12, 21, 0.8], [17, 27, 0.7], [19, 30, 0.6], [34, 40, 0.55], [2, 8, 0.1]]
SMALL = {
    "k": 2,
    "epochs": 3,
    "hidden": 2,
    "window": 5,
    "width": 1,
    "n": 4,
}  # for whichever method has these options


def cases(*roles):
    return {
        f"{name} {role.name.lower()}": (method, role)
        for name, method in methods().items()
        for role in method.roles
        if role in roles
    }


def with_role(*roles):
    return pytest.mark.parametrize(("method", "role"), cases(*roles).values(), ids=cases(*roles))


def call(method, role, table, **options):
    options = {name: v for name, v in SMALL.items() if name in method.parameters} | options
    if role is Role.REGRESSION:
        options["target"] = np.arange(len(table) if hasattr(table, "__len__") else 6) ** 1.5
    if method.spectral and isinstance(table, pd.DataFrame):
        more = np.random.default_rng(0).integers(10, 99, (4, len(table))) / 64
        table = table.assign(**dict(zip("pqrs", more, strict=True)))
    return method.function(table, **options)


def examples(table=TABLE):
    runs = {}
    for name, (method, role) in cases(*({*Role} - {Role.JUDGEMENT})).items():
        runs[name] = run = call(method, role, table)
        if hasattr(run, "explain") and role is not Role.DISTANCES:
            runs[f"{name} explained"] = run.explain(NEW)
    boxes = pd.DataFrame(BOXES, table.index[:6], ["start", "end", "score"])
    # A judgement takes other things than a table.
    for role in ("classifier", "regression"):
        runs[f"fixed_point {role}"] = model = cl.fixed_point(runs[f"backprop {role}"])
        runs[f"fixed_point {role} explained"] = model.explain(NEW)
    return runs | {
        "choose_k": cl.choose_k(table, 3),
        "control": cl.control(minutes=4),
        "tuned control": cl.control([0.3, 0.1, 0.05], delay=2, minutes=4, smith=True, tune=True),
        "cross_table": cl.cross_table([1, 1, 2, 2, 2, 2], table["class"].tolist()),
        "suppress": cl.suppress(boxes),
        "match_peaks": cl.match_peaks(boxes, [[11, 20], [17, 28], [50, 60]]),
        "validated classes": cl.cross_validate(cl.knn, table),
        "validated property": cl.cross_validate(cl.descend, table, target=[1, 2, 2, 4, 5, 7]),
    }


RUNS = examples()
