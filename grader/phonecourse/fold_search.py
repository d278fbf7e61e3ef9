"""Decide whether codes are out-of-fold codes, without being told the folds.

Students may deal rows to folds however they like, so the grader looks for any dealing that
gives their codes. The search is exact: an honest encoder always has one, its own.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurekit.shapes import Floats

from .codes import Recipe

SAME_CODE, MATCH = 1e-6, 4e-6
MAX_SIZE_GAP = 2
MARKING_STEPS, NAMING_STEPS = 500_000, 20_000

Prior = Callable[[Any, Any, int, int], Any]
"""From a fold's (positives, rows) and the whole table's."""
Take = tuple[int, int, int]
"""A block, and how many of its 0s and 1s go to one fold."""
Takes = dict[tuple[int, int], dict[Hashable, list[Take]]]
"""For a fold of so many 0s and 1s: what it could hold of each category, given the codes."""
Counts = tuple[int, ...]
"""The 0s and 1s that each block still has to place, in turn."""


def other_folds(positives: Any, rows: Any, all_positives: int, all_rows: int) -> Any:
    return (all_positives - positives) / (all_rows - rows)


def all_folds(positives: Any, rows: Any, all_positives: int, all_rows: int) -> Any:
    return np.full(len(rows), all_positives / all_rows)


def own_fold(positives: Any, rows: Any, all_positives: int, all_rows: int) -> Any:
    return positives / rows


@dataclass
class _Block:
    """Rows of one category with one code. Which of them goes to which fold does not matter."""

    category: Hashable
    code: float
    labels: list[int]


def _blocks(categories: Sequence[Hashable], labels: Sequence[int], codes: Floats) -> list[_Block]:
    blocks: list[_Block] = []
    latest: dict[Hashable, _Block] = {}
    for row in np.argsort(codes).tolist():
        block, code = latest.get(categories[row]), float(codes[row])
        if block is None or not (code - block.code <= SAME_CODE or block.code != block.code):
            block = latest[categories[row]] = _Block(categories[row], code, [0, 0])
            blocks.append(block)
        block.labels[labels[row]] += 1
    return blocks


@dataclass(frozen=True)
class FoldSearch:
    folds: int
    smoothing: float
    recipe: Recipe = Recipe()
    priors: tuple[Prior, ...] = (other_folds,)
    size_gap: int = MAX_SIZE_GAP
    naming: bool = False
    """Whether this is a wrong definition, which only names a mistake."""

    def explains(
        self, categories: Sequence[Hashable], labels: Sequence[int], codes: Floats
    ) -> bool:
        blocks, rows = _blocks(categories, labels, codes), len(labels)
        if max(Counter(block.category for block in blocks).values()) > self.folds:
            return False
        even = rows // self.folds
        sizes = range(max(1, even - self.size_gap), min(rows, even + self.size_gap + 1))
        takes = self._takes(blocks, sizes)
        placeable = {take[0] for fold in takes.values() for x in fold.values() for take in x}
        if len(placeable) < len(blocks):
            return False
        dealer = _Dealer(blocks, takes, NAMING_STEPS if self.naming else MARKING_STEPS)
        counts = tuple(count for block in blocks for count in block.labels)
        try:
            return any(
                dealer.can_deal(counts, self.folds, range(smallest, smallest + self.size_gap + 1))
                for smallest in range(even, sizes[0] - 1, -1)
            )
        except _OutOfSteps:
            # In doubt, a table is no ground for losing a point, nor for naming a mistake.
            return not self.naming

    def _takes(self, blocks: list[_Block], sizes: range) -> Takes:
        in_category: dict[Hashable, Any] = defaultdict(lambda: np.zeros(2, int))
        for block in blocks:
            in_category[block.category] += block.labels
        zeros, ones = (int(count) for count in np.sum(list(in_category.values()), axis=0))
        options = [
            (at, n0, n1)
            for at, block in enumerate(blocks)
            for n0 in range(block.labels[0] + 1)
            for n1 in range(block.labels[1] + 1)
            if 0 < n0 + n1 <= sizes[-1]
        ]
        folds = [(n - n1, n1) for n in sizes for n1 in range(max(0, n - zeros), min(n, ones) + 1)]
        taken, held = np.array(options)[:, 1:], np.array(folds)
        left = np.array([in_category[blocks[at].category] for at, _, _ in options]) - taken
        total, size = left[:, 1:], left.sum(axis=1, keepdims=True)
        code = np.array([[blocks[at].code] for at, _, _ in options])
        fits = np.zeros((len(options), len(folds)), bool)
        for prior_of in self.priors:
            prior = prior_of(held[:, 1], held.sum(axis=1), ones, zeros + ones)
            with np.errstate(all="ignore"):
                seen = self.recipe.formula(total, size, self.smoothing, prior)
                unseen = prior if self.recipe.unseen is None else self.recipe.unseen
                expected = np.where(size > 0, seen, unseen)
                fits |= (abs(expected - code) <= MATCH) | (np.isnan(expected) & np.isnan(code))
        fits &= (taken[:, None] <= held).all(axis=2)
        takes: Takes = {}
        for fold, option in np.argwhere(fits.T).tolist():
            category = blocks[options[option][0]].category
            takes.setdefault(folds[fold], {}).setdefault(category, []).append(options[option])
        return takes


class _OutOfSteps(Exception):
    pass


class _Dealer:
    """Depth-first search over folds, with the counts still to place as its state."""

    def __init__(self, blocks: list[_Block], takes: Takes, steps: int) -> None:
        self._blocks, self._takes, self._steps = blocks, takes, steps
        self._dead_ends: set[tuple[Counts, int, range]] = set()

    def _fillings(
        self, choices: list[list[Take]], needed: int, zeros: int, ones: int, left: Counts
    ) -> Iterator[Counts]:
        """Fill a fold with at most one take from each choice, and one from the first `needed`."""
        self._steps -= 1
        if self._steps < 0:
            raise _OutOfSteps
        if not choices:
            yield from [left] if not zeros and not ones else []
            return
        for at, n0, n1 in choices[0]:
            if n0 <= zeros and n1 <= ones:
                counts = left[2 * at] - n0, left[2 * at + 1] - n1
                rest = (*left[: 2 * at], *counts, *left[2 * at + 2 :])
                yield from self._fillings(choices[1:], needed - 1, zeros - n0, ones - n1, rest)
        if needed <= 0:
            yield from self._fillings(choices[1:], 0, zeros, ones, left)

    def can_deal(self, left: Counts, folds: int, sizes: range) -> bool:
        if not folds * sizes[0] <= sum(left) <= folds * sizes[-1]:
            return False
        if not folds or (left, folds, sizes) in self._dead_ends:
            return not folds
        self._dead_ends.add((left, folds, sizes))
        waiting = [at for at in range(len(self._blocks)) if left[2 * at] or left[2 * at + 1]]
        codes = Counter(self._blocks[at].category for at in waiting)
        if max(codes.values()) > folds:
            return False
        # Some fold holds a row of the first block, and folds have no order: let it be this one.
        # A category with as many codes as there are folds left must be in it too.
        first = self._blocks[waiting[0]].category
        needed = [first, *(x for x, count in codes.items() if count == folds and x != first)]
        order = [*needed, *(x for x in codes if x not in needed)]
        for (zeros, ones), fold in self._takes.items():
            if zeros + ones not in sizes or not fold.keys() >= set(needed):
                continue
            choices = [
                [
                    x
                    for x in fold.get(name, [])
                    if x[1] <= left[2 * x[0]] and x[2] <= left[2 * x[0] + 1]
                ]
                for name in order
            ]
            choices[0] = [take for take in choices[0] if take[0] == waiting[0]]
            fillings = self._fillings(choices, len(needed), zeros, ones, left)
            if any(self.can_deal(rest, folds - 1, sizes) for rest in fillings):
                return True
        return False
