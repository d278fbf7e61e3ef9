"""Name what went wrong, and find the smallest table that proves it.

A name is given only when it accounts for every failed attempt: a false name is worse than none.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, Literal

import numpy as np

from featurekit.engine.cases import Case, has_rows
from featurekit.engine.drawing import draw
from featurekit.engine.evidence import evidence_of, index_evidence
from featurekit.engine.exercise import Definition, Exercise
from featurekit.engine.marks import Cost, Fault
from featurekit.engine.narrowing import without_idle_columns, without_unread_columns
from featurekit.engine.omissions import OMISSIONS, is_right_without, reads_another_table
from featurekit.engine.remedies import Remedy, plainer_inputs, spelled_out_defaults
from featurekit.engine.results import TIMEOUTS, Finding, Kind, Status
from featurekit.engine.shapes import Numeric, close, reference_for
from featurekit.engine.slips import Test, crash_name, number_slips
from featurekit.engine.symptoms import finding_by_symptom
from featurekit.engine.trial import Attempt, Trial

Trait = Literal["plain", "missing", "index"]
"""What is unusual about a set of tables."""
Others = Callable[[], list[Attempt]]
"""Attempts that only test a name, made when first asked for."""

_UNNAMED: dict[Trait, str] = {
    "plain": "unexplained",
    "missing": "missing-values",
    "index": "index-dependent",
}
_SAY_WHAT_THE_INDEX_DID = ("lost-index", "reordered-index", "grouped-index")
REMEDIES_TRIED = 3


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


def _on_other_tables(trial: Trial) -> list[Attempt]:
    """Drawn ones, if marking stopped before them. They are the same under every seed."""
    tables = trial.exercise.tables
    if trial.halted or all(x.right for x in trial.run(tables.ordinary)):
        return []
    return [x for x in trial.attempt(draw(tables.drawn, tables.draws, 0)) if x.got is not None]


def _is_borne_out(others: Sequence[Attempt], fits: Callable[[Attempt], bool | None]) -> bool:
    """A few ordinary tables may fit by chance. A second mistake may spoil some of the others."""
    return 2 * sum(fits(each) is False for each in others) <= len(others)


def _known_mistake(
    trial: Trial, failed: Sequence[Attempt], passed: Sequence[Attempt], others: Others
) -> Diagnosis | None:
    exercise = trial.exercise

    def fits(definition: Definition) -> bool:
        # A true name also fits the tables that came out right.
        follows = partial(_follows, exercise, definition)
        return (
            all(map(follows, failed))
            and False not in map(follows, passed)
            and _is_borne_out(others(), follows)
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
    if _all_alike([each.got for each in failed]) and not trial.halted:
        # One value everywhere may be any mistake's by chance.
        edges = [x for x in trial.attempt(exercise.tables.edges) if x.got is not None]
        alike = [x for x in edges if _all_alike([failed[0].got, x.got])]
        if any(_follows(exercise, definition, each) is False for each in alike):
            return None
    return Diagnosis(name, lambda attempt: bool(_follows(exercise, definition, attempt)))


def _remedied(trial: Trial, failed: Sequence[Attempt], defaults: bool = False) -> Diagnosis | None:
    """Name the trait of the input without which the failures go away."""
    find = spelled_out_defaults if defaults else plainer_inputs
    for remedy in find(trial.exercise, [attempt.case for attempt in failed]):

        def cured(attempt: Attempt, remedy: Remedy = remedy) -> bool:
            if attempt.right or trial.halted or (attempt.got is None) != (failed[0].got is None):
                return False
            plainer = remedy.apply(attempt.case)
            return trial.exercise.defines(plainer) and trial.attempt([plainer])[0].right

        if (remedy.keeps_values or failed[0].failure) and all(map(cured, failed[:REMEDIES_TRIED])):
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
    exercise: Exercise, failed: Sequence[Attempt], passed: Sequence[Attempt], others: Others
) -> Diagnosis | None:
    def shows_constant(attempt: Attempt) -> bool:
        is_numbers = attempt.got is not None and exercise.has_numbers_for(attempt.case)
        if not is_numbers or len(attempt.got) < 2:
            return any(attempt is each for each in failed)
        varies = len(np.unique(_reference(exercise, attempt))) > 1
        return varies and _all_alike([attempt.got, failed[0].got])

    if len(failed) > 1 and _all_alike([each.got for each in [*failed, *passed]]):
        return Diagnosis("constant", shows_constant)
    if not isinstance(exercise.shape, Numeric):
        return None
    got = np.concatenate([attempt.got.ravel() for attempt in failed])
    references = [_reference(exercise, attempt) for attempt in failed]
    if any(reference is None for reference in references):
        return None
    expected = np.concatenate([reference.ravel() for reference in references])
    if close(got, expected).all() and not close(got, got.astype(np.float32), exact=True).all():
        # Too near for the slips to tell apart: any that changes nothing here would fit.
        return None
    for name, params, test in number_slips(got, expected, exercise.shape.exact):

        def explains(attempt: Attempt, test: Test = test) -> bool:
            if attempt.got is None:
                return False
            reference = _reference(exercise, attempt)
            return reference is None or test(attempt.got, reference)

        if all(map(explains, [*failed, *passed])) and _is_borne_out(others(), explains):
            return Diagnosis(name, explains, params)
    return None


def _omission(trial: Trial, attempts: Sequence[Attempt]) -> Diagnosis | None:
    tests = {name: partial(is_right_without, trial, name) for name in OMISSIONS}
    return next((Diagnosis(x, test) for x, test in tests.items() if all(map(test, attempts))), None)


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
    if reads_another_table(trial.exercise, [*failed, *passed]):
        return Diagnosis("table-from-outside", lambda each: each.failure is None)
    if trait == "index" and _right_by_position(trial, first):
        return Diagnosis("lost-index", lambda each: _right_by_position(trial, each))
    if problem := first.unreadable:
        return Diagnosis(
            problem.finding,
            lambda each: each.unreadable is not None and each.unreadable.finding == problem.finding,
        )
    readable = [attempt for attempt in failed if attempt.got is not None]
    others = cache(partial(_on_other_tables, trial))
    named = trait != "index" and (
        _remedied(trial, readable, defaults=True)
        or _known_mistake(trial, readable, passed, others)
        or _general_slip(trial.exercise, readable, passed, others)
        or _omission(trial, [*readable, *passed])
        or _remedied(trial, readable)
    )
    return named or Diagnosis(_UNNAMED[trait], lambda each: each.got is not None)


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

    small = next(filter(shows, sorted(failed, key=lambda each: each.case.rows)), failed[0])
    smallest = without_idle_columns(trial, trial.shrink(small, shows))
    # Where many results are right, another argument may lead to one by chance.
    by_chance = diagnosis.id == "other-argument" and not trial.exercise.has_numbers_for(small.case)
    is_unnamed = (diagnosis.id == "unexplained" or by_chance) and smallest.got is not None
    if is_unnamed and (symptom := finding_by_symptom(trial, [smallest, small])):
        return [Fault(symptom, cost)]
    status: Status = "wrong"
    if smallest.failure:
        smallest = without_unread_columns(trial, smallest)
        status = "timeout" if diagnosis.id in TIMEOUTS else "crashed"
    kind: Kind = "correctness" if trait == "plain" else "robustness"
    params = smallest.unreadable.params if smallest.unreadable else diagnosis.params
    if trait == "index" and status != "timeout" and diagnosis.id not in _SAY_WHAT_THE_INDEX_DID:
        repeats = all(_repeats_labels(each.case) for each in failed)
        params = params | {"more": "index.repeated" if repeats else "index.shuffled"}
    proof = index_evidence if diagnosis.id == "lost-index" else evidence_of
    finding = Finding(diagnosis.id, kind, params, proof(trial.exercise, smallest))
    return [Fault(finding, cost, status)]
