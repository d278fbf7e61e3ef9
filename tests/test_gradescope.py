"""The autograder archive, built and run in a scratch copy of Gradescope's folders."""

import json
import shutil
import sys
import zipfile

import pytest
from click.testing import CliRunner

from answer_bank import course
from featurekit.cli.handout import gradescope
from featurekit.grading.marking import mark_submission, versions
from featurekit.platforms.gradescope_run import in_time
from featurekit.submissions.submission import Source, Submission
from featurekit.text import say
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Limits
from shipping import files_with_answers, model_answer, run, succeed, unzipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

WORK = """\
def price_ratio(price, typical):
    return price / typical


def price_gap(price, typical):
    raise ValueError("<b>mine</b>")


def price_per_gb(board):
    while True:
        pass


def phone_age(board, current_year):
    import os

    os._exit(0)
"""


def build(path, *options):
    return CliRunner().invoke(gradescope, [str(path), *options])


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("built") / "autograder.zip"
    assert build(path, "--lang", "uk", "--seed", "7", "--time-limit", "2").exit_code == 0
    return path


@pytest.fixture(scope="module")
def root(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("autograder")
    shutil.unpack_archive(archive, folder / "source")
    shutil.copy(folder / "source/run_autograder", folder)
    (folder / "run_autograder").chmod(0o755)
    # Without pip, setup.sh would turn to apt-get.
    succeed(["python3", "-m", "pip", "--version"], folder)
    quickly = {"UV_COMPILE_BYTECODE": "0", "UV_PYTHON_DOWNLOADS": "never"}
    succeed(["bash", folder / "source/setup.sh"], folder, AUTOGRADER_ROOT=folder, **quickly)
    return folder


def submit(root, files):
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
        (root / name).mkdir()
    for name, code in files.items():
        (root / "submission" / name).parent.mkdir(exist_ok=True)
        (root / "submission" / name).write_text(code, encoding="utf-8")


def marked(root, files):
    submit(root, files)
    succeed([root / "run_autograder"], root, AUTOGRADER_ROOT=root)
    return json.loads((root / "results/results.json").read_text(encoding="utf-8"))


def test_the_archive_has_its_scripts_at_the_top_and_no_answer(archive):
    with zipfile.ZipFile(archive) as opened:
        for name in ("setup.sh", "run_autograder"):
            assert opened.getinfo(name).external_attr >> 16 & 0o111
            assert opened.read(name).startswith(b"#!") and b"\r" not in opened.read(name)
    assert files_with_answers(unzipped(archive.read_bytes())) == []


def test_it_replaces_an_autograder_and_nothing_else(archive, tmp_path):
    earlier = shutil.copy(archive, tmp_path)
    assert build(earlier, "--timeout", "20").exit_code == 0
    with zipfile.ZipFile(earlier) as opened:
        assert b"--seconds 1155" in opened.read("run_autograder")
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as submissions:
        submissions.writestr("student/ex02_ratios.py", WORK)
    assert build(tmp_path / "class.zip").exit_code == 2
    assert list(unzipped((tmp_path / "class.zip").read_bytes())) == ["student/ex02_ratios.py"]


def test_the_model_answers_get_full_marks(root):
    results = marked(root, {f"exercises/{file}.py": model_answer(file) for file in course.files})
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 100
    assert {test["status"] for test in results["tests"]} == {"passed"}
    assert (results["extra_data"]["seed"], results["extra_data"]["versions"]) == (7, versions())


def test_work_that_fails_hangs_or_dies_costs_only_its_own_points(root):
    # A student's file may share its name with a module that the grader imports.
    results = marked(root, {"ex02_ratios.py": WORK, "click.py": "raise SystemExit(1)"})
    tests = {test["name"].split()[-1]: test for test in results["tests"]}
    assert results["score"] == tests["price_ratio"]["max_score"]
    assert [name for name, test in tests.items() if test["status"] == "passed"] == ["price_ratio"]
    assert "<b>mine</b>" in tests["price_gap"]["output"]
    hang = " ".join(tests["price_per_gb"]["output"].split())
    assert say("finding.timeout", "uk", seconds=2) in hang
    assert {each["output_format"] for each in [results, *tests.values()]} == {"text"}


def test_no_work_is_a_zero_that_says_why(root):
    results = marked(root, {"essay.txt": "No code."})
    assert results["score"] == 0 and sum(test["max_score"] for test in results["tests"]) == 100
    assert say("note.no-work", "uk") in results["output"]


def test_a_fault_of_the_grader_gives_no_mark(root):
    submit(root, {"ex02_ratios.py": WORK})
    (root / "results/results.json").write_text('{"score": 100}')
    [forker] = root.glob("venv/lib/*/site-packages/featurekit/workers/forker.py")
    aside = forker.rename(root / "forker.py")
    try:
        done = run([root / "run_autograder"], root, AUTOGRADER_ROOT=root)
    finally:
        aside.rename(forker)
    assert done.returncode == 3 and "GraderFault" in done.stdout
    assert not (root / "results/results.json").exists()


def test_an_exercise_that_would_use_up_the_time_leaves_the_next_its_mark():
    code = f"{WORK}\ndef phone_age(board, current_year): return current_year - board['year']"
    work = Submission({"ex02_ratios": Source("ex02_ratios.py", (code,))})
    hurried = in_time(2, seconds=604, kept_for_each=600)

    def supervise(exercise, mark):
        return hurried(exercise, mark) if exercise.name in ("price_per_gb", "phone_age") else mark()

    with Launcher(course) as launcher:
        result = mark_submission(
            course, "", work, launcher, Limits(600), files=["ex02_ratios"], supervise=supervise
        )
    endless, right = result.exercises["price_per_gb"], result.exercises["phone_age"]
    assert (endless.status, endless.score, right.status) == ("timeout", 0, "passed")
    assert endless.findings[0].say("en").startswith("Not marked")
    assert ["price_per_gb" in note.say("uk") for note in result.notes if note.needs_a_look] == [
        True
    ]
