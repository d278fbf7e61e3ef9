"""A class from submissions to marks, through interruptions and reruns."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from answer_bank import ROOT
from featurekit.grading.marks_folder import result_folders
from nbgrader_class import featurekit

RATIO = "def price_ratio(price, typical):\n    return price / typical\n"


def hand_in(folder, code, file="ex02_ratios.py"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(code, encoding="utf-8")


def totals(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row["total"] for row in csv.DictReader(file)}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_example_class(run, tmp_path):
    before = contents(ROOT / "examples/class")
    done = run("featurekit", "grade", ROOT / "examples/class", "--out", tmp_path, "--seed=0")
    assert done.returncode == 0
    readme = (ROOT / "examples/README.md").read_text(encoding="utf-8")
    for student, total in totals(tmp_path).items():
        assert f"| `{student}` | {total} |" in readme
        assert json.loads((tmp_path / student / "result.json").read_bytes())["score"] == int(total)
    assert done.stdout.splitlines()[-1].split()[0] == max(totals(tmp_path))
    assert contents(ROOT / "examples/class") == before


def test_a_rerun_marks_only_what_changed_and_says_whose_marks_moved(run, tmp_path):
    work, out = tmp_path / "class", tmp_path / "out"
    names = ["Ґалаґан, Мар'яна", "=1+1", "grades.csv"]
    for name in names:
        hand_in(work / name, RATIO)
    (work / "broken.zip").write_bytes(b"PK")
    hand_in(work / "borrowed", "import category_encoders", "ex08_out_of_fold.py")

    def grade(*options):
        return run("featurekit", "grade", work, "--out", out, *options).stdout

    first = grade()
    assert "broken: broken.zip is not a readable zip" in first and "ready-made encoder" in first
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,total,correlation,")
    assert totals(out) == {
        names[0]: "2",
        "'=1+1": "2",
        names[2]: "2",
        "broken": "",
        "borrowed": "",
    }
    assert "Marked 0, unchanged 5" in grade("--lang", "uk")
    assert json.loads((out / names[0] / "result.json").read_bytes())["lang"] == "uk"
    hand_in(work / names[0], RATIO.replace("/", "*"))
    third = grade()
    assert "Marked 1, unchanged 4" in third and f"Moved: {names[0]}: 2 -> 0" in third
    assert "Marked 5, unchanged 0" in grade("--seed", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="sends signals")
@pytest.mark.parametrize("workers", ["fork", "spawn"])
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_the_same_command_goes_on_after_a_stop(stop, workers, run, tmp_path, monkeypatch):
    work, out, scratch = tmp_path / "class", tmp_path / "out", tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setenv("FEATUREKIT_WORKERS", workers)
    hand_in(work / "a", RATIO)
    hand_in(
        work / "b",
        "def price_ratio(price, typical):\n    return sum(range(LONG))"
        + "\nLONG = open('began', 'w').write('x') * 10**14",
    )
    command = ["featurekit", "grade", work, "--out", out, "--jobs", "1", "--time-limit", "500"]
    grader = subprocess.Popen([sys.executable, "-m", *command], stderr=subprocess.DEVNULL)
    while not ((out / "a/result.json").exists() and any("began" in x[2] for x in os.walk(scratch))):
        assert grader.poll() is None
        time.sleep(0.05)
    helpers = psutil.Process(grader.pid).children(recursive=True)
    os.kill(grader.pid, getattr(signal, stop))
    grader.wait()
    alive = psutil.wait_procs(helpers, timeout=10)[1]
    assert [x for x in alive if x.status() != psutil.STATUS_ZOMBIE] == []
    assert list(scratch.iterdir()) == []
    hand_in(work / "b", RATIO)
    assert "Marked 1, unchanged 1" in run(*command).stdout
    assert totals(out) == {"a": "2", "b": "2"}


def test_a_fault_of_the_grader_is_loud_and_gives_no_mark(run, tmp_path):
    kit = shutil.copytree(ROOT / "grader", tmp_path / "kit")
    definitions = kit / "phonecourse/ex02_ratios.py"
    definitions.write_text(definitions.read_text().replace("price / typical)", "price / 0)", 1))
    hand_in(tmp_path / "class/hit", RATIO)
    hand_in(tmp_path / "class/spared", "def price_gap(price, typical): return price - typical")

    def with_broken_kit(*arguments):
        return run(*arguments, cwd=tmp_path, PYTHONPATH=str(kit))

    hand_in(tmp_path / "out/hit", '{"score": 100}', "result.json")
    hand_in(tmp_path / "out/hit", "100/100", "feedback.html")
    done = with_broken_kit("featurekit", "grade", "class", "--out", "out")
    assert (done.returncode, totals(tmp_path / "out")) == (3, {"hit": "", "spared": "1"})
    assert "THE GRADER FAILED" in done.stderr and [
        x.name for x in (tmp_path / "out/hit").iterdir()
    ] == ["handin.json"]
    for command in (["featurekit", "check"], ["pytest"]):
        done = with_broken_kit(*command, "class/hit")
        assert (done.returncode, "not your mistake" in done.stdout + done.stderr) == (3, True)


def test_every_student_gets_a_folder_of_their_own_inside_the_output():
    names = ["Olena", "olena", "..", "a/b", "a_b", "index.html", "я" * 200]
    folders = result_folders(names)
    assert (
        len({folder.casefold() for folder in folders.values()} | {"index.html"}) == len(names) + 1
    )
    assert not [x for x in folders.values() if "/" in x or x[0] == "." or len(x.encode()) > 255]


def test_no_folder_bears_the_name_of_a_windows_device():
    folders = result_folders(["aux", "Con", "nul.txt", "COM1", "conrad"])
    assert [name for name, folder in folders.items() if folder[0] != "_"] == ["conrad"]


def test_a_locked_gradebook_is_named_and_the_rest_is_written(tmp_path, monkeypatch):
    hand_in(tmp_path / "class/olena", "", "notes.txt")
    replace = os.replace

    def as_on_windows(source, target):
        if str(target).endswith("grades.csv"):
            raise PermissionError(13, "Access is denied", str(source))
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    said = featurekit(tmp_path, "grade", "class", "--out=out", "--jobs=1", exit_code=3)
    assert "grades.csv could not be replaced" in said and "Close it" in said
    written = {x.name for x in (tmp_path / "out").iterdir()}
    assert written >= {"index.html", "olena"} and not [x for x in written if "grades" in x]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_named_with_the_path(tmp_path):
    said = featurekit(tmp_path, "check", ".", "--json=/dev/full", exit_code=3)
    assert "Error: /dev/full: No space left on device" in said
