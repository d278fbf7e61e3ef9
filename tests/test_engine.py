"""Reading results, points, the fold search, and faults of the grader's own."""

import json
from copy import copy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answer_bank import Answer, answers, course, mark
from featurekit.course.codes import Recipe
from featurekit.course.fold_search import FoldSearch
from featurekit.engine.calls import Outcome
from featurekit.engine.cases import Case
from featurekit.engine.judging import mark_exercise
from featurekit.engine.marks import Cost, Fault, score
from featurekit.engine.plain import to_plain
from featurekit.engine.results import Finding, GraderFault, Result
from featurekit.engine.shapes import PerRow, Unreadable
from featurekit.reports.result_json import from_document, to_json
from featurekit.workers import wire
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
labels = st.lists(st.integers(0, 4), min_size=1, max_size=4)
CONTAINERS = {
    "series": lambda values, index: pd.Series(values, index),
    "nullable": lambda values, index: pd.Series(values, index, dtype="Int64"),
    "frame": lambda values, index: pd.DataFrame({"x": values}, index),
    "dict": lambda values, index: dict(zip(index, values)),
    "list": lambda values, _: values,
    "tuple": lambda values, _: tuple(values),
    "array": lambda values, _: np.array(values),
    "column": lambda values, _: np.array(values)[:, None],
    "index": lambda values, _: pd.Index(values),
    "scalar": lambda values, _: values[0],
    "set": lambda values, _: set(values),
}


@seeded
@given(labels, labels, st.booleans(), st.sampled_from(list(CONTAINERS)))
def test_a_result_is_read_as_pandas_would_store_it(index, own_index, same, container):
    own_index = index if same else own_index
    result = CONTAINERS[container]([10 + n for n in range(len(own_index))], own_index)
    table = pd.DataFrame({"old": 0}, index)
    try:
        table["new"] = result
        stored = table["new"].to_numpy(float, na_value=np.nan)
    except (ValueError, TypeError):
        stored = None
    sent = json.loads(wire.encode({"value": to_plain(result), "failure": None}))
    value = wire.read(sent | {"changed": {}, "printed": "", "seconds": 0}, Outcome).value
    try:
        np.testing.assert_array_equal(PerRow().read(value, Case({"table": table})), stored)
    except Unreadable:
        assert stored is None or np.isnan(stored).any()


@pytest.mark.parametrize(
    ("points", "costs", "kept"),
    [
        (8, [], 8),
        (8, [Cost.ONE_POINT, Cost.ONE_POINT], 7),
        (8, [Cost.FRAGILE], 6),
        (8, [Cost.FRAGILE] * 3, 4),
        (3, [Cost.FRAGILE] * 3, 1),
        (1, [Cost.FRAGILE], 0),
        (8, [Cost.HALF, Cost.ALL_BUT_A_QUARTER], 2),
        (8, [Cost.EVERYTHING, Cost.ONE_POINT], 0),
    ],
)
def test_points(points, costs, kept):
    assert score(points, [Fault(Finding("", "correctness"), cost) for cost in costs]) == kept


@seeded
@given(st.data(), st.integers(2, 6), st.sampled_from([0.0, 0.5, 10.0]), st.booleans())
def test_the_fold_search_finds_any_honest_dealing(data, count, smoothing, narrow):
    sizes = data.draw(st.lists(st.integers(2, 4), min_size=count, max_size=count))
    folds = [fold for fold, size in enumerate(sizes) for _ in range(size)]
    rows = [data.draw(st.tuples(st.sampled_from("aabcd"), st.integers(0, 1))) for _ in folds]
    codes = [
        Recipe().codes([x for x, fold in zip(rows, folds) if fold != own], [row[0]], smoothing)[0]
        for row, own in zip(rows, folds)
    ]
    codes = np.array(codes, np.float32 if narrow else float).astype(float)
    # Under `naming` a search that gives up says no, so this proves that it finishes.
    search = FoldSearch(count, smoothing, naming=True)
    assert search.explains(*zip(*rows), codes)
    codes[0] += 0.00037
    assert not search.explains(*zip(*rows), codes)


def test_a_fault_of_the_grader_is_never_a_students_zero(guard):
    answer = answers("right")[0]
    broken = copy(course.exercises[answer.exercise])
    broken.definition = lambda *_: 1 / 0
    with pytest.raises(GraderFault, match=answer.exercise):
        mark_exercise(broken, LocalStudent(Loader(answer.submission, guard), guard))


def test_unseeded_code_gets_the_very_same_result_every_time(guard):
    code = (
        "import numpy as np, random\n"
        "def price_gap(price, typical):\n"
        "    random.seed(None)\n"
        "    noise = np.random.default_rng().random() + random.Random().random()\n"
        "    return price + noise + np.random.rand() + random.random()"
    )
    answer = Answer("ex02_ratios", "price_gap", "", code)
    assert mark(answer, guard) == mark(answer, guard)


def test_a_failure_on_the_board_alone_is_shrunk_to_its_row(guard):
    code = "def price_gap(price, typical): return (price - typical).where(price != 3230, 0)"
    grid = mark(Answer("ex02_ratios", "price_gap", "", code), guard).findings[0].evidence.grids[0]
    assert [column.cells for column in grid.columns if column.name == "price"] == [["3230"]]


@pytest.mark.parametrize(
    "answer", [x for x in answers("wrong") if x.finding in ("crash", "key-not-found")], ids=str
)
def test_the_input_shown_for_a_crash_causes_it_when_pasted(answer, guard):
    evidence = mark(answer, guard).findings[0].evidence
    with pytest.raises(Exception) as raised:
        exec(f"{answer.code}\n{evidence.snippet}", {})
    assert evidence.error.startswith(raised.type.__name__)


def test_a_result_survives_its_json(guard):
    marks = {x.exercise: mark(x, guard) for x in answers("wrong")[::25]}
    result = Result("Олена", marks, seed=3)
    assert from_document(json.loads(to_json(result, course.language("uk")))) == result
