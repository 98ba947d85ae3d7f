"""Chinese has spaces around Latin letters and digits, and nowhere else."""

import chemolab as cl
from chemolab.checks import InputError
from chemolab.display.html import frame_html
from chemolab.display.sheet_html import sheet_html
from chemolab.explain.frame import Frame, Sentence
from chemolab.practice.attempt import Attempt
from chemolab.translation import say, speaking
from tests.display.test_sheet import right_boxes


def test_a_name_is_set_off_only_where_it_is_not_chinese():
    with speaking("zh"):
        assert say("从 {a} 到 {b} 的距离", a="油样", b="B") == "从油样到 B 的距离"
        assert say("从 {a} 到 {b} 的距离", a="酸 1", b="张 三") == "从酸 1 到张 三的距离"
        assert say("共 {n:,} 个", n=1200) == "共 1,200 个"


def test_joined_sentences_close_up():
    with speaking("zh"):
        assert (
            Sentence("一。 α 是 2。 三").text
            == str(InputError("一。 α 是 2。 三"))
            == "一。α 是 2。三"
        )
        assert "一。二？" in frame_html(Frame("", [], "二？", recalled="一。"), ask=True)
    assert Sentence("One. Two.").text == "One. Two."


def test_a_remark_runs_on_to_its_link():
    for code, join in (("en", '. <a href="'), ("zh", '。<a href="')):
        with speaking(code):
            attempt = Attempt(cl.exercise("scaling_concepts", 1))
            part = next(iter(attempt.question.parts.values()))
            wrong = next(option for option in part.options if [option] != right_boxes(part))
            attempt.act("check", {part.name: [wrong]})
            assert join in sheet_html(attempt, "")
