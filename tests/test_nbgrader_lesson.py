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
from nbgrader_class import cell_of
from one_file import shown_by


@pytest.fixture(scope="module", autouse=True)
def own_jupyter_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name)))
        yield


def lesson(lang, solutions=ROOT / "solutions"):
    answers = read_model_answers(course, solutions, lang)
    return nbformat.from_dict(Lesson(course, course.language(lang), answers).notebook())


def init(folder, *options):
    run = CliRunner().invoke(main, ["nbgrader", "init", str(folder), *options])
    assert run.exit_code == 0, run.output
    return run.output


def execute(cells, folder, name="features.ipynb", **options):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbformat.write(notebook, folder / name)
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
    texts = {cell.id: cell.source for cell in notebook.cells if cell.cell_type == "markdown"}
    assert re.search("data files|файли з даними", texts.pop("closing"))
    prose = " ".join(texts.values())
    assert "notebook.hint(" in notebook.cells[1].source and "total(" in notebook.cells[-1].source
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
    assert len(files) == 4 and "Поясни словами" in max(files).read_text("utf-8")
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
    sources += ["featurekit.notebook.hint()"]
    *cells, hint = execute(["import sys\nsys.modules['nbgrader'] = None", *sources], tmp_path)
    assert shown_by(hint) == say("summary.all-passed", "uk")
    assert [x for cell in cells for x in cell.outputs if x.output_type in ("error", "stream")] == []
    assert sum(score_of(cell) for cell in cells if subject_of("check", cell.source)) == 100
    pictures = [cell.outputs for cell in cells if subject_of("show", cell.source)]
    assert all(len(x) == 1 and "<img" in x[0].data["text/html"] for x in pictures)
    total = shown_by(cells[-1])
    assert "100/100" in total and say("summary.recap", "uk") in total


GAP = "def price_gap(price, typical):\n    "
NOISY = """import logging, os, matplotlib.pyplot as plt
logging.basicConfig()
def price_gap(price, typical):
    logging.error("logged"), os.write(2, b"raw"), display(price), plt.figure()
    return price - typical"""
AT_WORK = {
    "": (0, "Run the cell that defines it"),
    GAP + "raise NotImplementedError": (0, "not attempted"),
    "def price_gapp(price, typical):\n    return 1": (0, "is called <code>price_gapp</code>"),
    f"{GAP}return 1\n{GAP}raise NotImplementedError": (0, "]:3 replaces your answer"),
    NOISY: (1, "passed"),
    GAP + "return price.rename('<b>').round(-2) - typical": (
        0,
        "With just <code>price.rename(&#39;&lt;b&gt;&#39;)</code> in its place",
    ),
    "price_gap = 5": (0, "is no longer a function"),
    GAP + "return input()": (0, "nobody is there to type"),
    GAP + "exit()": (0, "calls <code>exit</code>"),
    GAP + "raise KeyError('<b>')": (0, "]:2\n    raise KeyError(&#39;&lt;b&gt;&#39;)"),
    GAP + "featurekit.notebook.check('price_gap')\n    return price - typical": (1, "passed"),
}


HINT, TOTAL = "featurekit.notebook.hint('price_deviation')", "featurekit.notebook.total()"
ASKED = {
    "first": HINT,
    "second": HINT,
    "level": "featurekit.notebook.hint('price_gap', level=2)",
    "unquoted": "featurekit.notebook.hint(price_gap)",
    "total": TOTAL,
    "edited": f"{GAP}return typical\n{TOTAL}",
    "Try: price_deviation": "featurekit.notebook.hint('price_deviaton')",
    "Try: price_gap": "featurekit.notebook.check('pricegap')",
    "Try: humps": "featurekit.notebook.show('hump')",
    "Try: uk": "featurekit.notebook.hint('price_gap', lang='ua')",
    "ukrainian": f"{call('check', 'price_gap', 'uk')}\n{HINT}",
}


@pytest.fixture(scope="module")
def at_work(tmp_path_factory):
    sources = [x for code in AT_WORK for x in (code, call("check", "price_gap", "en"))]
    sources += [x for code in ASKED.values() for x in ("", code)]
    cells = execute(sources, tmp_path_factory.mktemp("student"))
    return dict(zip([*AT_WORK, *ASKED], cells[1::2]))


@pytest.mark.parametrize("code", AT_WORK, ids=range(len(AT_WORK)))
def test_a_check_shows_one_verdict_on_what_the_kernel_holds(at_work, code):
    (output,), (score, text) = at_work[code].outputs, AT_WORK[code]
    assert score_of(at_work[code]) == score and text in output.data["text/html"]


def test_hints_come_one_at_a_time_or_up_to_a_level(at_work):
    counts = {
        name: len(re.findall("The (idea|tool|trap): ", shown_by(at_work[name])))
        for name in ("first", "second", "level", "unquoted")
    }
    assert counts == {"first": 1, "second": 2, "level": 2, "unquoted": 3}
    (output,) = at_work["second"].outputs
    assert "<code>" in output.data["text/html"] and "`" not in "".join(output.data.values())
    assert f"{say('hint.trap', 'uk')}: " in shown_by(at_work["ukrainian"])


@pytest.mark.parametrize("offer", [x for x in ASKED if x.startswith("Try")])
def test_a_misspelt_name_gets_the_near_ones_in_one_line(at_work, offer):
    (output,) = at_work[offer].outputs
    assert output.output_type == "error" and len(output.traceback) == 1
    assert offer in output.traceback[0]


def test_the_total_is_never_stale(at_work):
    assert "Score: 1/100" in shown_by(at_work["total"])
    assert "price_gap" not in shown_by(at_work["total"])
    assert re.search(r"Score: 0/100\s+To fix.*price_gap \(0/1\)\n", shown_by(at_work["edited"]))


def test_a_check_names_a_copied_cell_and_hints_follow_the_settings(tmp_path):
    init(tmp_path, "--lang=uk")
    folder = tmp_path / "source/features"
    notebook = nbformat.read(folder / "features.ipynb", 4)
    notebook.cells.append(nbformat.from_dict(cell_of(notebook, "solve-price_gap") | {"id": "copy"}))
    nbformat.write(notebook, folder / "features.ipynb")
    (tmp_path / "featurekit.toml").unlink()
    sources = [f"import featurekit.notebook\n{HINT}", call("check", "price_ratio", "en")]
    hint, check = execute(sources, folder, name="scratch.ipynb")
    assert f"{say('hint.idea', 'uk')}: " in shown_by(hint)
    assert "copy of the cell with <code>def price_gap(" in check.outputs[0].data["text/html"]


def test_a_loop_that_swallows_the_cell_timeout_costs_only_its_exercise(tmp_path, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    loop = GAP + "while True:\n        try: sum(range(10**5))\n        except: pass"
    right = "def price_ratio(price, typical):\n    return price / typical"
    stuck, fine = call("check", "price_gap", "en"), call("check", "price_ratio", "en")
    cells = execute(
        [PREPARE, loop, stuck, right, fine, TOTAL],
        tmp_path,
        timeout_func=lambda cell: 2 if cell.source == stuck else 300,
    )
    assert (score_of(cells[2]), score_of(cells[4])) == (0, 2)
    assert "a loop that never ends" in cells[2].outputs[0].data["text/html"]
    # nbgrader has the total, and the loop is not run again.
    assert cells[5].outputs == []
