"""How many features, and which."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Exercise, Figure, Number, Satisfying, Tables
from featurekit.probes import Attempt, Cost, Fault, Finding, Trial
from featurekit.shapes import Acceptance, Between, Floats

from .codes import both_classes
from .forms import Names, Ranking, Selection
from .groups import Definition
from .listings import lecture, lecture_feature, sized
from .metrics import information, midranks, pearson
from .noise import has_its_defaults, largest_r, noise_case, obeys_its_arguments, one_column
from .noise_steps import STEPS
from .symptoms import only_tables, whenever_wrong

Score = Callable[[Any, Any], float]


def bar(
    low: float,
    high: float,
    columns: Callable[[int, int], int] = lambda k, _: k,
    signed: bool = False,
) -> Definition:
    """Between two quantiles of the largest correlation among `columns(n_features, n_trials)`."""

    def definition(target: pd.Series, n_features: int, n_trials: int, _: int) -> Between:
        if n_trials < 200:
            return Between(-1, 1)
        count = columns(n_features, n_trials)
        return Between(*(largest_r(share, len(target), count, signed) for share in (low, high)))

    return definition


def of_bar(formula: Callable[[float, int], float]) -> Definition:
    def definition(target: pd.Series, n_features: int, n_trials: int, state: int) -> Between:
        right = bar(0.30, 0.75)(target, n_features, n_trials, state)
        return Between(formula(right.low, n_trials), formula(right.high, n_trials))

    return definition


def smallest_r(target: pd.Series, n_features: int, *_: int) -> Between:
    shares = (1 - (1 - share) ** (1 / n_features) for share in (0.30, 0.75))
    return Between(*(largest_r(share, len(target), 1) for share in shares))


def noise_tables() -> Tables:
    on_board = Case.of(target=lecture_feature("is_fraud"), n_features=10)
    return Tables(
        ordinary=[noise_case(40, 4), one_column(), on_board],
        edges=[
            Case.of(target=[int(row % 7 > 0) for row in range(120)], n_features=2, n_trials=400),
            # One trial by itself lands in the range about half the time.
            *(noise_case(30, 1, random_state=state) for state in (1, 2)),
        ],
        drawn=st.builds(
            noise_case, st.integers(25, 120), st.integers(1, 3), random_state=st.integers(0, 9999)
        ),
        draws=2,
        reindexed=[one_column()],
        figures=[Figure(on_board, "|r|", 0.053, lambda got: float(got[0]), tolerance=0.015)],
    )


noise_bar = Exercise(
    "noise_bar(target: pd.Series, n_features: int, n_trials: int = 200, random_state: int = 0)"
    " -> float",
    points=4,
    tables=noise_tables,
    definition=bar(0.30, 0.75),
    shape=Number(),
    valid=lambda each: False,  # Fewer rows would change the range, and prove nothing more.
    probes=[lambda trial: obeys_its_arguments(trial) or has_its_defaults(trial)],
    symptoms=STEPS,
    mistakes={
        "signed-maximum": bar(0.40, 0.65, signed=True),
        "average-not-largest": bar(0.41, 0.67, lambda *_: 1),
        "high-percentile": bar(0.85, 0.985),
        "largest-of-all-trials": bar(0.95, 1 - 1e-6),
        "r-squared": of_bar(lambda r, _: r * r),
        "trials-summed": of_bar(lambda r, trials: r * trials),
        "n-features-ignored": bar(0.30, 0.75, lambda *_: 10),
        "smallest-not-largest": smallest_r,
        "smallest-of-all-trials": bar(1e-9, 0.04),
    },
)


def enough_rows(each: Case) -> bool:
    return len(each["target"]) > 3 and both_classes("target")(each)


def strength(feature: Any, target: Any) -> float:
    return abs(pearson(feature, target))


def rank_strength(feature: Any, target: Any) -> float:
    return strength(midranks(feature), target)


def correlated(target: list[int], r: float, twist: int = 0) -> Floats:
    """A column whose correlation with the target is r."""
    along = np.array(target) - np.mean(target)
    across = np.sin(np.arange(len(target)) * (1.7 + twist) + twist)
    across -= across.mean() + along * (across @ along) / (along @ along)
    unit = r * along / np.linalg.norm(along) + (1 - r * r) ** 0.5 * across / np.linalg.norm(across)
    column: Floats = (100 * unit).round(3)
    return column


LABELS = [0, 1, 0, 0, 1, 0, 1, 0]


def table(target: list[int], columns: dict[str, Any], **options: Any) -> Case:
    return Case.of(features=pd.DataFrame(columns), target=target, **options)


def with_correlations(**wanted: float) -> dict[str, Any]:
    return {name: correlated(LABELS, r, at) for at, (name, r) in enumerate(wanted.items())}


@st.composite
def small_tables(draw: st.DrawFn) -> Case:
    target = [0, 1, *draw(sized(st.integers(0, 1), 3, 8))]
    pulls = draw(sized(st.sampled_from([0, 1, -1, 3, -3, 9, -9]), 1, 5))
    columns = [[pull * label + draw(st.integers(0, 3)) for label in target] for pull in pulls]
    return table(target, dict(zip("dbeac", columns)))


def ranking(by_correlation: Score = strength, by_information: Score = information) -> Definition:
    def definition(features: pd.DataFrame, target: pd.Series, k: int, by: str) -> Ranking:
        score, slack = (by_correlation, 1e-6) if by == "correlation" else (by_information, 0.03)
        return Ranking({name: score(features[name], target) for name in features}, k, slack)

    return definition


def reordered(order: Callable[[list[str], pd.DataFrame], list[str]]) -> Definition:
    def definition(features: pd.DataFrame, *rest: Any) -> Acceptance:
        best = ranking()(features, *rest)
        return Satisfying(
            lambda got: (
                set(got) <= set(features)
                and got == order(got, features)
                and best.accepts(sorted(got, key=lambda name: -best.scores[name]))
            )
        )

    return definition


def without_constants(features: pd.DataFrame, target: pd.Series, k: int, by: str) -> Any:
    varying = features[[name for name in features if features[name].nunique() > 1]]
    return ranking()(varying, target, min(k, varying.shape[1]), by)


def places(chosen: Callable[[int], slice]) -> Definition:
    """This slice of the whole ranking, in place of its first `k` names."""

    def definition(features: pd.DataFrame, target: pd.Series, k: int, by: str) -> Acceptance:
        whole, part = ranking()(features, target, features.shape[1], by), chosen(k)
        skipped, count = whole.reference[: part.start or 0], len(whole.reference[part])
        scores = {name: x for name, x in whole.scores.items() if name not in skipped}
        return Ranking(scores, count, whole.slack)

    return definition


def first_by(order: Callable[[pd.DataFrame], list[str]]) -> Definition:
    return lambda features, _, k, __: Satisfying(lambda got: got == order(features)[:k])


def by_rank_as_position(features: pd.DataFrame, target: pd.Series, k: int, by: str) -> Acceptance:
    best_first = ranking()(features, target, features.shape[1], by).reference
    names = [features.columns[best_first.index(name)] for name in features]
    return Satisfying(lambda got: got == names[:k])


def with_foreign_name(features: pd.DataFrame, *rest: Any) -> Acceptance:
    return Satisfying(
        lambda got: not set(got) <= set(features) or ranking()(features, *rest).accepts(got)
    )


def ranking_tables() -> Tables:
    plain = with_correlations(hour=0.3, price=0.05, deviation=0.8, age=0.55)
    mixed = with_correlations(price=0.2, hour=-0.9, age=0.6, month=-0.4)
    mixed["price"] = mixed["price"] * 1000
    # No ties, so that every seed gives the same mutual information.
    rng, target = np.random.RandomState(0), [int(row % 3 == 0) for row in range(90)]
    noise, label = rng.normal(size=(3, 90)), np.array(target)
    humps = {
        "noise": noise[0],
        "ratio": noise[1] + 9 * label * np.resize([1, -1], 90),
        "hour": noise[2] - 2 * label,
    }
    names = ("account_age_days", "gap", "ratio", "hour")
    on_board = table(lecture_feature("is_fraud"), {name: lecture_feature(name) for name in names})
    simple = [
        table(LABELS, plain, k=1, by="correlation"),
        table(LABELS, mixed, k=4, by="correlation"),
    ]
    by_information = table(target, humps, k=3, by="mutual_information")
    return Tables(
        ordinary=[
            table(LABELS, mixed, k=2, by="correlation"),
            table(LABELS, plain, k=3, by="correlation"),
            by_information,
            on_board.but(k=1, by="correlation"),
            on_board.but(
                features=on_board["features"][list(names[:3])], k=2, by="mutual_information"
            ),
        ],
        simple=[simple[0], table(LABELS, with_correlations(a=0.1, b=0.7), k=1, by="correlation")],
        edges=[
            simple[1],
            *(
                table(
                    LABELS, {"year": [2024] * 8, **mixed, "one": [1.0] * 8}, k=k, by="correlation"
                )
                for k in (1, 5, 6)
            ),
            table(LABELS, with_correlations(a=0.5031, b=-0.5034, c=0.5032), k=3, by="correlation"),
            # Two columns that say the same, one of them in tiny units.
            table(
                LABELS,
                {**plain, "small": correlated(LABELS, 0.79, 2) / 2**20},
                k=3,
                by="correlation",
            ),
            table(target, {"hour": humps["hour"]}, k=1, by="mutual_information"),
            by_information.but(k=1),
        ],
        drawn=st.builds(
            lambda each, k: each.but(k=min(k, each["features"].shape[1]), by="correlation"),
            small_tables(),
            st.integers(1, 5),
        ),
        draws=5,
        reindexed=[
            simple[1],
            by_information.but(features=by_information["features"][["noise", "ratio"]], k=1),
        ],
    )


def follows_column_order(trial: Trial, _: Attempt) -> Attempt | None:
    """The first ordinary table has no ties, which either order may break."""
    case = trial.exercise.tables.ordinary[0]
    first, other = trial.attempt([case, case.but(features=case["features"].iloc[:, ::-1])])
    differ = None not in (first.got, other.got) and first.got != other.got
    return (other if first.right else first) if differ else None


select_features = Exercise(
    "select_features(features: pd.DataFrame, target: pd.Series, k: int, by: str) -> list[str]",
    points=4,
    tables=ranking_tables,
    definition=ranking(),
    shape=Names(),
    valid=lambda each: each["by"] == "correlation" and enough_rows(each),
    symptoms={
        "constant-misplaced": only_tables(lambda case: case["features"].nunique().min() == 1),
        "information-wrong": only_tables(lambda case: case["by"] != "correlation"),
        "correlation-wrong": only_tables(lambda case: case["by"] == "correlation"),
        "column-order-matters": follows_column_order,
    },
    mistakes={
        "signed-correlation": ranking(pearson),
        "worst-first": ranking(lambda x, y: -strength(x, y), lambda x, y: -information(x, y)),
        "by-ignored": (
            lambda features, target, k, _: ranking()(features, target, k, "correlation"),
            lambda features, target, k, _: ranking()(features, target, k, "mutual_information"),
        ),
        "not-best-first": (
            reordered(lambda got, features: [name for name in features if name in got]),
            reordered(lambda got, _: sorted(got)),
            lambda *arguments: Satisfying(lambda got: ranking()(*arguments).accepts(got[::-1])),
        ),
        "k-ignored": lambda features, target, _, by: ranking()(
            features, target, features.shape[1], by
        ),
        "constant-dropped": without_constants,
        "constant-ranked-first": ranking(lambda x, y: strength(x, y) if x.nunique() > 1 else 2),
        "covariance": ranking(lambda x, y: abs(np.cov(x, y)[0, 1])),
        "k-off-by-one": (places(lambda k: slice(k + 1)), places(lambda k: slice(k - 1))),
        "best-only": places(lambda _: slice(1)),
        "best-skipped": (places(lambda k: slice(1, k + 1)), places(lambda k: slice(k, None))),
        "not-sorted": first_by(list),
        "sorted-by-name": (first_by(sorted), first_by(lambda features: sorted(features)[::-1])),
        "by-swapped": lambda features, target, k, by: ranking()(
            features, target, k, "mutual_information" if by == "correlation" else "correlation"
        ),
        "rank-correlation": ranking(rank_strength),
        "ranks-as-positions": by_rank_as_position,
        "not-a-feature": with_foreign_name,
        "wrong-count": lambda features, target, k, by: Satisfying(
            lambda got: ranking()(features, target, len(got), by).accepts(got)
        ),
        "later-picks-wrong": lambda features, target, _, by: Satisfying(
            lambda got: ranking()(features, target, 1, by).accepts(got[:1])
        ),
    },
)


def above(score: Score = strength, fixed: float | None = None) -> Definition:
    def definition(features: pd.DataFrame, target: pd.Series, threshold: float) -> Selection:
        margins = {
            name: score(column, target) - (fixed or threshold)
            for name, column in features.items()
            if column.dtype.kind in "iuf" and column.min() < column.max()
        }
        certain = [name for name, margin in margins.items() if margin > 1e-6]
        return Selection(certain, [name for name, margin in margins.items() if abs(margin) <= 1e-6])

    return definition


def suspect_tables() -> Tables:
    label = np.array(LABELS)
    passed_over = {
        "year": [2024] * 8,
        "verdict": [str(x) for x in LABELS],
        "closed": np.datetime64("2024-01-01", "us") + label * np.timedelta64(30, "D"),
    }
    several = with_correlations(price=0.1, refunds=0.97, hour=-0.6, rating=-0.93)
    near = with_correlations(a=0.8997, b=0.9003, c=-0.8997, d=-0.9003)
    strong = correlated(LABELS, 0.97)
    narrow = {
        "calls": strong.astype(np.int32),
        "score": strong.astype(np.float32),
        "copy": label / 1,
        "small": strong / 2**20,
        "reports": (3 * label).astype(np.uint32),
        "serial": 2_000_000 + label,
    }
    on_board = Case.of(
        features=lecture().drop(columns="is_fraud"), target=lecture_feature("is_fraud")
    )
    return Tables(
        ordinary=[
            table(LABELS, several),
            table(LABELS, with_correlations(price=0.2, blocked=0.92, stars=-0.99)),
            on_board,
        ],
        edges=[
            table(LABELS, near),
            table(LABELS, several, threshold=0.5),
            table(LABELS, {**several, "minute": 60 * several["hour"]}, threshold=0.99),
            table(LABELS, {**passed_over, **narrow}),
            table(LABELS, {**passed_over, **several}, threshold=0.0),
        ],
        drawn=st.builds(
            lambda each, threshold: each.but(threshold=threshold),
            small_tables(),
            st.sampled_from([0.9, 0.3, 0.6, 0.75]),
        ),
        draws=5,
        reindexed=[table(LABELS, near)],
    )


def with_columns_of_kind(kinds: str) -> Definition:
    def definition(features: pd.DataFrame, *rest: Any) -> Acceptance:
        odd = [name for name, x in features.items() if x.dtype.kind in kinds or x.nunique() == 1]
        return Selection(above()(features, *rest).reference, odd)

    return definition


def rounded_to(digits: int) -> Definition:
    return above(lambda feature, target: round(strength(feature, target), digits) + 1e-5)


def of_types(*types: str) -> Definition:
    return lambda features, *rest: above()(features.select_dtypes(list(types)), *rest)


def compared(test: Callable[[set[str], set[str]], bool]) -> Definition:
    """A test of the names returned against the right ones."""
    return lambda *given: Satisfying(lambda got: test(set(got), set(above()(*given).reference)))


def trips_on_text(trial: Trial) -> list[Fault]:
    """An error that goes away with the columns that are not numbers."""
    for case, attempt in trial.attempts.items():
        if attempt.failure:
            numbers = case["features"].select_dtypes("number")
            has_text = numbers.shape != case["features"].shape
            outcome = trial.observe(case.but(features=numbers)) if has_text else None
            if outcome and not outcome.failure:
                return [Fault(Finding("text-columns", "correctness"), Cost.HALF)]
            break
    return []


def is_cut_elsewhere(case: Case, got: list[str], _: list[str]) -> bool:
    numeric = case["features"].select_dtypes("number")
    strongest = sorted(numeric, key=lambda name: -strength(numeric[name], case["target"]))
    return sorted(got) == sorted(strongest[: len(got)])


suspicious_columns = Exercise(
    "suspicious_columns(features: pd.DataFrame, target: pd.Series, threshold: float = 0.9)"
    " -> list[str]",
    points=2,
    tables=suspect_tables,
    definition=above(),
    shape=Names(ordered=False),
    valid=enough_rows,
    probes=[trips_on_text],
    vague=["crash", "text-and-number"],
    symptoms={
        "cut-elsewhere": whenever_wrong(is_cut_elsewhere),
        "names-shifted": whenever_wrong(lambda _, got, right: len(got) == len(right)),
    },
    mistakes={
        "signed-correlation": above(pearson),
        "threshold-ignored": above(fixed=0.9),
        "r-squared": above(lambda x, y: pearson(x, y) ** 2),
        "r-rounded": tuple(map(rounded_to, (1, 2, 3))),
        "not-passed-over": with_columns_of_kind("OM"),
        "some-types-only": (
            of_types("float64"),
            of_types("floating"),
            of_types("int64", "float64"),
            of_types("integer"),
        ),
        "below-threshold": lambda features, target, threshold: above(lambda x, y: -strength(x, y))(
            features, target, -threshold
        ),
        "rank-correlation": above(rank_strength),
        "not-a-feature": lambda features, *rest: Satisfying(
            lambda got: above()(features, *rest).accepts([x for x in got if x in features])
        ),
        "name-repeated": lambda *given: Satisfying(
            lambda got: above()(*given).accepts([*dict.fromkeys(got)])
        ),
        "one-name-only": compared(
            lambda got, right: (len(got) == 1 and got <= right) or (len(got) <= 1 and not right)
        ),
        "columns-missed": compared(lambda got, right: got <= right),
        "columns-extra": compared(lambda got, right: got >= right),
    },
)
