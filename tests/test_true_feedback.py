"""What the grader says agrees with what happened, and fits a terminal."""

import pytest

from answer_bank import LANGUAGES, Answer, mark

RATIO = "def price_ratio(price, typical):\n    result = price / typical\n    {}\n    return result"
TYPICAL = (
    "def typical_price(board):\n"
    "    result = board.groupby(['model', 'year'])['price'].transform('median')\n"
    "    {}\n    return result"
)


def marked(name, code, guard, file="ex02_ratios"):
    return mark(Answer(file, name, "", code), guard)


@pytest.mark.parametrize(
    ("line", "what", "before", "after"),
    [
        ("board['typical'] = result", "columns", "-", "typical"),
        ("del board['year']", "columns", "year", "-"),
        ("board['year'] = board['year'].astype(float)", "type", "int64", "float64"),
        ("board.index = board.index + 100", "rows", "0", "100"),
        ("board['model'] = 'gone'", "values", None, "gone"),
        ("price.name = 'mine'", "name", "price", "mine"),
        ("price[:] = 0", "values", None, "0"),
    ],
)
def test_a_changed_argument_is_shown_before_and_after(line, what, before, after, guard):
    name, code = ("typical_price", TYPICAL) if "board" in line else ("price_ratio", RATIO)
    (finding,) = marked(name, code.format(line), guard).findings
    assert (finding.id, finding.params["more"]) == ("changed-argument", f"changed.{what}")
    was, now = (column.cells[0] for column in finding.evidence.grids[0].columns)
    assert (was, now) == (before or was, after) and was != now
    assert all("{" not in finding.say(lang) for lang in LANGUAGES)
