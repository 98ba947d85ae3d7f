"""Worksheets of filters, calibrations and class models."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from chemolab.algorithms.calibration import CONFIDENCE
from chemolab.algorithms.region import Region
from chemolab.explain.components.placing import DISTANCE, RESIDUAL, TOTAL
from chemolab.explain.frame import Block, Frame
from chemolab.explain.spectra import calibration, components, msc, plsda, prediction, savgol, simca
from chemolab.explain.spectra.selection import SelectionStory
from chemolab.explain.story import Heads
from chemolab.explain.words import tidy
from chemolab.explain.worksheets import kit, posed
from chemolab.explain.worksheets.kit import LINE, boxes, find, start, step
from chemolab.inputs import Samples
from chemolab.labelled import Names
from chemolab.translation import say


@posed.register
def _filter(story: savgol.SavgolStory) -> Iterator[Frame]:
    samples, half = story.run.samples, len(story.run.weights) // 2
    yield start(story, kit.samples(samples))
    weights = boxes("", ["j", *range(-half, half + 1)], ["c"])
    yield step(
        say("The weights"),
        say("S₂ is the sum of j², and S₄ that of j⁴."),
        story.formula,
        LINE,
        weights,
    )
    points = boxes("", ["", *samples.variables[half:-half]], samples.names)
    yield step(say("Filtered"), say("Leave out the points at the ends."), savgol.SUM, points)


@posed.register
def _scatter(story: msc.MSCStory) -> Iterator[Frame]:
    samples = story.run.samples
    yield start(story, kit.samples(samples))
    yield step(say("The mean spectrum"), "", boxes("", ["", *samples.variables], ["r"]))
    yield step(
        say("The lines"), "", msc.LINE, boxes("", ["", "", "b", "a"], samples.names, long=[1])
    )
    yield step(
        say("Corrected"), "", msc.CORRECT, boxes("", ["", *samples.variables], samples.names)
    )


@posed.register
def _selection(story: SelectionStory) -> Iterator[Frame]:
    names = story.run.samples.names
    yield start(story, kit.samples(story.run.samples))
    table = [kit.triangle("", [*map(str, names)])] * (len(names) <= kit.MOST_COLUMNS)
    yield step(say("The first two"), say("Which two are farthest apart?"), *table, LINE)
    header = ["", say("sample"), say("to the nearest chosen")]
    yield step(say("The rest"), "", boxes("", header, range(3, len(story.run.rows) + 1)))


def _with_target(model: Any) -> list[Block]:
    y = kit.table(
        say("By the reference method"), model.samples.names, [model.target], model.y[:, None]
    )
    return [kit.samples(model.samples), y]


def _centring(samples: Samples, targets: Heads) -> Frame:
    header = ["", *samples.variables, *targets]
    return step(say("Centring"), "", boxes("", header, [say("mean"), *samples.names]))


def _equation(samples: Samples, *how: Block) -> Frame:
    b = boxes("", ["", *samples.variables], ["b"])
    return step(say("The equation"), "", *how, b, calibration.INTERCEPT, *find("b₀"))


@posed.register
def _least_squares(story: calibration.MLRStory) -> Iterator[Frame]:
    samples, variables = story.run.samples, story.run.samples.variables
    yield start(story, *_with_target(story.run))
    yield _centring(samples, [story.run.target])
    sums = (
        boxes("XᵀX", ["", *variables], variables),
        boxes("Xᵀy", ["", story.run.target], variables),
    )
    yield step(say("The sums"), "", calibration.NORMAL, *sums)
    yield _equation(samples, LINE, LINE)


def _components(story: components.ComponentsStory[Any]) -> Iterator[Frame]:
    """One, unless the number was given: a number that was chosen is an answer."""
    samples = story.samples
    yield _centring(samples, story.targets)
    for a in range(len(story.latent) if story.first == 2 else 1):
        rules = [components.WEIGHTS] * story.is_pls
        yield step(
            say("Component {number}", number=a + 1),
            "",
            *rules,
            boxes("", ["", *samples.variables], ["c", "w", "p"] if story.is_pls else ["w"]),
            components.SCORES,
            components.SLOPES,
            *find("q"),
            boxes("", ["", "t", "q t", "y − q t"], samples.names),
            components.DEFLATE,
        )


@posed.register
def _on_components(story: calibration.ComponentsCalibrationStory) -> Iterator[Frame]:
    yield start(story, *_with_target(story.run))
    yield from _components(story)
    is_one = story.first > 2 or story.run.components == 1
    yield _equation(
        story.samples, calibration.ONE_COMPONENT if is_one else calibration.COEFFICIENTS
    )


@posed.register
def _discriminant(story: plsda.PLSDAStory) -> Iterator[Frame]:
    yield start(story, kit.samples(story.samples, with_classes=True))
    yield from _components(story)


def _model(region: Region, variables: Names, caption: str) -> Iterator[Block]:
    """What T² and Q are worked from."""
    variances, R, P = region.axes
    numbers = [str(a + 1) for a in range(region.a)]
    vectors = {"p": P} if R is P else {"w": R, "p": P}
    header = [say("mean"), *(name + a for name in vectors for a in numbers)]
    mean = tidy(region.known.mean(axis=0), abs(region.known).max(axis=0))
    yield kit.table(
        caption, variables, header, np.column_stack([mean, *map(tidy, vectors.values())])
    )
    yield kit.table(say("Variances"), [f"t{a}" for a in numbers], ["λ"], variances[:, None])
    if usual := region.yardstick:
        sizes = np.array([[each.mean, each.N] for each in (usual.T2, usual.Q)])
        yield kit.table("", ["T²", "Q"], [say("usual"), "N"], sizes)


def _limit(region: Region, confidence: float) -> Block:
    usual = region.yardstick
    limit = usual.limit(confidence) if usual else region.limit(confidence) ** 2
    return kit.table("", [say("total") if usual else "T²"], [say("limit")], np.array([[limit]]))


def _distances(title: str) -> Frame:
    work = [LINE, DISTANCE, *find("T²"), RESIDUAL, *find("Q"), TOTAL, *find(say("total")), LINE]
    return step(title, say("Is that too far?"), *work)


@posed.register
def _prediction(story: prediction.PredictionStory) -> Iterator[Frame]:
    model, variables = story.model, story.model.samples.variables
    b = kit.table(
        say("The equation"),
        ["b₀", *variables],
        ["b"],
        np.append(model.intercept, model.solved.b)[:, None],
    )
    region = [
        *_model(model.region, variables, say("The model")),
        _limit(model.region, CONFIDENCE),
    ]
    yield start(story, kit.new(story.run.sample), b, *region)
    yield step(say("The prediction"), "", *find(model.target))
    yield _distances(say("Can it be trusted?"))


@posed.register
def _response(story: plsda.ResponseStory) -> Iterator[Frame]:
    latent, known = story.run.model.latent, story.run.model.training
    b = np.vstack([latent.y_mean - latent.x_mean @ latent.B, latent.B])
    yield start(
        story,
        kit.new(story.run.sample),
        kit.table("b", ["b₀", *known.samples.variables], known.labels, b),
    )
    responses = boxes("", ["", "", say("response")], known.labels, long=[1])
    yield step(say("The responses"), say("Which class responds most?"), responses, LINE)


@posed.register
def _class_models(story: simca.SIMCAStory) -> Iterator[Frame]:
    known = story.run.training
    yield start(story, kit.samples(known.samples, with_classes=True))
    for c, name in enumerate(known.labels):
        yield step(
            say("The model of {name}", name=name),
            say("How far out may a sample of this class lie?"),
            boxes("", ["", "T²", "Q"], [*known.samples.names[known.codes == c], say("usual"), "N"]),
            simca.WEIGHT,
            *find(say("limit")),
        )


@posed.register
def _acceptance(story: simca.AcceptanceStory) -> Iterator[Frame]:
    model, known, givens = story.run.model, story.run.model.training, list[Block]()
    for name, each in zip(known.labels, model.steps, strict=True):
        givens += _model(each.region, known.samples.variables[each.columns], str(name))
        givens.append(_limit(each.region, model.confidence))
    yield start(story, kit.new(story.run.sample), *givens)
    yield from (_distances(say("Against {name}", name=name)) for name in known.labels)
