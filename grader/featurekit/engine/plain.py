"""A student's result as plain data. The judge never touches the object itself."""

import numbers
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Form = Literal["none", "scalar", "sequence", "series", "set", "matrix", "table", "tables", "other"]

MAX_CELLS = 500_000
MAX_TEXT = 100
SELF = object()
"""Stands for a method's own instance, which is what `fit` returns."""


@dataclass(frozen=True)
class Column:
    """`numbers` when every value is a number or missing; `texts` when numbers cannot tell all."""

    name: str = ""
    numbers: Floats | None = None
    texts: list[str | None] | None = None
    dtype: str = ""

    def __len__(self) -> int:
        return len(self.texts) if self.texts is not None else np.size(self.numbers)  # type: ignore[arg-type]

    @property
    def labels(self) -> list[Any]:
        """Values that can be compared for equality, with None for a missing one."""
        if self.texts is not None:
            return self.texts
        return [None if value != value else value for value in np.ravel(self.numbers).tolist()]  # type: ignore[arg-type]

    def take(self, positions: list[int]) -> "Column":
        """The values at these positions, where -1 gives a missing value."""
        numbers = None if self.numbers is None else np.append(self.numbers, np.nan)[positions]
        padded = None if self.texts is None else [*self.texts, None]
        texts = None if padded is None else [padded[position] for position in positions]
        return Column(self.name, numbers, texts, self.dtype)


@dataclass(frozen=True)
class Plain:
    form: Form
    type_name: str
    columns: list[Column] = field(default_factory=list)
    index: list[Column] = field(default_factory=list)
    """One column per index level."""
    parts: list["Plain"] = field(default_factory=list)


def _is_missing(value: object) -> bool:
    missing = value is None or value is pd.NA or value is pd.NaT
    return missing or (isinstance(value, float | np.floating) and bool(value != value))


def _is_number(value: object) -> bool:
    real = isinstance(value, numbers.Real | Decimal | np.bool_)
    return real and not isinstance(value, np.timedelta64)


def _texts(values: list[Any]) -> list[str | None]:
    """Text for each value, the same exactly where the values are equal."""
    text_of: dict[object, str] = {}
    taken: set[str] = set()
    texts: list[str | None] = []
    for value in values:
        if _is_missing(value):
            texts.append(None)
            continue
        key = value
        try:
            hash(value)
        except TypeError:
            key = repr(value)
        if key not in text_of:
            text = str(value)[:MAX_TEXT]
            text_of[key] = text if text not in taken else f"{text} #{len(taken)}"
            taken.add(text_of[key])
        texts.append(text_of[key])
    return texts


def _column(values: Any, name: object = "") -> Column:
    dtype = getattr(values, "dtype", None)
    name = "" if name is None else str(name)[:MAX_TEXT]
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        floats = np.array(values.to_numpy() if hasattr(values, "to_numpy") else values, np.float64)
        if dtype.kind not in "iu" or not len(floats) or abs(floats).max() < 2**53:
            return Column(name, floats, None, dtype.name)
    if isinstance(values, np.ndarray):
        items = list(values)
    else:
        items = values.tolist() if hasattr(values, "tolist") else list(values)
    items = [x[()] if isinstance(x, np.ndarray) and x.ndim == 0 else x for x in items]
    odd = next((x for x in items if not _is_missing(x) and not _is_number(x)), None)
    if odd is not None:
        return Column(name, None, _texts(items), type(odd).__name__)
    floats = np.array([np.nan if _is_missing(x) else float(x) for x in items], np.float64)
    exact = not (abs(floats) >= 2**53).any()
    return Column(name, floats, None if exact else _texts(items), "number")


def _index(index: pd.Index) -> list[Column]:
    return [_column(index.get_level_values(n), name) for n, name in enumerate(index.names)]


def _table(frame: pd.DataFrame) -> list[Column]:
    if all(isinstance(dtype, np.dtype) and dtype.kind in "bf" for dtype in frame.dtypes):
        block = frame.to_numpy(np.float64).T.copy()
        return [Column(str(n)[:MAX_TEXT], row, None, "float64") for n, row in zip(frame, block)]
    return [_column(values, name) for name, values in frame.items()]


def _is_one_cell_row(item: object) -> bool:
    return isinstance(item, list | np.ndarray) and np.shape(item) == (1,)


def to_plain(value: Any, nested: bool = False) -> Plain:
    type_name = "self" if value is SELF else type(value).__name__[:MAX_TEXT]
    if value is None:
        return Plain("none", type_name)
    if isinstance(value, str) or _is_number(value) or _is_missing(value):
        return Plain("scalar", type_name, [_column([value])])
    arrays = np.ndarray | pd.Index | pd.api.extensions.ExtensionArray
    if not isinstance(value, pd.Series | pd.DataFrame | arrays | Sequence | Mapping | Set):
        return Plain("other", type_name)
    if (value.size if hasattr(value, "size") else len(value)) > MAX_CELLS:
        return Plain("other", f"{type_name} > {MAX_CELLS:,}")
    if isinstance(value, pd.DataFrame):
        return Plain("table", type_name, _table(value), _index(value.index))
    if isinstance(value, pd.Series):
        return Plain("series", type_name, [_column(value, value.name)], _index(value.index))
    if isinstance(value, Mapping):
        return Plain("series", type_name, [_column(value.values())], [_column(value.keys())])
    if isinstance(value, Set):
        return Plain("set", type_name, [_column(sorted(value, key=str))])
    if isinstance(value, np.ndarray):
        if value.ndim > 2:
            return Plain("other", type_name)
        if value.ndim == 2:
            return Plain("matrix", type_name, [_column(each) for each in np.asarray(value).T])
        if value.ndim == 0:
            return Plain("scalar", type_name, [_column(value.ravel())])
    if isinstance(value, list | tuple) and value:
        if not nested and len(value) < 9 and all(isinstance(x, pd.DataFrame) for x in value):
            return Plain("tables", type_name, parts=[to_plain(x, nested=True) for x in value])
        if all(map(_is_one_cell_row, value)):
            return Plain("matrix", type_name, [_column([row[0] for row in value])])
    return Plain("sequence", type_name, [_column(value)])
