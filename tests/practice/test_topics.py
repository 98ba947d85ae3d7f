"""Every topic, over hundreds of its variants."""

import json
import re
from collections import Counter
from itertools import chain

import numpy as np
import pytest
from numpy.testing import assert_allclose

import chemolab as cl
from chemolab.display.html import frame_html
from chemolab.explain.frame import Frame
from chemolab.explain.story import story_of
from chemolab.practice.attempt import Attempt
from chemolab.practice.feedback import key_in_words, precision
from chemolab.practice.group_parts import Merge
from chemolab.practice.number_parts import Numbers
from chemolab.practice.parts import Choice
from chemolab.practice.question import Question
from chemolab.practice.topic import TOPICS, Walk
from chemolab.practice.topics.concepts import QUESTIONS, choices
from tests.practice.strategies import COUNT, variants
from tests.words.pseudo import visible

every_topic = pytest.mark.parametrize("topic", cl.exercise_topics())
calculations = pytest.mark.parametrize("topic", [t for t in TOPICS if "concepts" not in t])


def student(question, change=lambda part: part.right, rounds=False):
    """Answers from someone who works faultlessly, apart from `change`, on their own numbers."""
    walk, answers = Walk(TOPICS[question.topic], question.problem), {}
    while part := walk.part:
        value = part.whole(part.cells(change(part)))
        answers[part.name] = part.written(value)
        if rounds and isinstance(part, Numbers):
            value = part.whole([part.rounded(x) for x in part.cells(value)])
        walk.go_on(value)
    return answers


def lost(mark):
    return [
        (name, i)
        for name, part in mark.parts.items()
        for i, verdict in enumerate(part.verdicts)
        if verdict not in ("right", "carried")
    ]


@every_topic
def test_the_key_earns_everything_and_a_blank_nothing(topic):
    shapes = set()
    for question in variants(topic):
        assert question.mark(question.key).score == 1
        assert question.mark({}).score == question.mark(dict.fromkeys(question.key, " ")).score == 0
        shapes.add(tuple((name, len(p.layout.labels)) for name, p in question.parts.items()))
    assert len(shapes) == 1


@every_topic
def test_the_key_as_shown_has_true_minus_signs_and_can_be_typed_back(topic):
    for question in variants(topic)[:20]:
        shown = [answer for _, answer in key_in_words(list(question.parts.values()))]
        assert not any(re.search(r"-\d", answer) for answer in shown)
        assert question.mark(dict(zip(question.parts, shown, strict=True))).score == 1


@every_topic
def test_a_prompt_tells_its_step_from_the_others(topic):
    for question in variants(topic):
        assert len({part.prompt for part in question.parts.values()}) == len(question.parts)


@every_topic
def test_no_hint_is_given_twice_in_a_step(topic):
    attempt = Attempt(question := variants(topic)[0])
    attempt.mark = question.mark(question.key)
    steps = [[each.part.hint for each in step] for step in attempt.steps()]
    assert sum(len(set(hints)) for hints in steps) == len(question.parts)


@every_topic
def test_no_subscript_is_left_as_it_is_typed(topic):
    question = variants(topic)[0]
    said = [question.title, visible(frame_html(Frame("", question.setting.blocks)))]
    for part in question.parts.values():
        said += [part.prompt, part.hint, *part.layout.header, *part.layout.labels]
        said += [*getattr(part, "labels", ()), *(mistake.remark for mistake, _ in part.mistakes)]
    assert [words for words in said if "_" in words] == []


def test_the_threshold_question_needs_no_figure():
    story, table = variants("threshold")[0].setting.blocks
    assert not re.search("tree|figure|dendrogram", story.text) and len(table.rows) == 5


def test_the_solution_of_lda_works_the_means_and_variance_and_then_the_new_tablet():
    question = Question("lda", {"x": [18, 22, 19, 21, 28, 29, 33], "new": 27})
    story = story_of(question.setting.solution())
    start, means, spread, _, distances, decision = (
        visible(frame_html(story.frame(k))) for k in range(6)
    )
    assert "27" in start and "Means" not in start
    assert "20" in means and "30" in means and "4.8" in spread  # (10 + 14) / 5
    assert "1.875" in distances and "“fake” has the highest" in decision  # 3² / 4.8


@calculations
def test_a_sheet_asks_for_the_places_that_are_marked(topic):
    parts = list(variants(topic)[0].parts.values())
    for part in parts:
        if isinstance(part, Numbers):
            asked = re.search(r"(\d) decimal place", f"{part.prompt} {precision(parts)}")
            assert int(asked[1]) == part.places, part.name


@every_topic
def test_a_problem_is_plain_data_and_follows_from_its_seed(topic):
    question = variants(topic)[7]
    assert cl.exercise(topic, 7).problem == question.problem
    assert Question(topic, json.loads(json.dumps(question.problem))).key == question.key
    assert len({json.dumps(each.problem) for each in variants(topic)}) > 100


@calculations
def test_no_answer_can_be_learnt_by_heart(topic):
    counts = Counter(
        (name, i, str(part.rounded(cell) if isinstance(part, Numbers) else part.written(cell)))
        for question in variants(topic)
        for name, part in question.parts.items()
        for i, cell in enumerate(part.cells(part.right))
    )
    assert [answer for answer, count in counts.items() if count > 0.7 * COUNT] == []


@pytest.mark.parametrize("pick", [min, max])
@pytest.mark.parametrize("lessons", [slice(7), slice(7, None)], ids=["early", "late"])
def test_choosing_by_length_does_no_better_or_worse_than_guessing(pick, lessons):
    chances = []
    for question in chain(*list(QUESTIONS.values())[lessons]):
        lengths = [*map(len, choices(question).values())]
        chances.append((lengths[0] == pick(lengths)) / lengths.count(lengths[0]))
    assert np.mean(chances) == pytest.approx(1 / 3, abs=0.07)


@every_topic
def test_each_known_mistake_is_named_where_it_is_made(topic):
    for question in variants(topic):
        known, named = set(), set()
        for name, asked in question.parts.items():
            for mistake, faulty in asked.mistakes:
                known.add(mistake)
                if all(map(asked.agrees, asked.cells(faulty), asked.cells(asked.right))):
                    continue  # it makes no difference at this step
                answers = student(
                    question, lambda p, f=faulty, n=name: f if p.name == n else p.right
                )
                mark = question.mark(answers)
                assert (mark.first_wrong, mark.parts[name].mistake) == (name, mistake), question
                if mark.parts[name].followed or not mistake.is_slip:
                    assert mark.mistakes == [mistake], question
                    assert {part for part, _ in lost(mark)} == {name}, question
                named.add(mistake)
        assert named == known != set()


@calculations
def test_one_slip_carried_through_loses_only_that_cell(topic):
    rng = np.random.default_rng(0)
    for question in variants(topic):
        for name in [name for name, p in question.parts.items() if isinstance(p, Numbers)]:
            cell, error = (
                rng.integers(len(question.parts[name].layout.labels)),
                rng.choice([1, 2, 7]),
            )

            def slip(part, name=name, cell=cell, error=error):
                cells = part.cells(part.right)
                if part.name == name:
                    cells[cell] += error
                    cells[cell] += part.is_trivial(cells)
                return part.whole(cells)

            exact, rounded = (student(question, slip, rounds) for rounds in (False, True))
            for mark in map(question.mark, [exact] if rounded == exact else [exact, rounded]):
                assert lost(mark) == [(name, cell)], (question, mark)
                assert mark.first_wrong == name


def test_a_second_slip_is_carried_with_its_unwritten_digits_too():
    def twice(part):
        return part.right + {"new_output": [1, 0], "delta_h": [0, 1]}.get(part.name, 0)

    for question in variants("backprop"):
        mark = question.mark(student(question, twice))
        assert lost(mark) == [("new_output", 0), ("delta_h", 1)], (question, mark)


@calculations
def test_carrying_rounded_numbers_is_never_wrong(topic):
    for question in variants(topic):
        assert question.mark(student(question, rounds=True)).score == 1, question


@calculations
@pytest.mark.parametrize("filler", [0, 1, 2])
def test_filling_in_one_number_earns_nothing_by_being_carried(topic, filler):
    for question in variants(topic, count=60):

        def fill(part):
            if isinstance(part, Numbers):
                return part.whole([filler] * len(part.layout.labels))
            return part.right

        mark = question.mark(student(question, fill))
        carried = [p for p in mark.parts.values() if "carried" in p.verdicts]
        assert sum(p.verdicts.count("carried") for p in carried) == 0, (question, mark)


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "tied"])
def test_a_linkages_key_is_its_recorded_run(linkage):
    for question in variants(f"{linkage}_linkage")[:50]:
        run = question.setting.solution()
        assert any(step.tied for step in run.steps) == (linkage == "tied")
        assert_allclose(question.parts["heights"].right, [step.height for step in run.steps])
        for k in range(len(run.steps)):
            assert_allclose(question.parts[f"D{k}"].right, run.matrix(k))
            assert question.parts[f"D{k}"].columns == list(run.matrix(k))


def test_the_other_keys_are_their_recorded_runs():
    def solved(topic):
        return ((q.setting.solution(), q.key) for q in variants(topic)[:50])

    for run, key in solved("manhattan"):
        assert sum(key["D"], []) == [step.d for step in run.steps]  # noqa: RUF017
    for run, key in solved("euclidean"):
        assert_allclose(key["d"], [step.d for step in run.steps], atol=0.005)
    for run, key in solved("autoscaling"):
        assert_allclose(key["z"], run.table["Fe"], atol=0.0051)
    for run, key in solved("ward"):
        assert min(key["increases"]) == pytest.approx(run.history.loc[2, "delta_W"], abs=0.051)
    for run, key in solved("knn"):
        assert key["verdict"] == run.model.training.labels[run.steps[-1].winner]
    for run, key in solved("learning_machine"):
        assert [key[f"alpha{i}"] for i in range(2, 6)] == [list(s.new_alpha) for s in run.steps[:4]]
    for run, key in solved("pnn"):
        assert key["posterior"] == pytest.approx(run.steps[-1].posteriors[0], abs=0.0051)
    for run, key in solved("pca"):
        assert_allclose(key["scores"], run.scores["PC1"], atol=0.0051)
        assert key["share"] == pytest.approx(run.shares.item(), abs=0.0051)
    for run, key in solved("class_limit"):
        assert_allclose(key["scores"], run.steps[1].T, atol=0.0051)
        assert key["distance"] == pytest.approx(run.steps[2].distance, abs=0.0051)
        assert (key["verdict"] == "passes") == run.steps[3].inside
        assert run.steps[3].limit == pytest.approx(3.26)  # F(0.99; 2, 47) = 5.087
    for question in variants("lda")[:50]:
        solution, key, new = question.setting.solution(), question.key, question.problem["new"]
        run = solution.model
        assert run.training.labels[int(solution.steps[-1].winner)] == key["verdict"]
        assert_allclose(key["means"], run.averaged.means.ravel())
        assert key["variance"] == pytest.approx(run.pooled.sums.item() / run.pooled.freedom)
        expected = [*run.mahalanobis(new).iloc[0], run.separated.D[0, 1]]
        assert_allclose(key["distances"], expected, atol=0.051)
    for run, key in solved("kmeans"):
        assert_allclose([key["C1"], key["C2"]], run.steps[1].centres)
    for run, key in solved("rand_index"):
        assert key["index"] == pytest.approx(run.adjusted_rand, abs=0.0051)
    for run, key in solved("momentum"):
        assert_allclose(key["w2"], run.weights, atol=0.0051)
    for run, key in solved("backprop"):
        assert_allclose(key["new_hidden"], np.ravel(run.weights[0]), atol=0.00051)
        assert_allclose(key["new_output"], np.ravel(run.weights[1]), atol=0.00051)
    for run, key in solved("kohonen"):
        assert_allclose([key["U1"], key["U2"], key["U3"]], run.weights, atol=0.0051)
    for run, key in solved("vigilance"):
        assert len(run.first_W) == 1 and run.steps[0].founded == (key["verdict"] == "founds")
        assert key["match"] == pytest.approx(run.steps[0].search.overlaps[0] / 2)
    for run, key in solved("stepwise"):
        assert [key["enters"]] == run.selected
        assert key["F"] == pytest.approx(run.history["F"].item(), abs=0.051)


def test_the_keys_on_spectra_are_their_recorded_runs():
    def solved(topic):
        return ((q.setting.solution(), q.key) for q in variants(topic)[:50])

    for run, key in solved("savgol"):
        assert_allclose(key["smoothed"], [step.z for step in run.steps[1:4]], atol=0.0051)
    for run, key in solved("msc"):
        assert_allclose(key["z"], run.steps[0].z, atol=0.0051)
    for run, key in chain(*map(solved, ("mlr", "pcr", "pls"))):
        assert_allclose(key["b"], run.coefficients, atol=0.00051)
        assert key["intercept"] == pytest.approx(run.intercept, abs=0.0051)
    for run, key in solved("kennard_stone"):
        assert [*re.findall("[A-E]", key["pair"]), key["third"], key["fourth"]] == run.selected
    for run, key in solved("simca"):
        assert_allclose(key["totals"], [15.0863 * s.share_of_limit for s in run.steps], atol=0.051)
    for run, key in solved("plsda"):
        assert key["verdict"] == run.model.training.labels[run.steps[0].winner]


@every_topic
def test_no_answer_however_odd_stops_the_marking(topic):
    rng = np.random.default_rng(0)
    odd = [
        None,
        "?",
        0,
        -3,
        1e14,
        1e-9,
        "9**9**9**9",
        [],
        [[]],
        {},
        {1: 2},
        object(),
        True,
        10**400,
    ]
    for question in variants(topic)[:40]:
        answers = dict(question.key)
        for name in rng.choice(list(answers), 2):
            part, junk = question.parts[name], odd[rng.integers(len(odd))]
            one_cell = isinstance(part, Numbers) and rng.random() < 0.7
            cells = [junk, *part.cells(part.right)[1:]]
            answers[name] = cells if one_cell else junk
            if isinstance(part, Merge | Choice) and rng.random() < 0.5:
                answers[name] = "A B"
        assert 0 <= question.mark(answers).score <= 1


def test_ids_tell_concept_questions_and_their_choices_apart():
    questions = [*chain(*QUESTIONS.values())]
    assert len({question["id"] for question in questions}) == len(questions)
    assert all(len(choices(question)) == 1 + len(question["wrong"]) for question in questions)
