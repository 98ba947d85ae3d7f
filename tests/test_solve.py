import re
import shlex
from datetime import datetime
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import chemolab as cl
from chemolab.analysis import METHODS
from chemolab.display.explore.own_data import EXAMPLE
from tests.homework.classroom import command, refusal


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, wine):
    monkeypatch.chdir(tmp_path)
    wine[:130:5].to_csv("known.csv", sep=";", decimal=",")
    wine[2:130:5].drop(columns="class").iloc[:, ::-1].to_csv("new.csv")
    Path("six.csv").write_text("x\n1\n2\n5\n7\n9\n10\n")


def test_the_manuals_commands(wine):
    page = (Path(__file__).parents[1] / "docs/own_data.md").read_text("utf-8")
    for line in re.findall(r"(?m)^chemolab (.*)", page):
        assert command(*shlex.split(line)).exit_code == 0
    report = Path("report.html").read_text("utf-8")
    assert "Samples: 26. Variables: 13" in report and "adjusted Rand index" in report
    assert not re.search(r'(src|href)="http', report)
    X, y = wine.drop(columns="class"), wine["class"]
    theirs = make_pipeline(StandardScaler(), KNeighborsClassifier(3)).fit(X[:130:5], y[:130:5])
    assert pd.read_csv("answers.csv")["predicted"].tolist() == list(theirs.predict(X[2:130:5]))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_in_every_form(method):
    options = {
        "kmeans": ["--k", 2],
        "cluster": ["--groups", 2],
        "convnet": ["--epochs", 20],
        "kennard_stone": ["--n", 26],
        **{name: ["--target", "ash"] for name in ("descend", "mlr", "pcr", "pls")},
    }.get(method, [])
    solve = ["solve", method, "known.csv", "--scaling", "range_scale", *options]
    assert "What was read" in command(*solve).output
    for out in ("out.html", "out.csv"):
        assert command(*solve, "--out", out).exit_code == 0
    assert len(pd.read_csv("out.csv")) == 26 or method == "detect_peaks"  # a row for each peak


def test_the_lectures_example_3():
    printed = command("solve", "cluster", "six.csv", "--cut", 2.5, "--out", "groups.csv")
    assert pd.read_csv("groups.csv")["group"].tolist() == [1, 1, 2, 2, 2, 2], printed.output
    assert "D(7,3) = min{4, 3} = 3" in command("solve", "cluster", "six.csv").output


def test_the_accuracy_is_cross_validated_with_the_scaling_inside(wine):
    wine.to_csv("all.csv")
    assert "170 / 178" in command("solve", "knn", "all.csv", "--scaling", "autoscale").output
    raw = command("solve", "knn", "all.csv").output
    assert "137 / 178" in raw and "proline has over 90%" in raw


def test_unknowns_need_not_share_the_known_files_names():
    Path("k.csv").write_text("Bottle,class,Ca,Mg\n1,a,1,2\n2,a,2,2\n3,b,8,9\n4,b,9,9")
    for text in ("Ca,Mg\n1,3\n8,7", "Sample,Mg,Ca\nu,3,1\nv,7,8"):
        Path("u.csv").write_text(text)
        command(
            "solve", "knn", "k.csv", "--names", "Bottle", "--unknowns", "u.csv", "--out", "p.csv"
        )
        assert pd.read_csv("p.csv")["predicted"].tolist() == ["a", "b"]
        Path("p.csv").unlink()


def test_names_stay_text(odd_names):
    odd_names.rename(index={"茅台": "=1+1"}).to_csv("odd.csv")
    for out in ("out.html", "out.csv"):
        command("solve", "kmeans", "odd.csv", "--k", 2, "--out", out)
    assert not re.search("<i>x|<b>a", Path("out.html").read_text("utf-8"))
    assert Path("out.csv").read_text("utf-8").startswith("\ufeffsample,group\n'=1+1,1\nα-蒎烯")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("clutser six.csv", "Did you mean 'cluster'"),
        ("cluster lost.csv", "There is no file lost.csv"),
        ("cluster six.csv --spread 2", "has no option --spread"),
        ("cluster six.csv --out g.csv", "--cut 2.5, or --groups 3"),
        ("cluster six.csv --groups 3", "never has 3 groups"),
        ("cluster six.csv --cut 1 --out six.csv", "holds your measurements"),
        ("cluster six.csv --out r.pdf", ".html or .csv"),
        ("cluster six.csv --out no/r.html", "No such file"),
        ("kmeans six.csv", "needs --k"),
        ("knn six.csv", "known class"),
        ("knn known.csv --unknowns six.csv", "same variables"),
        ("pca known.csv --classes farm", "There is no column “farm”"),
    ],
)
def test_a_mistake_is_one_line(line, message):
    assert message in refusal(command("solve", *line.split()))


def test_the_explorer_reads_what_was_changed_last_and_its_code_runs():
    explorer = cl.explore.own_data()
    summary, stage = explorer.view.children
    assert "Samples: 5" in summary.value
    upload = {"name": "known.csv", "content": memoryview(Path("known.csv").read_bytes())}
    explorer.dials["file"].value = [
        upload | {"type": "", "size": 0, "last_modified": datetime.now()}
    ]
    explorer.dials["method"].value, explorer.dials["scaling"].value = "kmeans", "autoscale"
    first, second = (
        re.search("<pre>(.*)</pre>", summary.value, re.DOTALL)[1].replace("&#39;", "'").splitlines()
    )
    exec(first, names := {"cl": cl})
    assert eval(second, names).reel["frames"] == stage.children[0].reel["frames"]
    explorer.dials["text"].value = "jar\tx\n7\t1.5\n8\t2\n9\t4"
    assert "“jar”" in explorer.message.value
    explorer.dials["names"].value = "jar"
    assert "Samples: 3" in summary.value
    explorer.dials["names"].value = ""
    for _ in range(2):  # the same two tables again
        explorer.dials["file"].value = [
            upload | {"type": "", "size": 0, "last_modified": datetime.now()}
        ]
        assert "Samples: 26" in summary.value
        explorer.dials["text"].value = EXAMPLE
        assert "Samples: 5" in summary.value


@pytest.mark.parametrize("method", ["knn", "lda", "pca"])
def test_the_explorer_steps_through_each_unknown(wine, method):
    table = wine[::4].assign(**{"class": ["?", None, *wine["class"][8::4]]})
    explorer = cl.explore.own_data(table.to_csv())
    summary, stage = explorer.view.children
    for dial, value in {"scaling": "autoscale", "components": 3, "method": method}.items():
        explorer.dials[dial].value = value
    assert ("A sample passes" if method == "pca" else "of the 43 known samples") in summary.value
    Path("pasted.txt").write_text(table.to_csv())
    for row, name in enumerate(["W001", "W005"]):
        explorer.dials["unknown"].value = row
        *lines, last = unescape(re.search("<pre>(.*)</pre>", summary.value, re.S)[1]).splitlines()
        exec("\n".join(lines), names := {"cl": cl})
        frames = stage.children[0].reel["frames"]
        assert name in frames[0] and eval(last, names).reel["frames"][1:] == frames[1:]


@pytest.mark.parametrize("codes", [False, True], ids=["words", "numbers"])
def test_rows_without_a_class_are_unknowns(wine, codes):
    table = wine[::3].astype({"class": object})
    table["class"] = table["class"].str[-1] if codes else table["class"]
    true = table["class"].iloc[[0, 30, 59]].tolist()
    table.iloc[[0, 30, 59], 0] = ["?", "", "？"]
    table.to_csv("some.csv")
    solve = ["solve", "lda", "some.csv", "--unknowns", "new.csv"]
    assert "of the 57 known samples" in command(*solve, "--out", "p.csv").output
    assert pd.read_csv("p.csv", dtype=str)["predicted"].tolist()[:3] == true
    assert command(*solve).output.count("by linear discriminant analysis") == 3 + 26


def test_spectra_by_lda_and_a_verdict_on_each_unknown():
    spectra = cl.dataset("oregano").drop(["Drg12", "Drg13"])
    spectra = spectra[spectra["class"].isin(["oregano", "not_oregano"])]
    spectra.to_csv("all.csv")
    assert "--components 5" in refusal(command("solve", "lda", "all.csv"))
    by_jar = command("solve", "lda", "all.csv", "--components", 3).output
    assert "80 of the 110 known" in by_jar and "form 15 groups" in by_jar  # as in lesson 10

    is_known = spectra.index.str[:3].isin(["Bio", "Drg", "Gad", "Spn"])
    spectra.assign(**{"class": spectra["class"].where(is_known, "?")}).to_csv("some.csv")
    assert "--components 3" in command("solve", "pca", "some.csv", "--out", "v.csv").output
    command("solve", "pca", "some.csv", "--components", 3, "--out", "v.csv")
    passes = pd.read_csv("v.csv", index_col=0)["verdict"] == "passes"
    assert "only 4 batches" in command("solve", "pca", "some.csv", "--components", 3).output
    assert passes.to_dict() == (spectra["class"][~is_known] == "oregano").to_dict()


def test_a_property_is_validated_and_predicted_for_the_unknowns():
    x = np.arange(12.0) % 5 + np.arange(12) / 4
    table = pd.DataFrame({"A": x, "Fat": 2 * x + 1}, [f"m{i}x" for i in range(12)]).astype(object)
    table.iloc[[3, 7], 1] = ["?", ""]
    table.to_csv("meat.csv")
    solve = ["solve", "descend", "meat.csv", "--scale", "autoscale", "--target", "fat"]
    assert "RMSE on the 10 known samples" in command(*solve, "--out", "fat.csv").output
    assert pd.read_csv("fat.csv")["predicted"].tolist() == pytest.approx(2 * x[[3, 7]] + 1, 1e-3)
    assert "needs --target" in command("solve", "descend", "six.csv").output
    assert "no option --target" in command("solve", "knn", *solve[2:]).output
    box = cl.explore.own_data(table.to_csv())
    for dial, value in {"target": "Fat", "scaling": "autoscale", "method": "backprop"}.items():
        box.dials[dial].value = value
    assert "RMSE" in box.view.children[0].value and len(box.dials["unknown"].options) == 2
