"""A pipeline's result as named columns of numbers, and what it means for one to move."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Positions = NDArray[np.intp]


class Refused(Exception):
    """The pipeline raised on a table, or gave no features for its rows."""


@dataclass(frozen=True)
class Features:
    columns: dict[str, Floats]
    rows: int
    texts: dict[float, str] = field(default_factory=dict)
    """What each number stands for, in the columns that held text."""
    sparse: bool = False
    """Columns of zeros are left out."""

    def __getitem__(self, name: str) -> Floats:
        return self.columns[name] if name in self.columns else np.zeros(self.rows)

    def shown(self, name: str, rows: Any) -> list[Any]:
        if name not in self.columns and not self.sparse:
            return ["-"] * len(rows)
        return [self.texts.get(value, value) for value in self[name][rows].tolist()]

    def take(self, rows: Any) -> "Features":
        columns = {name: values[rows] for name, values in self.columns.items()}
        return Features(columns, len(np.arange(self.rows)[rows]), self.texts, self.sparse)


def movement(before: Floats, after: Floats) -> Floats:
    """`after - before`, with rounding noise set to 0. A gap counts as a value below all others."""
    if before is after or np.array_equal(before, after, equal_nan=True):
        return np.zeros(len(before))
    before, after = without_gaps(np.array([before, after]))
    with np.errstate(over="ignore"):
        single = (after == after.astype(np.float32)).all() and (after != after.round(4)).any()
    noise = (1e-5 if single else 1e-9) * (abs(before) + np.median(abs(before))) + 1e-12
    return np.where(abs(after - before) > noise, after - before, 0.0)


def without_gaps(values: Floats) -> Floats:
    if (known := np.isfinite(values)).all():
        return values
    low, high = (values[known].min(), values[known].max()) if known.any() else (0.0, 0.0)
    span = high - low or 1.0
    return np.nan_to_num(values, nan=low - span, neginf=low - 2 * span, posinf=high + span)


def moved_rows(before: Features, after: Features, must_exist: bool = False) -> dict[str, Positions]:
    """The rows that moved, by column. With `must_exist`, a column that came or went moved too."""
    moved = {}
    for name in {**before.columns, **after.columns}:
        rows = np.flatnonzero(movement(before[name], after[name]))
        toggled = (name in before.columns) != (name in after.columns) and not before.sparse
        if len(rows) or (must_exist and toggled):
            moved[name] = rows if len(rows) else np.arange(before.rows)
    return moved


def numbers_in(column: pd.Series, texts: dict[float, str]) -> Floats:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        numbered = pd.api.types.is_numeric_dtype(column.cat.categories)
        column = column.astype(float) if numbered else column.cat.codes.where(column.notna())
    if column.dtype.kind not in "biufmM":
        column = column.astype(object).infer_objects()
    if column.dtype.kind == "M":
        column = column - pd.Timestamp(0, tz=column.dt.tz)
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    numeric = ("floating", "integer", "mixed-integer-float", "boolean", "decimal", "empty")
    if column.dtype.kind in "biuf" or pd.api.types.infer_dtype(column) in numeric:
        return np.array(column.to_numpy(np.float64, na_value=np.nan))
    words = np.array([str(value) for value in column], object)
    # A hash, because a word must get the same number in every call.
    numbers: Floats = (pd.util.hash_array(words) % 2**28 + 0.5).astype(np.float64)
    texts.update(zip(numbers.tolist(), words))
    return np.where(column.isna(), np.nan, numbers)


def distinct_names(names: Any) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in map(str, names):
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def _order_by_index(result: pd.Index, given: pd.Index) -> Positions | None:
    if result.equals(given) or not (result.is_unique and given.is_unique):
        return None
    order = result.get_indexer(given) if result.nlevels == given.nlevels else np.array([-1])
    return None if (order < 0).any() else order


def _order_by_content(result: pd.DataFrame, given: pd.DataFrame) -> Positions | None:
    """After `sort_values` and `reset_index`, the columns passed through tell which row is which."""
    names = [x for x in given if list(result).count(x) == 1 and result[x].dtype == given[x].dtype]
    if all(result[name].array.equals(given[name].array) for name in names):
        return None
    try:
        ours, theirs = (
            np.array([pd.util.hash_pandas_object(x[name], index=False) for name in names])
            for x in (given, result)
        )
    except TypeError:
        return None
    kept = (np.sort(ours) == np.sort(theirs)).all(axis=1)
    if not kept.any():
        return None
    ours_sorted, theirs_sorted = np.lexsort(ours[kept]), np.lexsort(theirs[kept])
    if (ours[kept][:, ours_sorted] != theirs[kept][:, theirs_sorted]).any():
        return None
    order: Positions = theirs_sorted[np.argsort(ours_sorted)]
    return order


def read_features(result: Any, given: pd.DataFrame, names: Any = None) -> Features:
    """A frame, a Series, an array or a sparse matrix, with its rows in the order of `given`."""
    rows = len(given)
    if not hasattr(result, "shape") and not isinstance(result, list | dict):
        raise Refused(f"the result is a {type(result).__name__}, not a table or an array")
    if hasattr(result, "tocsc"):
        table = result.tocsc()
    else:
        table = pd.DataFrame(result.to_pandas() if hasattr(result, "to_pandas") else result)
    if table.shape[0] != rows:
        raise Refused(f"the result has {table.shape[0]} rows, but its input has {rows}")
    if not table.shape[1]:
        raise Refused("the result has no columns")
    if names is None or len(names) != table.shape[1] or isinstance(result, pd.DataFrame):
        names = getattr(table, "columns", range(table.shape[1]))
    if not isinstance(table, pd.DataFrame):
        used = np.flatnonzero(np.diff(table.indptr))
        dense = table[:, used].toarray().T.astype(np.float64)
        labels = distinct_names(names[at] for at in used)
        return Features({x: row.copy() for x, row in zip(labels, dense)}, rows, sparse=True)
    texts: dict[float, str] = {}
    if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in table.dtypes):
        columns = [row.copy() for row in table.to_numpy(np.float64).T]
    else:
        columns = [numbers_in(column, texts) for _, column in table.items()]
    features = Features(dict(zip(distinct_names(names), columns)), rows, texts)
    order = None
    if isinstance(result, pd.DataFrame | pd.Series):
        order = _order_by_index(table.index, given.index)
        order = _order_by_content(table, given) if order is None else order
    return features if order is None else features.take(order)
