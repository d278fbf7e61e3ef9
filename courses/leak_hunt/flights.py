"""The sample of flights, and the smaller tables that are cut from it."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Tables

AFTER_THE_FACT = ["dep_time", "dep_delay", "arr_time", "air_time", "arr_delay"]
PLANES, DESTINATIONS = 16, 12


@cache
def flights() -> pd.DataFrame:
    """In no order. Shared, so never changed."""
    return pd.read_csv(Path(__file__).parent / "data" / "flights.csv", parse_dates=["departure"])


def some(rows: int, seed: int, first: str = "2013-01-01", days: int = 365) -> pd.DataFrame:
    """Flights of one period, in no order."""
    since = flights()["departure"] - pd.Timestamp(first)
    period = flights()[since.between(pd.Timedelta(0), pd.Timedelta(days=days))]
    chosen = np.random.RandomState(seed).permutation(len(period))[:rows]
    return period.take(chosen).reset_index(drop=True)


def crowded(rows: int, seed: int) -> pd.DataFrame:
    """Flights moved to a few moments around a New Year, so that many share one."""
    rng, table = np.random.RandomState(seed), some(rows, seed)
    minutes = rng.choice([0, 1, 2, 600, 601, 1439], rows) + 1440 * rng.randint(
        0, 1 + rows // 12, rows
    )
    departure = pd.Series(pd.Timestamp("2013-12-31") + pd.to_timedelta(minutes, unit="min"))
    return table.assign(departure=departure, late=(rng.rand(rows) < 0.4).astype(np.int64))


def planted(rows: int, seed: int, key: str, reverse: bool = False) -> pd.DataFrame:
    """Two months in which `key` decides the label, so that any honest rate of it shows plainly.

    Aircraft are dealt at random, which leaves no other column to stand in for them.
    """
    rng, table = np.random.RandomState(seed), some(2000, seed, "2013-05-10", 61)
    common = table["dest"].map(
        flights()["dest"].value_counts().rank(ascending=False, method="first")
    )
    # Every third destination, so that their shares lie well apart.
    table = table[(common % 3 == 1) & (common < 3 * DESTINATIONS)].head(rows).reset_index(drop=True)
    planes = np.sort(flights()["tailnum"].unique())[::150][:PLANES]
    weights = rng.permutation(np.linspace(1, 3, PLANES))
    table["tailnum"] = rng.choice(planes, len(table), p=weights / weights.sum()).tolist()
    groups = np.random.RandomState(0).permutation(np.sort(table[key].unique()))
    rates = dict(zip(groups[::-1] if reverse else groups, np.linspace(0.05, 0.95, len(groups))))
    return table.assign(late=(rng.rand(len(table)) < table[key].map(rates)).astype(np.int64))


def split(table: pd.DataFrame, tested: int) -> Case:
    later = table["departure"] >= table["departure"].nlargest(tested).min()
    train, test = table[~later], table[later].drop(columns="late")
    return Case({"train": train.reset_index(drop=True), "test": test.reset_index(drop=True)})


def tables_of(make: Callable[[int, int], Case], sizes: list[int], *edges: Case) -> Tables:
    """`make(rows, seed)` at each size, and then at drawn sizes up to the second."""
    return Tables(
        ordinary=[make(rows, seed) for seed, rows in enumerate(sizes)],
        edges=edges,
        drawn=st.builds(make, st.integers(sizes[0], sizes[1]), st.integers(0, 2**31)),
    )
