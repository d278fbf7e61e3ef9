"""Three target codes of the region, a column that knows nothing about fraud."""

from dataclasses import replace

import numpy as np

from featurekit.pictures import Lang, Panel, Reading, Work, say
from featurekit.shapes import Floats

from ..listings import fraud, lecture
from . import canvas
from .features import Feature, feature_of

EXERCISES = {
    "naive": "naive_encode",
    "leave-one-out": "leave_one_out_encode",
    "out-of-fold": "out_of_fold_encode",
}


def _mirrored(values: Floats) -> list[bool]:
    """For each region with both classes: is every fraud's code below every honest code?"""
    frauds = fraud() == 1
    return [
        bool(values[rows][frauds[rows]].max() < values[rows][~frauds[rows]].min())
        for rows in lecture().groupby("region_code").indices.values()
        if 0 < frauds[rows].sum() < len(rows)
    ]


def _panel(name: str, code: Feature, lang: Lang) -> Panel:
    yours, expected = _mirrored(code.values), _mirrored(code.reference)
    label = say("reading.mirrored", lang)
    readings = [
        *code.readings(lang),
        Reading(label, str(sum(yours)), str(sum(expected)), "expected"),
    ]
    edges = np.linspace(*canvas.span(np.r_[0, 1, code.values]), 22)
    panel = canvas.histogram_panel(name, code, lang, edges=edges, width=3.2)
    return replace(panel, readings=readings)


def panels(work: Work, lang: Lang) -> list[Panel]:
    return [
        _panel(name, code, lang) if (code := feature_of(work, exercise)) else Panel(name, exercise)
        for name, exercise in EXERCISES.items()
    ]
