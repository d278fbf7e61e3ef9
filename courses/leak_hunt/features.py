"""Tables of features: how they are read, and what a leak in them costs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from featurekit import Case, Satisfying, no_leak
from featurekit.probes import Cost, Fault, Trial
from featurekit.shapes import (
    Plain,
    Shape,
    Shown,
    Unreadable,
    aligned,
    columns_named,
    numbers_of,
    table_of,
)

from .flights import AFTER_THE_FACT

MAX_COLUMNS = 20
Parts = dict[str, pd.DataFrame]
"""Features by the argument whose rows they describe, in the order of those rows."""
Probe = Callable[[Trial], list[Fault]]


@dataclass(frozen=True)
class Features(Shape):
    """One DataFrame for each argument. Without `names`, the columns are the student's choice."""

    names: tuple[str, ...] = ()

    def _part(self, value: Plain, rows: pd.DataFrame) -> pd.DataFrame:
        count = len(table_of(value).columns)
        if not count or not (self.names or count <= MAX_COLUMNS):
            raise Unreadable("column-count", count=count)
        columns = aligned(value, rows.index)
        columns = columns_named(columns, self.names) if self.names else columns
        numbers = np.column_stack([numbers_of(x) for x in columns])
        return pd.DataFrame(numbers, columns=[x.name for x in columns])

    def read(self, value: Plain, case: Case) -> Parts:
        values = value.parts if len(case.arguments) > 1 else [value]
        if len(values) != len(case.arguments):
            raise Unreadable("not-a-pair", type=value.type_name)
        return {name: self._part(x, case[name]) for name, x in zip(case.arguments, values)}

    def show(self, got: Parts | None, expected: Any) -> tuple[Shown, list[int]]:
        for part in (got or {}).values():
            if (gaps := ~np.isfinite(part.to_numpy())).any():
                rows = part.iloc[gaps.any(axis=1), gaps.any(axis=0)]
                shown: Shown = [("index", "", rows.index.tolist())]
                return shown + [("yours", str(x), y.tolist()) for x, y in rows.items()], []
        return [], []


def finite(*_: pd.DataFrame) -> Satisfying:
    return Satisfying(lambda got: all(np.isfinite(x.to_numpy()).all() for x in got.values()))


def anything(*_: pd.DataFrame) -> Satisfying:
    return Satisfying(lambda got: True)


def leak_earns_nothing(*cases: Callable[[], Case], time: str | None = None) -> Probe:
    """The engine leaves a quarter to a leak, which an untouched notebook would then earn."""
    audits = [no_leak("late", AFTER_THE_FACT, time, case) for case in cases]

    def probe(trial: Trial) -> list[Fault]:
        faults: list[Fault] = []
        for audit in audits:
            faults += audit(trial)
            if leaks := [x for x in faults if x.finding.kind == "leakage"]:
                faults = [replace(x, cost=Cost.EVERYTHING) for x in leaks]
                break
        trial.notes[:] = {note.id: note for note in trial.notes}.values()
        return faults

    return probe
