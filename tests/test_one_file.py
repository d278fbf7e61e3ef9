"""`featurekit handout --notebook`. tests/colab_trial.py tries it on Colab's versions."""

import ast
import base64
import json
import random
import re
import sys
from importlib.metadata import distribution

import nbformat
import pytest

from answer_bank import ROOT, course
from featurekit.courses import course_at
from featurekit.platforms.handout_wheel import zipped
from featurekit.submissions.finding import find_work_at
from featurekit.submissions.packed_kit import MARK, packed
from featurekit.submissions.sources import MAX_SOURCE
from featurekit.submissions.submission import work_in
from featurekit.text import say
from nbgrader_class import cell_of, featurekit
from one_file import add, graded, hand_in, hand_out, marks_seen, run_all, shown_by, solve
from shipping import files_in, files_with_answers, run, unzipped

PAYLOAD = re.compile(rf"{MARK}([\w-]+)")
ASSIGNMENT = """lang = "uk"
exercises = ["price_gap", "price_ratio", "price_deviation", "is_night"]
[points]
price_gap = 7
"""
ANSWERS = {
    "price_gap": "sign = 1\n\ndef price_gap(price, typical):\n    return sign * (price - typical)",
    "price_ratio": "%%time\ndef price_ratio(price, typical):\n\n    return price / typical",
    "price_deviation": "def price_deviation(price, typical):\n    return price",
}
SCRATCH = [
    "%matplotlib inline\n" + "!echo pip install nothing\n" * 12,
    '"""A remark."""\nsign = -1',
    "featurekit.notebook.hint('price_gap')",
]


def kit_in(notebook):
    return unzipped(base64.urlsafe_b64decode(PAYLOAD.search(notebook.cells[0].source)[1] + "=="))


def test_it_is_one_valid_file_with_a_folded_first_cell_and_no_answer(tmp_path):
    notebook = hand_out(tmp_path)
    nbformat.validate(notebook)
    first, *others = notebook.cells
    assert first.metadata == {"cellView": "form", "jupyter": {"source_hidden": True}}
    assert first.source.startswith("# @title ") and "total(" in others[-1].source
    assert not any(cell.metadata for cell in others)
    code = "\n".join(cell.source for cell in others if cell.cell_type == "code")
    assert files_with_answers(kit_in(notebook) | {"cells.py": code.encode()}) == []
    # Its check of Python's version must get to run.
    ast.parse(first.source, feature_version=(3, 7))

    (tmp_path / "out/features.ipynb").write_text("mine")
    assert "overwrite" in featurekit(tmp_path, "handout", "out", "--notebook", exit_code=2)


def test_another_course_comes_without_its_answers_or_the_lecture(tmp_path):
    hunt = course_at(ROOT / "courses/leak_hunt")
    notebook = hand_out(tmp_path, "--course", str(hunt.folder))
    kit = kit_in(notebook)
    assert "kit/course/data/flights.csv" in kit
    assert not [name for name in kit if re.search("solutions|starter|phone", name)]
    work = find_work_at(tmp_path / "out", hunt.layout)
    assert work_in(work.modules[hunt.files[0]], tuple(hunt.exercises)) == ""


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    """The instructor's folder, and the notebook after Run All in a folder with other settings."""
    folder = tmp_path_factory.mktemp("instructor")
    (folder / "featurekit.toml").write_text(ASSIGNMENT)
    notebook = hand_out(folder)
    for name, code in ANSWERS.items():
        cell_of(notebook, f"solve-{name}")["source"] = code
    for code in SCRATCH:
        add(notebook, "price_gap", code)
    add(notebook, "price_gap", r'My """note""": $\underline{x}$ "', nbformat.v4.new_markdown_cell)
    add(notebook, "set-up", "print(featurekit.__file__)").id = "where"
    add(notebook, "where", "open('board.csv', 'a').write('mine')").id = "edit"
    add(notebook, "edit", notebook.cells[0].source).id = "again"
    (folder / "student").mkdir()
    (folder / "student/featurekit.toml").write_text('course = "elsewhere"\n')
    run_all(notebook, folder / "student")
    return folder, notebook


def test_the_first_cell_brings_the_kit_and_the_data_and_overwrites_nothing(student):
    folder, notebook = student
    assert shown_by(notebook.cells[0]).strip() == say("setup.ready", "uk")
    assert str(ROOT) not in shown_by(cell_of(notebook, "where"))
    assert say("setup.file-kept", "uk", name="board.csv") in shown_by(cell_of(notebook, "again"))
    assert files_in(folder / "student") == {
        "board.csv": course.given_files["board.csv"] + b"mine",
        "featurekit.toml": b'course = "elsewhere"\n',
    }


def test_the_total_follows_the_assignment_and_says_why_it_fell(student):
    total = shown_by(student[1].cells[-1])
    rest = sum(course.exercises[x].points for x in ("price_ratio", "price_deviation", "is_night"))
    assert say("summary.score", "uk", score=2, max_score=7 + rest) in total
    assert say("note.passed-before", "uk", name="price_gap").replace("`", "") in total


def test_the_notebook_and_both_downloads_get_the_marks_that_were_shown(student):
    folder, notebook = student
    seen = {x: int(shown_by(cell_of(notebook, x))) for x in [*ANSWERS, "is_night"]}
    assert seen == {"price_gap": 7, "price_ratio": 2, "price_deviation": 0, "is_night": 0}
    for way, result in graded(notebook, folder).items():
        assert result == (seen, []), way


def test_a_new_course_works_from_the_file_alone(tmp_path):
    featurekit(tmp_path, "course", "new", "rides")
    rides = course_at(tmp_path / "rides")
    notebook = hand_out(tmp_path, "--course", "rides")
    solve(notebook, rides)
    add(notebook, "imports", "len(pd.read_csv('data/rides.csv'))").id = "read"
    run_all(notebook, tmp_path / "student")
    assert int(shown_by(cell_of(notebook, "read"))) > 0
    assert sum(marks_seen(notebook, rides).values()) == rides.points
    assert say("summary.built", "en") in shown_by(notebook.cells[-1])


@pytest.mark.parametrize(
    "broken", ["print(", "x = = 1", "def f(:\n    pass", "for x in y:", "x = 'a", "!ls\nif x"]
)
def test_a_syntax_error_in_a_download_costs_only_its_cell(tmp_path, broken):
    right = "def price_gap(price, typical):\n    gap = price - typical\n\n# done\n    return gap"
    cells = [broken, right, broken, "import featurekit.notebook\n\nfeaturekit.notebook.total()"]
    hand_in(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)]), tmp_path)
    for way in ("colab", "jupyter"):
        source = find_work_at(tmp_path / way, course.layout).modules["ex02_ratios"]
        assert source.is_notebook and right in map(str.strip, source.cells)


def test_a_large_kit_passes_no_limit(tmp_path):
    notebook = hand_out(tmp_path)
    large = packed(random.Random(0).randbytes(MAX_SOURCE))
    notebook.cells[0].source = PAYLOAD.sub(large, notebook.cells[0].source)
    hand_in(notebook, tmp_path / "class")
    for folder in (tmp_path / "class").iterdir():
        work = find_work_at(folder, course.layout)
        assert work.notes == [] and len(work.modules["ex02_ratios"].text) < 100_000


def test_only_what_is_missing_is_installed_and_nothing_is_upgraded(tmp_path):
    """With pip itself, and made-up packages in a folder for its index."""
    wheels = {"old-1": "", "old-2": "", "content-1": "old>=1", "greedy-1": "old>=2"}
    for name, needs in wheels.items():
        package, number = name.split("-")
        about = f"Metadata-Version: 2.1\nName: {package}\nVersion: {number}\n"
        files = {
            f"{package}.py": "",
            f"{name}.dist-info/METADATA": about + (needs and f"Requires-Dist: {needs}\n"),
            f"{name}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
            f"{name}.dist-info/RECORD": "",
        }
        content = zipped({x: y.encode() for x, y in files.items()})
        (tmp_path / f"{name}-py3-none-any.whl").write_bytes(content)
    run([sys.executable, "-m", "venv", "--without-pip", "venv"], tmp_path)
    [libraries] = tmp_path.glob("venv/lib/*/site-packages")
    for name, content in unzipped((tmp_path / "old-1-py3-none-any.whl").read_bytes()).items():
        (libraries / name).parent.mkdir(exist_ok=True)
        (libraries / name).write_bytes(content)
    (libraries / "pip").symlink_to(distribution("pip").locate_file("pip"))
    steps = [{"old": "old>=2", "content": "content"}, {"greedy": "greedy"}]
    code = (
        "from featurekit.platforms.handout_setup import install_missing\n"
        f"for needs in {json.dumps(steps)}: install_missing(needs, 'en'); import content"
    )
    variables = {"PYTHONPATH": ROOT / "grader", "PIP_NO_INDEX": 1, "PIP_FIND_LINKS": tmp_path}
    said = run(["python", "-c", code], tmp_path, tmp_path / "venv", **variables).stdout
    assert "old 1 is older" in said and "Could not install: greedy" in said
    installed = {path.name for path in libraries.glob("*.dist-info")}
    assert installed == {"old-1.dist-info", "content-1.dist-info"}


def test_the_closing_words_ask_for_own_files_and_those_count_in_a_zip(tmp_path):
    notebook = hand_out(tmp_path)
    assert "in one folder or zip" in cell_of(notebook, "closing").source
    cell_of(notebook, "solve-price_ratio").source = (
        "from mine import divide\n\ndef price_ratio(price, typical):\n"
        "    return divide(price, typical) * int(open('one.txt').read())"
    )
    files = {"mine.py": b"def divide(a, b):\n    return a / b", "one.txt": b"1"}
    (tmp_path / "class").mkdir()
    archive = zipped(files | {"features.ipynb": nbformat.writes(notebook).encode()})
    (tmp_path / "class/made-up.zip").write_bytes(archive)
    featurekit(tmp_path, "grade", "class", "--out", "marks", "--jobs", "1")
    assert json.loads((tmp_path / "marks/made-up/result.json").read_bytes())["score"] == 2
