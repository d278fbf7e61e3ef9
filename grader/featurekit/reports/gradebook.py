"""A class's marks: one row per student, and `grades.csv`."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from featurekit.engine.results import OUTSIDE_CAUSES, TIMEOUTS, Note, Result, Status
from featurekit.sheets import to_csv
from featurekit.text import Lang, say, say_if_any

TOTAL, LATE = "total", "late"
"""What an override may name besides an exercise: the earned mark, and the late penalty."""
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")
_STOPPED = (*TIMEOUTS, "out-of-memory", "died", "uses-the-grader")
_UNREAD_NOTES = {
    *OUTSIDE_CAUSES,
    "ambiguous-file",
    "broken-notebook",
    "broken-zip",
    "no-work",
    "not-a-zip",
    "not-utf8",
    "path-escapes",
    "too-deep",
    "too-large",
    "too-long",
    "too-much",
    "too-much-space",
    "too-much-time",
    "unreadable",
}
_UNREAD_FINDINGS = {"ambiguous-file", "refused"}
_ABSENT_FINDINGS = {"file-missing", "function-missing", "misspelt", "indented"}


def points(number: float | Decimal) -> float:
    """To two decimals, and written without any if it is whole."""
    rounded = round(float(number), 2)
    return int(rounded) if rounded.is_integer() else rounded


@dataclass(frozen=True, slots=True)
class Mark:
    status: Status
    score: float
    findings: tuple[str, ...]
    """Their ids, the main one first."""


@dataclass(frozen=True)
class Override:
    line: int
    student: str
    exercise: str
    score: float
    comment: str


@dataclass(frozen=True)
class Flag:
    id: str
    reason: str
    advice: str


@dataclass(frozen=True)
class Row:
    """All that is kept of a student's result in memory, so that a large class stays small."""

    student: str
    folder: str
    """Under the output folder; holds `result.json` and `feedback.html`."""
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    fault: str = ""
    """Why the grader gave no mark; then `marks` is empty."""
    overrides: dict[str, Override] = field(default_factory=dict)
    """By exercise. Those of exercises are already in `marks`."""
    doubt: str = ""
    """Why the files from the LMS may not be the ones that the student meant."""
    days_late: int = 0
    penalty: float = 0

    @classmethod
    def of(cls, result: Result, folder: str) -> "Row":
        marks = {
            name: Mark(each.status, each.score, tuple(finding.id for finding in each.findings))
            for name, each in result.exercises.items()
        }
        return cls(result.student, folder, marks, result.notes)

    @property
    def earned(self) -> float | None:
        if TOTAL in self.overrides:
            return self.overrides[TOTAL].score
        return None if self.fault else points(sum(mark.score for mark in self.marks.values()))

    @property
    def score(self) -> float | None:
        return None if self.earned is None else points(max(0, self.earned - self.penalty))

    def why_unread(self, full: int) -> str:
        """Why points may have been lost to how the work was handed in or run, not to the work."""
        if self.fault or TOTAL in self.overrides or self.earned == full:
            return ""
        findings = [set(mark.findings) for mark in self.marks.values()]
        if unread := [note.say("en") for note in self.notes if note.id in _UNREAD_NOTES]:
            return " ".join(unread).removesuffix(".")
        if any(each & _UNREAD_FINDINGS for each in findings):
            return "some of the work was not read"
        if all(each & _ABSENT_FINDINGS for each in findings):
            return "no exercise was recognised"
        return self.doubt

    def has_mark(self, full: int) -> bool:
        """A 0 for work that could not be read is no mark."""
        return self.earned is not None and bool(self.earned or not self.why_unread(full))

    def why_held_back(self, full: int) -> str:
        if self.score is None:
            return "the grader failed"
        undecided = {"override-outdated", "lateness-unknown"}
        if TOTAL not in self.overrides:
            undecided.add("copied-from-kit")
        reasons = [note.say("en").removesuffix(".") for note in self.notes if note.id in undecided]
        return "; ".join(filter(None, [self.why_unread(full), *reasons]))

    def flags(self, lang: Lang, full: int) -> list[Flag]:
        def flag(id: str, reason: str, kind: str) -> Flag:
            advice = say_if_any(f"advice.{id}", lang) or say(f"advice.{kind}", lang)
            return Flag(id, reason, advice)

        flags = [flag("no-mark", self.fault, "no-mark")] if self.fault else []
        for note in (x for x in self.notes if x.needs_a_look):
            kind = "unread" if note.id in _UNREAD_NOTES else "other"
            flags.append(flag(note.id, note.say(lang), kind))
        for name, mark in self.marks.items():
            flags += [flag(x, f"{name}: {x}", "stopped") for x in mark.findings if x in _STOPPED]
        if self.why_unread(full) and _UNREAD_NOTES.isdisjoint(x.id for x in flags):
            flags.append(flag("unread", self.doubt or say("class.unread", lang), "unread"))
        return flags


def first_few(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + ", …" * (len(names) > most)


def as_spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(_STARTS_A_FORMULA) else text


def _flags_cell(row: Row, full: int, lang: Lang) -> str:
    states = {
        "held-back": row.why_held_back(full),
        "override": row.overrides,
        "late": row.days_late,
    }
    ids = [*(x for x, holds in states.items() if holds), *(x.id for x in row.flags(lang, full))]
    return " ".join(dict.fromkeys(ids))


def _score_cell(row: Row, exercise: str, full: int) -> float | None:
    if not (mark := row.marks.get(exercise)):
        return None
    unseen = _UNREAD_FINDINGS | (_ABSENT_FINDINGS if row.why_unread(full) else set())
    was_read = row.has_mark(full) and unseen.isdisjoint(mark.findings)
    return mark.score if was_read or exercise in row.overrides else None


def grades_csv(rows: Sequence[Row], exercises: Sequence[str], full: int, lang: Lang) -> str:
    apart = ["earned", "late_penalty"] if any(row.penalty for row in rows) else []
    page = io.StringIO()
    # Every name is quoted: where Excel splits on ";", an unquoted one could start a new cell.
    writer = csv.writer(page, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        total, earned = (row.score, row.earned) if row.has_mark(full) else (None, None)
        scores = [_score_cell(row, name, full) for name in exercises]
        scores += [earned, row.penalty] if apart else []
        writer.writerow(
            [as_spreadsheet_text(row.student), total, *scores, _flags_cell(row, full, lang)]
        )
    return to_csv([["student", "total", *exercises, *apart, "flags"]]) + page.getvalue()
