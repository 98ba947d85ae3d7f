"""One method on a user's table, from its scaling to its validation."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from chemolab.algorithms.borrowed import Borrower
from chemolab.algorithms.cross_table import cross_table
from chemolab.algorithms.cross_validation import cross_validate
from chemolab.algorithms.detect_peaks import ONLY_SIMULATED
from chemolab.algorithms.pca import PCA, pca
from chemolab.algorithms.preparation import as_unknowns, fit_in_turn
from chemolab.algorithms.replicates import Replicates, find_replicates
from chemolab.algorithms.roles import Method, Role, methods
from chemolab.algorithms.scaling import Transform
from chemolab.checks import InputError, as_typed, chained, choice, listed
from chemolab.data.reader import Reading
from chemolab.inputs import as_new_samples, as_samples
from chemolab.run import AnyRun
from chemolab.translation import later, say, say_count

METHODS = methods(*(role for role in Role if role is not Role.JUDGEMENT))
SCALINGS = ["none", *methods(Role.SCALING)]
ONE_BY_ONE, IF_SLOW = 200, 30  # samples; more are validated in ten folds
FEW_BATCHES = 10
# What `analyse` itself does for a method of each role.
ROLE_OPTIONS = {
    Role.CLASSIFIER: ["unknowns", "components"],
    Role.REGRESSION: ["unknowns", "components", "target"],
    Role.CLASS_MODEL: ["unknowns"],
}


@dataclass
class Analysis:
    reading: Reading
    scalings: list[Transform[Any]]
    run: Any
    cut: dict[str, Any] = field(default_factory=dict)
    result: pd.DataFrame | None = None  # the groups, predictions or scores
    more: list[AnyRun] = field(default_factory=list)  # the validation, and the like
    cautions: list[str] = field(default_factory=list)
    unknowns: pd.DataFrame | None = None  # those that `run` can explain
    accuracy: list[str] = field(default_factory=list)  # how far the result can be believed

    def explain(self, row: int) -> AnyRun:
        assert self.unknowns is not None
        worked: AnyRun = self.run.explain(self.unknowns.iloc[[row]])
        return worked


def method_named(name: str) -> str:
    return choice("method", name.replace("-", "_").replace("k_", "k"), METHODS)


def takes(name: str) -> list[str]:
    """The options of `analyse` that this method has a use for."""
    method = METHODS[name]
    own = [option for role in method.roles for option in ROLE_OPTIONS.get(role, [])]
    return [*method.flags, *own, *["cut", "groups"] * ("linkage" in method.flags)]


def analyse(
    name: str, reading: Reading, scaling: str = "none", grouped: bool = True, **options: Any
) -> Analysis:
    """Unless `grouped`, a validation takes every row for a sample of its own."""
    method = METHODS[name := method_named(name)]
    steps = [_scaler(each, name, options) for each in re.split(r"[,+\s]+", scaling.strip())]
    steps = [step for step in steps if step]
    given = [*options, *["target"] * (reading.target is not None)]
    if strange := [option for option in given if option not in takes(name)]:
        raise InputError(
            say(
                "The method {name} has no option {option}.",
                name=name,
                option=as_typed(**{strange[0]: ...}),
            )
        )
    for option, parameter in [*method.parameters.items()][1:]:
        if parameter.default is parameter.empty and option not in given:
            raise InputError(
                say(
                    "The method {name} needs {option}.", name=name, option=as_typed(**{option: ...})
                )
            )
    role = Role.REGRESSION if reading.target is not None else method.roles[0]
    is_scaled = bool(steps)
    unknowns, known = options.pop("unknowns", None), reading
    if "unknowns" in takes(name):
        known, unknowns = _split_off_unknowns(reading, unknowns)
    renamed = {"cut": "height", "groups": "groups"}
    cut = {new: options.pop(old) for old, new in renamed.items() if old in options}
    scalings = [] if reading.is_distances else fit_in_turn(steps, known.table)[0]
    if "components" in options and "components" not in method.flags:
        steps.append(partial(pca, components=options.pop("components")))
    if known.target is not None:
        options["target"] = known.target
    predicts = role in (Role.CLASSIFIER, Role.REGRESSION) or unknowns is not None
    replicates = find_replicates(known.table, known.batches) if grouped and predicts else None
    is_told = replicates and replicates.reasons and "groups" in method.parameters
    inner = {"groups": replicates.groups} if replicates and is_told else {}
    found = Analysis(reading, scalings, _run(method, known, scalings, steps, options | inner), cut)
    if not (is_scaled or reading.is_distances or (method.unit_free and not steps)):
        found.cautions += _lopsided(known.table) * (options.get("metric") != "mahalanobis")

    run, table = found.run, known.table
    if inner and hasattr(run, "verdicts") and (count := inner["groups"].max() + 1) < FEW_BATCHES:
        text = later(
            "The known samples come from only {count} batches, so the limits are uncertain: a "
            "genuine sample of a new batch may well fail."
        )
        found.cautions.append(say(text, count=count))
    match role:
        case Role.CLASSIFIER | Role.REGRESSION:
            _validate(method, found, known, steps, replicates, options)
            found.accuracy += _how_made(run, options)
            if unknowns is not None:
                found.result = _predictions(found, known, unknowns)
                is_worked = hasattr(run, "explain") and getattr(run, "selected", True)
                found.unknowns = unknowns if is_worked else None
        case Role.CLUSTERING if cut or hasattr(run, "groups"):
            found.result = (run.cut(**cut) if cut else run.groups).to_frame()
            if "class" in table and table["class"].notna().all():
                found.more.append(cross_table(found.result["group"], table))
        case Role.CLASS_MODEL:
            found.result = run.scores if unknowns is None else _verdicts(found, unknowns)
        case Role.SELECTION:
            found.result = pd.DataFrame({"order": range(1, len(run.selected) + 1)}, run.selected)
        case Role.MAP:
            found.result = run.place()
        case Role.DETECTION:
            found.result = run.peaks.set_index("sample")
            found.accuracy.append(say("Peaks found: {count:,}.", count=len(found.result)))
            found.cautions.append(say(ONLY_SIMULATED))
        case Role.DISTANCES:
            found.result = run.matrix
        case Role.SCALING:
            found.result = run.table
    return found


def _scaler(name: str, method: str, options: dict[str, Any]) -> Any:
    """It takes its own options out of the method's."""
    if (name := choice("scaling", name, SCALINGS)) == "none":
        return None
    scaling = METHODS[name]
    own = {flag: options.pop(flag) for flag in scaling.flags if flag in options and name != method}
    return partial(scaling.function, **own) if own else scaling.function


def _how_made(run: Any, options: dict[str, Any]) -> list[str]:
    said = []
    if preparation := getattr(run, "training", run).samples.preparation:
        steps = chained(later("{names}, then {name}"), preparation.names)
        said.append(say("Every sample is first prepared by {steps}.", steps=steps))
    if hasattr(run, "trial") and "components" not in options:
        said.append(
            say_count(
                "Cross-validation chose {count} component, and chose afresh within each fold.",
                "Cross-validation chose {count} components, and chose afresh within each fold.",
                run.components,
            )
        )
    return said


def _predictions(found: Analysis, known: Reading, unknowns: pd.DataFrame) -> pd.DataFrame:
    run = found.run
    table: pd.DataFrame = (
        run.verdicts(unknowns)
        if hasattr(run, "verdicts")
        else run.predict(unknowns).to_frame("predicted")
    )
    if known.target is not None and isinstance(run, Borrower) and run.region:
        table["unlike"] = run.unlike(as_unknowns(unknowns, run.samples).X)
    if known.target is not None and np.any(table.get("unlike", False)):
        text = later("Unlike the calibration set, so not to be trusted: {names}.")
        found.cautions.append(say(text, names=listed(table.index[table["unlike"]])))
    return table


def _run(
    method: Method,
    reading: Reading,
    scalings: list[Transform[Any]],
    steps: list[Any],
    options: dict[str, Any],
) -> Any:
    """`steps` are the scaling, and perhaps a PCA after it."""
    if reading.is_distances:
        if "distances" not in method.parameters or steps or "metric" in options:
            raise InputError(
                say("This is a table of distances. It can only be clustered, as it stands.")
            )
        return method.function(distances=reading.table, **options)
    if "scale" not in method.parameters:
        return method.function(scalings[-1].table if scalings else reading.table, **options)
    try:
        return method.function(reading.table, scale=steps, **options)
    except InputError as error:
        n, m = as_samples(reading.table, fewest=1).X.shape
        has_answers = "class" in reading.table or reading.target is not None
        if method.narrow and n <= m and has_answers and len(steps) == len(scalings):
            raise InputError(
                say(
                    "{samples:,} samples are too few for this method on {variables:,} variables. "
                    "Let it work on their first principal components, as with {option}.",
                    samples=n,
                    variables=m,
                    option=as_typed(components=max(1, min(5, n // 5))),
                )
            ) from error
        raise


def _lopsided(table: pd.DataFrame) -> list[str]:
    samples = as_samples(table, fewest=1)
    variances = samples.X.var(axis=0)
    if len(variances) < 2 or variances.max() <= 0.9 * variances.sum():
        return []
    return [
        say(
            "{variable!s} has over 90% of all the variance, so it decides nearly alone. If the "
            "variables have different units, autoscale them.",
            variable=samples.variables[variances.argmax()],
        )
    ]


def _split_off_unknowns(
    reading: Reading, others: pd.DataFrame | None
) -> tuple[Reading, pd.DataFrame | None]:
    """Rows with no class, or no target, are unknowns, and come before any from another file."""
    table = reading.table
    answers = table.get("class") if reading.target is None else reading.target
    lacking = np.zeros(0, dtype=bool) if answers is None else answers.isna().to_numpy()
    if not lacking.any() or lacking.all():
        return reading, others
    unknowns = table[lacking].drop(columns="class", errors="ignore")
    if others is not None:
        more = as_new_samples(others, as_samples(unknowns, fewest=1))
        unknowns = pd.concat(
            [unknowns, pd.DataFrame(more.X, more.names.as_index(), more.variables.as_index())]
        )
    batches = reading.batches if reading.batches.empty else reading.batches[~lacking]
    target = None if reading.target is None else reading.target[~lacking]
    known = table[~lacking].infer_objects()
    return replace(reading, table=known, batches=batches, target=target), unknowns


def _verdicts(found: Analysis, unknowns: pd.DataFrame) -> pd.DataFrame:
    model: PCA = found.run
    scores = model.transform(unknowns)
    if len(model.eigenvalues) >= len(model.samples) - 1:
        found.cautions.append(
            say(
                "With every component kept there can be no verdict on the unknowns. Keep far "
                "fewer than there are samples, as with {option}.",
                option=as_typed(components=3),
            )
        )
        return scores
    found.unknowns, table = unknowns, model.verdicts(unknowns)
    found.accuracy.append(
        say(
            "A sample passes if it is like the {count:,} known ones, taken as one class: its T² "
            "is at most {limit:.4g}, and its residual Q fits too. The limits are for 99%.",
            count=len(model.samples),
            limit=model.limit() ** 2,
        )
    )
    verdicts = table.pop("passes").map({True: "passes", False: "fails"}).rename("verdict")
    return pd.concat([verdicts, table.dropna(axis=1), scores], axis=1)


def _validate(
    method: Method,
    found: Analysis,
    known: Reading,
    steps: list[Any],
    replicates: Replicates | None,
    options: dict[str, Any],
) -> None:
    """Replicates stay in one fold, or each would be tested on its twin."""
    table, groups, count = known.table, None, len(known.table)
    if replicates and replicates.reasons:
        groups, count = replicates.groups, int(replicates.groups.max()) + 1
        formed = say_count(
            "The {samples:,} samples form {count:,} group, which was left out whole.",
            "The {samples:,} samples form {count:,} groups, each of which was left out whole.",
            count,
            samples=len(table),
        )
        found.accuracy.append(" ".join([formed, *replicates.reasons]))
        spans = (
            pd.Series(groups)
            .groupby(np.array(table.get("class", ["known"] * len(groups))))
            .nunique()
        )
        if known.target is None and len(alone := spans.index[spans == 1]):
            found.cautions.append(
                say(
                    "All of the class {names} is one group, so it is unknown when left out. "
                    "Measure more samples of it. If the rows are independent, say {option}.",
                    names=listed(alone),
                    option=as_typed(replicates="none"),
                )
            )
    folds = 10 if count > (IF_SLOW if method.slow else ONE_BY_ONE) else None
    try:
        run = cross_validate(method.function, table, steps, folds=folds, groups=groups, **options)
    except InputError as error:
        found.accuracy.clear()
        found.cautions.append(
            say("It could not be cross-validated, so its accuracy is unknown. {error}", error=error)
        )
        return
    if known.target is None:
        actual, share = (
            pd.Series(run.samples.classes.as_index(), name="class"),
            f"{run.accuracy:.0%}",
        )
        verdict = say(
            "When they were left out, it classified {right:,} of the {count:,} known samples "
            "({share}) rightly.",
            right=run.right,
            count=len(table),
            share=share,
        )
    else:
        actual = known.target
        verdict = say(
            "When they were left out, its RMSE on the {count:,} known samples was {rmse:.4g}. "
            "Guessing their mean gives {std:.4g}.",
            count=len(table),
            rmse=run.rmse,
            std=run.y.std(),
        )
    found.accuracy.insert(0, verdict)
    found.more.append(run)
    columns = {
        actual.name: actual.array,
        "predicted when left out": run.predicted.array,
    }  # not said
    found.result = pd.DataFrame(columns, table.index)
