import json
import re
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase
from types import SimpleNamespace
from zipfile import ZipFile

import docx
import pytest
from typer.testing import CliRunner

import chemolab as cl
from chemolab import cli
from chemolab.display.paper import Paper, Picture, Section, Step
from chemolab.display.word import as_docx
from chemolab.explain.frame import Formula, Sentence
from chemolab.homework.exam import deal
from chemolab.homework.paper import answered, marks, posed
from chemolab.homework.plan import Item, as_plan
from chemolab.practice.parts import Choice
from tests.words.pseudo import visible

MIXED = """
title = "Final <b>"
[[question]]
topic = "single_linkage"
points = 26
data = [1, 2, 5, 7, 9, 10]
[[question]]
topic = "learning_machine"
points = 10
[[question]]
text = "哪一种有监督？<script>"
choices = ["k-NN", "PCA", "k-means", "Ward"]
answer = "A"
points = 2.5
[[question]]
task = "vote"
points = 10
"""
SMALL = '[[question]]\ntopic = "autoscaling"\npoints = 10\n'


def exam(options="", toml=SMALL):
    Path("final.toml").write_text(toml, "utf-8")
    line = f"exam final.toml --out out {options}".split()
    return CliRunner().invoke(cli.app, line, catch_exceptions=False)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files(folder="out"):
    found = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def tables(name):
    found = docx.Document(name).tables
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in found]


def words(name):
    return "".join(docx.Document(name).element.xpath(".//w:t/text()"))


def edit(name):
    (document := docx.Document(name)).add_paragraph("Good luck!")
    document.save(name)


def test_a_paper_and_its_key_in_word_and_as_pages():
    said = exam("--seed 7", MIXED).output
    assert "could guess" in said and "Question 2 " not in said
    assert re.findall(r"Question (\d) is the same on every paper", said) == ["1", "4"]
    assert "Question 3 differs only in the order" in said
    paper, key = "out/final_A.docx", "out/keys/final_A_key.docx"
    assert tables(paper)[0] == [
        ["Question", "1", "2", "3", "4", "Total"],
        ["Points", "26", "10", "2.5", "10", "48.5"],
        ["Score", "", "", "", "", ""],
    ]
    assert ["G6 = x6", "", "", "", "", ""] in tables(paper)[2]
    assert ["G6 = x6", "9", "8", "5", "3", "1"] in tables(key)[1]  # the lecture's example 3
    for name, shapes in ((paper, "Empty axes for the tree"), (key, "The finished tree")):
        document = docx.Document(name)
        page = Path(name).with_suffix(".html").read_text("utf-8")
        assert "Final <b>" in words(name) and "<script>" in words(name)
        assert "<b>:" not in page and "<script>" not in page and shapes in page
        assert document.element.xpath(".//wp:docPr/@descr") == [shapes]
        assert document.element.xpath(".//m:oMath")
        assert not document.element.xpath(".//w:tr[not(w:trPr/w:cantSplit)]")
        assert round(document.sections[0].page_height.cm, 1) == 29.7
        assert document.sections[0].footer._element.xpath(".//@w:instr") == ["PAGE", "NUMPAGES"]
    for text in (words(paper), visible(Path("out/final_A.html").read_text("utf-8"))):
        assert "Student no." in text and not re.search("G7|Seed|return", text)
    letters = []
    for version in "AB":
        (letter,) = re.findall(r"([A-D])\. k-NN", words(f"out/final_{version}.docx"))
        assert re.findall(r"([A-D])\. k-NN", words(f"out/keys/final_{version}_key.docx")) == [
            letter
        ]
        letters.append(letter)
    assert letters[0] != letters[1]


def test_the_seed_is_secret_and_gives_the_same_bytes_again(monkeypatch):
    said, first = exam("--language zh").output, files()
    (seed,) = {*re.findall(r"\b\d{12}\b", said)}
    assert "学号" in words("out/final_A.docx") and seed in words("out/keys/final_A_key.docx")
    with ZipFile("out/final_A.docx") as parts:
        assert not any(seed.encode() in parts.read(name) for name in parts.namelist())
    assert tables("out/final_A.docx") != tables("out/final_B.docx")
    assert exam().output == said and files() == first  # the folder keeps its seed and language

    Path("out").rename("first")
    assert seed not in exam().output
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert "它们替换了" in exam(f"--seed {seed} --language zh").output
    assert files() == first


def test_an_edited_paper_is_never_lost_nor_left_with_another_papers_key():
    exam("--seed 1")
    edit("out/final_B.docx")
    before = files()
    for options, toml in (("--seed 2", SMALL), ("", SMALL * 2), ("--versions 1", SMALL)):
        result = exam(options, toml)
        assert result.exit_code == 1 and "would be lost: final_B.docx." in result.output
        assert files() == before
    assert "Left as you edited them: final_B.docx." in exam("--versions 3").output
    assert all(files()[name] == before[name] for name in before if "json" not in name)
    assert "final_C.docx" in files()
    exam()
    assert files() == before

    Path("out/keys/final.json").write_text("{")
    assert "is damaged" in exam().output
    Path("out/keys/final.json").unlink()
    assert "Nothing was written" in exam().output


@pytest.mark.parametrize("option", ["--versions 0", "--versions 27", "--seed -1"])
def test_a_bad_option_is_named(option):
    result = exam(option)
    assert result.exit_code == 1 and option.split()[0] in result.output and not Path("out").exists()


def test_adding_a_question_leaves_the_others_numbers():
    def problems(*topics):
        plan = as_plan({"title": "", "question": [{"topic": t, "points": 1} for t in topics]})
        return [[json.dumps(q.problem) for _, q in paper] for paper in deal(plan, 5, "AB").values()]

    few, more = problems("knn", "knn"), problems("ward", "knn", "knn")
    assert few == [paper[1:] for paper in more] and len({*few[0], *few[1]}) == 4


def asked(question):
    """All that a paper shows, but for what the question gives."""
    pieces = posed(Item(1, question.topic, 10, question.problem), question, "", True).pieces
    return [
        replace(p, options=sorted(o[3:] for o in p.options)) if isinstance(p, Step) else p
        for p in pieces[len(question.setting.blocks) :]
    ]


@pytest.mark.parametrize("topic", cl.exercise_topics())
def test_on_every_topic_a_paper_shows_no_answer_and_the_keys_points_are_the_markers(topic):
    questions = [cl.exercise(topic, seed) for seed in range(4)]
    papers = [repr(asked(question)) for question in questions]
    if topic == "threshold":  # whose prompts give the thresholds
        papers = [re.sub(r"threshold of [\d.]+", "", paper) for paper in papers]
    assert len({*papers}) == 1 and "mark='new'" not in papers[0]
    assert len({repr([p.right for p in q.parts.values()]) for q in questions}) > 1 or all(
        isinstance(part, Choice) for part in questions[0].parts.values()
    )

    question, so_far, answers = questions[0], 0, {}
    for name, points in marks(question, 17.5).items():
        answers[name], so_far = question.key[name], so_far + points
        assert so_far == pytest.approx(17.5 * question.mark(answers).score, abs=0.00501)
    assert so_far == pytest.approx(17.5)
    steps = [
        p for p in answered(Item(1, topic, 17.5), question, True).pieces if isinstance(p, Step)
    ]
    for part in (part for part in question.parts.values() if isinstance(part, Choice)):
        (step,) = (step for step in steps if step.prompt == part.prompt)
        assert step.answer[0] in ascii_uppercase and part.read(step.answer[0]) == [part.right]


def test_a_paper_does_not_tell_how_many_steps_there_are():
    def papers(topic, *data, **settings):
        questions = [cl.exercise(topic, data=each, **settings) for each in data]
        assert len({len(question.parts) for question in questions}) == len(data)
        return [asked(question) for question in questions]

    one, other, third = papers("single_linkage", [1, 2, 3, 4], [1, 2, 5, 6], [10, 20, 40, 80])
    assert one == other == third and any(isinstance(piece, Picture) for piece in one)
    one, other = papers("learning_machine", [1, -1], [2, 0], classes=[1, 2], start=[0, 0])
    assert one == other


@pytest.mark.parametrize(
    ("text", "equations"),
    [
        ("Start from α₁ = (−1, 2.5), with η = 0.5.", ["α1=(−1,2.5)", "η=0.5"]),
        ("取 k = 2，做一轮", ["k=2"]),
        ("pH = 7, x = 1/2, y = 3 + n, c = 1,000 and $x = 2$ \x0b\\frac", []),
    ],
)
def test_only_a_symbol_with_its_value_becomes_an_equation(text, equations):
    Path("a.docx").write_bytes(as_docx(Paper("", "", [Section("", "", [Sentence(text)])])))
    found = docx.Document("a.docx").element.xpath(".//m:oMath")
    assert ["".join(each.itertext()) for each in found] == equations


def test_a_key_does_not_repeat_a_formula_that_its_question_states():
    question = cl.exercise("pid", 1)
    key = answered(SimpleNamespace(number=1, title="", points=1), question, for_exam=True)
    formulas = [piece for piece in key.pieces if isinstance(piece, Formula)]
    assert formulas and len({*formulas}) == len(formulas)


def test_a_frame_stays_with_its_question_and_one_number_takes_one_line():
    exam("--seed 7")
    body = docx.Document("out/final_A.docx").element
    (frame,) = body.xpath(".//w:tbl[starts-with(., 'Your working')]")
    gap = frame.getprevious()
    before = [gap, *gap.getprevious().xpath("w:tr[last()]/w:tc/w:p")]
    assert len(before) == 6 and all(paragraph.pPr.keepNext_val for paragraph in before)
    assert "What is the mean?\u2003mean\xa0=\xa0___" in words("out/final_A.docx")
    assert re.search(r"mean\xa0=\xa0\d+", words("out/keys/final_A_key.docx"))
