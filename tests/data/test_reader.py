"""Each way of saving a table gives the clean file's table, or names what is in doubt."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from xlsxwriter import Workbook

import chemolab as cl
from chemolab.data import FILES, FOLDER, cells

CLEAN = "sample,class,Ca,Mg\n01,north,11.5,2\nNA,南方,25.25,-3\nW 3,north,1204.5,0.5\n"
TABLE = pd.DataFrame(
    {"class": ["north", "南方", "north"], "Ca": [11.5, 25.25, 1204.5], "Mg": [2, -3, 0.5]},
    pd.Index(["01", "NA", "W 3"], name="sample"),
)
ROWS = [["sample", *TABLE], *map(list, TABLE.itertuples())]
AXIS = [400 + 2.5 * k for k in range(24)]
SPECTRA = pd.DataFrame(
    np.arange(48).reshape(2, 24) % 7 / 4, pd.Index(["a", "b"], name="sample"), AXIS
)


def same(table, expected):
    assert_frame_equal(
        table, expected, check_column_type=False, check_index_type=False, check_dtype=False
    )


def workbook(path, corner=(0, 0), **sheets):
    with Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(corner[0] + i, corner[1], row)
    return path


def export(spectrum, decimal="."):
    points = "".join(f"{x}\t{y}\n" for x, y in spectrum.items()).replace(".", decimal)
    return f"TITLE\t\nDATE\t10/01/25\nNPOINTS\t24\nFIRSTX\t400\nXYDATA\n{points}"


@pytest.mark.parametrize("name", FILES)
def test_the_shipped_files_as_pandas_reads_them(name):
    same(cl.read_table(FOLDER / FILES[name]), cl.dataset(name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, end):
    (path := tmp_path / "t.csv").write_bytes(
        CLEAN.replace("class", "类别").replace("\n", end).encode(encoding)
    )
    same(cl.read_table(path), TABLE)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1204", "1.204"),
        CLEAN.replace("1204.5", '"1,204.5"').replace("-3", "−3").replace("11.5", "１１.５"),
        CLEAN.replace(",", " ,  ").replace("\n", "\n\n"),
        CLEAN.replace(",", ",,").replace("\n", ",\n,,,\n"),
        CLEAN.replace("sample,class", "样品编号,Class"),
        CLEAN.replace("sample,class", ",Group"),
        CLEAN.replace("Mg\n", "Mg\n,,mg/L,[%]\n"),
        CLEAN.replace("Mg\n", "Mg,Remarks\n").replace(",2\n", ",2,cloudy\n"),
        CLEAN.replace("W 3", "sample,class,Ca,Mg\nW 3"),
        "Table 1. Waters of 2027\nOperator,Li\nRuns,3\n\n" + CLEAN + "\n* measured by ICP-OES\n",
        "No.,Name,class,Ca,Mg\n1,01,north,11.5,2\n2,NA,南方,25.25,-3\n3,W 3,north,1204.5,0.5",
        TABLE.T.to_csv(),
    ],
    ids=range(14),
)
def test_ways_of_saving_one_table(text):
    same(cl.read_table(text), TABLE)


@pytest.mark.parametrize("between", [" ", "\t", ",", ";"])
def test_the_header_of_rs_write_table(between):
    text = (
        '"class"|"Ca"|"Mg"\n"01"|"north"|11.5|2\n"NA"|"南方"|25.25|-3\n"W 3"|"north"|1204.5|0.5\n'
    )
    same(cl.read_table(text.replace("|", between)), TABLE)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Ca Mg\n1 1.5 2\n2 3 4\n", {"Ca": {"1": 1.5, "2": 3}, "Mg": {"1": 2, "2": 4}}),
        ('"pH"\n"a" 7.1\n"b" 6.9\n', {"pH": {"a": 7.1, "b": 6.9}}),
        (
            '"254" "280"\n"a" 0.1 0.2\n"b" 0.3 0.4\n',
            {254: {"a": 0.1, "b": 0.3}, 280: {"a": 0.2, "b": 0.4}},
        ),
        ("Two waters\nWell Ca Mg\na 1 2\nb 3 4", {"Ca": {"a": 1, "b": 3}, "Mg": {"a": 2, "b": 4}}),
        ("Well\tCa\na\t1\t\nb\t3\t\n", {"Ca": {"a": 1, "b": 3}}),
    ],
)
def test_a_first_row_that_is_one_cell_short(text, columns):
    assert cl.read_table(text).to_dict() == columns


def test_a_short_utf_8_file_with_symbols_and_accents(tmp_path):
    (path := tmp_path / "t.csv").write_text("sample,δ13C,Säure\nØl,1,2\n五粮液,3,4", "utf-8")
    assert cl.read_table(path).to_dict()["δ13C"] == {"Øl": 1, "五粮液": 3}


def test_a_workbook_that_does_not_start_at_a1(tmp_path):
    rows = [["Waters"], [], *ROWS]
    same(cl.read_table(workbook(tmp_path / "t.xlsx", (3, 2), notes=[["hello"]], data=rows)), TABLE)
    both = workbook(tmp_path / "t.xlsx", may=[["Ca"], [1.5], [2.5]], june=ROWS)
    with pytest.raises(cl.InputError, match=r"(?s)sheet=.may.*sheet=.june"):
        cl.read_table(both)
    same(cl.read_table(both, sheet="June"), TABLE)


def test_tables_without_headings_or_names():
    assert cl.read_table("1.5 2\n3.5   4\n1.5 7").to_numpy().tolist() == [
        [1.5, 2],
        [3.5, 4],
        [1.5, 7],
    ]
    assert cl.read_table("A\t1\t2\nB\t3\t4").to_dict() == {
        "v1": {"A": 1, "B": 3},
        "v2": {"A": 2, "B": 4},
    }
    assert cl.read_table("x\n1\n2\n5\n7")["x"].tolist() == [1, 2, 5, 7]


@pytest.mark.parametrize(
    ("text", "message", "options", "first_row"),
    [
        ("id;x\na;1,234\nb;2", "What does 1,234 mean", {"decimal": ","}, [1.234]),
        ("id;x\na;1,234\nb;2", "decimal='.'", {"decimal": "."}, [1234]),
        ("jar,x\n7,1.5\n9,2.5", "names='jar'", {"names": "jar"}, [1.5]),
        ("Ca,x\n7,1.5\n9,2.5", "names='none'", {"names": "none"}, [7, 1.5]),
        ("id,farm,x\na,p,1\nb,q,2", "classes='farm'", {"classes": "Farm"}, ["p", 1]),
        ("id,farm,x\na,p,1\nb,q,2", r"ignore=\['farm'\]", {"ignore": "farm"}, [1]),
        ("id,x,y\na,1,2\nb,3,4\nMean,2,3", r"ignore=\['Mean'\]", {"last_row": 3}, [1, 2]),
        ("id,x,y\na,1,2\nb,3,4\n\nid,t,u\na,5,6", "header=5", {"header": 5}, [5, 6]),
        (
            "id,Year,400,402,404\na,2001,1,2,3\nb,2002,4,5,6",
            "ignore=",
            {"ignore": ["Year"]},
            [1, 2, 3],
        ),
        (
            "id,x,y\na,<0.05,2\nb,3,4",
            "(?s)x of a is <0.05.*below='half'",
            {"below": "half"},
            [0.025, 2],
        ),
        ("Wine,254,280,320\nA,.1,.2,.3\nB,.2,.1,.5", "header=1", {"header": 1}, [0.1, 0.2, 0.3]),
        ("id;x\na;1.234\nb;980", "What does 1.234 mean", {"decimal": ","}, [1234]),
        ("7,1\n6,9\n7,4", "one column, with decimal commas", {"decimal": ","}, [7.1]),
        ("Bottle,x\n1,1.5\n1,2.5\n2,3", "names='Bottle'", {"names": "Bottle"}, [1.5]),
        ("样品,瓶号,x\n甲,230105,1.5\n乙,230101,2", "ignore=", {"ignore": "瓶号"}, [1.5]),
        (
            "Site,Tube,x\na,101,1.5\nb,102,2",
            "whole numbers under “Tube”",
            {"ignore": []},
            [101, 1.5],
        ),
        ("Element,a,b,Mean\nCa,1,3,2\nMg,3,5,4", "Is Mean a sample", {"ignore": "Mean"}, [1, 3]),
        ("id,x,y\na,n.d.,2\nb,3,4", "x of a is n.d.", {"missing": "drop_samples"}, [3, 4]),
        ("id,x,y\na,1,2\nb,,4", "x of b is empty", {"missing": "drop_variables"}, [2]),
    ],
)
def test_a_doubt_is_named_with_the_option_that_settles_it(text, message, options, first_row):
    with pytest.raises(cl.InputError, match=message):
        cl.read_table(text)
    assert cl.read_table(text, **options).iloc[0].tolist() == first_row


def test_no_row_is_dropped_wherever_its_gaps_are():
    rng = np.random.default_rng(0)
    for _ in range(200):
        X = (rng.integers(10, 99, (6, 3)) / 4).astype(object)
        row, count = rng.integers(6), rng.integers(1, 4)
        X[row, rng.permutation(3)[:count]] = rng.choice(["", "n.d.", "<1", "未检出"])
        text = pd.DataFrame(X, list("abcdef"), list("xyz")).to_csv()
        with pytest.raises(cl.InputError, match=f"of {'abcdef'[row]} is"):
            cl.read_table(text)
        table = cl.read_table(text, missing="keep")
        assert table.shape == (6, 3) and table.isna().sum(axis=1).tolist()[row] == count


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,x,y\na,1,2\nb,3 ppm,4\nc,5,6", "x of b is 3 ppm"),
        ("id,x,y\na,1,2\nb,3,4\nc,1O,6", "x of c is 1O"),
        ("id;x\na;1.5\nb;2,5\nc;1,250", "What does 1,250 mean"),
        ("id,x,y\na,1,2\nb,3,5,4\nc,5,6", "column D, under no heading"),
        ("Water,pH\na,7,1\nb,6,9", "decimal commas have split"),
        ("id,x,x\na,1,2\nb,3,4", "A heading comes again"),
        ("a,,b,\nWavelength,A,Wavelength,A\n1,2,3,4\n2,3,4,5\n3,4,5,6", "its own axis"),
        ("hello\nworld", "No plain numbers"),
        ("Sample,x,y\na,1.2*,3.1*\nb,2.2,4\nc,3.1,5", "x of a is 1.2"),
        ("Well,x,y\na,high,high\nb,2.2,4\nc,3.1,5", "x of a is high"),
        ("Sample,x,y\na,1.2,3\nb,2.2,4\nc,1,1\n\nd,lost,lost", "x of d is lost"),
        ("Sample,x,y\na,1.2,3\nb,2.2,4\n,1.7,3.5", "Is row 4 a sample"),
    ],
)
def test_faults(text, message):
    with pytest.raises(cl.InputError, match=message):
        cl.read_table(text)


@pytest.mark.parametrize(
    "text",
    [
        "元素,01,2,3\nCa,1.5,2,3\nMg,3,4,5",
        "Element,Unit,01,2,3\nCa,mg/L,1.5,2,3\nMg,mg/L,3,4,5",
        "序号,检测项目,01,2,3\n1,Ca,1.5,2,3\n2,Mg,3,4,5",
        "Sample,01,2,3\nClass,red,red,white\nCa,1.5,2,3\nMg,3,4,5",
    ],
)
def test_samples_in_columns(text):
    table = cl.read_table(text).drop(columns="class", errors="ignore")
    assert table.T.to_dict("list") == {"01": [1.5, 3], "2": [2, 4], "3": [3, 5]}


def test_a_first_sample_whose_words_could_be_headings():
    table = cl.read_table("Well,Type,Ca,Mg\nA,No,1.5,2\nB,Yes,2,3")
    assert table["class"].to_dict() == {"A": "No", "B": "Yes"}
    assert list(cl.read_table("Analyte,A,B\nNO,1.5,2\nCO,2,3")) == ["NO", "CO"]


def test_a_class_row_and_one_column_of_decimal_commas():
    table = cl.read_table("Element,A,B,C\nClass,red,white,rose\nCa,1,2,5\nMg,2,1,7")
    assert table["class"].to_dict() == {"A": "red", "B": "white", "C": "rose"}
    assert cl.read_table("pH\n7,1\n6,9\n7")["pH"].tolist() == [7.1, 6.9, 7]


def test_spectra_in_rows_and_in_columns():
    described = SPECTRA.copy()
    described.insert(0, "Year", [2001, 2002])
    described.insert(0, "Instrument", "NIR 6500")
    same(table := cl.read_table(described.to_csv()), SPECTRA)
    assert "Left out: Instrument, Year" in table.attrs["notes"]
    turned = SPECTRA.T.to_csv(index_label="波长 (nm)", sep=";", decimal=",")
    same(cl.read_table(turned), SPECTRA.rename_axis(columns="波长 (nm)"))
    with pytest.raises(cl.InputError, match="samples='columns'"):
        cl.read_table(text := SPECTRA.T.to_csv(index_label="x"))
    same(cl.read_table(text, samples="columns"), SPECTRA)
    headers = "Sample No.,1,2\nBatch,5,5\nWavenumber,tea,tea\n"
    table = cl.read_table(headers + SPECTRA.T.to_csv(header=False))
    assert table["class"].to_dict() == {"1": "tea", "2": "tea"} and table.shape == (2, 25)


def test_a_folder_of_exports(tmp_path):
    (tmp_path / "a.txt").write_text(export(SPECTRA.loc["a"]))
    (tmp_path / "b.dat").write_text(export(SPECTRA.loc["b"][::-1], ","))
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    same(cl.read_table(tmp_path), SPECTRA)
    same(cl.read_table(tmp_path / "a.txt"), SPECTRA[:1])
    (tmp_path / "fake").mkdir()
    (tmp_path / "fake/c.txt").write_text(export(pd.Series(AXIS, np.add(AXIS, 1))))
    with pytest.raises(cl.InputError, match=r"(?s)c has 24 from 401.*interpolate=True"):
        cl.read_table(tmp_path)
    table = cl.read_table(tmp_path, interpolate=True)
    assert table.loc["c"].tolist() == ["fake", *(x - 1 for x in AXIS[1:])]
    (tmp_path / "notes.txt").write_text("Measured on Monday")
    with pytest.raises(cl.InputError, match=r"notes\.txt"):
        cl.read_table(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C,D\nA,0,2,6,10\nB,2,0,5,9\nC,6,5,0,4\nD,10,9,4,0",
        "Distances\n,A,B,C,D\nA,0\nB,2,0\nC,6,5,0\nD,10,9,4,0",
        ",A,B,C,D\nA,-,2,6,10\nB,,-,5,9\nC,,,-,4\nD,,,,-",
        ",A,B,C\nB,2\nC,6,5\nD,10,9,4",
        ",B,C,D\nA,2,6,10\nB,,5,9\nC,,,4",
        "A\t0\nB\t2\t0\nC\t6\t5\t0\nD\t10\t9\t4\t0",
        "2\n6,5\n10,9,4",
    ],
)
def test_a_table_of_distances(text):
    assert [m.height for m in cl.cluster(distances=cl.read_table(text)).merges] == [2, 4, 5]


def test_size_limits(tmp_path):
    with (path := tmp_path / "big.csv").open("wb") as file:
        file.truncate(cells.LARGEST_FILE + 1)
    with pytest.raises(cl.InputError, match="larger than 20 MB"):
        cl.read_table(path)
    with pytest.raises(cl.InputError, match="5,000,000 cells"):
        cl.read_table("," * 5_000 + "\n1" * 1_001, delimiter=",")
