"""The hour on a line, where the night falls apart, and on a circle, where it does not."""

import numpy as np
from matplotlib.patches import Circle

from featurekit.course.listings import fraud, lecture_feature
from featurekit.reports.pictures import canvas
from featurekit.reports.pictures.picture import Panel
from featurekit.reports.pictures.work import Feature, Work

REACH = 1.45


def _circle_panel(sin: Feature, cos: Feature, lang: str) -> Panel:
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
    for hour, across, up in zip(present, x, y):
        # Every other label goes inside, so two hours at one point can both be read.
        out = 0.76 if hour % 2 else 1.24
        axes.text(out * across, out * up, str(hour), ha="center", va="center", size=8, clip_on=True)
    axes.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    axes.set(aspect="equal", xlabel="sin", ylabel="cos")
    legend = axes.figure.legend(loc="outside right upper")
    for handle in legend.legend_handles:
        handle.set(sizes=[40])  # type: ignore[union-attr]
    hidden = int((~visible).sum())
    return Panel("circle", cos.exercise, canvas.image_of(axes), cos.readings(), cos.failing, hidden)


def dial(work: Work, lang: str) -> list[Panel]:
    hour = work.feature("date_parts", "hour")
    sin, cos = work.feature("cyclic", "sin"), work.feature("cyclic", "cos")
    return [
        canvas.histogram_panel("hour", hour, lang, edges=np.arange(25) - 0.5)
        if hour
        else Panel("hour", "date_parts"),
        _circle_panel(sin, cos, lang) if sin and cos else Panel("circle", "cyclic"),
    ]
