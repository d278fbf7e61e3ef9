"""`no_leak`: the auditor as one of an exercise's checks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from featurekit.auditor.features import Features, Refused, distinct_names, numbers_in
from featurekit.auditor.laws import examine
from featurekit.auditor.report import LEAKS, UNCHECKED, AuditFinding, unchecked
from featurekit.auditor.sampling import clock_for, probed_rows
from featurekit.auditor.subject import Built, Subject
from featurekit.engine.cases import Case, has_rows
from featurekit.engine.evidence import listed
from featurekit.engine.marks import Cost, Fault, leak
from featurekit.engine.plain import Plain
from featurekit.engine.results import Finding, Note
from featurekit.engine.shapes import Unreadable, aligned
from featurekit.engine.trial import Trial

LABELLED_ROWS, TRAIN_ROWS, TEST_ROWS = 440, 200, 60
"""Few, since nested loops are slow and not wrong."""


def _features(value: Plain, rows: pd.DataFrame) -> Features:
    if value.form not in ("sequence", "series", "table", "matrix") or not value.columns:
        raise Unreadable("not-a-column", type=value.type_name)
    texts: dict[float, str] = {}
    columns = aligned(value, pd.RangeIndex(len(rows)))
    numbers = [
        x.numbers if x.numbers is not None else numbers_in(pd.Series(x.texts), texts)
        for x in columns
    ]
    names = distinct_names(x.name or "result" for x in columns)
    return Features(dict(zip(names, numbers)), len(rows), texts)


@cache
def _rows_of(case: Case, target: str) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The training rows, a sample of them, and the test rows. Series make one table together."""
    frames = [x for x in case.arguments.values() if isinstance(x, pd.DataFrame)]
    series = {name: x for name, x in case.arguments.items() if isinstance(x, pd.Series)}
    if len(frames) > 2 or bool(frames) == bool(series):
        raise ValueError("no_leak needs arguments that are one or two DataFrames, or else Series")
    train = frames[0] if frames else pd.DataFrame(series)
    if target not in train:
        raise ValueError(f"no_leak found no {target!r} among {list(train)}")
    test = frames[1].head(TEST_ROWS) if len(frames) > 1 else train.head(0)
    sample = probed_rows(train, target, np.random.default_rng(0), LABELLED_ROWS)
    return train, sample, test.drop(columns=target, errors="ignore")


@dataclass(frozen=True)
class NoLeak:
    target: str
    forbidden: Sequence[str]
    time: str | None
    case: Callable[[], Case] | None

    def _subject(self, trial: Trial) -> Subject:
        exercise = trial.exercise
        case = self.case() if self.case else max(exercise.tables.ordinary, key=lambda x: x.rows)
        names = [name for name, value in case.arguments.items() if has_rows(value)]
        as_frames = isinstance(case[names[0]], pd.DataFrame)

        def build(train: pd.DataFrame, test: pd.DataFrame) -> Built:
            train, test = train.reset_index(drop=True), test.reset_index(drop=True)
            given = dict(zip(names, (train, test))) if as_frames else dict(train.items())
            outcome = trial.observe(case.but(**given))
            if outcome is None or outcome.value is None:
                raise Refused(outcome.failure.error if outcome and outcome.failure else "")
            try:
                if outcome.value.form == "tables":
                    parts = zip(outcome.value.parts, (train, test))
                    return Built(*(_features(*each) for each in parts))
                if len(test):
                    return Built(Features({}, len(train)), _features(outcome.value, test))
                return Built(_features(outcome.value, train), Features({}, 0))
            except (Unreadable, TypeError) as problem:
                raise Refused(getattr(problem, "finding", "not-a-pair")) from problem

        whole, sample, test = _rows_of(case, self.target)
        return Subject(
            build,
            whole.head(TRAIN_ROWS) if len(test) else sample,
            test,
            self.target,
            self.forbidden,
            None if self.time is None else clock_for(sample, self.time),
            self.time,
            labelled=sample,
            larger_tables=lambda: [whole],
            shown=[x for x in exercise.reads if x not in (self.target, self.time, *self.forbidden)][
                :2
            ],
        )

    def __call__(self, trial: Trial) -> list[Fault]:
        # Code that gives nothing for an ordinary table has already lost its points.
        if not trial.results(trial.exercise.tables.ordinary[:1]):
            return []
        subject = self._subject(trial)
        try:
            found = examine(subject, subject.build(subject.train, subject.test), seed=0)
        except Refused as refusal:
            found = [unchecked("first-call", refusal)]
        if slight := [x.column for x in found if x.id not in (*LEAKS, UNCHECKED)]:
            trial.notes.append(Note("slight-dependence", {"columns": listed(slight)}))
        leaks = [_leak(own) for id in LEAKS if (own := [x for x in found if x.id == id])]
        doubts = [] if trial.halted else [x for x in found if x.id == UNCHECKED]
        return leaks + [_doubt(trial, each) for each in doubts]


def _leak(findings: list[AuditFinding]) -> Fault:
    first = findings[0]
    params = {**first.params, "more": f"audit.change.{first.change}"}
    return leak(first.id, first.evidence, columns=listed(x.column for x in findings), **params)


def _doubt(trial: Trial, doubt: AuditFinding) -> Fault:
    if doubt.change == "reordered":
        return Fault(Finding("rows-reordered", "correctness"), Cost.ALL_BUT_A_QUARTER)
    if doubt.change == "unsteady":
        params = {"columns": doubt.params["reason"]}
        return Fault(Finding("not-repeatable", "correctness", params), Cost.HALF)
    trial.notes.append(Note("audit-inconclusive", {"name": trial.exercise.name}, needs_a_look=True))
    params = {**doubt.params, "more": f"audit.unchecked.{doubt.change}"}
    return Fault(Finding(UNCHECKED, "robustness", params), Cost.HALF)


def no_leak(
    target: str,
    forbidden: Sequence[str] = (),
    time: str | None = None,
    case: Callable[[], Case] | None = None,
) -> NoLeak:
    """A probe that audits the student's function, on `case` or the largest ordinary table."""
    return NoLeak(target, [forbidden] if isinstance(forbidden, str) else forbidden, time, case)
