"""Frames as HTML. The templates escape all text, so a user's names stay text."""

import json
import re
from collections.abc import Callable
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, cast

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from latex2mathml.converter import convert
from markupsafe import Markup, escape

from chemolab.explain.frame import Frame
from chemolab.translation import closed_up, say, say_count, say_in

ASSETS = Path(__file__).parent / "assets"


@cache
def asset(name: str) -> Markup:
    return Markup((ASSETS / name).read_text(encoding="utf-8"))


@cache
def mathml(tex: str, display: str = "block") -> Markup:
    html = convert(re.sub(r"\\mathbf +(\w)", r"\\mathbf{\1}", tex), display=display)
    opening = r"&#x000(?:28|2C|3D|5B);</mo>(?:<mtext>[^<]*</mtext>)?"  # one of ( , = [
    for pattern, as_in_tex in (
        (r"<mo([^>]*>&#x0007C;)", r'<mo lspace="0" rspace="0"\1'),  # the bars of |x|  # not said
        (rf"({opening}<mo)(?=>&#x02212;)", r'\1 form="prefix"'),  # a sign, and no subtraction
        (r"<mi(?=>&#x003(?:9.|A\d);)", '<mi mathvariant="normal"'),  # Greek capitals  # not said
    ):
        html = re.sub(pattern, as_in_tex, html)
    return Markup(html)


TEMPLATES = Environment(
    loader=FileSystemLoader(ASSETS),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(template: str | Template, **values: object) -> Markup:
    html = TEMPLATES.get_template(template).render(values)
    if closed_up(html) != html:  # only the prose: tags, scripts and what was typed stay as they are
        parts = re.compile(r"(?s)<(script|pre|textarea)\b.*?</\1>|<[^>]*>|([^<]+)")
        html = parts.sub(lambda part: closed_up(part[2]) if part[2] else part[0], html)
    return Markup(html)


def frame_html(frame: Frame, place: str = "", ask: bool = False) -> Markup:
    """`place` says where in the run we are; `ask` adds the question for the class."""
    kinds = groupby(frame.blocks, key=lambda block: type(block).__name__)
    runs = [(kind, list(blocks)) for kind, blocks in kinds]
    return render("frame.html", frame=frame, runs=runs, place=place, ask=ask)


def as_json(data: object) -> Markup:
    """For a script element. Jinja's tojson escapes every bracket, and adds half to a player."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return Markup(text.replace("</", r"<\/").replace("<!", r"\u003c!"))


def _as_html(translate: Callable[..., str]) -> Callable[..., Markup]:
    """A sentence is escaped like all text, but a value may be markup, such as a link."""

    def said(*words: Any, **values: object) -> Markup:
        marks = {name: f"\0{name}\0" for name, v in values.items() if isinstance(v, Markup)}
        text = escape(translate(*words, **values | marks))
        for name, mark in marks.items():
            text = text.replace(mark, cast(Markup, values[name]))
        return text

    return said


TEMPLATES.globals.update({each.__name__: _as_html(each) for each in (say, say_count, say_in)})
TEMPLATES.globals.update(as_json=as_json, asset=asset, mathml=mathml, frame_html=frame_html)
