"""Boards for cases: the lecture's, small ones spelled out, and strategies that draw more."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Tables
from phoneboard import load_board

from .groups import NAN, median, per_group
from .metrics import figures

ALFA, BETA, PRO, GAMMA = "Alfa A5", "Beta 12", "Beta 12 Pro", "Gamma X"


def pinned(board: pd.DataFrame) -> pd.DataFrame:
    """Dates in one resolution, since pandas 2 and 3 read them in different ones."""
    return board.astype({"registered": "datetime64[us]", "published": "datetime64[us]"})


@cache
def lecture() -> pd.DataFrame:
    return pinned(load_board())


@cache
def fraud() -> Any:
    return lecture()["is_fraud"].to_numpy()


@cache
def lecture_feature(name: str) -> list[Any]:
    """A column of the lecture's board, or a feature that the lecture makes from them."""
    board = lecture()
    if name == "typical":
        return list(per_group(["model", "year"], median)(board))
    if name == "hour":
        return [moment.hour for moment in board["published"]]
    formulas = {
        "ratio": lambda price, typical: price / typical,
        "gap": lambda price, typical: price - typical,
        "deviation": lambda price, typical: abs(math.log(price / typical)),
    }
    if name in formulas:
        return list(map(formulas[name], board["price"].tolist(), lecture_feature("typical")))
    return list(board[name])


@cache
def lecture_part(split: str) -> pd.DataFrame:
    return lecture()[lecture()["split"] == split].reset_index(drop=True)


def listings(rows: Sequence[tuple[Any, ...]], split: str | list[str] = "train") -> pd.DataFrame:
    """A board from rows of (model, year, price), with or without a seller after them."""
    at = np.arange(len(rows))
    published = np.datetime64("2024-03-01T09:30", "us") + at * np.timedelta64(1747, "m")
    registered = np.datetime64("2023-11-20", "us")
    labels = (at % 3 == 1).astype(np.int64)
    return pd.DataFrame(
        {
            "model": [row[0] for row in rows],
            "year": [row[1] for row in rows],
            "memory_gb": np.array([128, 64, 256, 64, 512], np.int64)[at % 5],
            "price": [row[2] for row in rows],
            "seller": [row[3] if len(row) > 3 else f"s{n % 4:03}" for n, row in enumerate(rows)],
            "registered": np.full(len(rows), registered),
            "account_age_days": (published - registered) // np.timedelta64(1, "D"),
            "published": published,
            "region_code": [f"r{n % 3:03}" for n in at],
            "complaints": 3 * labels,
            "split": split,
            "is_fraud": labels,
        }
    )


def board_case(*rows: tuple[Any, ...]) -> Case:
    return Case({"board": listings(rows)})


# Every price is exact in float32, so that an answer in that type loses nothing.
round_prices = st.integers(1, 300).map(lambda hundreds: 100 * hundreds)
prices = st.one_of(round_prices, st.integers(2, 40_000).map(lambda quarters: quarters / 4))
prices_or_missing = st.one_of(round_prices, prices, st.just(NAN))


@st.composite
def sized(draw: st.DrawFn, row: st.SearchStrategy[Any], low: int, high: int) -> list[Any]:
    """Lists whose length is uniform; `st.lists` alone favours the short ones."""
    return [draw(row) for _ in range(draw(st.integers(low, high)))]


def listing_rows(
    price: st.SearchStrategy[float], models: Sequence[str] = (BETA, PRO, ALFA), high: int = 14
) -> st.SearchStrategy[list[Any]]:
    sellers = st.sampled_from(["s001", "s002", "s010", "s100"])
    row = st.tuples(st.sampled_from(models), st.integers(2021, 2023), price, sellers)
    return sized(row, 1, high)


boards = listing_rows(prices).map(lambda rows: board_case(*rows))
boards_with_missing = listing_rows(prices_or_missing).map(lambda rows: board_case(*rows))


@cache
def lecture_case() -> Case:
    return Case({"board": lecture()})


@cache
def small_board() -> Case:
    return board_case(
        (BETA, 2022, 6000, "s002"),
        (ALFA, 2022, 1500, "s001"),
        (BETA, 2022, 7000, "s002"),
        (BETA, 2020, 4000, "s003"),
        (BETA, 2022, 1400, "s001"),
        (ALFA, 2019, 900, "s002"),
        (BETA, 2020, 4600, "s004"),
    )


@cache
def symmetric_boards() -> list[Case]:
    """Every group's mean is its median, and a model comes in one year."""
    return [
        board_case((BETA, 2022, 6000), (ALFA, 2020, 900), (BETA, 2022, 7000), (BETA, 2022, 6500)),
        board_case((GAMMA, 2023, 12000), (PRO, 2021, 8000)),
    ]


@cache
def edge_boards() -> list[Case]:
    twins = board_case((BETA, 2022, 100), (BETA, 2022, 100), (BETA, 2022, 1000), (PRO, 2022, 5))
    far_apart = listings(
        [(ALFA, 2017, 0.75, "s1"), (GAMMA, 2024, 450000.5, "S1"), (ALFA, 2017, 99.25, "s1 ")]
    )
    return [
        board_case(
            *[(BETA, 2022, 101), (PRO, 2022, 900), (BETA, 2022, 102), (BETA, 2021, 55)],
            # Whole prices whose median is not whole, and an id that begins with another.
            *[(ALFA, 2020, 300, "s1"), (ALFA, 2020, 305, "s10")],
        ),
        Case({"board": far_apart.assign(memory_gb=[1, 1000, 48])}),
        # Two rows alike in every column are still two listings.
        twins.keep_rows(("board",), [0, 0, 2, 3]),
    ]


@cache
def boards_missing_prices() -> list[Case]:
    return [
        board_case(
            (BETA, 2022, 6000, "s001"),
            (BETA, 2022, NAN, "s001"),
            (ALFA, 2020, NAN, "s002"),
            (BETA, 2021, NAN, "s003"),
            (BETA, 2022, 7000, "s003"),
            (BETA, 2022, 1400, "s001"),
            (BETA, 2023, NAN, "s001"),
        ),
        # A model with no price, which comes after another in any order of the groups.
        board_case((ALFA, 2020, 900), (BETA, 2022, NAN), (GAMMA, 2023, 12000), (GAMMA, 2023, 9000)),
    ]


def board_tables(**expected: float) -> Tables:
    """For an exercise that takes a board alone, with the figures that its result should give."""
    return Tables(
        ordinary=[small_board(), lecture_case()],
        edges=edge_boards(),
        drawn=boards,
        missing=boards_missing_prices(),
        drawn_missing=boards_with_missing,
        figures=figures(lecture_case(), fraud(), None, **expected),
    )
