"""Make an nbgrader course, or add the assignment to one. No existing file is touched."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbgrader.preprocessors import ClearSolutions, Execute

from featurekit.courses import Course
from featurekit.platforms.handout import course_files, settings_file
from featurekit.platforms.nbgrader import notebook_file
from featurekit.platforms.nbgrader.config import configured_app, folder_of
from featurekit.platforms.nbgrader.lesson import Lesson
from featurekit.platforms.nbgrader.model_answers import read_model_answers
from featurekit.reports.saving import save
from featurekit.settings import SETTINGS_FILE, settings_for
from featurekit.text import Lang, say
from featurekit.workers.limits import EARNED_BY_LARGE, EXERCISE_FACTOR, LARGE_TABLE_FACTOR, Limits

CONFIG_FILE = "nbgrader_config.py"
_MOST_LARGE_CALLS = 200
_EXERCISE_LIMIT = EXERCISE_FACTOR + _MOST_LARGE_CALLS * EARNED_BY_LARGE
CELL_TIMEOUT = int((_EXERCISE_LIMIT + 2 * LARGE_TABLE_FACTOR) * Limits.seconds)

_CONFIG = """\
c = get_config()  # noqa: F821

c.CourseDirectory.course_id = {course_id!r}
# A folder that you and the students can all write to, for release, submit and collect.
# c.Exchange.root = "/usr/local/share/nbgrader/exchange"

# featurekit stops an endless loop itself. This leaves slow but right answers their time.
c.Execute.timeout = {timeout}
# Without this, a deleted test cell gets no mark.
c.OverwriteCells.add_missing_cells = True

c.ClearSolutions.code_stub = {{"python": {code_stub!r}}}
c.ClearSolutions.text_stub = {text_stub!r}
"""


def _config(folder: Path, lang: Lang) -> str:
    return _CONFIG.format(
        course_id=re.sub(r"[^\w.-]+", "-", folder.resolve().name),
        timeout=CELL_TIMEOUT,
        code_stub=f"# {say('notebook.your-code', lang)}\nraise NotImplementedError",
        text_stub=say("notebook.your-answer", lang),
    )


def _add(path: Path, content: str | bytes) -> str:
    if path.exists() or path.is_symlink():
        return f"Kept {path}"
    save(path, content)
    return f"Wrote {path}"


def add_assignment(
    course: Course, folder: Path, lang: Lang, solutions: Path | None
) -> Iterator[str]:
    """Yields what to tell the instructor."""
    answers = read_model_answers(course, solutions, lang)
    folder.mkdir(parents=True, exist_ok=True)
    app = configured_app(folder)
    # A course may be configured in ~/.jupyter alone, and a new file here would overrule that.
    if (folder / CONFIG_FILE).exists() or not app.coursedir.course_id:
        yield _add(folder / CONFIG_FILE, _config(folder, lang))
        app = configured_app(folder)
    yield _add(folder / SETTINGS_FILE, f'lang = "{lang}"\n')
    if (feedback := settings_for(folder).lang or "en") != str(lang):
        yield f"Note: its lang = {feedback!r} is the language of `featurekit nbgrader autograde`."

    markers = ClearSolutions(parent=app)
    lesson = Lesson(
        course, lang, answers, markers.begin_solution_delimeter, markers.end_solution_delimeter
    )
    source = folder_of(app, "source", course.manifest.name) / notebook_file(course)
    is_new = not source.exists()
    yield _add(source, nbformat.writes(nbformat.from_dict(lesson.notebook())) + "\n")
    if not course.is_default:
        # nbgrader hands out what lies beside the notebook, and puts it back before marking.
        beside = {SETTINGS_FILE: settings_file(course, lang), **course.given_files}
        for name, content in (beside | course_files(course)).items():
            yield _add(source.parent / name, content)
    elif is_new:
        yield _add(source.parent / SETTINGS_FILE, settings_file(course, lang))
    if is_new:
        yield f"Model answers: {solutions or 'none, since no solutions/ folder is at hand'}"
    if 0 < (timeout := Execute(parent=app).timeout or 0) < CELL_TIMEOUT:
        yield (
            f"Note: stock `nbgrader autograde` stops a cell after {timeout} s here, and may cut off"
            f" a slow but right answer. To prevent that, set c.Execute.timeout = {CELL_TIMEOUT}"
        )
