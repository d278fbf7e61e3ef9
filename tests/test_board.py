"""The board's generator, its snapshots and the lecture's figures."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from featurekit.course import lecture_figures
from featurekit.course.lecture_figures import compare_with_lecture
from phoneboard import load_board, make_board, noise_columns, read_board, sellers, write_board
from phoneboard.table import SNAPSHOT

CAPSTONE_FOLDER = Path(lecture_figures.__file__).with_name("boards")
CAPSTONE_BOARDS = ["capstone_1.csv", "capstone_2.csv", "capstone_3.csv"]
NIGHT_HOURS = [22, 23, 0, 1, 2, 3, 4]


def price_ratio(board: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """Price over the median among `known` rows of the same model and year, or else model."""
    medians = known.groupby(["model", "year"])["price"].median().rename("typical")
    typical = board.join(medians, on=["model", "year"])["typical"]
    fallback = board["model"].map(known.groupby("model")["price"].median())
    return board["price"] / typical.fillna(fallback)


def average_precision(board: pd.DataFrame, features: list[pd.Series]) -> float:
    table, target = np.column_stack(features), board["is_fraud"].to_numpy()
    test = (board["split"] == "test").to_numpy()
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(table[~test], target[~test])
    return float(average_precision_score(target[test], model.predict_proba(table[test])[:, 1]))


def test_the_default_board_is_the_snapshot() -> None:
    assert_frame_equal(make_board(), load_board(), check_exact=True)


def test_columns_have_the_documented_order_and_types() -> None:
    # Text is "O" in both pandas 2 and pandas 3.
    assert [(name, dtype.kind) for name, dtype in load_board().dtypes.items()] == [
        ("model", "O"),
        ("year", "i"),
        ("memory_gb", "i"),
        ("price", "i"),
        ("seller", "O"),
        ("registered", "M"),
        ("account_age_days", "i"),
        ("published", "M"),
        ("region_code", "O"),
        ("complaints", "i"),
        ("split", "O"),
        ("is_fraud", "i"),
    ]


def test_editing_a_loaded_board_does_not_reach_the_next_one() -> None:
    edited = load_board()
    edited.loc[0, "price"] = -1
    assert load_board().loc[0, "price"] > 0


def test_importing_leaves_slow_libraries_alone() -> None:
    script = (
        "import sys, phoneboard; print('featurekit' in sys.modules);"
        "import featurekit.course.lecture_figures; print('sklearn' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["False", "False"]


def test_a_written_board_reads_back_the_same(tmp_path: Path) -> None:
    board = make_board(3, 150)
    write_board(board, tmp_path / "board.csv")
    assert_frame_equal(read_board(str(tmp_path / "board.csv")), board)


def test_boards_are_written_in_the_format_of_the_snapshot(tmp_path: Path) -> None:
    write_board(load_board(), tmp_path / "board.csv")
    assert (tmp_path / "board.csv").read_bytes() == SNAPSHOT.read_text().encode()


@pytest.mark.parametrize(
    ("column", "cell", "reason"),
    [
        ("price", "cheap", "price cannot be read"),
        ("price", "10.5", "price cannot be read"),
        ("published", "teatime", "published cannot be read"),
        ("seller", "", "seller has empty cells"),
    ],
)
def test_a_bad_cell_is_refused_by_column(
    tmp_path: Path, column: str, cell: str, reason: str
) -> None:
    write_board(load_board().head().assign(**{column: cell}), tmp_path / "bad.csv")
    with pytest.raises(ValueError, match=f"bad.csv is not a board: {reason}"):
        read_board(tmp_path / "bad.csv")


def test_a_file_without_the_columns_is_refused(tmp_path: Path) -> None:
    write_board(load_board().drop(columns=["year", "split"]), tmp_path / "bad.csv")
    with pytest.raises(ValueError, match="lacks year, split"):
        read_board(tmp_path / "bad.csv")


def test_the_seed_alone_decides_the_board() -> None:
    assert_frame_equal(make_board(np.uint8(7), np.int16(1200)), make_board(7, 1200))
    assert not make_board(7).equals(make_board(8))


@pytest.mark.parametrize("function", [make_board, noise_columns, compare_with_lecture])
@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("seed", True, TypeError),
        ("seed", np.True_, TypeError),
        ("seed", 42.0, TypeError),
        ("seed", "42", TypeError),
        ("seed", None, TypeError),
        ("seed", -1, ValueError),
        ("rows", 1100.0, TypeError),
        ("rows", "1100", TypeError),
        ("rows", 99, ValueError),
        ("rows", 1_000_001, ValueError),
    ],
)
def test_bad_arguments_are_refused_by_name(
    function: Callable[..., object], name: str, value: object, error: type[Exception]
) -> None:
    with pytest.raises(error, match=f"^{name} must be"):
        function(**{name: value})


@pytest.mark.parametrize(
    ("seed", "rows"), [(42, 1100), (0, 100), (1, 101), (2, 1099), (3, 2199), (2**70, 12_345)]
)
def test_what_holds_by_construction(seed: int, rows: int) -> None:
    board = make_board(seed, rows)
    assert len(board) == rows
    assert board.notna().all(axis=None)
    assert (board[["price", "memory_gb", "account_age_days"]] > 0).all(axis=None)

    listings = board["seller"].value_counts()
    assert len(listings) == pytest.approx(0.4 * rows, abs=0.5)
    assert (listings == 1).sum() == pytest.approx(0.11 * rows, abs=0.5)
    assert board.groupby("seller")["registered"].nunique().max() == 1
    assert (board["published"] - board["registered"]).dt.days.eq(board["account_age_days"]).all()
    assert set(board["published"].dt.year) == {2024}

    assert (board["split"] == "test").sum() == pytest.approx(0.3 * rows, abs=0.5)
    frauds = board.groupby("split")["is_fraud"].sum()
    assert frauds["test"] == pytest.approx(0.3 * frauds.sum(), abs=1)
    assert (board["complaints"] >= 2).eq(board["is_fraud"] == 1).all()

    example = board.query("model == 'Beta 12' and year == 2022")
    assert example["price"].median() == 6740
    assert 1310 in set(example.query("is_fraud == 1")["price"])


def test_the_lecture_board_has_the_quoted_counts() -> None:
    board = load_board()
    assert board["model"].nunique() == 6
    assert len(board.query("model == 'Beta 12' and year == 2022")) == 17
    assert list(board["is_fraud"][price_ratio(board, board) > 10]) == [0, 0, 0, 0]


def test_both_splits_get_frauds_when_the_first_draw_has_none(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.setattr(sellers, "SHADY_FRAUD_RATE", 0.01)
    monkeypatch.setattr(sellers, "REGULAR_FRAUD_RATE", 0.01)
    for seed in range(10):
        frauds = make_board(seed, 100).groupby("split")["is_fraud"].sum()
        assert frauds["train"] > 0 and frauds["test"] > 0


def test_a_large_board_tells_the_same_story() -> None:
    board = make_board(5, 55_000)
    fraud, ratio = board["is_fraud"] == 1, price_ratio(board, board)
    at_night = board["published"].dt.hour.isin(NIGHT_HOURS)
    assert fraud.mean() == pytest.approx(0.12, abs=0.01)
    assert ratio[fraud & (ratio < 1)].median() == pytest.approx(1 / 3, rel=0.1)
    assert ratio[fraud & (ratio > 1)].median() == pytest.approx(3, rel=0.1)
    assert (ratio[~fraud] > 5).sum() == 4 * 50
    assert at_night[fraud].mean() > 0.98 and at_night[~fraud].mean() < 0.05
    assert board["region_code"].nunique() == pytest.approx(448 * 50, rel=0.02)


def test_all_32_figures_match_the_lecture() -> None:
    figures = compare_with_lecture()
    assert len({(figure.feature, figure.ruler) for figure in figures}) == len(figures) == 32
    assert [figure for figure in figures if not abs(figure.ours - figure.lecture) <= 0.003] == []


def test_the_default_figures_come_from_the_snapshot(monkeypatch: pytest.MonkeyPatch) -> None:
    one_region = load_board().assign(region_code="r000")
    monkeypatch.setattr(lecture_figures, "load_board", lambda: one_region)
    ours = {(each.feature, each.ruler): each.ours for each in compare_with_lecture(np.int64(42))}
    assert ours["region", "distinct values"] == 1


@pytest.mark.parametrize(("seed", "rows"), [(7, 1100), (42, 100)])
def test_figures_of_other_boards_agree_with_pandas_and_sklearn(seed: int, rows: int) -> None:
    ours = {(each.feature, each.ruler): each.ours for each in compare_with_lecture(seed, rows)}
    board = make_board(seed, rows)
    target, hour = board["is_fraud"], board["published"].dt.hour
    deviation = np.log(price_ratio(board, board)).abs()
    train, test = board.query("split == 'train'"), board.query("split == 'test'")
    codes = test["seller"].map(train.groupby("seller")["is_fraud"].mean())
    codes = codes.fillna(train["is_fraud"].mean())
    noise = pd.DataFrame(np.column_stack(list(noise_columns(seed, rows))))
    expected = {
        ("price deviation", "r"): deviation.corr(target),
        ("price deviation", "AUC"): roc_auc_score(target, deviation),
        ("hour", "AUC"): 0.5 + abs(roc_auc_score(target, hour) - 0.5),
        ("seller code from train rows", "r on test"): codes.corr(test["is_fraud"]),
        ("best of 50 noise columns", "abs r"): noise.corrwith(target).abs().max(),
    }
    assert noise.shape == (rows, 50)
    assert {key: ours[key] for key in expected} == pytest.approx(expected)


def test_capstone_boards_reward_engineered_features() -> None:
    scores = []
    for name in CAPSTONE_BOARDS:
        board = read_board(CAPSTONE_FOLDER / name)
        hour = board["published"].dt.hour
        deviation = np.log(price_ratio(board, board.query("split == 'train'"))).abs()
        answers = {
            "engineered": [deviation, np.cos(2 * np.pi * hour / 24)],
            "night": [hour.isin(NIGHT_HOURS)],
            "raw": [board[raw] for raw in ("year", "memory_gb", "price", "account_age_days")],
        }
        scores.append({kind: average_precision(board, each) for kind, each in answers.items()})
    mean = pd.DataFrame(scores).mean()
    assert mean["engineered"] >= 0.97
    assert mean["night"] < 0.85
    assert mean["raw"] == pytest.approx(0.2, abs=0.05)
