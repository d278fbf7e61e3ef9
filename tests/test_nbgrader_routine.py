"""A made-up class goes through nbgrader's whole routine, with real kernels and gradebooks."""

import ast
import copy
import html
import re
import shutil
import tomllib
from types import SimpleNamespace

import pytest
from nbgrader.api import Gradebook

from answer_bank import ROOT, mixed_answers
from featurekit.grading import parallel as batch
from featurekit.platforms.nbgrader import autograding
from nbgrader_class import (
    add_cell,
    automatic_marks,
    cell_of,
    featurekit,
    filled_in,
    hand_in,
    nbgrader,
    read_notebook,
    rows_by,
)

pytestmark = pytest.mark.filterwarnings("ignore:Object of type <Submitted")

GAP = "def price_gap(price, typical):\n    return price - typical"
MEAN = """def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform("mean")"""
SCRIPT = "Night wraps round. <script>alert(1)</script>"
NOISY = """
import logging, os, sys, warnings
log = logging.getLogger("mine")
log.addHandler(logging.StreamHandler())

def price_ratio(price, typical):
    warnings.warn("careful")
    print("to stderr", file=sys.stderr)
    log.error("logged")
    os.write(2, b"past Python\\n")
    return price / typical
"""
AWKWARD = {
    "price_ratio": NOISY,
    "price_gap": "def price_gap(price, typical):\n    return check(price, typical)",
    "price_per_gb": "def price_per_gb(board):\n    return board['price']",
    "phone_age": "1 / 0\ndef phone_age(board, current_year):\n"
    "    return current_year - board['year']\nphone_age = phone_age(load_board(), 2024)",
    "price_deviation": "def price_deviation(price, typical):\n    while True:\n        pass",
    "is_night": "def is_night(hour):\n    return hour > int(input())",
    "epoch_seconds": "def epoch_seconds(published):\n    import featurekit.course",
    "days_since": "def days_since(published, reference):\n    exit()",
    "model_median_price": "def model_median_price(board)\n    return 1",
}
LATER = """
def check(a, b):
    return a - b

def price_per_gb(board):
    return board["price"] / board["memory_gb"]
"""


def autograde(folder, *arguments, **expected):
    return featurekit(folder, "nbgrader", "autograde", "--time-limit=3", *arguments, **expected)


def gradebook(course):
    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def exported(course):
    nbgrader(course, "export")
    return rows_by("student_id", course / "grades.csv")


def autograded(course, student):
    return read_notebook(course / "autograded" / student / "features" / "features.ipynb")


def feedback(course, student):
    return (course / "feedback" / student / "features" / "features.html").read_text("utf-8")


def hand_in_what_stock_fails_on(course, released):
    def notebook():
        return filled_in(released, {"price_gap": GAP, "typical_price": MEAN}, midnight=SCRIPT)

    cells = notebook()
    cells["cells"] += [copy.deepcopy(cell_of(cells, "price_gap"))]
    cells["cells"].remove(cell_of(cells, "typical_price"))
    cell_of(cells, "correlation")["source"] = "3"
    hand_in(course, "cells", cells)

    stripped = notebook() | {"metadata": {}, "nbformat_minor": 0}
    stripped["cells"] = [
        {key: value for key, value in cell.items() if key != "id"} | {"metadata": {}}
        for cell in stripped["cells"]
    ]
    hand_in(course, "stripped", stripped)
    hand_in(course, "renamed", {"Ознаки (1).ipynb": notebook()})

    dead = notebook()
    add_cell(dead, "import os\nos._exit(1)", after="imports")
    hand_in(course, "dead", dead)
    hand_in(course, "files", {"ex02_ratios.py": f"import numpy\n\n{GAP}\n\n{MEAN}\n"})
    hand_in(course, "broken", {"features.ipynb": "{"})


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """`stock` is marked by nbgrader, and `ours`, which has more students, by featurekit."""
    root = tmp_path_factory.mktemp("term")
    stock, ours, home = root / "stock", root / "ours", root / "olena"
    for folder in (root / "exchange", home):
        folder.mkdir()
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
            patch.setenv(name, str(root / name))
        patch.setattr("nbgrader.exchange.default.submit.get_username", lambda: "olena")
        patch.setattr("nbgrader.utils.find_owner", lambda path: "olena")

        featurekit(ROOT, "nbgrader", "init", str(stock))
        with (stock / "nbgrader_config.py").open("a") as config:
            config.write(f"c.Exchange.root = {str(root / 'exchange')!r}\n")
            config.write(f"c.Exchange.cache = {str(root / 'cache')!r}\n")
            config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
        shutil.copy(stock / "nbgrader_config.py", home)
        nbgrader(stock, "generate_assignment", "features")
        nbgrader(stock, "db", "assignment", "add", "features", "--duedate=2999-01-01 00:00:00 UTC")
        nbgrader(stock, "release_assignment", "features")

        nbgrader(home, "fetch_assignment", "features")
        fetched = home / "features" / "features.ipynb"
        released = read_notebook(fetched)
        code = {name: answer.code for name, answer in mixed_answers(1).items()}
        code["typical_price"] = MEAN
        work = hand_in(root, "olena", filled_in(released, code, midnight="It wraps round."))
        shutil.copy(work / "features.ipynb", fetched)
        nbgrader(home, "submit", "features")
        nbgrader(stock, "collect", "features")

        awkward = filled_in(released, AWKWARD)
        add_cell(awkward, "%config InteractiveShell.ast_node_interactivity = 'none'", "imports")
        add_cell(awkward, LATER)
        awkward["cells"].remove(cell_of(awkward, "price_per_gb"))
        hand_in(stock, "awkward", awkward, timestamp="2999-01-02 00:00:00 UTC")

        shutil.copytree(stock, ours)
        hand_in_what_stock_fails_on(ours, released)
        nbgrader(stock, "autograde", "features")
        said = autograde(ours)
        featurekit(
            root, "grade", str(ours / "submitted"), "--out=marks", "--time-limit=3", "--seed=0"
        )
        nbgrader(stock, "generate_feedback", "features", "--student=awkward")
        for student in ("olena", "stripped"):
            nbgrader(ours, "generate_feedback", "features", f"--student={student}")
        graded = rows_by("student", root / "marks" / "grades.csv")
        yield SimpleNamespace(
            stock=stock, ours=ours, home=home, released=released, graded=graded, said=said
        )


@pytest.fixture
def course(term, tmp_path):
    """A course to change, with the assignment generated and nothing handed in."""
    folder = tmp_path / "course"
    shutil.copytree(term.stock, folder, ignore=shutil.ignore_patterns("submitted", "autograded"))
    return folder


@pytest.mark.parametrize(("path", "students"), [("stock", 2), ("ours", 8)])
def test_marks_equal_those_of_grade(term, path, students):
    marks, export = automatic_marks(getattr(term, path)), exported(getattr(term, path))
    assert len(marks) == len(export) == students
    for student, own in marks.items():
        row = term.graded[student]
        assert own == {name: float(row[name] or 0) for name in list(row)[2:-1]}
        assert float(export[student]["raw_score"]) == float(row["total"] or 0)
        assert (row["total"] == "") == (student == "broken")
    assert 60 < float(export["olena"]["score"]) < 100


def test_a_test_cell_gives_partial_credit(term):
    assert 0 < automatic_marks(term.stock)["olena"]["typical_price"] < 4


def test_noise_later_cells_and_scratch_lines_cost_nothing_in_stock(term):
    earned = {name: mark for name, mark in automatic_marks(term.stock)["awkward"].items() if mark}
    assert earned == {"price_ratio": 2, "price_gap": 1, "price_per_gb": 1, "phone_age": 1}
    assert "Look for a loop that never ends" in feedback(term.stock, "awkward")


@pytest.mark.parametrize("path", ["stock", "ours"])
def test_a_late_student_gets_the_courses_penalty(term, path):
    row = exported(getattr(term, path))["awkward"]
    assert (row["raw_score"], row["late_submission_penalty"], row["score"]) == ("5.0", "5.0", "0.0")


@pytest.mark.parametrize("student", ["cells", "stripped", "renamed", "dead", "files"])
def test_work_that_stock_fails_on_is_marked_and_restored(term, student):
    marks, notebook = automatic_marks(term.ours)[student], autograded(term.ours, student)
    assert (marks["price_gap"], marks["correlation"]) == (1, 0)
    assert [
        x["metadata"]["nbgrader"] for x in notebook["cells"] if "nbgrader" in x["metadata"]
    ] == [x["metadata"]["nbgrader"] for x in term.released["cells"] if "nbgrader" in x["metadata"]]
    assert cell_of(notebook, "solve-price_gap")["source"] == GAP
    assert (
        "the group&#39;s mean"
        in cell_of(notebook, "typical_price")["outputs"][0]["data"]["text/html"]
    )
    assert ("Night wraps" in cell_of(notebook, "explain-midnight")["source"]) == (
        student != "files"
    )


def test_an_unreadable_notebook_is_brought_to_the_instructor(term):
    assert "broken: features.ipynb is not a readable notebook" in term.said
    assert "not a readable notebook" in autograded(term.ours, "broken")["cells"][0]["source"]


@pytest.mark.parametrize("path", ["stock", "ours"])
def test_only_written_answers_wait_for_a_marker(term, path):
    with gradebook(getattr(term, path)) as book:
        notebook = book.find_submission_notebook("features", "features", "olena")
        assert [x.name for x in notebook.grades if x.needs_manual_grade] == ["explain-midnight"]
        blank = {x.name for x in notebook.comments if x.comment == "No response."}
    assert blank == {"explain-two-humps", "explain-too-good", "explain-own-label"}


def test_feedback_reaches_the_student_with_the_mistake_and_its_table(term):
    nbgrader(term.ours, "release_feedback", "features")
    nbgrader(term.home, "fetch_feedback", "features")
    (page,) = (term.home / "features" / "feedback").glob("*/features.html")
    text = html.unescape(page.read_text("utf-8"))
    assert re.search(r"This is the group's mean.*?>yours</th>", text, re.DOTALL)


def test_a_students_html_stays_text(term):
    page = feedback(term.ours, "stripped")
    assert "alert(1)" in page and "<script>alert(1)" not in page


def test_nothing_released_gives_away_a_solution(term):
    def squeezed(text):
        return re.sub(r"\s|\\n|\\", "", html.unescape(re.sub(r"</?span[^>]*>", "", text)))

    explained = tomllib.loads((ROOT / "solutions" / "explanations.toml").read_text("utf-8"))
    secrets = [text.strip()[:60] for text in explained["en"].values()]
    for path in (ROOT / "solutions").glob("ex*.py"):
        code = path.read_text("utf-8")
        statements = (x for x in ast.walk(ast.parse(code)) if isinstance(x, ast.Return))
        secrets += [text for x in statements if len(text := ast.get_source_segment(code, x)) > 30]
    source = squeezed((term.stock / "source" / "features" / "features.ipynb").read_text("utf-8"))
    source = source.replace('","', "")
    assert len(secrets) > 25 and all(squeezed(x).replace('","', "") in source for x in secrets)

    public = [*term.stock.glob("release/**/*.*"), *term.stock.glob("feedback/**/*.*")]
    public += [*term.ours.glob("feedback/stripped/**/*.*")]
    text = squeezed("".join(path.read_text("utf-8") for path in public)).replace('","', "")
    own = squeezed("".join([*AWKWARD.values(), LATER])).replace("'", '"')
    secrets = [squeezed(x).replace('","', "") for x in secrets]
    assert [x for x in secrets if x in text and x not in own] == []


def test_validate_names_what_is_not_at_full_marks(term, tmp_path):
    notebook = filled_in(term.released, {"price_gap": GAP, "typical_price": MEAN})
    folder = hand_in(tmp_path, "olena", {"mine.ipynb": notebook, "features.ipynb": term.released})
    said = nbgrader(folder, "validate", "mine.ipynb")
    assert "VALIDATION FAILED ON 34 CELL(S)" in said and "price_gap" not in said
    assert "One scam price drags a mean; the task asks for the median." in " ".join(said.split())


def test_manual_marks_and_comments_survive_a_regrade(term, course):
    def mark_by_hand():
        with gradebook(course) as book:
            grade = book.find_grade("explain-midnight", "features", "features", "taras")
            grade.manual_score, grade.needs_manual_grade = 1.5, False
            comment = book.find_comment("explain-midnight", "features", "features", "taras")
            comment.manual_comment = "Nearly."
            book.db.commit()

    def state():
        with gradebook(course) as book:
            notebook = book.find_submission_notebook("features", "features", "taras")
            comments = [x.manual_comment for x in notebook.comments if x.manual_comment]
            penalty = notebook.late_submission_penalty
            return notebook.score, penalty, notebook.needs_manual_grade, comments

    late = "2999-01-01 01:00:00 UTC"
    hand_in(course, "taras", filled_in(term.released, {"price_gap": GAP}, midnight="So."), late)
    assert "Late: taras loses 1 " in autograde(course)
    mark_by_hand()
    with gradebook(course) as book:
        book.grant_extension("features", "taras", days=1)
    assert "Marked 0, unchanged 1." in autograde(course)
    assert state() == (2.5, None, False, ["Nearly."])

    # A backup copy goes along, as `nbgrader submit` sends the whole folder.
    backup = filled_in(term.released, {"price_gap": GAP.replace("-", "+")})
    work = filled_in(term.released, {"price_gap": GAP, "price_ratio": NOISY}, midnight="So so.")
    hand_in(course, "taras", {"features.ipynb": work, "features-Copy1.ipynb": backup}, late)
    assert "and features.ipynb was marked" in autograde(course)
    assert state() == (4.5, None, True, ["Nearly."])


def test_a_grader_fault_is_loud_and_never_a_zero(term, course, monkeypatch):
    def failing(course, work, *_):
        return [batch.Unmarked(name, "a made-up fault") for name, _ in work]

    monkeypatch.setattr(autograding, "mark_many", failing)
    hand_in(course, "taras", term.released)
    assert "gave no mark to: taras" in autograde(course, exit_code=3)
    assert "taras" not in automatic_marks(course) and not (course / "autograded").exists()


def test_a_failed_rerun_takes_the_earlier_mark_back(term, course, monkeypatch):
    hand_in(course, "taras", {"ex02_ratios.py": f"import absent\n{GAP} + absent.ZERO"})
    assert "`absent`" in autograde(course, "--jobs=1")
    with gradebook(course) as book:
        assert book.find_grade("price_gap", "features", "features", "taras").needs_manual_grade
    monkeypatch.setattr(
        autograding,
        "mark_many",
        lambda course, work, *_: [batch.Unmarked(x, "made up") for x, _ in work],
    )
    autograde(course, exit_code=3)
    assert set(automatic_marks(course)["taras"].values()) == {None}


def test_the_courses_own_layout_and_exclusions_are_followed(term, course):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("c.CourseDirectory.autograded_directory = 'marked'\n")
        config.write("c.CourseDirectory.student_id_exclude = 'assistant'\n")
    for student in ("assistant", "taras"):
        hand_in(course, student, {"ex02_ratios.py": GAP})
    hand_in(course, "undated", {"ex02_ratios.py": GAP}, timestamp="soon")
    assert "timestamp.txt holds no date" in autograde(course, "--jobs=1", exit_code=3)
    assert [path.name for path in (course / "marked").iterdir()] == ["taras"]


@pytest.mark.parametrize(
    ("change", "message"),
    [("source", "holds a test of your own"), ("points", "is worth 5 points")],
)
def test_a_test_cell_that_the_workers_cannot_mark_is_refused(course, change, message):
    with gradebook(course) as book:
        if change == "source":
            book.find_source_cell("price_gap", "features", "features").source += "\nassert False"
        else:
            book.find_grade_cell("price_gap", "features", "features").max_score = 5
        book.db.commit()
    assert message in autograde(course, exit_code=2)


def test_a_wrong_call_says_what_to_do(course, tmp_path):
    assert "nbgrader collect features" in autograde(course, exit_code=2)
    assert "taras has not submitted" in autograde(course, "--student=taras", exit_code=2)
    assert "generate_assignment features" in autograde(tmp_path, exit_code=2)
    (course / "nbgrader_config.py").write_text("c.Execute.timeout = thirty")
    assert "thirty" in autograde(course, exit_code=2)
