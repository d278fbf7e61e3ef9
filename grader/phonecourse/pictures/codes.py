"""Three target codes of two columns that know nothing about fraud.

The naive code leaks most in tiny groups, and leave-one-out in large ones, so both are shown.
"""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from featurekit import Case, Exercise
from featurekit.pictures import Lang, Panel, Reading, Work, image_of, number, say
from featurekit.shapes import Floats

from ..listings import fraud, lecture
from ..metrics import auc, pearson
from . import canvas
from .features import Feature, board_case, feature_of

EXERCISES = {
    "naive": "naive_encode",
    "leave-one-out": "leave_one_out_encode",
    "out-of-fold": "out_of_fold_encode",
}
BLOCKS = 5
# Every right code of a model lies in this range, so the three panels share a scale.
MODEL_CODES = (0.06, 0.17)


def guessing_auc(codes: Floats, labels: Floats) -> float:
    """Cross-validated AUC of the fraud share at the nearest code, much as a deep tree guesses."""
    if np.isnan(codes).any():
        return np.nan
    guesses = np.empty(len(codes))
    for block in np.array_split(np.arange(len(codes)), BLOCKS):
        known, groups = np.unique(np.delete(codes, block).round(12), return_inverse=True)
        shares = np.bincount(groups, np.delete(labels, block)) / np.bincount(groups)
        guesses[block] = shares[abs(codes[block, None] - known).argmin(axis=1)]
    return auc(guesses, labels)


@cache
def _by_model(exercise: Exercise) -> Case:
    return board_case(exercise).but(categories=lecture()["model"].rename("categories"))


def _strips(axes: Axes, code: Feature, lang: Lang) -> None:
    """A line for each model, with a mark at every code that its listings got."""
    models, lines = np.unique(lecture()["model"].to_numpy(str), return_inverse=True)
    for (rows, colour, _), marker, shift in zip(canvas.classes(fraud(), lang), "v^", (-1, 1)):
        x, y = np.unique(np.c_[code.values, lines + 0.17 * shift][rows], axis=0).T
        axes.scatter(x, y, s=32, marker=marker, color=colour, linewidths=0, zorder=2)
    axes.set_yticks(range(len(models)), models.tolist(), size=8)
    axes.set(xlim=canvas.span(np.r_[MODEL_CODES, code.values]), ylim=(len(models) - 0.4, -0.6))
    axes.grid(axis="y", color=canvas.FAINT)
    axes.set_xlabel(say("axis.model-code", lang))


def _panel(work: Work, name: str, exercise: str, lang: Lang) -> Panel:
    region = feature_of(work, exercise)
    model = feature_of(work, exercise, case=_by_model(work.exercises[exercise]))
    if not region or not model:
        return Panel(name, exercise)
    figure = Figure((3.2, 4.9))
    halves = figure.add_gridspec(2, height_ratios=[5, 4])
    above, below = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
    edges = np.linspace(*canvas.span(np.r_[0, 1, region.values]), 22)
    hidden = canvas.histograms(above, region, "region-code", lang, edges)
    _strips(below.add_subplot(), model, lang)
    r = number(region.measure("r")), number(pearson(region.reference, fraud()))
    readings = [Reading(say("reading.r-of-region", lang), *r, "expected")]
    readings += [
        Reading(
            say(f"reading.guessed-by-{column}", lang),
            number(guessing_auc(code.values, fraud()), 2),
            number(guessing_auc(code.reference, fraud()), 2),
            "expected",
        )
        for column, code in [("region", region), ("model", model)]
    ]
    return Panel(name, exercise, image_of(figure), readings, region.failing, hidden)


def panels(work: Work, lang: Lang) -> list[Panel]:
    return [_panel(work, name, exercise, lang) for name, exercise in EXERCISES.items()]
