"""Name what went wrong, and find the smallest table that proves it.

A name is given only when it accounts for every failed attempt: a false name is worse than none.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from featurekit.engine.cases import Case, has_rows
from featurekit.engine.evidence import cell, evidence_of, index_evidence
from featurekit.engine.exercise import Definition, Exercise
from featurekit.engine.marks import Cost, Fault
from featurekit.engine.remedies import Remedy, plainer_inputs, spelled_out_defaults
from featurekit.engine.results import TIMEOUTS, Finding, Kind, Status
from featurekit.engine.shapes import Numeric, reference_for
from featurekit.engine.slips import Test, crash_name, number_slips
from featurekit.engine.trial import Attempt, Trial

Trait = Literal["plain", "missing", "index"]
"""What is unusual about a set of tables."""

_UNNAMED: dict[Trait, str] = {
    "plain": "unexplained",
    "missing": "missing-values",
    "index": "index-dependent",
}
_SAY_WHAT_THE_INDEX_DID = ("lost-index", "reordered-index", "grouped-index")
REMEDIES_TRIED = 3
NARROW_COLUMNS, COLUMNS_TRIED, QUICK_SECONDS = 4, 20, 0.2


@dataclass(frozen=True)
class Diagnosis:
    id: str
    explains: Callable[[Attempt], bool]
    params: dict[str, str] = field(default_factory=dict)


def _follows(exercise: Exercise, definition: Definition, attempt: Attempt) -> bool | None:
    """Whether the result is this wrong definition's; None where that definition has none."""
    try:
        expected = exercise.expected(attempt.case, definition)
    except (ArithmeticError, ValueError, LookupError, TypeError):
        return None
    return attempt.got is not None and exercise.shape.agrees(attempt.got, expected)


def _known_mistake(
    trial: Trial, failed: Sequence[Attempt], passed: Sequence[Attempt]
) -> Diagnosis | None:
    exercise = trial.exercise

    def fits(definition: Definition) -> bool:
        # A true name also fits the tables that came out right.
        return all(_follows(exercise, definition, each) for each in failed) and all(
            _follows(exercise, definition, each) is not False for each in passed
        )

    fitting = [
        (name, definition)
        for name, definitions in exercise.mistakes.items()
        for definition in (definitions if isinstance(definitions, tuple) else [definitions])
        if fits(definition)
    ]
    if not fitting:
        return None
    if len({name for name, _ in fitting}) > 1:
        # The edge cases tell apart mistakes that look alike on ordinary tables.
        edges = trial.run(exercise.tables.edges)
        fitting.sort(key=lambda each: -sum(bool(_follows(exercise, each[1], x)) for x in edges))
    name, definition = fitting[0]
    return Diagnosis(name, lambda attempt: bool(_follows(exercise, definition, attempt)))


def _remedied(trial: Trial, failed: Sequence[Attempt], defaults: bool = False) -> Diagnosis | None:
    """Name the trait of the input without which the failures go away."""
    find = spelled_out_defaults if defaults else plainer_inputs
    for remedy in find(trial.exercise, [attempt.case for attempt in failed]):

        def cured(attempt: Attempt, remedy: Remedy = remedy) -> bool:
            if attempt.right or trial.halted or (attempt.got is None) != (failed[0].got is None):
                return False
            return trial.retry(attempt, remedy.apply(attempt.case), lambda each: each.right).right

        if all(map(cured, failed[:REMEDIES_TRIED])):
            return Diagnosis(
                remedy.id, lambda each: each is failed[0] or cured(each), remedy.params
            )
    return None


def _reference(exercise: Exercise, attempt: Attempt) -> Any:
    tolerant = exercise.minor_leak[1] if exercise.minor_leak else None
    return reference_for(attempt.got, exercise.expected(attempt.case, tolerant))


def _all_alike(results: Sequence[Any]) -> bool:
    if isinstance(results[0], np.ndarray):
        return len(np.unique(np.concatenate([each.ravel() for each in results]))) == 1
    is_names = isinstance(results[0], list) and all(isinstance(x, str) for x in results[0])
    return is_names and all(each == results[0] for each in results)


def _general_slip(
    exercise: Exercise, failed: Sequence[Attempt], passed: Sequence[Attempt]
) -> Diagnosis | None:
    if len(failed) > 1 and _all_alike([each.got for each in [*failed, *passed]]):
        return Diagnosis("constant", lambda each: any(each is one for one in failed))
    if not isinstance(exercise.shape, Numeric):
        return None
    got = np.concatenate([attempt.got.ravel() for attempt in failed])
    references = [_reference(exercise, attempt) for attempt in failed]
    if any(reference is None for reference in references):
        return None
    expected = np.concatenate([reference.ravel() for reference in references])
    for name, params, test in number_slips(got, expected, exercise.shape.exact):

        def explains(attempt: Attempt, test: Test = test) -> bool:
            if attempt.got is None:
                return False
            reference = _reference(exercise, attempt)
            return reference is None or test(attempt.got, reference)

        if all(map(explains, [*failed, *passed])):
            return Diagnosis(name, explains, params)
    return None


def _right_by_position(trial: Trial, attempt: Attempt) -> bool:
    value = attempt.outcome.value
    if value is None or not (value.index or value.parts):
        return False
    parts = [replace(part, index=[]) for part in value.parts]
    unlabelled = replace(attempt.outcome, value=replace(value, index=[], parts=parts))
    return trial.judge(attempt.case, unlabelled).right


def _diagnose(
    trial: Trial, failed: Sequence[Attempt], passed: Sequence[Attempt], trait: Trait
) -> Diagnosis:
    first = failed[0]
    if failure := first.failure:
        name = crash_name(failure)
        if trait != "plain" and failure.cause == "raised":
            name = _UNNAMED[trait]
        elif name == "crash" and (remedied := _remedied(trial, failed)):
            return remedied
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
    named = trait != "index" and (
        _remedied(trial, readable, defaults=True)
        or _known_mistake(trial, readable, passed)
        or _general_slip(trial.exercise, readable, passed)
        or _remedied(trial, readable)
    )
    return named or Diagnosis(_UNNAMED[trait], lambda each: each.got is not None)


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


def _without_idle_columns(trial: Trial, attempt: Attempt) -> Attempt:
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


def _repeats_labels(case: Case) -> bool:
    return any(has_rows(x) and not x.index.is_unique for x in case.arguments.values())


def fault_among(
    trial: Trial, attempts: Sequence[Attempt], cost: Cost, trait: Trait = "plain"
) -> list[Fault]:
    """The fault that these attempts show, if any failed."""
    failed = [attempt for attempt in attempts if not attempt.right]
    if not failed:
        return []
    if any(attempt is trial.halted for attempt in failed):
        failed = failed[-1:]
    passed = [each for each in trial.attempts.values() if each.right and not each.minor_leak]
    diagnosis = _diagnose(trial, failed, passed, trait)

    def shows(attempt: Attempt) -> bool:
        typical = trait != "missing" or attempt.case.has_missing
        return not attempt.right and diagnosis.explains(attempt) and typical

    smallest = next(filter(shows, sorted(failed, key=lambda each: each.case.rows)), failed[0])
    smallest = _without_idle_columns(trial, trial.shrink(smallest, shows))
    status: Status = "wrong"
    if smallest.failure:
        smallest = _without_unread_columns(trial, smallest)
        status = "timeout" if diagnosis.id in TIMEOUTS else "crashed"
    kind: Kind = "correctness" if trait == "plain" else "robustness"
    params = smallest.unreadable.params if smallest.unreadable else diagnosis.params
    if trait == "index" and status != "timeout" and diagnosis.id not in _SAY_WHAT_THE_INDEX_DID:
        repeats = all(_repeats_labels(each.case) for each in failed)
        params = params | {"more": "index.repeated" if repeats else "index.shuffled"}
    proof = index_evidence if diagnosis.id == "lost-index" else evidence_of
    finding = Finding(diagnosis.id, kind, params, proof(trial.exercise, smallest))
    return [Fault(finding, cost, status)]
