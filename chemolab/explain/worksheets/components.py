"""Worksheets of principal components, and of a new sample among them."""

from collections.abc import Iterator

import numpy as np

from chemolab.explain.components import pca, placing
from chemolab.explain.frame import Block, Frame
from chemolab.explain.words import tidy
from chemolab.explain.worksheets import kit, posed
from chemolab.explain.worksheets.kit import LINE, boxes, find, start, step
from chemolab.translation import say


@posed.register
def _components(story: pca.PCAStory) -> Iterator[Frame]:
    names, variables, pcs = story.names, story.variables, story.pcs
    yield start(story, kit.samples(story.run.samples))
    yield step(
        say("Centring"),
        say("Subtract each variable's mean. The origin moves to the middle of the cloud."),
        boxes(say("Means"), ["", *variables], [say("mean")]),
        boxes(say("Centred"), ["", *variables], names),
    )
    yield step(
        say("Covariance"),
        say("Do the variables rise together?"),
        pca.COVARIANCE,
        boxes("S", ["", *variables], variables),
        *find(say("total variance")),
    )
    yield step(
        say("The axes"),
        say("Each axis points the way that makes its largest loading positive."),
        pca.EIGEN,
        *[LINE] * 2,
        boxes(say("Variances"), ["", "λ", say("share"), say("so far")], pcs),
        boxes(say("Loadings"), ["", *pcs], variables),
    )
    yield step(
        say("The scores"),
        say("Where along the new axes does each sample lie?"),
        pca.SCORE,
        boxes(say("Scores"), ["", *pcs], names),
    )
    yield step(
        say("Reconstruction"),
        say("How much of the table do the scores give back?"),
        pca.REBUILD,
        boxes(say("Rebuilt"), ["", *variables], names),
        LINE,
    )


@posed.register
def _placing(story: placing.PlacingStory) -> Iterator[Frame]:
    model, judged, variables = story.model, story.judged, story.model.samples.variables
    values = np.column_stack([tidy(model.components.P), pca.shown_mean(model)])
    givens: list[Block] = [
        kit.new(story.run.sample),
        kit.table(say("The model"), variables, [*model.names, say("mean")], values),
        kit.table(say("Variances"), model.names, ["λ"], model.variances[:, None]),
    ]
    if usual := story.off and judged.yardstick:
        sizes = np.array([[each.mean, each.N] for each in (usual.T2, usual.Q)])
        givens.append(kit.table("", ["T²", "Q"], [say("usual"), "N"], sizes))
    yield start(story, *givens, *story.limits())
    centred = boxes("", ["", *variables], [say("centred")])
    yield step(say("Centring"), say("Subtract the known samples' mean."), centred)
    yield step(
        say("The Mahalanobis distance"),
        say("How many standard deviations out is it?"),
        pca.SCORE,
        placing.DISTANCE,
        boxes("", ["", "", "t", "t²/λ"], model.names, long=[1]),
        *find("T²", "D"),
    )
    if story.off:
        yield step(
            say("The residual"),
            say("How much of it do the components miss?"),
            placing.RESIDUAL,
            boxes("", ["", *variables], [say("rebuilt"), say("residual")]),
            *find("Q"),
        )
    total = [placing.TOTAL, *find(say("total"))] if usual else []
    yield step(say("The verdict"), say("Is that too far?"), *total, LINE)
