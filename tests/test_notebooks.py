"""A notebook is a submission for `check` and `grade`, however it was written and saved."""

import base64
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from answer_bank import notebook_of
from featurekit.cli import main
from featurekit.platforms.nbgrader.calls import PREPARE, call
from featurekit.submissions.notebooks import as_python, code_cells
from nbgrader_class import rows_by

GAP = "def price_gap(price, typical):\n    return price - typical"
RATIO = "def price_ratio(price, typical):\n    return price / typical"
COURSE_CELLS = [PREPARE, call("check", "price_gap", "en"), call("show", "humps", "en")]


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\nx = 1",
        "!pip install -q 'pandas>=2' \\\n    numpy\nx = 1",
        "!echo it's (not Python\nx = 1",
        "pip install pandas\nx = 1",
        "if True:\n    !ls\n    %cd ..\nx = 1",
        "files = !ls\nx = 1",
        "len?\n??len\nnp.*mean*?\nx = 1",
        "%%time\nx = 1",
        "\n%%capture out\n%%time\n!pip install numpy\nx = 1",
        "#@title A form in Colab\n%%time\nx = 1 #@param",
        "%time x = 1",
        "x = %time 1",
        " %time x = 1",
        "    !ls\n    x = 1",
        "%timeit x = 2\nx = 1",
        "x = (7\n% 2)",
        "x = int(2\n!= 3)",
        "x = '''\n!kept\n%kept'''.count('!kept\\n%kept')",
        "!ls\r\nx = 1\r\n",
        ">>> if True:\n...     x = 1",
    ],
)
def test_what_ipython_runs_becomes_python_on_the_same_lines(cell):
    code, names = as_python(cell), {}
    exec(code, names)
    assert names["x"] == 1 and code.count("\n") == cell.count("\n")


@pytest.mark.parametrize("cell", ["%%bash\nx=1", "%%html\n<b>", "#@title Setup\n%%shell\nls -l /"])
def test_a_cell_in_another_language_is_passed_over(cell):
    assert as_python(cell) == ""


def test_a_real_syntax_error_stays_on_its_line():
    with pytest.raises(SyntaxError) as error:
        compile(as_python("%matplotlib inline\n\ndef f(x)\n    return x"), "cell", "exec")
    assert error.value.lineno == 3


@pytest.mark.parametrize("text", ["", "{", "[]", '{"cells": 3}', '{"cells": [3]}', "<html>"])
def test_what_is_no_notebook_is_refused(text):
    with pytest.raises(ValueError):
        code_cells(text)


def saved(cells, metadata, cell_extras, minor):
    """With each source as a list of lines, as editors write it."""
    notebook = json.loads(notebook_of(cells)) | {"metadata": metadata, "nbformat_minor": minor}
    for number, cell in enumerate(notebook["cells"]):
        cell.update(source=cell["source"].splitlines(keepends=True), **cell_extras(number))
    return json.dumps(notebook, indent=1, ensure_ascii=False)


def with_large_outputs():
    notebook = json.loads(notebook_of([GAP, RATIO]))
    picture = {"image/png": base64.b64encode(bytes(8 * 2**20)).decode()}
    notebook["cells"][0]["outputs"] = [
        {"output_type": "display_data", "data": picture, "metadata": {}},
        {"output_type": "stream", "name": "stdout", "text": ["a row\n"] * 200_000},
    ]
    wrong = GAP.replace("-", "+")
    notebook["cells"] += [
        {"cell_type": x, "source": wrong, "metadata": {}} for x in ("markdown", "raw")
    ]
    return json.dumps(notebook)


PLAIN = ["# Ознаки\nimport pandas as pd", GAP, RATIO]
CLEAN = {
    "jupyter": saved(PLAIN, {"kernelspec": {"name": "python3"}}, lambda n: {"id": f"c{n}"}, 5),
    "vscode": "\ufeff"
    + saved(
        [cell.replace("\n", "\r\n") for cell in PLAIN],
        {"vscode": {"interpreter": {"hash": "0"}}},
        lambda n: {"metadata": {"vscode": {"languageId": "python"}}},
        2,
    ).replace("\n", "\r\n"),
    "colab": saved(
        PLAIN, {"colab": {"provenance": []}}, lambda n: {"metadata": {"id": f"c{n}"}}, 0
    ),
    "magics": notebook_of(
        ["!pip install pandas", f"%matplotlib inline\n{GAP}", f"%%time\n{RATIO}"]
    ),
    "plots": notebook_of(
        ["import matplotlib.pyplot as plt\nplt.hist([1, 2])\nplt.show()\ndisplay(1)", GAP, RATIO]
    ),
    "outputs": with_large_outputs(),
    "helpers": notebook_of(
        [
            "def minus(a, b):\n    return a - b",
            "def price_gap(price, typical):\n    return minus(price, typical)",
            "def price_ratio(price, typical):\n    return over(price, typical)",
            "def over(a, b):\n    return a / b",
        ]
    ),
    "fixed": notebook_of([GAP.replace("-", "+"), RATIO, GAP]),
    "rebound": notebook_of([GAP, RATIO, "price_gap = price_gap(3, 2)"]),
    "lesson": notebook_of([GAP, *COURSE_CELLS, RATIO]),
}
NOTED = {
    "raises": notebook_of([f"from google.colab import drive\n{GAP}", "1 / 0", "def (", RATIO]),
}
SPOILED = {"spoiled": notebook_of([GAP, RATIO, GAP.replace("-", "+")])}


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    folder, out = tmp_path_factory.mktemp("class"), tmp_path_factory.mktemp("marks")
    for student, text in (CLEAN | NOTED | SPOILED).items():
        (folder / f"{student}.ipynb").write_bytes(text.encode())
    run = CliRunner().invoke(main, ["grade", str(folder), "--out", str(out), "--jobs=1"])
    assert run.exit_code == 0, run.output
    return out


def result_of(marks, student):
    return json.loads((marks / student / "result.json").read_bytes())


@pytest.mark.parametrize("student", CLEAN)
def test_right_work_gets_its_marks_and_no_note(marks, student):
    result = result_of(marks, student)
    assert (result["score"], result["notes"]) == (3, [])


def test_a_cell_that_raises_is_noted_and_costs_nothing(marks):
    result = result_of(marks, "raises")
    places = [note["params"]["place"] for note in result["notes"]]
    cells = ["def price_gap", "1 / 0", "def ("]
    assert (result["score"], places) == (3, [f"raises.ipynb ({cell}):1" for cell in cells])


def test_the_last_definition_counts(marks):
    row = rows_by("student", marks / "grades.csv")["spoiled"]
    assert (row["price_gap"], row["price_ratio"]) == ("0", "2")


def test_check_names_the_cell_and_the_line(tmp_path):
    path = tmp_path / "мій ноутбук.ipynb"
    path.write_text(
        notebook_of([RATIO, "%%time\ndef price_gap(price, typical):\n    return prise"])
    )
    run = CliRunner().invoke(main, ["check", str(path)])
    assert run.exit_code == 1 and "Score: 2/100" in run.output
    assert "мій ноутбук.ipynb (def price_gap):3" in " ".join(run.output.split())


def test_the_courses_cells_load_no_grader_outside_the_notebook_itself():
    script = (
        "import sys\n"
        f"for cell in {COURSE_CELLS!r}: exec(cell, {{'__name__': 'exercises.ex02_ratios'}})\n"
        "print([x for x in ('pandas', 'nbgrader', 'featurekit.course') if x in sys.modules])"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("[]\n", "")


def test_the_lesson_beside_exercise_files_stays_quiet_under_pytest(tmp_path):
    (tmp_path / "features.ipynb").write_text(notebook_of([GAP, *COURSE_CELLS]))
    (tmp_path / "ex02_ratios.py").write_text("\n".join([*COURSE_CELLS, RATIO, ""]))
    command = [sys.executable, "-m", "pytest", "ex02_ratios.py"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "Score: 2/12" in run.stdout and "skipped" not in run.stdout
