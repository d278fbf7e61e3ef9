"""The hour on a line, where the night falls apart, and on a circle, where it does not."""

from collections import defaultdict

import numpy as np
from matplotlib.patches import Circle

from featurekit.pictures import Lang, Panel, Work

from ..listings import fraud, lecture_feature
from . import canvas
from .features import Feature, feature_of

REACH = 1.45


def _circle_panel(sin: Feature, cos: Feature, lang: Lang) -> Panel:
    """A dot for each hour, where the student's coordinates put it."""
    hours = np.array(lecture_feature("hour"))
    visible = (abs(sin.values) < REACH) & (abs(cos.values) < REACH)
    axes = canvas.new_axes(2.8)
    axes.add_patch(Circle((0, 0), 1, fill=False, color=canvas.FAINT, zorder=0))
    present, first_rows = np.unique(hours[visible], return_index=True)
    x, y = sin.values[visible][first_rows], cos.values[visible][first_rows]
    for rows, colour, label in canvas.classes(fraud(), lang):
        counts = np.bincount(hours[rows], minlength=24)[present]
        axes.scatter(x, y, s=2.6 * counts, color=colour, alpha=0.8, linewidths=0, label=label)
    # Hours that land on one point share a label, such as "0=23".
    spots = defaultdict(list)
    for hour, across, up in zip(present, x.round(2), y.round(2)):
        spots[across, up].append(str(hour))
    for (across, up), names in spots.items():
        label = "=".join(names if len(names) < 3 else [*names[:2], "…"])
        out = 1.25 if len(names) == 1 else 0.8
        axes.text(out * across, out * up, label, ha="center", va="center", size=8, clip_on=True)
    axes.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    axes.set(aspect="equal", anchor="E", xlabel="sin", ylabel="cos")
    legend = axes.figure.legend(loc="outside right upper")
    for handle in legend.legend_handles:
        handle.set(sizes=[40])  # type: ignore[union-attr]
    hidden = int((~visible).sum())
    return Panel(
        "circle", cos.exercise, canvas.image_of(axes), cos.readings(lang), cos.failing, hidden
    )


def panels(work: Work, lang: Lang) -> list[Panel]:
    hour = feature_of(work, "date_parts", "hour")
    sin, cos = feature_of(work, "cyclic", "sin"), feature_of(work, "cyclic", "cos")
    return [
        canvas.histogram_panel("hour", hour, lang, np.linspace(-0.5, 23.5, 25))
        if hour
        else Panel("hour", "date_parts"),
        _circle_panel(sin, cos, lang) if sin and cos else Panel("circle", "cyclic"),
    ]
