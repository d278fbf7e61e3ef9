"""The capstone under the leak auditor."""

from functools import cache

import numpy as np
import pandas as pd

from featurekit.auditor import features
from featurekit.auditor.laws import examine
from featurekit.auditor.report import LEAKS, UNCHECKED, AuditFinding, unchecked
from featurekit.auditor.sampling import probed_rows
from featurekit.auditor.subject import Built, Subject
from featurekit.checking.marks import Cost, Fault, leak
from featurekit.checking.results import Finding, Note
from featurekit.checking.trial import Trial
from featurekit.course import capstone_tables as tables
from featurekit.course.capstone_probes import listed
from featurekit.course.listings import lecture

LABELLED_ROWS = 440
"""Fewer than a board's, since nested loops are slow and not wrong."""


@cache
def _training_rows() -> tuple[pd.DataFrame, pd.DataFrame]:
    """A sample and the whole, under the row numbers of the lecture's board."""
    whole = lecture().query("split == 'train'").drop(columns="split")
    return probed_rows(whole, "is_fraud", np.random.default_rng(0), LABELLED_ROWS), whole


def _subject(trial: Trial) -> Subject:
    def build(train: pd.DataFrame, test: pd.DataFrame) -> Built:
        attempts = trial.run([tables.pair(train, test)])
        if not attempts or (got := attempts[0].got) is None:
            failure, problem = attempts and attempts[0].failure, attempts and attempts[0].unreadable
            raise features.Refused(failure.error if failure else problem and problem.finding)
        parts = (got.train, train), (got.test, test)
        return Built(*(features.Features(dict(columns), len(rows)) for columns, rows in parts))

    sample, whole = _training_rows()
    return Subject(
        build,
        whole.head(200),
        lecture().query("split == 'test'").drop(columns=["split", "is_fraud"]).head(60),
        "is_fraud",
        ["complaints"],
        labelled=sample,
        larger_tables=lambda: [whole],
        shown=["model", "seller"],
    )


def _fault(findings: list[AuditFinding]) -> Fault:
    first = findings[0]
    params = {**first.params, "more": f"audit.change.{first.change}"}
    return leak(first.id, first.evidence, columns=listed(x.column for x in findings), **params)


def leaks(trial: Trial) -> list[Fault]:
    # Code that gives nothing for the statement's own tables has already lost its points.
    if not trial.results([tables.new_sellers()]):
        return []
    subject = _subject(trial)
    try:
        found = examine(subject, subject.build(subject.train, subject.test), seed=0)
    except features.Refused as refusal:
        found = [unchecked("first-call", refusal)]
    by_id = {id: [x for x in found if x.id == id] for id in dict.fromkeys(x.id for x in found)}
    faults = [_fault(by_id[id]) for id in LEAKS if id in by_id]
    if slight := [x.column for x in found if x.id not in (*LEAKS, UNCHECKED)]:
        trial.notes.append(Note("slight-dependence", {"columns": listed(slight)}))
    for each in by_id.get(UNCHECKED, []) if not trial.halted else []:
        if each.change == "reordered":
            faults.append(Fault(Finding("rows-reordered", "correctness"), Cost.ALL_BUT_A_QUARTER))
        elif each.change != "unsteady":
            params = {**each.params, "more": f"audit.unchecked.{each.change}"}
            faults.append(Fault(Finding(UNCHECKED, "robustness", params), Cost.HALF))
            trial.notes.append(Note("audit-inconclusive", needs_a_look=True))
    return faults
