"""Mark one exercise: run its tables from the plainest to the oddest, then its probes."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from featurekit.checking.calls import Student
from featurekit.checking.cases import Case, with_odd_indexes
from featurekit.checking.diagnosis import fault_among
from featurekit.checking.drawing import draw
from featurekit.checking.evidence import evidence_of
from featurekit.checking.exercise import Exercise, Figure, Tables
from featurekit.checking.marks import Cost, Fault, score
from featurekit.checking.results import (
    TIMEOUTS,
    Evidence,
    ExerciseResult,
    Failure,
    Finding,
    GraderFault,
    Measurement,
    Status,
)
from featurekit.checking.shapes import close, reference_for
from featurekit.checking.trial import Trial

NOT_ATTEMPTED = (
    "todo",
    "still-raises",
    "stub-comes-last",
    "function-missing",
    "file-missing",
    "ambiguous-file",
    "refused",
    "over-budget",
)
DRAWS_WITH_MISSING = 5
_VAGUE = ("unseen-wrong", "other-argument", "slightly-off", "clipped")


def mark_exercise(exercise: Exercise, student: Student, seed: int = 0) -> ExerciseResult:
    try:
        # Arithmetic on a student's NaN and infinity is expected, and not worth a warning.
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return _mark(exercise, student, seed)
    except GraderFault:
        raise
    except Exception as error:
        # The student's errors arrive as outcomes, so this one is ours.
        raise GraderFault(f"marking {exercise.name} failed: {error!r}") from error


def _mark(exercise: Exercise, student: Student, seed: int) -> ExerciseResult:
    lookup = student.find(exercise.callee)
    trial = Trial(exercise, student, seed)
    if failure := lookup.failure or _unwritten(trial):
        faults = [_cannot_start(failure)]
    else:
        faults = _faults(trial) + _measure(trial)
    statuses = [fault.status for fault in faults]
    status: Status = "timeout" if "timeout" in statuses else next(iter(statuses), "passed")
    findings: dict[str, Finding] = {}
    for fault in faults:
        findings.setdefault(fault.finding.id, replace(fault.finding, exercise=exercise.name))
    return ExerciseResult(
        exercise.name,
        exercise.file,
        status,
        score(exercise.points, faults),
        exercise.points,
        list(findings.values()),
        trial.measurements,
        lookup.place,
        trial.notes,
    )


def _unwritten(trial: Trial) -> Failure | None:
    failure = trial.run(trial.exercise.tables().ordinary[:1])[0].failure
    if not failure or failure.cause != "unfinished":
        return None
    # A stub was recognised when it was looked up; this one has some work in it.
    return Failure("still-raises", traceback=failure.traceback)


def _cannot_start(failure: Failure) -> Fault:
    status: Status = "todo" if failure.cause in NOT_ATTEMPTED else "crashed"
    if failure.cause in TIMEOUTS:
        status = "timeout"
    evidence = Evidence(traceback=failure.traceback, error=failure.error)
    finding = Finding(failure.cause, "correctness", failure.params, evidence)
    return Fault(finding, Cost.EVERYTHING, status)


@cache
def _odd_index_cases(exercise: Exercise) -> list[Case]:
    tables = exercise.tables()
    plain = tables.ordinary[:1] if tables.reindexed is None else tables.reindexed
    return [odd for case in plain for odd in with_odd_indexes(case, exercise.blocks)]


def _missing_cases(tables: Tables, seed: int) -> list[Case]:
    drawn = draw(tables.drawn_missing, DRAWS_WITH_MISSING, seed)
    return [*tables.missing, *(case for case in drawn if case.has_missing)]


def _faults(trial: Trial) -> list[Fault]:
    exercise, tables = trial.exercise, trial.exercise.tables()
    if not all(attempt.right for attempt in trial.run(tables.ordinary)):
        # The simple tables only tell a near miss from a far one.
        ordinary = trial.run([*tables.ordinary, *tables.simple])
        near_miss = bool(tables.simple) and all(_nearly(trial, case) for case in tables.simple)
        cost = Cost.ALL_BUT_A_QUARTER if near_miss else Cost.EVERYTHING
        values = fault_among(trial, ordinary, cost)
    else:
        drawn = draw(tables.drawn, tables.draws, trial.seed)
        values = fault_among(trial, trial.run([*tables.edges, *drawn]), Cost.HALF)
    fragile = [] if values else _fragile(trial, tables)
    small_leak, reported = _small_leak(trial), trial.halted
    probed = [fault for probe in exercise.probes for fault in probe(trial)]
    if any(fault.finding.kind == "leakage" for fault in probed):
        small_leak = []
    faults = [*_named_by(probed, values), *fragile, *small_leak, *_changed(trial)]
    if trial.halted:
        # Checks that never ran are not passed.
        faults = [replace(x, cost=Cost.HALF) if x.cost is Cost.FRAGILE else x for x in faults]
        if not reported:
            faults += fault_among(trial, [trial.halted], Cost.ALL_BUT_A_QUARTER)
    return faults


def _nearly(trial: Trial, case: Case) -> bool:
    attempt = trial.attempts.get(case)
    if attempt is None or attempt.got is None:
        return False
    expected = trial.exercise.expected(case)
    return attempt.small_leak or trial.exercise.shape.nearly(attempt.got, expected)


def _named_by(probed: list[Fault], values: list[Fault]) -> list[Fault]:
    """What a probe found names a wrong result that had no better name, and takes its table."""
    if not probed or not values:
        return [*values, *probed]
    name, wrong = probed[0].finding, values[0]
    is_leak = name.kind == "leakage" and probed[0].cost is not Cost.ONE_POINT
    if wrong.finding.id != "unexplained" and not (is_leak and wrong.finding.id in _VAGUE):
        return [*probed, wrong] if is_leak and wrong.status == "wrong" else [wrong, *probed]
    evidence = name.evidence if name.evidence.grids else wrong.finding.evidence
    return [replace(wrong, finding=replace(name, evidence=evidence)), *probed]


def _fragile(trial: Trial, tables: Tables) -> list[Fault]:
    missing = trial.run(_missing_cases(tables, trial.seed))
    faults = fault_among(trial, missing, Cost.FRAGILE, "missing")
    odd = _odd_index_cases(trial.exercise)
    if tables.missing and not faults:
        # Dropping missing rows by label goes wrong only when both oddities meet.
        odd = [*odd, *_odd_and_missing(trial.exercise)]
    attempts = trial.run(odd)
    trial.reindexed = odd if all(attempt.right for attempt in attempts) else []
    return faults + fault_among(trial, attempts, Cost.FRAGILE, "index")


@cache
def _odd_and_missing(exercise: Exercise) -> Sequence[Case]:
    return with_odd_indexes(exercise.tables().missing[0], exercise.blocks)[::2]


def _small_leak(trial: Trial) -> list[Fault]:
    leaking = [attempt for attempt in trial.attempts.values() if attempt.small_leak]
    if not leaking or not trial.exercise.small_leak:
        return []
    smallest = min(leaking, key=lambda attempt: attempt.case.rows)
    evidence = evidence_of(trial.exercise, trial.shrink(smallest, lambda each: each.small_leak))
    return [Fault(Finding(trial.exercise.small_leak[0], "leakage", {}, evidence), Cost.ONE_POINT)]


def _changed(trial: Trial) -> list[Fault]:
    for attempt in trial.attempts.values():
        if attempt.outcome.changed:
            params = {"argument": attempt.outcome.changed[0]}
            evidence = evidence_of(trial.exercise, attempt, compare=False)
            return [
                Fault(Finding("changed-argument", "robustness", params, evidence), Cost.FRAGILE)
            ]
    return []


def _reading(exercise: Exercise, figure: Figure, got: Any) -> float:
    reference = reference_for(got, exercise.expected(figure.case))
    if not isinstance(reference, np.ndarray):
        return figure.measure(got)
    # Noise within the tolerance would break ties, and move AUC and mutual information.
    agrees = close(got, reference)
    if not agrees.all():
        return figure.measure(np.where(agrees, reference, got))
    key = (figure, reference.tobytes())
    if key not in figure.case.memo:
        figure.case.memo[key] = figure.measure(reference)
    return float(figure.case.memo[key])


def _measure(trial: Trial) -> list[Fault]:
    faults = []
    for figure in trial.exercise.tables().figures:
        attempt = trial.attempts.get(figure.case)
        if attempt is None or attempt.got is None:
            continue
        if isinstance(attempt.got, np.ndarray) and not (abs(attempt.got) < 1e100).all():
            continue
        yours = _reading(trial.exercise, figure, attempt.got)
        trial.measurements.append(Measurement(figure.ruler, figure.subject, yours, figure.expected))
        if abs(yours - figure.expected) > figure.tolerance:
            params = {
                "ruler": f"{figure.ruler} ({figure.subject})" if figure.subject else figure.ruler,
                "yours": f"{yours:.3f}",
                "expected": f"{figure.expected:.3f}",
            }
            faults.append(Fault(Finding("figure-missed", "metric", params), Cost.HALF))
    return faults[:1]
