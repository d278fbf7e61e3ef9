"""Read the labels from a code."""

from typing import Any

import numpy as np
import pandas as pd

from featurekit import Case, Exercise, PerRow, Satisfying, Tables
from featurekit.shapes import Floats, close

from .flights import crowded, tables_of
from .pairs import rate, same


def left_out(key: pd.Series, late: Any) -> Floats:
    return rate(same(key) & ~np.eye(len(key), dtype=bool), pd.Series(late), 0, 0.0)


def case_of(key: pd.Series, late: Any) -> Case:
    return Case({"key": key, "code": pd.Series(left_out(key, late), name="code")})


def codes(rows: int, seed: int) -> Case:
    table = crowded(rows, seed)
    table = table[table["carrier"].duplicated(keep=False)].reset_index(drop=True)
    return case_of(table["carrier"], table["late"]) if len(table) else codes(rows, seed + 1)


def tables() -> Tables:
    alike = case_of(pd.Series(list("ababbcc"), name="key"), [1, 0, 1, 0, 0, 1, 0])
    # 1 / 49 * 49 is just below 1, which `int` cuts to 0.
    inexact = case_of(pd.Series(["a"] * 50 + ["b"] * 23, name="key"), [1] + [0] * 56 + [1] * 16)
    return tables_of(codes, [10, 40, 400], alike, inexact)


def gives_the_codes(key: pd.Series, code: pd.Series) -> Satisfying:
    """Only one set of labels does, so the definition need not know how to find it."""
    return Satisfying(lambda got: close(left_out(key, got), code.to_numpy()).all())


def above_lowest(key: pd.Series, code: pd.Series) -> Any:
    return (same(key) & (code.to_numpy()[:, None] > code.to_numpy())).any(axis=1)


labels_from_code = Exercise(
    "labels_from_code(key: pd.Series, code: pd.Series) -> pd.Series",
    points=6,
    tables=tables,
    definition=gives_the_codes,
    shape=PerRow(),
    # Without some of its rows, a category's codes are no longer leave-one-out.
    valid=lambda case: False,
    mistakes={
        "code-rounded": (lambda key, code: code > 0.5, lambda key, code: code >= 0.5),
        "alike-groups": lambda key, code: above_lowest(key, -code),
        "same-direction": above_lowest,
    },
)
