"""Made-up students for an nbgrader course: the released notebook, filled in and handed in."""

import contextlib
import copy
import csv
import io
import json

import pytest
from click.testing import CliRunner

from featurekit.cli import main


def nbgrader(folder, *arguments):
    """In this process, since each start of the command costs seconds."""
    from jupyter_core.application import NoStart
    from nbgrader.apps import NbGraderApp
    from nbgrader.validator import Validator

    app = NbGraderApp.instance()
    with contextlib.chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setattr(Validator, "stream", printed := io.StringIO())
        try:
            app.initialize(list(arguments))
            with contextlib.suppress(NoStart):
                app.start()
        finally:
            app.reset()
    return printed.getvalue()


def featurekit(folder, *arguments, exit_code=0):
    with contextlib.chdir(folder):
        run = CliRunner().invoke(main, arguments)
    assert run.exit_code == exit_code, run.output
    return " ".join(run.output.split())


def read_notebook(path):
    notebook = json.loads(path.read_text(encoding="utf-8"))
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def cell_of(notebook, name):
    return next(cell for cell in notebook["cells"] if cell.get("id") == name)


def filled_in(released, code, **words):
    """`code` is by exercise, and `words` by question."""
    notebook = copy.deepcopy(released)
    for name, source in code.items():
        cell_of(notebook, f"solve-{name}")["source"] = source
    for name, source in words.items():
        cell_of(notebook, f"explain-{name}")["source"] = source
    return notebook


def add_cell(notebook, source, after=None, kind="code"):
    cells = notebook["cells"]
    cell = {"cell_type": kind, "id": f"added-{len(cells)}", "metadata": {}, "source": source}
    cell |= {"execution_count": None, "outputs": []} if kind == "code" else {}
    cells.insert(cells.index(cell_of(notebook, after)) + 1 if after else len(cells), cell)


def hand_in(course, student, files, timestamp="2030-01-01 10:00:00 UTC"):
    """As `nbgrader collect` leaves it. A notebook alone goes under its usual name."""
    folder = course / "submitted" / student / "features"
    folder.mkdir(parents=True, exist_ok=True)
    files = {"features.ipynb": files} if "cells" in files else files
    for name, content in {
        "timestamp.txt": timestamp,
        "submission_secret.txt": student,
        **files,
    }.items():
        text = content if isinstance(content, str) else json.dumps(content)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def rows_by(column, path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[column]: row for row in csv.DictReader(file)}


def automatic_marks(course):
    """By student and exercise, from the gradebook."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        return {
            submission.student_id: {
                grade.name: grade.auto_score
                for grade in submission.notebooks[0].grades
                if not grade.name.startswith("explain-")
            }
            for submission in book.assignment_submissions("features")
        }
