"""Shapes of results that are not a column of numbers: a summary, labels, terms and names."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from featurekit import Case
from featurekit.shapes import (
    Acceptance,
    Floats,
    Plain,
    RowWise,
    Shape,
    Shown,
    Unreadable,
    aligned,
    cell,
    close,
    columns_named,
    numbers_of,
    table_of,
)

Summary = dict[tuple[Any, ...], tuple[float, ...]]


@dataclass(frozen=True)
class PerGroup(Shape):
    """One row per group, in any order, with its keys as columns or as the index."""

    keys: tuple[str, ...]
    values: tuple[str, ...]

    def read(self, value: Plain, case: Case) -> Summary:
        levels = table_of(value).index
        if len(levels) == len(self.keys) and not any(level.name for level in levels):
            levels = [replace(level, name=key) for level, key in zip(levels, self.keys)]
        named = [level for level in levels if level.name]
        columns = columns_named([*named, *value.columns], [*self.keys, *self.values])
        keys = list(zip(*(column.labels for column in columns[: len(self.keys)])))
        if len(set(keys)) < len(keys):
            raise Unreadable("transform-not-agg", got=len(keys))
        numbers = (numbers_of(column).tolist() for column in columns[len(self.keys) :])
        return dict(zip(keys, zip(*numbers)))

    def agrees(self, got: Summary, expected: Summary | Acceptance) -> bool:
        if isinstance(expected, Acceptance):
            return expected.accepts(got)
        return got.keys() == expected.keys() and bool(
            close(np.array([got[key] for key in expected]), np.array([*expected.values()])).all()
        )

    def show(self, got: Summary | None, expected: Summary) -> tuple[Shown, list[int]]:
        keys = list({**expected, **(got or {})})
        shown: Shown = [("given", name, [k[at] for k in keys]) for at, name in enumerate(self.keys)]
        for at, name in enumerate(self.values):
            if got is not None:
                if got.keys() == expected.keys() and all(
                    close(got[k][at], expected[k][at]) for k in keys
                ):
                    continue
                shown.append(("yours", name, [got[k][at] if k in got else "-" for k in keys]))
            shown.append(
                ("expected", name, [expected[k][at] if k in expected else "-" for k in keys])
            )

        def differs(key: tuple[Any, ...]) -> bool:
            mine, right = ({key: x[key]} if key in x else {} for x in (got or {}, expected))
            return got is not None and not self.agrees(mine, right)

        return shown, [at for at, key in enumerate(keys) if differs(key)]


def _first_rows(labels: Sequence[Any]) -> list[int]:
    first: dict[Any, int] = {}
    return [first.setdefault(label, row) for row, label in enumerate(labels)]


@dataclass(frozen=True)
class Labels(RowWise):
    """Any labels; all that counts is which rows share one."""

    def read(self, value: Plain, case: Case) -> list[Any]:
        return self.column(value, case).labels

    def expect(self, defined: Any) -> Any:
        return defined if isinstance(defined, Acceptance) else _first_rows(defined)

    def agrees(self, got: list[Any], expected: Any) -> bool:
        if isinstance(expected, Acceptance):
            return expected.accepts(got)
        return None not in got and _first_rows(got) == expected

    def show(self, got: list[Any] | None, expected: list[int]) -> tuple[Shown, list[int]]:
        number = {first: f"#{at}" for at, first in enumerate(dict.fromkeys(expected), 1)}
        shown: Shown = [("expected", "", [number[first] for first in expected])]
        if got is None:
            return shown, []
        pairs = enumerate(zip(_first_rows(got), expected))
        wrong = [row for row, (mine, right) in pairs if mine != right or got[row] is None]
        return [("yours", "", got), *shown], wrong


Named = list[tuple[str, Floats]]


@dataclass(frozen=True)
class Terms(RowWise):
    """A DataFrame whose columns are known by their values, not by name or order."""

    def read(self, value: Plain, case: Case) -> Named:
        if not table_of(value).columns:
            return []
        columns = aligned(value, case[self.about(case)].index)
        return [(column.name, numbers_of(column)) for column in columns]

    def unmatched(self, got: Named, expected: Named) -> tuple[Named, Named]:
        spare = np.ones(len(got), bool)
        mine = np.array([values for _, values in got]).reshape(len(got), -1 if got else 1)
        absent = []
        for name, values in expected:
            matches = np.flatnonzero(spare & close(mine, values).all(axis=1))
            spare[matches[:1]] = False
            absent += [] if len(matches) else [(name, values)]
        return [column for column, extra in zip(got, spare) if extra], absent

    def agrees(self, got: Named, expected: Named | Acceptance) -> bool:
        if isinstance(expected, Acceptance):
            return expected.accepts(got)
        return len(got) == len(expected) and self.unmatched(got, expected) == ([], [])

    def nearly(self, got: Named, expected: Named) -> bool:
        return 3 * len(self.unmatched(got, expected)[1]) <= 2 * len(expected)

    def show(self, got: Named | None, expected: Named) -> tuple[Shown, list[int]]:
        extra, absent = self.unmatched(got or [], expected)
        shown: Shown = [("yours", name, values.tolist()) for name, values in extra[:3]]
        shown += [("expected", name, values.tolist()) for name, values in absent[:3]]
        return shown, []


class Ranking(Acceptance):
    """The `k` best names, best first; scores within `slack` of each other may swap."""

    def __init__(self, scores: Mapping[str, float], k: int, slack: float) -> None:
        self.scores, self.k, self.slack = scores, k, slack
        self.reference = sorted(scores, key=lambda name: -scores[name])[:k]

    def accepts(self, got: list[str]) -> bool:
        left = dict(self.scores)
        for name in got:
            if name not in left or max(left.values()) > left.pop(name) + self.slack:
                return False
        return len(got) == self.k


class Selection(Acceptance):
    """These names in any order, with or without the borderline ones."""

    def __init__(self, certain: Sequence[str], borderline: Collection[str] = ()) -> None:
        self.reference, self.borderline = list(certain), borderline

    def accepts(self, got: list[str]) -> bool:
        return sorted(name for name in got if name not in self.borderline) == sorted(self.reference)


@dataclass(frozen=True)
class Names(Shape):
    ordered: bool = True

    def read(self, value: Plain, case: Case) -> list[str]:
        if value.form not in ("sequence", "series", *([] if self.ordered else ["set"])):
            raise Unreadable("not-names", type=value.type_name)
        column = value.columns[0]
        if column.texts is None and len(column):
            raise Unreadable("numbers-not-names")
        if column.dtype == "tuple":
            raise Unreadable("not-names", type=f"{value.type_name}[tuple]")
        return [cell(name) for name in column.labels]

    def show(self, got: list[str] | None, expected: Acceptance) -> tuple[Shown, list[int]]:
        shown: Shown = [] if got is None else [("yours", "", [f"[{', '.join(got[:20])}]"])]
        return [*shown, ("expected", "", [f"[{', '.join(expected.reference)}]"])], []
