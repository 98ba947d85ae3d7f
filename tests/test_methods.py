"""What holds for every declared method, by its role."""

import html
import io
import pickle

import numpy as np
import pandas as pd
import pytest

import chemolab as cl
from chemolab.algorithms.roles import Role, methods
from chemolab.display.player import reel
from chemolab.explain.frame import Working
from chemolab.explain.story import stories, story_of
from tests.examples import NEW, RUNS, TABLE, call, with_role
from tests.explain.test_frames import check_workings

each_run = pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
of_tables = with_role(*(role for role in Role if role is not Role.JUDGEMENT))


def test_the_declared_methods_are_exported_and_every_story_has_an_example():
    assert all(getattr(cl, name) is method.function for name, method in methods().items())
    assert {
        name
        for name in cl.__all__
        if "algorithms" in str(getattr(getattr(cl, name), "__module__", ""))
    } == {*methods()}
    assert {type(run) for run in RUNS.values()} == {*stories()}


@each_run
def test_every_sum_comes_to_its_result(run):
    story = story_of(run)
    frames = [story.frame(k) for k in story.played()]
    sums = [b for f in frames for b in f.blocks if isinstance(b, Working) and len(b.sides) > 2]
    assert len({*map(repr, frames)}) == len(frames)
    if sums:
        check_workings(run)


@each_run
def test_a_pickled_run_shows_the_same(run):
    again = pickle.loads(pickle.dumps(run))
    assert repr(again) == repr(run)
    if hasattr(run, "predict"):
        assert again.predict(NEW[: len(story_variables(run))]).equals(
            run.predict(NEW[: len(story_variables(run))])
        )


def story_variables(run):
    return getattr(run, "training", run).samples.variables


@each_run
def test_a_sample_without_its_brackets(run):
    for name in ("predict", "transform", "place", "accepts", "probabilities"):
        if hasattr(run, name):
            with pytest.raises(cl.InputError, match=r"square brackets, as in \[5, 4\]"):
                getattr(run, name)(5, 4)
            with pytest.raises(cl.InputError, match="variables"):
                getattr(run, name)([[1, 2, 3, 4]])


@of_tables
def test_calls_of_the_wrong_shape(method, role):
    for wrong, message in [
        (lambda: method.function(1, 2, 5), "square brackets"),
        (lambda: call(method, role, TABLE, colour=1), "Unknown option 'colour'"),
        (lambda: method.function(TABLE, *[None] * 20), "in this order: table"),
        (lambda: call(method, role, cl.autoscale(TABLE)), r"\.table"),
        (lambda: call(method, role, "wine.csv"), "of type str"),
    ]:
        with pytest.raises(cl.InputError, match=message):
            wrong()


@of_tables
@pytest.mark.parametrize(
    ("value", "message"), [(np.nan, "is missing"), (np.inf, "is inf"), ("n.d.", "the text 'n.d.'")]
)
def test_a_bad_cell_is_named(method, role, value, message):
    table = TABLE.astype(object)
    table.iloc[3, 0] = value
    with pytest.raises(cl.InputError, match=f"(?=.*Ca²⁺)(?=.*5% #2).*{message}"):
        call(method, role, table)


@of_tables
def test_the_table_is_left_as_it_was_and_the_same_call_gives_the_same_run(method, role):
    table = TABLE.copy()
    assert repr(call(method, role, table)) == repr(call(method, role, table))
    pd.testing.assert_frame_equal(table, TABLE)


@of_tables
@pytest.mark.parametrize("variables", [2, 3, 13])
def test_frames_and_figures_of_real_wines(method, role, variables, wine):
    run = call(method, role, cl.range_scale(wine.iloc[:130:4, : variables + 1]).table)
    assert all(reel(run)["frames"])
    cl.plot(run).savefig(io.BytesIO(), dpi=30)


@each_run
def test_names_stay_text(run):
    for page in (run._repr_html_(), "".join(reel(run)["frames"])):
        assert "β<1" not in page and "a_1 & b" not in page
        assert "&amp;lt;" not in page and "&amp;amp;" not in page
        assert html.unescape(page).strip()


@with_role(Role.CLASSIFIER, Role.REGRESSION)
def test_validation_never_shows_a_method_what_it_tests(method, role):
    table = pd.concat([TABLE, TABLE.rename(index="{} again".format)])
    table.iloc[6:, :2] **= 0.9
    options = {"target": np.arange(12.0)} if role is Role.REGRESSION else {}
    options |= {"epochs": 3} if "epochs" in method.parameters else {}
    seen = []

    def spy(table):
        seen.append({*table.index})
        return cl.autoscale(table)

    run = cl.cross_validate(method.function, table, [spy], **options)
    assert [{*table.index} - names for names in seen] == [{name} for name in table.index]
    assert [*run.predicted.index] == [*table.index]
