"""The same made-up submissions get one mark from every front end."""

import contextlib
import json
import shutil
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from answer_bank import EN, ROOT
from featurekit.courses import default_course
from featurekit.platforms import gradescope_run
from featurekit.stubs import stub_files
from habits import ANYWHERE, IN_SCRIPTS, OTHER_ANSWERS, POINTS, Habit, all_at_once, write_files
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
from phoneboard.table import SNAPSHOT

pytestmark = [
    pytest.mark.filterwarnings("ignore:Object of type <Submitted"),
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux"),
]

TOGETHER = [x for x in (ANYWHERE | IN_SCRIPTS).values() if x.encoding == "utf-8"]
SCRIPTS = ANYWHERE | IN_SCRIPTS | {"script": all_at_once(TOGETHER)}
NOTEBOOKS = ["habits", "names"]
REUSED = {
    "typical_price": 'keys = ["model", "year"]\n\ndef typical_price(board):\n'
    '    return board.groupby(keys)["price"].transform("median")',
    "price_ratio": "def calc(a, b):\n    return a / b\n\n"
    "def price_ratio(price, typical):\n    return calc(price, typical)",
    "price_gap": "if __name__ == '__main__':\n    signs = [1]\n\n"
    "def price_gap(price, typical):\n    return signs[0] * (price - typical)",
}
LATER = 'keys = ["model"]\nsigns.insert(0, -1)\n\ndef calc(a, b):\n    return a * b'


def notebooks(released):
    habit = all_at_once(list(ANYWHERE.values()))
    habits = filled_in(released, OTHER_ANSWERS | {"price_ratio": habit.function()})
    switched = cell_of(habits, "solve-price_gap")
    switched["cell_type"] = "markdown"
    del switched["outputs"], switched["execution_count"]
    names = filled_in(released, REUSED)
    add_cell(names, LATER, after="price_gap")
    return {"habits": (habits, habit.files), "names": (names, {})}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("answers") / "answers"
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
            patch.setenv(name, str(root.with_name(name)))
        featurekit(ROOT, "nbgrader", "init", str(root))
        nbgrader(root, "generate_assignment", "features")
        released = read_notebook(root / "release/features/features.ipynb")
        stub = {"ex02_ratios.py": stub_files(default_course(), EN)["ex02_ratios.py"]}
        for name, (notebook, files) in notebooks(released).items():
            write_files(hand_in(root, name, notebook), files | stub)
        shutil.copytree(root, root.with_name("stock"))
        for name, habit in SCRIPTS.items():
            write_files(
                hand_in(root, name, {}), habit.handout | {"board.csv": SNAPSHOT.read_bytes()}
            )
        yield root


def totals(course):
    return {student: sum(marks.values()) for student, marks in automatic_marks(course).items()}


def test_grade(course, tmp_path):
    said = featurekit(course, "grade", "submitted", f"--out={tmp_path}", "--jobs=1")
    rows = rows_by("student", tmp_path / "grades.csv")
    assert {name: int(row["total"]) for name, row in rows.items()} == dict.fromkeys(
        [*SCRIPTS, *NOTEBOOKS], POINTS
    )
    assert "features/exercises/ex02_ratios.py was marked" in said and "may be lost" not in said


def test_pytest(course, tmp_path, run):
    home = shutil.copytree(course / "submitted", tmp_path / "answers")
    folders = [f"{name}/features/exercises" for name in SCRIPTS]
    files = [f"{name}/features/ex02_ratios.py" for name in NOTEBOOKS]
    run("pytest", *folders, *files, "--junitxml=report.xml", "-ojunit_family=xunit1", cwd=home)
    scores = Counter()
    for case in ElementTree.parse(home / "report.xml").iter("testcase"):
        student = case.get("file").partition("/")[0]
        scores[student] += int(case.find(".//property[@name='score']").get("value"))
    assert dict(scores) == dict.fromkeys([*SCRIPTS, *NOTEBOOKS], POINTS)


@pytest.mark.parametrize(
    ("student", "path"),
    [("script", "exercises"), ("habits", "."), ("names", "features.ipynb")],
)
def test_check(course, tmp_path, student, path):
    folder = course / "submitted" / student / "features"
    before = sorted(folder.rglob("*"))
    featurekit(folder, "check", path, f"--json={tmp_path / 'result.json'}", exit_code=1)
    assert json.loads((tmp_path / "result.json").read_bytes())["score"] == POINTS
    assert sorted(folder.rglob("*")) == before


@pytest.mark.parametrize("student", ["script", *NOTEBOOKS])
def test_gradescope(course, tmp_path, student):
    arguments = [str(tmp_path / "results.json"), "--seconds=500", "--lang=en"]
    with contextlib.chdir(course / "submitted" / student):
        assert CliRunner().invoke(gradescope_run.main, arguments).exit_code == 0
    assert json.loads((tmp_path / "results.json").read_bytes())["score"] == POINTS


def test_our_autograde(course):
    featurekit(course, "nbgrader", "autograde", "--jobs=1")
    assert totals(course) == dict.fromkeys([*SCRIPTS, *NOTEBOOKS], POINTS)


def test_stock_autograde(course):
    nbgrader(course.with_name("stock"), "autograde", "features")
    assert totals(course.with_name("stock")) == dict.fromkeys(NOTEBOOKS, POINTS)


def test_loose_files_find_the_handout_around_them(tmp_path):
    habit = IN_SCRIPTS["board-by-its-own-path"]
    loose = Habit(
        f"{habit.top}\nONE = int(open('one.txt').read())\nopen('exercises/log', 'w').close()",
        f"assert open('exercises/log')\n{habit.body} * ONE",
    )
    write_files(tmp_path, {"ex02_ratios.py": loose.function(), "one.txt": "1"})
    assert "Score: 2/100" in featurekit(tmp_path, "check", ".", exit_code=1)
