"""Three ways to measure a feature."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Exercise, Figure, Number, Satisfying, Tables
from featurekit.probes import Attempt, Evidence, Trial
from featurekit.shapes import close

from .groups import NAN, Definition
from .listings import lecture_feature, sized
from .metrics import auc, folded_auc, information, midranks, pearson
from .symptoms import everywhere, ignoring, only_tables, right_after, whenever_wrong

LABELS = [0, 1, 0, 0, 1, 1, 0, 1, 0, 0]
EPOCH_SECONDS = 1_700_000_000


def on_known_rows(metric: Callable[..., float]) -> Definition:
    def definition(feature: pd.Series, target: pd.Series, *options: Any) -> float:
        present = ~np.isnan(feature.to_numpy(float))
        return metric(feature.to_numpy(float)[present], target.to_numpy()[present], *options)

    return definition


def missing_rows_kept(metric: Callable[..., float]) -> tuple[Definition, ...]:
    def filled_with(fill: Callable[[pd.Series], float]) -> Definition:
        return lambda feature, *rest: metric(feature.fillna(fill(feature)), *rest)

    return tuple(map(filled_with, (lambda _: 0, pd.Series.mean, pd.Series.median)))


def labels_cut_short(metric: Callable[..., float]) -> Definition:
    return lambda feature, target, *rest: metric(
        feature.dropna(), target.iloc[: feature.count()], *rest
    )


def anything_when_constant(metric: Callable[..., float]) -> Definition:
    return lambda feature, target: (
        on_known_rows(metric)(feature, target)
        if feature.nunique() > 1
        else Satisfying(lambda _: True)
    )


def blind_to_small_gaps(metric: Callable[..., float]) -> Definition:
    def blind(feature: Any, target: Any) -> float:
        is_narrow = np.ptp(feature) < 1e-4 * (1 + abs(feature).max())
        return metric(feature * (not is_narrow), target)

    return on_known_rows(blind)


def four_of_each_class(each: Case) -> bool:
    labels = each["target"].to_numpy()[~np.isnan(each["feature"].to_numpy(float))]
    return bool(min(labels.sum(), len(labels) - labels.sum()) >= 4)


@st.composite
def measured(draw: st.DrawFn, holes: int = 0) -> Case:
    values = draw(st.sampled_from([st.integers(0, 5), st.integers(-90, 90).map(lambda x: x / 4)]))
    rows = [(draw(values), label) for label in [0, 1] * 4]
    # One value stands apart, since ties alone would leave mutual information to chance.
    rows += [(50, 0), *draw(sized(st.tuples(values, st.integers(0, 1)), 0, 12))]
    rows += [(NAN, draw(st.integers(0, 1))) for _ in range(holes)]
    feature, target = zip(*draw(st.permutations(rows)))
    return Case.of(feature=list(feature), target=list(target))


DRAWN, DRAWN_MISSING = measured(), measured(holes=3)


@cache
def on_board(name: str) -> Case:
    return Case.of(feature=lecture_feature(name), target=lecture_feature("is_fraud"))


def tables(metric: str, edges: list[Case], draws: int = 8, **expected: float) -> Tables:
    # Mutual information of a constant is only the estimator's noise.
    constant_but_missing = [Case.of(feature=[5.0] * 9 + [NAN], target=LABELS)] * (metric != "MI")
    return Tables(
        ordinary=[
            Case.of(feature=[1, 8, 3, 2, 9, 4, 6, 15, 5, 0], target=LABELS),
            Case.of(feature=[9.5, 2.0, 7.0, 30.0, 1.5, 8.0, 6.0, 0.5, 11.0, 12.0], target=LABELS),
            *map(on_board, expected),
        ],
        edges=edges,
        drawn=DRAWN,
        draws=draws,
        missing=[
            Case.of(feature=[1, 8, NAN, 2, 9, 7, 6, 15, 5, 0, NAN, 3], target=[*LABELS, 1, 0]),
            *constant_but_missing,
        ],
        drawn_missing=DRAWN_MISSING if draws > 4 else None,
        figures=[
            Figure(on_board(name), metric, value, lambda got: float(got[0]), name)
            for name, value in expected.items()
        ],
    )


@cache
def edges() -> list[Case]:
    return [
        Case.of(feature=[2024] * 10, target=LABELS),
        Case.of(feature=[5.0] * 10, target=LABELS),
        # One outlier turns r against the order of the rows.
        Case.of(feature=[1, 8, 3, 2, 9, 4, 600, 15, 5, 0], target=LABELS),
        Case.of(feature=[1 - label for label in LABELS], target=LABELS),
        Case.of(feature=[1, 1, 1, 0, 1, 0, 0, 1, 0, 0], target=LABELS),
        Case.of(feature=[(x - 7) / 2**20 for x in (1, 8, 3, 2, 9, 4, 6, 15, 5, 0)], target=LABELS),
        # A rare flag is nearly constant, and still a feature.
        Case.of(feature=[0, 1, *[0] * 118], target=LABELS * 12),
    ]


def far_from_zero(offset: int) -> Case:
    """Like seconds since 1970. Sixteen rows keep a mean, and so a one-pass formula, exact."""
    steps = (1, 8, 3, 2, 9, 4, 6, 15, 5, 0, 13, 7, 10, 14, 12, 11)
    return Case.of(feature=[float(offset + x) for x in steps], target=[*LABELS, 1, 0, 0, 1, 0, 1])


def crowded() -> Case:
    """No grid of thresholds from one end to the other tells these values apart."""
    return Case.of(feature=[*(x / 2**24 for x in (1, 8, 3, 2, 9, 4, 6, 15, 5)), 9.0], target=LABELS)


def against_the_medians() -> Case:
    return Case.of(feature=[2, 0, 3, 4, 1, 9, 5, 10, 11, 12], target=LABELS)


def undefined_when_constant(feature: Any, target: Any) -> float:
    return pearson(feature, target) if np.ptp(feature) else NAN


def from_scipy(test: str, part: int) -> Definition:
    def metric(feature: Any, target: Any) -> float:
        from scipy import stats

        return float(getattr(stats, test)(feature, target)[part]) if np.ptp(feature) else 0.0

    return on_known_rows(metric)


def covariance_over(divisor: Callable[[float, float], float]) -> Definition:
    """The divisor is made of the feature's and the target's standard deviations."""

    def metric(feature: Any, target: Any) -> float:
        x, y = feature.std(ddof=1), target.std(ddof=1)
        return float(np.cov(feature, target)[0, 1] / divisor(x, y)) if x else 0.0

    return on_known_rows(metric)


def standardised(case: Case) -> Case | None:
    feature = case["feature"]
    return case.but(feature=(feature - feature.mean()) / feature.std()) if feature.std() else None


def balanced(case: Case) -> Case | None:
    zeros, ones = (np.flatnonzero(case["target"] == label).tolist() for label in (0, 1))
    if len(zeros) == len(ones):
        return None
    return case.keep_rows(
        ("feature", "target"), sorted(x for pair in zip(zeros, ones) for x in pair)
    )


def turned_round(case: Case) -> Case | None:
    points_down = on_known_rows(auc)(case["feature"], case["target"]) < 0.5
    return case.but(feature=-case["feature"]) if points_down else None


def has_ties(case: Case) -> bool:
    feature, is_fraud = case["feature"], case["target"] == 1
    return bool(feature[is_fraud].isin(feature[~is_fraud]).any())


def off_by_the_labels(trial: Trial, smallest: Attempt) -> Attempt | None:
    """Two features of one target are wrong by one factor."""
    pair = trial.attempt(trial.exercise.tables.ordinary[:2])
    first, second = (x.got / trial.exercise.expected(x.case) for x in pair)
    return smallest if not pair[0].right and first > 0 and close(first, second).all() else None


def spacing_matters(trial: Trial, smallest: Attempt) -> Attempt | None:
    ranked = smallest.case.but(feature=smallest.case["feature"].rank())
    return None if close(trial.attempt([ranked])[0].got, smallest.got).all() else smallest


def zero_or_right(trial: Trial, smallest: Attempt) -> Attempt | None:
    attempts = [smallest, *everywhere(trial)]
    is_shown = any(x.right and x.got.any() for x in attempts)
    return smallest if is_shown and all(x.right or x.got == 0 for x in attempts) else None


def has_the_right_sign(_: Case, got: Any, right: Any) -> bool:
    return bool(got * right > 0 or close(right, 0).all())


SYMPTOMS = {"units-matter": right_after(standardised), "classes-equal": right_after(balanced)}


correlation = Exercise(
    "correlation(feature: pd.Series, target: pd.Series) -> float",
    points=3,
    tables=lambda: tables("r", [*edges(), far_from_zero(2_000_000)], deviation=0.774, hour=-0.332),
    definition=on_known_rows(pearson),
    shape=Number(),
    valid=four_of_each_class,
    symptoms={
        **SYMPTOMS,
        "taken-for-constant": zero_or_right,
        "target-spread-wrong": off_by_the_labels,
        "size-wrong": whenever_wrong(has_the_right_sign, on_the_board=True),
    },
    mistakes={
        "constant-feature": on_known_rows(undefined_when_constant),
        "rank-correlation": (
            on_known_rows(lambda x, y: pearson(midranks(x), y)),
            from_scipy("kendalltau", 0),
        ),
        "r-squared": on_known_rows(lambda x, y: pearson(x, y) ** 2),
        "covariance": (
            on_known_rows(lambda x, y: np.cov(x, y)[0, 1]),
            on_known_rows(lambda x, y: np.cov(x, y, ddof=0)[0, 1]),
        ),
        "mixed-ddof": (
            on_known_rows(lambda x, y: pearson(x, y) * (len(x) - 1) / len(x)),
            on_known_rows(lambda x, y: pearson(x, y) * len(x) / (len(x) - 1)),
        ),
        "missing-rows-kept": missing_rows_kept(pearson),
        "labels-out-of-step": labels_cut_short(pearson),
        "zero-when-missing": lambda x, y: 0.0 if x.hasnans else pearson(x, y),
        "constant-wrong": anything_when_constant(pearson),
        "close-values-merged": blind_to_small_gaps(pearson),
        "p-value": from_scipy("pearsonr", 1),
        "with-itself": anything_when_constant(lambda *_: 1.0),
        "not-centred": on_known_rows(lambda x, y: x @ y / np.sqrt((x @ x) * (y @ y))),
        "wrong-denominator": (
            covariance_over(lambda x, y: (x * y) ** 2),
            covariance_over(lambda x, _: x * x),
            covariance_over(lambda x, _: x),
            covariance_over(lambda x, y: x + y),
            covariance_over(lambda x, y: x / y),
            covariance_over(lambda x, y: x**3 / y),
            covariance_over(lambda x, y: y**3 / x),
            covariance_over(lambda x, y: (x * y) ** 0.5),
        ),
    },
)


def from_ranks(side: Literal["left", "right"]) -> Definition:
    """The rank-sum formula, where tied values all take their lowest rank or their highest."""

    def metric(feature: Any, target: Any) -> float:
        ranks, frauds = (
            np.searchsorted(np.sort(feature), feature, side) + (side == "left"),
            target.sum(),
        )
        wins = ranks[target == 1].sum() - frauds * (frauds + 1) / 2
        return float(0.5 + abs(wins / frauds / (len(target) - frauds) - 0.5))

    return on_known_rows(metric)


def without_tied_pairs(feature: Any, target: Any) -> float:
    wins, losses = auc(feature, target, tie=0), auc(-feature, target, tie=0)
    return max(wins, losses) / (wins + losses) if wins + losses else 0.5


def without_the_origin(feature: Any, target: Any) -> float:
    """A curve that starts at its first point loses the triangle of the ties at the top."""
    top = feature == feature.max()
    area = auc(feature, target) - top[target == 1].mean() * top[target == 0].mean() / 2
    return float(max(area, 1 - area))


def paired_in_turn(feature: Any, target: Any) -> float:
    wins = [np.sign(x - y) for x, y in zip(feature[target == 1], feature[target == 0])]
    return float(0.5 + abs(np.mean(wins)) / 2)


def best_threshold(feature: Any, target: Any) -> float:
    cuts = feature[:, None] <= np.unique(feature)
    return float(0.5 + abs(cuts[target == 1].mean(0) - cuts[target == 0].mean(0)).max() / 2)


separability = Exercise(
    "separability(feature: pd.Series, target: pd.Series) -> float",
    points=3,
    tables=lambda: tables(
        "AUC",
        [*edges(), far_from_zero(EPOCH_SECONDS), crowded(), against_the_medians()],
        deviation=0.990,
        hour=0.684,
    ),
    definition=on_known_rows(folded_auc),
    shape=Number(),
    valid=four_of_each_class,
    symptoms={
        "side-wrong": whenever_wrong(lambda _, got, right: close(got, 1 - right).all()),
        **SYMPTOMS,
        "spacing-matters": spacing_matters,
        "fold-wrong": right_after(turned_round),
        "ties-wrong": only_tables(has_ties),
        "repeats-wrong": only_tables(lambda case: not case["feature"].is_unique),
    },
    mistakes={
        "auc-not-folded": (
            on_known_rows(auc),
            on_known_rows(lambda x, y: 1 - auc(x, y)),
            on_known_rows(lambda x, y: max(auc(x, y), 0.5)),
        ),
        "ties-not-half": (
            on_known_rows(lambda x, y: folded_auc(x, y, tie=0)),
            on_known_rows(lambda x, y: folded_auc(x, y, tie=1)),
            on_known_rows(lambda x, y: folded_auc(x.argsort(kind="stable").argsort(), y)),
            on_known_rows(lambda x, y: folded_auc(x.argsort().argsort(), y)),
            from_ranks("left"),
            from_ranks("right"),
            on_known_rows(without_tied_pairs),
        ),
        "origin-left-out": on_known_rows(without_the_origin),
        "folded-down": on_known_rows(lambda x, y: 1 - folded_auc(x, y)),
        "distance-from-coin": (
            on_known_rows(lambda x, y: folded_auc(x, y) - 0.5),
            on_known_rows(lambda x, y: 2 * folded_auc(x, y) - 1),
        ),
        "missing-rows-kept": missing_rows_kept(folded_auc),
        "labels-out-of-step": labels_cut_short(folded_auc),
        "constant-wrong": anything_when_constant(folded_auc),
        "close-values-merged": blind_to_small_gaps(folded_auc),
        "split-in-two": (
            on_known_rows(lambda x, y: folded_auc(x > x.mean(), y)),
            on_known_rows(lambda x, y: folded_auc(x > np.median(x), y)),
            on_known_rows(lambda x, y: folded_auc(x >= np.median(x), y)),
            on_known_rows(lambda x, y: folded_auc(x > 0.5, y)),
        ),
        "feature-folded": (
            on_known_rows(lambda x, y: folded_auc(abs(x), y)),
            on_known_rows(lambda x, y: auc(abs(x), y)),
        ),
        "side-from-r": on_known_rows(lambda x, y: auc(-x if pearson(x, y) < 0 else x, y)),
        "paired-in-turn": on_known_rows(paired_in_turn),
        "best-threshold": on_known_rows(best_threshold),
    },
)


@cache
def tied() -> Case:
    """The seed only breaks ties, so it shows on a feature with few values."""
    return Case.of(
        feature=[row * 7 % 4 + 2 * (row % 3 == 0) for row in range(45)],
        target=[int(row % 3 == 0) for row in range(45)],
    )


def information_tables() -> Tables:
    two_values = tied().but(feature=tied()["feature"] // 4)
    seeded = [tied(), tied().but(random_state=0), tied().but(random_state=7)]
    in_other_units = [far_from_zero(EPOCH_SECONDS), tied().but(feature=tied()["feature"] / 2**20)]
    return tables("MI", [*seeded, two_values, *in_other_units], draws=4, hour=0.291, price=0.069)


def as_discrete(feature: Any, target: Any, _: int) -> float:
    return information(2 * midranks(feature), target, discrete_features=True)


def regression_estimate(feature: Any, target: Any, random_state: int) -> float:
    from sklearn.feature_selection import mutual_info_regression

    return float(mutual_info_regression(feature[:, None], target, random_state=random_state)[0])


def in_order_of(key: Callable[[Any, Any], Any]) -> Definition:
    def metric(feature: Any, target: Any, random_state: int) -> float:
        order = key(feature, target).argsort(kind="stable")
        return information(feature[order], target[order], random_state)

    return on_known_rows(metric)


def with_neighbours(count: int) -> Definition:
    return on_known_rows(lambda x, y, state: information(x, y, state, n_neighbors=count))


def is_no_such_estimate(trial: Trial, smallest: Attempt) -> Attempt | Evidence | None:
    is_ever_right = any(x.right for x in trial.run(trial.exercise.tables.ordinary))
    return None if is_ever_right else ignoring(tied, random_state=7)(trial, smallest)


mutual_information = Exercise(
    "mutual_information(feature: pd.Series, target: pd.Series, random_state: int = 42) -> float",
    points=3,
    tables=information_tables,
    definition=on_known_rows(information),
    shape=Number(),
    valid=four_of_each_class,
    symptoms={"own-estimate": is_no_such_estimate},
    mistakes={
        "random-state-ignored": (
            on_known_rows(lambda x, y, _: information(x, y, 42)),
            on_known_rows(lambda x, y, _: information(x, y, 0)),
            on_known_rows(lambda x, y, _: information(x, y, 1)),
            on_known_rows(lambda x, y, state: information(x, y, state or 42)),
        ),
        "treated-as-discrete": (
            on_known_rows(as_discrete),
            lambda x, *rest: on_known_rows(as_discrete if x.dtype.kind == "i" else information)(
                x, *rest
            ),
        ),
        "regression-estimate": on_known_rows(regression_estimate),
        "rows-moved": tuple(
            map(
                in_order_of,
                (lambda _, y: y, lambda _, y: -y, lambda x, _: x, lambda x, _: -np.arange(len(x))),
            )
        ),
        "feature-rounded": tuple(
            on_known_rows(lambda x, y, state, cut=cut: information(cut(x), y, state))
            for cut in (np.trunc, np.round)
        ),
        "in-bits": on_known_rows(lambda x, y, state: information(x, y, state) / np.log(2)),
        "other-neighbours": tuple(map(with_neighbours, (5, 1, 2, 4, 10))),
        "missing-rows-kept": missing_rows_kept(information),
        "labels-out-of-step": labels_cut_short(information),
    },
)
