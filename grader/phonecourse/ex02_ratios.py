"""Divide and subtract."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Exercise, PerRow, Satisfying, Tables
from featurekit.shapes import EitherPerRow, Floats, close

from .groups import (
    Definition,
    grouped_price_mistakes,
    in_other_groups,
    mean,
    median,
    per_group,
    per_row,
)
from .listings import (
    board_tables,
    boards,
    boards_missing_prices,
    fraud,
    lecture_case,
    small_board,
    symmetric_boards,
)
from .metrics import figures
from .price_pairs import pair_tables
from .symptoms import of_board_groups, only_rows, whenever_wrong

typical_price = Exercise(
    "typical_price(board: pd.DataFrame) -> pd.Series",
    points=4,
    tables=lambda: replace(board_tables(AUC=0.512), simple=symmetric_boards()),
    definition=per_group(["model", "year"], median),
    reads=["model", "year", "price"],
    symptoms=of_board_groups("model", "year"),
    mistakes={
        **grouped_price_mistakes(["model", "year"]),
        "forgot-year": per_group(["model"], median),
        "forgot-model": per_group(["year"], median),
        "grouped-by-memory": (
            per_group(["model", "year", "memory_gb"], median),
            per_group(["model", "memory_gb"], median),
        ),
        "wrong-group": in_other_groups(["model", "year"], median, mean),
    },
)


def against_one_price(formula: Callable[[float, float], float]) -> tuple[Definition, ...]:
    return tuple(
        lambda *columns, of=of, at=at: per_row(formula)(columns[0], of(columns[at].tolist()))
        for of in (median, mean)
        for at in (0, 1)
    )


ONE_SIDE = {
    "cheap-wrong": only_rows(lambda case: case["price"] < case["typical"]),
    "dear-wrong": only_rows(lambda case: case["price"] > case["typical"]),
}


price_ratio = Exercise(
    "price_ratio(price: pd.Series, typical: pd.Series) -> pd.Series",
    points=2,
    tables=lambda: pair_tables(r=0.018, MI=0.336),
    definition=per_row(lambda price, typical: price / typical),
    symptoms=ONE_SIDE,
    mistakes={
        "subtracted": per_row(lambda price, typical: price - typical),
        "relative-change": per_row(lambda price, typical: price / typical - 1),
        "padded-denominator": per_row(lambda price, typical: price / (typical + 1)),
        "multiplied": per_row(lambda price, typical: price * typical),
        "logarithm-taken": (
            per_row(lambda price, typical: math.log(price / typical)),
            per_row(lambda price, typical: abs(math.log(price / typical))),
        ),
        "one-typical-price": against_one_price(lambda price, typical: price / typical),
    },
)

price_gap = Exercise(
    "price_gap(price: pd.Series, typical: pd.Series) -> pd.Series",
    points=1,
    tables=lambda: pair_tables(MI=0.160),
    definition=per_row(lambda price, typical: price - typical),
    symptoms=ONE_SIDE,
    mistakes={
        "divided": (
            per_row(lambda price, typical: price / typical),
            per_row(lambda price, typical: price / typical - 1),
            per_row(lambda price, typical: 100 * (price / typical - 1)),
        ),
        "added": per_row(lambda price, typical: price + typical),
        "one-typical-price": against_one_price(lambda price, typical: price - typical),
    },
)


def divisor_follows_memory(case: Case, got: Floats, right: Floats) -> bool:
    factors = pd.Series(got / right).groupby(case["board"]["memory_gb"])
    return bool(np.isfinite(got).all() and close(factors.min(), factors.max()).all())


price_per_gb = Exercise(
    "price_per_gb(board: pd.DataFrame) -> pd.Series",
    points=1,
    tables=lambda: board_tables(MI=0.063),
    definition=per_row(lambda price, memory: price / memory, "price", "memory_gb"),
    reads=["price", "memory_gb"],
    symptoms={"divisor-wrong": whenever_wrong(divisor_follows_memory)},
    mistakes={
        "padded-denominator": per_row(lambda price, gb: price / (gb + 1), "price", "memory_gb"),
        "multiplied": per_row(lambda price, gb: price * gb, "price", "memory_gb"),
    },
)


def age_tables() -> Tables:
    on_board = lecture_case().but(current_year=2024)
    return Tables(
        ordinary=[small_board().but(current_year=2024), on_board],
        edges=[small_board().but(current_year=year) for year in (2020, 2141)],
        drawn=st.builds(
            lambda each, year: each.but(current_year=year), boards, st.integers(2023, 2035)
        ),
        draws=4,
        missing=[each.but(current_year=2025) for each in boards_missing_prices()],
        figures=figures(on_board, fraud(), AUC=0.535),
    )


phone_age = Exercise(
    "phone_age(board: pd.DataFrame, current_year: int) -> pd.Series",
    points=1,
    tables=age_tables,
    definition=per_row(lambda year, now: now - year, "year"),
    shape=PerRow(exact=True),
    reads=["year"],
    mistakes={
        "current-year-ignored": (
            per_row(lambda year, _: 2024 - year, "year"),
            per_row(lambda year, _: date.today().year - year, "year"),
            lambda board, _: board["year"].max() - board["year"],
        ),
        "age-of-listing": per_row(lambda published, now: now - published.year, "published"),
        "fractional-years": lambda board, now: Satisfying(
            lambda got: (abs(got - now + board["year"]) < 0.5).all()
        ),
        "year-short": lambda board, now: EitherPerRow(now - board["year"], now - board["year"] - 1),
    },
)


def of_ratio(formula: Callable[[float], float]) -> Definition:
    return per_row(lambda price, typical: formula(price / typical))


price_deviation = Exercise(
    "price_deviation(price: pd.Series, typical: pd.Series) -> pd.Series",
    points=3,
    tables=lambda: pair_tables(r=0.774, AUC=0.990),
    definition=of_ratio(lambda ratio: abs(math.log(ratio))),
    symptoms=ONE_SIDE,
    mistakes={
        "forgot-abs": (
            of_ratio(math.log),
            of_ratio(lambda ratio: -math.log(ratio)),
            of_ratio(math.log10),
            of_ratio(math.log2),
        ),
        "forgot-log": (
            of_ratio(abs),
            of_ratio(lambda ratio: abs(ratio - 1)),
            of_ratio(lambda ratio: max(ratio, 1 / ratio)),
            per_row(lambda price, typical: abs(price - typical)),
        ),
        "wrong-log-base": (
            of_ratio(lambda ratio: abs(math.log10(ratio))),
            of_ratio(lambda ratio: abs(math.log2(ratio))),
        ),
        "log-of-one-plus": (
            of_ratio(math.log1p),
            of_ratio(lambda ratio: math.log1p(abs(ratio - 1))),
            per_row(lambda price, typical: abs(math.log1p(price) - math.log1p(typical))),
        ),
        "squared-not-abs": of_ratio(lambda ratio: math.log(ratio) ** 2),
        "ratio-of-logs": tuple(
            per_row(lambda price, typical, x=x: abs(math.log(price) / math.log(typical) - x))
            for x in (0, 1)
        ),
        "log-of-gap": (
            lambda price, typical: np.log(abs(price - typical)),
            lambda price, typical: abs(np.log(abs(price - typical))),
            lambda price, typical: abs(np.log(price - typical)),
            lambda price, typical: np.log1p(abs(price - typical)),
        ),
        "log-of-price-only": (
            per_row(lambda price, typical: abs(math.log(price) / typical)),
            per_row(lambda price, typical: abs(math.log(price) - typical)),
        ),
    },
)
