"""Name what went wrong, and find the smallest table that proves it.

A name is given only when it accounts for every failed attempt: a false name is worse than none.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Literal

import numpy as np
import pandas as pd

from featurekit.checking.evidence import evidence_of
from featurekit.checking.exercise import Definition, Exercise
from featurekit.checking.marks import Cost, Fault
from featurekit.checking.results import Finding, Kind, Status
from featurekit.checking.shapes import Numeric, reference_for
from featurekit.checking.slips import Test, crash_name, number_slips
from featurekit.checking.trial import Attempt, Trial

Trait = Literal["plain", "missing", "index"]
"""What is unusual about a set of tables."""

_UNNAMED: dict[Trait, str] = {
    "plain": "unexplained",
    "missing": "missing-values",
    "index": "index-dependent",
}
TIMEOUTS = ("timeout", "asleep", "too-slow")


@dataclass(frozen=True)
class Diagnosis:
    id: str
    explains: Callable[[Attempt], bool]
    params: dict[str, str] = field(default_factory=dict)


def _follows(exercise: Exercise, definition: Definition, attempt: Attempt) -> bool | None:
    """Whether the result is this wrong definition's; None where that definition has none."""
    try:
        with np.errstate(all="ignore"):
            expected = exercise.expected(attempt.case, definition)
    except (ArithmeticError, ValueError):
        return None
    return attempt.got is not None and exercise.shape.agrees(attempt.got, expected)


def _known_mistakes(exercise: Exercise, passed: Sequence[Attempt]) -> Iterator[Diagnosis]:
    for name, definitions in exercise.mistakes.items():
        for definition in definitions if isinstance(definitions, tuple) else [definitions]:

            def explains(attempt: Attempt, definition: Definition = definition) -> bool:
                # A true name also fits the tables that came out right.
                return bool(_follows(exercise, definition, attempt)) and all(
                    _follows(exercise, definition, each) is not False for each in passed
                )

            yield Diagnosis(name, explains)


def _reference(exercise: Exercise, attempt: Attempt) -> Any:
    tolerant = exercise.small_leak[1] if exercise.small_leak else None
    return reference_for(attempt.got, exercise.expected(attempt.case, tolerant))


def _general_slips(
    exercise: Exercise, failed: Sequence[Attempt], passed: Sequence[Attempt]
) -> Iterator[Diagnosis]:
    if not isinstance(exercise.shape, Numeric):
        return
    got = np.concatenate([attempt.got.ravel() for attempt in failed])
    if len(failed) > 1 and all((each.got == got[0]).all() for each in [*failed, *passed]):
        yield Diagnosis("constant", lambda each: any(each is one for one in failed))
    references = [_reference(exercise, attempt) for attempt in failed]
    if any(reference is None for reference in references):
        return
    expected = np.concatenate([reference.ravel() for reference in references])
    for name, params, test in number_slips(got, expected, exercise.shape.exact):

        def explains(attempt: Attempt, test: Test = test) -> bool:
            return attempt.got is not None and test(attempt.got, _reference(exercise, attempt))

        yield Diagnosis(name, explains, params)


def _right_by_position(trial: Trial, attempt: Attempt) -> bool:
    value = attempt.outcome.value
    if value is None or not value.index:
        return False
    unlabelled = replace(attempt.outcome, value=replace(value, index=[]))
    return trial.judge(attempt.case, unlabelled).right


def _diagnose(
    trial: Trial, failed: Sequence[Attempt], passed: Sequence[Attempt], trait: Trait
) -> Diagnosis:
    first = failed[0]
    if failure := first.failure:
        name = crash_name(failure)
        if trait != "plain" and failure.cause == "raised":
            name = _UNNAMED[trait]
        return Diagnosis(
            name,
            lambda each: (
                each.failure is not None
                and each.failure.error_type == failure.error_type
                and each.failure.traceback == failure.traceback
            ),
            failure.params,
        )
    if trait == "index" and _right_by_position(trial, first):
        return Diagnosis("lost-index", lambda each: _right_by_position(trial, each))
    if problem := first.unreadable:
        return Diagnosis(
            problem.finding,
            lambda each: each.unreadable is not None and each.unreadable.finding == problem.finding,
        )
    readable = [attempt for attempt in failed if attempt.got is not None]
    if trait != "index":
        known = _known_mistakes(trial.exercise, passed)
        for candidate in chain(known, _general_slips(trial.exercise, readable, passed)):
            if all(map(candidate.explains, readable)):
                return candidate
    return Diagnosis(_UNNAMED[trait], lambda each: each.got is not None)


def _without_unread_columns(trial: Trial, attempt: Attempt) -> Attempt:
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


def fault_among(
    trial: Trial, attempts: Sequence[Attempt], cost: Cost, trait: Trait = "plain"
) -> list[Fault]:
    """The fault that these attempts show, if any failed."""
    failed = [attempt for attempt in attempts if not attempt.right]
    if not failed:
        return []
    if any(attempt is trial.halted for attempt in failed):
        failed = failed[-1:]
    passed = [each for each in trial.attempts.values() if each.right and not each.small_leak]
    diagnosis = _diagnose(trial, failed, passed, trait)

    def shows(attempt: Attempt) -> bool:
        typical = trait != "missing" or attempt.case.has_missing
        return not attempt.right and diagnosis.explains(attempt) and typical

    smallest = min(filter(shows, failed), key=lambda each: each.case.rows, default=failed[0])
    smallest = trial.shrink(smallest, shows)
    status: Status = "wrong"
    if smallest.failure:
        smallest = _without_unread_columns(trial, smallest)
        status = "timeout" if diagnosis.id in TIMEOUTS else "crashed"
    kind: Kind = "correctness" if trait == "plain" else "robustness"
    params = smallest.unreadable.params if smallest.unreadable else diagnosis.params
    finding = Finding(diagnosis.id, kind, params, evidence_of(trial.exercise, smallest))
    return [Fault(finding, cost, status)]
