"""A control loop by hand. The numbers are drawn so that nothing needs rounding."""

from collections.abc import Iterable
from functools import partial
from random import Random

from chemolab.algorithms.control import Control, control
from chemolab.explain.frame import Sentence
from chemolab.explain.instrument.control import PID
from chemolab.explain.words import vector
from chemolab.practice.mistakes import Mistake
from chemolab.practice.number_parts import Numbers
from chemolab.practice.topic import Problem, Setting, Steps, given, topic
from chemolab.translation import later, say

ONLY_THE_CHANGE = Mistake(
    later("The change Δu was given as the feed"),
    later("Add Δu to the feed of the minute before."),
    24,
    id="only_the_change",
)
KP_TIMES_ERROR = Mistake(
    later("Kp was multiplied by the error"),
    later("Multiply Kp by the error's change, Δe. It is Ki that takes the error itself."),
    24,
    id="kp_times_error",
)
SET_POINT_LAST = Mistake(
    later("The set point was subtracted"),
    later("Start from the set point, so that too low a concentration gives a positive error."),
    24,
    id="set_point_last",
)
NO_OUTFLOW = Mistake(
    later("All of the old contents were kept"),
    later("Multiply the old concentration by the share that stays, since the rest flows out."),
    24,
    id="no_outflow",
)
NOTHING_TAKEN_OFF = Mistake(
    later("The model's earlier value was not subtracted"),
    later("Add only the model's change during the delay. The reading already holds the rest."),
    24,
    id="nothing_taken_off",
)
WRONG_MINUTE = Mistake(
    later("The model's value of one minute ago was subtracted"),
    later("Go back by the whole delay, to the minute that the reading tells of."),
    24,
    id="wrong_minute",
)
BY_THE_READING = Mistake(
    later("The error was taken from the reading"),
    later("Subtract the prediction from the set point. The reading is out of date."),
    24,
    id="by_the_reading",
)


def _suit(values: Iterable[float]) -> bool:
    """They end within two places, and none is so small that a step would be mere copying."""
    return all(abs(x) > 0.5 and abs(x - round(x, 2)) < 1e-9 for x in values)


def three_minutes(rng: Random) -> Problem | None:
    gains = [rng.choice([0.5, 1, 1.5, 2]), rng.choice([0.2, 0.5, 1]), rng.choice([0.2, 0.5, 1])]
    r, renewal = rng.randrange(10, 101, 5), rng.choice([0.1, 0.2, 0.4])
    steps = control(gains, minutes=2, set_point=r, renewal=renewal).steps[1:]
    suits = sum(gains) * renewal < 1 and _suit(x for s in steps for x in (s.c, s.u, *s.terms))
    return {"gains": gains, "r": r, "renewal": renewal} if suits else None


@topic(later("Three minutes of PID control"), lesson=24, draw=three_minutes)
def pid(gains: list[float], r: int, renewal: float) -> Steps:
    (Kp, Ki, Kd), keeps = gains, 1 - renewal
    story = later(
        "Each minute a simulated reactor's concentration c becomes {keeps} c + {effect} u, where u "
        "is the feed. It is read at once. Until minute 0, c, u and the error e are all 0; then the "
        "set point becomes {r}. The gains Kp, Ki and Kd are {gains}."
    )
    yield Setting(
        [Sentence(say(story, keeps=keeps, effect=renewal, r=r, gains=vector(gains))), PID],
        partial(control, gains, minutes=2, set_point=r, renewal=renewal),
    )
    u = yield Numbers(
        "u0",
        say("Minute {k}: what is the feed?", k=0),
        sum(gains) * r,
        columns=["u"],
        hint=say("The error has jumped from 0, so Δe, e and Δ²e all equal the set point."),
    )
    c, e1, e2 = 0.0, r, 0
    for k in (1, 2):
        c = yield Numbers(
            f"c{k}",
            say("Minute {k}: what is the concentration?", k=k),
            keeps * c + renewal * u,
            columns=["c"],
            hint=say("Use the concentration and the feed of the minute before."),
            mistakes=[(NO_OUTFLOW, c + renewal * u)],
        )
        e = yield Numbers(
            f"e{k}",
            say("Minute {k}: what is the error?", k=k),
            r - c,
            columns=["e"],
            beside=True,
            hint=say("Subtract the concentration from the set point."),
            mistakes=[(SET_POINT_LAST, c - r)],
        )
        change = Kp * (e - e1) + Ki * e + Kd * (e - 2 * e1 + e2)
        u = yield Numbers(
            f"u{k}",
            say("Minute {k}: what is the feed?", k=k),
            u + change,
            columns=["u"],
            hint=say("Δe is this error less the last, and Δ²e is this Δe less the last."),
            mistakes=[(ONLY_THE_CHANGE, change), (KP_TIMES_ERROR, u + change + Kp * e1)],
        )
        e1, e2 = e, e1


def _predicted(gains: list[float], r: int, renewal: float, effect: float) -> Control:
    error = effect / renewal - 1
    return control(
        [*gains, 0], delay=2, minutes=4, set_point=r, renewal=renewal, smith=True, model_error=error
    )


def late_readings(rng: Random) -> Problem | None:
    gains, effect = [rng.choice([0.5, 1, 1.5]), rng.choice([0.5, 1])], rng.choice([0.2, 0.4, 0.5])
    r, renewal = rng.randrange(10, 301, 5), rng.choice([0.2, 0.4, 0.5])
    *known, last = _predicted(gains, r, renewal, effect).steps[1:]
    values = [last.y, last.m, *(x for s in known for x in (s.m, s.e, s.u, r - s.y))]
    suits = effect != renewal and sum(gains) * effect < 1.1 and _suit(values)
    return {"gains": gains, "r": r, "renewal": renewal, "effect": effect} if suits else None


@topic(later("Smith's predictor"), lesson=24, draw=late_readings)
def smith(gains: list[float], r: int, renewal: float, effect: float) -> Steps:
    run, (Kp, Ki), keeps = _predicted(gains, r, renewal, effect), gains, 1 - renewal
    story = later(
        "A simulated reactor has the set point {r}, and its reading y is 2 min late. In Smith's "
        "predictor the model's m becomes {keeps} m + {effect} u each minute, where u is the feed. "
        "The rule is Δu = {Kp} Δe + {Ki} e. Go on from this record."
    )
    record: list[list[float | str]] = [[s.y, s.m, s.e, s.u] for s in run.steps[:3]]
    record += [[s.y, "", "", ""] for s in run.steps[3:]]
    yield Setting(
        [
            Sentence(say(story, r=r, keeps=keeps, effect=effect, Kp=Kp, Ki=Ki)),
            given([say("minute"), *"ymeu"], [*"01234"], record),
        ],
        lambda: run,
    )
    m, e1, u = [float(s.m) for s in run.steps[:3]], run.steps[2].e, float(run.steps[2].u)
    for k in (3, 4):
        y = float(run.steps[k].y)
        now = yield Numbers(
            f"m{k}",
            say("Minute {k}: what does the model give?", k=k),
            keeps * m[-1] + effect * u,
            columns=["m"],
            hint=say("Use the model's value and the feed of the minute before."),
            mistakes=[(NO_OUTFLOW, m[-1] + effect * u)],
        )
        m.append(now)
        p = yield Numbers(
            f"p{k}",
            say("Minute {k}: what is the prediction?", k=k),
            y + now - m[k - 2],
            columns=["p"],
            beside=True,
            hint=say("Add to the reading what the model has gained during the delay."),
            mistakes=[(NOTHING_TAKEN_OFF, y + now), (WRONG_MINUTE, y + now - m[k - 1])],
        )
        if k == 4:
            return
        e = yield Numbers(
            "e3",
            say("Minute {k}: what is the error?", k=k),
            r - p,
            columns=["e"],
            hint=say("The controller goes by the prediction."),
            mistakes=[(BY_THE_READING, r - y), (SET_POINT_LAST, p - r)],
        )
        change = Kp * (e - e1) + Ki * e
        u = yield Numbers(
            "u3",
            say("Minute {k}: what is the feed?", k=k),
            u + change,
            columns=["u"],
            beside=True,
            hint=say("Find Δu by the rule, and add it to the last feed."),
            mistakes=[(ONLY_THE_CHANGE, change), (KP_TIMES_ERROR, u + change + Kp * e1)],
        )
