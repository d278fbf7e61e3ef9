"""Where to cut a table into a past and a future."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from featurekit.auditor.features import (
    Flags,
    Floats,
    Positions,
)

CUTS = (0.9, 0.71, 0.52, 0.33, 0.13, 0.02)
SPECIAL_CUTS = 12


def cuts(
    times: Floats, special: Iterable[Positions], rng: np.random.Generator
) -> Iterator[tuple[Flags, Flags]]:
    """Rows up to a moment, and rows strictly after it. A row without a time is neither.

    A short look ahead shows only in the rows just before the cut. So each `special` kind of row,
    which may be the only one to look ahead, gets cuts of its own.
    """
    usable = np.isfinite(times) & (times < np.nanmax(times))
    moments = np.sort(times[usable])
    shares = np.array(CUTS) + rng.uniform(-0.02, 0.02, len(CUTS))
    chosen = [*moments[(shares * len(moments)).astype(int)]]
    kinds = [rng.permutation(times[rows[usable[rows]]]) for rows in special]
    chosen += [kind[turn] for turn in range(3) for kind in kinds if turn < len(kind)]
    for moment in list(dict.fromkeys(chosen))[: len(CUTS) + SPECIAL_CUTS]:
        yield times <= moment, times > moment


def gaps(table: pd.DataFrame) -> list[Positions]:
    kinds = {x.tobytes(): np.flatnonzero(x) for x in table.isna().to_numpy().T if x.any()}
    return list(kinds.values())


def latest_first(rows: Positions, times: Floats) -> Positions:
    return rows[np.argsort(-times[rows], kind="stable")]
