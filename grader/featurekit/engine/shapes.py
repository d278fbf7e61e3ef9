"""How a result is read and compared: per row, as named columns, or as one number."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from featurekit.engine.cases import Case, has_rows
from featurekit.engine.plain import Column, Floats, Plain
from featurekit.engine.results import Role

TOLERANCE = 1e-6

Shown = list[tuple[Role, str, Sequence[Any]]]
"""Columns for a table of evidence: role, name and values."""


class Unreadable(Exception):
    """The result does not have the form that the statement asks for."""

    def __init__(self, finding: str, **params: object) -> None:
        self.finding = finding
        self.params = {name: str(value) for name, value in params.items()}


class Acceptance(ABC):
    """What a definition returns where more than one result is right."""

    reference: Any = None
    """One right result, if there is one to show."""

    @abstractmethod
    def accepts(self, got: Any) -> bool: ...


def close(got: Any, expected: Any, exact: bool = False) -> Any:
    # Operators only: under pytest a student's file could have replaced np.isclose.
    equal = (got == expected) | ((got != got) & (expected != expected))
    if exact:
        return equal
    with np.errstate(invalid="ignore"):
        gap = abs(got - expected)
    return equal | ((gap <= TOLERANCE * (1 + abs(expected))) & (gap < np.inf))


class EitherPerRow(Acceptance):
    def __init__(self, *alternatives: Sequence[float]) -> None:
        self.alternatives = np.array(alternatives, np.float64)
        self.reference = self.alternatives[0]

    def nearest(self, got: Floats) -> Floats:
        # Among large numbers, an exact match must win over one within the tolerance.
        matches = [close(got, self.alternatives, exact) for exact in (False, True)]
        chosen = np.sum(matches, axis=0).argmax(axis=0)
        nearest: Floats = self.alternatives[chosen, np.arange(len(got))]
        return nearest

    def accepts(self, got: Floats, exact: bool = False) -> bool:
        return bool(close(got, self.alternatives, exact).any(axis=0).all())


@dataclass
class Satisfying(Acceptance):
    """Any result that passes a test."""

    test: Callable[[Any], object]

    def accepts(self, got: Any) -> bool:
        return bool(self.test(got))


@dataclass
class Between(Acceptance):
    low: float
    high: float

    def accepts(self, got: Floats) -> bool:
        return bool(self.low <= got[0] <= self.high)

    def __str__(self) -> str:
        return f"{self.low:.3f} .. {self.high:.3f}"


def reference_for(got: Any, expected: Any) -> Any:
    """The right result that lies nearest to the student's."""
    if isinstance(expected, EitherPerRow) and got is not None:
        return expected.nearest(got)
    return expected.reference if isinstance(expected, Acceptance) else expected


def aligned(value: Plain, index: pd.Index) -> list[Column]:
    """The columns as `table["new"] = result` would store them in a table with this index."""
    rows = len(index)
    if not value.index:
        if len(value.columns[0]) != rows:
            raise Unreadable("wrong-length", got=len(value.columns[0]), rows=rows)
        return value.columns
    own, length = value.index[0], len(value.index[0])
    flat = len(value.index) == 1
    if flat and length == rows and own.numbers is not None and (own.numbers == index.values).all():
        return value.columns
    labels, wanted = own.labels, index.tolist()
    position = {label: at for at, label in enumerate(labels)}
    by_group = not flat or own.numbers is None or bool(own.name)
    if by_group and length < rows:
        raise Unreadable("agg-not-transform", got=length, rows=rows)
    if length != rows and (len(position) < length or not position.keys() >= set(wanted)):
        dropped = length < rows and position.keys() <= set(wanted)
        raise Unreadable("rows-dropped" if dropped else "wrong-length", got=length, rows=rows)
    if not flat or own.numbers is None:
        raise Unreadable("grouped-index")
    if len(position) < length:
        raise Unreadable("reordered-index")
    positions = [position.get(label, -1) for label in wanted]
    return [column.take(positions) for column in value.columns]


def numbers_of(column: Column) -> Floats:
    if column.numbers is None:
        durations = column.dtype.lower().startswith("timedelta")
        raise Unreadable("duration-not-number" if durations else "not-numbers", type=column.dtype)
    return column.numbers


def table_of(value: Plain) -> Plain:
    if value.form != "table":
        raise Unreadable("not-a-table", type=value.type_name)
    return value


def columns_named(columns: list[Column], names: Sequence[str]) -> list[Column]:
    by_name = {column.name: column for column in columns}
    if missing := [name for name in names if name not in by_name]:
        raise Unreadable("missing-column", missing=", ".join(missing), got=", ".join(by_name))
    return [by_name[name] for name in names]


@dataclass(frozen=True)
class Shape(ABC):
    @abstractmethod
    def read(self, value: Plain, case: Case) -> Any:
        """The result in the form that `agrees` takes, or Unreadable."""

    @abstractmethod
    def show(self, got: Any, expected: Any) -> tuple[Shown, list[int]]:
        """The student's result beside the expected one, and the rows that differ."""

    def expect(self, defined: Any) -> Any:
        """What a definition returned, in the form that `agrees` takes."""
        return defined

    def agrees(self, got: Any, expected: Any) -> bool:
        return bool(expected.accepts(got))

    def nearly(self, got: Any, expected: Any) -> bool:
        """Enough, on the simple cases, for a quarter of the points."""
        return self.agrees(got, expected)

    def about(self, case: Case) -> str | None:
        """The argument whose rows the result lines up with."""
        return None


@dataclass(frozen=True)
class Numeric(Shape):
    exact: bool = False

    def expect(self, defined: Any) -> Any:
        if isinstance(defined, Acceptance):
            return defined
        if has_rows(defined):
            defined = defined.astype(np.float64)
        return np.array(defined, np.float64, ndmin=1)

    def agrees(self, got: Floats, expected: Any) -> bool:
        if isinstance(expected, EitherPerRow):
            return expected.accepts(got, self.exact)
        if isinstance(expected, Acceptance):
            return expected.accepts(got)
        return bool(got.shape == expected.shape and close(got, expected, self.exact).all())

    def show(self, got: Any, expected: Any) -> tuple[Shown, list[int]]:
        reference = reference_for(got, expected)
        shown: Shown = [] if got is None else [("yours", "", got)]
        if isinstance(expected, Between):
            return [*shown, ("expected", "", [str(expected)])], []
        if reference is None:
            return shown, []
        wrong = [] if got is None else np.flatnonzero(~close(got, reference, self.exact)).tolist()
        return [*shown, ("expected", "", reference)], wrong


@dataclass(frozen=True)
class Number(Numeric):
    def read(self, value: Plain, case: Case) -> Floats:
        if len(value.columns) != 1 or len(value.columns[0]) != 1:
            raise Unreadable("not-one-number", type=value.type_name)
        return numbers_of(value.columns[0])


@dataclass(frozen=True)
class RowWise(Shape):
    of: str | None = None
    """The argument that the result is about; by default the first."""

    def about(self, case: Case) -> str:
        return self.of or next(name for name, value in case.arguments.items() if has_rows(value))

    def column(self, value: Plain, case: Case) -> Column:
        index = case[self.about(case)].index
        if value.form == "scalar":
            return value.columns[0].take([0] * len(index))
        if value.form in ("table", "matrix") and len(value.columns) != 1:
            raise Unreadable("whole-table", columns=len(value.columns))
        if value.form not in ("sequence", "series", "table", "matrix"):
            raise Unreadable("not-a-column", type=value.type_name)
        return aligned(value, index)[0]


@dataclass(frozen=True)
class PerRow(RowWise, Numeric):
    def read(self, value: Plain, case: Case) -> Floats:
        return numbers_of(self.column(value, case))


@dataclass(frozen=True)
class Columns(RowWise, Numeric):
    """A DataFrame with these columns. Definitions return one tuple per row."""

    names: tuple[str, ...] = ()

    def read(self, value: Plain, case: Case) -> Floats:
        columns = aligned(table_of(value), case[self.about(case)].index)
        return np.array([numbers_of(each) for each in columns_named(columns, self.names)]).T

    def nearly(self, got: Floats, expected: Floats) -> bool:
        return bool(2 * close(got, expected, self.exact).all(axis=0).sum() >= len(self.names))

    def show(self, got: Any, expected: Any) -> tuple[Shown, list[int]]:
        if got is None:
            return [("expected", name, each) for name, each in zip(self.names, expected.T)], []
        differs = ~close(got, expected, self.exact)
        shown: Shown = []
        for at in np.flatnonzero(differs.any(axis=0)):
            name = self.names[at]
            shown += [("yours", name, got[:, at]), ("expected", name, expected[:, at])]
        return shown, np.flatnonzero(differs.any(axis=1)).tolist()
