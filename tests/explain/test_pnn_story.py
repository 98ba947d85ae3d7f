"""What a PNN's story chooses to show."""

from matplotlib.figure import Figure

import chemolab as cl
from chemolab.explain.classification.pnn_pictures import spread_panels
from chemolab.explain.drawing import WIDTH
from chemolab.explain.frame import Working
from chemolab.explain.story import story_of


def test_the_runner_up_is_worked_even_if_its_probability_underflows():
    run = cl.pnn([[900], [1], [500]], ["far", "near", "second"], spread=1).explain([0])
    blocks = story_of(run).frame(3).blocks
    assert [b.sides[0] for b in blocks if isinstance(b, Working)] == ["f(near)", "f(second)"]


def test_the_spreads_curves_fit_a_phone():
    model = cl.pnn(cl.dataset("blends"))
    spread_panels(figure := Figure(), model.training, model.steps, None)
    assert figure.get_figwidth() <= WIDTH
