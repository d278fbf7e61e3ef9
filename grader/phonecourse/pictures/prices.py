"""The two humps of the price ratio, and the corridor around the typical price."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from featurekit.pictures import Lang, Panel, Reading, Work, number, say
from featurekit.shapes import Floats

from ..listings import BETA, fraud, lecture, lecture_feature
from . import canvas
from .features import Feature, feature_of

FACTOR = 2
COLLECTIBLES = 4
BINS = 36
_RATIO_TICKS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
_PRICE_TICKS = [100, 300, 1000, 3000, 10_000, 30_000, 100_000]


def _edges(values: Floats) -> Floats:
    return np.linspace(*canvas.span(values, COLLECTIBLES), BINS + 1)


def _ratio_panel(ratio: Feature, lang: Lang) -> Panel:
    """The two humps look alike only on a log scale, which a wrong result may not fit."""
    if not ((_RATIO_TICKS[0] < ratio.values) & (ratio.values < _RATIO_TICKS[-1])).all():
        return canvas.histogram_panel("ratio", ratio, lang, _edges(ratio.values))
    edges = np.exp(_edges(np.log(ratio.values)))
    return canvas.histogram_panel("ratio", ratio, lang, edges, log_ticks=_RATIO_TICKS)


def humps(work: Work, lang: Lang) -> list[Panel]:
    ratio, deviation = feature_of(work, "price_ratio"), feature_of(work, "price_deviation")
    return [
        _ratio_panel(ratio, lang) if ratio else Panel("ratio", "price_ratio"),
        canvas.histogram_panel("deviation", deviation, lang, _edges(deviation.values))
        if deviation
        else Panel("deviation", "price_deviation"),
    ]


def _plane(typical: Floats, groups: Sequence[tuple[Any, str, str]], lang: Lang) -> tuple[str, int]:
    """Price against typical price, and how many listings the axes leave out."""
    price = lecture()["price"].to_numpy(float)
    usual = np.array(lecture_feature("typical"))
    left, right = usual.min() / 1.5, usual.max() * 1.5
    # Frauds reach about four times the typical price. The collectibles must not set the scale.
    bottom, top = price.min() / 1.3, price[price < 10 * usual].max() * 1.15
    visible = (left <= typical) & (typical <= right) & (price <= top)
    axes = canvas.new_axes(3.4)
    ends = np.array([left, right])
    label = say("plot.corridor", lang)
    axes.fill_between(ends, ends / FACTOR, ends * FACTOR, color=canvas.WASH, label=label)
    for rows, colour, label in groups:
        points = typical[rows & visible], price[rows & visible]
        axes.scatter(*points, s=11, color=colour, alpha=0.7, linewidths=0, label=label)
    canvas.log_axis(axes.xaxis, _PRICE_TICKS)
    canvas.log_axis(axes.yaxis, _PRICE_TICKS)
    axes.set(xlim=(left, right), ylim=(bottom, top))
    axes.set(xlabel=say("axis.typical", lang), ylabel=say("axis.price", lang))
    canvas.legend_above(axes, marker_scale=2)
    return canvas.image_of(axes), int((~visible).sum())


def _typical_panel(typical: Feature, lang: Lang) -> Panel:
    image, hidden = _plane(typical.values, canvas.classes(fraud(), lang), lang)
    row = np.argmax((lecture()["model"] == BETA) & (lecture()["year"] == 2022))
    example = Reading(
        f"{BETA}, 2022", number(typical.values[row], 0), number(typical.reference[row], 0)
    )
    readings = [example, *typical.readings(lang)]
    return Panel("typical", typical.exercise, image, readings, typical.failing, hidden)


def _outside_panel(outside: Feature, lang: Lang) -> Panel:
    flagged = np.nan_to_num(outside.values) != 0
    groups = [
        (~flagged, canvas.GREY, say("plot.inside", lang)),
        (flagged, canvas.YOURS, say("plot.outside", lang)),
    ]
    image, hidden = _plane(np.array(lecture_feature("typical")), groups, lang)
    readings = [
        Reading(
            say(f"reading.{kind}-outside", lang, total=rows.sum()),
            number(flagged[rows].sum(), 0),
            number(outside.reference[rows].sum(), 0),
            "expected",
        )
        for kind, rows in [("frauds", fraud() == 1), ("honest", fraud() == 0)]
    ]
    return Panel("outside", outside.exercise, image, readings, outside.failing, hidden)


def corridor(work: Work, lang: Lang) -> list[Panel]:
    typical, outside = feature_of(work, "typical_price"), feature_of(work, "outside_corridor")
    return [
        _typical_panel(typical, lang) if typical else Panel("typical", "typical_price"),
        _outside_panel(outside, lang) if outside else Panel("outside", "outside_corridor"),
    ]
