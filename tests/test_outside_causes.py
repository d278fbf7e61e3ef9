"""Points that are lost to the machine, and not to the work, are flagged and held back."""

import json
import shutil
import sys

import pandas as pd
import pytest

from answer_bank import ROOT
from habits import OVER, RATIO, Habit, write_files
from nbgrader_class import featurekit, rows_by

WRONG = "return price * typical"
CAUSES = {
    "package": (Habit("import absent", "return absent.over(price, typical)"), "`absent`"),
    "package-in-a-call": (Habit(body=f"import absent.part\n{RATIO}"), "`absent`"),
    "decorator": (Habit("from absent import quick\n@quick"), "`absent`"),
    "sibling": (
        Habit("from ex01_rulers import over", "return over(price, typical)"),
        "ex01_rulers.py, which was not handed in",
    ),
    "data": (
        Habit(
            "UNITS = {}\nUNITS.update(one=open('units.txt').read())\n"
            "def unit():\n    return int(UNITS['one'])",
            f"{RATIO} * unit()",
        ),
        "units.txt",
    ),
    "newer-name": (
        Habit("import pandas", "return pandas.ratio(price, typical)"),
        "another version",
    ),
    "pinned": (
        Habit(body="return price.ratio(typical)", files={"requirements.txt": "pandas==1.5.3\r\n"}),
        "asks for pandas 1.5",
    ),
}
OWN_FAULTS = {
    "unused-import": Habit("from google.colab import drive", WRONG),
    "scratch-line": Habit("import pandas\nprice = pandas.read_csv('C:/mine.csv')", WRONG),
    "typo-with-our-pins": Habit(
        "import pandas",
        "return pandas.Seris(price)",
        {"requirements.txt": f"pandas=={pd.__version__}"},
    ),
    "right-with-other-pins": Habit(files={"requirements.txt": "pandas==1.5.3"}),
}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    root = tmp_path_factory.mktemp("term")
    habits = {name: habit for name, (habit, _) in CAUSES.items()} | OWN_FAULTS
    habits["elsewhere"] = Habit(body=f"price.to_csv({str(root / 'debug.csv')!r})\n{RATIO}")
    lines = ["Student,ID,SIS User ID,SIS Login ID,Section,Features (1)", "Points Possible,,,,,100"]
    for number, (name, habit) in enumerate(habits.items(), 11):
        handout = write_files(root / name, habit.handout)
        shutil.make_archive(root / "class" / f"{name}_{number}_50{number}_work", "zip", handout)
        lines.append(f"{name},{number},,,A,")
    (root / "roster.csv").write_text("\n".join(lines))
    said = featurekit(root, "grade", "class", "--out=marks", "--roster=roster.csv", "--jobs=1")
    upload = root / "marks/canvas-upload.csv"
    return (
        root,
        said,
        {name: row["Features (1)"] for name, row in rows_by("Student", upload).items()},
    )


def flags(root, student):
    (path,) = root.glob(f"marks/{student} (*)/result.json")
    return [x["message"] for x in json.loads(path.read_bytes())["notes"] if x["needs_a_look"]]


@pytest.mark.parametrize("student", CAUSES)
def test_the_cause_is_named_and_the_mark_held_back(term, student):
    root, said, upload = term
    (flag,) = flags(root, student)
    assert CAUSES[student][1] in flag and f"{student} (" in said and upload[student] == ""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")
def test_so_is_what_confinement_refuses(term):
    root, _, upload = term
    (flag,) = flags(root, "elsewhere")
    assert "refused" in flag and "debug.csv" in flag and upload["elsewhere"] == ""


@pytest.mark.parametrize("student", OWN_FAULTS)
def test_an_obstacle_that_cost_nothing_holds_nobody_back(term, student):
    root, _, upload = term
    assert (flags(root, student), upload[student]) == ([], "7.00" if "right" in student else "5.00")


def test_other_versions_are_told_before_marking(term, tmp_path):
    assert term[1].index("asks for pandas 1.5") < term[1].index("Marked")
    handout = {"featurekit.toml": "", "requirements.txt": "numpy==1.2.0"}
    write_files(tmp_path, handout | {"class/olena/notes.txt": ""})
    said = featurekit(tmp_path, "grade", "class", "--out=marks", "--jobs=1")
    assert said.index("asks for numpy 1.2,") < said.index("Marked")


def test_a_rerun_marks_the_work_again_once_the_package_is_there(run, tmp_path):
    kit = shutil.copytree(ROOT / "grader", tmp_path / "kit")
    write_files(tmp_path / "class/olena", CAUSES["package"][0].handout)

    def grade():
        # Workers import from the kit's own folder, which stands in for site-packages here.
        arguments = ["featurekit", "grade", "class", "--out=marks"]
        return run(*arguments, cwd=tmp_path, PYTHONPATH=str(kit), FEATUREKIT_WORKERS="spawn").stdout

    assert "`absent`" in grade()
    (kit / "absent.py").write_text(OVER)
    assert "Moved: olena: 5 -> 7" in grade()
