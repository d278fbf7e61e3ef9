"""`overrides.csv`: the instructor's own marks. The kit only reads it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from featurekit.courses import Course
from featurekit.grading.record import Handin, digest_of
from featurekit.reports.gradebook import LATE, TOTAL, Override, as_spreadsheet_text, points
from featurekit.settings import near
from featurekit.sheets import BadSheet, columns_titled, folded, number_in, read_sheet, to_csv
from featurekit.submissions.entries import tidy_name

COLUMNS = ("student", "exercise", "score", "comment")
BLANK = to_csv([COLUMNS])
Overrides = dict[str, dict[str, Override]]
"""By student, then by exercise."""


def _is_header(cells: Sequence[str]) -> bool:
    return all(columns_titled(cells, [title]) for title in COLUMNS[:3])


def _rows(path: Path, limits: Mapping[str, int]) -> Iterator[Override]:
    if not path.is_file() or not path.stat().st_size:
        return
    sheet = read_sheet(path, [_is_header], f"Its first line must be: {','.join(COLUMNS)}")
    columns = [sheet.column(title) for title in COLUMNS]
    names = {folded(name): name for name in limits}
    for line in sheet.lines:
        student, exercise, cell, comment = map(line.cell, columns)
        exercise = names.get(folded(exercise), exercise)
        score, most = number_in(cell), limits.get(exercise)
        if score is None or score < 0 or (most is not None and score > most):
            raise BadSheet(
                f"line {line.number}: the score {cell!r} is not a number from 0 to "
                f"{most or 'the points of that exercise'}."
            )
        yield Override(line.number, student, exercise, points(score), comment)


def _key(name: str) -> str:
    return folded(tidy_name(" ".join(name.split())))


def _students_called(name: str, students: Collection[str]) -> list[str]:
    if name in students:
        return [name]
    return [x for x in students if _key(name) in (_key(x), _key(as_spreadsheet_text(x)))]


def read_overrides(
    path: Path, course: Course, students: Collection[str]
) -> tuple[Overrides, list[str]]:
    """The rows that count, and why each of the others does not."""
    limits = {TOTAL: course.points, LATE: course.points}
    limits |= {name: exercise.points for name, exercise in course.exercises.items()}
    matched: Overrides = {}
    unmatched = []
    for row in _rows(path, limits):
        if row.exercise not in limits:
            advice = near(row.exercise, limits)
            unmatched.append(f"line {row.line}: no exercise is called {row.exercise!r}. {advice}")
        elif len(fits := _students_called(row.student, students)) != 1:
            advice = near(row.student, students, or_all=False)
            cause = f"no single student is called {row.student!r}. {advice}"
            unmatched.append(f"line {row.line}: {cause}".strip())
        elif (first := matched.setdefault(fits[0], {}).setdefault(row.exercise, row)) is not row:
            raise BadSheet(
                f"lines {first.line} and {row.line} both give {row.exercise} of {fits[0]}. "
                "Delete one of them."
            )
    return matched, unmatched


def row_key(student: str, override: Override) -> str:
    """Changes with any edit of the row, which is how the instructor confirms it."""
    return digest_of(ascii([student, override.exercise, override.score, override.comment]))


def work_behind(override: Override, handin: Handin) -> str:
    answer = handin.answers.get(override.exercise)
    return digest_of(answer.code) if answer else handin.digest
