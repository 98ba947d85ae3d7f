"""A worksheet that is the same whatever the numbers cannot give an answer away."""

import re

import numpy as np
import pandas as pd
import pytest

import chemolab as cl
from chemolab.algorithms.linkage import LINKAGES
from chemolab.algorithms.metrics import METRICS
from chemolab.algorithms.optimisers import RULES
from chemolab.algorithms.roles import Role
from chemolab.display.text import frame_text
from chemolab.explain.story import Story, stories, story_of
from chemolab.explain.worksheets import posed, worksheet
from chemolab.numerals import number
from tests.examples import NEW, TABLE, call, examples, with_role


def sheet(run):
    return [frame_text(frame) for frame in worksheet(story_of(run))]


def runs(seed):
    """On numbers that all differ, and that no sum is likely to give again."""
    table = TABLE.copy()
    X = np.random.default_rng(seed).uniform(0.1, 0.6, (6, 2))
    X[3:, seed % 2] += 0.35  # so that stepwise selection has something to find
    X = table.iloc[:, :2] = X.round(6)
    y, start = [1, 2, 2, 4, 5, 7], [[0.25, 0.25], [0.75, 0.75]]
    found = examples(table) | {
        "given start": cl.kmeans(table, 2, start),
        "one component": cl.pca(table, 1).explain(NEW),
        "given spread": cl.pnn(table, spread=0.5),
        "folds": cl.cross_validate(cl.knn, table, folds=3),
        "pairwise": cl.cluster(table, ties="pairwise"),
    }
    found |= {name: cl.cluster(table, name) for name in LINKAGES}
    for name in METRICS:
        found[name] = cl.distances(table, name, p=3 if name == "minkowski" else None)
    found |= {name: cl.descend(X[:, 0], y, name, epochs=4) for name in RULES}
    return X.ravel(), found


(X, RUNS), *OTHERS = map(runs, (1, 2, 3))
# These are set a model, or a start, that was worked out beforehand.
PREPARED = re.compile(
    "explained|one component|^(kmeans|som|convnet|fixed_point|detect_peaks|pnn|mahalanobis)"
)


def test_every_kind_of_run_has_a_sheet_of_its_own_and_is_tried_here():
    assert {type(run) for run in RUNS.values()} == {*stories()}
    assert posed.dispatch(Story) not in map(posed.dispatch, stories().values())


@pytest.mark.parametrize("name", RUNS)
def test_other_numbers_change_only_the_givens(name):
    opening, *work = sheet(RUNS[name])
    for other_X, others in OTHERS:
        other_opening, *other_work = sheet(others[name])
        assert other_work == work
        for theirs, ours in zip(other_X, X, strict=True):
            other_opening = other_opening.replace(number(theirs), number(ours))
        if not PREPARED.search(name):
            assert other_opening.split() == opening.split()


@pytest.mark.parametrize("name", [*filter(PREPARED.search, RUNS)])
def test_a_given_model_holds_no_result_of_the_run(name):
    story = story_of(RUNS[name])
    results = set()
    for block in (block for k in story.played() for block in story.frame(k).blocks):
        results.update(getattr(block, "sides", [])[-1:])
    long = {result for result in results if len(result) > 4}
    assert not long & {*re.findall(r"−?[\d.]+", sheet(RUNS[name])[0])}


def test_ties_and_early_ends_do_not_show():
    assert (
        sheet(cl.cluster([1, 2, 5, 7, 9, 10]))[1:] == sheet(cl.cluster([9, 1, 3, 20, 50, 14]))[1:]
    )
    quick, slow = (cl.learning_machine(x, list("aabb")) for x in ([5, 4, -4, -5], [3, 2, 0, 1]))
    assert len(quick.steps) < len(slow.steps)
    assert sheet(slow)[1].startswith(sheet(quick)[1].rpartition("φ(x)")[0])
    assert sheet(cl.autoscale([2, 2, 2]))[1:] == sheet(cl.autoscale([1, 2, 4]))[1:]


@pytest.mark.parametrize("ending", ["html", "tex"])
def test_the_saved_file_has_the_samples_and_no_distance(ending, tmp_path):
    cl.save(cl.cluster([103, 217, 548, 871], "ward"), path := tmp_path / f"a.{ending}", blank=True)
    text = path.read_text("utf-8").split("<body>")[-1]
    assert {*re.findall(r"\b\d{3}\b", text)} == {"103", "217", "548", "871"}
    assert "D(0)" in text and "G5" not in text


SIX = pd.DataFrame({"Ca": [1, 6, 2, 8, 3, 7], "Mg": [2, 5, 4, 7, 3, 9], "class": list("ababab")})
SIX.index = list("ABCDEF")
LAST, UNKNOWN = "F b 7 9", " 4 5"


@pytest.mark.parametrize(
    ("run", "needed"),
    [
        (cl.lda(SIX), [LAST]),
        (cl.cross_validate(cl.knn, SIX, k=3), [LAST]),
        (cl.cross_validate(cl.knn, SIX, folds=2), ["fold A"]),
        (cl.knn(SIX, metric="mahalanobis").explain([4, 5]), [LAST, UNKNOWN, "S⁻¹"]),
        (cl.pnn(SIX, spread=2, priors={"a": 0.9, "b": 0.1}).explain([4, 5]), [LAST, "a 0.9"]),
        (cl.learning_machine(SIX), [LAST, "α₁ = (0, 0, 0)"]),
        (cl.learning_machine(SIX).explain([4, 5]), ["α = (", UNKNOWN, "φ > 0 a"]),
        (cl.kmeans(SIX, 2, [[1, 1], [9, 8]]), ["F 7 9", "C2 9 8"]),
        (cl.autoscale([1, 2, 3, 4, 5, 6, 7, 8, 9, 77]), ["x10 77"]),
        (cl.cluster([1, 2, 3, 4, 5, 6, 7, 8, 9, 77]), ["x10 77"]),
        (cl.cluster(distances=cl.distances([1, 4, 11]).matrix), ["G3 (x3) 10 7 0"]),
        (cl.distances([[0, 0], [2, 0], [0, 4], [2, 4]], "mahalanobis"), ["v1 0.75 0", "0.1875"]),
        (cl.distances(SIX, "minkowski", p=3), ["p = 3"]),
        (cl.lda([1, 3, 6, 8], list("aabb")).explain(4), ["S⁻¹ v1 v1 0.5", "a 0.5"]),
        (cl.pca([[0, 0], [3, 4], [6, 8]], 1).explain([1, 1]), ["v1 0.6 3 v2 0.8 4", "PC1 25"]),
        (cl.som(SIX, (3, 3), 1), ["U9 "]),
        (cl.descend([1, 2, 3], [2, 4, 7], epochs=3), ["x3 7", "slope 0"]),
        (
            cl.backprop(
                [[1]], target=[0.25], hidden=1, epochs=1, start=[[[0.7, 0.1]], [[0.3, 0.2]]]
            ),
            ["o x1 0.25", "h1 0.7 0.1", "o 0.3 0.2"],
        ),
        (cl.pca(cl.dataset("wine")[:4]), ["W001 14.23", "proline W001", "3.45 1480"]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_worksheet_opens_with_all_that_it_needs(run, needed):
    opening = " ".join(sheet(run)[0].split())
    assert [entry for entry in needed if entry not in opening] == [], opening


@with_role(*({*Role} - {Role.JUDGEMENT}))
def test_a_large_table_gives_a_sheet_of_few_pages_or_is_refused(method, role, wine):
    wine = cl.range_scale(wine).table
    run = call(method, role, wine[:130:3])
    for each in (run, *([run.explain(wine[:1])] if role is Role.CLASSIFIER else [])):
        frames = worksheet(story_of(each))
        assert max(len(getattr(b, "header", "")) for frame in frames for b in frame.blocks) <= 13
        assert max(len("".join(getattr(b, "header", ""))) for f in frames for b in f.blocks) < 72
        text = "\n".join(map(frame_text, frames))
        assert text.count("\n") < 400
        assert (len(frames) == 1) == ("too large to work by hand" in text)


def test_a_sheet_without_its_givens_is_refused():
    meats = cl.dataset("meats")[:4]
    network = cl.convnet(meats, target=[1, 2, 3, 4], epochs=1)
    for run in (network, network.explain(meats[:1]), cl.snv(meats)):
        with pytest.raises(cl.InputError, match=r"by hand: it needs a table of \d by 100"):
            worksheet(story_of(run), strict=True)
