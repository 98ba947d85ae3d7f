"""The lessons in the course's parts, each with its practice, its question and its picture."""

import re
from dataclasses import dataclass

from chemolab.practice.mistakes import LESSONS
from chemolab.site.page import Page, plain
from chemolab.site.thumbnail import thumbnail
from chemolab.translation import later, say

START, GLOSSARY = "00_start_here", "99_glossary"
PARTS = {
    later("Distances and clusters"): range(1, 5),
    later("Classification and validation"): range(5, 9),
    later("Many variables at once"): range(9, 13),
    later("Networks that learn by gradient"): range(13, 16),
    later("Networks that organise themselves"): range(16, 18),
    later("Your own data"): range(18, 19),
    later("Spectra and calibration"): range(19, 22),
    later("Networks in the instrument"): range(22, 25),
}
FURTHER = later("Going further")  # whatever else is in the folder


@dataclass(frozen=True)
class Entry:
    lesson: Page | None
    practice: Page | None
    question: str
    picture: str


def parts(pages: list[Page]) -> dict[str, list[Entry]]:
    """By their titles. The first has none: it is the start and the glossary, or all of a course
    that is not ours."""
    by_name = {(page.part, page.path.stem): page for page in pages}
    names = sorted({page.path.stem for page in pages})
    ours = {LESSONS[k]: title for title, numbers in PARTS.items() for k in numbers}
    questions = _questions(by_name.get(("notebooks", START)))
    found: dict[str, list[Entry]] = {title: [] for title in ("", *PARTS, FURTHER)}
    for name in names:
        lesson, is_apart = by_name.get(("notebooks", name)), name in (START, GLOSSARY)
        title = "" if is_apart or ours.keys().isdisjoint(names) else ours.get(name, FURTHER)
        picture = thumbnail(lesson.outputs) if lesson and not is_apart else ""
        practice = by_name.get(("exercises", name))
        found[title].append(Entry(lesson, practice, questions.get(name, ""), picture))
    return {title and say(title): entries for title, entries in found.items() if entries}


def _questions(start: Page | None) -> dict[str, str]:
    """The start page has a table of the lessons, each beside the question that it answers."""
    row = r'<tr>\s*<td[^>]*><a href="([^"]*)\.html">.*?</td>\s*<td[^>]*>(.*?)</td>'  # not said
    html = "".join(start.prose) if start else ""
    return {name: plain(text) for name, text in re.findall(row, html)}
