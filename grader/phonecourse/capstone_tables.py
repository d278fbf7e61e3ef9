"""Pairs of train and test tables for the capstone."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from featurekit import Case
from phoneboard import read_board

from .listings import lecture, pinned

_UNSPLIT = 'from phoneboard import load_board\nload_board().drop(columns="split")'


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
    """From a scored board, since the lecture's labels can be looked up."""
    train = scored_boards()[0][0]["train"].head(100)
    return pair(train, train.iloc[::4])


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
def with_unseen_categories() -> Case:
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
    rows = len(with_unseen_categories()["test"])
    parts = [range(20), range(20, rows - 1), [rows - 1]]
    return [with_unseen_categories().keep_rows(("test",), part) for part in parts]


@cache
def called_again() -> Case:
    return replace(with_unseen_categories(), seed=1)


@cache
def other_labels() -> Case:
    train = with_unseen_categories()["train"]
    return with_unseen_categories().but(
        train=train.assign(is_fraud=np.roll(train["is_fraud"], 1) | (train.index % 9 == 0))
    )
