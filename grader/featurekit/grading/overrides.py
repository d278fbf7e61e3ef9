"""`overrides.csv`: the instructor's own marks. The kit only reads it."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from featurekit.courses import Course
from featurekit.grading.record import Handin, digest_of
from featurekit.reports.gradebook import LATE, TOTAL, Override, as_spreadsheet_text, points
from featurekit.settings import near
from featurekit.sheets import BadSheet, columns_titled, folded, number_in, read_sheet, to_csv
from featurekit.submissions.entries import tidy_name

COLUMNS = ("student", "exercise", "score", "comment")
BLANK = to_csv([COLUMNS])


def _is_header(cells: Sequence[str]) -> bool:
    return all(columns_titled(cells, [title]) for title in COLUMNS[:3])


def _limits(course: Course) -> dict[str, int]:
    own = {name: exercise.points for name, exercise in course.exercises.items()}
    return {TOTAL: course.points, LATE: course.points} | own


def read_overrides(path: Path, course: Course) -> list[Override]:
    if not path.is_file() or not path.stat().st_size:
        return []
    sheet = read_sheet(path, [_is_header], f"Its first line must be: {','.join(COLUMNS)}")
    columns, limits = [sheet.column(title) for title in COLUMNS], _limits(course)
    names = {folded(name): name for name in limits}
    overrides = []
    for line in sheet.lines:
        student, exercise, cell, comment = (
            "" if at is None else line.cells[at].strip() for at in columns
        )
        exercise = names.get(folded(exercise), exercise)
        score, most = number_in(cell), limits.get(exercise)
        if score is None or score < 0 or (most is not None and score > most):
            raise BadSheet(
                f"line {line.number}: the score {cell!r} is not a number from 0 to "
                f"{most or 'the points of that exercise'}."
            )
        overrides.append(Override(line.number, student, exercise, points(score), comment))
    return overrides


def _key(name: str) -> str:
    return folded(tidy_name(" ".join(name.split())))


def by_student(
    overrides: Sequence[Override], students: Collection[str], course: Course
) -> dict[str, dict[str, Override]]:
    """Those that match, by student and exercise."""
    matched: dict[str, dict[str, Override]] = {}
    for each in overrides:
        alike = [
            x for x in students if _key(each.student) in (_key(x), _key(as_spreadsheet_text(x)))
        ]
        fits = [each.student] if each.student in students else alike
        if len(fits) == 1 and each.exercise in _limits(course):
            first = matched.setdefault(fits[0], {}).setdefault(each.exercise, each)
            if first is not each:
                raise BadSheet(
                    f"lines {first.line} and {each.line} both give {each.exercise} of {fits[0]}. "
                    "Delete one of them."
                )
    return matched


def unmatched(
    overrides: Sequence[Override], students: Collection[str], course: Course
) -> Iterator[str]:
    used = [x for own in by_student(overrides, students, course).values() for x in own.values()]
    for each in (x for x in overrides if x not in used):
        if each.exercise in _limits(course):
            cause = f"no single student is called {each.student!r}."
            advice = near(each.student, students, or_all=False)
        else:
            cause = f"no exercise is called {each.exercise!r}."
            advice = near(each.exercise, _limits(course))
        yield f"line {each.line}: {cause} {advice}".strip()


def row_key(student: str, override: Override) -> str:
    """Changes with any edit of the row, which is how the instructor confirms it."""
    return digest_of(ascii([student, override.exercise, override.score, override.comment]))


def work_behind(override: Override, handin: Handin) -> str:
    answer = handin.answers.get(override.exercise)
    return digest_of(answer.code) if answer else handin.digest
