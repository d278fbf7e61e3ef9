"""The handout as one notebook, whose first cell carries the kit, the course and its data."""

import hashlib
import io
import json
import re
import zipfile
from importlib.metadata import requires, version

from featurekit.courses import Course
from featurekit.platforms.handout import (
    course_files,
    course_wheel,
    public_packages,
    render,
    settings_file,
)
from featurekit.platforms.handout_setup import NEEDS
from featurekit.platforms.handout_wheel import STARTER, zipped
from featurekit.platforms.nbgrader import notebook_file
from featurekit.platforms.nbgrader.lesson import Lesson, notebook_of, plain_cell
from featurekit.settings import SETTINGS_FILE
from featurekit.submissions.names import PACKAGE
from featurekit.submissions.packed_kit import packed
from featurekit.text import Lang, say

_FOR_COMMANDS_ONLY = ("click", "openpyxl", "pytest", "watchfiles")
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}
"""As Colab and JupyterLab spell it."""


def _needs(course: Course) -> dict[str, str]:
    """By package, what to ask pip for if it is missing."""
    floors = {re.split(r"[^\w.-]", x)[0]: x for x in requires("featurekit") or () if ";" not in x}
    needs = {name: floor for name, floor in floors.items() if name not in _FOR_COMMANDS_ONLY}
    # Hypothesis draws the tables. The others must suit whichever Python and NumPy the kernel has.
    drawing = {"hypothesis": f"{needs['hypothesis']},<={version('hypothesis')}"}
    return {name: name for name in public_packages(course).values()} | needs | drawing


def _kit(course: Course, lang: Lang) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(course_wheel(course)[1])) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist() if STARTER not in name}
    settings = {SETTINGS_FILE: settings_file(course, lang)}
    return files | course_files(course) | settings | {NEEDS: json.dumps(_needs(course)).encode()}


def first_cell(course: Course, lang: Lang) -> str:
    files = _kit(course, lang)
    archive = zipped(files)
    packages = {name.partition("/")[0] for name in files if re.fullmatch(r"\w+/__init__.py", name)}
    return render(
        "first_cell.py",
        title=say("setup.title", lang),
        old_python=repr(say("setup.old-python", lang)),
        kit=packed(archive),
        digest=hashlib.sha256(archive).hexdigest()[:12],
        packages=sorted(packages),
        lang=lang,
        package=PACKAGE,
    ).decode()


def notebook_files(course: Course, lang: Lang) -> dict[str, bytes]:
    first = plain_cell("code", "set-up", first_cell(course, lang).strip(), **_FOLDED)
    notebook = notebook_of([first, *Lesson(course, lang, None).cells()])
    return {notebook_file(course): json.dumps(notebook, indent=1, ensure_ascii=False).encode()}
