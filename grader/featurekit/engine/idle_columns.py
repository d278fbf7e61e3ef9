"""Columns that play no part in a task, and whether a result depends on one all the same."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from featurekit.engine.cases import Block, Case
from featurekit.engine.exercise import Exercise
from featurekit.engine.shapes import close, reference_for
from featurekit.engine.trial import Attempt, Trial

COLUMNS_TRIED, SMALL_TABLE = 30, 100


def _variants(exercise: Exercise, case: Case, argument: str, column: str) -> Iterator[Case]:
    """With the column all alike, and as varied as in the usual tables, either way round."""
    usual: Any = exercise.tables.ordinary[-1].arguments.get(argument)
    table = case.arguments.get(argument)
    if not all(isinstance(x, pd.DataFrame) and column in x for x in (table, usual)):
        return
    values, rows = usual[column].dropna().drop_duplicates(), len(case[argument])
    varied = np.arange(rows) % max(1, len(values))
    for positions in ([0] * rows, varied, -1 - varied) if len(values) else ():
        changed = values.take(positions).set_axis(case[argument].index)
        other = case.but(**{argument: case[argument].assign(**{column: changed})})
        if not changed.equals(case[argument][column]) and exercise.valid(other):
            yield other


def _expects_the_same(exercise: Exercise, case: Case, other: Case) -> bool:
    first, second = (reference_for(None, exercise.expected(x)) for x in (case, other))
    return bool(np.shape(first) == np.shape(second) and close(first, second).all())


@cache
def idle_columns(exercise: Exercise) -> list[tuple[str, str]]:
    """Each with its argument. No change in one moves what any small fixed table expects."""
    tables = exercise.tables
    fixed = [*tables.ordinary, *tables.edges, *tables.missing]
    small = [x for x in fixed if x.rows <= SMALL_TABLE and exercise.has_numbers_for(x)]
    given = tables.ordinary[0].arguments if small else {}
    frames = {name: x for name, x in given.items() if isinstance(x, pd.DataFrame)}
    columns = [(name, x) for name in frames for x in frames[name] if isinstance(x, str)]
    return [
        column
        for column in columns[:COLUMNS_TRIED]
        if all(
            exercise.defines(other) and _expects_the_same(exercise, case, other)
            for case in small
            for other in _variants(exercise, case, *column)
        )
    ]


def with_column_changed(
    argument: str, column: str, trial: Trial, attempt: Attempt, block: Block
) -> list[Attempt]:
    """An attempt that differs only in this column, and in its result."""
    exercise, case = trial.exercise, attempt.case
    for other in _variants(exercise, case, argument, column) if argument in block else ():
        if (
            not trial.halted
            and exercise.defines(other)
            and _expects_the_same(exercise, case, other)
        ):
            changed = trial.attempt([other])[0]
            if changed.got is not None and not close(changed.got, attempt.got).all():
                return [changed]
    return []
