"""The HTML pages. Each is one file that needs no network; only the class's has a script."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from featurekit.courses import Course
from featurekit.engine.results import ExerciseResult, Result
from featurekit.reports import class_summary
from featurekit.reports.gradebook import Row
from featurekit.reports.rendering import render
from featurekit.submissions.answers import Answer
from featurekit.text import Lang

MOST_PAIRS = 300


@dataclass(frozen=True)
class SimilarPair:
    first: str
    second: str
    exercises: tuple[str, ...]


def _to_fix(result: Result) -> list[list[ExerciseResult]]:
    """Each failed exercise alone, except that those stopped by one syntax error go together."""
    groups = defaultdict(list)
    for exercise in result.exercises.values():
        if exercise.status not in ("passed", "todo"):
            unreadable = [finding.id for finding in exercise.findings] == ["syntax-error"]
            groups[(exercise.place,) if unreadable else exercise.name].append(exercise)
    return list(groups.values())


def _why_not_attempted(exercises: Sequence[ExerciseResult], lang: Lang) -> list[str]:
    findings = [x for exercise in exercises if exercise.status == "todo" for x in exercise.findings]
    return list(dict.fromkeys(x.say(lang) for x in findings if x.id != "todo"))


def feedback_page(
    result: Result,
    lang: Lang,
    pictures: Sequence[object] = (),
    row: Row | None = None,
    code: Mapping[str, str] = {},
    earlier: Sequence[str] = (),
) -> str:
    """With a `row` it is the page of record: with overrides and lateness, and without the seed."""
    if row:
        scores: dict[str, Any] = {name: mark.score for name, mark in row.marks.items()}
        marks = {name: replace(x, score=scores[name]) for name, x in result.exercises.items()}
        result = replace(result, exercises=marks)
    files = defaultdict(list)
    for exercise in result.exercises.values():
        files[exercise.file].append(exercise)
    return render(
        "feedback.html",
        lang,
        result=result,
        row=row,
        score=row.score if row else result.score,
        code=code,
        earlier=earlier,
        statuses=Counter(exercise.status for exercise in result.exercises.values()),
        to_fix=_to_fix(result),
        pictures=pictures,
        files=[(file, own, _why_not_attempted(own, lang)) for file, own in files.items()],
    )


def class_page(course: Course, rows: Sequence[Row], lang: Lang, projector: bool = False) -> str:
    """For a `projector`, no student's name is anywhere in the file."""
    script = (Path(__file__).with_name("templates") / "class.js").read_text(encoding="utf-8")
    marked = [row for row in rows if row.has_mark(course.points)]
    return render(
        "class.html",
        lang,
        projector=projector,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        full=course.points,
        spread=class_summary.spread_of_marks(marked, course.points),
        pass_rates=class_summary.pass_rates(course, marked),
        mistakes=class_summary.commonest_mistakes(marked, lang),
        looks=[(row, flags) for row in rows if (flags := row.flags(lang, course.points))],
        file_points=class_summary.file_points(course),
        students=[(row, class_summary.file_scores(course, row)) for row in rows],
    )


def similar_page(
    pairs: Sequence[SimilarPair],
    answers: Mapping[str, Mapping[str, Answer]],
    rows: Sequence[Row],
    lang: Lang,
) -> str:
    """Everyone's strongest pair is shown, and the next strongest while there is room."""
    shown: list[tuple[SimilarPair, list[str]]] = []
    folders = {row.student: row.folder for row in rows}
    for pair in pairs:
        anchors = [folders.pop(x) for x in (pair.first, pair.second) if x in folders]
        if anchors or len(shown) < MOST_PAIRS:
            shown.append((pair, anchors))
    return render("similar.html", lang, pairs=shown, answers=answers, more=len(pairs) - len(shown))
