"""A class's marks: one row per student, and `grades.csv`."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, field

from featurekit.engine.results import TIMEOUTS, Note, Result, Status
from featurekit.text import Lang

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


@dataclass(frozen=True, slots=True)
class Mark:
    status: Status
    score: int
    findings: tuple[str, ...]
    """Their ids, the main one first."""


@dataclass(frozen=True)
class Row:
    """All that is kept of a student in memory, so that a large class stays small."""

    student: str
    folder: str
    """Under the output folder; holds `result.json` and `feedback.html`."""
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    fault: str = ""
    """Why the grader gave no mark; then `marks` is empty and `score` is None."""

    @classmethod
    def of(cls, result: Result, folder: str) -> "Row":
        marks = {
            name: Mark(each.status, each.score, tuple(finding.id for finding in each.findings))
            for name, each in result.exercises.items()
        }
        return cls(result.student, folder, marks, result.notes)

    @property
    def score(self) -> int | None:
        return None if self.fault else sum(mark.score for mark in self.marks.values())

    def reasons_to_look(self, lang: Lang) -> list[str]:
        stopped = (*TIMEOUTS, "out-of-memory", "died", "uses-the-grader")
        return [
            *([self.fault] if self.fault else []),
            *(note.say(lang) for note in self.notes if note.needs_a_look),
            *(
                f"{name}: {x}"
                for name, mark in self.marks.items()
                for x in mark.findings
                if x in stopped
            ),
        ]


def as_spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(_STARTS_A_FORMULA) else text


def grades_csv(rows: Sequence[Row], exercises: Sequence[str]) -> str:
    # Without the byte order mark, Excel reads Cyrillic in a legacy code page.
    page = io.StringIO()
    page.write("\ufeff")
    # Every name is quoted: where Excel splits on ";", an unquoted one could start a new cell.
    csv.writer(page).writerow(["student", "total", *exercises])
    writer = csv.writer(page, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        scores = [row.marks[name].score if name in row.marks else None for name in exercises]
        writer.writerow([as_spreadsheet_text(row.student), row.score, *scores])
    return page.getvalue()
