"""Mark one exercise: run its tables from the plainest to the oddest, then its probes."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from featurekit.engine.calls import Student
from featurekit.engine.cases import AROUND_MISSING, Case, has_rows, with_odd_indexes
from featurekit.engine.changes import described
from featurekit.engine.diagnosis import fault_among
from featurekit.engine.drawing import draw
from featurekit.engine.evidence import call_text, evidence_of, snippet
from featurekit.engine.exercise import Exercise
from featurekit.engine.marks import Cost, Fault, score
from featurekit.engine.results import (
    NOT_ATTEMPTED,
    TIMEOUTS,
    Evidence,
    ExerciseResult,
    Failure,
    Finding,
    GraderFault,
    Measurement,
    Status,
)
from featurekit.engine.shapes import close, reference_for
from featurekit.engine.slips import MADE_OF_THE_RIGHT_RESULT
from featurekit.engine.symptoms import is_unnamed
from featurekit.engine.tables import Figure, Tables
from featurekit.engine.trial import Trial
from featurekit.engine.values import Values

DRAWS_WITH_MISSING = 5
_VAGUE = ("other-argument", "integer-input", "slightly-off", "clipped")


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
    failure = trial.run(trial.exercise.tables.ordinary[:1])[0].failure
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
    tables = exercise.tables
    plain = tables.ordinary[:1] if tables.reindexed is None else tables.reindexed
    return [odd for case in plain if case.rows for odd in with_odd_indexes(case, exercise.blocks)]


def _missing_cases(tables: Tables, seed: int) -> list[Case]:
    drawn = draw(tables.drawn_missing, DRAWS_WITH_MISSING, seed)
    return [*tables.missing, *(case for case in drawn if case.has_missing)]


def value_faults(trial: Trial) -> list[Fault]:
    """The first kind of table that fails: ordinary, then edges and drawn, then the fragile ones."""
    tables = trial.exercise.tables
    if all(attempt.right for attempt in trial.run(tables.ordinary)):
        drawn = draw(tables.drawn, tables.draws, trial.seed)
        faults = fault_among(trial, trial.run([*tables.edges, *drawn]), Cost.HALF)
        return faults or _fragile(trial, tables)
    # The simple tables only tell a near miss from a far one.
    ordinary = trial.run([*tables.ordinary, *tables.simple])
    near_miss = bool(tables.simple) and all(_nearly(trial, case) for case in tables.simple)
    return fault_among(trial, ordinary, Cost.ALL_BUT_A_QUARTER if near_miss else Cost.EVERYTHING)


def _faults(trial: Trial) -> list[Fault]:
    values, minor_leak, reported = value_faults(trial), _minor_leak(trial), trial.halted
    probed = _without_false_leaks(trial.exercise, _probed(trial, values), values)
    if any(fault.finding.kind == "leakage" for fault in probed):
        minor_leak = []
    faults = [*_in_order_of_use(trial.exercise, probed, values), *minor_leak, *_changed(trial)]
    return _after_a_halt(trial, faults, is_reported=bool(reported)) if trial.halted else faults


def _probed(trial: Trial, values: list[Fault]) -> list[Fault]:
    """A probe that finds nothing because the code fails on its tables has not been passed."""
    earlier = len(trial.attempts)
    faults = [fault for probe in trial.exercise.probes for fault in probe(trial)]
    if faults or trial.halted or any(x.cost is not Cost.FRAGILE for x in values):
        return faults
    failed = [x for x in [*trial.attempts.values()][earlier:] if x.got is None]
    # Tables made from a fragile one fail for the reason that has already been given.
    return fault_among(trial, [x for x in failed if not (values and x.case.has_missing)], Cost.HALF)


def _without_false_leaks(
    exercise: Exercise, probed: list[Fault], values: list[Fault]
) -> list[Fault]:
    """A result that is the right one truncated, or scaled, knows nothing that the right one does
    not. That clears it only if the ordinary tables show it, and never lifts a mark."""
    if not values or values[0].finding.id not in MADE_OF_THE_RIGHT_RESULT:
        return probed
    rest = [fault for fault in probed if fault.finding.kind != "leakage"]
    same_mark = score(exercise.points, rest + values) == score(exercise.points, probed + values)
    everywhere = values[0].cost in (Cost.EVERYTHING, Cost.ALL_BUT_A_QUARTER)
    return rest if everywhere and same_mark else probed


def _after_a_halt(trial: Trial, faults: list[Fault], is_reported: bool) -> list[Fault]:
    """Checks that never ran are not passed."""
    faults = [replace(x, cost=Cost.HALF) if x.cost is Cost.FRAGILE else x for x in faults]
    unreported = [trial.halted] if trial.halted and not is_reported else []
    return faults + fault_among(trial, unreported, Cost.ALL_BUT_A_QUARTER)


def _nearly(trial: Trial, case: Case) -> bool:
    attempt = trial.attempts.get(case)
    if attempt is None or attempt.got is None:
        return False
    expected = trial.exercise.expected(case)
    return attempt.minor_leak or trial.exercise.shape.nearly(attempt.got, expected)


def _renamed(wrong: Fault, by: Finding) -> Fault:
    """The probe's name, on the wrong result's table unless the probe has one of its own."""
    evidence = by.evidence if by.evidence.grids else wrong.finding.evidence
    return replace(wrong, finding=replace(by, evidence=evidence))


def _in_order_of_use(exercise: Exercise, probed: list[Fault], values: list[Fault]) -> list[Fault]:
    """What a probe found comes first if it is a leak, and names a result with no better name."""
    if not probed or not values or values[0].cost is Cost.FRAGILE:
        return [*probed, *values]
    found, wrong = probed[0], values[0]
    is_leak = found.finding.kind == "leakage" and found.cost is not Cost.ONE_POINT
    gives_way = is_unnamed(wrong.finding) or wrong.finding.id in exercise.symptoms
    is_vague = wrong.finding.id in (*_VAGUE, *exercise.vague)
    if gives_way or (is_vague and (is_leak or wrong.status == "crashed")):
        return [_renamed(wrong, found.finding), *probed]
    return [*probed, wrong] if is_leak and wrong.status == "wrong" else [wrong, *probed]


def _fragile(trial: Trial, tables: Tables) -> list[Fault]:
    missing = trial.run(_missing_cases(tables, trial.seed))
    faults = fault_among(trial, missing, Cost.FRAGILE, "missing")
    if type(trial.exercise.shape) is Values:
        # Such a result may be made of index labels, and then an odd index rightly changes it.
        return faults
    odd = _odd_index_cases(trial.exercise)
    if tables.missing and not faults:
        # Dropping missing rows by label goes wrong only when both oddities meet.
        odd = [*odd, *_odd_and_missing(trial.exercise)]
    attempts = trial.run(odd)
    trial.reindexed = odd if all(attempt.right for attempt in attempts) else []
    return faults + fault_among(trial, attempts, Cost.FRAGILE, "index")


@cache
def _odd_and_missing(exercise: Exercise) -> Sequence[Case]:
    return with_odd_indexes(exercise.tables.missing[0], exercise.blocks, AROUND_MISSING)


def _minor_leak(trial: Trial) -> list[Fault]:
    leaking = [attempt for attempt in trial.attempts.values() if attempt.minor_leak]
    if not leaking or not trial.exercise.minor_leak:
        return []
    smallest = min(leaking, key=lambda attempt: attempt.case.rows)
    evidence = evidence_of(trial.exercise, trial.shrink(smallest, lambda each: each.minor_leak))
    return [Fault(Finding(trial.exercise.minor_leak[0], "leakage", {}, evidence), Cost.ONE_POINT)]


def _changed(trial: Trial) -> list[Fault]:
    for attempt in trial.attempts.values():
        exercise, case, changed = trial.exercise, attempt.case, attempt.outcome.changed
        for name in (x for x in changed if has_rows(case.arguments.get(x))):
            params, grids = described(changed[name], name, case[name])
            evidence = Evidence(call_text(exercise, case), grids, snippet=snippet(exercise, case))
            finding = Finding("changed-argument", "robustness", params, evidence)
            return [Fault(finding, Cost.FRAGILE)]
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
    for figure in trial.exercise.tables.figures:
        attempt = trial.attempts.get(figure.case)
        if attempt is None or attempt.got is None:
            continue
        if isinstance(attempt.got, np.ndarray) and not (abs(attempt.got) < 1e100).all():
            continue
        yours = _reading(trial.exercise, figure, attempt.got)
        trial.measurements.append(
            Measurement(figure.metric, figure.subject, yours, figure.expected)
        )
        if abs(yours - figure.expected) > figure.tolerance:
            params = {
                "ruler": f"{figure.metric} ({figure.subject})" if figure.subject else figure.metric,
                "yours": f"{yours:.3f}",
                "expected": f"{figure.expected:.3f}",
            }
            faults.append(Fault(Finding("figure-missed", "metric", params), Cost.HALF))
    return faults[:1]
