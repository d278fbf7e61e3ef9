"""Two weeks of a made-up class, from the LMS's download to the upload."""

import csv
import io
import json
import shutil
import zipfile

import pytest

from answer_bank import ROOT
from nbgrader_class import featurekit

WEEK_1 = 'exercises = ["price_ratio", "price_gap"]\nlate_penalty = 10\n[points]\nprice_gap = 8\n'
WEEK_2 = 'lang = "uk"\nexercises = ["is_night"]\n'
RATIO = "def price_ratio(price, typical):\n    return price / typical\n"
GAP = "def price_gap(price, typical):\n    return price - typical\n"
WRONG_GAP = GAP.replace("price - typical", "price / typical")
NIGHT = "def is_night(hour):\n    return (hour >= 22) | (hour <= 4)\n"
NAMES = {11: "Olena Koval", 12: "Taras Bondar", 13: "Ivan Melnyk", 14: "Iryna Hnatiuk"}
OLENA, TARAS, IVAN, IRYNA = (f"{name} ({id})" for id, name in NAMES.items())


def download(path, work, file="ex02_ratios.py"):
    with zipfile.ZipFile(path, "w") as archive:
        for id, code in work.items():
            archive.writestr(f"{NAMES[id]}_{id}_assignsubmission_file/{file}", code)


def worksheet(root, statuses={}, comments={}):  # noqa: B006
    header = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade)"
    lines = [
        f'Participant {id},{name},{statuses.get(id, "Submitted")},,20,-,"{comments.get(id, "")}"'
        for id, name in NAMES.items()
    ]
    (root / "sheet.csv").write_text("\n".join([f"{header},Feedback comments", *lines]), "utf-8")


def rows(path, key="student"):
    return {x[key]: x for x in csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))}


def uploaded(out, column="Grade", file="moodle-upload.csv"):
    return [row[column] for row in rows(out / file, "Identifier").values()]


def override(out, *lines):
    text = "\n".join(["student,exercise,score,comment", *lines])
    (out / "overrides.csv").write_text(text, encoding="utf-8")


def grade(root, *arguments, exit_code=0):
    options = ["--out=week1", "--roster=sheet.csv", "--jobs=1"]
    return featurekit(root, "grade", *options, *arguments, exit_code=exit_code)


@pytest.fixture(scope="module")
def first_batch(tmp_path_factory):
    root = tmp_path_factory.mktemp("term")
    (root / "featurekit.toml").write_text(WEEK_1)
    download(root / "week1.zip", {11: RATIO + GAP, 12: RATIO + WRONG_GAP, 14: "\0"})
    worksheet(root)
    grade(root, "week1.zip", "--time-limit=7")
    return root


@pytest.fixture
def root(first_batch, tmp_path):
    return shutil.copytree(first_batch, tmp_path / "term")


def test_two_weeks_with_late_work_a_resubmission_and_an_appeal(root):
    out = root / "week1"
    assert "Marked 0, unchanged 3" in grade(root, "week1.zip")
    assert uploaded(out) == ["20.00", "4.00", "", ""]
    comments = uploaded(out, "Feedback comments")
    assert comments[1].startswith("Points: 2/10. To work on: price_gap.") and not comments[3]
    unread = rows(out / "grades.csv")[IRYNA]
    assert list(unread.values())[1:] == ["", "", "", "held-back not-utf8"]
    seed = json.loads((out / OLENA / "result.json").read_bytes())["seed"]

    (root / "featurekit.toml").write_text(WEEK_2)
    download(root / "week2.zip", {11: NIGHT, 13: NIGHT}, "ex04_time.py")
    grade(root, "week2.zip", "--out=week2")
    assert uploaded(root / "week2") == ["20.00", "", "20.00", ""]
    assert uploaded(root / "week2", "Feedback comments")[0].startswith("Бали: ")
    assert json.loads((root / "week2" / OLENA / "result.json").read_bytes())["seed"] != seed

    late = {13: "Submitted - 1 day 3 hours late", 12: "Submitted - 5 mins late"}
    worksheet(root, late, {11: "See me", 12: comments[1]})
    download(root / "late.zip", {13: RATIO + GAP, 12: RATIO + GAP})
    override(out, f"{IRYNA},total,7.5,Shown <b>in class</b>", f"{TARAS},late,0,Was ill")
    said = grade(root, "late.zip")
    assert "keeps its own assignment" in said and f"Moved: {TARAS}: 2 -> 10" in said
    assert uploaded(out) == ["20.00", "", "16.00", "15.00"]
    assert "has changed since line 3" in said
    override(out, f"{IRYNA},total,7.5,Shown <b>in class</b>", f"{TARAS},late,0,Was ill then")

    assert f"and stays: {TARAS}" in grade(root, "week1.zip")
    assert uploaded(out) == ["20.00", "20.00", "16.00", "15.00"]
    assert "Feedback comments" not in (out / "moodle-upload.csv").read_text("utf-8")
    assert uploaded(out, "Full name", "moodle-comments.csv") == list(NAMES.values())[1:]
    ivan = rows(out / "grades.csv")[IVAN]
    assert [ivan[x] for x in ("total", "earned", "late_penalty", "flags")] == [
        "8",
        "10",
        "2",
        "late",
    ]
    assert json.loads((out / IVAN / "result.json").read_bytes())["seed"] == seed
    assert json.loads((out / TARAS / "history/1.json").read_bytes())["score"] == 2
    assert json.loads((out / "marking.json").read_bytes())["time_limit"] == 7
    with zipfile.ZipFile(out / "moodle-feedback.zip") as archive:
        pages = {
            id: archive.read(f"{name}_{id}_assignsubmission_file_/feedback.html").decode()
            for id, name in NAMES.items()
        }
    assert "Earlier automatic marks: 2/10" in pages[12] and "Late penalty: 2." in pages[13]
    assert "Shown &lt;b&gt;in class" in pages[14] and "<b>7.5</b>" in pages[14]
    assert seed and not any(str(seed) in page for page in pages.values())


def test_an_appeal_needs_no_download_and_odd_rows_are_reported(root):
    out = root / "week1"
    override(out, f'{TARAS},price_gap,"6,5",Fair point', "Taras Bondar,total,1,", f"{OLENA},gap,1,")
    before = (out / "overrides.csv").read_bytes()
    said = grade(root)
    assert uploaded(out)[:2] == ["20.00", "17.00"]
    assert (out / "overrides.csv").read_bytes() == before
    assert f"line 3: no single student is called 'Taras Bondar'. Try: {TARAS}" in said
    assert "line 4: no exercise is called 'gap'" in said
    page = (out / TARAS / "feedback.html").read_text("utf-8")
    assert "Fair point" in page and "<b>8.5</b>/10" in page and "return price / typical" in page


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([f"{TARAS},price_gap,9,"], "line 2: the score '9' is not a number from 0 to 8"),
        ([f"{TARAS},total,,"], "the score ''"),
        ([f"{TARAS},total,1,", f"{TARAS.lower()},total,2,"], "lines 2 and 3 both give"),
    ],
)
def test_an_unclear_override_stops_the_run(root, lines, message):
    override(root / "week1", *lines)
    assert message in grade(root, exit_code=2)


def test_edits_of_the_gradebook_are_kept(root):
    out = root / "week1"
    assert "edits" not in grade(root)
    edited = (out / "grades.csv").read_bytes().replace(b",2,2,", b",5,2,")
    (out / "grades.csv").write_bytes(edited)
    assert "grades-edited-1.csv" in grade(root)
    assert (out / "grades-edited-1.csv").read_bytes() == edited != (out / "grades.csv").read_bytes()


def test_new_weights_leave_nobody_with_a_mark_by_the_old_ones(root):
    (root / "featurekit.toml").write_text(WEEK_1.replace("= 8", "= 2"))
    download(root / "one.zip", {12: RATIO + WRONG_GAP})
    assert OLENA in grade(root, "one.zip", "--reassign", exit_code=3)
    assert uploaded(root / "week1") == ["", "10.00", "", ""]


def test_the_kits_own_code_is_held_back_until_the_instructor_decides(root):
    pieces = (ROOT / "grader/phonecourse/groups.py").read_text("utf-8")
    download(root / "copied.zip", {13: f"{pieces}\nprice_ratio = per_row(lambda a, b: a / b)"})
    assert "code from the kit" in grade(root, "copied.zip")
    assert uploaded(root / "week1")[2] == ""
    assert rows(root / "week1/grades.csv")[IVAN]["flags"] == "held-back copied-from-kit"
    override(root / "week1", f"{IVAN},total,0,")
    grade(root)
    assert uploaded(root / "week1")[2] == "0.00"
