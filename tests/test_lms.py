"""Filling in Moodle's worksheet and Canvas's gradebook. Every student here is made up."""

import csv
import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from decimal import Decimal

import pytest
from click.testing import CliRunner

from answer_bank import ROOT, course, notebook_of
from featurekit.cli import main
from featurekit.engine.results import Note
from featurekit.platforms.lms.downloads import read_class
from featurekit.platforms.lms.filling import fill, scaled
from featurekit.platforms.lms.matching import match_rows
from featurekit.platforms.lms.roster import read_roster
from featurekit.reports.gradebook import Mark, Row

MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",\
"Last modified (grade)","Feedback comments"
"Participant 11","Olena Koval",ok1@example.org,Submitted,,20.00,Yes,-,"Two lines; one
""quoted"", too"
"Participant 12","Olena Koval",ok2@example.org,Submitted,,20.00,Yes,-,
"Participant 13","Ivan Melnyk",im@example.org,"No submission",,20.00,Yes,-,
"""
MOODLE_UK = """\
Ідентифікатор,"Повна назва",Група,Статус,Оцінка,"Максимальна оцінка","Оцінка може бути змінена",\
"Востаннє змінювалося (оцінка)"
Учасник11,"Коваль Олена",КН-21,"Здано на оцінення",,"20,00",Так,-
Учасник12,"Коваль Олена",КН-21,"Здано на оцінення",,"20,00",Так,-
Учасник13,"Мельник Іван",КН-22,"Не здано",,"20,00",Так,-
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Features (501),Current Score (2025)
,,,,,Manual Posting,
    Points Possible,,,,,20.00,(read only)
"Koval, Olena",11,0071,ok1,A,,88.50
"Koval, Olena",12,0072,ok2,A,,
"Melnyk, Ivan",13,0073,im,A,,
"Student, Test",14,,9c1f,A,,
"""
TWO_ASSIGNMENTS = CANVAS.replace("Current Score (2025)", "Quiz (502)").replace("(read only)", "5")
GROUPS = """\
Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)
Participant 11,Olena Koval,Submitted,R&D_1,,20,-
Participant 12,Taras Bondar,Submitted,R&D_1,,20,-
Participant 13,Ivan Melnyk,Submitted,Default group,,20,-
"""
FROM_MOODLE = [f"Olena Koval_{id}_assignsubmission_file/a.py" for id in (11, 12)]
FROM_CANVAS = ["kovalolena_11_5001_a.py", "kovalolena_12_5002_a.py"]


def table(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def written(rows, **dialect):
    page = io.StringIO()
    csv.writer(page, **dialect).writerows(rows)
    return page.getvalue()


def grades(text):
    header, *rows = table(text)
    at = next(i for i, x in enumerate(header) if x in ("Grade", "Оцінка", "Features (501)"))
    return [row[at] for row in rows if row[0] and row[1]]


def row(score, *findings, notes=()):
    return {"marks": {"x": Mark("wrong", score, findings)}, "notes": list(notes)}


def save_inputs(folder, roster, files):
    (folder / "roster.csv").write_bytes(roster.encode() if isinstance(roster, str) else roster)
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for name in files:
            archive.writestr(name, files[name] if isinstance(files, dict) else "")
    return folder / "roster.csv", folder / "class.zip"


@pytest.fixture
def filled(tmp_path):
    def run(roster, files, results=None, assignment=None):
        roster_file, archive = save_inputs(tmp_path, roster, files)
        download, roster = read_class(archive, course.files), read_roster(roster_file, assignment)
        results = results or [row(87), row(50), row(10)]
        rows = [Row(x.student, "", **result) for x, result in zip(download.entries, results)]
        return fill(
            roster, match_rows(download, roster), rows, download.senders, 100, lambda row: ""
        )

    return run


ROSTERS = pytest.mark.parametrize(
    ("roster", "files"),
    [(MOODLE, FROM_MOODLE), (MOODLE_UK, FROM_MOODLE), (CANVAS, FROM_CANVAS)],
    ids=["moodle", "moodle-uk", "canvas"],
)


@ROSTERS
def test_scaled_marks_go_in_and_every_other_cell_stays(filled, roster, files):
    result = filled(roster, files)
    # Moodle's comments and Canvas's other column come last, and are left out.
    width = len(table(roster)[0]) - (roster != MOODLE_UK)
    changes = [
        (old, new)
        for before, after in zip(table(roster), table(result.csv), strict=True)
        for old, new in zip(before[:width], after, strict=True)
        if old != new
    ]
    assert changes == [("", "17.40"), ("", "10.00")]
    assert grades(result.csv)[:3] == ["17.40", "10.00", ""]
    assert [name[-4:] for name in result.no_submission] == ["(13)"]
    assert (len(result.rows), result.no_row, result.held_back, result.remarks) == (2, [], [], [])


SAVED_AGAIN = {
    "bom": lambda rows: "\ufeff" + written(rows),
    "semicolons": lambda rows: written(rows, delimiter=";"),
    "tabs": lambda rows: written(rows, delimiter="\t"),
    "sep line": lambda rows: "\ufeffsep=;\r\n" + written(rows, delimiter=";"),
    "old mac": lambda rows: written(rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "empty rows": lambda rows: written(x for row in rows for x in ([], row, [""] * len(row))),
    "margins": lambda rows: written(["", *row, "", ""] for row in [["Week 5"], *rows]),
}


@ROSTERS
@pytest.mark.parametrize("how", SAVED_AGAIN)
def test_a_roster_saved_again_gives_the_same_upload(filled, roster, files, how):
    again, clean = filled(SAVED_AGAIN[how](table(roster)), files), filled(roster, files)
    assert replace(again, rows={}) == replace(clean, rows={})


def test_moved_columns_and_ids_saved_as_decimals_change_no_mark(filled):
    backwards = written(row[::-1] for row in table(MOODLE_UK))
    files = [f"Коваль Олена_{id}_assignsubmission_file/a.py" for id in (11, 12)]
    assert grades(filled(backwards, files).csv) == ["17.40", "10.00", ""]
    assert grades(filled(CANVAS.replace(",11,", ",11.0,"), FROM_CANVAS).csv)[0] == "17.40"


@pytest.mark.parametrize(
    ("maximum", "mark"),
    [("12,5", "10.88"), ("1,000.00", "870.00"), ("1\xa0000,00", "870.00"), ("1.000,00", "870.00")],
)
def test_the_maximum_is_read_in_any_locale(filled, maximum, mark):
    assert grades(filled(CANVAS.replace("20.00", f'"{maximum}"'), FROM_CANVAS).csv)[0] == mark


def test_marks_round_half_up_but_never_past_the_maximum():
    assert scaled(1, 100, Decimal("2.5")) == Decimal("0.03")
    assert scaled(100, 100, Decimal("0.125")) == Decimal("0.125")


def test_a_long_online_text_is_carried_over(filled):
    text = "x" * 200_000
    assert text in filled(MOODLE.replace("No submission", text), FROM_MOODLE).csv


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        ({"fault": "Traceback"}, "the grader failed"),
        (row(0, "file-missing", notes=[Note("no-work")]), "No exercise file"),
        (row(0, "function-missing"), "no exercise was recognised"),
        (row(60, "refused"), "not read; would get 12.00"),
        (row(60, notes=[Note("ambiguous-file", {"paths": "a.py, b.py"})]), "a.py, b.py"),
        (row(60, notes=[Note("not-utf8", {"path": "tools.py"})]), "tools.py"),
    ],
)
def test_work_that_was_not_all_marked_gets_no_mark(filled, result, reason):
    upload = filled(MOODLE, FROM_MOODLE, [result, row(50)])
    assert grades(upload.csv) == ["", "10.00", ""]
    (line,) = upload.held_back
    assert line.startswith("Olena Koval (11): ") and reason in line


def test_an_earned_zero_and_a_full_mark_beside_a_broken_file_are_written(filled):
    broken = Note("broken-zip", {"path": "data.zip", "error": ""})
    upload = filled(MOODLE, FROM_MOODLE, [row(0, "todo"), row(100, notes=[broken])])
    assert grades(upload.csv) == ["0.00", "20.00", ""]
    assert upload.remarks == ["Olena Koval (11): earned 0"]


@pytest.mark.parametrize(
    ("roster", "files", "cell", "reason"),
    [
        (CANVAS.replace("ok1,A,", "ok1,A,EX"), FROM_CANVAS, "EX", "excused"),
        (CANVAS.replace("ok1,A,", "ok1,A,N/A"), FROM_CANVAS, "N/A", "takes no mark"),
        (MOODLE_UK.replace("Так", "Ні", 1), FROM_MOODLE, "", "locked"),
    ],
)
def test_a_closed_row_stays_as_it_is(filled, roster, files, cell, reason):
    upload = filled(roster, files)
    assert grades(upload.csv)[:2] == [cell, "10.00"]
    assert reason in upload.held_back[0]


def test_earlier_marks_lateness_and_strangers_are_listed(filled):
    roster = CANVAS.replace("ok1,A,", "ok1,A,15").replace("im,A,", "im,A,3")
    upload = filled(roster, ["kovalolena_LATE_11_5001_a.py", "melnykivan_99_5002_a.py"])
    assert grades(upload.csv) == ["17.40", "", "3", ""]
    assert upload.no_row == ["melnykivan (99)"]
    assert upload.no_submission == ["Koval, Olena (12)", "Melnyk, Ivan (13); 3 stays"]
    assert [x.partition(": ")[2] for x in upload.remarks] == [
        "17.40 replaces 15",
        "late, with no penalty taken",
    ]


def test_a_kept_mark_that_english_moodle_would_misread_is_pointed_out(filled):
    upload = filled(MOODLE.replace('"No submission",', '"No submission","7,5"'), FROM_MOODLE)
    assert "Ivan Melnyk (13)" in upload.remarks[0] and "7,5" in upload.remarks[0]


@pytest.mark.parametrize(
    ("prefixes", "marks"),
    [
        (["RD 1_13"], ["17.40", "17.40", ""]),
        (["Default group", "Gone_11"], ["", "", "17.40"]),
        (["RD 1-Olena Koval_11", "RD 1-Participant_12"], ["17.40", "10.00", ""]),
    ],
)
def test_a_groups_mark_goes_to_its_members_not_to_whoever_has_its_id(filled, prefixes, marks):
    files = [f"{prefix}_assignsubmission_file/a.py" for prefix in prefixes]
    assert grades(filled(GROUPS, files).csv) == marks


@pytest.mark.parametrize(
    ("roster", "name"),
    [
        *((MOODLE, x) for x in ("13", "im@example.org", "Ivan Melnyk")),
        (MOODLE_UK, "Мельник Іван"),
        *((CANVAS, x) for x in ("13", "0073", "im", "Melnyk, Ivan", "ivan melnyk")),
    ],
)
def test_a_plain_class_is_matched_exactly(filled, roster, name):
    upload = filled(roster, [f"{name}.py", "Мельник.py", "Мельник Іванна.py"], [row(87)] * 3)
    assert grades(upload.csv)[:3] == ["", "", "17.40"]
    assert sorted(upload.no_row) == ["Мельник", "Мельник Іванна"]


def test_a_name_that_fits_two_rows_and_a_row_that_fits_two_names_get_nothing(filled):
    upload = filled(CANVAS, ["Olena Koval.py", "im.py", "0073.py"])
    assert grades(upload.csv) == [""] * 4
    assert (len(upload.held_back), len(upload.no_row), upload.no_submission) == (3, 3, [])


@pytest.mark.parametrize("choice", ["features", "501", "Features (501)"])
def test_an_assignment_is_chosen_by_title_or_number(filled, choice):
    upload = filled(TWO_ASSIGNMENTS, FROM_CANVAS, assignment=choice)
    assert table(upload.csv)[3][-2:] == ["A", "17.40"] and "Quiz" not in upload.csv


def test_a_gradebook_may_split_names_in_two(filled):
    roster = (
        "LastName,FirstName,ID,Section,Features (501)\nPoints Possible,,,,20\nKoval,Olena,11,A,"
    )
    assert table(filled(roster, ["Olena Koval.py"]).csv)[2][-1] == "17.40"


REFUSED = {
    "--assignment": (TWO_ASSIGNMENTS, FROM_CANVAS),
    "no assignment is called 'Exam'": (CANVAS, FROM_CANVAS, "--assignment", "Exam"),
    "Leave out --assignment": (MOODLE, FROM_MOODLE, "--assignment", "Exam"),
    "no column is an assignment": (CANVAS.replace(" (501)", ""), FROM_CANVAS),
    "on a scale": (MOODLE.replace("Maximum grade", "Scale"), FROM_MOODLE),
    "'B+', which is not in points": (CANVAS.replace("im,A,", "im,A,B+"), FROM_CANVAS),
    "--encoding cp1251": (MOODLE_UK.encode("cp1251"), FROM_MOODLE),
    "lines 2 and 4 have the same id": (MOODLE.replace("pant 12", "pant 11"), FROM_MOODLE),
    "'1.2E+17' where": (CANVAS.replace(",13,", ",1.2E+17,"), FROM_CANVAS),
    "'Points Possible' row": (CANVAS.replace("Points Possible", ""), FROM_CANVAS),
    "above 0": (CANVAS.replace("20.00", "0.00"), FROM_CANVAS),
    "thousands": (CANVAS.replace("20.00", "1.000"), FROM_CANVAS),
    "different maximum": (MOODLE.replace("20.00", "10.00", 1), FROM_MOODLE),
    "line 2 has 10 cells": (MOODLE.replace("20.00", "20,00"), FROM_MOODLE),
    "stray quote": (MOODLE + '"Participant 14,', FROM_MOODLE),
    "'Last modified (grade)'": (MOODLE.replace("(grade)", ""), FROM_MOODLE),
    "2 columns are titled": (MOODLE.replace("Status", "Grade"), FROM_MOODLE),
    "no students": (MOODLE.splitlines()[0], FROM_MOODLE),
    "Download grading worksheet": ("Who,Course total\n", FROM_MOODLE),
    "it is from Canvas": (CANVAS, FROM_MOODLE),
    "same assignment": (MOODLE.replace("pant 1", "pant 9"), FROM_MOODLE),
    "anonymous": (CANVAS, ["anon_x7Kp2_5001_a.py"]),
    "Name each one": (MOODLE, ["koval.py"]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_an_unclear_roster_is_refused_before_anything_is_written(tmp_path, message):
    roster, files, *options = REFUSED[message]
    roster_file, archive = save_inputs(tmp_path, roster, files)
    arguments = [archive, "--out", tmp_path / "marks", "--roster", roster_file, *options]
    result = CliRunner().invoke(main, ["grade", *map(str, arguments)])
    assert (result.exit_code, (tmp_path / "marks").exists()) == (2, False)
    assert message in result.stderr.partition("Error:")[2]


@pytest.mark.parametrize("name", ["grades.csv", "moodle-upload.csv"])
def test_the_roster_is_never_written_over(tmp_path, name):
    roster_file, archive = save_inputs(tmp_path, MOODLE, FROM_MOODLE)
    roster_file = roster_file.rename(tmp_path / name)
    arguments = [archive, "--out", tmp_path, "--roster", roster_file]
    result = CliRunner().invoke(main, ["grade", *map(str, arguments)])
    assert (result.exit_code, roster_file.read_bytes()) == (2, MOODLE.encode())
    assert "written over" in result.stderr


SOLUTION = (ROOT / "solutions" / "ex02_ratios.py").read_text(encoding="utf-8")
END_TO_END = {
    "moodle": (
        SAVED_AGAIN["sep line"](table(MOODLE_UK)),
        {
            "Коваль Олена_11_assignsubmission_file/hw.ipynb": notebook_of([SOLUTION]),
            "Коваль Олена_12_assignsubmission_onlinetext/onlinetext.html": "<p>Sorry</p>",
        },
        "Коваль Олена (11)",
    ),
    "canvas": (
        CANVAS,
        {
            "kovalolena_LATE_11_5001_ex02_ratios-1.py": "from tools import *\n",
            "kovalolena_LATE_11_5002_tools-1.py": SOLUTION,
            "kovalolena_12_5003_hw.zip": "not a zip",
        },
        "kovalolena (11)",
    ),
}


@pytest.mark.parametrize("lms", END_TO_END)
def test_from_the_download_to_the_upload(tmp_path, lms):
    roster, files, student = END_TO_END[lms]
    roster_file, _ = save_inputs(tmp_path, roster, files)
    command = [
        "-m",
        "featurekit",
        "grade",
        "class.zip",
        "--out",
        "marks",
        "--roster",
        "roster.csv",
        "--jobs",
        "1",
    ]
    run = subprocess.run(
        [sys.executable, *command], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 0, run.stderr
    points = sum(exercise.points for exercise in course.exercises_in("ex02_ratios"))
    out = tmp_path / "marks"
    assert json.loads((out / student / "result.json").read_bytes())["score"] == points
    upload = (out / f"{lms}-upload.csv").read_bytes().decode()
    assert grades(upload)[:3] == [f"{points / 5:.2f}", "", ""]
    assert "(13)" in run.stdout.partition("No submission")[2]
    assert "(12)" in run.stdout.partition("Left for you to decide")[2]
    assert roster_file.read_bytes() == roster.encode()
