"""Who posts the listings, who cheats, and how old the accounts are."""

from dataclasses import dataclass

import numpy as np

from phoneboard.chance import LECTURE_ROWS, Flags, Integers, Stage, choose, scaled

# On the lecture's board.
SELLERS = 440
ONE_TIME_SELLERS = 121

# A returning seller posts 2 to 12 listings, by a Poisson law cut at both ends.
RETURNING_SIZES = np.arange(2, 13)
RETURNING_WEIGHTS = np.cumprod(2.2 / RETURNING_SIZES)

SHADY_SHARE = 0.09
SHADY_FRAUD_RATE = 0.55
REGULAR_FRAUD_RATE = 0.078
# Enough for both sides of the split to get some.
FEWEST_FRAUDS = 5

# Days from opening an account to its first listing follow a gamma law.
WAIT_SHAPE = 1.5
WAIT_SCALE_DAYS = 300
SHADY_WAIT_FACTOR = 0.25


@dataclass(frozen=True)
class Sellers:
    account: Integers  # per listing
    is_fraud: Flags  # per listing
    is_shady: Flags  # per account


def draw_sellers(seed: int, rows: int) -> Sellers:
    """Deal the listings to accounts. A few accounts are shady, but anyone may cheat."""
    rng = Stage.SELLERS.stream(seed)
    sizes = rng.permutation(np.concatenate([_draw_sizes(rng, part) for part in _batches(rows)]))
    account = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))

    rng = Stage.FRAUD.stream(seed)
    is_shady = rng.random(len(sizes)) < SHADY_SHARE
    fraud_rate = np.where(is_shady[account], SHADY_FRAUD_RATE, REGULAR_FRAUD_RATE)
    while True:
        is_fraud = rng.random(rows) < fraud_rate
        if is_fraud.sum() >= FEWEST_FRAUDS:
            return Sellers(account, is_fraud, is_shady)


def draw_registration_days(seed: int, sellers: Sellers, posting_day: Integers) -> Integers:
    """Per listing, the day its account was opened. Shady accounts get to work sooner."""
    accounts = len(sellers.is_shady)
    wait = Stage.ACCOUNTS.stream(seed).gamma(WAIT_SHAPE, WAIT_SCALE_DAYS, accounts)
    wait[sellers.is_shady] *= SHADY_WAIT_FACTOR
    debut = np.full(accounts, posting_day.max())
    np.minimum.at(debut, sellers.account, posting_day)
    opened: Integers = debut - np.ceil(wait).astype(np.int64)
    return opened[sellers.account]


def _batches(rows: int) -> list[int]:
    """Cut the rows into lecture-sized batches; the last one takes the remainder too.

    Hitting an exact total takes more tries the larger it is, so one batch would not be linear.
    """
    full = max(0, rows // LECTURE_ROWS - 1)
    return [LECTURE_ROWS] * full + [rows - full * LECTURE_ROWS]


def _draw_sizes(rng: np.random.Generator, rows: int) -> Integers:
    """Listings per seller, drawn again until they add up to `rows`."""
    one_time = scaled(ONE_TIME_SELLERS, rows)
    returning = scaled(SELLERS, rows) - one_time
    while True:
        sizes = RETURNING_SIZES[choose(rng.random(returning), RETURNING_WEIGHTS)]
        if one_time + sizes.sum() == rows:
            return np.concatenate([np.ones(one_time, dtype=np.int64), sizes])
