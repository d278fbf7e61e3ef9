"""What differs on Windows. `scripts/check-windows.sh` runs these under wine."""

import json
import subprocess
import sys
import time
import zipfile

import psutil
import pytest

from answer_bank import ROOT, Answer, course, mark
from featurekit.grading.marking import mark_submission
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Limits
from featurekit.workers.surroundings import repeatable
from habits import Habit, write_files

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="runs on Windows")

FILE = "exercises/ex02_ratios.py"
SOLVED = {FILE: (ROOT / "solutions/ex02_ratios.py").read_bytes()}


def checked(run, folder, habit, *options):
    write_files(folder, habit.handout)
    run("featurekit", "check", FILE, "--json=result.json", *options, cwd=folder)
    return json.loads((folder / "result.json").read_bytes())["exercises"]["price_ratio"]


def test_the_model_answers_score_100(run):
    assert "Score: 100/100" in run("featurekit", "check", ROOT / "solutions").stdout


def test_the_judge_watches_the_process_that_does_the_work(monkeypatch):
    code = "import os\ndef price_ratio(price, typical): print(os.getpid())"
    work, workers = Answer("ex02_ratios", "price_ratio", "", code).submission, []
    with Launcher(course) as launcher:
        launch = launcher.launch
        monkeypatch.setattr(launcher, "launch", lambda x: workers.append(launch(x)) or workers[-1])
        result = mark_submission(course, "", work, launcher, Limits(), files=["ex02_ratios"])
    assert result.exercises["price_ratio"].findings[0].evidence.printed == str(workers[0].pid)


def test_a_loop_in_c_is_stopped(run, tmp_path):
    # Wine reports no other process's CPU time, so there it passes for sleep.
    result = checked(run, tmp_path, Habit(body="return sum(range(10**14))"), "--time-limit=2")
    assert result["status"] == "timeout"


def test_a_process_pool_and_a_data_file_work(run, tmp_path):
    habit = Habit(
        "import multiprocessing\nONE = int(open('one.txt').read())\ndef over(a, b): return a / b",
        "if len(price) < 1000: return price / typical\n"
        "with multiprocessing.Pool(1) as pool: return ONE * pool.apply(over, (price, typical))",
        {"one.txt": "1"},
    )
    assert checked(run, tmp_path, habit)["status"] == "passed"
    assert "1 passed" in run("pytest", f"{FILE}::price_ratio", cwd=tmp_path).stdout


def test_a_worker_uses_the_font_cache_that_is_there(run, tmp_path):
    import matplotlib

    top = "import matplotlib, matplotlib.pyplot"
    result = checked(run, tmp_path, Habit(top, "print(matplotlib.get_cachedir())"))
    assert result["findings"][0]["evidence"]["printed"] == matplotlib.get_cachedir()


def test_one_file_is_marked_though_its_siblings_are_missing(run, tmp_path):
    assert "6 passed" in run("pytest", FILE, cwd=write_files(tmp_path, SOLVED)).stdout
    assert "Score: 12/100" in run("pytest", "exercises", cwd=tmp_path).stdout


def test_a_sleep_is_stopped_under_pytest(run, tmp_path):
    write_files(tmp_path, Habit("import time", "time.sleep(10**6)").handout)
    screen = run("pytest", FILE, "--time-limit=2", cwd=tmp_path).stdout
    assert "Stopped after waiting 2 s" in screen and "2 passed" in screen


def test_local_time_costs_what_it_costs_on_linux(guard):
    code = "def epoch_seconds(published): return [x.to_pydatetime().timestamp() for x in published]"
    with repeatable(0, "EET-2EEST"):
        assert time.localtime(0).tm_hour == 2
        assert mark(Answer("ex04_time", "epoch_seconds", "", code), guard).score == 1


def test_device_names_many_cores_and_an_open_gradebook_stop_no_class(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in ("aux", "con", "nul"):
            archive.writestr(f"{name}/{FILE}", SOLVED[FILE])
    with (write_files(tmp_path / "out", {"grades.csv": ""}) / "grades.csv").open():
        done = run("featurekit", "grade", "class.zip", "--out=out", "--jobs=64", cwd=tmp_path)
    assert "grades.csv could not be replaced" in done.stderr
    results = [json.loads(x.read_bytes()) for x in tmp_path.glob("out/*/result.json")]
    assert {x["student"]: x["score"] for x in results} == {"aux": 12, "con": 12, "nul": 12}
    assert (tmp_path / "out/index.html").exists()


def test_nothing_outlives_a_killed_check(tmp_path):
    began = tmp_path / "began"
    body = f"open({str(began)!r}, 'w').write(str(os.getpid()))\nreturn sum(range(10**14))"
    write_files(tmp_path, Habit("import os", body).handout)
    command = [sys.executable, "-m", "featurekit", "check", "--time-limit=500"]
    grader = subprocess.Popen(command, cwd=tmp_path)
    while not (began.exists() and began.read_text()):
        assert grader.poll() is None
        time.sleep(0.2)
    worker = psutil.Process(int(began.read_text()))
    worker.parent().kill()
    assert psutil.wait_procs([worker], timeout=60)[1] == []
