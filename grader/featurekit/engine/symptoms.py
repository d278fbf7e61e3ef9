"""What can be shown of a mistake that no course foresaw: rows that matter to it wrongly."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from featurekit.engine.cases import Block, Case
from featurekit.engine.evidence import evidence_of
from featurekit.engine.exercise import Exercise
from featurekit.engine.results import Finding
from featurekit.engine.shapes import RowWise, close, reference_for
from featurekit.engine.trial import Attempt, Trial

LONG_RESULT = 10
"""More values than anyone types in."""
OMISSIONS: dict[str, Callable[[pd.DataFrame], Any]] = {
    "repeated-rows-dropped": lambda rows: rows.duplicated(),
    "zeros-dropped": lambda rows: rows.iloc[:, 0].isin([0]),
    "first-row-skipped": lambda rows: rows.index == 0,
    "last-row-skipped": lambda rows: rows.index == len(rows) - 1,
}


def is_right_without(trial: Trial, omission: str, attempt: Attempt) -> bool:
    """Whether the result is the right one for a table that lacks these rows."""
    exercise, case = trial.exercise, attempt.case
    if attempt.got is None or not exercise.has_numbers_for(case):
        return False
    for block in case.present(exercise.blocks):
        if exercise.shape.about(case) in block:
            continue
        rows = pd.concat([case[name].reset_index(drop=True) for name in block], axis=1)
        kept = np.flatnonzero(~OMISSIONS[omission](rows)).tolist()
        is_valid = kept and exercise.valid(rest := case.keep_rows(block, kept))
        if is_valid and exercise.shape.agrees(attempt.got, exercise.expected(rest)):
            return True
    return False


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


def _is_steady(exercise: Exercise, case: Case, block: Block, kept: range) -> bool:
    """Whether these rows by themselves should get the values that they should get in the case."""
    expected, other = reference_for(None, exercise.expected(case)), case.keep_rows(block, kept)
    if expected is None or not kept or not (exercise.valid(other) and exercise.defines(other)):
        return False
    if exercise.shape.about(case) in block:
        expected = expected[list(kept)]
    return bool(close(reference_for(None, exercise.expected(other)), expected).all())


def _on_rows(trial: Trial, attempt: Attempt, block: Block, kept: range) -> list[Attempt]:
    if trial.halted or not _is_steady(trial.exercise, attempt.case, block, kept):
        return []
    return [x for x in trial.attempt([attempt.case.keep_rows(block, kept)]) if x.got is not None]


def _backwards(case: Case, block: Block) -> range:
    return range(len(case[block[0]]))[::-1]


@cache
def _ignores_order(exercise: Exercise) -> bool:
    """On a small table, a definition that does not may seem to."""
    return all(
        _is_steady(exercise, case, block, _backwards(case, block))
        for case in exercise.tables.ordinary
        for block in case.present(exercise.blocks)
    )


def _reversed(trial: Trial, attempt: Attempt, block: Block) -> list[Attempt]:
    is_palindrome = all(np.array_equal(attempt.case[x], attempt.case[x][::-1]) for x in block)
    if is_palindrome or not _ignores_order(trial.exercise):
        return []
    got = attempt.got[::-1] if trial.exercise.shape.about(attempt.case) in block else attempt.got
    others = _on_rows(trial, attempt, block, _backwards(attempt.case, block))
    return [each for each in others if not close(each.got, got).all()]


def _in_halves(trial: Trial, attempt: Attempt, block: Block) -> list[Attempt]:
    rows = range(len(attempt.case[block[0]]))
    if trial.exercise.shape.about(attempt.case) not in block:
        return []
    halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    right = [x for half in halves for x in _on_rows(trial, attempt, block, half) if x.right]
    return right if len(right) == len(halves) else []


SYMPTOMS = {"rows-interfere": _in_halves, "order-dependent": _reversed}
UNNAMED = ("unexplained", *SYMPTOMS)


def _contrasts(trial: Trial, symptom: str, attempt: Attempt) -> list[Attempt]:
    """The attempts that show the symptom when set beside this one; none if it has no such."""
    if attempt.right or attempt.got is None or not trial.exercise.has_numbers_for(attempt.case):
        return []
    blocks = attempt.case.present(trial.exercise.blocks)
    return next(filter(None, (SYMPTOMS[symptom](trial, attempt, x) for x in blocks)), [])


def finding_by_symptom(trial: Trial, attempts: Sequence[Attempt]) -> Finding | None:
    def shows(symptom: str, attempt: Attempt) -> bool:
        return bool(_contrasts(trial, symptom, attempt))

    for attempt, symptom in product(attempts, SYMPTOMS):
        if shows(symptom, attempt):
            smallest = trial.shrink(attempt, partial(shows, symptom))
            shown = [smallest, *_contrasts(trial, symptom, smallest)]
            proofs = [evidence_of(trial.exercise, each) for each in shown]
            grids = [grid for proof in proofs for grid in proof.grids]
            return Finding(symptom, "correctness", {}, replace(proofs[0], grids=grids))
    return None
