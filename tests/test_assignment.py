"""A part of the course, with its own weights, in every front end."""

import json
import pickle
import shutil
import zipfile

import pytest

from answer_bank import ROOT, course
from featurekit.courses import course_for
from nbgrader_class import cell_of, featurekit, nbgrader, read_notebook

WEEK = 'exercises = ["ex02_ratios", "is_night"]\n\n[points]\nis_night = 8\n'
NIGHT = "def is_night(hour):\n    return (hour >= 22) | (hour <= 4)\n"


@pytest.fixture
def week(tmp_path):
    (tmp_path / "featurekit.toml").write_text(WEEK)
    return tmp_path


def test_an_assignment_is_a_narrowed_course_and_leaves_the_whole_alone(week):
    part = pickle.loads(pickle.dumps(course_for(week, trusted=True)))
    assert (part.points, part.files) == (20, ("ex02_ratios", "ex04_time"))
    assert (part.layout["ex04_time"], list(part.pictures)) == (("is_night",), ["humps"])
    assert part.whole is course and course.points == 100
    assert part.shipped_files == course.shipped_files


def test_the_handout_holds_that_part_and_is_marked_out_of_it(week, run):
    featurekit(week, "handout", "out")
    exercises = week / "out/exercises"
    assert sorted(x.name for x in exercises.iterdir()) == ["ex02_ratios.py", "ex04_time.py"]
    stub = (exercises / "ex04_time.py").read_text(encoding="utf-8")
    assert stub.count("\ndef ") == 1 and "Points: 8" in stub
    (exercises / "ex04_time.py").write_text(NIGHT)
    assert "Score: 8/20" in run("pytest", cwd=week / "out").stdout
    (week / "out/featurekit.toml").write_text('exercises = ["is_night"]\n[points]\nis_night = 20')
    assert "Score: 8/20" in featurekit(week, "check", "out", "--html=page.html", exit_code=1)
    other = str(ROOT / "solutions/ex01_rulers.py")
    assert "not part of this assignment" in featurekit(week, "check", other, exit_code=2)


def test_gradescope_marks_by_the_instructors_file_and_not_the_students(week, run):
    assert "set 20 autograder points" in featurekit(week, "gradescope", "auto.zip")
    with zipfile.ZipFile(week / "auto.zip") as archive:
        archive.extractall(week / "source")
    assert '--settings "$root/source"' in (week / "source/run_autograder").read_text()
    (work := week / "submission").mkdir()
    (work / "ex04_time.py").write_text(NIGHT)
    (work / "featurekit.toml").write_text("[points]\nis_night = 20")
    options = ["--seconds=500", "--lang=en", f"--settings={week / 'source'}"]
    run("featurekit.platforms.gradescope_run", week / "results.json", *options, cwd=work)
    results = json.loads((week / "results.json").read_bytes())
    assert (results["score"], sum(x["max_score"] for x in results["tests"])) == (8, 20)


def test_nbgrader_gives_the_weight_on_both_paths(week):
    from nbgrader.api import Gradebook

    (week / "featurekit.toml").write_text('exercises = ["is_night"]\n[points]\nis_night = 8\n')
    featurekit(week, "nbgrader", "init", "course")
    root = week / "course"
    source = read_notebook(root / "source/features/features.ipynb")
    assert cell_of(source, "is_night")["metadata"]["nbgrader"]["points"] == 8
    nbgrader(root, "generate_assignment", "features")
    work = shutil.copytree(root / "source/features", root / "submitted/made-up/features")
    (work / "featurekit.toml").write_text("[points]\nis_night = 1\n")

    def score():
        with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
            return book.find_submission("features", "made-up").score

    nbgrader(root, "autograde", "features")
    assert score() == 8
    assert "Marked 1" in featurekit(root, "nbgrader", "autograde", "--force", "--jobs=1")
    assert score() == 8


REFUSED = {
    'exercise = ["is_night"]': "no setting 'exercise'. Try: exercises",
    'exercises = ["is_nite"]': "called 'is_nite'. Try: is_night",
    'exercises = "is_night"': "must list",
    "exercises = []": "must list",
    'exercises = ["is_night"]\n[points]\ncyclic = 2': "no exercise of this assignment",
    "[points]\nis_night = 2.5": "whole number",
    '[points]\nlang = "uk"': "above [points]",
    'deadline = "Monday"': "no quotes",
    "late_penalty = 120": "percentage",
}


@pytest.mark.parametrize("settings", REFUSED)
def test_a_wrong_setting_is_refused_with_the_fix(tmp_path, settings):
    (tmp_path / "featurekit.toml").write_text(settings)
    assert REFUSED[settings] in featurekit(tmp_path, "handout", "out", exit_code=2)
    assert not (tmp_path / "out").exists()


def test_course_check_proves_the_whole_course(tmp_path):
    featurekit(tmp_path, "course", "new", "own")
    before = featurekit(tmp_path / "own", "course", "check", "--seeds=1")
    name = next(iter(course_for(tmp_path / "own", trusted=True).exercises))
    with (tmp_path / "own/featurekit.toml").open("a") as settings:
        settings.write(f'exercises = ["{name}"]\n[points]\n{name} = 77\n')
    assert course_for(tmp_path / "own", trusted=True).points == 77
    assert featurekit(tmp_path / "own", "course", "check", "--seeds=1") == before
