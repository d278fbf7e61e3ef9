"""Copied work in made-up classes."""

import random

import pytest

from answer_bank import ROOT, answers, course
from copying_class import answers_of, disguised, made_up_class
from featurekit.grading.copying import copied_from_kit, find_similar
from featurekit.settings import Assignment
from featurekit.stubs import stub_files

PART = course.assigned(Assignment(course.files[3:7]))


def similar(work, part=PART):
    pairs = find_similar({x: answers_of(files, part) for x, files in work.items()}, part.layout)
    return {(pair.first, pair.second) for pair in pairs}


def solved(*files):
    return {x: (ROOT / "solutions" / f"{x}.py").read_text("utf-8") for x in files}


@pytest.mark.parametrize(("size", "copies"), [(2, 0), (2, 1), (5, 2), (60, 6)])
def test_disguised_copies_are_found_and_nobody_else(size, copies):
    work, pairs = made_up_class(PART, size, copies, seed=1)
    assert similar(work) == set(pairs)


def test_copied_files_are_found_among_a_students_own():
    work, pairs = made_up_class(PART, 5, 1, seed=1, copied_files=2)
    assert similar(work) == set(pairs)


def test_a_whole_small_class_that_shares_one_work_is_found():
    assert len(similar(dict.fromkeys("abcd", solved(*PART.files)))) == 6


@pytest.mark.parametrize("size", [2, 5])
def test_short_answers_and_stubs_are_no_evidence(size):
    stubs = {x[:-3]: code for x, code in stub_files(course, course.language()).items()}
    work = stubs | solved("ex02_ratios", "ex03_aggregates")
    assert similar(dict.fromkeys("abcde"[:size], work), course) == set()


def test_the_kits_definitions_are_recognised_in_disguise():
    pieces = (course.folder / "groups.py").read_text("utf-8")
    code = f"{pieces}\ndef typical_price(b):\n    return per_group(['model', 'year'], median)(b)"
    work = {"ex02_ratios": disguised(code, course.exercises, random.Random(0))}
    assert "groups.py: by_key" in copied_from_kit(course, answers_of(work, course))


def test_no_answer_of_a_students_own_is_taken_for_the_kits():
    works = [{x.file: x.code} for x in answers("right")] + [solved(*course.files)]
    assert [x for x in works if copied_from_kit(course, answers_of(x, course))] == []
