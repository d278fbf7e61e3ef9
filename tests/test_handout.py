import base64
import csv
import hashlib
import json
import re
import shutil
import sys
from importlib.metadata import version

import pytest
from click.testing import CliRunner

import phoneboard
from answer_bank import ROOT, course
from featurekit.cli.handout import handout
from featurekit.platforms.handout import handout_files
from featurekit.settings import settings_for
from featurekit.stubs import stub_files
from featurekit.submissions.pins import installed
from featurekit.text import LANGUAGES, say
from shipping import files_in, files_with_answers, model_answer, run, succeed, unzipped

WHEEL = f"kit/featurekit-{version('featurekit')}-py3-none-any.whl"
RATIOS_POINTS = sum(exercise.points for exercise in course.exercises_in("ex02_ratios"))


def hand_out(folder, *options):
    return CliRunner().invoke(handout, [str(folder), *options])


@pytest.fixture
def folder(tmp_path):
    assert hand_out(tmp_path / "work").exit_code == 0
    return tmp_path / "work"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_it_holds_these_files_and_no_answer(tmp_path, lang):
    assert hand_out(tmp_path, "--lang", lang).exit_code == 0
    files = files_in(tmp_path)
    stubs = {
        f"exercises/{name}": code.encode()
        for name, code in stub_files(course, course.language(lang)).items()
    }
    assert files.keys() - stubs.keys() == {
        *("README.md", "board.csv", "featurekit.toml", "pytest.ini", "requirements.txt", WHEEL),
        *(".gitignore", ".github/workflows/featurekit.yml", ".gitlab-ci.yml"),
    }
    assert stubs.items() <= files.items()
    assert files_with_answers(files) == []
    assert settings_for(tmp_path / "exercises").lang == lang
    assert phoneboard.read_board(tmp_path / "board.csv").equals(phoneboard.load_board())
    guide = files["README.md"].decode()
    assert len(guide.splitlines()) <= 40
    assert re.search("this whole folder, without|усю цю папку, без", guide)
    assert bool(re.search("[іїє]", guide)) == (lang == "uk")


def test_the_search_for_answers_finds_them():
    renamed = re.sub(r"def (\w+)", r"def my_\1", model_answer("ex03_aggregates"))
    files = {
        "short.py": b"def price_gap(a, b):\n    return a - b\n",
        "notes.txt": renamed.encode(),
        "wrong.txt": (ROOT / "tests/answers/wrong/ex04_time.py").read_bytes(),
    }
    assert files_with_answers(files) == list(files)


def test_both_guides_give_the_same_commands():
    english, ukrainian = (
        set(
            re.findall(
                r"`([^`\n]+)`", handout_files(course, course.language(lang))["README.md"].decode()
            )
        )
        for lang in LANGUAGES
    )
    assert english == ukrainian


def test_requirements_name_the_wheel_and_pin_what_decides_marks(folder):
    # pip reads the file in the system's code page.
    lines = (folder / "requirements.txt").read_text(encoding="ascii").splitlines()
    wanted = [line for line in lines if line and not line.startswith("#")]
    assert wanted == [f"./{WHEEL}", *(f"{name}=={version(name)}" for name in installed())]


def test_the_wheel_records_every_file(folder):
    files = unzipped((folder / WHEEL).read_bytes())
    record = next(name for name in files if name.endswith("/RECORD"))
    rows = {name: rest for name, *rest in csv.reader(files.pop(record).decode().splitlines())}
    assert rows.pop(record) == ["", ""]
    assert rows.keys() == files.keys()
    for name, (digest, size) in rows.items():
        recorded = base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
        assert (recorded, int(size)) == (hashlib.sha256(files[name]).digest(), len(files[name]))


def test_strays_beside_the_code_stay_out_of_the_wheel(tmp_path, monkeypatch):
    package = tmp_path / "phoneboard"
    for name in ("__init__.py", "__pycache__/a.pyc", "a.ipynb", "a.py.orig", ".history/a.py"):
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).touch()
    monkeypatch.setitem(vars(course), "packages", [package])
    assert hand_out(tmp_path / "work").exit_code == 0
    names = unzipped((tmp_path / "work" / WHEEL).read_bytes())
    assert [name for name in names if name.startswith("phoneboard/")] == ["phoneboard/__init__.py"]


def test_a_second_run_restores_a_deleted_file_and_keeps_the_rest(folder):
    (folder / "notes.txt").write_text("mine")
    before = files_in(folder)
    (folder / "exercises/ex04_time.py").unlink()
    assert hand_out(folder).exit_code == 0
    assert files_in(folder) == before


def test_it_overwrites_no_work_and_then_writes_nothing(folder):
    (folder / "exercises/ex09_capstone.py").write_text("# mine\n")
    (folder / "README.md").unlink()
    before = files_in(folder)
    refused = hand_out(folder)
    assert refused.exit_code == 2
    assert "ex09_capstone.py" in refused.output and "ex01" not in refused.output
    assert files_in(folder) == before


@pytest.mark.parametrize("obstacle", ["kit", "board.csv/mine.txt"])
def test_a_file_for_a_folder_or_the_reverse_is_in_the_way(tmp_path, obstacle):
    (tmp_path / obstacle).parent.mkdir(exist_ok=True)
    (tmp_path / obstacle).write_bytes(b"mine")
    assert hand_out(tmp_path).exit_code == 2
    assert files_in(tmp_path) == {obstacle: b"mine"}


def test_a_bare_pytest_marks_in_the_handouts_language(tmp_path):
    hand_out(tmp_path, "--lang", "uk")
    done = run([sys.executable, "-m", "pytest"], tmp_path)
    assert done.returncode == 1
    assert say("summary.score", "uk", score=0, max_score=100) in done.stdout


def test_only_the_students_work_is_found_in_a_whole_repository(tmp_path):
    repository = tmp_path / "class" / "folder"
    hand_out(repository)
    (repository / "exercises/ex02_ratios.py").write_text(model_answer("ex02_ratios"))
    # An installed kit has files of the exercises' names.
    for venv, libraries in [(".venv", "lib/python3.11"), ("env", "Lib")]:
        installed = repository / venv / libraries / "site-packages"
        shutil.unpack_archive(repository / WHEEL, installed, "zip")
        (repository / venv / "pyvenv.cfg").touch()
    shutil.make_archive(tmp_path / "class" / "zipped", "zip", repository)

    featurekit = [sys.executable, "-m", "featurekit"]
    run([*featurekit, "check", repository, "--json", "checked.json"], tmp_path)
    succeed([*featurekit, "grade", "class", "--out", "marks", "--jobs", "1"], tmp_path)
    results = [tmp_path / "checked.json", *(tmp_path / "marks").rglob("result.json")]
    assert len(results) == 3
    for path in results:
        result = json.loads(path.read_text(encoding="utf-8"))
        assert (result["score"], result["notes"]) == (RATIOS_POINTS, [])
        assert {each["status"] for each in result["exercises"].values()} == {"passed", "todo"}
