"""Put the story together: sellers, their phones, prices and posting times, then the traps."""

from collections.abc import Iterator
from typing import SupportsIndex

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from phoneboard.chance import LECTURE_ROWS, LECTURE_SEED, Floats, Integers, Stage
from phoneboard.phones import MEMORY_GB, MODELS, draw_phones
from phoneboard.posting import OPENING_DAY, YEAR, draw_days, draw_minutes
from phoneboard.prices import draw_prices
from phoneboard.sellers import draw_registration_days, draw_sellers
from phoneboard.table import COLUMN_TYPES
from phoneboard.traps import draw_complaints, draw_regions, draw_test_rows

MIN_ROWS = 100
MAX_ROWS = 1_000_000
NOISE_COLUMNS = 50


def make_board(
    seed: SupportsIndex = LECTURE_SEED, rows: SupportsIndex = LECTURE_ROWS
) -> pd.DataFrame:
    """Draw a board of 100 to 1,000,000 phone listings, about 12% of them frauds.

    The defaults give the lecture's board. Any other seed, from 0 up, tells the same story.
    """
    seed, rows = _checked(seed, rows)
    sellers = draw_sellers(seed, rows)
    is_fraud = sellers.is_fraud
    phones = draw_phones(seed, is_fraud)
    posting_day = draw_days(seed, is_fraud)
    registration_day = draw_registration_days(seed, sellers, posting_day)
    time_of_day = draw_minutes(seed, is_fraud).astype("timedelta64[m]")
    columns = {
        "model": np.array(MODELS, dtype=object)[phones.model],
        "year": YEAR - phones.age,
        "memory_gb": MEMORY_GB[phones.memory_tier],
        "price": draw_prices(seed, phones, is_fraud),
        "seller": _labels("s", sellers.account),
        "registered": _dates(registration_day),
        "account_age_days": posting_day - registration_day,
        "published": _dates(posting_day) + time_of_day,
        "region_code": _labels("r", draw_regions(seed, rows)),
        "complaints": draw_complaints(seed, is_fraud),
        "split": np.where(draw_test_rows(seed, is_fraud), "test", "train"),
        "is_fraud": is_fraud,
    }
    return pd.DataFrame(columns).astype(COLUMN_TYPES)


def noise_columns(
    seed: SupportsIndex = LECTURE_SEED, rows: SupportsIndex = LECTURE_ROWS
) -> Iterator[Floats]:
    """The 50 columns of normal noise that go with `make_board(seed, rows)`.

    They come one at a time: for the largest board, all of them would take 400 MB.
    """
    seed, rows = _checked(seed, rows)
    rng = Stage.NOISE.stream(seed)
    return (rng.standard_normal(rows) for _ in range(NOISE_COLUMNS))


def _checked(seed: object, rows: object) -> tuple[int, int]:
    seed, rows = _integer("seed", seed), _integer("rows", rows)
    if seed < 0:
        raise ValueError(f"seed must be 0 or more, not {seed}")
    if not MIN_ROWS <= rows <= MAX_ROWS:
        raise ValueError(f"rows must be from {MIN_ROWS:,} to {MAX_ROWS:,}, not {rows:,}")
    return seed, rows


def _integer(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__} {value!r}")
    return int(value)


def _dates(days: Integers) -> NDArray[np.datetime64]:
    return np.asarray(OPENING_DAY + days.astype("timedelta64[D]"))


def _labels(prefix: str, numbers: Integers) -> NDArray[np.object_]:
    """Text ids of one width, so that they sort like their numbers and are not taken for any."""
    last = int(numbers.max())
    width = max(3, len(str(last)))
    names = [f"{prefix}{number:0{width}d}" for number in range(last + 1)]
    return np.array(names, dtype=object)[numbers]
