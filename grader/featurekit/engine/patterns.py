"""Patterns that hold in every wrong result with a number for each row."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from featurekit.engine.evidence import evidence_of, given
from featurekit.engine.plain import Floats
from featurekit.engine.results import Finding
from featurekit.engine.shapes import close
from featurekit.engine.trial import Attempt, Trial

PATTERNS = ("one-value-for-all", "distorted", "one-column-decides")
MANY_VALUES = 8
"""Fewer may fall into a pattern by chance."""


def _keeps_the_order(got: Floats, right: Floats) -> bool:
    got, right = got[right.argsort()], np.sort(right)
    same = close(got[1:], got[:-1])
    return bool(np.where(close(right[1:], right[:-1]), same, same | (got[1:] > got[:-1])).all())


def _keys(trial: Trial, attempt: Attempt) -> dict[str | None, list[object]]:
    """The columns beside the result, and under None a key that all rows share."""
    exercise, case = trial.exercise, attempt.case
    block = next(x for x in case.present(exercise.blocks) if exercise.shape.about(case) in x)
    columns = ((name, list(values)) for _, name, values in given(case, block, exercise.reads))
    return dict([(None, [0] * len(attempt.got)), *columns])


def _follows(values: Floats, keys: list[object]) -> bool:
    """Whether rows with one key have one value."""
    _, first_rows, places = np.unique(pd.factorize(pd.Series(keys))[0], True, True)
    return bool(close(values, values[first_rows[places]]).all())


def _follows_wrongly(trial: Trial, column: str | None, attempt: Attempt) -> bool:
    if attempt.got is None or (keys := _keys(trial, attempt).get(column)) is None:
        return False
    return _follows(attempt.got, keys) and not _follows(trial.reference(attempt), keys)


def findings_by_pattern(trial: Trial) -> Iterator[Finding]:
    exercise, wrong = trial.exercise, trial.wrong_with_default_index()
    is_per_row = (exercise.has_numbers_for(x.case) and exercise.shape.about(x.case) for x in wrong)
    if not wrong or not all(is_per_row):
        return
    largest, values = wrong[-1], len(np.unique(wrong[-1].got))
    keys = [_keys(trial, x) for x in wrong]
    for column in keys[-1]:
        shows = partial(_follows_wrongly, trial, column)
        # A rare flag follows almost any column.
        has_rows_enough = len(largest.got) >= MANY_VALUES * values and (values > 2 or not column)
        is_telling = has_rows_enough or values >= MANY_VALUES
        follow = (_follows(x.got, own.get(column, [0])) for x, own in zip(wrong, keys))
        if is_telling and all(follow) and shows(largest):
            evidence = evidence_of(exercise, trial.shrink(next(filter(shows, wrong)), shows))
            id, params = (
                ("one-column-decides", {"column": column}) if column else ("one-value-for-all", {})
            )
            yield Finding(id, "correctness", params, evidence)
    if values >= MANY_VALUES and all(
        x.got.ndim == 1 and _keeps_the_order(x.got, trial.reference(x)) for x in wrong
    ):
        yield Finding("distorted", "correctness", {}, evidence_of(exercise, wrong[0]))
