"""The figures quoted in the lecture, beside the same figures measured on a board.

Students can read this file, so it works in plain Python and NumPy, and leaves pandas to them.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean, median
from typing import SupportsIndex

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from phoneboard import LECTURE_ROWS, LECTURE_SEED, load_board, make_board, noise_columns

from .groups import Statistic, by_key, spread
from .metrics import folded_auc, information, pearson

_Column = NDArray[np.float64]

_LECTURE_YEAR = 2024


@dataclass(frozen=True)
class LectureFigure:
    """One feature measured with one metric: what the lecture says, and what the board gives."""

    feature: str
    ruler: str
    """The name of the metric."""
    lecture: float
    ours: float


@dataclass(frozen=True)
class _Claim:
    """A feature's values, the labels of the same rows, and the lecture's figure per metric."""

    feature: str
    values: _Column
    labels: _Column
    quoted: dict[str, float]


def compare_with_lecture(
    seed: SupportsIndex = LECTURE_SEED, rows: SupportsIndex = LECTURE_ROWS
) -> list[LectureFigure]:
    """Measure all 32 figures of the lecture on the board with this seed and size."""
    # First, as it refuses arguments such as 42.0 that would pass for the lecture's below.
    noise = noise_columns(seed, rows)
    is_lecture = (seed, rows) == (LECTURE_SEED, LECTURE_ROWS)
    board = load_board() if is_lecture else make_board(seed, rows)
    labels = _column(board["is_fraud"])
    luckiest = max(noise, key=lambda column: abs(pearson(column, labels)))
    claims = [
        *_listing_claims(board, labels),
        *_time_claims(board, labels),
        *_encoding_claims(board, labels),
        _Claim("best of 50 noise columns", luckiest, labels, {"abs r": 0.061}),
    ]
    return [
        LectureFigure(claim.feature, metric, quoted, _METRICS[metric](claim.values, claim.labels))
        for claim in claims
        for metric, quoted in claim.quoted.items()
    ]


def _listing_claims(board: pd.DataFrame, labels: _Column) -> Iterator[_Claim]:
    price = _column(board["price"])
    typical = _among_peers(zip(board["model"], board["year"]), price, median)
    ratio = price / typical
    deviation = np.abs(np.log(ratio))
    seller_deviation = _among_peers(board["seller"], deviation, fmean)
    age = _LECTURE_YEAR - _column(board["year"])
    yield _Claim("account age", _column(board["account_age_days"]), labels, {"r": -0.116})
    yield _Claim("price", price, labels, {"r": 0.0, "MI": 0.069})
    yield _Claim("price / typical", ratio, labels, {"r": 0.018, "MI": 0.336})
    yield _Claim("price deviation", deviation, labels, {"r": 0.774, "AUC": 0.990})
    yield _Claim("price / memory", price / _column(board["memory_gb"]), labels, {"MI": 0.063})
    yield _Claim("price - typical", price - typical, labels, {"MI": 0.160})
    yield _Claim("phone age", age, labels, {"AUC": 0.535, "abs r": 0.040})
    yield _Claim("typical price", typical, labels, {"AUC": 0.512})
    yield _Claim("seller's mean deviation", seller_deviation, labels, {"AUC": 0.928})


def _time_claims(board: pd.DataFrame, labels: _Column) -> Iterator[_Claim]:
    moments = board["published"].to_numpy().astype("datetime64[s]")
    calendar = moments.tolist()
    month = _column(moment.month for moment in calendar)
    weekday = _column(moment.weekday() for moment in calendar)
    hour = _column(moment.hour for moment in calendar)
    # Unrounded, float noise would break the tie between hours such as 2 and 22.
    cosine = np.cos(np.radians(15 * hour)).round(12)
    yield _Claim("seconds since 1970", moments.astype(float), labels, {"r": 0.044, "AUC": 0.539})
    yield _Claim("month", month, labels, {"r": 0.042, "MI": 0.0})
    yield _Claim("weekday", weekday, labels, {"r": -0.091, "MI": 0.0})
    yield _Claim("hour", hour, labels, {"r": -0.332, "MI": 0.291, "AUC": 0.684})
    yield _Claim("hour", hour, labels, {"honest median": 13.0, "fraud median": 3.0})
    yield _Claim("cosine of the hour", cosine, labels, {"r": 0.727, "AUC": 0.982})


def _encoding_claims(board: pd.DataFrame, labels: _Column) -> Iterator[_Claim]:
    seller, region = board["seller"].to_numpy(), board["region_code"].to_numpy()
    test = board["split"].to_numpy() == "test"

    leaky = _among_peers(seller, labels, fmean)[test]
    known, prior = by_key(seller[~test], labels[~test], fmean), fmean(labels[~test])
    honest = _column(known.get(name, prior) for name in seller[test])
    yield _Claim("seller code from all rows", leaky, labels[test], {"r on test": 0.657})
    yield _Claim("seller code from train rows", honest, labels[test], {"r on test": 0.303})

    frauds, size = _among_peers(region, labels, sum), _among_peers(region, labels, len)
    others = np.full(len(labels), fmean(labels))
    np.divide(frauds - labels, size - 1, out=others, where=size > 1)
    numbered = _column(np.unique(region.astype(str), return_inverse=True)[1])
    yield _Claim("region", numbered, labels, {"distinct values": 448.0})
    yield _Claim("region code, naive", frauds / size, labels, {"r": 0.610})
    yield _Claim("region code, leave-one-out", others, labels, {"r": -0.001})


def _column(values: Iterable[float]) -> _Column:
    return np.fromiter(values, dtype=np.float64)


def _among_peers(keys: Iterable[Hashable], values: _Column, summary: Statistic) -> _Column:
    return _column(spread(list(keys), values.tolist(), summary))


_METRICS: dict[str, Callable[[_Column, _Column], float]] = {
    "r": pearson,
    "r on test": pearson,
    "abs r": lambda values, labels: abs(pearson(values, labels)),
    "AUC": folded_auc,
    "MI": information,
    "honest median": lambda values, labels: float(np.median(values[labels == 0])),
    "fraud median": lambda values, labels: float(np.median(values[labels == 1])),
    "distinct values": lambda values, labels: float(len(np.unique(values))),
}
