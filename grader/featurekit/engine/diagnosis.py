"""Say what went wrong in a set of attempts, and find the smallest table that proves it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from featurekit.engine.cases import Case, has_rows
from featurekit.engine.evidence import evidence_of, index_evidence
from featurekit.engine.marks import Cost, Fault
from featurekit.engine.naming import Diagnosis, name_for
from featurekit.engine.narrowing import without_idle_columns, without_unread_columns
from featurekit.engine.omissions import reads_another_table
from featurekit.engine.remedies import Remedy, plainer_inputs, spelled_out_defaults
from featurekit.engine.results import TIMEOUTS, Finding, Kind, Status
from featurekit.engine.slips import crash_name
from featurekit.engine.symptoms import finding_by_symptom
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
    named = trait != "index" and (
        _remedied(trial, readable, defaults=True)
        or name_for(trial, readable, passed)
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
        return not attempt.right and bool(diagnosis.explains(attempt)) and typical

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
