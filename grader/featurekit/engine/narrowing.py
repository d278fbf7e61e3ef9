"""Drop from a failing table the columns that prove nothing."""

import contextlib
from typing import Any

import pandas as pd

from featurekit.engine.cases import Case
from featurekit.engine.evidence import cell
from featurekit.engine.trial import Attempt, Trial

NARROW_COLUMNS, COLUMNS_TRIED, QUICK_SECONDS = 4, 20, 0.2


def without_unread_columns(trial: Trial, attempt: Attempt) -> Attempt:
    reads = list(trial.exercise.reads)
    narrow = {
        name: value[reads]
        for name, value in attempt.case.arguments.items()
        if reads and isinstance(value, pd.DataFrame) and set(reads) <= set(value.columns)
    }
    if not narrow or trial.halted:
        return attempt
    return trial.retry(
        attempt, attempt.case.but(**narrow), lambda each: each.failure == attempt.failure
    )


def without_idle_columns(trial: Trial, attempt: Attempt) -> Attempt:
    """Drop from a wide table each column that moves neither the result nor the expected one."""
    exercise = trial.exercise

    def compared(got: Any, case: Case) -> object:
        # The definition may need the column.
        with contextlib.suppress(Exception):
            shown, _ = exercise.shape.show(got, exercise.expected(case))
            return exercise.valid(case) and [(*head, [*map(cell, x)]) for *head, x in shown]
        return None

    if exercise.reads or attempt.got is None or attempt.outcome.seconds > QUICK_SECONDS:
        return attempt
    same = compared(attempt.got, attempt.case)
    for name, table in attempt.case.arguments.items():
        is_wide = isinstance(table, pd.DataFrame) and table.shape[1] > NARROW_COLUMNS
        for column in (
            table.columns[:COLUMNS_TRIED] if is_wide and same and not trial.halted else ()
        ):
            narrow = attempt.case.but(**{name: attempt.case[name].drop(columns=column)})
            if narrow[name].shape[1] and compared(attempt.got, narrow) == same:
                attempt = trial.retry(
                    attempt, narrow, lambda x: not x.right and compared(x.got, x.case) == same
                )
    return attempt
