"""Small changes to an input. If one of them makes a wrong answer right, it names the trouble."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from featurekit.engine.cases import Case, has_rows
from featurekit.engine.exercise import Exercise


@dataclass(frozen=True)
class Remedy:
    id: str
    apply: Callable[[Case], Case]
    params: dict[str, str] = field(default_factory=dict)
    keeps_values: bool = True
    """Other values may come out right by chance, so then only a crash that ends proves anything."""


def _setting(name: str, value: object) -> Callable[[Case], Case]:
    return lambda case: case.but(**{name: value})


def spelled_out_defaults(exercise: Exercise, failed: Sequence[Case]) -> Iterator[Remedy]:
    for name, default in exercise.defaults.items():
        if not any(name in case.arguments for case in failed):
            params = {"argument": name, "default": repr(default)}
            yield Remedy("wrong-default", _setting(name, default), params)


def _kind(value: Any) -> str:
    is_column = isinstance(value, pd.Series) or (
        isinstance(value, pd.DataFrame) and value.shape[1] == 1
    )
    return str(value.to_numpy().dtype.kind) if is_column else ""


def _converting(names: Sequence[str], dtype: Any) -> Callable[[Case], Case]:
    # What is a column in one case may be a single value, or absent, in another.
    return lambda case: case.but(
        **{x: case[x].astype(dtype) for x in names if has_rows(case.arguments.get(x))}
    )


def _in_floats(case: Case) -> Case:
    def floats(column: pd.Series) -> pd.Series:
        return column.astype(float) if column.dtype.kind == "i" else column

    tables = {name: x for name, x in case.arguments.items() if has_rows(x)}
    return case.but(**{n: floats(x) if x.ndim == 1 else x.apply(floats) for n, x in tables.items()})


def plainer_inputs(exercise: Exercise, failed: Sequence[Case]) -> Iterator[Remedy]:
    """Steps from the failed cases towards the exercise's first ordinary one."""
    usual = {**exercise.defaults, **exercise.tables.ordinary[0].arguments}
    given = {name: x for name, x in failed[0].arguments.items() if name in usual}
    if dates := [x for x in given if _kind(given[x]) == "M" and given[x].dtype != "datetime64[us]"]:
        params = {"type": str(given[dates[0]].dtype)}
        yield Remedy("other-resolution", _converting(dates, "datetime64[us]"), params)
    if numbered := [x for x in given if _kind(given[x]) == "i" and _kind(usual[x]) == "O"]:
        yield Remedy("integer-categories", _converting(numbered, str))
    for name, value in given.items():
        if (
            failed[0].rows
            and isinstance(value, int | float | str)
            and all(case.arguments.get(name, usual[name]) != usual[name] for case in failed)
        ):
            params = {"argument": name, "value": repr(value), "usual": repr(usual[name])}
            yield Remedy("other-argument", _setting(name, usual[name]), params)
    for name, value in given.items():
        if has_rows(value) and not has_rows(usual[name]):
            params = {"argument": name, "type": type(value).__name__}
            yield Remedy("one-value-only", _setting(name, usual[name]), params, keeps_values=False)
    if exercise.has_numbers_for(failed[0]):
        yield Remedy("integer-input", _in_floats)
