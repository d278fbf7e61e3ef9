"""The one-file notebook on Colab's versions. scripts/check-colab.sh builds the kernel for it."""

import os

import pytest

from answer_bank import ROOT
from featurekit.courses import course_at, default_course
from nbgrader_class import cell_of, featurekit
from one_file import add, graded, hand_out, marks_seen, run_all, shown_by, solve
from shipping import succeed

PYTHON = os.environ["COLAB_PYTHON"]
NOT_IN_COLAB = {"hypothesis", "msgspec", "sortedcontainers"}


def packages():
    listed = succeed([PYTHON, "-m", "pip", "freeze", "--all"], ROOT.parent)
    return dict(line.split("==") for line in listed.splitlines() if "==" in line)


@pytest.mark.parametrize("name, lang", [("lecture", "uk"), ("leak_hunt", "en"), ("new", "en")])
def test_run_all_from_a_fresh_kernel_shows_the_mark_that_grade_gives(tmp_path, name, lang):
    succeed([PYTHON, "-m", "pip", "uninstall", "--yes", *NOT_IN_COLAB], tmp_path)
    before = packages()
    assert (before["pandas"], before["numpy"]) == ("2.2.3", "2.1.3") and "featurekit" not in before
    featurekit(tmp_path, "course", "new", "new")
    folders = {"leak_hunt": ROOT / "courses/leak_hunt", "new": tmp_path / "new"}
    course = course_at(folders[name]) if name in folders else default_course()
    options = ["--course", str(course.folder), "--lang", lang]
    notebook = hand_out(tmp_path, *options)
    solve(notebook, course)
    again = add(notebook, "imports", notebook.cells[0].source)
    hint = add(notebook, "imports", f"featurekit.notebook.hint({next(iter(course.exercises))!r})")
    run_all(notebook, tmp_path / "student", PYTHON)

    outputs = [x for cell in notebook.cells for x in cell.get("outputs", [])]
    assert [x for x in outputs if x.output_type == "error" or x.get("name") == "stderr"] == []
    assert "hypothesis" in shown_by(notebook.cells[0]) and "hypothesis" not in shown_by(again)
    after = packages()
    assert before.items() <= after.items() and after.keys() - before.keys() <= NOT_IN_COLAB
    assert ("Ідея" if lang == "uk" else "The idea") in shown_by(hint)
    for picture in course.pictures:
        assert "<img" in cell_of(notebook, f"picture-{picture}").outputs[0].data["text/html"]
    full = {name: exercise.points for name, exercise in course.exercises.items()}
    assert marks_seen(notebook, course) == full
    assert f"{course.points}/{course.points}" in shown_by(notebook.cells[-1])
    for way, result in graded(notebook, tmp_path, *options).items():
        assert result == (full, []), way


def test_a_mistake_is_traced_to_its_line(tmp_path):
    notebook = hand_out(tmp_path)
    notebook.cells = notebook.cells[: notebook.cells.index(cell_of(notebook, "imports")) + 1]
    code = "def price_gap(price, typical):\n    return np.round(price, -2) - typical\n"
    cell = add(notebook, "imports", code + "featurekit.notebook.check('price_gap')")
    run_all(notebook, tmp_path / "student", PYTHON)
    assert "With just <code>price</code> in its place" in cell.outputs[-1].data["text/html"]
