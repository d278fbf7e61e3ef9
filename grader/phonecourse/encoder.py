"""The scikit-learn transformer: what each script of calls should give, and the cases for it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Figure, PerRow, Satisfying, Tables
from featurekit.shapes import Floats, Plain, Unreadable

from .codes import Recipe, alphabets, labelled_rows, smoothings
from .fold_search import FoldSearch
from .groups import Definition
from .listings import fraud, lecture_feature, sized
from .metrics import pearson

Step = tuple[str, ...]

FIT, FIT_TRANSFORM = ("fit", "X", "y"), ("fit_transform", "X", "y")
TRANSFORM, EARLIER_FIT, CLONE = ("transform", "X_new"), ("fit", "X_old", "y_old"), ("clone",)
BLOCKS = [("X", "y"), ("X_new",), ("X_old", "y_old")]
MAX_SEARCHED_ROWS = 40
NOISE_R = 0.2

Rows = Sequence[tuple[Hashable, int]]


@dataclass(frozen=True)
class LastStep(PerRow):
    def about(self, case: Case) -> str:
        return case.script[-1][1]

    def read(self, value: Plain, case: Case) -> Floats:
        if case.script[-1] != FIT:
            return super().read(value, case)
        if value.type_name != "self":
            raise Unreadable("fit-returns-self")
        return np.zeros(0)


def _values(frame: pd.DataFrame) -> list[Hashable]:
    return list(frame.iloc[:, 0].tolist())


def _could_be_out_of_fold(case: Case, folds: int, codes: Floats) -> bool:
    """What any dealing to folds would give on a table too large to search."""
    per_category = defaultdict(set)
    for category, code in zip(_values(case["X"]), codes.tolist()):
        per_category[category].add(code)
    crowded = [np.sort(list(each)) for each in per_category.values() if len(each) > folds]
    return (
        bool((abs(codes - 0.5) <= 0.5 + 1e-6).all())
        and all((np.diff(each) > 1e-6).sum() < folds for each in crowded)
        and pearson(codes, case["y"]) < NOISE_R
    )


def encoder(
    recipe: Recipe = Recipe(),  # noqa: B008
    dealt: Callable[[FoldSearch], FoldSearch] = lambda search: search,
    naming: bool = False,
) -> Definition:
    """`dealt` varies what `fit_transform` does; one for `naming` passes over large tables."""

    def definition(case: Case, n_splits: int, smoothing: float, _: int | None) -> Any:
        if case.script[-1] == FIT:
            return Satisfying(lambda _: True)
        categories, labels = _values(case["X"]), case["y"].tolist()
        method, rows = case.script[-1][:2]
        if method == "transform":
            return recipe.codes(zip(categories, labels), _values(case[rows]), smoothing)
        if len(labels) > MAX_SEARCHED_ROWS:
            return Satisfying(lambda got: naming or _could_be_out_of_fold(case, n_splits, got))
        search = dealt(FoldSearch(n_splits, smoothing, recipe, naming=naming))
        return Satisfying(lambda got: search.explains(categories, labels, got))

    return definition


def wrong_only_after(*steps: Step) -> Definition:
    """Right, except where the script has these steps before its last."""

    def definition(case: Case, *options: Any) -> Any:
        if any(step in case.script[:-1] for step in steps):
            return Satisfying(lambda _: True)
        return encoder()(case, *options)

    return definition


def scripted(
    rows: Rows, *script: Step, new: Sequence[Hashable] = (), column: str = "seller", **options: Any
) -> Case:
    def table(rows: Rows, suffix: str = "") -> dict[str, Any]:
        return {
            f"X{suffix}": pd.DataFrame({column: [category for category, _ in rows]}),
            f"y{suffix}": pd.Series([label for _, label in rows], name="is_fraud"),
        }

    arguments = table(rows) | (table(OLD, "_old") if EARLIER_FIT in script else {})
    if TRANSFORM in script:
        arguments["X_new"] = pd.DataFrame({column: list(new)})
    return Case(arguments | options, script)


def spelled(categories: Sequence[Hashable], labels: str) -> Rows:
    return list(zip(categories, map(int, labels), strict=True))


# Row counts are prime: no set of folds then has the mean of all rows, so that prior shows.
SMALL = spelled("abacabbadab", "10010110010")
MEDIUM = spelled("abacbadabcaebabacab", "1001010011010010100")
LARGE = spelled("aabcabdbaacbeabcfabacbbagacab", "01001001101010011000100100010")
NUMBERED = spelled([2, 0, 2, 1, 0, 2, 7, 0, 2, 1, 2, 0, 5], "1001011000100")
OLD = spelled("azbzazbyazby", "110101101010")


@st.composite
def drawn(draw: st.DrawFn) -> Case:
    alphabet, n_splits = draw(alphabets), draw(st.integers(2, 5))
    rows = draw(labelled_rows(alphabet[:4], each_class=n_splits, more=9))
    scripts: list[list[Step]] = [[FIT_TRANSFORM], [FIT_TRANSFORM], [FIT, TRANSFORM]]
    return scripted(
        rows,
        *draw(st.sampled_from(scripts)),
        new=draw(sized(st.sampled_from(alphabet), 1, 5)),
        n_splits=n_splits,
        smoothing=draw(smoothings),
        random_state=draw(st.sampled_from([None, 0, 42])),
    )


def encoder_tables() -> Tables:
    regions = list(zip(lecture_feature("region_code"), lecture_feature("is_fraud")))
    usual: dict[str, Any] = {"n_splits": 5, "smoothing": 10.0}
    on_board = scripted(regions, FIT_TRANSFORM, column="region_code", **usual)
    three_folds: dict[str, Any] = {"n_splits": 3, "smoothing": 2.5}
    return Tables(
        ordinary=[
            scripted(SMALL, FIT, TRANSFORM, new="bzadb", smoothing=10.0),
            scripted(SMALL, FIT_TRANSFORM, **usual),
            scripted([*MEDIUM, *SMALL[:6]], FIT_TRANSFORM, random_state=0, **usual),
            on_board,
        ],
        simple=[
            scripted(SMALL, FIT, TRANSFORM, new="abc", smoothing=10.0),
            scripted(MEDIUM, FIT, TRANSFORM, new="da", smoothing=10.0),
        ],
        edges=[
            scripted(SMALL, FIT),
            scripted(MEDIUM, FIT_TRANSFORM, random_state=7),
            scripted(NUMBERED, FIT_TRANSFORM, column="code", n_splits=2, smoothing=0.0),
            scripted(LARGE, FIT_TRANSFORM, n_splits=6, smoothing=1.0),
            scripted(LARGE, FIT_TRANSFORM, **three_folds),
            scripted(NUMBERED, FIT, TRANSFORM, new=[1, 3, 0, 2], column="code", smoothing=0.0),
            scripted(SMALL, FIT_TRANSFORM, TRANSFORM, new="dddzaabccba", **three_folds),
            replace(
                scripted(SMALL, FIT_TRANSFORM, **three_folds),
                script=(FIT_TRANSFORM, ("transform", "X")),
            ),
            scripted(SMALL, EARLIER_FIT, FIT, TRANSFORM, new="azbc"),
            scripted(SMALL, EARLIER_FIT, FIT_TRANSFORM, n_splits=2),
            scripted(SMALL, EARLIER_FIT, FIT_TRANSFORM, TRANSFORM, new="azbc", n_splits=2),
            scripted(MEDIUM, EARLIER_FIT, CLONE, FIT_TRANSFORM, random_state=1, **three_folds),
        ],
        drawn=drawn(),
        draws=5,
        reindexed=[
            scripted(MEDIUM, FIT_TRANSFORM, **three_folds),
            scripted(SMALL, FIT, TRANSFORM, new="bzadb"),
        ],
        figures=[Figure(on_board, "r", 0.0, lambda got: pearson(got, fraud()), tolerance=NOISE_R)],
    )
