"""Worksheets of trees, k-means and their judging."""

from collections.abc import Iterator

from chemolab.algorithms import pairs
from chemolab.algorithms.kmeans import Assigned
from chemolab.explain.clustering.choose_k import ChoiceStory
from chemolab.explain.clustering.cluster import ClusterStory
from chemolab.explain.clustering.cross_table import PAIRS, CrossTableStory
from chemolab.explain.clustering.kmeans import KMeansStory
from chemolab.explain.frame import Frame, Sentence, Working
from chemolab.explain.worksheets import kit, posed
from chemolab.explain.worksheets.kit import GAP, LINE, MOST_COLUMNS, boxes, find, start, step
from chemolab.labelled import Names
from chemolab.translation import say, say_in


@posed.register
def _tree(story: ClusterStory) -> Iterator[Frame]:
    run, n = story.run, len(story.run.samples)
    labels, fits = Names.numbered("G", n), n <= MOST_COLUMNS
    if run.metric:
        inverse = kit.inverse(run.metric.whitening, run.samples.variables)
        yield start(story, kit.samples(run.samples), *inverse)
        if fits:
            yield step(say("The table of distances"), "", kit.triangle("D(0)", [*map(str, labels)]))
    else:
        heads = [f"{g} ({name})" for g, name in zip(labels, run.samples.names, strict=True)]
        D = pairs.square(run.D0, n) if n <= kit.WIDEST else run.D0[:0]
        yield start(story, kit.table("D(0)", heads, labels, D))
    ties = say("Where the smallest distance is tied, all those merge in one step.")
    if run.ties == "pairwise":
        ties = say("Where the smallest distance is tied, the first pair in the table merges.")
    rules = [Sentence(ties, tone="aside"), kit.until_done()]
    question = say("Which clusters merge next, and at what distance?")
    for k in range(1, n) if fits else ():
        merge = [Working(["G……", "{" + 3 * GAP + "}"]), Working(["D", GAP])]
        if k == n - 1:
            yield step(say("The last merge"), question, *merge)
        else:
            title = say("From D({before}) to D({k})", before=k - 1, k=k)
            after = kit.triangle(f"D({k})", ["G……"] * (n - k))
            yield step(title, question, *rules * (k == 1), *merge, LINE, after)
    if not fits:
        table = boxes("", [say("step"), say("members"), "D"], range(1, n), long=[1])
        yield step(question, "", *rules, table)
    yield step(say("Draw the tree."), "")


@posed.register
def _kmeans(story: KMeansStory) -> Iterator[Frame]:
    samples, centres, steps = story.samples, story.centres, story.run.steps
    first = kit.table(say("Centres"), centres, samples.variables, steps[0].centres)
    rules = [
        Sentence(say("The starting centres are given.")),
        Sentence(say("Each centre moves to the mean of its samples.")),
    ]
    yield start(story, *rules, kit.samples(samples), first, kit.until_done(), stated=False)
    rounds = sum(isinstance(each, Assigned) for each in steps)
    for k in kit.with_spare(rounds - 1, 4, 8):
        yield step(
            say("Round {number}", number=k),
            f"{say('Which centre is nearest to each?')} {say('Where does each centre go?')}",
            boxes(say("d² to each centre"), ["", *centres, say("goes to")], samples.names),
            boxes(say("Centres"), ["", *samples.variables], centres),
            *find("W"),
        )
    yield step(say("The groups"), "", boxes("", ["", say("members")], centres, long=[1]))


@posed.register
def _choice_of_k(story: ChoiceStory) -> Iterator[Frame]:
    samples, steps = story.run.samples, story.run.steps
    yield start(story, kit.samples(samples))
    header = ["k", say("members"), "W", say_in("decrease", "fall"), say("mean s")]
    table = boxes("", header, range(1, len(steps) + 1), long=[1])
    yield step(say("All together"), say("W will fall. Will the silhouette rise?"), table, LINE)


@posed.register
def _cross_table(story: CrossTableStory) -> Iterator[Frame]:
    run = story.run
    counts = kit.table(say("Classes by groups"), run.classes, run.groups, 1.0 * run.counted.counts)
    yield start(story, counts)
    yield step(
        say("The pairs"),
        say("Count the pairs of samples that are together."),
        PAIRS,
        *find(say("in one cell"), say("in one class"), say("in one group"), say("in all")),
    )
    yield step(
        say("The adjusted Rand index"),
        say(
            "Put the pairs in one cell on a scale from 0, for chance, to 1, for the most there "
            "could be."
        ),
        *find(say("by chance"), say("at most"), say_in("adjusted Rand", "index")),
    )
