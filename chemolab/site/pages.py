"""The site's pages: a lesson by nbconvert, with our template, and the contents."""

from functools import cache

from markupsafe import Markup
from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter

from chemolab.display.html import TEMPLATES, asset
from chemolab.practice import known_mistakes
from chemolab.site.contents import parts
from chemolab.site.page import Page, cornered
from chemolab.site.runs import rendered
from chemolab.site.templates import OWN_ASSETS, render
from chemolab.translation import LANGUAGES

GENERATOR = Markup('<meta name="generator" content="chemolab site">')  # not said


def within(language: str) -> str:
    """The English pages are at the site's top, and each other edition is in a folder."""
    return "" if language == "en" else f"{language}/"


def _switch(pages: list[Page], language: str, address: str) -> list[tuple[str, str, str]]:
    """The same page in each other language: its code, its name, and its address from the top."""
    others = {p.language for p in pages if address in (p.address, "index.html")} - {language}
    return [(code, LANGUAGES[code], within(code) + address) for code in sorted(others)]


@cache
def _exporter() -> HTMLExporter:
    return HTMLExporter(
        template_name="base",
        template_file="cells.html.j2",
        extra_template_paths=[str(OWN_ASSETS)],
        filters={"cornered": cornered},
    )


def _cells(page: Page) -> str:
    exporter = _exporter()
    exporter.register_filter("prose", page.as_html)
    needs_python = render("needs_python.html", what="program")
    exporter.environment.globals.update(
        say=TEMPLATES.globals["say"], needs_python=needs_python, prose=[*page.prose]
    )
    body, _ = exporter.from_notebook_node(page.notebook)
    return body.replace(f"<style>{asset('style.css')}</style>", "")  # the page has it


def lesson_page(page: Page, pages: list[Page], runtime: list[str]) -> str:
    alike = [
        None,
        *(other for other in pages if (other.part, other.language) == (page.part, page.language)),
        None,
    ]
    top = "../" * (1 + within(page.language).count("/"))
    at = alike.index(page)
    return _render(
        "lesson.html",
        page=page,
        body=Markup(rendered(page, _cells)),
        runtime=[top + name for name in runtime if page.topics],
        top=top,
        switch=_switch(pages, page.language, page.address),
        previous=alike[at - 1],
        next=alike[at + 1],
    )


def contents_page(pages: list[Page], language: str = "en") -> str:
    switch = _switch(pages, language, "index.html")
    return _render(
        "contents.html",
        parts=parts([page for page in pages if page.language == language]),
        switch=switch,
        top="../" * within(language).count("/"),
        mistakes=known_mistakes(),
    )


def _render(template: str, **values: object) -> str:
    def colours(style: str) -> Markup:
        return Markup("\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight")))

    return render(template, generator=GENERATOR, colours=colours, **values)
