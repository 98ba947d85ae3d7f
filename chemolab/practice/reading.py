"""Reading what a student wrote, in any of the ways that it may rightly be written."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from numbers import Real
from typing import Any

from chemolab.translation import later, say

LONGEST_NUMBER, LONGEST_ANSWER = 80, 2_000  # characters
A_NUMBER = later("Expected one number, such as 3, -1.5, 3/2 or sqrt(2).")
SYMBOLS = str.maketrans("−–—‐‒―➖×✕✖⨯∗·⋅∙•÷∕⁄。、【】", "-------*********///.,[]", "“”‘’\"'`$")
# What word processors, chat programs and phones put into text unseen.
INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\u20e3\ufeff]")
NOTHING = re.compile(r"\b[A-Z]\d*: +\?|[\s?？,]")
UNIT = re.compile(
    r"(?<=[\d)?]) *(\(?(?i:[mμunk]?(g|mol)(\^2)?"
    r"( ?/ ?(m?l|kg|g)(\^2)?|[ *.]?(l|kg)\^?-1))(\)(\^2)?)?"
    r"|mg|ppm|毫?克[/每]?(升|千克)?)(?![A-Za-z])"
)
NUMERAL = r"\d+(?:\.\d+)?(?:/\d+)?"
SIGNS = 0xA000  # the first of a thousand letters, of the Yi script, that have no capitals
RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,  # in floats, so 9**9**9**9 overflows at once
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class Unreadable(ValueError):
    """An answer that is neither right nor wrong. The message says what was expected."""


class Written(float):
    """A number that remembers how it was written, as 13/17 or √2."""

    text = ""


def is_blank(answer: object) -> bool:
    """Nothing, or only the question marks that stand for answers in a homework notebook."""
    if isinstance(answer, str):
        return not NOTHING.sub("", INVISIBLE.sub("", answer))
    return answer is None or answer is ...


@lru_cache(4096)  # an answer is read in several ways, and on each walk of its marking
def plain(text: str) -> str:
    """Full-width and typographic characters as their keyboard equivalents."""
    if len(text) > LONGEST_ANSWER:
        raise Unreadable(say("This answer is far too long."))
    text = re.sub(
        "([⁰¹²³⁴⁵⁶⁷⁸⁹]+)(?=[⁄/][₀-₉])",
        lambda top: top[0].translate(RAISED),
        INVISIBLE.sub("", text),
    )
    # First what normalising would garble: 3² would become 32, and 1½ would become 11/2.
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: f"^{power[0].translate(RAISED)}", text)
    text = re.sub(
        r"(\d*)([¼-¾⅐-⅞])", lambda m: repr(int(m[1] or 0) + unicodedata.numeric(m[2])), text
    )
    text = unicodedata.normalize("NFKC", text.replace("——", "—")).translate(SYMBOLS)
    text = UNIT.sub("", text).replace("根号", "√").replace("负", "-")
    text = re.sub(r"(?<=\d) ?\. (?=\d)", ".", text)  # a phone puts a space after a full stop
    text = re.sub(r"(?<=\d) *[xX] *(?=10 *\^)|(?<=\d) [xX] (?=\d)", "*", text)
    text = re.sub(r"(?<=\*) ?10(?=-\d\b)", "10^", text)  # pasted from Word, which had it raised
    text = re.sub(r"\^\{([^{}]*)\}", r"^(\1)", text)
    # The ? of a homework notebook, left beside the answer, and a closing full stop.
    return re.sub(r"\?(?=[\w{(√+-])|(?<=[\w})])(\?|\.\s*$)", "", text).strip()


def read_number(answer: object) -> float:
    try:
        if isinstance(answer, str) and len(answer) <= LONGEST_NUMBER:
            value = _calculated(answer)
        elif isinstance(answer, Real) and not isinstance(answer, bool):
            value = float(answer)
        else:
            raise Unreadable(say(A_NUMBER))
    except (SyntaxError, ValueError, ArithmeticError) as error:
        raise Unreadable(say(A_NUMBER)) from error
    if not abs(value) < 1e15:
        raise Unreadable(say(A_NUMBER))
    return value


@lru_cache(4096)
def _calculated(text: str) -> float:
    value = Written(_value(ast.parse(_as_python(plain(text)), mode="eval").body))
    value.text = text.strip()
    return value


def _as_python(text: str) -> str:
    text = re.sub(r".*[=≈~约]|[,;]$", "", text.lower()).strip()  # as in "s = 6"
    text = re.sub(r"^(\d+) (\d+/\d+)$", r"\1+\2", text)
    text = re.sub(r"sqrt(?=\s*\d)", "√", text)
    if not re.fullmatch(r"(sqrt|[\d\s.,e+\-*/^()√%])*", text):
        raise Unreadable(say(A_NUMBER))
    text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    text = re.sub(r"(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", lambda n: repr(float(n[0])), text)
    text = re.sub(r"√\s*([\d.]+)", r"√(\1)", text).replace("√", "sqrt")
    text = re.sub(r"(?<=[\d)])\s*sqrt", "*sqrt", text)
    return text.replace("^", "**").replace("%", "/100.0")


def _value(node: ast.expr) -> float:
    """Arithmetic on a parsed expression. Nothing that a student writes is ever executed."""
    match node:
        case ast.Constant(float() as number):
            return number
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_value(operand))
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_value(left), _value(right))
        case ast.Call(ast.Name("sqrt"), [argument], []):
            return math.sqrt(_value(argument))
    raise Unreadable(say(A_NUMBER))


def as_lists(answer: Any) -> Any:
    """Arrays and pandas objects as the lists that they hold."""
    answer = getattr(answer, "values", answer) if not isinstance(answer, Mapping) else answer
    return answer.tolist() if hasattr(answer, "tolist") else answer


def read_rows(answer: object, counts: Iterable[int]) -> list[list[object]]:
    """The entries of a list or table, by rows, still unread. If they can, they total a count."""
    answer, counts = as_lists(answer), sorted(counts)
    if isinstance(answer, str):
        # Commas separate the entries, unless only as decimal commas do they give the right count.
        readings = [_text_rows(answer, separators) for separators in (r"[\s,]+", r",?\s+")]
    elif isinstance(answer, list | tuple) and len(answer) <= LONGEST_ANSWER:
        rows = [as_lists(row) for row in answer]
        nested = any(isinstance(row, list | tuple) for row in rows)
        readings = [
            [list(r) if isinstance(r, list | tuple) else [r] for r in rows] if nested else [rows]
        ]
    else:
        readings = [[[answer]]]
    for count in counts:
        for rows in readings:
            if sum(map(len, rows)) == count:
                return rows
    return min(readings, key=lambda rows: abs(sum(map(len, rows)) - counts[0]))


def _text_rows(text: str, separators: str) -> list[list[object]]:
    text = re.sub(r"^[^=(\[]+=\s*(?=[(\[])| +(?=%)", "", plain(text))
    text = re.sub(r"(^|[,;] *)- +(?=\d)", r"\1-", text)
    text = re.sub(r"\s*([*/^])\s*", r"\1", text)
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    lines = (line.strip(" ,\t\r") for line in re.split(r"[;\n\[\]{}]", text))
    return [[*re.split(separators, line)] for line in lines if line]


def read_groups(
    answer: object, names: Collection[str], also: Iterable[str] = ()
) -> list[list[str]]:
    """Names in groups: "{A, B} {C}", "A+B; C", [["A", "B"], ["C"]], or "G6 = {G1, G2}"."""
    # A name such as 2,4-D is first made one sign, so that no part of it is taken for syntax.
    odd = [name for name in names if not re.fullmatch(r"[A-Za-z]|G?[0-9]+", name)]
    signs = {name: chr(SIGNS + i) for i, name in enumerate(odd)}
    spelling = {signs.get(name, name.casefold()): name for name in [*names, *also]}
    text = renamed(plain(_as_text(as_lists(answer))), signs)
    text = _without_heights(re.sub(r"^[Cc]\d+\s*[=:]", "", text)).casefold()  # as in C1 = {A, B}
    text = re.sub(r"\b(and|with|to)\b|[和与]", "+", text)
    text = re.sub(r"\s*(->|→)\s*g\d+", "", text)
    # "G7 = ..." names the result. That only matters for the order of several.
    _, *named = re.split(r"g(\d+)\s*[=:](?=\s*[\w{(\[])", text)
    if named and not _.strip():
        pairs = sorted(zip(map(int, named[::2]), named[1::2], strict=True))
        text = ";".join(body for _, body in pairs)
    known = "|".join(map(re.escape, sorted(spelling, key=len, reverse=True)))
    name = rf"({known})(?!\d)"
    if re.sub(r"[\s,;+&|=∪\-/{}()\[\]]", "", re.sub(name, "", text)) or not re.search(name, text):
        shown = ", ".join(n for n in names if not n.isdigit())
        text = say("Expected names from {names}, with braces round each group.", names=shown)
        raise Unreadable(text)
    pieces = (re.findall(name, piece) for piece in _pieces(text, name))
    return [[spelling[found] for found in piece] for piece in pieces if piece]


def renamed(text: str, others: Mapping[str, str]) -> str:
    """Plain text with each of these names, in any letter case, replaced by its other."""
    if not others:
        return text
    others = {plain(name).lower(): other for name, other in others.items()}
    names = "|".join(map(re.escape, sorted(others, key=len, reverse=True)))
    found = rf"(?i)\b(and|with|to)\b|({names})(?!\d)"
    return re.sub(found, lambda name: others.get(name[0].lower(), name[0]), text)


def _without_heights(text: str) -> str:
    """A merge is often written with its distance, as in "{G1, G5}, d = 3". That is asked later."""
    words = r"(?i:\b(with|at|height|distance|dist|min)\b\W*)+|最?[短小]?(距离|高度)[为是]?"
    # A capital D may be a sample, unless it stands apart from the names.
    symbol = r"\b[dh]|ΔW|(?<=[\d})])[,;:]? *\(? *D|\bD(?=_|\d|min)"
    text = re.sub(
        rf"(({words})\s*[dDh]?|({symbol})_?(\d+|min)?(?= *[=≈:]))[ =≈:]*{NUMERAL}", " ", text
    )
    text = re.sub(r"\b[dD](?=\([^()]*\w[, ]+\w[^()]*\) *[=≈])", "", text)  # d(G1, G5) = 3
    bare = re.sub(r"[Gg]\d+ *[=:]|and|with|to", "", text)
    if len(re.findall(f"[A-Za-z{chr(SIGNS)}-{chr(SIGNS + 999)}]", bare)) > 1:  # no number is a name
        text = re.sub(rf"[=≈:@]? *(?<![\w.]){NUMERAL}", " ", text)
    return re.sub(r"\(\s*\)?\s*$|\(\s*\)", "", text)


def _pieces(text: str, name: str) -> Iterator[str]:
    """The text of each group. Without braces, "A, B" is one group, and "AB, C" is two."""
    segments = re.split(r"[{(\[]([^{}()\[\]]*)[})\]]", re.sub(r"\s*([+&∪-])\s*", r"\1", text))
    for i, segment in enumerate(segments):
        loose = i % 2 == 0 and len(segments) > 1 and ";" not in text  # beside groups in braces
        for piece in re.split(r"[;|=/{}()\[\]\n]", segment):
            words = re.split(r"[\s,]+", piece)
            apart = loose or any(len(re.findall(name, word)) > 1 for word in words)
            yield from words if apart else [piece]


def _as_text(answer: object, depth: int = 0) -> str:
    if isinstance(answer, list | tuple | set | frozenset) and depth < 4 and len(answer) < 50:
        return "{" + ", ".join(_as_text(item, depth + 1) for item in answer) + "}"
    may_be_name = isinstance(answer, str) or (type(answer) is int and abs(answer) < 100)
    return str(answer) if may_be_name else "?"
