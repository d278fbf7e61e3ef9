"""What the grader says agrees with what happened, and fits a terminal."""

import ast
import json
import textwrap
from dataclasses import replace
from itertools import permutations

import pytest

from answer_bank import EN, LANGUAGES, ROOT, Answer, answers, course, mark, notebook_of
from featurekit.courses import course_for
from featurekit.engine.evidence import grid
from featurekit.engine.results import Evidence, ExerciseResult, Finding, Place, Result
from featurekit.grading.marking import mark_work
from featurekit.reports.class_summary import commonest_mistakes
from featurekit.reports.gradebook import Row
from featurekit.reports.junit import junit_xml
from featurekit.reports.result_json import from_document, to_json
from featurekit.reports.terminal import evidence_blocks, failure_text, summary_lines
from featurekit.submissions.finding import find_work_at
from featurekit.submissions.submission import Source
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent
from featurekit.workers.misnamed import is_misspelling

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


GAP = "def price_gap(price, typical):\n    return price - typical\n"
STUB = "def price_gap(price, typical):\n    raise NotImplementedError\n"


@pytest.fixture
def result_of(tmp_path, guard):
    def result_of(cells, names=("price_gap",)):
        (tmp_path / "work.ipynb").write_text(notebook_of([RATIO.format("pass"), *cells]))
        work = find_work_at(tmp_path, course.layout)
        student = LocalStudent(loader := Loader(work, guard), guard)
        marks = {x: mark_work(course, course.exercises[x], student, work) for x in names}
        return Result("made up", marks, notes=loader.notes)

    return result_of


@pytest.mark.parametrize(
    ("cells", "claim"),
    [
        (["print(oops)", GAP], "skipped.free"),
        (["import pandsa", GAP], "skipped.free"),
        ([GAP.replace(":", "")], "skipped.needed"),
        (["import nunpy as np", GAP.replace("- typical", "- np.array(typical)")], "skipped.needed"),
        (
            ["def one(:\n    return 1", GAP.replace("- typical", "- typical * one()")],
            "skipped.needed",
        ),
        (["@oops\n" + GAP], "skipped.needed"),
        (["print(oops)", GAP.replace("-", "+")], None),
        ([STUB, GAP.replace("def", "df")], None),
    ],
)
def test_a_skipped_line_is_said_to_cost_what_the_marks_show(cells, claim, result_of):
    result = result_of(cells)
    assert (result.score == 1) == (claim == "skipped.free")
    for each in (result, replace(result), from_document(json.loads(to_json(result, EN)))):
        (note,) = [x for x in each.notes if x.id == "top-level-error"]
        assert note.params.get("more") == claim
        assert all("{" not in note.say(lang) for lang in LANGUAGES)


def test_a_line_stops_being_free_among_more_marks(result_of):
    cells = ["ONE = oops", GAP.replace("- typical", "- typical * ONE")]
    first, second = result_of(cells, ["price_ratio"]), result_of(cells)
    both = Result("", first.exercises | second.exercises, notes=first.notes + second.notes)
    assert [x.params["more"] for x in first.notes + both.notes] == [
        "skipped.free",
        "skipped.needed",
    ]


def test_pytest_says_what_a_mistyped_import_cost(run, tmp_path):
    code = "import nunpy as np\n" + GAP.replace("- typical", "- np.array(typical)")
    (tmp_path / "ex02_ratios.py").write_text(code)
    said = run("pytest", "ex02_ratios.py", "-k", "price_gap", cwd=tmp_path).stdout
    assert " ".join(said.split()).count("code that may need it (price_gap)") == 1


@pytest.mark.parametrize(
    ("code", "finding", "line"),
    [
        (GAP.replace("gap", "gpa"), "misspelt", 1),
        (STUB + GAP.replace("price_gap", "priceGap"), "misspelt", 3),
        (STUB + GAP.replace("price_gap", "\u0440rice_gap"), "misspelt", 3),
        ("def other():\n" + textwrap.indent(GAP, "    "), "indented", 2),
        (GAP + STUB, "stub-comes-last", 3),
        (STUB + "    return price - typical", "still-raises", 2),
    ],
)
def test_a_hidden_attempt_has_a_line_and_counts_as_a_mistake(code, finding, line, guard):
    marks = marked("price_gap", code, guard)
    result = Result("made up", {"price_gap": marks})
    (stored,) = json.loads(to_json(result, EN))["exercises"]["price_gap"]["findings"]
    assert (marks.status, stored["id"]) == ("crashed", finding)
    assert stored["evidence"]["traceback"][-1]["line"] == line
    assert f"ex02_ratios.py:{line}" in junit_xml(result, EN)
    assert "To fix: 1. Not attempted: 0." in summary_lines(result, EN)[1]
    for lang in LANGUAGES:
        (mistake,) = commonest_mistakes([Row.of(result, "")], lang)
        assert mistake.id == finding and "…" not in mistake.wording


@pytest.mark.parametrize(
    "other",
    [
        STUB.replace("gap", "gpa"),
        GAP.replace("price_gap", "_price_gap"),
        GAP.replace("gap", "ratio"),
        "def price_gaps(board):\n    return board",
    ],
)
def test_another_function_is_no_attempt(other, guard):
    assert marked("price_gap", STUB + other, guard).status == "todo"


def test_no_exercise_is_taken_for_a_misspelling_of_another():
    hunt = course_for(ROOT / "courses/leak_hunt", trusted=True)
    names = {*course.exercises, *hunt.exercises, "lag_1", "lag_2", "mean_x", "mean_y", "median_x"}
    alike = {frozenset(pair) for pair in permutations(names, 2) if is_misspelling(*pair)}
    # These two take different arguments.
    assert hunt is not course and alike == {frozenset(["out_of_fold_encode", "OutOfFoldEncoder"])}


def test_each_cell_has_a_title_of_its_own():
    cells = ["", "# mine\npass\nimport  os\x1b # why", f"X = 1\n{GAP}", GAP, f"y = {'1 + ' * 20}1"]
    assert Source("a.ipynb", tuple(cells), True).cell_titles[1:] == [
        "import os",
        "def price_gap",
        "def price_gap #2",
        "y = 1 + 1 + 1 + 1 + 1 + 1 +...",
    ]


TRUNCATING = """
import numpy as np
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    codes = np.zeros_like(target)
    for fold in folds.unique():
        inside = (folds == fold).to_numpy()
        prior = target[~inside].mean()
        groups = target[~inside].groupby(categories[~inside].to_numpy())
        means = (groups.sum() + smoothing * prior) / (groups.count() + smoothing)
        codes[inside] = categories[inside].map(means).fillna(prior).to_numpy()
    return codes
"""


def test_the_right_result_truncated_is_no_leak(guard):
    marks = marked("out_of_fold_encode", TRUNCATING, guard, "ex08_out_of_fold")
    assert (marks.score, [x.id for x in marks.findings]) == (0, ["truncated"])


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("price - typical.reset_index(drop=True)", "index.shuffled"),
        ("[price.loc[x] - typical.loc[x] for x in price.index]", "index.repeated"),
    ],
)
def test_repeated_labels_are_told_from_misaligned_ones(body, told, guard):
    (finding,) = marked("price_gap", GAP.replace("price - typical", body), guard).findings
    assert (finding.kind, finding.params["more"]) == ("robustness", told)


def widest(text):
    return max(map(len, text.splitlines()))


def test_failures_fit_80_columns(guard):
    # For each exercise: the first answer that is wrong, and the first that is only fragile.
    sample = {(x.exercise, x.rule == "fragile"): x for x in reversed(answers("wrong"))}
    sample["recipe", False] = next(x for x in answers("wrong") if "year-raises" in x.label)
    results = {str(answer): mark(answer, guard) for answer in sample.values()}
    for lang in LANGUAGES:
        assert [name for name, x in results.items() if widest(failure_text(x, lang)) > 80] == []


def test_wide_evidence_is_folded_and_loses_nothing():
    code = f"first, second = {[f'a, b) {n} #' for n in range(30)]}, dict(a=1, b=2)  # it's, here"
    cells = [f"value{n:03}" for n in range(20)]
    columns = [("given" if n < 9 else "yours", f"c{n}", [x, "0"]) for n, x in enumerate(cells)]
    error = Evidence(traceback=[Place("a.py", 1, code=code)], error="x" * 300, printed=code)
    table = Evidence(code, [grid(columns, [0]), grid([("yours", "", ["y" * 200])])])
    for lang in LANGUAGES:
        call, *tables = blocks = evidence_blocks(table, lang)
        assert widest("\n".join(blocks + evidence_blocks(error, lang))) <= 80
        assert ast.dump(ast.parse(textwrap.dedent(call))) == ast.dump(ast.parse(code))
        assert all(x in tables[0] for x in cells) and "y" * 200 in "".join(tables[1].split())


def test_evidence_keeps_only_the_columns_that_tell(guard):
    names = ["year", "month", "day", "weekday", "hour", "is_weekend"]
    zeros = f"def date_parts(x):\n    return x.to_frame().assign(**dict.fromkeys({names}, 0))"
    (table,) = marked("date_parts", zeros, guard, "ex04_time").findings[0].evidence.grids
    assert [x.name for x in table.columns] == ["published", "year", "year", "month", "month"]

    (floats_only,) = [x for x in answers("wrong") if str(x) == "suspicious_columns-floats-only"]
    given, result = mark(floats_only, guard).findings[0].evidence.grids
    told = " ".join(column.cells[0] for column in result.columns)
    assert len(given.columns) < 5 and all(x.name in f"{told} target" for x in given.columns)


def test_an_input_to_work_by_hand_is_given_even_if_it_is_too_long_for_a_table():
    evidence = Evidence(grids=[grid([("yours", "", [1])])], snippet="x = [1, 2]")
    for name, shown in [("unexplained", True), ("rounded", False)]:
        marks = ExerciseResult(
            "f", "ex01", "wrong", 0, 1, [Finding(name, "correctness", {}, evidence)]
        )
        assert ("x = [1, 2]" in failure_text(marks, EN)) == shown
