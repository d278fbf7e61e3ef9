"""Tables on which a label that reaches its own row's code must show, and the tests for it.

Each test looks inside one call, or swaps labels in a way that no honest code can follow, so
stratified and unseeded folds are never accused. docs/marks.md derives the false-alarm rates.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from featurekit.engine.plain import Floats

Integers = NDArray[np.int64]
Sizes = tuple[tuple[int, int], ...]
"""Pairs of a group size and the number of such groups."""

Z_LIMIT = 7.0
FOLD_ALLOWANCE = 3.0
TAILS = np.geomspace(25, 1700, 20).astype(int)
CLONES = 59
MIRROR_AUC = 0.02


@dataclass(frozen=True)
class Labelled:
    groups: Integers
    labels: Integers


@cache
def coin_flips(sizes: Sizes) -> Labelled:
    """So many groups of each size, with fair-coin labels: nothing honest predicts them."""
    # RandomState, because NumPy keeps its streams for good.
    rng = np.random.RandomState(1)
    rows_in_group = np.repeat([size for size, _ in sizes], [count for _, count in sizes])
    groups = rng.permutation(np.repeat(np.arange(len(rows_in_group)), rows_in_group))
    return Labelled(groups, rng.randint(0, 2, len(groups)).astype(np.int64))


@cache
def witnesses(sizes: Sizes) -> list[Integers]:
    """For each group size, one row of every group: no two of them share a group."""
    groups = coin_flips(sizes).groups
    order = np.random.RandomState(4).permutation(len(groups))
    _, first, counts = np.unique(groups[order], return_index=True, return_counts=True)
    return [np.sort(order[first[counts == size]]) for size, _ in sizes]


def _strongest_tail(values: Floats, labels: Integers) -> float:
    """The z of the most telling pair of tails; positive when high values go with label 1."""
    known = np.isfinite(values)
    signs = 2 * labels[known][np.argsort(values[known].round(12), kind="stable")] - 1
    tails = TAILS[len(signs) >= 2 * TAILS]
    purity = (signs[::-1].cumsum() - signs.cumsum())[tails - 1] / (2 * tails)
    # A fold rich in 1s leaves a low prior to its own rows, which is a weak link over many rows
    # and no leak: so tails of mixed labels count for less.
    z = abs(purity) * np.sqrt(2 * tails) - FOLD_ALLOWANCE * (1 - abs(purity))
    return float(max([0.0, *(np.sign(purity) * z.clip(0))], key=abs))


def own_label_z(values: Floats, labels: Integers, sizes: Sizes) -> float:
    """How far values tell a witness's own coin flip. Narrow tails catch a leak in one fold."""
    by_size = witnesses(sizes)
    samples = by_size if len(by_size) == 1 else [*by_size, np.sort(np.concatenate(by_size))]
    return max((_strongest_tail(values[rows], labels[rows]) for rows in samples), key=abs)


@cache
def clone_groups(size: int = CLONES) -> tuple[Labelled, Labelled]:
    """Three large groups, before and after the first and the last swap one positive label."""
    order = np.random.RandomState(2).permutation(3 * size)
    groups, place = order // size, order % size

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
        # Rows of one fold share a code whatever their labels, so a single tie clears the column.
        if (ones[:, None] == zeros).any():
            return 0
        sides.add(1 if above > 1 - MIRROR_AUC else -1 if below > 1 - MIRROR_AUC else 0)
    return sides.pop() if len(sides) == 1 else 0


def one_code_per_group(codes: Floats, groups: Integers) -> Floats | None:
    if not np.isfinite(codes).all():
        return None
    per_group = codes[[int((groups == group).argmax()) for group in range(3)]]
    return per_group if (abs(codes - per_group[groups]) <= 1e-9 * (1 + abs(codes))).all() else None


def follows_a_moved_label(before: Floats, after: Floats) -> int:
    """+1 or -1 if whole groups' codes moved with the swapped label, their own rows' included.

    Out-of-fold codes are never one per group here.
    """
    groups = clone_groups()[0].groups
    old, new = one_code_per_group(before, groups), one_code_per_group(after, groups)
    if old is None or new is None:
        return 0
    noise = 1e-7 * (abs(old).max() + 1e-3)
    gained, _, lost = np.where(abs(new - old) > noise, np.sign(new - old), 0)
    return int(gained) if gained == -lost else 0
