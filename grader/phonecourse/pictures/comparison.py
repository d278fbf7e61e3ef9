"""The three metrics on every feature made, and what the capstone gains over raw columns."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from featurekit.pictures import Lang, Panel, Reading, Work, number, say

from ..capstone_probes import TARGET_PRECISION
from ..capstone_tables import scored_boards
from ..features import average_precision, precision_of
from ..metrics import folded_auc
from . import canvas
from .features import Feature, feature_of

# An exercise, or one column of its result.
FEATURES = (
    "typical_price",
    "price_ratio",
    "price_gap",
    "price_per_gb",
    "phone_age",
    "price_deviation",
    "model_median_price",
    "seller_listing_count",
    "seller_mean_deviation",
    "epoch_seconds",
    *(f"date_parts.{part}" for part in ("month", "day", "weekday", "hour", "is_weekend")),
    "days_since",
    "is_night",
    "cyclic.sin",
    "cyclic.cos",
    "outside_corridor",
    "naive_encode",
    "leave_one_out_encode",
    "holdout_encode",
    "holdout_typical_price",
    "out_of_fold_encode",
)
LEAKY = ("naive_encode", "leave_one_out_encode")
RANGES = {"r": (0.0, 1.0), "AUC": (0.5, 1.0), "MI": (0.0, 0.4)}
CAPSTONE = "build_features"
RAW_COLUMNS = ["year", "memory_gb", "price", "account_age_days"]
MAX_LABEL = 23
COLOURS = {"passed": canvas.YOURS, "failing": canvas.FAILING, "leaky": canvas.LEAK}


def _label(name: str) -> str:
    printable = "".join(each if each.isprintable() else "?" for each in name)
    return printable if len(name) <= MAX_LABEL else printable[: MAX_LABEL - 1] + "…"


def _bars(
    names: Sequence[str],
    values: Sequence[float],
    colours: Sequence[str],
    metric: str,
    width: float,
    margin: float = 0.55,
) -> Axes:
    """A bar for each name, as long as the value without its sign, with the value on the right."""
    low, high = RANGES[metric]
    axes, rows = canvas.new_axes(margin + 0.19 * len(names), width), range(len(names))
    axes.barh(rows, high - low, 0.66, left=low, color=canvas.WASH)
    axes.barh(rows, np.nan_to_num(np.abs(values) - low), 0.66, left=low, color=colours)
    axes.set(xlim=(low, high), ylim=(len(names) - 0.4, -0.6), xticks=[low, high])
    axes.set_yticks(rows, [_label(name) for name in names], color=canvas.INK, size=8.5)
    numbers = axes.secondary_yaxis("right")
    numbers.set_yticks(rows, [number(value) for value in values], size=8.5)
    for each in (axes, numbers):
        each.tick_params(axis="y", length=0)
        each.spines[:].set_visible(False)
    return axes


def _metric_panel(metric: str, features: dict[str, Feature], lang: Lang) -> Panel:
    kinds = [
        "failing" if feature.failing else "leaky" if name in LEAKY else "passed"
        for name, feature in features.items()
    ]
    # A bar may be too short to show its colour, and a printer may have no colours.
    names = [f"✗ {name}" if feature.failing else name for name, feature in features.items()]
    values = [feature.measure(metric) for feature in features.values()]
    axes = _bars(names, values, [COLOURS[kind] for kind in kinds], metric, width=3.3, margin=0.95)
    for label, kind in zip(axes.get_yticklabels(), kinds):
        label.set_color(canvas.FAILING if kind == "failing" else canvas.INK)
    quoted = [abs(feature.quoted.get(metric, np.nan)) for feature in features.values()]
    ticks = axes.plot(quoted, range(len(quoted)), "|", c=canvas.INK, ms=11, mew=1.4, clip_on=False)
    key = {kind: Patch(color=colour) for kind, colour in COLOURS.items() if kind in kinds}
    labels = [say(f"plot.{kind}", lang) for kind in (*key, "expected")]
    axes.figure.legend(
        [*key.values(), *ticks], labels, loc="outside upper center", ncols=2, handlelength=1
    )
    return Panel(metric, "", canvas.image_of(axes))


def _raw_precision() -> float:
    scores = []
    for case, truth in scored_boards():
        train, test = (case[part][RAW_COLUMNS].to_numpy(float) for part in ("train", "test"))
        scores.append(average_precision(train, case["train"]["is_fraud"], test, truth))
    return float(np.mean(scores))


def _colour(failing: bool) -> str:
    return COLOURS["failing" if failing else "passed"]


def _gain_panel(yours: float, failing: bool, lang: Lang) -> Panel:
    raw, axes = _raw_precision(), canvas.new_axes(1.5)
    names = [say("plot.raw", lang), say("plot.your-features", lang)]
    bars = axes.barh(names, [raw, yours], 0.6, color=[canvas.GREY, _colour(failing)])
    axes.bar_label(bars, [number(raw), number(yours)], padding=3)
    axes.axvline(TARGET_PRECISION, color=canvas.INK, ls="--", lw=1, label=say("plot.goal", lang))
    axes.set(xlim=(0, 1.18), xticks=[0, 0.5, 1], xlabel=say("axis.precision", lang))
    axes.invert_yaxis()
    canvas.legend_above(axes)
    reading = Reading(say("axis.precision", lang), number(yours), number(TARGET_PRECISION), "goal")
    return Panel("gain", CAPSTONE, canvas.image_of(axes), [reading], failing)


def _capstone_panels(work: Work, lang: Lang) -> list[Panel]:
    scored = []
    for case, truth in scored_boards():
        attempt = work.attempt(CAPSTONE, case)
        # Here, right means finite and at most 30 columns: all that the model needs.
        if attempt is None or not attempt.right:
            return [Panel("gain", CAPSTONE)]
        scored.append((attempt.got, truth))
    precision = float(np.mean([precision_of(*each) for each in scored]))
    features, truth = scored[0]
    aucs = {name: folded_auc(values, truth) for name, values in features.test.items()}
    names = sorted(aucs, key=lambda name: -aucs[name])
    failing = work.is_failing(CAPSTONE)
    axes = _bars(names, [aucs[name] for name in names], [_colour(failing)], "AUC", width=4.2)
    return [
        _gain_panel(precision, failing, lang),
        Panel("columns", CAPSTONE, canvas.image_of(axes), failing=failing),
    ]


def panels(work: Work, lang: Lang) -> list[Panel]:
    features = {}
    for name in FEATURES:
        exercise, _, column = name.partition(".")
        if feature := feature_of(work, exercise, column):
            features[name] = feature
    measured = [_metric_panel(metric, features, lang) for metric in RANGES if features]
    return [*(measured or [Panel("r", FEATURES[0])]), *_capstone_panels(work, lang)]
