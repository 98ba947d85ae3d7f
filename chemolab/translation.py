"""All that a user reads goes through here, a whole sentence at a time.

Babel finds the sentences by the names of these functions, in Python and in templates.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from gettext import NullTranslations
from pathlib import Path
from typing import Any

from chemolab.numerals import number

LOCALE = Path(__file__).parent / "locale"
LANGUAGES = {"en": "English", "zh": "中文"}
VARIABLE = "CHEMOLAB_LANGUAGE"
HAN = "[\u3000-\u9fff\uff00-\uffef]"  # Chinese characters, and their punctuation
GAP = "\ufdd0"  # in no text, so it can stand for a space that may go
AFTER_SENTENCE = "(?<=[\u3002\uff01\uff1f]) +"


class Catalogue(NullTranslations):
    """A .po file as it is, so that there is no compiled copy to fall behind it."""

    def __init__(self, path: Path) -> None:
        import polib

        super().__init__()
        entries = polib.pofile(str(path)).translated_entries()
        self.words: dict[tuple[str | None, str], str] = {
            (entry.msgctxt, entry.msgid): entry.msgstr or entry.msgstr_plural[0]
            for entry in entries
        }

    def gettext(self, message: str) -> str:
        return self.words.get((None, message), message)

    def ngettext(self, one: str, many: str, n: int) -> str:
        return self.words.get((None, one), one if n == 1 else many)  # Chinese has one form

    def pgettext(self, context: str, message: str) -> str:
        return self.words.get((context, message), message)


@cache
def read_catalogue(code: str, domain: str = "chemolab") -> NullTranslations:
    return NullTranslations() if code == "en" else Catalogue(LOCALE / code / f"{domain}.po")


@cache
def translations(message: str) -> set[str]:
    """The message in every language and context, to know it by when it comes back."""
    known = (getattr(read_catalogue(code), "words", {}) for code in LANGUAGES)
    return {message, *(text for each in known for (_, id), text in each.items() if id == message)}


def code_of(name: str) -> str | None:
    """Ours for a name such as zh_CN.UTF-8, or as Windows has it, Chinese (Simplified)_China."""
    first = re.split(r"[^a-z中文]", name.strip().lower())[0]
    return {"en": "en", "english": "en", "zh": "zh", "chinese": "zh", "中文": "zh"}.get(first)


code = code_of(os.environ.get(VARIABLE, "")) or "en"
catalogue = read_catalogue(code)


def use(new: str) -> None:
    global code, catalogue
    code, catalogue = new, read_catalogue(new)


@contextmanager
def speaking(new: str) -> Iterator[None]:
    global code, catalogue
    before = code, catalogue
    if new != code:
        use(new)
    try:
        yield
    finally:
        code, catalogue = before


class _Figure(float):
    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec or self - self != 0 else number(self)


def _filled(text: str, values: dict[str, Any]) -> str:
    if not values:
        return text
    shown = {name: _Figure(v) if isinstance(v, float) else v for name, v in values.items()}
    if code == "en":
        return text.format_map(shown)
    # Chinese sets off a Latin name or a number with spaces, but not a Chinese name.
    text = re.sub(f"(?<={HAN}) (?={{)|(?<=}}) (?={HAN})", GAP, text).format_map(shown)
    return re.sub(f"(?<={HAN}){GAP}(?={HAN})", "", text).replace(GAP, " ")


def closed_up(sentences: str) -> str:
    """Sentences that were joined with spaces, as they are written: Chinese has none there."""
    return sentences if code == "en" else re.sub(AFTER_SENTENCE, "", sentences)


def say(sentence: str, /, **values: object) -> str:
    """The sentence in the user's language, with its {placeholders} filled."""
    return _filled(sentence and catalogue.gettext(sentence), values)


def say_count(one: str, many: str, count: int, /, **values: object) -> str:
    """A sentence whose form depends on {count}."""
    return _filled(catalogue.ngettext(one, many, int(count)), {"count": count, **values})


def say_in(context: str, words: str, /, **values: object) -> str:
    """For words such as "score" that mean different things in different places."""
    return _filled(catalogue.pgettext(context, words), values)


def later(sentence: str) -> str:
    """Marks a sentence for the catalogue. It is translated when it is passed to `say`."""
    return sentence
