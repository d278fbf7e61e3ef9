"""Features that know the answer."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache

import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Exercise, PerRow, Satisfying, Tables
from featurekit.shapes import EitherPerRow, close

from .codes import (
    MISREADINGS,
    PARTS,
    Recipe,
    alphabets,
    both_classes,
    labelled_rows,
    right_where_known,
    smoothings,
    with_any_prior,
)
from .groups import (
    NAN,
    OTHER_STATISTICS,
    Definition,
    Statistic,
    by_key,
    keys_of,
    known,
    lower_median,
    mean,
    median,
    spread,
    upper_median,
)
from .held_out import new_listings_are_read, rows_shape_each_other
from .listings import (
    ALFA,
    BETA,
    GAMMA,
    PRO,
    fraud,
    lecture_feature,
    lecture_part,
    listing_rows,
    listings,
    prices,
    prices_or_missing,
    sized,
)
from .metrics import figures
from .symptoms import of_fraction, of_groups, only_tables, whenever_wrong

Rows = Sequence[tuple[Hashable, int]]
SELLERS: Rows = list(zip("abacabbad", [1, 0, 0, 1, 0, 1, 1, 0, 0]))


def labelled(rows: Rows) -> Case:
    return Case.of(categories=[x for x, _ in rows], target=[label for _, label in rows])


DRAWN = alphabets.flatmap(labelled_rows).map(labelled)


@cache
def regions() -> Case:
    return Case.of(categories=lecture_feature("region_code"), target=lecture_feature("is_fraud"))


def code_tables(r: float) -> Tables:
    return Tables(
        ordinary=[labelled([*SELLERS, ("c", 1), ("d", 0)]), regions()],
        edges=[
            labelled(SELLERS),
            labelled(list(zip([2, 0, 2, 1, 0, 2], [1, 0, 0, 1, 0, 0]))),
            # Categories that could be taken for codes, or for positions.
            labelled(list(zip([5, 5, 0, 1, 1, -1], [1, 1, 0, 1, 0, 0]))),
            labelled([("a", 1), ("b", 0)]),
            labelled(list(zip(["a", "A", "a ", "a", "A", "a "], [1, 0, 0, 1, 1, 0]))),
            labelled([("a", 0), ("b", 0), ("a", 0)]),
            Case.of(
                categories=lecture_feature("model")[:200], target=lecture_feature("is_fraud")[:200]
            ),
        ],
        drawn=DRAWN,
        figures=figures(regions(), fraud(), r=r),
    )


def leave_one_out_tables() -> Tables:
    """A row alone in its group is an edge here, and the lecture's regions have such rows."""
    tables, board = code_tables(r=-0.001), regions()
    shared = board["categories"].duplicated(keep=False).to_numpy().nonzero()[0].tolist()
    ordinary = [tables.ordinary[0], board.keep_rows(("categories", "target"), shared)]
    return replace(tables, ordinary=ordinary, edges=[*tables.edges, board])


def in_group(formula: Callable[[float, float, int], float]) -> Definition:
    """A formula of the group's label sum, its size and the row's own label."""

    def definition(categories: pd.Series, target: pd.Series) -> list[float]:
        keys, labels = categories.tolist(), target.tolist()
        return list(map(formula, spread(keys, labels, sum), spread(keys, labels, len), labels))

    return definition


def without_own_row(
    formula: Callable[[float, float, int], float] = lambda s, n, own: (s - own) / (n - 1),
    alone: Callable[[int], float] | None = None,
) -> Definition:
    def definition(categories: pd.Series, target: pd.Series) -> EitherPerRow:
        total, rows = int(target.sum()), len(target)
        fallbacks = (
            [alone] if alone else [lambda _: total / rows, lambda y: (total - y) / (rows - 1)]
        )
        return EitherPerRow(
            *(
                in_group(lambda s, n, y, lone=lone: formula(s, n, y) if n > 1 else lone(y))(  # type: ignore[misc]
                    categories, target
                )
                for lone in fallbacks
            )
        )

    return definition


def sums_and_counts(case: Case, left_out: int = 0) -> tuple[pd.Series, pd.Series]:
    groups = case["target"].groupby(case["categories"])
    return groups.transform("sum") - left_out * case["target"], groups.transform("size") - left_out


ONE_CLASS = {"one-class": only_tables(lambda case: case["target"].nunique() == 1)}


naive_encode = Exercise(
    "naive_encode(categories: pd.Series, target: pd.Series) -> pd.Series",
    points=2,
    tables=lambda: code_tables(r=0.610),
    definition=in_group(lambda s, n, _: s / n),
    valid=both_classes("target"),
    symptoms=ONE_CLASS | of_fraction(sums_and_counts) | of_groups(lambda x: list(x["categories"])),
    mistakes={
        "sum-for-mean": in_group(lambda s, n, _: s),
        "truncated": in_group(lambda s, n, _: s // n),
        "median-for-mean": lambda categories, target: spread(list(categories), target, median),
        "not-grouped": lambda _, target: [target.mean()] * len(target),
        "frequency-not-target": (
            in_group(lambda s, n, _: n),
            lambda categories, target: in_group(lambda s, n, _: n / len(target))(
                categories, target
            ),
        ),
        "own-row-left-out": (without_own_row(), without_own_row(alone=lambda _: NAN)),
        "lone-row-wrong": lambda *given: right_where_known(
            in_group(lambda s, n, _: s / n if n > 1 else NAN)(*given)
        ),
        "wrong-divisor": (
            lambda categories, target: in_group(lambda s, *_: s / len(target))(categories, target),
            lambda categories, y: in_group(lambda s, *_: s / int(y.sum()))(categories, y),
            in_group(lambda s, n, _: s / (n + 1)),
        ),
        "other-statistic": tuple(
            lambda categories, target, x=x: spread(list(categories), target, x)
            for x in OTHER_STATISTICS
        ),
        "label-returned": lambda _, target: target,
        "categories-numbered": tuple(
            lambda categories, _, sort=sort: pd.factorize(categories, sort=sort)[0]
            for sort in (False, True)
        ),
        "running-mean": lambda categories, target: [
            mean(target[: at + 1][categories[: at + 1] == x].tolist())
            for at, x in enumerate(categories)
        ],
    },
)


def in_shared_groups(*formulas: Callable[[float, float, int], float]) -> tuple[Definition, ...]:
    """One definition for each formula. Each allows a lone row any code."""
    return tuple(
        lambda *given, formula=formula: right_where_known(
            without_own_row(formula, lambda _: NAN)(*given).reference
        )
        for formula in formulas
    )


def from_rows_passed(step: int) -> Definition:
    """Each code from the rows met so far, on a walk down the table or up it."""

    def definition(categories: pd.Series, target: pd.Series) -> Satisfying:
        groups = target[::step].groupby(categories)
        return right_where_known(((groups.cumsum() - target) / groups.cumcount()).sort_index())

    return definition


leave_one_out_encode = Exercise(
    "leave_one_out_encode(categories: pd.Series, target: pd.Series) -> pd.Series",
    points=3,
    tables=leave_one_out_tables,
    definition=without_own_row(),
    valid=both_classes("target"),
    symptoms=ONE_CLASS | of_fraction(lambda case: sums_and_counts(case, left_out=1)),
    mistakes={
        "lone-row-missing": without_own_row(alone=lambda _: NAN),
        "lone-row-not-mean": lambda *given: right_where_known(
            without_own_row(alone=lambda _: NAN)(*given).reference
        ),
        "own-label-kept": (
            in_group(lambda s, n, _: s / n),
            without_own_row(lambda s, n, _: s / n),
            without_own_row(lambda s, n, _: s / (n - 1)),
        ),
        "divided-by-n": (
            in_group(lambda s, n, own: (s - own) / n),
            without_own_row(lambda s, n, own: (s - own) / n),
        ),
        "one-not-own-label": in_shared_groups(lambda s, n, _: (s - 1) / (n - 1)),
        "own-label-added": in_shared_groups(lambda s, n, own: (s + own) / (n - 1)),
        "mean-for-sum": in_shared_groups(
            lambda s, n, own: (s / n - own) / (n - 1), lambda s, n, own: s / n - own
        ),
        "brackets-missing": in_shared_groups(
            lambda s, n, own: s - own / (n - 1),
            lambda s, n, own: (s - own) / n - 1,
            lambda s, n, own: s - own / n - 1,
        ),
        "wrong-divisor": (
            *in_shared_groups(lambda s, n, own: (s - own) / (n + 1), lambda s, _, own: s - own),
            lambda categories, y: in_shared_groups(lambda s, _, own: (s - own) / (len(y) - 1))[0](
                categories, y
            ),
        ),
        "not-grouped": lambda _, target: (target.sum() - target) / (len(target) - 1),
        "pair-taken-for-lone": in_shared_groups(
            lambda s, n, own: (s - own) / (n - 1) if n > 2 else NAN
        ),
        "left-out-by-value": in_shared_groups(
            lambda s, n, own: 1 - own if 0 < s < n else NAN,
            lambda s, n, own: (1 - own) * s / (n - 1),
        ),
        "zero-replaced": in_shared_groups(lambda s, n, own: (s - own) / (n - 1) or NAN),
        "labels-used-up": from_rows_passed(-1),
        "running-mean": from_rows_passed(1),
    },
)


def held_out(train: Rows, new: Sequence[Hashable], **options: float) -> Case:
    return Case.of(
        train_categories=[x for x, _ in train],
        train_target=[label for _, label in train],
        new_categories=list(new),
        **options,
    )


@st.composite
def held_out_cases(draw: st.DrawFn) -> Case:
    alphabet = draw(alphabets)
    new = draw(sized(st.sampled_from(alphabet), 1, 6))
    return held_out(draw(labelled_rows(alphabet[:4])), new, smoothing=draw(smoothings))


def holdout_tables() -> Tables:
    train, test = lecture_part("train"), lecture_part("test")
    on_board = held_out(list(zip(train["seller"], train["is_fraud"])), test["seller"])
    return Tables(
        ordinary=[held_out(SELLERS, "bzadb"), on_board],
        simple=[held_out(SELLERS, "abc"), held_out([("x", 0), ("y", 1), ("x", 1)], "yx")],
        edges=[
            held_out(SELLERS, "bzadbc", smoothing=2.5),
            held_out(SELLERS, ["z", "ab"], smoothing=10.0),
            held_out(list(zip(train["model"], train["is_fraud"])), [BETA, ALFA], smoothing=10.0),
            held_out(SELLERS, "dddzaabcc", smoothing=0.5),
            held_out(list(zip([5, 0, 5, 2, 5], [1, 0, 0, 1, 0])), [1, 0, 5, 2], smoothing=1.0),
        ],
        drawn=held_out_cases(),
        reindexed=[held_out(SELLERS, "bzadb", smoothing=2.5)],
        figures=figures(on_board, test["is_fraud"].to_numpy(), r=0.303),
    )


def from_training(recipe: Recipe, prior: float | None = None) -> Definition:
    return lambda categories, target, new, smoothing: recipe.codes(
        zip(categories.tolist(), target.tolist()), new.tolist(), smoothing, prior
    )


def training_parts(case: Case) -> tuple[list[float], list[float]]:
    given = case["train_categories"], case["train_target"], case["new_categories"], 0
    sums, counts = (from_training(Recipe(x, unseen=0))(*given) for x in PARTS)
    return sums, counts


holdout_encode = Exercise(
    "holdout_encode(train_categories: pd.Series, train_target: pd.Series,"
    " new_categories: pd.Series, smoothing: float = 0.0) -> pd.Series",
    points=4,
    tables=holdout_tables,
    definition=from_training(Recipe()),
    shape=PerRow(of="new_categories"),
    vague=["unseen-wrong", "prior-wrong"],
    blocks=[("train_categories", "train_target"), ("new_categories",)],
    valid=both_classes("train_target"),
    probes=[rows_shape_each_other("new_categories")],
    symptoms={
        "seen-taken-for-unseen": whenever_wrong(
            lambda case, got, right: (
                close(got, right) | close(got, case["train_target"].mean())
            ).all()
        ),
        **of_fraction(training_parts),
    },
    mistakes={
        **{name: tuple(map(from_training, recipes)) for name, recipes in MISREADINGS.items()},
        "sum-for-mean": from_training(Recipe(lambda s, *_: s)),
        "not-grouped": from_training(Recipe(lambda s, n, m, prior: prior)),
        "frequency-not-target": from_training(Recipe(lambda s, n, *_: n)),
        "unseen-wrong": lambda *given: right_where_known(from_training(Recipe(unseen=NAN))(*given)),
        "prior-wrong": lambda *given: with_any_prior(lambda x: from_training(Recipe(), x)(*given)),
    },
)

STEPS: Sequence[list[str]] = (["model", "year"], ["model"], [])


def first_known(steps: Sequence[list[str]] = STEPS, *statistics: Statistic) -> Definition:
    """The first statistic (a median unless given) that the training rows have, step by step."""

    def definition(train: pd.DataFrame, new: pd.DataFrame) -> list[float]:
        candidates = []
        for columns, statistic in zip(steps, [*statistics, median, median, median]):
            table = by_key(keys_of(train, columns), train["price"].tolist(), statistic)
            candidates.append([table.get(key, NAN) for key in keys_of(new, columns)])
        return [[*known(row), NAN][0] for row in zip(*candidates)]

    return definition


def medians_of_medians(train: pd.DataFrame, new: pd.DataFrame) -> EitherPerRow:
    yearly = by_key(keys_of(train, STEPS[0]), train["price"].tolist(), median)
    summary = pd.DataFrame(
        [(*key, price) for key, price in yearly.items()], columns=[*STEPS[0], "price"]
    )
    return EitherPerRow(first_known()(train, new), first_known()(summary, new))


def split(train: Sequence[tuple[object, ...]], new: Sequence[tuple[object, ...]]) -> Case:
    return Case({"train": listings(train), "new": listings(new, "test")})


def typical_tables() -> Tables:
    train = [
        (BETA, 2022, 6000),
        (ALFA, 2020, 900),
        (BETA, 2022, 7000),
        (BETA, 2020, 3000),
        (BETA, 2022, 1400),
        (ALFA, 2020, 1205),
        (BETA, 2022, 6600),
        (BETA, 2019, 2500),
    ]
    seen = [(ALFA, 2020, 5000), (BETA, 2022, 1310), (BETA, 2020, 9900), (ALFA, 2020, 7000)]
    unseen = [
        (BETA, 2023, 20000),
        (GAMMA, 2022, 15000),
        *seen[:2],
        (ALFA, 2022, 100),
        (GAMMA, 2021, 50),
    ]
    holes = [(BETA, 2023, NAN), (GAMMA, 2022, NAN), (ALFA, 2020, NAN), *train]

    def drawn(price: st.SearchStrategy[float]) -> st.SearchStrategy[Case]:
        with_a_price = listing_rows(price).map(lambda rows: [*rows, (BETA, 2020, 4000, "s001")])
        return st.builds(split, with_a_price, listing_rows(price, (BETA, PRO, GAMMA), high=6))

    return Tables(
        ordinary=[
            split(train, seen),
            Case({"train": lecture_part("train"), "new": lecture_part("test")}),
        ],
        simple=[split(train[:2], seen[:2]), split(train[1:4], seen[1:3])],
        edges=[
            split(train, unseen),
            split(train, unseen[-1:]),
            split(train, unseen[:1] * 3),
            split([*train, (PRO, 2021, 30000)], unseen[:2]),
            split([(ALFA, 2019, 500), *train], [(ALFA, 2019, 700)]),
            # Another split of the board than the lecture's.
            Case({"train": listings(train, ["train", "test"] * 4), "new": listings(seen)}),
        ],
        drawn=drawn(prices),
        draws=6,
        missing=[split(holes, [*unseen, (BETA, 2022, NAN)])],
        drawn_missing=drawn(prices_or_missing),
        reindexed=[split(train, unseen)],
    )


holdout_typical_price = Exercise(
    "holdout_typical_price(train: pd.DataFrame, new: pd.DataFrame) -> pd.Series",
    points=4,
    tables=typical_tables,
    definition=first_known(),
    shape=PerRow(of="new"),
    reads=["model", "year", "price"],
    vague=["last-fallback-wrong", "fallback-wrong"],
    blocks=[("train",), ("new",)],
    valid=lambda each: bool(each["train"]["price"].notna().any()),
    probes=[lambda trial: new_listings_are_read(trial) or rows_shape_each_other("new")(trial)],
    mistakes={
        "mean-for-median": tuple(
            first_known(STEPS, *statistics)
            for statistics in [(mean,) * 3, (mean,), (median, mean, mean), (median, median, mean)]
        ),
        "even-median": tuple(first_known(STEPS, *[x] * 3) for x in (lower_median, upper_median)),
        "forgot-year": first_known(STEPS[1:]),
        "model-step-skipped": first_known(STEPS[::2]),
        "fallback-missing": (first_known(STEPS[:1]), first_known(STEPS[:2])),
        "median-of-medians": medians_of_medians,
        "frauds-left-out": lambda train, new: first_known()(train[train["is_fraud"] == 0], new),
        "forgot-model": (first_known([["year"], ["model"], []]), first_known([["year"], []])),
        "grouped-by-memory": first_known([["model", "year", "memory_gb"], *STEPS[1:]]),
        "last-fallback-wrong": lambda *given: right_where_known(first_known(STEPS[:2])(*given)),
        "fallback-wrong": lambda *given: right_where_known(first_known(STEPS[:1])(*given)),
    },
)
