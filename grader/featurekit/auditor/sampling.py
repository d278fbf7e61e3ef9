"""The caller's table, cut down to the rows that the probes are made from."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from featurekit.auditor.features import Floats, Positions
from featurekit.auditor.pipelines import BadCall
from featurekit.settings import near

FEWEST_ROWS = 30
PROBED_ROWS = 1000
SURVEYED_ROWS = 10_000
HELD_OUT = 0.25


def require_column(table: pd.DataFrame, name: Any, role: str) -> None:
    if list(table.columns).count(name) > 1:
        raise BadCall(f"the table has several columns called {name!r}")
    if name not in table.columns:
        raise BadCall(f"the table has no column {name!r} ({role}). {near(name, table.columns)}")


def _drawn(count: int, rows: int, rng: np.random.Generator) -> Positions:
    return np.sort(rng.choice(rows, min(count, rows), replace=False))


def _labelled(table: pd.DataFrame, target: Any, count: int, rng: np.random.Generator) -> Any:
    rows = table.take(_drawn(count, len(table), rng))
    if rows[target].notna().sum() < FEWEST_ROWS or rows[target].value_counts().iloc[1:].sum() < 10:
        # The labels, or all but one class, are too rare for a sample to hold them.
        labels = table[target]
        rare = np.flatnonzero(labels.notna() & ~labels.isin(rows[target].mode().head(1)))
        rare = rare[_drawn(count // 20, len(rare), rng)]
        rows = table.take(np.union1d(_drawn(count, len(table), rng), rare))
    return rows[rows[target].notna()]


def _unusual_rows(column: pd.Series, each: int) -> Positions:
    """Gaps, extremes and rare values: a leak may sit in a branch that only they take."""
    rows = [np.flatnonzero(column.isna())[:each]]
    if column.dtype.kind in "iufmM" and column.notna().any():
        rows += [np.array([column.argmin(), column.argmax()])]
    try:
        codes = column.factorize()[0]
    except TypeError:
        return rows[0]
    if 0 <= codes.max() < 30:
        rows += [np.flatnonzero(codes == code)[:each] for code in range(codes.max() + 1)]
    return np.concatenate(rows)


def probed_rows(
    table: pd.DataFrame, target: Any, rng: np.random.Generator, count: int = PROBED_ROWS
) -> pd.DataFrame:
    """Labelled rows in the caller's order. The cost does not grow with the table."""
    survey = _labelled(table, target, SURVEYED_ROWS, rng)
    if len(survey) <= count:
        return survey
    order = rng.permutation(len(survey))
    shuffled = survey.take(order)
    unusual = [_unusual_rows(column, 2) for _, column in shuffled.iloc[:, :100].items()]
    rare_labels = _unusual_rows(shuffled[target], 12)
    first = pd.unique(np.concatenate([rare_labels, *unusual]))[: count // 3]
    chosen = pd.unique(np.r_[first, np.arange(count)])[:count]
    return survey.take(np.sort(order[chosen]))


def larger_tables(table: pd.DataFrame, target: Any, seed: int) -> Iterator[pd.DataFrame]:
    count = PROBED_ROWS
    while count < len(table):
        count *= 10
        yield _labelled(table, target, count, np.random.default_rng(seed))


def held_out_rows(rows: pd.DataFrame, times: Floats | None, rng: np.random.Generator) -> Any:
    """The latest quarter where there is a time, and else a random one."""
    order = np.argsort(
        rng.random(len(rows)) if times is None else np.nan_to_num(times), kind="stable"
    )
    return np.isin(np.arange(len(rows)), order[-int(HELD_OUT * len(rows)) :])


def _times(table: pd.DataFrame, time: Any) -> pd.Series:
    return table[time] if time in table.columns else table.index.get_level_values(time).to_series()


def date_format(texts: pd.Series, time: Any) -> str:
    from pandas.tseries.api import guess_datetime_format

    first = str(texts.iloc[0])
    guesses = ["ISO8601", *(guess_datetime_format(first, dayfirst=x) for x in (False, True))]
    fitting = {}
    for guess in filter(None, guesses):
        parsed = pd.to_datetime(texts, format=guess, errors="coerce", utc=True)
        if parsed.notna().all():
            fitting[guess] = parsed.rank().tolist()
    if not fitting:
        raise BadCall(f"{time!r} holds {first!r}: a time must be dates in one format, or numbers")
    if "ISO8601" not in fitting and any(
        x != next(iter(fitting.values())) for x in fitting.values()
    ):
        raise BadCall(
            f"in {time!r}, {first!r} may be day first or month first: write it as 2024-12-31"
        )
    return str(next(iter(fitting)))


def clock_for(rows: pd.DataFrame, time: Any) -> Callable[[pd.DataFrame], Floats]:
    known = _times(rows, time).dropna()
    if known.nunique() < 2:
        raise BadCall(f"{time!r} has fewer than two different values, so no row is later")
    is_text = isinstance(known.iloc[0], str) and not getattr(known.dtype, "ordered", False)
    style = date_format(known.astype(object), time) if is_text else None

    def clock(table: pd.DataFrame) -> Floats:
        times = _times(table, time)
        if style:
            times = pd.to_datetime(times.astype(object), format=style, utc=True)
        ranks: Floats = times.rank(method="min").to_numpy(np.float64, na_value=np.nan)
        return ranks

    return clock
