"""`check`, `hint` and `board`, run as a user runs them."""

import json

import pandas as pd
import pytest

import phoneboard
from answer_bank import ROOT, answers, course, mark, mixed_answers, write_submission
from featurekit.grading.marking import with_repair_here
from featurekit.text import say


def checked(run, tmp_path, path, *options, **environment):
    done = run("featurekit", "check", path, "--json", tmp_path / "r.json", *options, **environment)
    return done, json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))


def test_the_solutions_score_100(run, tmp_path):
    done, result = checked(run, tmp_path, ROOT / "solutions", "--seed", 7)
    assert (done.returncode, result["score"], result["max_score"]) == (0, 100, 100)
    assert (result["format"], result["seed"], result["student"]) == (1, 7, "solutions")
    assert result["versions"]["pandas"] == pd.__version__
    recap = done.stdout.partition(say("summary.recap", "en"))[2]
    sentences = [key for key in course.language("en").texts if key.startswith("recap.")]
    assert recap.count("\n- ") == len(sentences) > 0
    assert f"{result['exercises']['build_features']['measurements'][0]['yours']:.3f}" in recap


def test_the_stubs_score_0_and_are_all_todo(run, tmp_path):
    done, result = checked(run, tmp_path, ROOT / "exercises")
    assert (done.returncode, result["score"]) == (1, 0)
    assert [each["status"] for each in result["exercises"].values()] == ["todo"] * 31
    assert "wrong" not in done.stdout and say("summary.built", "en") not in done.stdout


def test_a_worker_gives_each_answer_the_mark_that_it_gets_alone_in_process(run, tmp_path, guard):
    chosen = mixed_answers(1, wrong_share=0.5)
    work = write_submission(tmp_path / "work", chosen.values())
    done, result = checked(
        run, tmp_path, work, "--pass-mark", 20, "--lang", "uk", PYTHONIOENCODING="ascii"
    )
    assert done.returncode == 0
    assert say("summary.score", "uk", score=result["score"], max_score=100) in done.stdout
    for name, answer in chosen.items():
        alone = with_repair_here(course, mark(answer, guard), answer.submission)
        marked = result["exercises"][name]
        assert (marked["status"], marked["score"]) == (alone.status, alone.score)
        assert [x["id"] for x in marked["findings"]] == [x.id for x in alone.findings]


def test_without_a_sandbox_the_run_says_once_what_is_off(run, tmp_path):
    done, result = checked(
        run, tmp_path, ROOT / "solutions/ex02_ratios.py", FEATUREKIT_WORKERS="spawn"
    )
    assert (done.returncode, result["score"], result["protections"]) == (0, 12, [])
    assert done.stderr.count("use the network") == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "nowhere"],
        ["check", "--pass-mark", "101"],
        ["grade", "exercises", "--out", "unused"],
        ["grade", "examples", "--out", "examples/marks"],
        ["hint", "typical_prise"],
        ["board", "--rows", "5"],
    ],
)
def test_a_wrong_call_exits_with_2_and_no_traceback(arguments, run):
    done = run("featurekit", *arguments, cwd=ROOT)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)


def test_hints_are_for_the_next_unsolved_exercise(run, tmp_path):
    solved = {x.exercise: x for x in answers("right") if x.file == "ex01_rulers"}
    write_submission(tmp_path / "exercises", solved.values())
    screen = run("featurekit", "hint", cwd=tmp_path).stdout
    assert screen.startswith("typical_price") and "3. The trap" in screen
    assert "2." not in run("featurekit", "hint", "cyclic", "--level", 1).stdout


def test_hints_come_in_the_language_of_the_settings(run, tmp_path):
    (tmp_path / "featurekit.toml").write_text('lang = "uk"')
    assert "1. Ідея" in run("featurekit", "hint", "cyclic", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("arguments", "offer"),
    [
        (["hint", "Cyclik"], "cyclic"),
        (["hint", "--lang=ua"], "uk"),
        (["check", ".", "--lang=ua"], "uk"),
    ],
)
def test_a_misspelt_name_gets_the_near_one(arguments, offer, run):
    assert run("featurekit", *arguments).stderr.endswith(f"Try: {offer}\n")


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (["hint", "price_ration"], "Вправи з назвою `price_ration` немає. Спробуй: price_ratio,"),
        (["hint", "hints"], "Вправи з назвою `hints` немає. Спробуй: correlation,"),
        (["hint"], "Тут немає exercises."),
        (["check", "ex02_ratio.py"], "Тут немає ex02_ratio.py."),
    ],
)
def test_a_wrong_name_is_answered_in_the_courses_language(arguments, answer, run, tmp_path):
    (tmp_path / "featurekit.toml").write_text('lang = "uk"')
    done = run("featurekit", *arguments, cwd=tmp_path)
    assert done.returncode == 2 and done.stderr.startswith(answer)
    assert max(map(len, done.stderr.splitlines())) <= 80


def test_board_writes_a_csv_or_prints_the_figures(run, tmp_path):
    run("featurekit", "board", "--out", tmp_path / "board.csv")
    pd.testing.assert_frame_equal(
        phoneboard.read_board(tmp_path / "board.csv"), phoneboard.load_board()
    )
    assert "0.774" in run("featurekit", "board").stdout
