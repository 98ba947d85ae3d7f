"""A question: one variant of a topic, with its key."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from random import Random, SystemRandom
from typing import Any
from zlib import crc32

from chemolab import translation
from chemolab.checks import InputError, listed, whole_number
from chemolab.practice.feedback import precision
from chemolab.practice.marking import Mark, mark
from chemolab.practice.own import OWN, posed, shuffled
from chemolab.practice.parts import Part
from chemolab.practice.topic import OWN_TITLE, OWN_TOPIC, TOPICS, Problem, Setting, Walk
from chemolab.run import AnyRun
from chemolab.translation import later, say

DRAWS = 100_000  # before a topic is taken to have no suitable numbers


class Question:
    """Left as a cell's last line, it shows as its answer sheet."""

    def __init__(self, topic: str, problem: Problem, seed: int | None = None) -> None:
        self.topic, self.problem, self.seed = topic, problem, seed
        self.is_own = OWN_TOPIC in problem  # a lecturer's own numbers, or choices
        self.kind = (OWN if self.is_own else TOPICS)[topic]
        self.lesson, self.is_free = self.kind.lesson, False  # free: any numbers would do
        self._walk()

    def _walk(self) -> None:
        walk = Walk(self.kind, self.problem)
        self._setting, self._parts = walk.setting, {part.name: part for part in walk.rightly()}
        self._catalogue = translation.catalogue
        vars(self).pop("solved", None)  # its names are in the earlier language

    @property
    def title(self) -> str:
        return self.problem.get(OWN_TITLE) or self.kind.title

    @property
    def is_dealt(self) -> bool:
        """Whether its topic and seed are all that any chemolab needs to make it again."""
        return self.kind.is_ours and all(map(str.isidentifier, self.problem))

    @property
    def precision(self) -> str:
        return precision([*self.parts.values()], made_up=not self.is_own)

    @property
    def form(self) -> list[Part]:
        """The parts that a paper has room for. Their number says nothing of the answers."""
        if not self.setting.room:
            return [*self.parts.values()]
        return [*Walk(self.kind, self.problem, on_paper=True).rightly()]

    @property
    def parts(self) -> dict[str, Part]:
        if self._catalogue is not translation.catalogue:
            self._walk()
        return self._parts

    @property
    def setting(self) -> Setting:
        if self._catalogue is not translation.catalogue:
            self._walk()
        return self._setting

    @cached_property
    def solved(self) -> AnyRun | None:
        """The run that works the question, if a method does."""
        return self.setting.solution() if self.setting.solution else None

    @cached_property
    def key(self) -> dict[str, Any]:
        """The right answers by part name, rounded as the question asks."""
        self.is_free = False
        return {name: part.written(part.right) for name, part in self.parts.items()}

    def mark(self, answers: Mapping[str, object], strict: bool = True) -> Mark:
        """Mark answers given by part name, as in `key`. If `strict`, another name is an error."""
        if not isinstance(answers, Mapping):
            text = later("Give the answers in a dict, under the names {parts}.")
            raise InputError(say(text, parts=listed(self.parts)))
        marked = mark(self.kind, self.problem, self.parts, answers)
        if strict and (stray := answers.keys() - marked.parts.keys() - self.parts.keys()):
            text = later("No part is called {name}. They are {parts}.")
            raise InputError(say(text, name=listed(stray), parts=listed(marked.parts)))
        return marked

    def __repr__(self) -> str:
        which = "…" if self.is_own else f"seed={self.seed}"
        return f"cl.exercise({self.topic!r}, {which})"

    def _ipython_display_(self) -> None:
        from chemolab.display.sheet import show

        show(self)


def exercise(topic: str, seed: int | None = None, **own: Any) -> Question:
    """A question on a topic. The same seed gives the same numbers; no seed, new ones.

    data: your own table, or its file, in place of drawn numbers. The method's options go with it.
    text, title: your own wording.
    """
    return deal(*posed(topic, own), seed)


def deal(topic: str, own: Problem, seed: int | None) -> Question:
    """`own` is what a lecturer has fixed. The rest is drawn."""
    is_free = seed is None and not own
    if seed is None and OWN_TOPIC in own:  # so that a sheet finds the work that was done on it
        seed = crc32(repr({k: v for k, v in own.items() if k.isidentifier()}).encode())
    seed = SystemRandom().randrange(100_000) if seed is None else whole_number("seed", seed)
    rng = Random(f"{topic} {seed}")
    if OWN_TOPIC in own:
        return Question(topic, own | shuffled(own, rng), seed)
    for _ in range(DRAWS):
        if (problem := TOPICS[topic].draw(rng)) is not None:
            question = Question(topic, problem | own, seed)
            if _tells_mistakes_apart(question.parts.values()):
                question.is_free = is_free
                return question
    raise RuntimeError(f"No numbers were found that suit the topic {topic}.")


def exercise_topics() -> list[str]:
    """The topics, in the order of their lessons."""
    return sorted(TOPICS, key=lambda name: TOPICS[name].lesson)


def _tells_mistakes_apart(parts: Iterable[Part]) -> bool:
    """Every known mistake must show somewhere, and never look like another, or like rounding."""
    known, showing = set(), set()
    for part in parts:

        def alike(a: Any, b: Any, part: Part = part) -> bool:
            return all(map(part.agrees, part.cells(a), part.cells(b)))

        known |= {mistake for mistake, _ in part.mistakes}
        wrong = [(m, value) for m, value in part.mistakes if not alike(value, part.right)]
        for mistake, value in wrong:
            others = [part.right, *(v for other, v in wrong if other != mistake)]
            if any(part.is_like_rounding(value, other) for other in others):
                return False
        showing |= {mistake for mistake, _ in wrong}
    return showing == known
