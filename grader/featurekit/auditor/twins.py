"""Tables in which some rows have twins: copies that differ from them only in label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any

import numpy as np
import pandas as pd

from featurekit.auditor.features import Positions
from featurekit.auditor.subject import Subject

FAMILY = 24
"""More rows than anyone has folds, so that some twins share a fold."""
SMALL_FAMILIES = (2, 2, 3, 3, 4, 6, 9)
"""For leaks that reach only groups of some size."""


@dataclass(frozen=True)
class TwinTable:
    rows: pd.DataFrame
    origins: Positions
    """For each row, the position of the caller's row that it copies."""
    families: list[Positions]
    """The large families only."""


def unlike_rows(table: pd.DataFrame, count: int, rng: np.random.Generator) -> list[int]:
    """Complete rows that share as few values as can be, so that they fall in different groups."""
    codes = np.array([_codes(column) for _, column in table.items()]).T
    likeness = (codes < 0).sum(axis=1) + rng.random(len(table))
    chosen: list[int] = []
    for _ in range(count):
        chosen.append(int(likeness.argmin()))
        likeness += (codes == codes[chosen[-1]]).sum(axis=1)
        likeness[chosen] = np.inf
    return chosen


def _codes(column: pd.Series) -> Any:
    try:
        return column.factorize()[0]
    except TypeError:
        return column.astype(str).factorize()[0]


def is_identifier(column: pd.Series) -> bool:
    return bool(column.dtype.kind not in "fb" and _codes(column).max() + 1 == len(column))


def identifiers(table: pd.DataFrame) -> list[Any]:
    return [name for name, column in table.items() if is_identifier(column)]


def is_row_number(index: pd.Index) -> bool:
    """Such an index means nothing in a sample; dates and named labels may be what code reads."""
    return index.dtype.kind in "iu" and index.name is None


def with_distinct(rows: pd.DataFrame, names: Sequence[Any]) -> pd.DataFrame:
    """Ids stay unique: honest code that looks a row up by its id would get its twin's value."""
    rows = rows.copy(deep=False)
    for name in names:
        column = rows[name]
        repeat = column.groupby(_codes(column)).cumcount().to_numpy()
        if column.dtype.kind == "M":
            rows[name] = column + pd.to_timedelta(repeat, unit=column.dt.unit).as_unit(
                column.dt.unit
            )
        elif column.dtype.kind in "iu":
            rows[name] = np.where(repeat, int(column.max()) + (repeat > 0).cumsum(), column)
        elif pd.api.types.infer_dtype(column) == "string":
            rows[name] = column.where(repeat == 0, column + [f"~{x}" for x in repeat])
    return rows


def is_measurement(column: pd.Series) -> bool:
    """Numbers with more values than a month has days, and so hardly a key."""
    return bool(column.dtype.kind in "iuf" and column.nunique() > 31)


def mixed(table: pd.DataFrame, hosts: Any, sources: Any, kept: Sequence[Any] = ()) -> pd.DataFrame:
    """The rows at `sources`, with the index and the `kept` columns of the rows at `hosts`."""
    rows = table.take(sources).set_axis(table.index[hosts])
    for name in kept:
        rows[name] = table[name].array.take(hosts)
    return rows


def with_lone_rows(table: pd.DataFrame, target: Any) -> pd.DataFrame:
    """The smallest group of each column cut to one row, which always takes the fallback."""
    dropped: list[int] = []
    for _, column in table.drop(columns=target).items():
        codes = _codes(column) + 1
        sizes = np.bincount(codes)[1:]
        if len(sizes) and sizes.min() <= max(SMALL_FAMILIES) and len(dropped) < len(table) / 25:
            dropped += [*np.flatnonzero(codes == sizes.argmin() + 1)[1:]]
    kept = table.take(np.setdiff1d(np.arange(len(table)), dropped))
    return kept if kept[target].nunique() > 1 else table


def _is_prime(number: int) -> bool:
    return all(number % divisor for divisor in range(2, isqrt(number) + 1))


def _inserted(
    table: pd.DataFrame, founders: Sequence[int], kept: Sequence[Any], rng: np.random.Generator
) -> TwinTable:
    others = rng.choice(len(table), len(SMALL_FAMILIES))
    copies = [*np.repeat(founders, FAMILY - 1), *np.repeat(others, np.array(SMALL_FAMILIES) - 1)]
    # A prime count leaves a remainder for any number of folds.
    while not _is_prime(len(table) + len(copies)):
        copies.append(rng.integers(len(table)))
    hosts = np.r_[np.arange(len(table)), rng.choice(len(table), len(copies))]
    order = np.argsort(hosts, kind="stable")
    origins = np.r_[np.arange(len(table)), copies][order]
    families = [np.flatnonzero(origins == founder) for founder in founders]
    rows = with_distinct(mixed(table, hosts[order], origins, kept), identifiers(table))
    return TwinTable(rows, origins, families)


def _overwritten(
    table: pd.DataFrame,
    founders: Sequence[int],
    kept: Sequence[Any],
    size: int,
    rng: np.random.Generator,
) -> TwinTable:
    """Twins take the places of the rows most like them, which disturbs the table least."""
    codes = np.array([_codes(x) * (name not in kept) for name, x in table.items()])
    hosts, origins = np.arange(len(table)), np.arange(len(table))
    free = ~np.isin(hosts, founders)
    founders = founders[: max(1, len(table) // (3 * size))]
    small = SMALL_FAMILIES[: len(table) // 40]
    others = rng.choice(hosts[free], len(small), replace=False)
    free[others] = False
    for founder, count in zip([*founders, *others], [*[size] * len(founders), *small]):
        likeness = (codes == codes[:, [founder]]).sum(axis=0) + rng.random(len(table))
        taken = np.argsort(np.where(free, -likeness, 1))[: min(count - 1, free.sum() // 2)]
        origins[taken], free[taken] = founder, False
    spare = list(rng.permutation(hosts[free]))
    while not _is_prime(len(hosts)):
        hosts = hosts[hosts != spare.pop()]
    families = [np.flatnonzero(origins[hosts] == founder) for founder in founders]
    rows = with_distinct(mixed(table, hosts, origins[hosts], kept), identifiers(table))
    return TwinTable(rows, origins[hosts], families)


def twin_tables(
    subject: Subject, table: pd.DataFrame, founders: Sequence[int], rng: np.random.Generator
) -> Iterator[TwinTable]:
    """From exact copies to ever gentler ones, for code that needs unique ids or distinct values."""
    kept = [name for name in table if name in (subject.time, subject.target)]
    # Code may rely on there being one row for each moment, or for each label of the index.
    untied = subject.clock and pd.Index(subject.clock(table)).is_unique
    if untied or (table.index.is_unique and not is_row_number(table.index)):
        yield _overwritten(table, founders, kept, FAMILY, rng)
    else:
        yield _inserted(table, founders, kept, rng)
    kept += [name for name, x in table.items() if x.dtype.kind == "M" or is_identifier(x)]
    yield _overwritten(table, founders, kept, FAMILY, rng)
    gentle = _overwritten(table, founders, kept, 2 * FAMILY // 3, rng)
    nudge = 1 + 1e-7 * rng.random(len(gentle.rows))
    for name, column in table.items():
        if column.dtype == np.float64 and column.nunique() > FAMILY:
            gentle.rows[name] = gentle.rows[name].to_numpy() * nudge
    yield gentle
    yield _overwritten(table, founders[-1:], kept, FAMILY // 2, rng)


def in_fours(subject: Subject, table: pd.DataFrame, rng: np.random.Generator) -> TwinTable:
    """Many small families, each within reach of the five nearest neighbours."""
    kept = [name for name in table if name in (subject.time, subject.target)]
    hosts = np.arange(len(table))
    families = rng.permutation(hosts)[: 4 * min(30, len(table) // 4)].reshape(-1, 4)
    origins = hosts.copy()
    origins[families] = families[:, :1]
    rows = with_distinct(mixed(table, hosts, origins, kept), identifiers(table))
    return TwinTable(rows, origins, list(families))


def loosened(twins: TwinTable, rng: np.random.Generator) -> TwinTable:
    """Twins with measurements of their own. Exact ones are their group's median, and a code
    that is multiplied by the distance from that median vanishes."""
    rows, members = twins.rows.copy(), np.concatenate(twins.families)
    for name, column in twins.rows.items():
        if is_measurement(column):
            known = column.notna().to_numpy()
            sources = np.arange(len(rows))
            sources[members[known[members]]] = rng.choice(sources[known], known[members].sum())
            rows[name] = column.array.take(sources)
    return TwinTable(rows, twins.origins, twins.families)


def without_twins(table: pd.DataFrame) -> TwinTable:
    return TwinTable(table, np.arange(len(table)), [])
