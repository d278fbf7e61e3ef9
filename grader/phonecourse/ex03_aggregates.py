"""agg against transform."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import product

import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Exercise, PerRow, Satisfying, Tables
from featurekit.shapes import close

from .forms import PerGroup, Summary
from .groups import (
    NAN,
    OTHER_STATISTICS,
    Definition,
    Statistic,
    by_key,
    count_known,
    grouped_price_mistakes,
    in_other_groups,
    keys_of,
    known,
    lower_median,
    mean,
    median,
    missing_as_zero,
    per_group,
    spoiled_by_missing,
    total,
    upper_median,
)
from .listings import (
    BETA,
    board_case,
    board_tables,
    boards,
    boards_missing_prices,
    edge_boards,
    fraud,
    lecture_case,
    lecture_feature,
    small_board,
)
from .metrics import figures
from .symptoms import of_board_groups, whenever_wrong


def summary(centre: Statistic = median, size: Statistic = len) -> Definition:
    def definition(board: pd.DataFrame) -> Summary:
        keys, prices = keys_of(board, ["model", "year"]), board["price"].tolist()
        centres, sizes = by_key(keys, prices, centre), by_key(keys, prices, size)
        return {key: (centres[key], sizes[key]) for key in centres}

    return definition


def distinct_in_summary(column: str) -> Definition:
    def definition(board: pd.DataFrame) -> Summary:
        counts = by_key(keys_of(board, ["model", "year"]), board[column], lambda x: len(set(x)))
        return {key: (row[0], counts[key]) for key, row in summary()(board).items()}

    return definition


def with_empty_groups(board: pd.DataFrame) -> Summary:
    return dict.fromkeys(product(board["model"], set(board["year"])), (NAN, 0)) | summary()(board)  # type: ignore[no-any-return]


def without_priceless_groups(size: Statistic) -> Definition:
    return lambda board: {k: row for k, row in summary(size=size)(board).items() if known(row[:1])}


def right_in_column(at: int) -> Definition:
    def definition(board: pd.DataFrame) -> Satisfying:
        right = summary()(board)
        return Satisfying(
            lambda got: (
                got.keys() == right.keys()
                and all(close(got[key][at], row[at]) for key, row in right.items())
            )
        )

    return definition


def with_other_keys(board: pd.DataFrame) -> Satisfying:
    def rows(table: Summary) -> list[str]:
        return sorted(f"{centre:.6g} {size:g}" for centre, size in table.values())

    right = summary()(board)
    return Satisfying(lambda got: got.keys() == right.keys() and rows(got) == rows(right))


price_table = Exercise(
    "price_table(board: pd.DataFrame) -> pd.DataFrame",
    points=3,
    tables=board_tables,
    definition=summary(),
    shape=PerGroup(("model", "year"), ("median_price", "listings")),
    reads=["model", "year", "price"],
    symptoms={"pairs-wrong": whenever_wrong(lambda _, got, right: got.keys() != right.keys())},
    mistakes={
        "mean-for-median": summary(mean),
        "even-median": (summary(lower_median), summary(upper_median)),
        "count-skips-missing": (summary(size=count_known), without_priceless_groups(count_known)),
        "group-dropped": without_priceless_groups(len),
        "empty-groups": with_empty_groups,
        "missing-spoils-group": summary(spoiled_by_missing(median)),
        "missing-as-zero": summary(missing_as_zero(median)),
        "distinct-not-rows": (distinct_in_summary("price"), distinct_in_summary("seller")),
        "columns-swapped": summary(len, median),
        "groups-mixed-up": with_other_keys,
        "listings-wrong": right_in_column(0),
        "median-wrong": right_in_column(1),
    },
)


def median_of_yearly_medians(board: pd.DataFrame) -> list[float]:
    yearly = summary()(board)
    medians = by_key([model for model, _ in yearly], [row[0] for row in yearly.values()], median)
    return [medians[model] for model in board["model"]]


model_median_price = Exercise(
    "model_median_price(board: pd.DataFrame) -> pd.Series",
    points=2,
    tables=lambda: board_tables(AUC=0.507),
    definition=per_group(["model"], median),
    reads=["model", "year", "price"],
    symptoms=of_board_groups("model"),
    mistakes={
        **grouped_price_mistakes(["model"]),
        "split-by-year": per_group(["model", "year"], median),
        "median-of-medians": median_of_yearly_medians,
        "wrong-group": in_other_groups(["model"], median, mean),
    },
)


def distinct(column: str) -> Definition:
    return lambda board: per_group(["seller"], lambda x: len(set(x)))(board, board[column])


def with_longer_ids(board: pd.DataFrame) -> list[int]:
    sizes = Counter(board["seller"])
    counts = {x: sum(n for other, n in sizes.items() if other.startswith(x)) for x in sizes}
    return [counts[seller] for seller in board["seller"]]


seller_listing_count = Exercise(
    "seller_listing_count(board: pd.DataFrame) -> pd.Series",
    points=2,
    tables=lambda: replace(
        board_tables(), edges=[*edge_boards(), board_case(*[(BETA, 2022, 100, "s001")] * 260)]
    ),
    definition=per_group(["seller"], len),
    shape=PerRow(exact=True),
    reads=["seller", "price"],
    symptoms=of_board_groups("seller"),
    mistakes={
        "count-skips-missing": per_group(["seller"], count_known),
        "own-row-left-out": per_group(["seller"], lambda prices: len(prices) - 1),
        "distinct-not-rows": (distinct("price"), distinct("model"), distinct("published")),
        "running-count": tuple(
            lambda board, start=start: [
                start + board["seller"].tolist()[:row].count(seller)
                for row, seller in enumerate(board["seller"])
            ]
            for start in (0, 1)
        ),
        "wrong-group": in_other_groups(["seller"], len, count_known),
        "not-grouped": (per_group([], len), lambda board: [board["seller"].nunique()] * len(board)),
        "share-not-count": lambda board: [
            n / len(board) for n in per_group(["seller"], len)(board)
        ],
        "prices-not-rows": tuple(per_group(["seller"], x) for x in (total, mean, median)),
        "part-of-an-id": with_longer_ids,
    },
)


def with_deviation(board: Case, deviation: Sequence[float]) -> Case:
    return board.but(**Case.of(deviation=list(deviation)).arguments)


@st.composite
def deviations(draw: st.DrawFn, values: st.SearchStrategy[float]) -> Case:
    board = draw(boards)
    return with_deviation(board, [draw(values) for _ in range(board.rows)])


def deviation_tables() -> Tables:
    on_board = with_deviation(lecture_case(), lecture_feature("deviation"))
    eighths = st.integers(0, 24).map(lambda count: count / 8)
    return Tables(
        ordinary=[with_deviation(small_board(), [0, 0.25, 0.5, 0.125, 1.5, 2.5, 0.75]), on_board],
        edges=[
            with_deviation(edge_boards()[-1], [0.5, 0.5, 0, 3]),
            with_deviation(edge_boards()[1], [14.5, 2**-14, 1]),
        ],
        drawn=deviations(eighths),
        draws=6,
        missing=[
            with_deviation(boards_missing_prices()[0], [0.25, NAN, NAN, NAN, 0.5, 1.5, NAN]),
            with_deviation(boards_missing_prices()[0], [0.25, 2, 0.5, 0.125, 0.5, 1.5, 1]),
            with_deviation(small_board(), [NAN, 0.25, 0.5, NAN, 1.5, 2.5, 0.75]),
        ],
        drawn_missing=deviations(st.one_of(eighths, eighths, st.just(NAN))),
        figures=figures(on_board, fraud(), AUC=0.928),
    )


def mean_of_other_rows(alone: Statistic) -> Definition:
    def definition(board: pd.DataFrame, deviation: pd.Series) -> list[float]:
        sums = per_group(["seller"], sum)(board, deviation)
        rows = zip(sums, per_group(["seller"], len)(board), deviation)
        return [(s - own) / (n - 1) if n > 1 else alone([own]) for s, n, own in rows]

    return definition


seller_mean_deviation = Exercise(
    "seller_mean_deviation(board: pd.DataFrame, deviation: pd.Series) -> pd.Series",
    points=3,
    tables=deviation_tables,
    definition=per_group(["seller"], mean),
    reads=["seller"],
    symptoms=of_board_groups("seller"),
    mistakes={
        "median-for-mean": per_group(["seller"], median),
        "sum-for-mean": per_group(["seller"], total),
        "not-grouped": per_group([], mean),
        "wrong-group": in_other_groups(["seller"], mean),
        "own-row-left-out": tuple(map(mean_of_other_rows, (lambda _: NAN, lambda _: 0, mean))),
        "missing-spoils-group": per_group(["seller"], spoiled_by_missing(mean)),
        "missing-as-zero": per_group(["seller"], missing_as_zero(mean)),
        "other-statistic": tuple(per_group(["seller"], x) for x in OTHER_STATISTICS),
        "price-not-deviation": lambda board, _: per_group(["seller"], mean)(board),
        "halfway-mean": per_group(
            ["seller"], lambda x: reduce(lambda old, new: (old + new) / 2, known(x) or [NAN])
        ),
        "deviation-returned": lambda _, deviation: deviation,
        "distance-from-mean": lambda board, x: x - per_group(["seller"], mean)(board, x),
        "priceless-rows-dropped": lambda board, x: per_group(["seller"], mean)(
            board, x.where(board["price"].notna())
        ),
    },
)
