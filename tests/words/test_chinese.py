"""The Chinese edition. nbval runs its notebooks, and browser/ looks at its pages."""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

import nbformat
import pandas as pd
import pytest

import chemolab as cl
from chemolab import translation
from chemolab.choosing import system_language
from chemolab.edition.copies import copy_edition
from chemolab.homework.key import read_key
from chemolab.practice.parts import Choice
from chemolab.practice.topic import TOPICS
from chemolab.translation import LOCALE, speaking
from tests.homework.classroom import command, grades, refusal, simulated_answers
from tests.tidy import COURSE, NOTEBOOKS
from tests.words.agreement import disagreements, report


@pytest.mark.parametrize("domain", ["chemolab", "lessons"])
def test_no_translation_is_missing_stale_or_at_odds(domain):
    assert not (faults := report(domain)), "\n".join(faults)


@pytest.mark.parametrize(
    ("english", "chinese", "kind", "fault"),
    [
        ("It is 2.5.", "结果是 2.6。", "markdown", "numbers"),
        ("So $a + b$.", "即 $a - b$。", "markdown", "formulas"),
        ("[On](a.ipynb)", "[下](b.ipynb)", "markdown", "links"),
        ("Step {number}", "第 {n} 步", "message", "placeholders"),
        ("Cut the dendrogram.", "切割树状图。", "markdown", "谱系图"),
        ("f(k=3)  # three", "f(k=5)  # 三个", "code", "code differs"),
    ],
)
def test_a_drift_is_named(english, chinese, kind, fault):
    assert fault in "".join(disagreements(english, chinese, kind))


@pytest.mark.parametrize(
    ("name", "code"),
    [("zh_CN.UTF-8", "zh"), ("Chinese (Simplified)_China", "zh"), ("de_DE", "en"), ("C", "en")],
)
def test_the_systems_language(monkeypatch, name, code):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr("locale.getlocale", lambda: (name, None))
    assert system_language() == code


@pytest.mark.parametrize("name", ["lab", "site", "assign", "grade", "term", "solve"])
def test_help_by_option_and_by_variable(name):
    asked = [Path(sys.executable).with_name("chemolab"), name, "--help"]
    by_option = subprocess.check_output([*asked, "--language", "zh"]).decode()
    assert by_option == subprocess.check_output(
        asked, env=os.environ | {"CHEMOLAB_LANGUAGE": "zh"}
    ).decode("utf-8")
    assert "。" in by_option


def test_a_language_that_we_lack_is_refused(tmp_path):
    assert "zh" in refusal(command("site", tmp_path, "--language", "fr"))
    with pytest.raises(ValueError, match="zh"):
        cl.language("fr")
    assert translation.code == "en"


def test_the_notebooks_say_their_language_and_are_never_replaced(tmp_path):
    assert len(copy_edition(COURSE, tmp_path, "zh").added) == len(NOTEBOOKS)
    for path in tmp_path.glob("zh/*/*.ipynb"):
        code = "".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code")
        assert ("cl." in code) == ('cl.language("zh")' in code), path.name
    assert copy_edition(COURSE, tmp_path, "zh").added == []


def test_shipped_names_are_chinese_and_a_users_own_stay():
    english = cl.dataset("wine")
    with speaking("zh"):
        chinese = cl.dataset("wine")
        assert "alcohol" in repr(cl.autoscale(english))
    assert chinese.columns[1] == "酒精度" and chinese.columns.is_unique
    assert (chinese.select_dtypes("number").values == english.select_dtypes("number").values).all()
    assert (pd.factorize(chinese["class"])[0] == pd.factorize(english["class"])[0]).all()


@pytest.mark.parametrize("topic", TOPICS)
def test_answers_are_marked_alike_and_read_in_either_language(topic):
    for seed in range(3):
        answers, scores, words = simulated_answers(cl.exercise(topic, seed), Random(seed)), [], []
        for code in ("en", "zh"):
            with speaking(code):
                question = cl.exercise(topic, seed)
                scores.append(question.mark(answers).score)
                choices = {n: p for n, p in question.parts.items() if isinstance(p, Choice)}
                words += [(n, id, str(p.label(id))) for n, p in choices.items() for id in p.options]
        assert scores[0] == scores[1]
        for code in ("en", "zh"):
            with speaking(code):
                parts = cl.exercise(topic, seed).parts
                assert [(n, id, w) for n, id, w in words if parts[n].read(w) != [id]] == []


def test_a_homework_keeps_its_language_and_its_marks(tmp_path):
    (roster := tmp_path / "roster.csv").write_text("学号,姓名\n1,Li Na\n", "utf-8")
    out = tmp_path / "hw"
    setting = ["assign", "pattern_recognition", "--roster", roster, "--out", out, "--solutions"]
    assert command(*setting, "--language", "zh").exit_code == 0
    assert "模式识别" in read_key(out).plan.title
    roster.write_text("学号,姓名\n1,Li Na\n2,王芳\n", "utf-8")
    assert command(*setting).exit_code == 0
    assert 'lang="zh-CN"' in (out / "homework.html").read_text("utf-8")
    for options, language in ([], "zh-CN"), (["--language", "en"], "en"):
        assert command("grade", out, out / "solutions", *options).exit_code == 0
        assert [row["total"] for row in grades(out / "marks").values()] == ["100", "100"]
        page = (out / "marks/feedback/pattern_recognition_1.html").read_text("utf-8")
        assert f'lang="{language}"' in page and "Li Na" in page


def test_figures_need_no_installed_font(tmp_path):
    script = """if True:
        from matplotlib.font_manager import fontManager as fonts
        fonts.ttflist = [font for font in fonts.ttflist if font.name.startswith("DejaVu")]
        import chemolab as cl
        cl.language("zh")
        for ending in ("png", "pdf"):
            cl.save(cl.pca(cl.dataset("wine")), f"loadings.{ending}", show="loadings")
    """
    subprocess.run([sys.executable, "-W", "error", "-c", script], cwd=tmp_path, check=True)


def test_our_font_has_every_character_that_we_use():
    from matplotlib.ft2font import FT2Font

    text = "".join(path.read_text("utf-8") for path in LOCALE.glob("zh/*.po"))
    drawn = FT2Font(str(LOCALE / "zh/font.otf")).get_charmap()
    assert {sign for sign in text if sign >= "\u3000" and ord(sign) not in drawn} == set()


def test_a_homework_set_again_in_another_language_stays_in_it(tmp_path):
    setting = "assign", "clustering", "--roster", "example_roster.csv", "--out", tmp_path
    command(*setting)
    before = read_key(tmp_path).students
    assert "改用当前语言" in command(*setting, "--language", "zh").output
    assert "改用当前语言" not in command(*setting).output
    assert read_key(tmp_path).language == "zh" and read_key(tmp_path).students == before
    assert 'lang="zh' in (tmp_path / "homework.html").read_text("utf-8")
