"""A mistake with no name is put down to a part of the work, with tables that show it."""

import pandas as pd
import pytest

from answer_bank import Answer, answers, course, mark
from featurekit import Case, Exercise, Tables
from featurekit.engine.idle_columns import idle_columns
from featurekit.engine.judging import mark_exercise
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent

HEADER = "import numpy as np\nimport pandas as pd\n"


def finding_for(name, code, guard):
    return mark(Answer(course.exercises[name].file, name, "", HEADER + code), guard).findings[0]


def cells(grid):
    return {column.name or column.role: column.cells for column in grid.columns}


def test_every_symptom_of_the_lecture_has_an_answer_that_shows_it():
    shown = {answer.finding for answer in answers("wrong")}
    assert {id for x in course.exercises.values() for id in x.symptoms} <= shown


@pytest.mark.parametrize(
    ("name", "needed"),
    [
        ("typical_price", {"model", "year", "price"}),
        ("seller_listing_count", {"seller"}),
        ("price_per_gb", {"price", "memory_gb"}),
    ],
)
def test_a_column_is_idle_only_if_the_task_does_not_use_it(name, needed):
    exercise = course.exercises[name]
    columns = set(exercise.tables.ordinary[0]["board"])
    assert columns - {column for _, column in idle_columns(exercise)} == needed


def test_a_needless_column_is_shown_on_two_tables_that_differ_only_in_it(guard):
    code = """def seller_listing_count(board):
    return board.groupby(["seller", "region_code"])["seller"].transform("size")"""
    finding = finding_for("seller_listing_count", code, guard)
    assert (finding.id, finding.params) == ("needless-column", {"column": "region_code"})
    first, second = map(cells, finding.evidence.grids)
    assert {name for name in first if first[name] != second[name]} == {"region_code", "yours"}


def test_a_lookup_by_one_column_is_shown_on_two_rows_that_share_it(guard):
    code = """def price_per_gb(board):
    return board["memory_gb"].map(dict(zip(board.memory_gb, board.price / board.memory_gb)))"""
    finding = finding_for("price_per_gb", code, guard)
    assert (finding.id, finding.params) == ("one-column-decides", {"column": "memory_gb"})
    (shown,) = map(cells, finding.evidence.grids)
    assert [len(set(shown[x])) for x in ("memory_gb", "yours", "expected")] == [1, 1, 2]


def test_a_symptom_that_cannot_be_asked_costs_no_mark(guard, monkeypatch):
    symptoms = {"never": lambda trial, smallest: smallest.got[10**6]}
    monkeypatch.setattr(course.exercises["price_gap"], "symptoms", symptoms)
    code = "def price_gap(price, typical):\n    return price.round(-2) - typical"
    assert finding_for("price_gap", code, guard).id == "unexplained"


def test_a_column_of_lists_stops_no_marking(guard):
    table = pd.DataFrame({"tags": [[n] for n in range(9)], "km": range(1, 10)})
    exercise = Exercise(
        "doubled(rides: pd.DataFrame) -> pd.Series",
        points=1,
        tables=Tables(ordinary=[Case({"rides": table})]),
        definition=lambda rides: 2 * rides["km"],
    )
    work = Answer(exercise.file, "doubled", "", "def doubled(rides):\n    return rides.km % 4")
    result = mark_exercise(exercise, LocalStudent(Loader(work.submission, guard), guard))
    assert (result.score, result.findings[0].id) == (0, "unexplained")
