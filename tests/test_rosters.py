"""Plain rosters, lateness, and feedback on its way back. Every student here is made up."""

import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from answer_bank import course
from featurekit.platforms.lms.downloads import read_class
from featurekit.platforms.lms.feedback import feedback_zip
from featurekit.platforms.lms.filling import fill
from featurekit.platforms.lms.lateness import days_late
from featurekit.platforms.lms.matching import match_rows
from featurekit.platforms.lms.roster import read_roster
from featurekit.reports.gradebook import Row
from test_lms import CANVAS, FROM_MOODLE, GROUPS, row, save_inputs, table

PLAIN = "№;ПІБ;Пошта\n1;Коваль Олена Іванівна;ok@example.org\n2;=Мельник Іван;im@example.org\n"


def filled_in(roster_file, archive, **options):
    download, roster = read_class(archive, course.files), read_roster(roster_file, **options)
    rows = [Row(x.student, "", **row(17)) for x in download.entries]
    filled = fill(roster, match_rows(download, roster), rows, download.senders, 20, str)
    return filled, roster, download


@pytest.mark.parametrize("saved", ["utf-8", "cp1251", "xlsx"])
@pytest.mark.parametrize(
    "file",
    [
        "ok@example.org.zip",
        "Олена Коваль - ex02_ratios.py",
        "ex02_ratios - Олена Коваль.py",
        "Коваль Олена - homework.ipynb",
        "Олена Коваль_2_assignsubmission_file/a.py",
    ],
)
def test_a_plain_roster_gets_marks_and_lists_the_absent(tmp_path, saved, file):
    encoding = "cp1251" if saved == "cp1251" else None
    roster, archive = save_inputs(tmp_path, PLAIN.encode(encoding or "utf-8"), [file, "notes.pdf"])
    if saved == "xlsx":
        book = openpyxl.Workbook()
        for line in ["Група 21", *PLAIN.splitlines()]:
            book.active.append(line.split(";"))
        book.active["B4"].data_type = "s"
        book.save(roster := tmp_path / "roster.xlsx")
    filled, _, download = filled_in(roster, archive, encoding=encoding)
    assert [(x[1], x[3]) for x in table(filled.csv)[1:]] == [
        ("Коваль Олена Іванівна", "17.00"),
        ("'=Мельник Іван", ""),
    ]
    assert (filled.no_submission, download.strays) == (["=Мельник Іван"], ["notes.pdf"])


def test_drive_files_of_one_name_are_one_student(tmp_path):
    files = ["Olena K - ex02_ratios.py", "Olena K - tools.py", "Team A - Ivan.zip"]
    entries = read_class(save_inputs(tmp_path, "", files)[1], course.files).entries
    assert {x.student: [str(y.path) for y in x.files()] for x in entries} == {
        "Olena K": ["ex02_ratios.py", "tools.py"],
        "Team A - Ivan": ["Team A - Ivan.zip"],
    }


def test_namesakes_in_a_plain_roster_are_left_to_the_instructor(tmp_path):
    roster = "Student,ID\nOlena Koval,11\nOlena Koval,12\n"
    filled = filled_in(*save_inputs(tmp_path, roster, FROM_MOODLE[:1]))[0]
    assert (filled.rows, len(filled.held_back)) == ({}, 2)


@pytest.mark.parametrize(
    ("roster", "files", "names"),
    [
        (CANVAS, ["kovalolena_LATE_11_5001_a.py"], ["kovalolena_11_5001_feedback.html"]),
        (
            GROUPS.replace("Taras Bondar", "Taras_7_Bondar"),
            ["RD 1_13_assignsubmission_file/a.py"],
            [
                f"{x}_assignsubmission_file_/feedback.html"
                for x in ("Olena Koval_11", "Taras Bondar_12")
            ],
        ),
    ],
)
def test_feedback_is_named_as_the_lms_imports_it(tmp_path, roster, files, names):
    filled, roster, download = filled_in(*save_inputs(tmp_path, roster, files))
    archive, left_out = feedback_zip(roster.lms, filled.rows, download.senders, lambda _: b"page")
    assert (zipfile.ZipFile(io.BytesIO(archive)).namelist(), left_out) == (names, [])


DEADLINE = datetime(2027, 3, 1, 18)
EXTENDED = "Submitted - Extension granted until: Friday, 5 March 2027, 6:00 PM"


@pytest.mark.parametrize(
    ("status", "submitted", "deadline", "days"),
    [
        ("Submitted for grading - Graded", "", None, 0),
        ("Submitted for grading - 59 mins 2 secs late", "", None, 1),
        ("Submitted for grading - 2 days 3 hours late - Graded", "", None, 3),
        ("Здано - запізнення 2 дні 3 години", "", None, 3),
        ("", "", None, None),
        ("Submitted", "Monday, 1 March 2027, 6:00 PM", DEADLINE, 0),
        ("Submitted", "Monday, 1 March 2027, 12:30 PM", DEADLINE, 0),
        ("Submitted", "Monday, March 1, 2027, 6:01 PM", DEADLINE, 1),
        ("Здано", "середа 3 березня 2027 18:05 PM", DEADLINE, 3),
        ("", "02.03.2027 17:00", DEADLINE, 1),
        ("", "2027-03-02 19:00:00", DEADLINE, 2),
        ("", "02/03/2027 17:00", DEADLINE, None),
        (EXTENDED, "Thursday, 4 March 2027, 6:00 PM", DEADLINE, 0),
        (f"{EXTENDED} - 2 hours late", "Friday, 5 March 2027, 8:00 PM", DEADLINE, 1),
    ],
)
def test_lateness_comes_from_the_worksheet(tmp_path, status, submitted, deadline, days):
    (tmp_path / "sheet.csv").write_text(
        "Identifier,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)\n"
        f'Participant 1,"{status}",,20,"{submitted}",-',
        encoding="utf-8",
    )
    assert days_late(read_roster(tmp_path / "sheet.csv").people[0], None, deadline) == days
