"""The shape for any result that is not numbers by row: text, a summary table, a list, a pair."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from featurekit.engine.cases import Case
from featurekit.engine.plain import Column, Plain, to_plain
from featurekit.engine.shapes import (
    Acceptance,
    Columns,
    Number,
    PerRow,
    RowWise,
    Shape,
    Shown,
    Unreadable,
    aligned,
    close,
    reference_for,
    table_of,
)


def _values(column: Column) -> Any:
    return column.numbers if column.numbers is not None else np.array(column.texts, object)


def _frame(columns: list[Column], index: Any = None) -> pd.DataFrame:
    return pd.DataFrame({column.name: _values(column) for column in columns}, index=index)


def _rebuilt(value: Plain) -> Any:
    levels = [pd.Index(_values(level), name=level.name or None) for level in value.index]
    index = pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else next(iter(levels), None)
    if value.form == "other":
        raise Unreadable("unreadable-type", type=value.type_name)
    if value.form == "tables":
        return tuple(map(_rebuilt, value.parts))
    if value.form == "table":
        return _frame(value.columns, index)
    if value.form == "matrix":
        return pd.DataFrame(dict(enumerate(map(_values, value.columns))))
    values = _values(value.columns[0])
    if value.form == "series":
        return pd.Series(values, index)
    return (
        values[0] if value.form == "scalar" else {"set": set}.get(value.form, list)(values.tolist())
    )


def _as_table(value: Any) -> pd.DataFrame:
    """Rows in their order; but what is looked up by label, in the order of its labels."""
    if isinstance(value, tuple):
        return pd.concat([_as_table(x).assign(table=n) for n, x in enumerate(value, 1)])
    if isinstance(value, pd.Series | pd.DataFrame):
        table = pd.DataFrame(value).rename(columns=str)
        if (
            not isinstance(value, pd.Series)
            and table.index.names == [None]
            and table.index.dtype != object
            and table.index.dtype.kind == "f"
        ):
            return table.reset_index(drop=True)
        table = table.sort_index(key=lambda labels: labels.astype(str), kind="stable")
        names = [f"index {n}" for n in range(table.index.nlevels)]
        return table.rename_axis(names).reset_index()
    rows = sorted(value, key=str) if isinstance(value, set) else value
    return pd.DataFrame({"0": rows if isinstance(rows, list) else [rows]})


def _differing_rows(got: pd.DataFrame, expected: pd.DataFrame) -> list[int]:
    if len(got) != len(expected) or not set(expected) <= set(got):
        return list(range(max(len(got), len(expected), 1)))
    same = np.ones(len(got), bool)
    for name, column in expected.items():
        numeric = column.dtype.kind in "fi" and got[name].dtype.kind in "fi"
        ours, theirs = (
            x.to_numpy(float) if numeric else x.astype(object).fillna("\0").to_numpy()
            for x in (got[name], column)
        )
        same &= close(ours, theirs, exact=not numeric)
    return np.flatnonzero(~same).tolist()


@dataclass(frozen=True)
class Values(Shape):
    def read(self, value: Plain, case: Case) -> Any:
        return _rebuilt(value)

    def expect(self, defined: Any) -> Any:
        return defined if isinstance(defined, Acceptance) else _rebuilt(to_plain(defined))

    def agrees(self, got: Any, expected: Any) -> bool:
        if isinstance(expected, Acceptance):
            return expected.accepts(got)
        if isinstance(expected, list | set) and isinstance(got, pd.Series):
            got = got.tolist()
        if isinstance(expected, set) and isinstance(got, list):
            got = set(got)
        return not _differing_rows(_as_table(got), _as_table(expected))

    def show(self, got: Any, expected: Any) -> tuple[Shown, list[int]]:
        parts = {"yours": got, "expected": None if isinstance(expected, Acceptance) else expected}
        tables = {role: _as_table(x) for role, x in parts.items() if x is not None}
        shown: Any = [
            (role, "" if name == "0" else name, column.tolist())
            for role, table in tables.items()
            for name, column in table.items()
        ]
        return shown, _differing_rows(*tables.values()) if len(tables) == 2 else []


@dataclass(frozen=True)
class ValuesPerRow(RowWise, Values):
    """A column of any type, or with `table` several, in the order of the input's rows."""

    table: bool = False

    def read(self, value: Plain, case: Case) -> Any:
        if self.table:
            return _frame(aligned(table_of(value), case[self.about(case)].index))
        return pd.Series(_values(self.column(value, case)))

    def expect(self, defined: Any) -> Any:
        if isinstance(defined, Acceptance):
            return defined
        columns = to_plain(defined).columns
        return _frame(columns) if self.table else pd.Series(_values(columns[0]))

    def agrees(self, got: Any, expected: Any) -> bool:
        if isinstance(expected, Acceptance):
            return expected.accepts(got)
        return not _differing_rows(pd.DataFrame(got), pd.DataFrame(expected))

    def show(self, got: Any, expected: Any) -> tuple[Shown, list[int]]:
        tables = [
            x if x is None or isinstance(x, Acceptance) else _by_position(x)
            for x in (got, expected)
        ]
        return super().show(*tables)


def _by_position(value: Any) -> pd.DataFrame:
    return pd.DataFrame(value).set_axis(np.arange(len(value), dtype=float))


def shape_for(results: list[tuple[Case, Any]], annotation: str) -> Shape:
    """From what the definition gave for the ordinary cases, or else from the return annotation."""
    results = [
        (case, x if (right := reference_for(None, x)) is None else right) for case, x in results
    ]
    _, first = results[0]
    names = [
        name
        for name, value in results[0][0].arguments.items()
        if isinstance(value, pd.Series | pd.DataFrame)
    ]
    if isinstance(first, Acceptance):
        per_row = names and annotation.startswith(("pd.Series", "pd.DataFrame"))
        return ValuesPerRow(table="DataFrame" in annotation) if per_row else Values()
    plain = [to_plain(value) for _, value in results]
    numeric = all(column.numbers is not None for each in plain for column in each.columns)
    if plain[0].form == "scalar":
        return Number() if numeric else Values()

    def lines_up(name: str) -> bool:
        return all(
            len(value) == len(case[name])
            and (not hasattr(value, "iloc") or sorted(value.index) == sorted(case[name].index))
            for case, value in results
        )

    if plain[0].form in ("sequence", "series", "table") and (
        of := next(filter(lines_up, names), None)
    ):
        columns = {tuple(column.name for column in each.columns) for each in plain}
        if plain[0].form != "table":
            return PerRow(of=of) if numeric else ValuesPerRow(of=of)
        if numeric and len(columns) == 1:
            return Columns(of=of, names=columns.pop())
        return ValuesPerRow(of=of, table=True)
    return Values()
