"""Results that are right for other rows than those that were given."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from featurekit.engine.exercise import Exercise
from featurekit.engine.shapes import RowWise
from featurekit.engine.trial import Attempt, Trial

LONG_RESULT = 10
"""More values than anyone types in."""
OMISSIONS: dict[str, Callable[[pd.DataFrame], Any]] = {
    "repeated-rows-dropped": lambda rows: rows.duplicated(),
    "zeros-dropped": lambda rows: rows.iloc[:, 0].isin([0]),
    "first-row-skipped": lambda rows: rows.index == 0,
    "last-row-skipped": lambda rows: rows.index == len(rows) - 1,
}


def is_right_without(trial: Trial, omission: str, attempt: Attempt) -> bool | None:
    """Whether the result is the right one for a table that lacks these rows. None if the task
    allows no such table."""
    exercise, case = trial.exercise, attempt.case
    if attempt.got is None or not exercise.has_numbers_for(case):
        return False
    verdict = None
    for block in case.present(exercise.blocks):
        if exercise.shape.about(case) in block:
            continue
        rows = pd.concat([case[name].reset_index(drop=True) for name in block], axis=1)
        kept = np.flatnonzero(~OMISSIONS[omission](rows)).tolist()
        if kept and exercise.valid(rest := case.keep_rows(block, kept)):
            verdict = verdict or bool(exercise.shape.agrees(attempt.got, exercise.expected(rest)))
    return verdict


def reads_another_table(exercise: Exercise, attempts: Sequence[Attempt]) -> bool:
    """Tables of different sizes got one long result, or per-row results of one great length."""
    returned = {x.case: x.outcome.value for x in attempts if x.outcome.value}
    if len({case.rows for case in returned}) < 2 or not all(x.columns for x in returned.values()):
        return False
    first, *others = (value.columns[-1].labels for value in returned.values())
    if isinstance(exercise.shape, RowWise):
        rows = {len(case[exercise.shape.about(case)]) for case in returned}
        return len(rows) > 1 and len(first) >= max(rows) and {*map(len, others)} == {len(first)}
    return len(set(first)) > LONG_RESULT and all(other == first for other in others)
