"""Where each student in a marks folder stands: the result, overrides, lateness and flags."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from featurekit.courses import Course
from featurekit.engine.results import Note, Result
from featurekit.grading.overrides import Overrides, row_key, work_behind
from featurekit.grading.record import Handin, Record, result_document
from featurekit.reports.gradebook import LATE, Row, points
from featurekit.reports.result_json import from_document
from featurekit.settings import LatePolicy

_OTHER_ASSIGNMENT = "No mark for this assignment is stored. Give this student's work again."


def result_in(folder: Path, course: Course) -> Result | None:
    """None, too, if it is for other exercises or weights."""
    if not (document := result_document(folder)):
        return None
    result = from_document(document)
    weights = {name: x.max_score for name, x in result.exercises.items()}
    return result if weights == {name: x.points for name, x in course.exercises.items()} else None


def tie_to_work(record: Record, overrides: Overrides, handins: Mapping[str, Handin]) -> None:
    """A new row is about the work that the instructor has seen: the one marked so far."""
    for handin in (x for x in handins.values() if x.digest):
        for each in overrides.get(handin.student, {}).values():
            record.overrides.setdefault(row_key(handin.student, each), work_behind(each, handin))


def _with_lateness(row: Row, days: int | None, policy: LatePolicy, full: int) -> Row:
    if set_by_hand := row.overrides.get(LATE):
        return replace(row, days_late=days or 0, penalty=set_by_hand.score)
    if policy == LatePolicy():
        return row
    if days is None:
        unknown = [Note("lateness-unknown", needs_a_look=True)] if policy.penalty else []
        return replace(row, notes=[*row.notes, *unknown])
    return replace(
        row, days_late=days, penalty=points(min(100, policy.penalty * days) * full / 100)
    )


def standings(
    out: Path,
    course: Course,
    record: Record,
    handins: Mapping[str, Handin],
    overrides: Overrides,
    notes: Mapping[str, Sequence[Note]],
) -> list[Row]:
    """`notes`, by student, are for the instructor alone."""
    rows = []
    for folder, handin in handins.items():
        student, own = handin.student, overrides.get(handin.student, {})
        if result := result_in(out / folder, course):
            row = Row.of(result, folder)
        else:
            row = Row(student, folder, fault=handin.fault or _OTHER_ASSIGNMENT)
        outdated = [
            Note("override-outdated", {"line": str(x.line), "name": x.exercise}, needs_a_look=True)
            for x in own.values()
            if record.overrides.get(row_key(student, x)) not in (None, work_behind(x, handin))
        ]
        row = replace(
            row,
            marks={
                name: replace(mark, score=own[name].score) if name in own else mark
                for name, mark in row.marks.items()
            },
            notes=[*row.notes, *notes.get(student, ()), *outdated],
            overrides=own,
            doubt=handin.sender.doubt if handin.sender else "",
        )
        rows.append(_with_lateness(row, handin.days_late, record.late, course.points))
    return rows
