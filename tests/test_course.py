"""The contract: names, points, stubs, and the definitions against outside oracles."""

import ast

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import TargetEncoder

from answer_bank import ROOT, Answer, answers, course, mark
from featurekit import Case
from featurekit.course.listings import fraud, lecture_feature
from featurekit.course.metrics import auc, information, pearson, quick_information
from featurekit.course.noise import largest_r
from featurekit.engine.drawing import draw
from featurekit.stubs import stub_files

POINTS = {
    "ex01_rulers": {"correlation": 3, "separability": 3, "mutual_information": 3},
    "ex02_ratios": {
        "typical_price": 4,
        "price_ratio": 2,
        "price_gap": 1,
        "price_per_gb": 1,
        "phone_age": 1,
        "price_deviation": 3,
    },
    "ex03_aggregates": {
        "price_table": 3,
        "model_median_price": 2,
        "seller_listing_count": 2,
        "seller_mean_deviation": 3,
    },
    "ex04_time": {"epoch_seconds": 2, "date_parts": 4, "days_since": 2, "is_night": 2, "cyclic": 4},
    "ex05_interactions": {"outside_corridor": 2, "cross_categories": 2, "polynomial_features": 4},
    "ex06_selection": {"noise_bar": 4, "select_features": 4, "suspicious_columns": 2},
    "ex07_leakage": {
        "naive_encode": 2,
        "leave_one_out_encode": 3,
        "holdout_encode": 4,
        "holdout_typical_price": 4,
    },
    "ex08_out_of_fold": {"out_of_fold_encode": 8, "OutOfFoldEncoder": 8},
    "ex09_capstone": {"build_features": 8},
}
EXERCISES = list(course.exercises.values())


def test_names_and_points_are_those_that_gradebooks_depend_on():
    for file, points in POINTS.items():
        assert points.items() <= {x.name: x.points for x in course.exercises_in(file)}.items()


def test_the_committed_stubs_are_current():
    """If not: python -m featurekit.stubs exercises"""
    committed = {x.name: x.read_text(encoding="utf-8") for x in (ROOT / "exercises").glob("*.py")}
    assert committed == stub_files(course, course.language("en"))


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_the_model_answer_has_the_stubs_arguments_and_full_marks(exercise, guard):
    code = (ROOT / "solutions" / f"{exercise.file}.py").read_text(encoding="utf-8")
    node = next(x for x in ast.parse(code).body if getattr(x, "name", "") == exercise.name)
    if exercise.methods:
        node = next(x for x in node.body if getattr(x, "name", "") == "__init__")
    assert [x.arg for x in node.args.args if x.arg != "self"] == exercise.parameters
    assert mark(Answer(exercise.file, exercise.name, "model", code), guard).status == "passed"


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_no_constant_earns_a_point(exercise, guard):
    figures = [repr(figure.expected) for figure in exercise.tables.figures]
    constants = ["0", "1", "0.5", "False", "[]", "['complaints']", "float('nan')", "None", *figures]
    for constant in [*constants, "1 / 0"]:
        code = f"def {exercise.name}(*a, **k): return {constant}"
        if exercise.methods:
            code = (
                f"class {exercise.name}:\n def __init__(self, **k): pass\n"
                " def fit(self, X, y): return self\n"
                f" def transform(self, X, y=None): return {constant}\n fit_transform = transform"
            )
        assert mark(Answer(exercise.file, exercise.name, "", code), guard).score == 0, constant


def test_a_seed_gives_the_same_cases_whatever_has_been_imported(tmp_path, monkeypatch):
    strategy = course.exercises["typical_price"].tables.drawn

    def prices(seed):
        return [each["board"]["price"].tolist() for each in draw.__wrapped__(strategy, 8, seed)]

    # Under some seeds Hypothesis happens to pick none of the constants.
    before = [prices(seed) for seed in range(10)]
    (tmp_path / "many_constants.py").write_text(f"NUMBERS = {list(range(101, 300))}")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("many_constants")
    assert [prices(seed) for seed in range(10)] == before
    assert before[5] != before[6]


def test_the_metrics_agree_with_the_libraries():
    rng = np.random.default_rng(0)
    feature, target = rng.integers(0, 9, 200), rng.integers(0, 2, 200)
    assert pearson(feature, target) == pytest.approx(np.corrcoef(feature, target)[0, 1])
    assert auc(feature, target) == pytest.approx(roc_auc_score(target, feature))


@pytest.mark.parametrize("name", ["price", "ratio", "gap", "hour", "year", "deviation"])
def test_the_quick_mutual_information_is_scikit_learns(name):
    feature = lecture_feature(name)
    expected = information(feature, fraud())
    assert quick_information(feature, fraud()) == pytest.approx(expected, abs=2e-4)


@pytest.mark.filterwarnings("ignore")
def test_out_of_fold_codes_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    categories, target, folds = rng.integers(0, 25, 90), rng.integers(0, 2, 90), np.empty(90, int)
    expected = np.empty(90)
    for number, (others, fold) in enumerate(KFold(4, shuffle=True, random_state=0).split(target)):
        fitted = TargetEncoder(smooth=2.5).fit(categories[others, None], target[others])
        folds[fold], expected[fold] = number, fitted.transform(categories[fold, None]).ravel()
    given = Case.of(
        categories=list(categories), target=list(target), folds=list(folds), smoothing=2.5
    )
    assert course.exercises["out_of_fold_encode"].expected(given) == pytest.approx(expected)


@pytest.mark.parametrize("noise", ["standard_normal", "random"])
@pytest.mark.parametrize(("rows", "columns"), [(25, 1), (40, 4)])
def test_the_noise_range_matches_a_simulation(noise, rows, columns):
    target = np.array([row % 5 in (1, 3) for row in range(rows)], float)
    target = (target - target.mean()) / target.std()
    values = getattr(np.random.default_rng(0), noise)((40_000, columns, rows))
    largest = abs(values @ target / rows / values.std(axis=2)).max(axis=1)
    for share in (0.30, 0.75):
        assert (largest < largest_r(share, rows, columns)).mean() == pytest.approx(share, abs=0.012)


def findings_of(exercise, label, guard):
    answer = next(x for x in answers("wrong") if (x.exercise, x.label) == (exercise, label))
    return mark(answer, guard).findings


def test_an_error_on_text_columns_is_put_down_to_them(guard):
    findings = findings_of("suspicious_columns", "text-columns-kept", guard)
    assert "text-columns" in [finding.id for finding in findings]


@pytest.mark.parametrize(
    ("exercise", "label", "rows", "last_column"),
    [
        ("out_of_fold_encode", "naive", 3, "flipped"),
        ("out_of_fold_encode", "leave-one-out", 4, "yours"),
        ("OutOfFoldEncoder", "inherited-fit-transform", 4, "yours"),
        ("holdout_encode", "fallback-from-new-rows", 2, "alone"),
        ("holdout_typical_price", "medians-from-both", 1, "yours"),
    ],
)
def test_a_leak_is_proved_on_a_few_rows(exercise, label, rows, last_column, guard):
    columns = findings_of(exercise, label, guard)[0].evidence.grids[0].columns
    assert (len(columns[0].cells), columns[-1].role) == (rows, last_column)
