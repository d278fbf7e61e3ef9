"""What the capstone makes of an audit that cannot finish, of slow code and of looked-up labels."""

from dataclasses import replace

import pytest

from answer_bank import ROOT, Answer, answers, course, mark
from featurekit.engine.judging import mark_exercise
from featurekit.engine.results import Result
from featurekit.reports.gradebook import Row
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent

MODEL = (ROOT / "solutions" / "ex09_capstone.py").read_text(encoding="utf-8")


def capstone(code):
    return Answer("ex09_capstone", "build_features", "", code)


def named(verdict, label):
    return next(x for x in answers(verdict) if str(x) == f"build_features-{label}")


def test_an_audit_that_cannot_finish_is_told_and_flagged(guard):
    wary = """
honest = build_features
def build_features(train, test):
    if ((train["complaints"] > 0) & (train["is_fraud"] == 0)).mean() > 0.04:
        raise ValueError("these labels are not the board's")
    return honest(train, test)
"""
    result = mark(capstone(MODEL + wary), guard)
    assert (result.score, result.findings[0].id) == (4, "unchecked")
    assert "not checked" in result.findings[0].message
    assert "not the board's" in result.findings[0].say("uk")
    row = Row.of(Result("made-up", {result.name: result}), "")
    assert any("could not finish" in x.reason for x in row.flags("en", 100))


def test_a_slight_dependence_is_noted_at_no_cost(guard):
    result = mark(named("right", "honest-medians"), guard)
    assert (result.score, [note.id for note in result.notes]) == (8, ["slight-dependence"])
    assert mark(capstone(MODEL), guard).notes == []


@pytest.mark.parametrize("lookup", ["LABELS.get(key, 0)", "LABELS[key]"])
def test_labels_looked_up_in_the_generator_earn_nothing(lookup, guard):
    code = f"""
import pandas as pd, phoneboard
LABELS = {{}}
for seed in [*range(25), 42]:
    board = phoneboard.make_board(seed)
    LABELS.update(zip(zip(board["published"], board["price"]), board["is_fraud"]))
def build_features(train, test):
    return tuple(
        pd.DataFrame({{"x": [{lookup} for key in zip(x["published"], x["price"])]}}, index=x.index)
        for x in (train, test)
    )
"""
    assert mark(capstone(code), guard).score == 0


def test_a_leak_that_ruins_the_score_is_not_called_weak_features(guard):
    code = "def build_features(a, b): return a[['is_fraud']], b.assign(is_fraud=0)[['is_fraud']]"
    result = mark(capstone(code), guard)
    assert (result.score, [x.id for x in result.findings]) == (0, ["own-label"])
    assert result.findings[0].evidence.grids


def test_slow_code_meets_the_same_tables(guard):
    def tables_met(seconds):
        met = []

        class Timed(LocalStudent):
            def call(self, callee, cases):
                met.extend(case["train"].to_csv() for case in cases)
                return [replace(x, seconds=seconds) for x in super().call(callee, cases)]

        student = Timed(Loader(named("wrong", "naive-model").submission, guard), guard)
        mark_exercise(course.exercises["build_features"], student)
        return met

    assert tables_met(0.01) == tables_met(50)
