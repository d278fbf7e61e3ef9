"""Cases for exercises that take each row's price and its typical price."""

from collections.abc import Sequence
from functools import cache

from hypothesis import strategies as st

from featurekit import Case, Tables

from .groups import NAN
from .listings import fraud, lecture_feature, prices, prices_or_missing, sized
from .metrics import figures


def pairs(rows: Sequence[tuple[float, float]]) -> Case:
    return Case.of(price=[price for price, _ in rows], typical=[typical for _, typical in rows])


DRAWN = sized(st.tuples(prices, prices), 1, 12).map(pairs)
DRAWN_MISSING = sized(st.tuples(prices_or_missing, prices_or_missing), 1, 8).map(pairs)


@cache
def on_board() -> Case:
    return Case.of(price=lecture_feature("price"), typical=lecture_feature("typical"))


def pair_tables(**expected: float) -> Tables:
    return Tables(
        ordinary=[pairs([(1310, 6740), (9000, 2500), (5000, 5000), (1200, 1500)]), on_board()],
        edges=[
            pairs([(0.25, 450000), (450000, 0.25), (100.25, 100), (1, 1), (1 + 2**-14, 1)]),
            # Whole prices, and the median of an even number of them.
            pairs([(300, 302.5), (305, 302.5)]),
            pairs([(299.5, 300), (1000.25, 302)]),
        ],
        drawn=DRAWN,
        draws=6,
        missing=[pairs([(1000, 4000), (NAN, 2000), (9000, NAN), (NAN, NAN), (3000, 2500)])],
        drawn_missing=DRAWN_MISSING,
        figures=figures(on_board(), fraud(), None, **expected),
    )
