"""Boxes round peaks by hand: which to keep, and how good they are."""

from random import Random

import numpy as np

from chemolab.algorithms.boxes import COLUMNS, iou, suppress
from chemolab.algorithms.match_peaks import match_peaks
from chemolab.explain.frame import Sentence
from chemolab.explain.instrument.suppression import box_headings
from chemolab.practice.labels import label, paired
from chemolab.practice.mistakes import Mistake
from chemolab.practice.number_parts import Numbers
from chemolab.practice.parts import Choice
from chemolab.practice.topic import Problem, Setting, Steps, given, named, topic
from chemolab.translation import later, say

COUNTED_TWICE = Mistake(
    later("The shared part was counted twice"),
    later("Add the two lengths, and then take off the intersection."),
    23,
    id="shared_twice",
)
UPSIDE_DOWN = Mistake(
    later("The union was divided by the intersection"),
    later("Divide the intersection by the union. The result is never above 1."),
    23,
    id="iou_inverted",
)
OTHER_SHARE = Mistake(
    later("Precision and recall were exchanged"),
    later("Divide the hits by the boxes for the precision, and by the true peaks for the recall."),
    23,
    id="precision_for_recall",
)


def four_boxes(rng: Random) -> Problem | None:
    start, length = rng.randint(20, 60), rng.randint(10, 20)
    best = np.array([start, start + length])
    others = best + [[shift, shift + rng.randint(-3, 3)] for shift in rng.sample(range(-8, 9), 3)]
    ious = iou(best, others)
    if abs(ious - 0.5).min() < 0.03 or not 0.1 < ious.min() < ious.max() < 0.9:
        return None
    if rng.random() < [0.8, 0.3, 0, 0.5][(ious > 0.5).sum()]:  # so that no outcome is usual
        return None
    scores = sorted(rng.sample(range(55, 100), 4), reverse=True)
    return {
        "boxes": [[*box.tolist(), s / 100] for box, s in zip([best, *others], scores, strict=True)]
    }


@topic(later("Suppressing boxes"), lesson=23, draw=four_boxes)
def suppression(boxes: list[list[float]]) -> Steps:
    story = say(
        "A detector proposes these boxes on a chromatogram, in seconds. A has the highest score, "
        "so it is kept. It suppresses any box whose IoU with it is above 0.5."
    )
    yield Setting(
        [Sentence(story), given([say("box"), *box_headings()], "ABCD", boxes)],
        lambda: suppress(named(boxes, "ABCD", COLUMNS)),
        last_step=1,
    )
    (start, *starts), (end, *ends), _ = np.array(boxes, dtype=float).T
    pairs, lengths = [paired("A", name) for name in "BCD"], end - start + np.subtract(ends, starts)
    both = yield Numbers(
        "intersections",
        say("How long is each intersection?"),
        np.minimum(end, ends) - np.maximum(start, starts),
        columns=pairs,
        hint=say("It runs from the later start to the earlier end."),
    )
    either = yield Numbers(
        "unions",
        say("How long is each union?"),
        lengths - both,
        columns=pairs,
        hint=say("It is the length that lies in at least one of the two boxes."),
        mistakes=[(COUNTED_TWICE, lengths)],
    )
    ious = yield Numbers(
        "ious",
        say("What is each intersection over union?"),
        both / np.where(either, either, np.inf),
        columns=pairs,
        is_share=True,
        hint=say("Equal boxes would give 1, and boxes that do not touch 0."),
        mistakes=[(UPSIDE_DOWN, either / np.where(both, both, np.inf))],
    )
    outcomes = ["none", "B", "C", "D", "BC", "BD", "CD", "BCD"]  # so choice B is box B
    yield Choice(
        "suppressed",
        say("Which boxes does A suppress?"),
        "".join(name for name, x in zip("BCD", ious, strict=True) if x > 0.5) or "none",
        options=outcomes,
        labels=[label(later("no box")), *map(" + ".join, outcomes[1:])],
        hint=say("A box that overlaps A so much is taken for the same peak."),
    )


def a_trial(rng: Random) -> Problem | None:
    """Each box is near a peak of its own, so that the matching is plain."""
    starts = np.cumsum([rng.randint(28, 40) for _ in range(rng.randint(5, 8))])
    truth = np.array([[start, start + rng.randint(8, 14)] for start in starts])
    near = sorted(rng.sample(range(len(truth)), 4))
    shifts = rng.choices([-6, -5, -2, -1, 1, 2, 5, 6], k=4)
    found = truth[near] + [[shift, shift + rng.randint(-2, 2)] for shift in shifts]
    ious = np.array([iou(box, truth).max() for box in found])
    if abs(ious - 0.5).min() < 0.03 or not 0.1 < ious.min() < 0.5 < ious.max() < 1:
        return None
    scores = sorted(rng.sample(range(55, 100), 4), reverse=True)
    boxes = [[*box, s / 100] for box, s in zip(rng.sample(found.tolist(), 4), scores, strict=True)]
    return {"found": boxes, "truth": truth.tolist()}


@topic(later("Precision and recall"), lesson=23, draw=a_trial)
def precision_recall(found: list[list[float]], truth: list[list[int]]) -> Steps:
    peaks, header = [f"P{i + 1}" for i in range(len(truth))], box_headings()
    story = say(
        "A detector finds the boxes A to D in a standard mixture, whose true peaks are known. A "
        "box is a hit if its IoU with a true peak is at least 0.5."
    )
    tables = [
        given([say("box"), *header], "ABCD", found),
        given([say("True peaks"), *header[:2]], peaks, truth),
    ]
    yield Setting(
        [Sentence(story), *tables],
        lambda: match_peaks(named(found, "ABCD", COLUMNS), named(truth, peaks, COLUMNS[:2])),
    )
    right = np.array([iou(box, np.array(truth)).max() for box in np.array(found)])
    ious = yield Numbers(
        "ious",
        say("What is each box's IoU with the true peak that it overlaps?"),
        right,
        columns=[*"ABCD"],
        is_share=True,
        hint=say("Divide the length that is in both by the length that is in either."),
        mistakes=[(COUNTED_TWICE, right / (1 + right)), (UPSIDE_DOWN, 1 / right)],
    )
    shares = (ious >= 0.5).sum() / np.array([len(found), len(truth)])
    yield Numbers(
        "shares",
        say("Count the hits. What are the precision and the recall?"),
        shares,
        columns=[label(later("precision")), label(later("recall"))],
        is_share=True,
        hint=say("One is a share of the boxes, and the other a share of the true peaks."),
        mistakes=[(OTHER_SHARE, shares[::-1])],
    )
