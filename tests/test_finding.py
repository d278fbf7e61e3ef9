"""Work is found however it was saved."""

import os

import pytest

from answer_bank import course, notebook_of
from featurekit.engine.judging import mark_exercise
from featurekit.stubs import stub_files
from featurekit.submissions.finding import find_work_at
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent
from habits import write_files
from zips import zipped

RIGHT = "# Відношення\ndef price_ratio(price, typical):\n    return price / typical\n"
WRONG = RIGHT.replace("/", "*")
STUB = stub_files(course, course.language("en"))["ex02_ratios.py"]
NAME = "ex02_ratios.py"


@pytest.fixture
def marked(tmp_path, guard, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def marked(files, exercise="price_ratio", at=""):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        work = find_work_at(tmp_path / at, course.layout)
        student = LocalStudent(Loader(work, guard), guard)
        result = mark_exercise(course.exercises[exercise], student)
        return result, [note.id for note in work.notes]

    return marked


SAVED = {
    "plain": {NAME: RIGHT},
    "nested": {f"Олена О'Коннор, гр. 1/hw/v 2/exercises/{NAME}": RIGHT},
    "downloaded twice": {"EX02_RATIOS (1).py": RIGHT},
    "renamed": {"Copy of olena_ex02-ratios.PY": RIGHT},
    "Notepad": {f"{NAME}.txt": b"\xef\xbb\xbf" + RIGHT.replace("\n", "\r\n").encode()},
    "a comment in Windows-1251": {NAME: RIGHT.encode("cp1251")},
    "zip": {"work.zip": zipped({f"work/{NAME}": RIGHT, f"__MACOSX/work/._{NAME}": "\0"})},
    "zip from Windows": {"work.zip": zipped({f"work\\exercises\\{NAME}": RIGHT})},
    "zip in a zip": {"a.zip": zipped({"b.zip": zipped({NAME: RIGHT})})},
    "clutter": {
        NAME: RIGHT,
        f".ipynb_checkpoints/{NAME}": WRONG,
        f".git/{NAME}": WRONG,
        f".venv/lib/{NAME}": WRONG,
        "env/pyvenv.cfg": "",
        f"env/{NAME}": WRONG,
        f"test_{NAME}": WRONG,
        f"grader/featurekit/course/{NAME}": WRONG,
    },
    "stray modules": {
        NAME: f"import pandas, random\nassert pandas.Series and random.choice\n{RIGHT}",
        "pandas.py": "raise SystemExit",
        "random.py": "",
        "conftest.py": "raise SystemExit",
    },
    "copies that differ in comments": {NAME: RIGHT, f"old/{NAME}": f"{RIGHT}\n# done"},
    "everything in one file": {"homework.py": RIGHT},
    "a script beside the stubs": {f"exercises/{NAME}": STUB, "завдання2.py": RIGHT},
    "a script beside another file": {"ex01_rulers.py": "", "task2.py": RIGHT},
    "answers imported from a helper": {NAME: f"{STUB}\nfrom mine import *", "mine.py": RIGHT},
    "a missing library on a shared line": {
        NAME: f"import no_such, numpy as np\n{RIGHT.replace('price /', 'np.array(price) /')}"
    },
    "a notebook that writes the file": {"a.ipynb": notebook_of([f"%%writefile {NAME}\n{RIGHT}"])},
    "a notebook beside the stubs": {NAME: STUB, "features.ipynb": notebook_of([RIGHT])},
}


@pytest.mark.parametrize("name", SAVED)
def test_work_is_found(name, marked):
    result, notes = marked(SAVED[name])
    assert (result.status, notes) == ("passed", [])


@pytest.mark.parametrize(
    ("files", "finding", "note"),
    [
        ({NAME: RIGHT, "ex02_ratios (1).py": WRONG}, "ambiguous-file", "ambiguous-file"),
        (
            {f"exercises/{NAME}": STUB, f"solutions/{NAME}": RIGHT},
            "ambiguous-file",
            "ambiguous-file",
        ),
        ({"essay.pdf": "%PDF", "main.py": "print(1)"}, "file-missing", "no-work"),
        ({NAME: RIGHT + "#" * 6_000_000}, "refused", "too-large"),
        ({"a.zip": zipped({NAME: RIGHT + "#" * 6_000_000})}, "refused", "too-large"),
        ({"a.zip": zipped({NAME: RIGHT})[:-30]}, "refused", "broken-zip"),
        ({"a.zip": zipped({NAME: RIGHT, "../../x.py": ""})}, "refused", "path-escapes"),
        ({"a.zip": zipped({f"/tmp/{NAME}": RIGHT})}, "refused", "path-escapes"),
        ({NAME: RIGHT.encode("utf-16")}, "refused", "not-utf8"),
        ({"ex01_rulers.py": "", "rest.rar": "Rar!"}, "file-missing", "not-a-zip"),
        ({"features.ipynb": "<html>"}, "refused", "broken-notebook"),
    ],
)
def test_what_cannot_be_marked_is_flagged_and_never_guessed(files, finding, note, marked):
    result, notes = marked(files)
    assert (result.score, result.findings[0].id, notes) == (0, finding, [note])


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({NAME: STUB, "ex02_ratios (1).py": RIGHT}, "stub-passed-over"),
        ({NAME: RIGHT, "draft.py": WRONG}, "answers-passed-over"),
        ({f"a/{NAME}": RIGHT, "b/ex04_time.py": "def is_night(hour): return 1"}, "several-folders"),
    ],
)
def test_a_clear_choice_is_made_and_flagged(files, note, marked):
    result, notes = marked(files)
    assert (result.status, notes) == ("passed", [note])


@pytest.mark.parametrize(
    ("code", "finding"),
    [
        (STUB, "todo"),
        (RIGHT + STUB, "stub-comes-last"),
        (RIGHT.replace("return", "raise NotImplementedError\n    return"), "still-raises"),
    ],
)
def test_an_answer_hidden_by_the_stub_is_told_from_no_answer(code, finding, marked):
    result, _ = marked({NAME: code})
    assert (result.status == "todo", result.findings[0].id) == (code == STUB, finding)


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
def test_a_link_to_someone_elses_work_and_a_pipe_are_not_read(marked, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / NAME).symlink_to(tmp_path / "theirs" / NAME)
    os.mkfifo(tmp_path / "mine" / "ex01_rulers.py")
    result, notes = marked({f"theirs/{NAME}": RIGHT}, at="mine")
    assert (result.score, notes) == (0, ["path-escapes"])


def corridor(imports, ratio="price_ratio"):
    return (
        f"{imports}\ndef outside_corridor(price, typical, factor=2.0):\n"
        f"    ratio = {ratio}(price, typical)\n    return (ratio < 1 / factor) | (ratio > factor)\n"
    )


@pytest.mark.parametrize(
    "code",
    [
        corridor("from ex02_ratios import price_ratio"),
        corridor("from exercises.ex02_ratios import price_ratio"),
        corridor("from .ex02_ratios import *"),
        corridor("from . import ex02_ratios", "ex02_ratios.price_ratio"),
        corridor("import exercises.ex02_ratios", "exercises.ex02_ratios.price_ratio"),
        corridor("import exercises.ex02_ratios as e", "e.price_ratio"),
        corridor("import helpers", "helpers.price_ratio"),
        corridor("from statistics import price_ratio"),
        corridor("", "__import__('helpers').price_ratio"),
    ],
)
def test_earlier_files_and_helpers_can_be_imported(code, marked):
    files = {"EX02_ratios (1).py": RIGHT, "helpers.py": RIGHT, "statistics.py": RIGHT}
    result, _ = marked({**files, "ex05_interactions.py": code}, "outside_corridor")
    assert result.status == "passed"


def test_a_syntax_error_costs_its_own_file_and_names_the_line(marked):
    files = {
        NAME: f"{RIGHT}def price_gap(price, typical)\n    return 1\n",
        "ex05_interactions.py": corridor("from ex02_ratios import price_ratio"),
    }
    broken, _ = marked(files)
    assert (broken.status, broken.findings[0].id, broken.place.line) == (
        "crashed",
        "syntax-error",
        4,
    )
    assert marked(files, "outside_corridor")[0].status == "passed"


def test_work_among_an_instructors_files_takes_none_of_them_along(tmp_path):
    code = f"{RIGHT}open('grades.csv')"
    write_files(tmp_path, {"grades.csv": "", NAME: code, f"exercises/{NAME}": code})

    def copied(path):
        return {str(name) for name in find_work_at(tmp_path / path, course.layout).files}

    assert (copied(NAME), copied("exercises")) == ({NAME}, {f"exercises/{NAME}"})
    write_files(tmp_path, {"featurekit.toml": "", f"solutions/{NAME}": RIGHT})
    assert copied("exercises") == {"grades.csv", "featurekit.toml", NAME, f"exercises/{NAME}"}
