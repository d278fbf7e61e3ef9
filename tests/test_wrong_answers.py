import pytest

from answer_bank import LANGUAGES, answers, broken_rule, mark
from featurekit.reports.terminal import failure_text


@pytest.mark.parametrize("answer", answers("wrong"), ids=str)
def test_a_mistake_is_named_and_costs_what_the_rules_say(answer, guard):
    result = mark(answer, guard)
    assert broken_rule(answer, result) is None
    assert result.findings[0].id == answer.finding
    for lang in LANGUAGES:
        assert "featurekit" not in failure_text(result, lang)


@pytest.mark.parametrize("seed", [1, 2])
def test_fresh_cases_pass_no_wrong_answer(seed, guard):
    broken = [str(x) for x in answers("wrong")[seed::9] if broken_rule(x, mark(x, guard, seed))]
    assert broken == []


def test_a_leave_one_out_code_that_is_wrong_only_for_a_lone_row_keeps_half(guard):
    wrong = [x for x in answers("wrong") if x.exercise == "leave_one_out_encode"]
    lone = [x for x in wrong if (x.finding or "").startswith("lone-row")]
    assert {mark(answer, guard).score for answer in lone} == {1}
