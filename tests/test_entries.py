"""Splitting a class into entries, whether its names are plain or an LMS's. All are made up."""

import unicodedata
import zipfile

import pytest

from answer_bank import course
from featurekit.platforms.lms.downloads import read_class
from featurekit.submissions.entries import NotAClass
from featurekit.submissions.finding import find_work
from zips import zipped

WORK = "ex01_rulers.py"


def as_zip(tmp_path, files):
    path = tmp_path / "download.zip"
    path.write_bytes(zipped(files if isinstance(files, dict) else dict.fromkeys(files, "")))
    return path


def as_folder(tmp_path, files):
    with zipfile.ZipFile(as_zip(tmp_path, files)) as opened:
        opened.extractall(tmp_path / "download")
    return tmp_path / "download"


@pytest.fixture(params=[as_zip, as_folder])
def read(request, tmp_path):
    return lambda files, **options: read_class(
        request.param(tmp_path, files), course.files, **options
    )


def contents(download):
    return {x.student: sorted(str(file.path) for file in x.files()) for x in download.entries}


def attempt(line):
    return f"def {course.layout['ex01_rulers'][0]}(x):\n    {line}\n"


def test_a_folder_a_zip_and_a_notebook_of_one_name_are_one_student(read):
    download = read([f"olena/{WORK}", "olena.zip", "olena.ipynb", "ivan.py", "__MACOSX/._olena"])
    assert contents(download) == {
        "ivan": ["ivan.py"],
        "olena": ["olena.ipynb", "olena.zip", f"olena/{WORK}"],
    }


def test_a_name_is_the_same_however_the_file_system_spells_it(read):
    download = read([unicodedata.normalize("NFD", "Андрій.py"), "ivan.py"])
    assert set(contents(download)) == {"Андрій", "ivan"}


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ([f"week 5/olena/{WORK}", "week 5/ivan.ipynb"], {"olena", "ivan"}),
        ([f"a/b/c/olena/{WORK}", f"a/b/c/ivan/{WORK}"], {"olena", "ivan"}),
        ([f"week 5../olena/{WORK}", f"week 5../ivan/{WORK}"], {"olena", "ivan"}),
        (["week 5/olena.py", "week 5/ivan.py", "notes.txt"], {"olena", "ivan"}),
        ([f"download/olena/{WORK}"], {"olena"}),
        ([f"olena/{WORK}", "olena/tools.py"], {"olena"}),
        ([f"olena/homework/exercises/{WORK}", "olena/homework/notes.py"], {"olena"}),
        (["olena/answers.ipynb", "olena/notes.txt"], {"olena"}),
        (["week 5/olena.py", "week 5/ivan.py", f"../{WORK}"], {"olena", "ivan", f"../{WORK}"}),
    ],
)
def test_a_wrapping_folder_is_told_from_a_lone_student(tmp_path, files, students):
    assert set(contents(read_class(as_zip(tmp_path, files), course.files))) == students


@pytest.mark.parametrize("files", [[WORK], [f"exercises/{WORK}", "README.md"]])
def test_one_submission_is_no_class(read, files):
    with pytest.raises(NotAClass, match="featurekit check"):
        read(files)


def test_an_empty_or_unreadable_class_is_named_as_such(tmp_path):
    with pytest.raises(NotAClass, match="no submissions"):
        read_class(tmp_path, course.files)
    (tmp_path / "class.zip").write_text("not a zip")
    with pytest.raises(NotAClass, match="readable zip"):
        read_class(tmp_path / "class.zip", course.files)


@pytest.mark.parametrize("joint", ["/", "_/", "_"], ids=["folders", "older folders", "flat"])
@pytest.mark.parametrize("wrapper", ["", "ML-Homework-77/"])
def test_moodle_namesakes_stay_apart_and_files_get_their_names_back(read, joint, wrapper):
    download = read(
        [
            f"{wrapper}Коваль Олена_11_assignsubmission_file{joint}{WORK}",
            f"{wrapper}Коваль Олена_11_assignsubmission_file{joint}tools.py",
            f"{wrapper}Коваль Олена_11_assignsubmission_onlinetext{joint}onlinetext.html",
            f"{wrapper}Коваль Олена_12_assignsubmission_file{joint}x_11_assignsubmission_file_.py",
        ]
    )
    assert download.lms == "Moodle"
    assert contents(download) == {
        "Коваль Олена (11)": [WORK, "onlinetext/onlinetext.html", "tools.py"],
        "Коваль Олена (12)": ["x_11_assignsubmission_file_.py"],
    }


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("Olena Koval_11_assignsubmission_file/a.ipynb", "Olena Koval (11)"),
        ("Participant_11_assignsubmission_file/a.ipynb", "Participant (11)"),
        ("Team 2-Olena Koval_11_assignsubmission_file_/a.ipynb", "Team 2-Olena Koval (11)"),
        ("Default group_assignsubmission_file/a.ipynb", "Default group"),
        ("kovalolena_11_5001_a.ipynb", "kovalolena (11)"),
        ("kovalolena_LATE_11_5001_a.ipynb", "kovalolena (11)"),
        ("kovalolena_late_11_5001_a.ipynb", "kovalolena (11)"),
        ("ковальолена_11_5001_a.ipynb", "ковальолена (11)"),
        ("40417_11_5001_a.ipynb", "40417 (11)"),
        ("LATE_anon_x7Kp2_5001_a.ipynb", "(anon_x7Kp2)"),
    ],
)
def test_a_lone_student_already_has_the_id_in_their_name(read, name, student):
    assert contents(read([name])) == {student: ["a.ipynb"]}


def test_an_lms_zip_alone_in_a_folder_is_opened(tmp_path):
    as_zip(tmp_path, ["kovalolena_11_5001_a.ipynb", "melnykivan_12_5002_a.ipynb"])
    assert set(contents(read_class(tmp_path, course.files))) == {
        "kovalolena (11)",
        "melnykivan (12)",
    }


def test_canvas_files_get_back_the_names_they_were_uploaded_with(read):
    download = read(
        [
            "kovalolena_11_5001_ex01-2.py",
            "kovalolena_11_5002_tools-1.py",
            "kovalolena_11_5003_more-0b9f8a52-6c1e-4d0a-9a57-0c5d1f6e2b34.py",
            "kovalolena_11_5004_ex-2.py",
            "kovalolena_LATE_12_5005_2025_10_answers-1.ipynb",
            "melnykivan_13_text.html",
            "emailed.zip",
        ]
    )
    assert contents(download) == {
        "kovalolena (11)": ["ex-2.py", "ex01.py", "more.py", "tools.py"],
        "kovalolena (12)": ["2025_10_answers-1.ipynb"],
        "melnykivan (13)": ["text.html"],
        "emailed": ["emailed.zip"],
    }
    assert [sender.late for sender in download.senders.values()] == [False, True, False]


def test_two_versions_in_one_canvas_submission_are_not_guessed_at(read):
    download = read(
        {
            "kovalolena_11_5001_ex01.py": attempt("return 1"),
            "kovalolena_11_5002_ex01-1.py": attempt("return 2"),
            "melnykivan_12_5003_tools-1.py": "",
            "melnykivan_12_5004_tools-2.py": "",
        }
    )
    found = find_work(download.entries[0].files(), course.layout)
    assert found.unavailable["ex01_rulers"].cause == "ambiguous-file"
    assert "tools.py" in download.senders["melnykivan (12)"].doubt


@pytest.mark.parametrize("prefix", ["Olena_11_assignsubmission_file/", "olena_11_5001_"])
def test_a_students_own_zip_is_opened(read, prefix):
    own = zipped({f"hw/{WORK}": "import tools\n" + attempt("return 1"), "hw/tools.py": ""})
    (entry,) = read({f"{prefix}hw-1.zip": own}).entries
    assert set(find_work(entry.files(), course.layout).modules) == {"ex01_rulers", "tools"}


def test_a_path_that_leaves_a_moodle_folder_is_refused(tmp_path):
    path = as_zip(tmp_path, {f"Olena_11_assignsubmission_file/../{WORK}": attempt("return 1")})
    found = find_work(read_class(path, course.files).entries[0].files(), course.layout)
    assert (found.modules, [note.id for note in found.notes]) == ({}, ["path-escapes"])


@pytest.mark.parametrize(
    "names",
    [
        ["student_1.zip", "student_2.zip"],
        ["olena_2025_10_hw.zip", "ivan_2025_11_hw.zip"],
        ["olena_2025_10_hw.zip"],
        ["olena_21_5_hw.py", "ivan_22_6_hw.py"],
        ["olena_21_101_hw.py", "ivan_21_102_hw.py"],
        ["olena_1001_305_hw.zip", "ivan_1002_305_hw.zip"],
        ["olena_1001_20251014_hw.zip", "ivan_1002_20251015_hw.zip"],
        ["olena_20251014_1830_hw.zip", "ivan_20251015_1915_hw.zip"],
        ["Olena_11_5001_hw.zip", "Ivan_12_5002_hw.zip"],
        [f"olena_11_5001_hw/{WORK}", f"ivan_12_5002_hw/{WORK}"],
        ["olena_11_5001_hw.zip", "ivan.zip", "taras.zip"],
    ],
)
def test_digits_and_underscores_do_not_make_an_lms_download(read, names):
    download = read(names)
    assert download.lms is None
    assert set(contents(download)) == {name.split("/")[0].split(".")[0] for name in names}


def test_the_guess_can_be_overruled(read):
    assert list(contents(read(["olena_1_2_a.py"], lms="canvas"))) == ["olena (1)"]
    assert "olena_11_5001_a" in contents(read(["olena_11_5001_a.py"], lms="none"))


def test_a_roster_kept_with_the_work_is_no_student(tmp_path):
    folder = as_folder(tmp_path, ["olena.py", "grades.csv"])
    assert list(contents(read_class(folder, course.files, roster=folder / "grades.csv"))) == [
        "olena"
    ]
