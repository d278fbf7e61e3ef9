"""What all the plots share: style, colours, clipped axes and the way out to an image."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure, FigureBase
from matplotlib.ticker import MaxNLocator, NullLocator

from featurekit import pictures
from featurekit.pictures import Lang, Panel, say
from featurekit.shapes import Floats

from .features import Feature

HONEST, FRAUD, YOURS, LEAK, FAILING = "#3f7cac", "#e0457b", "#5b5bd6", "#e09b2d", "#c62f26"
INK, MUTED, GREY, FAINT, WASH = "#1f2433", "#5d6577", "#98a1b3", "#ccd1dd", "#e4e8f1"

_STYLE = {
    "figure.constrained_layout.use": True,
    "font.size": 9,
    # Students name their columns, and a "$" in a name is only a dollar.
    "text.parse_math": False,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.0,
}


@contextmanager
def house_style() -> Iterator[None]:
    """Whatever style a notebook has set is put aside, and is back afterwards."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def new_axes(height: float = 3.0, width: float = 4.2) -> Axes:
    return Figure((width, height)).add_subplot()


def image_of(axes: Axes) -> str:
    return pictures.image_of(axes.figure)


def legend_above(axes: Axes, marker_scale: float = 1) -> None:
    axes.figure.legend(loc="outside upper center", ncols=3, markerscale=marker_scale)


def log_axis(axis: Axis, ticks: Sequence[float]) -> None:
    """With plain numbers at the ticks, and no powers of ten."""
    axis.axes.set(**{"xscale" if isinstance(axis, XAxis) else "yscale": "log"})
    axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
    axis.set_minor_locator(NullLocator())


def classes(target: Any, lang: Lang) -> list[tuple[Any, str, str]]:
    """The rows, the colour and the name of the honest listings, then of the frauds."""
    return [
        (target == 0, HONEST, say("plot.honest", lang)),
        (target == 1, FRAUD, say("plot.fraud", lang)),
    ]


def span(values: Floats, outliers: int = 0) -> tuple[float, float]:
    """An axis range, never empty, for all but so many of the largest values."""
    known = np.sort(values[~np.isnan(values)])
    if len(known) == 0:
        return 0, 1
    low, high = float(known[0]), float(known[max(0, len(known) - 1 - outliers)])
    size = max(abs(low), abs(high))
    margin = (high - low) / 50 if high - low > 1e-9 * (1 + size) else (1 + size) / 2
    return low - margin, high + margin


def histograms(
    figure: FigureBase,
    feature: Feature,
    axis: str,
    lang: Lang,
    edges: Floats,
    log_ticks: Sequence[float] = (),
) -> int:
    """Honest listings above and frauds below, each on its own scale. Counts the rows left out."""
    both = figure.subplots(2, sharex=True)
    if log_ticks:
        log_axis(both[1].xaxis, log_ticks)
    shown = 0
    for axes, (rows, colour, label) in zip(both, classes(feature.target, lang)):
        counts = np.histogram(feature.values[rows], edges)[0]
        shown += counts.sum()
        axes.stairs(counts, edges, fill=True, color=colour, label=label)
        axes.set(xlim=(edges[0], edges[-1]), ylim=(0, 1.05 * max(1, counts.max())))
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
    both[1].set_xlabel(say(f"axis.{axis}", lang))
    figure.supylabel(say("plot.listings", lang), size=9, color=MUTED)
    legend_above(both[0])
    return int(len(feature.values) - shown)


def histogram_panel(
    name: str, feature: Feature, lang: Lang, edges: Floats, log_ticks: Sequence[float] = ()
) -> Panel:
    figure = Figure((4.2, 2.8))
    hidden = histograms(figure, feature, name, lang, edges, log_ticks)
    image = pictures.image_of(figure)
    return Panel(name, feature.exercise, image, feature.readings(lang), feature.failing, hidden)
