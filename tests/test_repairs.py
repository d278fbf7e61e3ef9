"""A mistake that no course foresaw is named by the edit that mends it."""

import ast
import textwrap
from itertools import islice

import pytest

from answer_bank import EN, LANGUAGES, Answer, answers, course, mark
from featurekit.grading.marking import mark_submission
from featurekit.grading.repairs.edits import edits_of
from featurekit.grading.repairs.excerpt import excerpt
from featurekit.grading.repairs.search import with_repair
from featurekit.reports.terminal import failure_text
from featurekit.submissions.submission import Source, Submission
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Limits

HEADER = "import numpy as np\nimport pandas as pd\n"
MEDIANS = """
def model_median_price(board):
    table = {}
    for model, prices in board.groupby("model")["price"]:
        a = prices.dropna().tolist()
        SORT
        table[model] = (a[len(a) // 2] + a[(len(a) - 1) // 2]) / 2 if a else np.nan
    return board["model"].map(table)
"""
RANK_SUM = """
def separability(feature, target):
    x, y = feature.dropna(), target[feature.notna()].to_numpy()
    n1, n0 = y.sum(), (1 - y).sum()
    auc = (x.rank().to_numpy()[y == 1].sum() - n1 * (n1 + 1) / 2) / (n1 * n0)
    return max(auc, 1 - auc)
"""
SUMS = """
def naive_encode(categories, target):
    codes = {}
    for name in categories.unique():
        total = 0
        for other, label in zip(categories, target):
            total += label * (other == name)
        codes[name] = total / (categories == name).sum()
    return categories.map(codes)
"""
GAP = "def price_gap(price, typical):\n    {}"
LEFT_OUT = """
def leave_one_out_encode(categories, target):
    y = np.array(target, float)
    codes = y
    for row in range(len(y)):
        others = (np.arange(len(y)) != row) & (categories == categories.iloc[row]).to_numpy()
        codes[row] = y[others].mean() if others.any() else target.mean()
    return codes
"""
BY_SPLIT = """
def model_median_price(board):
    return board.groupby(['model', 'split'])["price"].transform("median")
"""
BACKWARDS = """
def leave_one_out_encode(categories, target):
    s, n = (target.groupby(categories.to_numpy()).transform(x) for x in ("sum", "size"))
    return ((target - s) / (n - 1)).where(n > 1, target.mean())
"""
CASES = [
    (GAP.format("return price.round(-2) - typical"), "needless-change", "price.round(-2)"),
    (
        GAP.format("gap = price - typical\n    gap[gap < 0] /= 2\n    return gap"),
        "needless-step",
        "gap[gap < 0] /= 2",
    ),
    (
        GAP.format("return [p if p > 8000 else p - t for p, t in zip(price, typical)]"),
        "needless-case",
        "p > 8000",
    ),
    (
        GAP.format("return [p - t if p > t else t for p, t in zip(price, typical)]"),
        "needless-condition",
        "p > t",
    ),
    (GAP.format("return (price / typical - 1) * price"), "wrong-variable", "price"),
    (
        GAP.format("x = {'p': price, 't': typical}\n    return (x['p'] / x['t'] - 1) * x['p']"),
        "wrong-key",
        "x['p']",
    ),
    (
        "def correlation(feature, target):\n"
        "    return 0.0 if feature.var() < 1e-08 else feature.corr(target)",
        "small-limit",
        "feature.var() < 1e-08",
    ),
    (
        RANK_SUM.replace(
            "feature.dropna(), target[feature.notna()]", "feature[ok], target[ok]"
        ).replace("    x, y =", "    ok = (feature >= 0).to_numpy()\n    x, y ="),
        "more-than-missing",
        "feature >= 0",
    ),
    (RANK_SUM.replace("n1 + 1", "n1 - 1"), "wrong-operator", "n1 - 1"),
    (RANK_SUM.replace("n1 + 1", "n1 + 2"), "wrong-constant", "n1 + 2"),
    (RANK_SUM.replace("1].sum()", "1].mean()"), "wrong-function", "mean"),
    (MEDIANS.replace("SORT", "sorted(a)"), "result-discarded", "sorted(a)"),
    (
        SUMS.replace("        total = 0\n", "").replace("{}", "{}\n    total = 0"),
        "not-reset",
        "total = 0",
    ),
    (
        "def tidy(prices):\n    return prices.round(-2)\n"
        + GAP.format("return tidy(price) - typical * 1"),
        "needless-change",
        "tidy(price)",
    ),
    (
        GAP.format("return np.where(np.isclose(price, typical, 0.01), 0, price - typical)"),
        "near-match",
        "np.isclose(price, typical, 0.01)",
    ),
    (
        GAP.format("return [price.iloc[0] - typical.iloc[at] for at in range(len(price))]"),
        "fixed-value",
        "price.iloc[0]",
    ),
    (
        GAP.format(
            "rows = [[0.0]] * len(price)\n"
            "    for row, p, t in zip(rows, price, typical):\n"
            "        row[0] = p - t\n"
            "    return np.ravel(rows)"
        ),
        "shared-object",
        "[[0.0]] * len(price)",
    ),
    (LEFT_OUT, "shared-object", "codes = y"),
    (BY_SPLIT, "needless-item", "['model', 'split']"),
    (BACKWARDS, "wrong-order", "target - s"),
]


@pytest.fixture(scope="module")
def launcher():
    with Launcher(course) as launcher:
        yield launcher


def repaired(code, guard, launcher):
    name = next(x for x in course.exercises if f"def {x}(" in code)
    exercise = course.exercises[name]
    answer = Answer(exercise.file, name, "", HEADER + code)
    before = mark(answer, guard)
    return before, with_repair(exercise, before, answer.submission, launcher)


def edit_in(finding):
    """It follows a symptom of the course's, and replaces any other name."""
    more = finding.params.get("more", "").partition(" ")[0]
    return more.removeprefix("finding.") if more.startswith("finding.") else finding.id


@pytest.mark.parametrize(("code", "name", "blamed"), CASES, ids=[x[1] for x in CASES])
def test_the_line_and_the_kind_of_mistake_are_found(code, name, blamed, guard, launcher):
    before, after = repaired(code, guard, launcher)
    finding = after.findings[0]
    assert (edit_in(finding), after.score) == (name, before.score)
    assert finding.params["code"] == blamed
    (place,) = finding.evidence.traceback
    assert blamed in place.code == (HEADER + code).split("\n")[place.line - 1].strip()
    for lang in LANGUAGES:
        assert max(map(len, failure_text(after, lang).splitlines())) <= 80


def test_every_edit_can_be_written_out_and_is_undone():
    for answer in answers("right")[::12]:
        nodes = [x.node for x in excerpt(answer.submission.modules[answer.file], answer.exercise)]
        before = [*map(ast.unparse, nodes)]
        edits = list(islice(edits_of(nodes, ()), 0, 1500, 15))
        for at, edit in edits:
            with edit.applied():
                assert ast.unparse(nodes[at]) != before[at]
        assert edits and [*map(ast.unparse, nodes)] == before


def test_a_symptom_gives_way_to_its_cause_with_one_table(guard, launcher):
    before, after = repaired(GAP.format("return (price - typical).cumsum()"), guard, launcher)
    assert (before.findings[0].id, after.findings[0].id) == ("rows-interfere", "needless-change")
    assert after.findings[0].evidence.grids == before.findings[0].evidence.grids[:1]


def test_the_courses_symptom_stays_and_the_edit_follows_it(guard, launcher):
    before, after = repaired(MEDIANS.replace("SORT", "sorted(a)"), guard, launcher)
    assert before.findings[0].id == after.findings[0].id == "statistic-wrong"
    assert after.findings[0].say(EN).startswith(before.findings[0].say(EN) + " `sorted(a)` gives")


def test_one_mistake_in_two_places_is_named_once(guard, launcher):
    code = GAP.format("return price.round(-2) - typical.round(-2)")
    finding = repaired(code, guard, launcher)[1].findings[0]
    assert finding.id == "needless-change" and "more than one place" in finding.say(EN)


def test_a_cache_that_outlives_the_call_is_named_and_not_the_statistic(guard, launcher):
    code = MEDIANS.replace("board):\n    table = {}", "board, table={}):")
    code = code.replace("SORT", "a.sort()").replace("table[model] = (", "x = (")
    code = code.replace("np.nan\n", "np.nan\n        table.setdefault(model, x)\n")
    assert repaired(code, guard, launcher)[1].findings[0].id == "remembers-calls"


def test_an_edit_that_fits_only_the_usual_tables_is_not_offered(guard, launcher):
    code = """def correlation(feature, target):
    x = feature.dropna().tolist()
    return 0.0 if x[0] == x[-1] else feature.corr(target)"""
    before, after = repaired(code, guard, launcher)
    assert before.score < before.max_score and edit_in(after.findings[0]) != "wrong-constant"


def test_an_edit_that_lets_missing_values_in_is_not_offered(guard, launcher):
    code = """def seller_mean_deviation(board, deviation):
    rows = list(zip(board["seller"], deviation))
    return [np.mean([d for s, d in rows if s == own if d > 0] or np.nan) for own, _ in rows]"""
    assert edit_in(repaired(code, guard, launcher)[1].findings[0]) == "wrong-operator"


def test_two_mistakes_get_no_name(guard, launcher):
    code = GAP.format("return price.round(-2) - typical.round(-3)")
    before, after = repaired(code, guard, launcher)
    assert after == before and after.findings[0].id == "unexplained"


def test_code_that_rests_on_more_than_its_excerpt_gets_no_name(guard, launcher):
    code = "STEP = [-1]\nSTEP[0] = -2\n" + GAP.format("return price.round(STEP[0]) - typical")
    before, after = repaired(code, guard, launcher)
    assert after == before and after.findings[0].id == "unexplained"


def test_edited_code_changes_no_file_even_without_a_sandbox(guard, tmp_path, monkeypatch):
    monkeypatch.setenv("FEATUREKIT_WORKERS", "spawn")
    (kept := tmp_path / "kept.txt").write_text("notes")
    code = f"""
    import os
    def price_gap(price, typical):
        if len(price) < 0:
            open({str(kept)!r}, "w").close()
        if len(price) < 0:
            os.remove({str(kept)!r})
        return price.round(-2) - typical.round(-3)
    """
    with Launcher(course) as launcher:
        repaired(textwrap.dedent(code), guard, launcher)
    assert kept.read_text() == "notes"


def test_a_spawned_worker_has_room_to_import_scikit_learn(guard, monkeypatch):
    monkeypatch.setenv("FEATUREKIT_WORKERS", "spawn")
    answer = next(x for x in answers("wrong") if str(x) == "separability-quiet-float32")
    with Launcher(course) as launcher:
        assert edit_in(repaired(answer.code, guard, launcher)[1].findings[0]) == "needless-change"


def test_an_edit_that_hangs_costs_neither_the_name_nor_another_mark(launcher):
    code = HEADER + textwrap.dedent("""
    def price_gap(price, typical):
        gap = price.round(-2) - typical
        while True:
            if len(gap):
                return gap
    def price_ratio(price, typical):
        return price / typical
    """)
    work = Submission({"ex02_ratios": Source("ex02_ratios.py", (code,))})
    marks = mark_submission(course, "", work, launcher, Limits()).exercises
    assert marks["price_gap"].findings[0].id == "needless-change"
    assert marks["price_ratio"].status == "passed"


def test_pytest_shows_the_line(run, tmp_path):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises/ex02_ratios.py").write_text(CASES[0][0])
    screen = run("pytest", "exercises/ex02_ratios.py::price_gap", cwd=tmp_path).stdout
    assert "With just `price` in its place" in screen and "exercises/ex02_ratios.py:2" in screen
