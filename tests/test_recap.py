"""The recap says only what this student's results showed."""

import re
from dataclasses import replace

import pytest

from answer_bank import course
from featurekit.engine.results import ExerciseResult, Measurement, Result
from featurekit.reports.recap import recap_lines
from featurekit.text import LANGUAGES


def passed(name, **figures):
    measurements = [Measurement(metric, "", yours, 9.0) for metric, yours in figures.items()]
    return ExerciseResult(name, course.exercises[name].file, "passed", 2, 2, [], measurements)


def recap(*exercises, lang="en"):
    return recap_lines(Result("", {x.name: x for x in exercises}), course.language(lang))


def test_there_is_no_recap_until_everything_is_passed():
    leak = passed("naive_encode", r=0.6)
    assert recap(leak)
    assert recap() == recap(leak, replace(passed("cyclic"), status="todo")) == []


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_sentence_has_the_students_figures_and_needs_all_of_them(lang):
    marks = passed("price_ratio", r=0.017), passed("out_of_fold_encode", r=-0.0001)
    lines = recap(*marks, passed("build_features", AP=0.9312), lang=lang)
    assert [re.findall(r"-?\d\.\d+", x) for x in lines] == [[], ["0.000"], ["0.931"]]


def test_without_a_sentence_the_figures_are_listed_by_topic():
    lines = recap(passed("holdout_encode", r=0.3), passed("holdout_typical_price"))
    assert lines[1:] == [
        "- Features that know the answer: `holdout_encode` (r = 0.300), `holdout_typical_price`."
    ]
