"""The two HTML pages. Each is one file that needs no network and no script."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from featurekit.courses import Course
from featurekit.engine.results import ExerciseResult, Result
from featurekit.reports import class_summary
from featurekit.reports.gradebook import Row
from featurekit.reports.rendering import render
from featurekit.text import Lang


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


def feedback_page(result: Result, lang: Lang, pictures: Sequence[object] = ()) -> str:
    files = defaultdict(list)
    for exercise in result.exercises.values():
        files[exercise.file].append(exercise)
    return render(
        "feedback.html",
        lang,
        result=result,
        statuses=Counter(exercise.status for exercise in result.exercises.values()),
        to_fix=_to_fix(result),
        pictures=pictures,
        files=[(file, own, _why_not_attempted(own, lang)) for file, own in files.items()],
    )


def class_page(course: Course, rows: Sequence[Row], lang: Lang) -> str:
    return render(
        "class.html",
        lang,
        spread=class_summary.spread_of_marks(rows, course.points),
        pass_rates=class_summary.pass_rates(course, rows),
        mistakes=class_summary.commonest_mistakes(rows, lang),
        looks=[(row, reasons) for row in rows if (reasons := row.reasons_to_look(lang))],
        file_points=class_summary.file_points(course),
        students=[(row, class_summary.file_scores(course, row)) for row in rows],
    )
