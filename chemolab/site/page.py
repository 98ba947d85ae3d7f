"""A notebook as a page of the site: its address, its prose as HTML, and its sections."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from chemolab.display.html import mathml
from chemolab.translation import later, say

SLIDE = re.compile(r'<div class="slide"[^>]*>.*?</div>', re.DOTALL)
ANCHOR = re.compile(r' id="[^"]*"(?=[^<>]*>)|<a class="anchor-link".*?</a>')
HEADING = re.compile(r'<h([1-3]) id="([^"]*)">(.*?)<a class="anchor-link".*?</h\1>', re.DOTALL)
# A browser would break the line between a formula and its punctuation.
PUNCTUATED = re.compile(r"[(（]?<math (?:(?!</math>).)*</math>[.,;:?)。，；：？、）]+")
# As pandas writes a table: the name of the columns, their heads, and a row for that of the index.
TABLE_HEAD = re.compile(
    r'(class="dataframe">\s*<thead>\s*<tr[^>]*>\s*<th>)([^<]*)(</th>(?:\s*<th>[^<]*</th>)+\s*</tr>)'
    r"(?:\s*<tr>\s*<th>([^<]+)</th>(?:\s*<th></th>)+\s*</tr>)?(?=\s*</thead>)"
)
AXES = (later("sample"), later("variable"), later("class"), later("group"), later("groups"))


@dataclass(frozen=True)
class Section:
    level: int
    id: str
    title: str
    html: str  # up to the next heading


@dataclass(frozen=True, eq=False)
class Page:
    path: Path
    notebook: NotebookNode
    language: str = "en"

    @property
    def part(self) -> str:
        return self.path.parent.name

    @property
    def address(self) -> str:
        return f"{self.part}/{self.path.stem}.html"

    @property
    def has_slides(self) -> bool:
        kinds = (c.metadata.get("slideshow", {}).get("slide_type") for c in self.notebook.cells)
        return "slide" in kinds

    @property
    def code(self) -> list[NotebookNode]:
        return [cell for cell in self.notebook.cells if cell.cell_type == "code"]

    @property
    def outputs(self) -> list[dict[str, Any]]:
        """Each by its media types, once the notebook has been run."""
        cells = self.notebook.cells
        return [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]

    @cached_property
    def topics(self) -> list[str]:
        """Those that the browser's Python can mark."""
        shown = "".join(output.get("text/html", "") for output in self.outputs)
        return [*dict.fromkeys(re.findall(r'class="cl-practice" data-topic="(\w+)"', shown))]

    @cached_property
    def title(self) -> str:
        text = "\n".join(c.source for c in self.notebook.cells if c.cell_type == "markdown")
        heading = re.search(r"^# +(.+)", text, re.MULTILINE)
        return heading[1] if heading else self.path.stem

    @cached_property
    def prose(self) -> list[Markup]:
        """Of each text cell. A heading's id is nbconvert's, with a number if it has been taken."""
        seen: Counter[str] = Counter()

        def unique(heading: re.Match[str]) -> str:
            seen[name := heading[2]] += 1
            suffix = f"-{seen[name]}" * (seen[name] > 1)
            return re.sub(r'(?<=id=")[^"]*|(?<=href="#)[^"]*', rf"\g<0>{suffix}", heading[0])

        return [
            Markup(HEADING.sub(unique, self.as_html(cell.source, cell.get("attachments"))))
            for cell in self.notebook.cells
            if cell.cell_type == "markdown"
        ]

    @cached_property
    def sections(self) -> list[Section]:
        _, *found = HEADING.split(SLIDE.sub("", "".join(self.prose)))
        return [
            Section(int(level), unescape(name), plain(title), html)
            for level, name, title, html in zip(*(found[k::4] for k in range(4)), strict=True)
        ]

    def as_html(self, markdown: str, attachments: dict[str, dict[str, str]] | None = None) -> str:
        renderer = Prose(
            escape=False,
            embed_images=True,
            exclude_anchor_links=False,
            anchor_link_text="#",
            path=str(self.path.parent),
            attachments=attachments,
        )
        html = MarkdownWithMath(renderer=renderer).render(markdown)
        html = PUNCTUATED.sub(r'<span class="cl-unbroken">\g<0></span>', html)  # not said
        return SLIDE.sub(lambda slide: ANCHOR.sub("", slide[0]), html)  # links lead to the prose


def plain(html: str) -> str:
    return Markup(html.replace("</td>", " </td>")).striptags()


def cornered(html: str) -> str:
    """Tables with the names of their rows and columns in the corner, in the page's language."""

    def head(found: re.Match[str]) -> str:
        names = (say(name) if name in AXES else name for name in found.group(4, 2) if name)
        return found[1] + " \\ ".join(names) + found[3]

    return TABLE_HEAD.sub(head, html)


class Prose(IPythonRenderer):
    """nbconvert leaves formulas to MathJax, which it would fetch from the internet."""

    def inline_math(self, body: str) -> str:
        return str(mathml(body, "inline"))

    def block_math(self, body: str) -> str:
        return f'<span class="cl-scrolls">{mathml(body)}</span>'  # not said

    # To embed pictures, nbconvert parses each piece of HTML alone, which closes a <details> early.
    def block_html(self, html: str) -> str:
        return super().block_html(html) if "<img" in html else html

    def inline_html(self, html: str) -> str:
        return super().inline_html(html) if "<img" in html else html

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if "://" not in url:
            url = re.sub(r"\.ipynb(?=$|#)", ".html", url)
        return super().link(text, url, title)
