"""The noise bar against the number of features."""

import numpy as np

from featurekit import Case
from featurekit.pictures import Lang, Panel, Reading, Work, number, say

from ..listings import fraud, lecture_feature
from ..noise import largest_r
from . import canvas
from .features import plottable

EXERCISE = "noise_bar"
# Trials by number of features: about three times the noise that marking draws on this board.
TRIALS = {1: 200, 3: 100, 10: 200, 50: 25, 200: 15}
MAX_SECONDS = 10
LECTURE = {10: 0.053, 200: 0.088}


def _bars(work: Work) -> dict[int, float]:
    """From the fewest features up, for as long as the next call promises to be quick."""
    bars, seconds_a_column = {}, 0.0
    for features, trials in TRIALS.items():
        if seconds_a_column * features * trials > MAX_SECONDS:
            break
        given = Case.of(target=lecture_feature("is_fraud"), n_features=features, n_trials=trials)
        if (attempt := work.attempt(EXERCISE, given)) is None:
            break
        bars[features] = float(plottable(attempt.got)[0])
        seconds_a_column = attempt.outcome.seconds / (features * trials)
    return bars


def panels(work: Work, lang: Lang) -> list[Panel]:
    if not (bars := _bars(work)):
        return [Panel("noise", EXERCISE)]
    counts = np.unique(np.geomspace(1, max(TRIALS), 40).round())
    theory = [largest_r(0.5, len(fraud()), count) for count in counts]
    axes = canvas.new_axes(2.8)
    axes.plot([*bars], [*bars.values()], "o-", color=canvas.YOURS, label=say("plot.yours", lang))
    axes.plot(counts, theory, "--", color=canvas.GREY, zorder=1, label=say("plot.theory", lang))
    label = say("plot.lecture", lang)
    axes.plot([*LECTURE], [*LECTURE.values()], "D", color=canvas.INK, mfc="none", label=label)
    canvas.log_axis(axes.xaxis, [*TRIALS])
    axes.set_ylim(canvas.span(np.array([0, 0.1, *bars.values()])))
    axes.set(xlabel=say("axis.features", lang), ylabel=say("axis.noise", lang))
    canvas.legend_above(axes)
    readings = [
        Reading(say("reading.features", lang, count=x), number(bars.get(x, np.nan)), number(y))
        for x, y in LECTURE.items()
    ]
    return [Panel("noise", EXERCISE, canvas.image_of(axes), readings, work.is_failing(EXERCISE))]
