"""The collapse, and each leak before and after its repair, from the student's own results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from featurekit import Case
from featurekit.pictures import Lang, Panel, Reading, Work, image_of, number, say
from featurekit.shapes import Floats, close

from . import notebooks
from .ex02_collapse import coded, scores
from .flights import flights, planted, split

ORANGE, BLUE, GREY = "#d55e00", "#0072b2", "#999999"
STAGES = ("training", "random", "time")
Values = Callable[[Case], Floats | None]
Drawing = Callable[[Work, Lang], list[Panel]]


def _figure(columns: int) -> tuple[Any, Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.2, 2.4), layout="constrained")
    axes = figure.subplots(1, columns, squeeze=False)[0]
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
        each.tick_params(labelsize=8)
    return figure, axes


@cache
def _codes() -> dict[str, Case]:
    keys = {"tailnum": flights()["tailnum"], "day": flights()["departure"].dt.strftime("%m-%d")}
    return {name: coded(flights(), key) for name, key in keys.items()}


def _three_scores(got: Any) -> Floats | None:
    try:
        values = np.array(got, float)
    except (TypeError, ValueError):
        return None
    return values if values.shape == (3,) and (abs(values) <= 1).all() else None


def collapse(work: Work, lang: Lang) -> list[Panel]:
    figure, (axes,) = _figure(1)
    readings = []
    for (name, case), colour in zip(_codes().items(), (ORANGE, BLUE)):
        attempt = work.attempt("collapse", case)
        if attempt is None or (yours := _three_scores(attempt.got)) is None:
            return [Panel("collapse", "collapse")]
        key, stages = say(f"plot.{name}", lang), [say(f"plot.{x}", lang) for x in STAGES]
        axes.plot(stages, yours, "o-", color=colour, label=key)
        for stage, got, right in zip(stages, yours, scores(**case.arguments)):
            readings.append(Reading(f"{key}, {stage}", number(got), number(right)))
    axes.axhline(0.5, color=GREY, linestyle="--", zorder=0)
    axes.set(ylabel="AUC", xmargin=0.15)
    axes.legend(frameon=False, fontsize=8)
    return [Panel("collapse", "collapse", image_of(figure), readings, work.is_failing("collapse"))]


@dataclass(frozen=True)
class Experiment:
    column: str
    given: Case
    changes: Sequence[tuple[Case, Any]]
    """Each changed input, and the positions of the rows that it should leave alone."""

    def outcome(self, values: Values) -> tuple[Floats, Floats] | None:
        pairs = []
        for case, rows in self.changes:
            old, new = values(self.given), values(case)
            if old is None or new is None:
                return None
            pairs.append((old[rows], new[rows]))
        old, new = np.concatenate(pairs, axis=1)
        return old, new


def _flipped(table: pd.DataFrame, rows: Any) -> pd.DataFrame:
    return table.assign(late=table["late"] ^ np.isin(np.arange(len(table)), rows))


@cache
def _experiments() -> dict[str, Experiment]:
    pair = split(planted(160, 3, "tailnum"), 40)
    train, test, every = pair["train"], pair["test"], slice(None)
    flips = [(pair.but(train=_flipped(train, x)), [x]) for x in range(0, len(train), 10)]
    retimed = pair.but(train=train.assign(dep_time=train["dep_time"].to_numpy()[::-1]))
    longest = pair.but(test=test.nlargest(10, "distance").reset_index(drop=True))
    table = planted(240, 3, "origin").sort_values("departure", kind="stable", ignore_index=True)
    one, cut = Case({"flights": table}), table["departure"].searchsorted(table["departure"][120])
    relabelled = one.but(flights=_flipped(table, range(cut, len(table))))
    return {
        "plane_features": Experiment("plane_late_rate", pair, flips),
        "clock_features": Experiment("minute_of_day", pair, [(retimed, every)]),
        "route_features": Experiment("distance_z", pair, [(longest, every)]),
        "airport_features": Experiment("origin_late_rate", one, [(relabelled, slice(cut))]),
        "fleet_features": Experiment(
            "flights_so_far", one, [(one.but(flights=table.head(cut)), slice(cut))]
        ),
    }


def _repair(work: Work, lang: Lang, name: str, experiment: Experiment) -> Panel:
    def yours(case: Case) -> Floats | None:
        if (attempt := work.attempt(name, case)) is None:
            return None
        values = np.asarray(next(iter(attempt.got.values()))[experiment.column])
        return values if (abs(values) < 1e100).all() else None

    def notebook(case: Case) -> Floats:
        result = getattr(notebooks, name)(**case.arguments)
        return np.asarray((result[0] if "train" in case.arguments else result)[experiment.column])

    if not (after := experiment.outcome(yours)) or not (before := experiment.outcome(notebook)):
        return Panel(name, name)
    figure, sides = _figure(2)
    shares, failing = [], work.is_failing(name)
    for axes, (old, new), who in zip(sides, (before, after), ("notebook", "yours")):
        moved = ~close(new, old)
        # A shared prior, or folds dealt by label, move the rows of an answer that passes.
        leaks = moved & (failing or who == "notebook")
        shares.append(f"{moved.mean():.0%}")
        axes.axline((old[0], old[0]), slope=1, color=GREY, linewidth=0.8, zorder=0)
        axes.scatter(old, new, s=12, c=np.where(leaks, ORANGE, BLUE), linewidths=0)
        axes.set_title(say(f"plot.{who}", lang), fontsize=9)
        axes.set_xlabel(say("plot.as-given", lang), fontsize=8)
    sides[0].set_ylabel(say("plot.changed", lang), fontsize=8)
    figure.suptitle(experiment.column, fontsize=9, family="monospace")
    label = say("plot.moved-harmlessly" if moved.any() and not failing else "plot.moved", lang)
    reading = Reading(label, shares[1], shares[0], "notebook")
    return Panel(name, name, image_of(figure), [reading], failing)


def repairs(work: Work, lang: Lang) -> list[Panel]:
    return [_repair(work, lang, name, each) for name, each in _experiments().items()]


def _in_default_style(draw: Drawing) -> Drawing:
    """A notebook may have set a dark style, which a dark page would turn light again."""

    def drawing(work: Work, lang: Lang) -> list[Panel]:
        import matplotlib.style

        with matplotlib.style.context("default"):
            return draw(work, lang)

    return drawing


PICTURES = {"collapse": _in_default_style(collapse), "repairs": _in_default_style(repairs)}
