"""Worksheets of the classifiers, and of their validation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from chemolab.explain.classification import knn, lda, pnn
from chemolab.explain.classification.classifier import class_table
from chemolab.explain.classification.cross_validation import (
    RMSE,
    FoldByFold,
    PropertyStory,
    ValidationStory,
)
from chemolab.explain.classification.learning_machine import DECISION, MachineStory, SideStory
from chemolab.explain.classification.stepwise import StepwiseStory
from chemolab.explain.frame import Block, Cell, Frame, Grid, Sentence, Working
from chemolab.explain.likeness.distances import METRICS
from chemolab.explain.words import vector
from chemolab.explain.worksheets import kit, posed
from chemolab.explain.worksheets.kit import GAP, LINE, boxes, find, start, step
from chemolab.numerals import number
from chemolab.translation import say


@posed.register
def _neighbours(story: knn.KNNStory) -> Iterator[Frame]:
    yield start(story, kit.samples(story.known.samples, with_classes=True))


@posed.register
def _vote(story: knn.VoteStory) -> Iterator[Frame]:
    known, metric = story.known.samples, story.run.model.metric
    givens = [kit.samples(known, with_classes=True), kit.new(story.run.sample)]
    yield start(story, *givens, *kit.inverse(metric.whitening, known.variables))
    yield step(
        say("The distances"),
        f"{say('How far is it from each known sample?')} {say('In what order do they come?')}",
        METRICS[metric.name][1],
        boxes("", [say("sample"), "", "d", say("rank")], known.names, long=[1]),
    )
    yield step(say("The neighbours"), say("Which of them will vote?"), LINE)
    votes = boxes("", [say("class"), say("votes")], story.known.labels)
    yield step(say("The vote"), say("Which class wins?"), votes, LINE)


@posed.register
def _machine(story: MachineStory) -> Iterator[Frame]:
    known, n = story.known.samples, len(story.Y)
    yield start(story, kit.samples(known, with_classes=True))
    turns = kit.with_spare(len(story.run.steps), 20, kit.MOST_ROWS)
    heads = [f"{i}.  {known.names[(i - 1) % n]}" for i in turns]
    yield step(
        say("The presentations"),
        say("A score of 0 is on neither side, so it fails."),
        kit.until_done(),
        boxes("", [say("pattern"), "αᵀY", say("rule"), say("new α")], heads, long=[1, 3]),
        Working(["φ(x)", 5 * GAP]),
    )


@posed.register
def _side(story: SideStory) -> Iterator[Frame]:
    model, labels = story.run.model, story.known.labels
    sides = [[Cell("ω1, φ > 0"), Cell(str(labels[model.omega_1]))]]
    sides.append([Cell("ω2, φ < 0"), Cell(str(labels[1 - model.omega_1]))])
    weights = Sentence(f"α = {vector(model.alpha, kit.MOST_ROWS)}")
    givens = [kit.new(story.run.sample), Grid("", ["", say("class")], sides)]
    yield start(story, DECISION, weights, *givens, stated=False)
    question = say("On which side of the boundary is it?")
    yield step(say("The score"), question, Working(["Y", 3 * GAP]), *find("φ(x)"), LINE)


@posed.register
def _discriminant(story: lda.LDAStory) -> Iterator[Frame]:
    labels, variables = story.known.labels, story.known.samples.variables
    yield start(story, kit.samples(story.known.samples, with_classes=True))
    means = boxes(say("Means"), ["", *variables], labels)
    yield step(say("The classes' means"), say("Where is the middle of each class?"), means)
    yield step(
        say("The pooled covariance"),
        say(
            "Measure each sample from its own class's mean. There are g = {g} means.", g=len(labels)
        ),
        lda.POOLED,
        *[LINE] * 2,
        *(boxes(name, ["", *variables], variables) for name in ("S", "S⁻¹")),
    )
    yield step(
        say("The distances between the classes"),
        say("How many standard deviations apart are they?"),
        lda.MAHALANOBIS,
        *[LINE] * 2,
        kit.triangle(say("D between the means"), [*map(str, labels[: kit.MOST_COLUMNS])]),
    )


@posed.register
def _nearest_mean(story: lda.NearestMeanStory) -> Iterator[Frame]:
    model, sample, labels = story.run.model, story.run.sample, story.known.labels
    givens = [kit.new(sample), kit.table("", labels, [say("prior")], model.prior[:, None])]
    if model.limit:
        givens.append(
            Sentence(
                say(
                    "A sample beyond D = {limit} from every mean is of no class.", limit=model.limit
                )
            )
        )
    if story.before:
        opening, *training = posed(lda.LDAStory(model))
        yield from (Frame(opening.title, [*opening.blocks, *givens]), *training)
    else:
        means = kit.table(say("Means"), labels, sample.variables, model.averaged.means)
        yield start(story, means, *kit.inverse(model.pooled.whitening, sample.variables), *givens)
    yield step(
        say("The distances"),
        say("Δ is the sample minus a class's mean, and S the pooled covariance."),
        lda.MAHALANOBIS,
        boxes("", [say("class"), "Δ", "S⁻¹Δ", "D²", "D"], labels, long=[1, 2]),
    )
    table = boxes("", [say("class"), "φ", say("probability")], labels)
    yield step(say("The decision"), say("Which class gets it?"), lda.SCORE, table, LINE)


@posed.register
def _selection(story: StepwiseStory) -> Iterator[Frame]:
    yield start(story, kit.samples(story.run.training.samples, with_classes=True), kit.until_done())
    for k in kit.with_spare(len(story.run.steps), 4, 8):
        yield step(
            say("Round {number}", number=k),
            say("Which variable enters, or leaves?"),
            boxes("", ["", "W", "T", "W/T", "F"], story.variables),
            LINE,
            *find("Λ"),
        )


@posed.register
def _spread(story: pnn.PNNStory) -> Iterator[Frame]:
    run, known = story.run, story.known
    priors = class_table(known, pnn.priors_column(run))
    givens = [kit.samples(known.samples, with_classes=True), priors]
    if not run.steps:
        yield start(story, *givens)
        return
    tried = ", ".join(number(trial.spread) for trial in run.steps)
    yield start(story, *givens, Sentence(say("The spreads to try: {spreads}.", spreads=tried)))
    header = ["", say("spread"), say("right, of {n:,}", n=len(known.codes)), say("doubt")]
    question = say(
        "Which gets the most right, and among equals has the least doubt? The doubt is the mean of "
        "(1 − the probability given to the true class)²."
    )
    yield step(say("The training"), question, boxes("", header, range(1, len(run.steps) + 1)), LINE)


@posed.register
def _layers(story: pnn.LayersStory) -> Iterator[Frame]:
    known, labels = story.known.samples, story.known.labels
    priors = class_table(story.known, pnn.priors_column(story.run.model))
    yield start(story, kit.samples(known, with_classes=True), kit.new(story.run.sample), priors)
    yield step(
        say("The pattern layer"),
        say("Each unit turns its sample's Euclidean distance d into a likeness K."),
        pnn.KERNEL,
        boxes("", [say("sample"), "", "d", "K"], known.names, long=[1]),
    )
    yield step(
        say("The summation layer"),
        say("Each class's unit takes the mean of its own samples' kernels."),
        pnn.DENSITY,
        boxes("", [say("class"), "", say("density f")], labels, long=[1]),
    )
    yield step(
        say("The decision layer"),
        say("Which class wins, and how surely?"),
        pnn.BAYES,
        boxes("", [say("class"), "p × f", "P(c|x)"], labels),
        LINE,
    )


def _folds(story: FoldByFold[Any], *givens: Block, columns: list[str]) -> Iterator[Frame]:
    run, names = story.run, story.run.samples.names
    folds = np.zeros((len(names), 1))
    for k, fold in enumerate(run.steps, 1):
        folds[fold.test] = k
    tested = np.flatnonzero(folds)
    dealt = kit.table("", names[tested], [say("fold")], folds[tested])
    yield start(story, *givens, *[dealt] * (run.scheme != "leave-one-out"))
    table = boxes("", [say("left out"), "", *columns], names[tested], long=[1])
    yield step(say("What will the others make of what is left out?"), "", table)


@posed.register
def _validation(story: ValidationStory) -> Iterator[Frame]:
    known = story.run.training
    yield from _folds(story, kit.samples(known.samples, True), columns=[say("predicted")])
    header = [say("true ↓  predicted →"), *known.labels, say("sensitivity"), say("specificity")]
    table = boxes("", header, known.labels)
    yield step(say("The confusion matrix"), "", table, *find(say("accuracy")))


@posed.register
def _prediction(story: PropertyStory) -> Iterator[Frame]:
    run = story.run
    targets = kit.table(say("Targets"), run.samples.names, [run.target], run.y[:, None])
    columns = [say("predicted"), say("error")]
    yield from _folds(story, kit.samples(run.samples), targets, columns=columns)
    yield step(say("The error of prediction"), "", RMSE, *find("RMSE"))
