"""`featurekit nbgrader init`, and its notebook in a student's own kernel."""

import json
import re

import nbformat
import pytest
from click.testing import CliRunner
from nbgrader.preprocessors import ClearSolutions, Execute
from nbgrader.utils import determine_grade

from answer_bank import ROOT, course
from featurekit.cli import main
from featurekit.course.pictures import PICTURES
from featurekit.platforms.nbgrader.calls import PREPARE, call, subject_of
from featurekit.platforms.nbgrader.lesson import Lesson
from featurekit.platforms.nbgrader.model_answers import read_model_answers
from featurekit.submissions.notebooks import code_cells
from featurekit.submissions.submission import Source, work_in
from featurekit.text import LANGUAGES, say


@pytest.fixture(scope="module", autouse=True)
def own_jupyter_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name)))
        yield


def lesson(lang, solutions=ROOT / "solutions"):
    return Lesson(
        course, course.language(lang), read_model_answers(course, solutions, lang)
    ).notebook()


def init(folder, *options):
    run = CliRunner().invoke(main, ["nbgrader", "init", str(folder), *options])
    assert run.exit_code == 0, run.output
    return run.output


def execute(cells, folder, **options):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbformat.write(notebook, folder / "features.ipynb")
    Execute(timeout=300, **options).preprocess(notebook, {"metadata": {"path": str(folder)}})
    return notebook.cells


def score_of(cell):
    """As nbgrader reads it, with room above any exercise's points."""
    cell.metadata["nbgrader"] = {"grade": True, "points": 99}
    return determine_grade(cell)[0]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_lesson_has_every_exercise_and_picture(lang):
    notebook = lesson(lang)
    nbformat.validate(notebook)
    points = {
        name: cell.metadata.nbgrader.points
        for cell in notebook.cells
        if (name := subject_of("check", cell.source))
    }
    assert points == {name: exercise.points for name, exercise in course.exercises.items()}
    assert {subject_of("show", cell.source) for cell in notebook.cells} == {*PICTURES, None}
    prose = " ".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert not re.search(r"\bfiles?\b|файл|pytest", prose)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_release_is_the_same_without_solutions_and_attempts_nothing(lang):
    with_answers, without = lesson(lang), lesson(lang, None)
    assert say("notebook.your-answer", lang) not in nbformat.writes(with_answers)
    released = [ClearSolutions().preprocess(x, {})[0] for x in (with_answers, without)]
    assert released[0] == released[1]
    source = Source("features.ipynb", tuple(code_cells(json.dumps(released[0]))), is_notebook=True)
    assert work_in(source, tuple(course.exercises)) == ""


def test_init_overwrites_nothing(tmp_path):
    init(tmp_path, "--lang=uk")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == 3 and "Поясни словами" in max(files).read_text("utf-8")
    for path in files:
        path.write_text("# mine\n")
    said = init(tmp_path, "--lang=en")
    assert {path.read_text() for path in files} == {"# mine\n"}
    assert said.count("Kept") == 3 and "stops a cell after 30 s" in said


def test_init_follows_an_existing_courses_settings(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text(
        "c.CourseDirectory.source_directory = 'master'\n"
        "c.ClearSolutions.begin_solution_delimeter = 'ANSWER FROM HERE'\n"
    )
    init(tmp_path)
    assert "### ANSWER FROM HERE" in (tmp_path / "master/features/features.ipynb").read_text(
        "utf-8"
    )


def test_the_model_answers_score_100_in_a_kernel_without_nbgrader(tmp_path):
    sources = [cell.source for cell in lesson("uk").cells if cell.cell_type == "code"]
    cells = execute(["import sys\nsys.modules['nbgrader'] = None", *sources], tmp_path)
    assert [x for cell in cells for x in cell.outputs if x.output_type in ("error", "stream")] == []
    assert sum(score_of(cell) for cell in cells if subject_of("check", cell.source)) == 100
    pictures = [cell.outputs for cell in cells if subject_of("show", cell.source)]
    assert all(len(x) == 1 and "<img" in x[0].data["text/html"] for x in pictures)


GAP = "def price_gap(price, typical):\n    "
NOISY = """import logging, os, matplotlib.pyplot as plt
logging.basicConfig()
def price_gap(price, typical):
    logging.error("logged"), os.write(2, b"raw"), display(price), plt.figure()
    return price - typical"""
AT_WORK = {
    "": (0, "Run the cell that defines it"),
    GAP + "raise NotImplementedError": (0, "not attempted"),
    NOISY: (1, "passed"),
    "price_gap = 5": (0, "is no longer a function"),
    GAP + "return input()": (0, "nobody is there to type"),
    GAP + "exit()": (0, "calls <code>exit</code>"),
    GAP + "raise KeyError('<b>')": (0, "]:2\n    raise KeyError(&#39;&lt;b&gt;&#39;)"),
    GAP + "featurekit.notebook.check('price_gap')\n    return price - typical": (1, "passed"),
}


@pytest.fixture(scope="module")
def at_work(tmp_path_factory):
    sources = [x for code in AT_WORK for x in (code, call("check", "price_gap", "en"))]
    sources += ["", "featurekit.notebook.hint('price_gap', level=2)"]
    cells = execute(sources, tmp_path_factory.mktemp("student"))
    return dict(zip([*AT_WORK, "hint"], cells[1::2]))


@pytest.mark.parametrize("code", AT_WORK, ids=range(len(AT_WORK)))
def test_a_check_shows_one_verdict_on_what_the_kernel_holds(at_work, code):
    (output,), (score, text) = at_work[code].outputs, AT_WORK[code]
    assert score_of(at_work[code]) == score and text in output.data["text/html"]


def test_hints_come_up_to_the_level_asked_for(at_work):
    text = "".join(output.text for output in at_work["hint"].outputs)
    assert "The tool" in text and "The trap" not in text


def test_a_loop_that_swallows_the_cell_timeout_costs_only_its_exercise(tmp_path, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    loop = GAP + "while True:\n        try: sum(range(10**5))\n        except: pass"
    right = "def price_ratio(price, typical):\n    return price / typical"
    stuck, fine = call("check", "price_gap", "en"), call("check", "price_ratio", "en")
    cells = execute(
        [PREPARE, loop, stuck, right, fine],
        tmp_path,
        timeout_func=lambda cell: 2 if cell.source == stuck else 300,
    )
    assert (score_of(cells[2]), score_of(cells[4])) == (0, 2)
    assert "a loop that never ends" in cells[2].outputs[0].data["text/html"]
