"""`pytest exercises/`, run for real in a folder without solutions."""

import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from answer_bank import ROOT

MEAN = """
def typical_price(board):
    print("hello")
    return board.groupby(["model", "year"])["price"].transform("mean")
"""
LOOP = """
def price_gap(price, typical):
    while True:
        try:
            while True: pass
        except: pass
"""
FILE = "exercises/ex02_ratios.py"


@pytest.fixture
def home(tmp_path):
    shutil.copytree(ROOT / "exercises", tmp_path / "exercises")
    return tmp_path


def solve_ex02(home, extra=""):
    solution = (ROOT / "solutions" / "ex02_ratios.py").read_text(encoding="utf-8")
    (home / FILE).write_text(f"{solution}\n{extra}", encoding="utf-8")


def test_stubs_give_a_short_calm_screen(home, run):
    done = run("pytest", "exercises/", cwd=home)
    assert done.returncode == 1
    assert len(done.stdout.splitlines()) < 26
    assert "Score: 0/100" in done.stdout and "Next: correlation" in done.stdout
    assert not re.search("Error|FAILED|wrong", done.stdout)


def test_the_model_answers_pass(home, run):
    shutil.copytree(ROOT / "solutions", home / "exercises", dirs_exist_ok=True)
    done = run("pytest", "exercises/", cwd=home)
    assert (done.returncode, "Score: 100/100" in done.stdout, "31 passed" in done.stdout) == (
        0,
        True,
        True,
    )


def test_the_usual_options_behave_as_usual(home, run):
    solve_ex02(home, MEAN)
    first = run("pytest", FILE, "--junitxml=report.xml", cwd=home)
    assert "1 failed, 5 passed" in first.stdout
    assert "This is the group's mean" in first.stdout and "hello" in first.stdout
    assert not re.search(r"site-packages|featurekit/|hypothesis/", first.stdout)
    cases = ElementTree.parse(home / "report.xml").findall(".//testcase")
    assert [x.get("name") for x in cases if x.find("failure") is not None] == ["typical_price"]
    again = run("pytest", FILE, "--lf", cwd=home).stdout
    assert "1 failed" in again and "5 passed" not in again
    assert "1 passed, 30 deselected" in run("pytest", "exercises", "-k", "gap", cwd=home).stdout
    assert "1 todo" in run("pytest", "exercises", "-x", cwd=home).stdout


def test_a_renamed_or_missing_file_stays_in_the_run(tmp_path, run):
    shutil.copy(ROOT / "solutions/ex02_ratios.py", tmp_path)
    shutil.copy(ROOT / "solutions/ex03_aggregates.py", tmp_path / "task3.py")
    done = run("pytest", tmp_path, cwd=tmp_path)
    assert (done.returncode, "Score: 22/100" in done.stdout) == (1, True)
    assert run("pytest", "ex02_ratios.py", cwd=tmp_path).returncode == 0


def test_pdb_opens_in_the_students_own_frame(home):
    solve_ex02(home, "def price_gap(price, typical):\n    clue = 41 + 1\n    return price.oops\n")
    command = [sys.executable, "-m", "pytest", f"{FILE}::price_gap", "--pdb"]
    done = subprocess.run(command, cwd=home, input="p clue\nq\n", capture_output=True, text=True)
    assert "(Pdb) 42" in done.stdout


def test_one_bad_file_or_loop_costs_only_itself(home, run):
    solve_ex02(home, f"pd.read_csv('C:/Users/me/board.csv')\n{LOOP}")
    (home / "exercises/ex01_rulers.py").write_text("import pandas\n\ndef correlation(:\n")
    (home / "exercises/pandas.py").write_text("raise SystemExit")
    screen = run("pytest", "exercises", "--time-limit=0.7", cwd=home, CI="true").stdout
    assert "Score: 11/100" in screen
    assert "exercises/ex01_rulers.py:3" in screen
    assert screen.count("def correlation(:") == 1
    assert "Stopped after 0.7 s of CPU time" in screen
    assert "FileNotFoundError" in screen


def test_ukrainian_survives_a_windows_code_page(home, run):
    solve_ex02(home, MEAN)
    by_option = run("pytest", FILE, "--lang", "uk", cwd=home, PYTHONIOENCODING="cp1252").stdout
    assert "медіан" in by_option
    (home / "featurekit.toml").write_text('lang = "uk"')
    assert "медіан" in run("pytest", FILE, cwd=home).stdout


def test_other_projects_keep_their_own_lang_option(tmp_path, run):
    (tmp_path / "conftest.py").write_text(
        "def pytest_addoption(parser): parser.addoption('--lang')"
    )
    (tmp_path / "test_it.py").write_text(
        "import sys\ndef test(): assert 'pandas' not in sys.modules"
    )
    for name in ("regex01_cases.py", "ex01_intro.py", "ex02.py"):
        (tmp_path / name).write_text("def main(): pass")
    assert run("pytest", "--lang=fr", cwd=tmp_path).returncode == 0


def test_a_lone_file_with_only_its_number_is_marked(tmp_path, run):
    shutil.copy(ROOT / "solutions/ex02_ratios.py", tmp_path / "ex02.py")
    assert "Score: 12/100" in run("pytest", cwd=tmp_path).stdout


def test_making_the_stubs_again_overwrites_no_work(home, run):
    assert run("featurekit.stubs", "exercises", cwd=home).returncode == 0
    solve_ex02(home)
    solved = (home / FILE).read_bytes()
    done = run("featurekit.stubs", "exercises", cwd=home)
    assert (done.returncode, (home / FILE).read_bytes()) == (1, solved)
    assert "ex02_ratios.py" in done.stderr


def test_a_note_says_only_what_can_cost_points(home, run):
    (home / "one.txt").write_text("1")
    code = (home / FILE).read_text("utf-8").replace("import pandas as", "import panda as")
    code += f"\nONE = int(open(r'{home / 'one.txt'}').read())\n"
    (home / FILE).write_text(f"{code}price_gap = lambda a, b: ONE * (a - b)\n", "utf-8")
    screen = " ".join(run("pytest", FILE, cwd=home).stdout.split())
    assert "Score: 1/12" in screen and "which only this computer has" in screen
    assert "Points may be lost" not in screen


def test_two_versions_of_a_file_are_work_to_fix_and_said_once(home, run):
    solve_ex02(home)
    shutil.copy(home / FILE, home / "exercises/ex02_ratios copy.py")
    solve_ex02(home, MEAN)
    screen = " ".join(run("pytest", "exercises", cwd=home).stdout.split())
    assert "To fix: 6." in screen and screen.count("Keep one of them") == 1
