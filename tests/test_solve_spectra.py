"""The project: a spreadsheet of spectra with an assay, and unknowns, become a report."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import savgol_filter
from sklearn.cross_decomposition import PLSRegression

import chemolab as cl
from tests.homework.classroom import command, refusal

MEATS, FAT = cl.dataset("meats"), cl.dataset("meat_contents")["fat"]


@pytest.fixture
def solve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    MEATS[:60].assign(Fat=FAT).to_excel("known.xlsx")
    new = MEATS.loc[["M173", "M175"]].rename(index={"M175": "spoilt"})
    new.iloc[1] += 0.2 * np.exp(-(((np.arange(100) - 70) / 3) ** 2))
    new.to_csv("new.csv")
    return lambda line: command("solve", *line.split())


def test_the_report_has_the_preparation_the_components_the_error_and_the_predictions(
    solve, tmp_path
):
    said = solve("pls known.xlsx --target Fat --scaling snv --unknowns new.csv --out r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    for text in (said.output, page):
        assert "prepared by snv" in text and "chose afresh within each fold" in text
        assert "its RMSE on the 60 known samples" in text and "not to be trusted: spoilt." in text
    assert "Predicting Fat for M173" in page
    assert ">T²</th>" in page and "Q how much of it they leave unexplained" in page


def test_a_chain_of_scalings_takes_its_own_options(solve):
    how = "--scaling savgol,snv --window 7 --derivative 1 --components 4"
    solve(f"pls known.xlsx --target Fat {how} --unknowns new.csv --out r.csv")
    found = pd.read_csv("r.csv", index_col=0)
    D = savgol_filter(pd.concat([MEATS[:60], MEATS.loc[["M173"]]]), 7, 2, 1)
    Z = (D - D.mean(axis=1, keepdims=True)) / D.std(axis=1, ddof=1, keepdims=True)
    theirs = PLSRegression(4, scale=False).fit(Z[:60], FAT[:60]).predict(Z[60:])
    assert found["predicted"]["M173"] == pytest.approx(theirs.item())
    assert [*found["unlike"]] == [False, True]
    assert "no option --window" in refusal(solve("pls known.xlsx --target Fat --window 7"))
    assert "--components 5" in refusal(solve("mlr known.xlsx --target Fat"))
    assert "needs --target" in refusal(solve("pls new.csv"))


def test_replicates_stay_together_while_components_are_chosen(solve):
    """Twins of noise: apart, each would predict the other."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(15, 40)).repeat(2, axis=0), rng.normal(size=15).repeat(2)
    table = pd.DataFrame(X + 0.01 * rng.normal(size=X.shape)).add_prefix("v").assign(y=y)
    table.rename(index=lambda i: f"S{i // 2}-{i % 2 + 1}").to_csv("twins.csv", index_label="sample")
    together, apart = (
        solve(f"pls twins.csv --target y {more}").output for more in ("", "--replicates none")
    )
    rmsecv = [float(re.search(r"RMSECV = (\S+)", said)[1]) for said in (together, apart)]
    expected = cl.pls(table, "y", groups=np.arange(30) // 2).rmsecv
    assert rmsecv[0] == pytest.approx(expected, rel=1e-3) and rmsecv[1] < rmsecv[0] / 5


def test_one_class_is_enough_for_simca_and_a_choice_of_samples_is_a_list(solve):
    MEATS[:60].to_csv("spectra.csv")
    solve("simca spectra.csv --components 4 --unknowns new.csv --out r.csv")
    assert [*pd.read_csv("r.csv")["known"]] == [True, False]
    solve("kennard-stone spectra.csv -n 5 --out r.csv")
    assert [*pd.read_csv("r.csv")["sample"]] == cl.kennard_stone(MEATS[:60], 5).selected


def test_a_network_is_not_believed_on_a_strange_spectrum_and_its_answers_come_first(solve):
    new = MEATS.loc[["M003", "M004", "M005", "M006"]].copy()
    new.iloc[3] = new.iloc[3].to_numpy()[::-1]
    new.to_csv("odd.csv")
    asked = "convnet known.xlsx --target Fat --epochs 5 --unknowns odd.csv --out r.html"
    assert "not to be trusted: M006." in solve(asked).output
    page = Path("r.html").read_text("utf-8")
    assert page.index("The result") < page.index("The steps")
    assert "<details><summary>M006 through" in page


def test_of_two_unknowns_with_one_name_only_the_strange_one_is_marked(solve):
    pd.read_csv("new.csv").assign(sample="twin").to_csv("twins.csv", index=False)
    solve("descend known.xlsx --target Fat --scaling snv --unknowns twins.csv --out r.csv")
    assert [*pd.read_csv("r.csv")["unlike"]] == [False, True]


def test_the_heading_of_a_column_of_times_names_the_axis(solve):
    rows = "".join(f"{t / 10};{np.exp(-(((t - 30) / 4) ** 2)):.3f}\n" for t in range(60))
    Path("run.csv").write_text(f"Retention time (min);signal\n{rows}")
    said = solve("detect_peaks run.csv --out r.html").output
    assert "The axis is under “Retention time (min)”" in said and "names are under" not in said
    assert ">Retention time (min)</text>" in Path("r.html").read_text("utf-8")
