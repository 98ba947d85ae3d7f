"""The commands' help, `solve`, and the methods' errors, in the pseudo-language."""

import sys
from importlib.util import find_spec, module_from_spec
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import chemolab as cl
from chemolab.algorithms.linkage import LINKAGES
from chemolab.algorithms.metrics import METRICS
from chemolab.analysis import METHODS, SCALINGS
from chemolab.checks import InputError, listed
from tests.examples import TABLE
from tests.words.pseudo import english_in, visible

PLAIN = TABLE.set_axis(list("ABCDEF")).set_axis(["x", "y", "class"], axis=1)
X = PLAIN[["x", "y"]]
COMMANDS = ["lab", "site", "assign", "grade", "exam", "term", "solve"]
TYPERS = (
    "Usage: Options Arguments Commands COMMAND ARGS default required Show this message and exit "
    "--help TEXT INTEGER PATH root str int float bool list"
)
CODE = [*METHODS, *SCALINGS, *LINKAGES, *METRICS, "csv html", "empty zero skip"]
NEED_MORE = {
    "kmeans",
    "descend",
    "mlr",
    "pcr",
    "pls",
    "msc",
    "savgol",
    "kennard_stone",
    "detect_peaks",
}


@pytest.fixture
def command(pseudo, tmp_path, monkeypatch):
    """The commands are imported afresh, as they are when their language has been chosen."""
    for name in ("chemolab.solve_command", "chemolab.cli"):
        spec = find_spec(name)
        monkeypatch.setitem(sys.modules, name, module := module_from_spec(spec))
        spec.loader.exec_module(module)
    monkeypatch.chdir(tmp_path)
    PLAIN.to_csv("a.csv")
    PLAIN.set_axis(["A-1", "A-2", "B", "B1", "C-1", "C-2"]).to_csv("r.csv")
    X[:1].to_csv("u.csv")
    X.assign(z=[3, 1, 4, 1, 5, 9]).to_csv("s.csv")
    Path("p.csv").write_text("".join(f"{t / 10},{9 / 2 ** (t / 4 - 6) ** 2}\n" for t in range(50)))
    Path("v.csv").write_text("x\n2.5\n90.5\n")
    Path("t.csv").write_text("x,y\n1,2\n2,2\n3,4\n4,5\n5,7\n")
    return lambda line: CliRunner().invoke(module.app, line.split(), catch_exceptions=False)


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_the_help(name, command, monkeypatch):
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 300)  # or long words are cut short
    shown = command(f"{name} --help").output
    flags = [word for word in shown.split() if word.startswith("--")]
    arguments = "folder folders homework submissions method file paper"
    assert "--help" in flags
    assert english_in(shown, TYPERS, COMMANDS, CODE, flags, arguments) == set()


@pytest.mark.parametrize(
    "line",
    [
        *(f"{name} a.csv" for name in sorted(METHODS.keys() - NEED_MORE)),
        *(f"{name} t.csv --target y --unknowns v.csv" for name in ("mlr", "pcr", "pls")),
        "msc s.csv",
        "detect_peaks p.csv",
        "savgol s.csv --window 3",
        "simca a.csv --unknowns u.csv",
        "kennard_stone a.csv --n 3",
        "kmeans a.csv --k 2",
        "descend t.csv --target y --scale autoscale",
        "cluster a.csv --cut 0.25",
        "knn r.csv --unknowns u.csv",
        "pca a.csv --unknowns u.csv --components 1",
        "lda a.csv --out b.csv",
    ],
)
def test_solve(line, command):
    result = command(f"solve {line}")
    assert result.exit_code == 0 and english_in(result.output, CODE, "ascii class column") == set()


def test_an_exam(command):
    said = [command(f"exam final_exam --out z --versions 1 --seed {n}").output for n in (1, 2)]
    said += [visible(path.read_text("utf-8")) for path in Path("z").rglob("*.html")]
    for path in Path("z").rglob("*.docx"):
        document = docx.Document(path)
        said += [
            *document.element.xpath(".//w:t/text()"),
            document.sections[0].footer.paragraphs[0].text,
        ]
    assert len(said) > 100 and english_in(" ".join(said), "keys seed") == set()


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("solve kn a.csv", ""),
        ("solve kmeans a.csv", ""),
        ("solve lda a.csv --k 2", ""),
        ("solve knn a.csv --out a.csv", ""),
        ("solve knn a.csv --out b.x", ""),
        ("solve knn a.csv --out z/b.csv", "No such file or directory"),  # the system's words
        ("solve cluster a.csv --out b.csv", "--cut --groups"),
        ("assign z --roster z --out z", [*Path(__file__).parents[2].glob("exercises/homework/*")]),
    ],
)
def test_a_commands_error(line, code, command):
    result = command(line)
    assert result.exit_code == 1 and english_in(result.output, CODE, code) == set()


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda: cl.cluster(X, "wart"), "wart linkage"),
        (lambda: cl.cluster(X, "ward", "cosine"), ""),
        (lambda: cl.cluster([1, 2, 3]).cut(groups=2), ""),
        (lambda: cl.cluster({"x": [1]}), "dict"),
        (lambda: cl.cluster([[1, 2]]), ""),
        (lambda: cl.cluster([[1, 2], [3]]), ""),
        (lambda: cl.cluster([[1, None], [None, 2]]), ""),
        (lambda: cl.cluster([1, 1e200]), ""),
        (lambda: cl.cluster([["?"] * 7, [{}] * 7]), ""),
        (lambda: cl.distances([[0, 0], [1, 2]], "cosine"), ""),
        (lambda: cl.distances([[1, 1], [1, 2]], "correlation"), ""),
        (lambda: cl.kmeans(X, 0), ""),
        (lambda: cl.kmeans(X, 2, [1, 2, 3]), ""),
        (lambda: cl.kmeans(X, 2, ["A"]), ""),
        (lambda: cl.kmeans(X, 2, z=1), "table start starts seed"),
        (lambda: cl.knn(X, 3), ""),
        (lambda: cl.knn(X, [1, 2]), ""),
        (lambda: cl.knn(PLAIN).predict(X.rename(columns={"x": "z"})), ""),
        (lambda: cl.knn(cl.autoscale(X + 90).table, [*"nnnsss"]).predict(X + 90), ""),
        (lambda: cl.silhouette(X, [None] * 6), ""),
        (lambda: cl.descend(X, pd.Series(range(6), [*"UVWXYZ"])), ""),
        (lambda: cl.lda(PLAIN, priors={"n": 1, "s": "?"}), "priors"),
        (lambda: cl.pca(np.ones((4, 3)).cumsum(axis=0), 2), ""),
        (lambda: cl.pca(X, 0), "components"),
        (lambda: cl.backprop(PLAIN, start=[[1]]), ""),
        (lambda: cl.backprop(PLAIN, output="x"), "logistic"),
        (lambda: cl.cross_validate(cl.knn, PLAIN, folds=9), ""),
        (lambda: cl.cross_validate(cl.knn, PLAIN, k=6), ""),
        (lambda: cl.cross_validate(cl.knn, PLAIN, lambda table: None), ""),
    ],
)
def test_a_methods_error(call, code, pseudo):
    with pytest.raises(InputError) as caught:
        call()
    assert english_in(str(caught.value), CODE, code) == set()


def test_a_list_is_joined_and_cut_short_in_the_language(monkeypatch):
    words = {"{names}, {name}": "{names}/{name}", "{names} and {count:,} more": "{names} +{count}"}
    monkeypatch.setattr("chemolab.translation.catalogue.gettext", words.get)
    assert [listed(names, 3) for names in ("", "a", "abcde")] == ["", "a", "a/b/c +2"]


def test_an_error_does_not_round_what_was_given():
    with pytest.raises(InputError, match=r"not 1\.00001\."):
        cl.art(X, 1.00001)
