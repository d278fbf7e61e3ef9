"""The second course: its data, its marks for made-up answers, and its front ends."""

import inspect
import re
import shutil
import textwrap

import pytest
from sklearn.metrics import roc_auc_score

from answer_bank import ROOT, Answer, read_answers
from featurekit.courses import course_at
from featurekit.engine.judging import mark_exercise
from featurekit.engine.results import ExerciseResult, Result
from featurekit.pictures import draw_picture, draw_pictures
from featurekit.submissions.submission import Source, Submission
from featurekit.text import say
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent

FOLDER = ROOT / "courses" / "leak_hunt"
course = course_at(FOLDER)
SOLVED = {x: (FOLDER / "solutions" / f"{x}.py").read_text("utf-8") for x in course.files}
RIGHT, WRONG = (read_answers(ROOT / "tests" / "hunt_answers" / x) for x in ("right", "wrong"))
# An audit takes a second, so of the audited answers these stand for the rest here.
# benchmarks/leak_hunt_answers.py marks them all.
AUDITED = """
    target-encoder two-stratified-folds-full-prior row-tuples
    overall-rate-for-first decayed-earlier-days fading-memory fold-gaps-from-all
    leave-one-out adds-delay own-table-shares unseen-by-batch-size unseen-nan
    median-fill airport-number share-of-all-rows late-count-over-all-rows hour-alone
    tomorrow
"""
LEAKS = {
    "plane_features": ("own-label", "plane_late_rate"),
    "clock_features": ("after-the-fact", "minute_of_day"),
    "route_features": ("test-shapes-train", "distance_z"),
    "airport_features": ("future-labels", "origin_late_rate"),
    "fleet_features": ("future-rows", "flights_so_far"),
}


def student(guard, **files):
    """Files that are not given are solved, since answers may import earlier work."""
    sources = {name: Source(f"{name}.py", (code,)) for name, code in (SOLVED | files).items()}
    return LocalStudent(Loader(Submission(sources), guard), guard)


def mark(answer, guard):
    work = student(guard, **{answer.file: answer.code})
    return mark_exercise(course.exercises[answer.exercise], work)


def for_ci(answers):
    return [x for x in answers if "features" not in x.exercise or x.label in AUDITED.split()]


def pasted(name):
    """The notebook's code, copied from the stub into the function."""
    exercise, body = course.exercises[name], say(f"example.{name}", course.language("en"))
    code = f"{course.manifest.imports}\ndef {exercise.signature}:\n{textwrap.indent(body, '    ')}"
    return Answer(exercise.file, name, "untouched", code)


def test_course_check_passes(run):
    done = run("featurekit", "course", "check", FOLDER, "--seeds", 1)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Exercises: 14. Points: 100." in done.stdout


def test_the_sample_is_what_its_script_makes():
    saved = FOLDER / "data" / "flights.csv"
    assert saved.read_text("utf-8") == course.module("make_sample").sample()
    assert saved.stat().st_size < 2_000_000


def test_the_quoted_figures_hold():
    flights, collapse = course.module("flights").flights(), course.module("ex02_collapse")
    late, later = flights["late"], flights["departure"] >= "2013-10-01"
    day = collapse.coded(flights, flights["departure"].dt.strftime("%m-%d"))
    measured = [
        roc_auc_score(late, flights["dep_delay"]),
        roc_auc_score(late, flights["hour"]),
        *collapse.scores(**day.arguments),
        roc_auc_score(late[later], flights["hour"][later]),
    ]
    for code in ("en", "uk"):
        keys = "file.ex01_moments.intro", "file.ex02_collapse.intro"
        texts = [say(key, course.language(code)) for key in keys]
        texts += say("exercise.flight_features.statement", course.language(code)).splitlines()[-1:]
        assert re.findall(r"0\.\d\d", " ".join(texts)) == [f"{x:.2f}" for x in measured]


def test_both_languages_have_the_same_texts_and_parameters():
    english, ukrainian = (
        {key: set(re.findall(r"{\w+}", str(text))) for key, text in course.own_texts[x].items()}
        for x in ("en", "uk")
    )
    assert english == ukrainian


def test_the_course_uses_only_the_public_names():
    import featurekit

    code = "\n".join(path.read_text("utf-8") for path in FOLDER.glob("*.py"))
    modules = set(re.findall(r"\bfeaturekit\.(\w+)", code))
    assert modules and modules <= set(featurekit.__all__)


@pytest.mark.parametrize("name", LEAKS)
def test_an_untouched_notebook_earns_nothing_and_its_leak_is_named(name, guard):
    source = inspect.getsource(getattr(course.module("notebooks"), name))
    assert source.partition("\n")[2].strip() in pasted(name).code
    result, (leak, column) = mark(pasted(name), guard), LEAKS[name]
    named = {x.id: x.params.get("columns", "") for x in result.findings}
    assert result.score == 0 and column in named[leak]


@pytest.mark.parametrize("name", LEAKS)
@pytest.mark.parametrize(
    "change, finding",
    [("x.drop(columns={!r})", "missing-column"), ("x.assign({}=0.25)", "feature-lost")],
)
def test_a_feature_deleted_or_made_constant_earns_nothing(name, change, finding, guard):
    file = course.exercises[name].file
    code = f"""{SOLVED[file]}
repaired = {name}
def {name}(*tables):
    spoil, result = lambda x: {change.format(LEAKS[name][1])}, repaired(*tables)
    return tuple(map(spoil, result)) if len(tables) > 1 else spoil(result)
"""
    result = mark(Answer(file, name, "spoiled", code), guard)
    assert (result.score, [x.id for x in result.findings]) == (0, [finding])


@pytest.mark.parametrize("answer", for_ci(RIGHT), ids=str)
def test_a_right_answer_gets_all_its_points(answer, guard):
    result = mark(answer, guard)
    assert (result.score, result.findings) == (result.max_score, [])


@pytest.mark.parametrize("answer", for_ci(WRONG), ids=str)
def test_a_wrong_answer_loses_points(answer, guard):
    result = mark(answer, guard)
    assert result.score < (1 if answer.rule in ("leak", "zero") else result.max_score)
    assert answer.finding in (None, result.findings[0].id)
    assert all(x.say(course.language(code)) for x in result.findings for code in ("en", "uk"))


def test_each_suspect_has_the_leaks_that_it_is_said_to_have():
    suspects, solution = course.module("suspects"), {}
    exec(SOLVED["ex07_detector"], solution)
    for seed in range(25):
        build, *rest = suspects.drawn_suspect(seed).arguments.values()
        assert solution["find_leaks"](build, *rest) == build.leaks


def test_a_missed_pipeline_can_be_pasted_and_run(guard):
    code = "def find_leaks(build, train, test, forbidden):\n    return []"
    result = mark(Answer("ex07_detector", "find_leaks", "blind", code), guard)
    calls = []
    exec(result.findings[0].evidence.snippet, {"find_leaks": lambda *x, **y: calls.append(x)})
    build, train, test = calls[0]
    assert result.score == 0 and [len(x) for x in build(train, test)] == [len(train), len(test)]


def test_labels_looked_up_outside_the_table_score_too_well(guard):
    # No experiment on the given table can move this column.
    code = f"""import pandas as pd
saved = pd.read_csv({str(FOLDER / "data" / "flights.csv")!r}, parse_dates=["departure"])
known = saved.groupby(["departure", "flight"])["late"].max().rename("known")
def flight_features(flights):
    return flights.join(known, on=["departure", "flight"])[["known"]].fillna(0)
"""
    result = mark(Answer("ex08_capstone", "flight_features", "lookup", code), guard)
    assert (result.score, [x.id for x in result.findings]) == (0, ["too-good"])


def test_the_picture_shows_the_students_own_repair(guard):
    work = student(guard, ex03_split_repairs=pasted("plane_features").code)
    panels = {x.name: x for x in draw_picture(course, "repairs", work, course.language()).panels}
    unrepaired, repaired = (panels[x].readings[0] for x in ("plane_features", "fleet_features"))
    assert unrepaired.yours == unrepaired.expected == "100%"
    assert (repaired.yours, repaired.expected) == ("0%", "100%")
    assert not panels["clock_features"].image


def test_a_repair_that_passes_is_not_drawn_as_a_leak_though_its_folds_move(guard):
    stratified = next(x for x in RIGHT if x.label == "target-encoder")
    work, lang = student(guard, ex03_split_repairs=stratified.code), course.language("en")
    passed = ExerciseResult("plane_features", "", "passed", 1, 1)
    panel = draw_pictures(course, work, Result("", {passed.name: passed}), lang)[-1].panels[0]
    assert (panel.readings[0].label, panel.failing) == ("moved, as allowed", False)


def test_a_handout_is_marked_and_drawn(run, tmp_path):
    home = tmp_path / "home"
    assert run("featurekit", "handout", home, "--course", FOLDER, "--lang", "uk").returncode == 0
    assert not [*home.rglob("solutions")] and (home / "data" / "CREDIT.txt").is_file()
    for file in ("ex02_collapse", "ex07_detector"):
        shutil.copy(FOLDER / "solutions" / f"{file}.py", home / "exercises")
    assert "22/100" in run("featurekit", "check", "--html", "page.html", cwd=home).stdout
    assert (home / "page.html").read_text("utf-8").count("data:image/png") == 1
