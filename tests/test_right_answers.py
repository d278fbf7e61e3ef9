from collections import Counter

import pytest

from answer_bank import answers, course, mark


@pytest.mark.parametrize("answer", answers("right"), ids=str)
def test_a_right_answer_gets_full_marks(answer, guard):
    result = mark(answer, guard)
    assert (result.status, result.score, result.findings) == ("passed", result.max_score, [])


@pytest.mark.parametrize("seed", [1, 2])
def test_fresh_cases_fail_no_right_answer(seed, guard):
    failed = [str(x) for x in answers("right")[seed::9] if mark(x, guard, seed).status != "passed"]
    assert failed == []


def test_every_exercise_has_answers_in_several_styles():
    counts = Counter(answer.exercise for answer in answers("right"))
    for name, exercise in course.exercises.items():
        assert counts[name] >= (6 if exercise.points == 8 else 3), name
