"""Tables on which a label that reaches its own row's code must show, and the tests for it.

Each test looks inside one call, or swaps labels in a way that no honest code can follow, so
stratified and unseeded folds are never accused. docs/marks.md derives the false-alarm rates.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from featurekit.checking.plain import Floats

Integers = NDArray[np.int64]

Z_LIMIT = 7.0
TAILS = (0.025, 0.05, 0.1, 0.25, 0.5)
CLONES = 59
MIRROR_AUC = 0.02


@dataclass(frozen=True)
class Labelled:
    groups: Integers
    labels: Integers


@cache
def coin_flips(sizes: tuple[tuple[int, int], ...]) -> Labelled:
    """So many groups of each size, with fair-coin labels: nothing honest predicts them."""
    # RandomState, because NumPy keeps its streams for good.
    rng = np.random.RandomState(1)
    rows_in_group = np.repeat([size for size, _ in sizes], [count for _, count in sizes])
    groups = rng.permutation(np.repeat(np.arange(len(rows_in_group)), rows_in_group))
    return Labelled(groups, rng.randint(0, 2, len(groups)).astype(np.int64))


@cache
def _witnesses(sizes: tuple[tuple[int, int], ...]) -> list[Integers]:
    """For each group size, one row of every group: their labels are independent of each other."""
    _, first_rows, counts = np.unique(
        coin_flips(sizes).groups, return_index=True, return_counts=True
    )
    return [np.sort(first_rows[counts == size]) for size, _ in sizes]


def label_in_code(codes: Floats, sizes: tuple[tuple[int, int], ...]) -> float:
    """How far, in standard deviations, high and low codes tell a row's own coin flip.

    Positive when high codes go with label 1. Narrow tails catch a leak in just one fold.
    """
    signs = 2 * coin_flips(sizes).labels - 1
    strongest = 0.0
    for rows in _witnesses(sizes):
        rows = rows[np.isfinite(codes[rows])]
        ordered = signs[rows[np.argsort(codes[rows].round(12), kind="stable")]]
        for share in TAILS:
            if tail := int(share * len(ordered)):
                z = (ordered[-tail:].sum() - ordered[:tail].sum()) / np.sqrt(2 * tail)
                strongest = max(strongest, float(z), key=abs)
    return strongest


@cache
def clone_groups() -> tuple[Labelled, Labelled]:
    """Three large groups, before and after the first and the last trade one positive label."""
    order = np.random.RandomState(2).permutation(3 * CLONES)
    groups, place = order // CLONES, order % CLONES

    def labelled(positives: list[int]) -> Labelled:
        return Labelled(groups, (place < np.array(positives)[groups]).astype(np.int64))

    # With few positives, one label moves a code by more than the noise that some encoders add.
    return labelled([3, 5, 4]), labelled([4, 5, 3])


def sorts_clones_by_label(codes: Floats, table: Labelled) -> int:
    """+1 or -1 if, in every group, rows that differ only in label get codes on opposite sides."""
    sides = set()
    for group in range(3):
        inside = table.groups == group
        ones, zeros = (codes[inside & (table.labels == label)].round(12) for label in (1, 0))
        above, below = (ones[:, None] > zeros).mean(), (ones[:, None] < zeros).mean()
        sides.add(1 if above > 1 - MIRROR_AUC else -1 if below > 1 - MIRROR_AUC else 0)
    return sides.pop() if len(sides) == 1 else 0


def one_code_per_group(codes: Floats, groups: Integers) -> Floats | None:
    per_group = codes[[int((groups == group).argmax()) for group in range(3)]]
    return per_group if (abs(codes - per_group[groups]) <= 1e-9 * (1 + abs(codes))).all() else None


def follows_the_trade(before: Floats, after: Floats, any_feature: bool = False) -> int:
    """+1 or -1 if whole groups' codes moved with the traded label, their own rows' included.

    Out-of-fold codes are never one per group here. `any_feature` is for a column that need not be
    a target code: it may hold a statistic of all the honest rows, which moves the middle group too.
    """
    groups = clone_groups()[0].groups
    old, new = one_code_per_group(before, groups), one_code_per_group(after, groups)
    if old is None or new is None:
        return 0
    noise = 1e-7 * (abs(old).max() + 1e-3)
    gained, middle, lost = np.where(abs(new - old) > noise, np.sign(new - old), 0)
    shares_a_key = any(abs(old[1] - old[at]) + abs(new[1] - new[at]) < noise for at in (0, 2))
    excused = any_feature and middle and not shares_a_key
    return int(gained) if gained == -lost and not excused else 0
