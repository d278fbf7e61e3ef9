"""What a call did to its own argument, and the table that shows it."""

from itertools import zip_longest
from typing import Any

import pandas as pd

from featurekit.engine.calls import Change
from featurekit.engine.evidence import cell, grid
from featurekit.engine.results import Grid

ROWS_SHOWN = 3


def _cells(values: Any) -> list[str]:
    return [cell(value) for value in values.tolist()]


def change_in(given: Any, original: Any) -> Change:
    """The first difference between an argument as the call left it, and as it was."""
    if not original.index.equals(given.index):
        return Change("rows", cells=_cells(given.index))
    if isinstance(original, pd.Series):
        if given.name != original.name:
            return Change("name", cells=[str(given.name)])
        original, given = original.to_frame(""), given.to_frame("")
    if [*given] != [*original]:
        return Change("columns", cells=_cells(given.columns))
    name = next(name for name in original if not original[name].equals(given[name]))
    if (cells := _cells(given[name])) != _cells(original[name]):
        return Change("values", str(name), cells)
    if given[name].dtype != original[name].dtype:
        return Change("type", str(name), [str(given[name].dtype)])
    return Change()


def _before(change: Change, original: Any) -> list[str]:
    if change.what in ("rows", "columns"):
        return _cells(original.index if change.what == "rows" else pd.DataFrame(original).columns)
    if change.what == "name":
        return [str(getattr(original, "name", ""))]
    columns = {"": original} if original.ndim == 1 else {str(x): y for x, y in original.items()}
    if change.what == "other" or (column := columns.get(change.column)) is None:
        return []
    return _cells(column) if change.what == "values" else [str(column.dtype)]


def described(change: Change, argument: str, original: Any) -> tuple[dict[str, str], list[Grid]]:
    """The parameters and the table of a `changed-argument` finding."""
    before, after = _before(change, original), change.cells
    if change.what == "columns" and {*before} != {*after}:
        before, after = [x for x in before if x not in after], [x for x in after if x not in before]
    pairs = [x for x in zip_longest(before, after, fillvalue="-") if x[0] != x[1]][:ROWS_SHOWN]
    if not pairs:
        return {"argument": argument}, []
    was, now = zip(*pairs)
    name = change.column or argument
    params = {"argument": argument, "column": name, "more": f"changed.{change.what}"}
    return params, [grid([("before", "", was), ("after", "", now)])]
