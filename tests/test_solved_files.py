"""`pytest` marks again all that may have changed, and nothing else."""

import re
import shutil

import pytest

from answer_bank import ROOT

RESTS_ON_MUCH = """
import pathlib
import helper
import far_away
from exercises.ex03_aggregates import ONE

SCALE = ONE * helper.ONE * far_away.ONE * int(pathlib.Path({outside!r}).read_text())
1 / 0


def price_gap(price, typical):
    return SCALE * (price - typical)
"""
SETTINGS = (
    'exercises = ["price_gap", "phone_age", "is_night"]\n[points]\nprice_gap = 2\nphone_age = 1\n'
)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home, elsewhere = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("elsewhere")
    (home / "exercises").mkdir()
    shutil.copy(ROOT / "solutions/ex04_time.py", home / "exercises")
    code = (ROOT / "solutions/ex02_ratios.py").read_text(encoding="utf-8")
    code += RESTS_ON_MUCH.format(outside=str(elsewhere / "scale.txt"))
    (home / "exercises/ex02_ratios.py").write_text(code, encoding="utf-8")
    for path in (home / "exercises/helper.py", home / "exercises/ex03_aggregates.py"):
        path.write_text("ONE = 1\n")
    (elsewhere / "far_away.py").write_text("ONE = 1\n")
    (elsewhere / "scale.txt").write_text("1")
    (home / "featurekit.toml").write_text(SETTINGS)
    return home, elsewhere


@pytest.fixture(scope="module")
def marked(home, run):
    """The score, how many exercises were remembered, and the screen."""

    def marked(*options):
        screen = run("pytest", "exercises", *options, cwd=home[0], PYTHONPATH=str(home[1])).stdout
        remembered = re.search(r"not marked again: (\d+)", screen)
        return (
            re.search(r"Score: (\S+)", screen)[1],
            int(remembered[1]) if remembered else 0,
            screen,
        )

    assert marked()[:2] == ("5/5", 0)
    return marked


def test_only_the_edited_file_is_marked_again(home, marked):
    with (home[0] / "exercises/ex04_time.py").open("a") as file:
        file.write("# A comment.\n")
    score, remembered, screen = marked()
    assert (score, remembered) == ("5/5", 2)
    assert "ZeroDivisionError" in screen


@pytest.mark.parametrize(
    "changed", ["exercises/helper.py", "exercises/ex03_aggregates.py", "far_away.py", "scale.txt"]
)
def test_a_change_to_what_a_file_rests_on_marks_it_again(home, marked, changed):
    path = home[not changed.startswith("exercises")] / changed
    before = path.read_text()
    path.write_text(before.replace("1", "22"))
    try:
        assert marked()[0] == "3/5"
    finally:
        path.write_text(before)
    if not changed.startswith("exercises"):
        marked()


def test_a_new_package_version_or_setting_marks_everything_again(home, marked):
    assert marked()[1] == 3
    (home[1] / "far_away-2.0.dist-info").mkdir()
    assert marked()[1] == 0
    (home[0] / "featurekit.toml").write_text(SETTINGS + "is_night = 7\n")
    assert marked()[:2] == ("10/10", 0)
    (home[0] / "featurekit.toml").write_text(SETTINGS)


def test_a_module_elsewhere_that_asks_the_machine_is_never_remembered(home, marked):
    (home[1] / "far_away.py").write_text("import os\nONE = int(os.getenv('ONE', 1))\n")
    try:
        marked()
        assert marked()[:2] == ("5/5", 0)
    finally:
        (home[1] / "far_away.py").write_text("ONE = 1\n")


def test_a_forged_pass_never_reaches_check(home, marked, run):
    with (home[0] / "exercises/ex04_time.py").open("a") as file:
        file.write("import os\nos.getenv('HOME')\n")
    marked()
    assert marked()[1] == 2, "code that asks the machine is marked every time"
    for entry in (home[0] / ".pytest_cache/d/featurekit").glob("ex02*"):
        entry.write_text(entry.read_text("utf-8").replace('"score": 2', '"score": 50'), "utf-8")
    assert marked()[0] != "5/5"
    # A worker may not read the files elsewhere.
    assert "Score: 3/5" in run("featurekit", "check", cwd=home[0]).stdout
