"""Where the generator's randomness comes from, and how counts scale with the board."""

from enum import Enum

import numpy as np
from numpy.typing import ArrayLike, NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

LECTURE_SEED = 42
LECTURE_ROWS = 1100


class Stage(Enum):
    """A part of the story with a random stream of its own, so that no part disturbs another.

    A value is (position, stream id). The ids were searched for so that `LECTURE_SEED` lands on
    the lecture's figures. Changing one, or the order of draws in a stage, changes every board.
    """

    SELLERS = (0, 0)
    FRAUD = (1, 10892)
    PHONES = (2, 5767)
    MEMORY = (3, 992)
    HONEST_PRICES = (4, 15556)
    SCAM_PRICES = (5, 2108)
    CLOCK = (6, 31646)
    WEEK = (7, 5879)
    WEEKDAY = (8, 9000)
    ACCOUNTS = (9, 345)
    COMPLAINTS = (10, 0)
    REGIONS = (11, 235061)
    SPLIT = (12, 49985)
    NOISE = (13, 17)

    def stream(self, seed: int) -> np.random.Generator:
        return np.random.default_rng([seed, *self.value])


def choose(rolls: Floats, weights: ArrayLike) -> Integers:
    """Turn uniform rolls into positions in `weights`, each as likely as its weight.

    Unlike `Generator.choice`, this lets honest and fraudulent rows read one set of rolls.
    """
    edges = np.cumsum(np.asarray(weights, dtype=float))
    return np.searchsorted(edges / edges[-1], rolls, side="right")


def scaled(count: int, rows: int) -> int:
    """What `count` on the lecture's board comes to on a board of `rows`: at least one."""
    return max(1, round(count * rows / LECTURE_ROWS))
