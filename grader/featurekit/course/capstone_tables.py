"""Pairs of train and test tables for the capstone."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from featurekit.checking.cases import Case
from featurekit.checking.leaks import Labelled, Sizes, clone_groups, flipped_witnesses
from featurekit.course.listings import ALFA, BETA, GAMMA, lecture, pinned
from phoneboard import read_board

MANY_SELLERS: Sizes = ((1, 1400), (3, 200))
"""Enough rows to show a leak in one fold of twenty."""
FEW_FRAUDS: Sizes = ((1, 60), (2, 60), (4, 120), (9, 24))
"""About the lecture's share of frauds, for which bins and thresholds were chosen."""
_UNSPLIT = 'load_board().drop(columns="split")'


def pair(train: pd.DataFrame, test: pd.DataFrame, recipe: str = "") -> Case:
    arguments = {
        "train": train.drop(columns="split", errors="ignore").reset_index(drop=True),
        "test": test.drop(columns=["split", "is_fraud"], errors="ignore").reset_index(drop=True),
    }
    return Case(arguments, recipes={"train": _UNSPLIT + recipe} if recipe else {})


@cache
def scored_boards() -> list[tuple[Case, Any]]:
    """Each fixed board's case, with the labels of its test rows."""
    files = sorted(Path(__file__).with_name("boards").glob("capstone_*.csv"))
    boards = [pinned(read_board(path)) for path in files]
    parts = [
        (board[board["split"] == "train"], board[board["split"] == "test"]) for board in boards
    ]
    return [(pair(train, test), test["is_fraud"].to_numpy()) for train, test in parts]


@cache
def all_seen() -> Case:
    return pair(lecture().head(100), lecture().head(100).iloc[::4], ".head(100)")


@cache
def new_sellers() -> Case:
    train, later = lecture().head(100), lecture().iloc[100:112]
    phones = set(zip(train["model"], train["year"]))
    return pair(
        train, later[[x in phones for x in zip(later["model"], later["year"])]], ".head(100)"
    )


@cache
def five_frauds() -> Case:
    board = lecture()
    train = board[(board["is_fraud"] == 0) | (board["is_fraud"].cumsum() <= 5)].head(100)
    recipe = '.query("is_fraud == 0 or is_fraud.cumsum() <= 5").head(100).reset_index(drop=True)'
    return pair(train, board.iloc[500:512], recipe)


@cache
def with_strangers() -> Case:
    """The first half of the test rows is ordinary; the second is new in every way it can be."""
    train, test = lecture().head(200), lecture().iloc[300:340].copy()
    test.iloc[14:20] = test.iloc[20:26].to_numpy()
    odd = np.arange(len(test)) >= 26
    early = np.arange(len(test)) % 2 == 0
    test.loc[odd, "price"] = test["price"] * np.where(early, 40, 0) + 10
    test.loc[odd, "year"] = np.where(early, 2015, 2016)[odd]
    test.loc[odd, "seller"] = [f"a{n % 3}" for n in range(odd.sum())]
    test.loc[odd, "region_code"] = [f"a{n % 2}" for n in range(odd.sum())]
    test.loc[[test.index[3], test.index[8]], "year"] = 2016
    shift = pd.to_timedelta(np.where(early, -200, 200) * odd, unit="D")
    test["published"] += shift
    test["registered"] += shift - pd.to_timedelta(3000 * odd, unit="D")
    test["account_age_days"] += 3000 * odd
    return pair(train, pinned(test), ".head(200)")


@cache
def test_parts() -> list[Case]:
    """The same test rows in three calls: an ordinary half, a strange half, and one row alone."""
    rows = len(with_strangers()["test"])
    parts = [range(20), range(20, rows - 1), [rows - 1]]
    return [with_strangers().keep_rows(("test",), part) for part in parts]


@cache
def called_again() -> Case:
    return replace(with_strangers(), chance=1)


@cache
def other_complaints() -> Case:
    case = with_strangers()
    return case.but(
        **{
            name: case[name].assign(
                complaints=np.arange(len(case[name])) * 5 % 7 * (case[name]["complaints"] == 0)
            )
            for name in ("train", "test")
        }
    )


@cache
def other_labels() -> Case:
    train = with_strangers()["train"]
    return with_strangers().but(
        train=train.assign(is_fraud=np.roll(train["is_fraud"], 1) | (train.index % 9 == 0))
    )


def _board(table: Labelled, **columns: Any) -> pd.DataFrame:
    published = np.datetime64("2024-01-01", "us") + columns.pop("minute") * np.timedelta64(1, "m")
    age = columns.pop("age") * np.timedelta64(1, "D")
    board = pd.DataFrame(columns).assign(
        seller=[f"s{group:04}" for group in table.groups],
        registered=published.astype("datetime64[D]") - age,
        account_age_days=age.astype(np.int64),
        published=published,
        region_code=[f"r{group:04}" for group in table.groups],
        complaints=0,
        is_fraud=table.labels,
    )
    return pinned(board)[[name for name in lecture() if name != "split"]]


def noise_labels(sizes: Sizes) -> tuple[Labelled, Labelled]:
    return flipped_witnesses(sizes, others_are_zero=sizes == FEW_FRAUDS)


@cache
def pure_noise(sizes: Sizes) -> list[Case]:
    """One board under two sets of labels. Prices repeat, so that no median rests on one row."""
    first, second = noise_labels(sizes)
    rng, rows = np.random.RandomState(3), len(first.labels)
    model = rng.randint(0, 3, rows)
    prices = rng.choice([600, 1700, 2000, 2000, 2000, 2000, 2300, 6000], rows)
    board = _board(
        first,
        model=np.array([ALFA, BETA, GAMMA])[model].tolist(),
        year=rng.randint(2021, 2023, rows).astype(np.int64),
        memory_gb=rng.choice([64, 128], rows).astype(np.int64),
        price=((1 + model) * prices).astype(np.int64),
        minute=rng.randint(0, 180 * 1440, rows),
        age=(1000 ** rng.random_sample(rows)).astype(np.int64),
    )
    return [pair(x, board.head(20)) for x in (board, board.assign(is_fraud=second.labels))]


def _clone_board(table: Labelled) -> pd.DataFrame:
    """Three listings, each repeated; the middle one is the median of every number."""
    columns = {
        "year": [2019, 2021, 2023],
        "memory_gb": [64, 128, 256],
        "price": [1200, 5000, 16000],
        "minute": [1 * 1440 + 125, 38 * 1440 + 620, 82 * 1440 + 945],
        "age": [10, 200, 700],
    }
    numbers = {name: np.array(x, np.int64)[table.groups] for name, x in columns.items()}
    return _board(table, model=np.array([ALFA, BETA, GAMMA])[table.groups].tolist(), **numbers)


@cache
def clones() -> list[Case]:
    return [pair(_clone_board(table), _clone_board(table)) for table in clone_groups()]


@cache
def overpriced_clones() -> Case:
    """The clones first, then cheaper listings: a code multiplied by the deviation is not 0 here."""
    board = _clone_board(clone_groups()[0])
    cheaper = board.assign(
        price=board["price"] // 4, seller="s9999", region_code="r9999", is_fraud=0
    )
    return pair(pd.concat([board, cheaper]), board.head(3))
