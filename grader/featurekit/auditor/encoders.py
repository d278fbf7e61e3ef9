"""`featurekit.audit`: the leak probes, for any target encoder."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from featurekit.auditor.encoder_tables import (
    Z_LIMIT,
    Labelled,
    clone_groups,
    coin_flips,
    follows_a_moved_label,
    own_label_z,
    sorts_clones_by_label,
)
from featurekit.engine.plain import Floats
from featurekit.engine.results import Finding

__all__ = [
    "Encode",
    "Labelled",
    "as_series",
    "audit",
    "clone_groups",
    "coin_flips",
    "in_large_groups",
    "in_small_groups",
    "sorts_clones_by_label",
]
Encode = Callable[[Labelled], Floats]

NOISE = ((1, 1600), (2, 1200), (5, 600))
FINGERPRINT = 3e-7


def as_series(table: Labelled) -> tuple[pd.Series, pd.Series]:
    names = [f"c{group}" for group in table.groups]
    return pd.Series(names, name="category"), pd.Series(table.labels, name="target")


def in_large_groups(encode: Encode) -> str | None:
    before, after = clone_groups()
    codes = encode(before)
    if side := sorts_clones_by_label(codes, before):
        return "own-label" if side > 0 else "mirror"
    return "own-label" if follows_a_moved_label(codes, encode(after)) > 0 else None


def in_small_groups(encode: Encode) -> str | None:
    table = coin_flips(NOISE)
    z = own_label_z(encode(table), table.labels, NOISE)
    return None if abs(z) < Z_LIMIT else "own-label" if z > 0 else "mirror"


@cache
def _prime_table(rows: int, lone_positives: int) -> Labelled:
    """Forty groups of four, all 0 or all 1, and lone rows. No part has the whole's mean."""
    place = np.random.RandomState(rows).permutation(rows)
    groups = np.where(place < 160, place // 4, place)
    labels = np.where(place < 160, groups % 2, place < 160 + lone_positives)
    return Labelled(groups, labels.astype(np.int64))


def _shows_full_mean(codes: Floats, table: Labelled) -> bool:
    mean, lone = table.labels.mean(), table.groups >= 160
    if (abs(codes[lone] - mean) < FINGERPRINT).mean() > 0.5:
        return True
    # If the prior is the full mean, all-0 and all-1 groups imply the same weights for it.
    from_zeros = codes[~lone & (table.labels == 0)] / mean
    from_ones = (1 - codes[~lone & (table.labels == 1)]) / (1 - mean)
    from_zeros = from_zeros[(from_zeros > 1e-4) & (from_zeros < 1 - 1e-4)]
    shared = (abs(from_zeros[:, None] - from_ones) < 2 * FINGERPRINT).any(axis=1)
    return bool(len(shared) > 20 and shared.mean() > 0.5)


def _in_the_prior(encode: Encode) -> str | None:
    tables = [_prime_table(211, 9), _prime_table(227, 12), _prime_table(239, 7)]
    return "full-mean-prior" if all(_shows_full_mean(encode(x), x) for x in tables) else None


def audit(encode: Callable[[pd.Series, pd.Series], Any]) -> list[Finding]:
    """Look for target leakage in an encoder; an empty list means that none was found.

    `encode(categories, target)` takes two Series and returns the training codes, one number per
    row. Each finding has an `id` (`own-label`, `mirror` or `full-mean-prior`) and a `message`.
    An error in `encode` is raised again, unless the tables that it did take prove a leak.
    """

    def codes_of(table: Labelled) -> Floats:
        codes = np.asarray(encode(*as_series(table)), dtype=np.float64)
        rows = len(table.labels)
        if codes.shape not in ((rows,), (rows, 1)):
            raise ValueError(f"encode must return {rows} codes, one per row; got {codes.shape}")
        if np.isnan(codes).all():
            raise ValueError("encode returned only missing values")
        return codes.ravel()

    found: dict[str, None] = {}
    errors = []
    for probe in (in_large_groups, in_small_groups, _in_the_prior):
        if probe is _in_the_prior and found:
            break
        try:
            if leak := probe(codes_of):
                found[leak] = None
        except Exception as error:
            errors.append(error)
    if errors and not found:
        raise errors[0]
    return [Finding(leak, "leakage") for leak in found]
