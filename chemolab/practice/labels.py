"""Labels that a student writes beside numbers. They say which cell each number is for."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from chemolab.practice.reading import Unreadable, plain, renamed
from chemolab.translation import later, say, translations

# G3, C, {C, D}, CD, or G6 = {C, D}
CLUSTER = r"(?:[Gg]\d+\s*=\s*)?\{[A-Z, ]+\}|[Gg]\d+(?:\s*=\s*[A-Z]+(?=\s*:))?|[A-Z]+"
LABEL = re.compile(rf"(?<![\w.])({CLUSTER})(?![\w.])\s*[:=]?")


class Label(str):
    """A name in the user's language. An answer may give it in any other."""

    words: str
    values: dict[str, object]


def label(words: str, shown: str = "", /, **values: object) -> Label:
    """`words` are marked with `later`, unless `shown` is their translation already."""
    made = Label(shown or say(words, **values))
    made.words, made.values = words, values
    return made


def english(name: str) -> str:
    return _filled(name.words, name) if isinstance(name, Label) else name


def spellings(name: str, answer: object) -> list[str]:
    """The ways to write a name. An answer in ASCII is spared the reading of the catalogues."""
    if not (isinstance(name, Label) and isinstance(answer, str)) or answer.isascii():
        return [name, english(name)]
    return [name, *(_filled(words, name) for words in translations(name.words))]


def _filled(words: str, name: Label) -> str:
    return words.format_map(name.values) if name.values else words


def numbered(words: str, count: int) -> list[Label]:
    return [label(words, number=number) for number in range(1, count + 1)]


def from_to(one: str, other: str) -> Label:
    return label(later("{one} to {other}"), one=one, other=other)


def paired(one: str, other: str) -> Label:
    return label(later("{one} with {other}"), one=one, other=other)


def squeezed(name: str) -> str:
    return re.sub(r"[\W_]|\bto\b|\bwith\b|[到至与和]", "", plain(name)).casefold()


def by_label(text: str, cells: Iterable[Sequence[str]]) -> list[object] | None:
    """The entries of "B = 3, A = 5" in the order of the cells, each of which has several names."""
    pairs = re.findall(r"([^=:]+?)\s*[=:]\s*([^\s,;=:]+)", plain(text))
    if len(pairs) < 2:
        return None
    cells = list(cells)
    places = {squeezed(name): i for i, names in enumerate(cells) for name in names}
    found = [places.get(squeezed(re.sub(r"\b[dD](?=\()", "", name))) for name, _ in pairs]
    rest = re.split(r"[=:]\s*[^\s,;=:]+", plain(text))[-1]
    if None in found or rest.strip(" ,;\n"):
        return None
    if len(set(found)) < len(found):
        raise Unreadable(say("A label is used twice."))
    entries = dict(zip(found, (value for _, value in pairs), strict=True))
    return [entries.get(i) for i in range(len(cells))]


def table_order(text: str, clusters: Sequence[Sequence[str]]) -> tuple[str, list[int] | None]:
    """A table without its labels, and the order in which they list the clusters, if they do."""
    places = {squeezed(name): i for i, names in enumerate(clusters) for name in names}
    # A lecturer's own names, such as x1 or 茅台, become capitals, which LABEL knows.
    codes = {
        spelt: f"ZZ{letter}"
        for letter, names in zip(ascii_uppercase, clusters, strict=False)
        for name in names
        if not LABEL.fullmatch(name)
        for spelt in (name, name.replace(" ", ""))
    }
    places |= {f"zz{letter}".lower(): i for i, letter in enumerate(ascii_uppercase)}
    text = renamed(plain(text), codes)
    text = re.sub(r"(?m)^[\s|:-]*$|\|", " ", text)  # the rules of a Markdown table
    text = re.sub(r"(?<!\S)-(?=[ ]*$|[ ]{2})", "?", text, flags=re.MULTILINE)  # a dash for nothing
    header: list[int | None] = []
    heads: list[int | None] = []
    rows: list[str] = []
    for line in re.split(r"[;\n]", text):
        named = [places.get(squeezed(name.split("=")[0])) for name in LABEL.findall(line)]
        if numbers := LABEL.sub(" ", line).strip():
            heads.append(named[0] if named else None)
            rows.append(numbers)
        else:
            header += named
    lengths = [len(row.replace(",", " ").split()) for row in rows]
    if None not in heads and sorted(heads) == list(range(1, len(clusters))) and lengths == heads:  # type: ignore[type-var]
        ordered = (row for _, row in sorted(zip(lengths, rows, strict=True)))
        return "\n".join(ordered), [0, *sorted(lengths)]  # our own rows, in whatever order
    listed = [i for i in (header if None in heads else heads) if i is not None]
    lacking = [i for i in range(len(clusters)) if i not in listed]
    if len(lacking) > 1 or len(listed) != len(set(listed)):
        return "\n".join(rows), None
    # A lower triangle has no row for its first cluster, and no column for its last.
    is_lower = lengths[:1] <= lengths[-1:]
    order = lacking + listed if is_lower == (None not in heads) else listed + lacking
    return "\n".join(rows), order
