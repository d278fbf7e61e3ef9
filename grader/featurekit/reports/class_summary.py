"""What a class's rows add up to: the spread of marks, pass rates and the commonest mistakes."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from featurekit.courses import Course
from featurekit.engine.results import NOT_ATTEMPTED, Status
from featurekit.reports.gradebook import Row, points
from featurekit.text import Lang, catalogue

BANDS = 10
# A missed figure only repeats the news of a wrong result.
_NOT_MISTAKES = (*NOT_ATTEMPTED, "figure-missed")
# These name no cause, so in two exercises they are two different mistakes.
_UNNAMED = ("unexplained", "crash")


@dataclass(frozen=True)
class Band:
    low: int
    high: int
    students: int


@dataclass(frozen=True)
class Spread:
    marked: int
    median: float
    mean: float
    bands: list[Band]


@dataclass(frozen=True)
class Mistake:
    id: str
    wording: str
    exercises: Counter[str] = field(default_factory=Counter)
    students: dict[str, tuple[Row, str]] = field(default_factory=dict)
    """Each with an exercise in which they made it."""


def file_points(course: Course) -> dict[str, int]:
    return {file: sum(x.points for x in course.exercises_in(file)) for file in course.files}


def file_scores(course: Course, row: Row) -> dict[str, float]:
    scores: dict[str, float] = dict.fromkeys(course.files, 0)
    for name, mark in row.marks.items():
        scores[course.exercises[name].file] += mark.score
    return {file: points(score) for file, score in scores.items()}


def spread_of_marks(rows: Sequence[Row], full: int) -> Spread | None:
    """None if nobody has a mark. The last band takes in the full mark."""
    scores = [score for row in rows if (score := row.score) is not None]
    if not scores:
        return None
    band = -(-full // BANDS)
    lows = range(0, full, band)
    counts = Counter(min(int(score) // band * band, lows[-1]) for score in scores)
    bands = [Band(low, full if low == lows[-1] else low + band - 1, counts[low]) for low in lows]
    return Spread(len(scores), statistics.median(scores), statistics.fmean(scores), bands)


def pass_rates(course: Course, rows: Sequence[Row]) -> dict[str, dict[str, Counter[Status]]]:
    """How many students have each status, by file and exercise."""
    return {
        file: {
            x.name: Counter(row.marks[x.name].status for row in rows if x.name in row.marks)
            for x in course.exercises_in(file)
        }
        for file in course.files
    }


def wording_of(finding: str, exercise: str, lang: Lang) -> str:
    """What the students were told, unless that needs details which a row does not keep."""
    texts = catalogue(lang)
    keys = (f"class.mistake.{finding}", f"mistake.{exercise}.{finding}", f"finding.{finding}")
    text: str = next(texts[key] for key in keys if key in texts)
    return re.sub(r"\{\w+\}", "…", text.strip())


def commonest_mistakes(rows: Sequence[Row], lang: Lang) -> list[Mistake]:
    """Most students first. The same slip in several exercises is one mistake."""
    made = defaultdict(list)
    for row in rows:
        for exercise, mark in row.marks.items():
            for finding in mark.findings:
                if finding not in _NOT_MISTAKES:
                    made[finding, exercise].append(row)
    mistakes: dict[tuple[str, str], Mistake] = {}
    for (finding, exercise), by in made.items():
        wording = wording_of(finding, exercise, lang)
        key = (finding, exercise if finding in _UNNAMED else wording)
        mistake = mistakes.setdefault(key, Mistake(finding, wording))
        mistake.exercises[exercise] = len(by)
        mistake.students.update((row.student, (row, exercise)) for row in by)
    return sorted(mistakes.values(), key=lambda x: (-len(x.students), x.id in _UNNAMED, x.id))
