"""Marking, for practice and homework alike: cell by cell, with errors carried forward."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isclose
from typing import Any, Literal

from chemolab.explain.words import joined
from chemolab.practice.mistakes import TOO_COARSE, Mistake
from chemolab.practice.number_parts import Numbers
from chemolab.practice.parts import Cells, Part
from chemolab.practice.reading import Unreadable
from chemolab.practice.topic import Problem, Topic, Walk
from chemolab.translation import closed_up, later, say

# "carried" is right, given the student's own earlier numbers.
Verdict = Literal["right", "carried", "wrong", "blank", "unreadable"]
DRIFT = 0.05  # the most that rounded intermediates can move a result


@dataclass(frozen=True)
class PartMark:
    part: Part  # as it follows from the student's own numbers
    given: Cells
    verdicts: Sequence[Verdict]
    mistake: Mistake | None
    followed: bool  # the later parts go on from this answer
    by_chance: bool = False  # what agrees with the key is no work, and earns nothing
    slip: Mistake | None = None  # one that fits better than any other rule

    @property
    def earned(self) -> int:
        return (
            0 if self.by_chance else self.verdicts.count("right") + self.verdicts.count("carried")
        )

    @property
    def slips(self) -> int:
        """The wrong cells that no known mistake explains."""
        return 0 if self.mistake else self.verdicts.count("wrong")

    @property
    def score(self) -> float:
        return self.earned / len(self.verdicts)

    @property
    def complete(self) -> bool:
        return not {"blank", "unreadable"} & set(self.verdicts)

    @property
    def remark(self) -> str:
        """What a teaching assistant would say. It never gives the answer."""
        if unread := [cell for cell in self.given if isinstance(cell, Unreadable)]:
            text = (
                later("Part of this could not be read. The rest is marked. {why}")
                if any(map(_is_read, self.given))
                else later("This could not be read, so it is not marked. {why}")
            )
            return say(text, why=unread[0])
        if self.by_chance:
            return say("This earns nothing: it does not follow from any working before it.")
        if self.mistake:
            return self.mistake.remark
        labels = self.part.layout.labels
        if wrong := [label for label, v in zip(labels, self.verdicts, strict=True) if v == "wrong"]:
            if len(labels) == 1:
                return say("Not right. Work it through again, or ask for a hint.")
            return say("Look again here: {cells}.", cells=joined(wrong, ", "))
        if "blank" in self.verdicts:
            return (
                say("Right so far; some boxes are empty.") if self.earned else say("Not answered.")
            )
        return say("Right, from your own numbers.") if "carried" in self.verdicts else say("Right.")


@dataclass(frozen=True, repr=False)
class Mark:
    parts: Mapping[str, PartMark]

    @property
    def score(self) -> float:
        """The share of the cells that earn credit."""
        marks = self.parts.values()
        return sum(mark.earned for mark in marks) / sum(len(mark.verdicts) for mark in marks)

    @property
    def first_wrong(self) -> str | None:
        """The name of the first part with a wrong cell."""
        return next((name for name, mark in self.parts.items() if "wrong" in mark.verdicts), None)

    @property
    def mistakes(self) -> list[Mistake]:
        return list(dict.fromkeys(mark.mistake for mark in self.parts.values() if mark.mistake))

    @property
    def unreadable(self) -> list[str]:
        return [name for name, mark in self.parts.items() if "unreadable" in mark.verdicts]

    def __repr__(self) -> str:
        head = say("Score {score:.0%}.", score=self.score)
        if self.first_wrong:
            head += " " + say("The first step that went wrong is {part}.", part=self.first_wrong)
        remarks = [f"  {name}: {mark.remark}" for name, mark in self.parts.items()]
        return "\n".join([closed_up(head), *remarks])


def mark(
    topic: Topic, problem: Problem, key: Mapping[str, Part], answers: Mapping[str, object]
) -> Mark:
    marks = list(_mark_parts(topic, problem, key, answers, trusted=True))
    numbers = [cell for each in marks for cell in each.given if isinstance(cell, float)]
    misses = sum(set(each.verdicts) == {"wrong"} and not each.mistake for each in marks)
    copied = _copied_row(marks)
    # One number in every box, one row in every step, or a guess at every other step is no attempt.
    if misses > max(2, len(marks) // 4) or copied or (len(numbers) > 3 and len(set(numbers)) == 1):
        marks = list(_mark_parts(topic, problem, key, answers, trusted=False))
    elif sum("wrong" in each.verdicts for each in marks) > 1:
        # A wrong number may have been carried with more digits than were written down.
        for nudge in (-1, 1):
            other = {m.part.name: m for m in _mark_parts(topic, problem, key, answers, True, nudge)}
            marks = [_kinder(each, other.get(each.part.name, each)) for each in marks]
    return Mark({each.part.name: _with_slip(each) for each in _without_luck(marks, copied)})


def _with_slip(mark: PartMark) -> PartMark:
    """A slip is named only once the marks are settled, so that its name changes none."""
    return replace(mark, mistake=mark.slip) if mark.slip and "wrong" in mark.verdicts else mark


def _copied_row(marks: Sequence[PartMark]) -> Cells | None:
    """The one row that answers every step, if it is wrong twice, or once with no working shown."""
    rows = [each for each in marks if len(each.given) > 1 and each.complete]
    is_one = len(rows) > 2 and all(each.given == rows[0].given for each in rows)
    wrong = sum(each.score < 1 for each in rows)
    has_working = any(each.earned for each in marks if len(each.given) == 1)
    return rows[0].given if is_one and wrong > has_working else None


def _without_luck(marks: Sequence[PartMark], copied: Cells | None) -> Iterator[PartMark]:
    """On a paper that is mostly wrong, boxes that agree after the working broke down are luck."""
    guessed = sum(each.slips for each in marks) > 2 * sum(each.earned for each in marks)
    broken = False
    for each in marks:
        is_work = each.score == 1 and len(each.given) > 2
        lucky = each.given == copied or (guessed and broken and not is_work)
        yield replace(each, by_chance=True) if lucky and each.earned else each
        broken |= not each.followed


def _kinder(one: PartMark, other: PartMark) -> PartMark:
    if (one.part.subject, len(one.given)) != (other.part.subject, len(other.given)):
        return one
    verdicts = [
        b if (a, b) == ("wrong", "carried") else a
        for a, b in zip(one.verdicts, other.verdicts, strict=True)
    ]
    return replace(one, verdicts=verdicts, mistake=one.mistake if "wrong" in verdicts else None)


def _mark_parts(
    topic: Topic,
    problem: Problem,
    key: Mapping[str, Part],
    answers: Mapping[str, object],
    trusted: bool,
    nudge: int = 0,
) -> Iterator[PartMark]:
    """Errors are carried forward for as long as the attempt is `trusted`."""
    # A student may go on from what they wrote down, or from the unrounded number behind it.
    as_written = unrounded = Walk(topic, problem)  # one walk, until their numbers differ
    is_one = True
    earned, slips, nudged = 0, 0, False
    while part := as_written.part:
        if not (unrounded.part and unrounded.part.name == part.name):
            unrounded = as_written  # an unwritten digit has made the other end sooner, or later
        exact = unrounded.part or part
        given = part.read(answers.get(part.name))
        true = key.get(part.name)
        true = true if true and true.subject == part.subject else None
        mistake, meant = _recognise(given, part, exact)
        # A known mistake never passes as rounding.
        verdicts = _verdicts(given, part, exact, true, trusted, rounded=mistake is None)
        if "wrong" not in verdicts:
            mistake, meant = None, exact.right
        elif mistake is None and _is_too_coarse(given, verdicts, part):
            mistake = TOO_COARSE
        earned += verdicts.count("right") + verdicts.count("carried")
        slips += 0 if mistake else verdicts.count("wrong")

        # Only a real attempt is followed: mostly right so far, and leaving real work to do.
        own = [g if _is_read(g) else r for g, r in zip(given, part.cells(part.right), strict=True)]
        credible = trusted and (mistake is not None or slips <= 1 + earned)
        followed = "wrong" not in verdicts or (credible and not part.is_trivial(own))
        may_slip = "wrong" in verdicts and any(known.is_slip for known, _ in part.mistakes)
        best = _recognise(given, part, exact, slips=True)[0] if may_slip else None
        slip = best if best and best.is_slip else None
        yield PartMark(part, given, verdicts, mistake, followed, slip=slip)

        trusted &= followed
        cells = zip(own, exact.cells(meant), verdicts, strict=True)
        behind = [m if _stands_for(o, m, v, part) else part.nudged(o, nudge) for o, m, v in cells]
        if nudged and isinstance(part, Numbers):
            # From here on, this walk shows how far those unwritten digits can reach.
            behind = [
                m if isclose(o, m, rel_tol=DRIFT, abs_tol=DRIFT) else part.nudged(o, nudge)
                for o, m in zip(own, exact.cells(meant), strict=True)
            ]
        nudged |= nudge != 0 and "wrong" in verdicts
        if is_one and followed and behind != own:
            unrounded, is_one = as_written.copy(), False
        as_written.go_on(part.whole(own) if followed else part.right)
        if unrounded is not as_written:
            unrounded.go_on(exact.whole(behind) if followed else part.right)


def _is_read(cell: object) -> bool:
    return cell is not None and not isinstance(cell, Unreadable)


def _stands_for(written: Any, meant: Any, verdict: Verdict, part: Part) -> bool:
    """Is this cell just `meant`, as rounded or as reached by way of rounded numbers?"""
    if not isinstance(written, float):
        return False
    return part.agrees(written, meant) or (verdict != "wrong" and abs(written - meant) < DRIFT)


def _verdicts(
    given: Cells, part: Part, exact: Part, true: Part | None, trusted: bool, rounded: bool
) -> list[Verdict]:
    own, behind = part.cells(part.right), exact.cells(exact.right)
    key = true.cells(true.right) if true else None

    def verdict(i: int) -> Verdict:
        if not _is_read(given[i]):
            return "blank" if given[i] is None else "unreadable"
        if true and key and true.agrees(given[i], key[i]):
            return "right"
        if not part.agrees(given[i], own[i], behind[i]) and not (
            rounded and part.may_round_to(i, given[i], own[i], behind[i])
        ):
            return "wrong"
        if key and isinstance(key[i], float) and behind[i] == key[i]:
            return "right"  # it differs from the key only through rounding
        return "carried" if trusted else "wrong"

    return [verdict(i) for i in range(len(given))]


def _recognise(
    given: Cells, part: Part, exact: Part, slips: bool = False
) -> tuple[Mistake | None, Any]:
    """The faulty rule that fits the cells better than the right one does, and what it gives."""
    read = [i for i, cell in enumerate(given) if _is_read(cell)]

    def fit(value: Any, behind: Any) -> tuple[int, float]:
        """The cells that a rule explains, if they are nearly all, and then how closely."""
        own, unrounded = part.cells(value), exact.cells(behind)
        near, gaps = len(read), 0.0
        for i in read:
            if part.may_round_to(i, given[i], own[i], unrounded[i]):
                gaps += min(part.gap(given[i], own[i]), part.gap(given[i], unrounded[i]))
            elif (near := near - 1) <= 0.7 * len(read):
                return 0, 0  # a few cells can match by chance
        return near, -gaps

    found: tuple[Mistake | None, Any] = (None, exact.right)
    right = part.cells(part.right)
    if all(part.agrees(given[i], right[i]) for i in read):
        return found
    best = fit(part.right, exact.right)
    for (mistake, faulty), (_, behind) in zip(part.mistakes, exact.mistakes, strict=True):
        if mistake.is_slip and not slips:
            continue
        # On a lecturer's own numbers, a faulty rule may give next to what the right one does.
        if (score := fit(faulty, behind)) > best and not part.is_like_rounding(faulty, part.right):
            found, best = (mistake, behind), score
    return found


def _is_too_coarse(given: Cells, verdicts: Sequence[Verdict], part: Part) -> bool:
    cells = zip(given, part.cells(part.right), verdicts, strict=True)
    return all(part.is_coarse(g, r) for g, r, v in cells if v == "wrong")
