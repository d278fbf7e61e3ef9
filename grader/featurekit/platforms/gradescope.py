"""Gradescope's two formats: `results.json`, and the autograder archive."""

import json
import zipfile
from pathlib import Path
from typing import Any

from featurekit.courses import Course
from featurekit.engine.results import ExerciseResult, Result
from featurekit.platforms.handout import COURSE_COPY, kit_files, render, settings_file
from featurekit.platforms.handout_wheel import zipped
from featurekit.reports.terminal import failure_text, note_lines, summary_lines
from featurekit.settings import SETTINGS_FILE
from featurekit.text import Lang
from featurekit.workers.launching import ONE_THREAD
from featurekit.workers.limits import Limits

SCRIPTS = ("setup.sh", "run_autograder")
START_AND_FINISH_SECONDS = 45


def _test(exercise: ExerciseResult, lang: Lang) -> dict[str, Any]:
    passed = exercise.status == "passed"
    readings = ", ".join(f"{x.metric} {x.yours:.3f}" for x in exercise.measurements)
    return {
        "name": f"{exercise.file}: {exercise.name}",
        "score": exercise.score,
        "max_score": exercise.max_score,
        "status": "passed" if passed else "failed",
        "output": readings if passed else failure_text(exercise, lang),
        "output_format": "text",
        "visibility": "visible",
    }


def results_json(result: Result, lang: Lang) -> str:
    document = {
        "score": result.score,
        "output": "\n".join([*note_lines(result.notes, lang), *summary_lines(result, lang)]),
        # The default here renders HTML, and notes quote students' errors and file names.
        "output_format": "text",
        "extra_data": {
            "seed": result.seed,
            "versions": result.versions,
            "protections": result.protections,
        },
        "tests": [_test(exercise, lang) for exercise in result.exercises.values()],
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def autograder_zip(
    course: Course, lang: Lang, seed: int, limits: Limits, timeout_minutes: int
) -> bytes:
    seconds = 60 * timeout_minutes - START_AND_FINISH_SECONDS
    settings = {"lang": lang, "seed": seed, "limits": limits, "seconds": seconds}
    settings["course"] = "" if course.is_default else COURSE_COPY
    settings["assigned"] = bool(course.assignment)
    scripts = {name: render(name, environment=ONE_THREAD, **settings) for name in SCRIPTS}
    assignment = {SETTINGS_FILE: settings_file(course, lang)} if course.assignment else {}
    return zipped(scripts | assignment | kit_files(course), executable=SCRIPTS)


def is_autograder_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return set(SCRIPTS) <= set(archive.namelist())
    except zipfile.BadZipFile:
        return False
