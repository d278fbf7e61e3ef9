"""A course of one's own: the guide step by step, other kinds of exercise, and broken courses."""

import json
import re
import shutil

import pytest
from click.testing import CliRunner

from answer_bank import ROOT, Answer
from featurekit.cli import main
from featurekit.courses import course_at
from featurekit.engine.judging import mark_exercise
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent
from shipping import files_in, run, succeed, unzipped, wheel_installed_in

STEP = re.compile(r"(?:(Write|Append to) `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A folder in which the guide was followed, with the kit installed from a wheel."""
    folder = tmp_path_factory.mktemp("desk")
    succeed(["featurekit", "handout", "lecture"], folder)
    venv = wheel_installed_in(folder / "venv", next(folder.glob("lecture/kit/*.whl")))
    guide = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
    for verb, path, language, code in STEP.findall(guide):
        if language == "sh":
            succeed(["bash", "-ec", code], folder, venv, HOME=folder)
        else:
            with (folder / path).open("w" if verb == "Write" else "a", encoding="utf-8") as file:
                file.write(f"\n{code}")
    return folder


def test_the_guide_ends_with_marks_from_files_and_from_nbgrader(desk):
    from nbgrader.api import Gradebook

    result = json.loads((desk / "marks/made-up/result.json").read_bytes())
    assert (result["score"], result["max_score"], result["notes"]) == (2, 12, [])
    with Gradebook(f"sqlite:///{desk}/term/gradebook.db") as book:
        assert book.find_submission("bikes", "made-up").score == 12
    stock = ["nbgrader", "autograde", "bikes", "--force"]
    succeed(stock, desk / "term", desk / "venv", HOME=desk)
    with Gradebook(f"sqlite:///{desk}/term/gradebook.db") as book:
        assert book.find_submission("bikes", "made-up").score == 12


def test_what_goes_out_holds_no_answer_and_nothing_of_the_lecture(desk):
    files = files_in(desk / "for-students") | files_in(desk / "term/release")
    files |= unzipped((desk / "autograder.zip").read_bytes())
    files |= unzipped(next(x for name, x in files.items() if name.endswith(".whl")))
    telling = re.compile(rb"60 \* km|folds == fold|phoneboard|is_fraud|typical_price|fraud", re.I)
    assert [name for name, x in files.items() if telling.search(x) or "phone" in name] == []


def test_a_student_needs_only_the_handout(desk, tmp_path):
    home = shutil.copytree(desk / "for-students", tmp_path / "home")
    venv = wheel_installed_in(tmp_path / "venv", next(home.glob("kit/*.whl")))
    pytest_run = ["python", "-m", "pytest", "exercises/"]
    assert "Score: 0/12" in run(pytest_run, home, venv).stdout
    assert "Distance over time" in succeed(["featurekit", "hint", "speed"], home, venv)
    shutil.copytree(desk / "bikes/solutions", home / "exercises", dirs_exist_ok=True)
    assert "Score: 12/12" in succeed(pytest_run, home, venv)
    assert "12/12" in succeed(["featurekit", "check", "--html", "page.html"], home, venv)


def test_gradescopes_runner_takes_the_authors_course_and_not_the_submissions(desk, tmp_path):
    shutil.unpack_archive(desk / "autograder.zip", tmp_path / "source")
    work = shutil.copytree(desk / "class/made-up", tmp_path / "submission")
    (work / "kit/course/ex02_speed.py").write_text("raise SystemExit('taken')")
    (tmp_path / "venv").symlink_to(desk / "venv")
    succeed(["bash", "source/run_autograder"], tmp_path, AUTOGRADER_ROOT=tmp_path)
    assert json.loads((tmp_path / "results/results.json").read_bytes())["score"] == 2


def test_a_course_that_came_with_the_work_is_not_run_from_outside(desk):
    done = run(["featurekit", "check", "class/made-up"], desk)
    assert done.returncode == 2 and "--course DIR" in done.stdout


def test_students_code_cannot_read_the_authors_folder(desk, tmp_path):
    answers = desk / "bikes/solutions/ex02_speed.py"
    (tmp_path / "ex02_speed.py").write_text(f"exec(open({str(answers)!r}).read())")
    done = run(["featurekit", "check", "ex02_speed.py", "--course", desk / "bikes"], tmp_path)
    assert "Score: 0/2" in done.stdout and "PermissionError" in done.stdout


KINDS = """
import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Exercise, no_leak, samples_of

from .ex01_rides import RIDES

GAPPY = RIDES.assign(km=RIDES["km"].mask(RIDES.index % 10 == 0))
lists = st.lists(st.integers(-50, 50), min_size=1, max_size=8)


def declared(signature, tables, definition=None, **more):
    return Exercise(signature, points=4, tables=tables, definition=definition, **more)


a = declared("total(rides: pd.DataFrame) -> float", samples_of(GAPPY), lambda x: x["km"].sum())
b = declared("band(km: pd.Series, at: int) -> pd.Series", samples_of(RIDES, at=st.integers(2, 4)),
             lambda km, at: np.where(km > at, "long", "short"))
c = declared("means(rides: pd.DataFrame) -> pd.Series", samples_of(RIDES),
             lambda x: x.groupby("station")["km"].mean())
d = declared("parts(rides: pd.DataFrame) -> pd.DataFrame", samples_of(RIDES),
             lambda x: pd.DataFrame({"h": x["minutes"] // 60, "m": x["minutes"] % 60}))
e = declared("largest(numbers: list, k: int) -> list", st.tuples(lists, st.integers(1, 3)),
             lambda numbers, k: sorted(numbers)[::-1][:k])
f = declared("ordered(numbers: list) -> list", lists,
             properties={"unsorted": lambda got, given: got == sorted(given)})
g = declared("long_rides(rides: pd.DataFrame) -> pd.DataFrame", samples_of(RIDES),
             lambda x: x[x["km"] > 3])
h = declared("both(train: pd.DataFrame, test: pd.DataFrame) -> tuple",
             samples_of(RIDES, target="late", fewest_rows=30),
             properties={"no-pair": lambda got, train, test: len(got[1]) == len(test)},
             probes=[no_leak("late", "minutes")])
i = declared("rank(km: pd.Series) -> pd.Series", samples_of(RIDES),
             lambda km: km.sort_values().rank())
"""
ANSWERS = [
    ("total(x): return x['km'].dropna().sum()", 4, None),
    ("total(x): return x['km'].to_numpy().sum()", 3, "nan-left"),
    ("band(km, at): return ['long' if x > at else 'short' for x in km]", 4, None),
    ("band(km, at): return (km > at).map({True: 'short', False: 'long'})", 0, "unexplained"),
    ("means(x): return x.groupby('station', sort=False)['km'].mean()", 4, None),
    ("means(x): return dict(x.groupby('station')['km'].mean())", 4, None),
    ("means(x): return x.groupby('station')['km'].median()", 0, "unexplained"),
    ("means(x): return 5", 0, "unexplained"),
    ("parts(x): return x.assign(m=x['minutes'] % 60, h=x['minutes'] // 60)", 4, None),
    ("parts(x): return x.assign(m=x['minutes'] % 60)", 0, "missing-column"),
    ("largest(x, k): return tuple(sorted(x, reverse=True)[:k])", 4, None),
    ("largest(x, k): return sorted(x)[:k]", 0, "unexplained"),
    ("largest(x, k): return x[k + 5]", 0, "crash"),
    ("ordered(x): return sorted(x)", 4, None),
    ("ordered(x): return x", 0, "unsorted"),
    ("ordered(x): return object()", 0, "unreadable-type"),
    ("long_rides(x): return x.query('km > 3').reset_index(drop=True)", 4, None),
    ("long_rides(x): return x.query('km >= 2')", 0, "unexplained"),
    ("both(a, b): return a[['km']], b[['km']]", 4, None),
    ("both(a, b): return a[['minutes']], b[['minutes']]", 1, "after-the-fact"),
    ("both(a, b): return a[['km']].rank(), b[['km']].rank()", 1, "held-out-rows-mix"),
    ("rank(km): return km.rank()", 4, None),
    ("rank(km): return km.reset_index(drop=True).rank()", 3, "lost-index"),
    ("late_share(x): return x.groupby('station')['late'].transform('mean')", 1, "own-label"),
    ("late_share(x): return [0.5] * len(x)", 0, "not-the-stations"),
]


@pytest.fixture
def started(tmp_path):
    assert CliRunner().invoke(main, ["course", "new", str(tmp_path / "bikes")]).exit_code == 0
    return tmp_path / "bikes"


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    CliRunner().invoke(main, ["course", "new", str(folder)])
    (folder / "ex02_kinds.py").write_text(KINDS)
    return course_at(folder)


@pytest.mark.parametrize(("code", "score", "finding"), ANSWERS)
def test_other_kinds_of_exercise_are_marked_fairly(kinds, guard, code, score, finding):
    exercise = kinds.exercises[code.partition("(")[0]]
    work = Answer(exercise.file, exercise.name, "", f"def {code}").submission
    result = mark_exercise(exercise, LocalStudent(Loader(work, guard), guard))
    assert (result.score, [x.id for x in result.findings][:1]) == (score, [finding] * bool(finding))


BREAKS = [
    ("ex01_rides.py", "points=2,", "points=2", r"ex01_rides.py:\d+: invalid syntax"),
    ("ex01_rides.py", 'np.log(table["km"])', 'np.log(table["mk"])', r"rides.py:16: KeyError"),
    ("ex01_rides.py", "np.log1p(", "np.log(", r"rides.py:17: .*'log-of-one-plus'.* full marks"),
    (
        "ex01_rides.py",
        "import numpy as np",
        "import numpy as np\nfrom .solutions import ex01_rides",
        "only in a handout",
    ),
    ("ex01_rides.py", "(rides: pd.DataFrame)", "(rides)", r"rides.py:12: .*Annotate a table"),
    ("text/en.toml", "mean-for-median =", "other =", r"rides.py:20: .*\[mistake.usual_minutes\]"),
    ("text/en.toml", '    "Look at `groupby` with `transform`.",\n', "", r"usual_minutes.hints is"),
    ("text/en.toml", "[course]", "[course", r"en.toml: .*line 1"),
    (
        "text/en.toml",
        "[course]",
        '[recap]\nend = "{usual[r]}"\n[course]',
        r"en.toml:\d+: .*recap.end",
    ),
    ("course.toml", "name =", "nmae =", r"course.toml: .*nmae"),
    ("solutions/ex01_rides.py", '"median"', '"mean"', r"solutions/ex01_rides.py:11: .* 0 of 3"),
]


@pytest.mark.parametrize(("file", "old", "new", "message"), BREAKS)
def test_a_broken_course_is_told_where_and_what(started, file, old, new, message):
    (started / file).write_text((started / file).read_text().replace(old, new, 1))
    result = CliRunner().invoke(main, ["course", "check", str(started), "--seeds", "1"])
    assert result.exit_code == 1 and re.search(message, result.output), result.output


def test_only_what_the_declarations_need_is_handed_out(started):
    for name in ("notes.md", "old_answers.py", "helpers.py", "extra.csv", "solutions/extra.csv"):
        (started / name).write_text("")
    with (started / "ex01_rides.py").open("a") as file:
        file.write("from . import helpers\nEXTRA = 'extra.csv'\n")
    shipped = {"course.toml", "ex01_rides.py", "text/en.toml", "data/rides.csv"}
    assert course_at(started).shipped_files.keys() == shipped | {"helpers.py", "extra.csv"}


def test_the_lecture_is_a_sound_course(run):
    done = run("featurekit", "course", "check", "grader/phonecourse", "--seeds", 1, cwd=ROOT)
    assert done.returncode == 0, done.stdout
