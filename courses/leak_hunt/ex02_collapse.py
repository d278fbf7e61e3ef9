"""Watch a score collapse."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from featurekit import Case, Exercise, Tables

from .flights import crowded, some, tables_of
from .pairs import Flags, auc, before, followed_by_fewer, ties_broken


def times(rows: int, seed: int) -> Case:
    count = max(1, rows // (2 + seed % 3))
    return Case({"departure": crowded(rows, seed)["departure"], "count": count})


def time_tables() -> Tables:
    few = times(8, 5)
    return tables_of(times, [8, 30, 300], times(1, 0), few.but(count=1), few.but(count=8))


def last_in_table(departure: pd.Series, count: int) -> Flags:
    return followed_by_fewer(np.arange(len(departure)), count)


def ties_split(departure: pd.Series, count: int) -> Flags:
    return followed_by_fewer(ties_broken(departure), count)


latest_rows = Exercise(
    "latest_rows(departure: pd.Series, count: int) -> pd.Series",
    points=4,
    tables=time_tables,
    definition=followed_by_fewer,
    valid=lambda case: case["count"] <= case.rows,
    mistakes={
        "ties-split": (
            ties_split,
            lambda departure, count: ties_split(departure[::-1], count)[::-1],
        ),
        "last-in-table": last_in_table,
        "distinct-times": lambda x, count: x.rank(method="dense", ascending=False) <= count,
        "boundary-left-out": lambda x, count: len(x) - before(x).sum(axis=1) < count,
    },
)


def scores(
    key: pd.Series,
    late: pd.Series,
    departure: pd.Series,
    drawn: pd.Series,
    latest: Callable[[pd.Series, int], Flags] = followed_by_fewer,
    fallback: Callable[[Any, Any], float] = lambda learned, every: float(learned.mean()),
    holds_out: bool = True,
) -> list[float]:
    groups, labels, every = key.factorize()[0], late.to_numpy(), np.ones(len(key), bool)

    def score(scored: Flags) -> float:
        learned = ~scored if holds_out and scored is not every else every
        count, total = (np.bincount(groups, x) for x in (learned, learned * labels))
        codes = np.where(count > 0, total / count.clip(1), fallback(labels[learned], labels))
        return auc(codes[groups][scored], labels[scored])

    return [score(x) for x in (every, drawn.to_numpy(), latest(departure, int(drawn.sum())))]


def coded(table: pd.DataFrame, key: pd.Series, seed: int = 0) -> Case:
    drawn = pd.Series(np.random.RandomState(seed).permutation(len(table)) < len(table) // 4)
    return Case(
        {"key": key, "late": table["late"], "departure": table["departure"], "drawn": drawn}
    )


def has_both_labels(case: Case) -> bool:
    drawn = case["drawn"].to_numpy()
    # Under the mistaken splits too, so that they give a score by which to name them.
    splits = (followed_by_fewer, last_in_table, ties_split)
    held = [drawn, *(latest(case["departure"], int(drawn.sum())) for latest in splits)]
    return all(case["late"][rows].nunique() == 2 for x in held for rows in (x, ~x))


def crowded_codes(rows: int, seed: int) -> Case:
    table = crowded(rows, seed)
    case = coded(table, table["dest"], seed)
    return case if has_both_labels(case) else crowded_codes(rows, seed + 1000)


def code_tables() -> Tables:
    made, real = tables_of(crowded_codes, [24, 60, 90, 150]), some(800, 1)
    return Tables([*made.ordinary, coded(real, real["dest"])], drawn=made.drawn)


collapse = Exercise(
    "collapse(key: pd.Series, late: pd.Series, departure: pd.Series, drawn: pd.Series)"
    " -> tuple[float, float, float]",
    points=8,
    tables=code_tables,
    definition=scores,
    valid=has_both_labels,
    mistakes={
        "learned-from-all": partial(scores, holds_out=False),
        "fallback-from-all": partial(scores, fallback=lambda learned, every: every.mean()),
        "fallback-zero": partial(scores, fallback=lambda learned, every: 0.0),
        "last-in-table": partial(scores, latest=last_in_table),
        "ties-split": partial(scores, latest=ties_split),
    },
)
