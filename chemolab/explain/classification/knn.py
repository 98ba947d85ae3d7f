"""Nearest neighbours: the distances, their ranking, the neighbours and the vote."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import numpy as np

from chemolab.algorithms.classifier import UNDECIDED, Training
from chemolab.algorithms.distances import pair_run
from chemolab.algorithms.knn import KNN, Chosen, Measured, NeighbourVote, Ranked, Voted
from chemolab.explain import drawing as draw
from chemolab.explain.classification import classifier as shared
from chemolab.explain.classification.classifier import MapStory, class_name
from chemolab.explain.frame import Block, Cell, Frame, Grid, Sentence, Tone
from chemolab.explain.likeness.distances import METRICS, DistanceStory, metric_name
from chemolab.explain.sample_map import SampleMap
from chemolab.explain.story import BY_HAND, measurements, part_of
from chemolab.explain.words import first_of
from chemolab.numerals import number
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def rule(model: KNN) -> Sentence:
    text = (
        later(
            "A new sample takes the class of the training sample nearest to it, by {metric} "
            "distance."
        )
        if model.k == 1
        else later(
            "The {k} known samples nearest to a new one, by {metric} distance, vote on its class."
        )
    )
    return Sentence(say(text, k=model.k, metric=metric_name(model.metric.name)))


class KNNStory(MapStory[KNN]):
    description = later(
        "The training samples by class, with the region that each class would claim."
    )

    @property
    def known(self) -> Training:
        return self.run.training

    @property
    def title(self) -> str:
        text = later("Nearest neighbours, k = {k}, with {n:,} training samples")
        return say(text, k=self.run.k, n=len(self.known.samples))

    def opening(self) -> Frame:
        text = say(
            "The samples are only stored. The work begins when there is an unknown to classify."
        )
        table = shared.class_table(self.known, shared.sizes_column(self.known))
        return Frame(say("The training set"), [rule(self.run), table, Sentence(text, tone="aside")])

    def worked(self, k: int) -> Frame:
        raise IndexError(k)

    def picture(self, ax: Axes, final: bool) -> None:
        shared.shade(ax, shared.regions(shared.class_map(ax, self.known), self.run))


class VoteStory(MapStory[NeighbourVote]):
    description = later(
        "The new sample as a star, joined to its neighbours among the training samples."
    )

    def __init__(self, run: NeighbourVote) -> None:
        super().__init__(run)
        measured, ranked, chosen, self.vote = cast(
            tuple[Measured, Ranked, Chosen, Voted], run.steps
        )
        self.d, self.order, self.neighbours = measured.d, ranked.order, chosen.neighbours
        self.name = str(run.sample.names[0])

    @property
    def known(self) -> Training:
        return self.run.model.training

    @property
    def title(self) -> str:
        return say(
            "Classifying {name} by nearest neighbours, k = {k}", name=self.name, k=self.run.model.k
        )

    def opening(self) -> Frame:
        sample, known = self.run.sample, self.known.samples
        tables = [
            measurements(sample, sample.X, say("New")),
            measurements(known, known.X, say("Known")),
        ]
        return Frame(say("Start"), [rule(self.run.model), *tables])

    def worked(self, k: int) -> Frame:
        return (self._distances, self._ranking, self._neighbours, self._voting)[k - 1]()

    def _distances(self) -> Frame:
        model, n = self.run.model, len(self.d)
        rows = [
            [*self._sample(i), Cell(number(self.d[i]), True, "new")]
            for i in range(n if n <= BY_HAND else 5)
        ]
        pair = pair_run(self.run.sample, 0, self.known.samples, 0, model.metric)
        formula = METRICS[model.metric.name][1]
        blocks: list[Block] = [
            Grid(first_of(len(rows), n), [say("sample"), say("class"), "d"], rows),
            formula,
            *DistanceStory(pair).sums(1),
        ]
        return Frame(say("The distances"), blocks, say("How far is it from each known sample?"))

    def _ranking(self) -> Frame:
        unsorted = sorted(self.order[self._places()])
        rows = [[Cell(str(self.known.samples.names[i])), Cell(number(self.d[i]))] for i in unsorted]
        caption = part_of("", len(rows), len(self.d), 1, 1)
        blocks: list[Block] = [
            Sentence(say("Sort the known samples, nearest first.")),
            Grid(caption, [say("sample"), "d"], rows),
            self.ranks(False),
        ]
        return Frame(say("The ranking"), blocks, say("In what order do they come?"))

    def _neighbours(self) -> Frame:
        k, count = self.run.model.k, len(self.neighbours)
        if count > k:
            text = later(
                "Samples tie for place {k}. They are equally near, so all {count} will vote."
            )
        elif k == 1:
            text = later("The nearest, at {d}, is the only neighbour. The others have no say.")
        else:
            text = later(
                "The first {k}, out to a distance of {d}, are the neighbours. The rest have no say."
            )
        sentence = say(text, k=k, count=count, d=float(self.d[self.neighbours[-1]]))
        blocks: list[Block] = [
            self.ranks(True),
            Sentence(sentence, True, "caution" if count > k else "plain"),
        ]
        return Frame(say("The neighbours"), blocks, say("Which of them will vote?"))

    def _voting(self) -> Frame:
        return Frame(
            say("The vote"),
            [self.ranks(True), *self.verdict(), *shared.if_far(self.known, self.run.sample)],
            say("Which class wins?"),
        )

    def _sample(self, i: int) -> list[Cell]:
        return [
            Cell(str(self.known.samples.names[i])),
            Cell(class_name(self.known, self.known.codes[i])),
        ]

    def _places(self) -> list[int]:
        """Those of the ranking that are shown."""
        count, n = len(self.neighbours), len(self.order)
        if n > BY_HAND <= count:  # show where the line is drawn
            return [0, 1, 2, *range(count - 3, min(count + 2, n))]
        return [*range(n if n <= BY_HAND else min(max(count + 2, 5), BY_HAND))]

    def ranks(self, marked: bool) -> Grid:
        count, n, rows = len(self.neighbours), len(self.order), []
        for place in self._places():
            i = self.order[place]
            d = Cell(number(self.d[i]), mark="chosen" if marked and place < count else "")
            rows.append([Cell(str(place + 1)), *self._sample(i), d])
        caption = "" if len(rows) == n else say("{shown} of {n:,} places", shown=len(rows), n=n)
        return Grid(caption, ["", say("sample"), say("class"), "d"], rows, outcome=not marked)

    def verdict(self) -> list[Block]:
        vote = self.vote
        tally = [
            [
                Cell(class_name(self.known, c)),
                Cell(str(vote.votes[c]), mark="new" if c == vote.winner else ""),
            ]
            for c in np.flatnonzero(vote.votes)[:BY_HAND].tolist()
        ]
        if vote.winner == UNDECIDED:
            text = later(
                "The vote is tied, and so are the nearest members of the tied classes: undecided."
            )
        elif vote.tied:
            text = later("The vote is tied. It goes to “{winner}”, whose member is nearest.")
        else:
            text = later("“{winner}” wins, with {votes} of {count}.")
        winner, votes = class_name(self.known, vote.winner), vote.votes.max()
        sentence = say(text, winner=winner, votes=votes, count=len(self.neighbours))
        tone: Tone = "caution" if vote.tied else "plain"
        return [
            Grid("", [say("class"), say("votes")], tally, outcome=True),
            Sentence(sentence, True, tone),
        ]

    def picture(self, ax: Axes, final: bool) -> None:
        samples = shared.class_map(ax, self.known, also=self.run.sample.X)
        if not final:
            self._links(samples, self.order[:200], draw.GREY, 0.6, draw.during((1, 3)))
            shared.star(samples, self.run.sample.X)
        self.outcome(samples)

    def outcome(self, samples: SampleMap) -> None:
        self._links(samples, self.neighbours, draw.ORANGE, 1.5, draw.since(3))
        samples.ring(self.neighbours, draw.since(3))
        shared.star(samples, self.run.sample.X, self.vote.winner, draw.since(4))

    def _links(
        self, samples: SampleMap, rows: np.ndarray, ink: str, width: float, url: str
    ) -> None:
        here = samples.project(self.run.sample.X)[0]
        path = [point for there in samples.xy[rows] for point in (here, there, here * np.nan)]
        samples.ax.plot(*np.transpose(path), color=ink, lw=width, zorder=1, url=url)
