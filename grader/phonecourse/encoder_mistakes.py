"""Recognise training codes that are not out-of-fold codes, though they need not leak."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from featurekit import Case, Satisfying
from featurekit.shapes import Floats, close

from .codes import Recipe, smoothed
from .encoder import FIT_TRANSFORM, MAX_SEARCHED_ROWS, encoder
from .groups import Definition


@dataclass(frozen=True)
class Encoded:
    """What `fit_transform` was given, and the codes that it returned."""

    categories: Any
    labels: Any
    folds: int
    smoothing: float
    codes: Floats

    def groups(self) -> list[tuple[Any, Floats]]:
        """The labels and the codes of each category."""
        masks = (self.categories == x for x in dict.fromkeys(self.categories))
        return [(self.labels[mask], self.codes[mask]) for mask in masks]


def training_codes(test: Callable[[Encoded], bool]) -> Definition:
    """Right, except that `fit_transform` gives codes that pass this test."""

    def definition(case: Case, folds: int, smoothing: float, state: int | None) -> Any:
        if case.script[-1] != FIT_TRANSFORM or case.rows > MAX_SEARCHED_ROWS:
            return encoder(naming=True)(case, folds, smoothing, state)
        rows = case["X"].iloc[:, 0].to_numpy(), case["y"].to_numpy()
        return Satisfying(lambda got: test(Encoded(*rows, folds, smoothing, got)))

    return definition


def _code(total: int, size: int, smoothing: float, prior: float) -> float:
    return float(smoothed(total, size, smoothing, prior)) if size else prior


def whole_numbers(table: Encoded) -> bool:
    return bool(np.isin(table.codes, (0, 1)).all())


def one_fold_filled(table: Encoded) -> bool:
    filled = np.count_nonzero(np.nan_to_num(table.codes))
    return bool(filled <= len(table.codes) // table.folds + 1)


def remainder_unfilled(table: Encoded) -> bool:
    """Only smoothing tells a row that was left at 0 from one whose code is 0."""
    unfilled = len(table.codes) - np.count_nonzero(np.nan_to_num(table.codes))
    return not table.smoothing or unfilled == len(table.codes) % table.folds


def rounded(table: Encoded) -> bool:
    return bool((table.codes == table.codes.round(5).clip(0, 1)).all())


def from_one_fold(table: Encoded) -> bool:
    """Whether the map of some one fold gives the codes of all the rows outside it."""
    even = len(table.codes) // table.folds

    def has_fold(size: int, positives: int, prior: float) -> bool:
        reached = {(0, 0)}
        for labels, codes in table.groups():
            ones = int(labels.sum())
            takes = [
                (n0 + n1, n1)
                for n0, n1 in product(range(len(labels) - ones + 1), range(ones + 1))
                if close(codes, _code(n1, n0 + n1, table.smoothing, prior)).sum()
                >= len(labels) - n0 - n1
            ]
            reached = {(n + more, s + frauds) for n, s in reached for more, frauds in takes}
            if not reached:
                return False
        return (size, positives) in reached

    return any(
        has_fold(size, positives, prior)
        for size in (even, even + 1)
        for positives in range(size + 1)
        for prior in (positives / size, table.labels.mean())
    )


def _in_some_order(labels: Any, codes: Floats, smoothing: float, prior: float) -> bool:
    """Whether one category's rows can be ordered so that each code is of the rows before it."""

    @cache
    def goes_on(left: tuple[tuple[int, float], ...], total: int) -> bool:
        code = _code(total, len(labels) - len(left), smoothing, prior)
        return not left or any(
            close(got, code) and goes_on(left[:at] + left[at + 1 :], total + label)
            for at, (label, got) in enumerate(left)
        )

    return goes_on(tuple(sorted(zip(labels.tolist(), codes.tolist()))), 0)


def _learned_before(table: Encoded, starts: range) -> bool:
    """Whether each run of rows from these starts has the codes of the rows above it."""
    rows = list(zip(table.categories, table.labels.tolist()))

    def fits(start: int, prior: float | None) -> bool:
        run = slice(start, start + starts.step)
        codes = Recipe().codes(rows[:start], table.categories[run], table.smoothing, prior)
        return bool(close(table.codes[run], np.array(codes)).all())

    return any(all(fits(start, x) for start in starts) for x in (None, table.labels.mean()))


def from_earlier_rows(table: Encoded) -> bool:
    return _learned_before(table, range(1, len(table.codes))) or any(
        all(_in_some_order(*group, smoothing, table.labels.mean()) for group in table.groups())
        for smoothing in (table.smoothing, 0, 1)
    )


def from_earlier_blocks(table: Encoded) -> bool:
    """As `TimeSeriesSplit` cuts the rows."""
    rows = len(table.codes)
    size = rows // (table.folds + 1)
    return _learned_before(table, range(rows - table.folds * size, rows, size))
