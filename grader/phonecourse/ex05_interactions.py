"""Features that work only together."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, permutations, product
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Exercise, Satisfying, Tables
from featurekit.shapes import EitherPerRow, Floats, same_values

from .forms import Labels, Named, Terms
from .groups import Definition, per_row
from .listings import lecture, lecture_feature, round_prices, sized
from .price_pairs import pair_tables, pairs
from .symptoms import ignoring, only_rows, whenever_wrong


def outside(price: float, typical: float, factor: float) -> bool:
    return price < typical / factor or price > typical * factor


def clear_of_the_edges(rows: Sequence[tuple[float, float]], factor: float) -> Case:
    # The statement promises exact edges for factors 2 and 4 only.
    return pairs([(price + 1, typical) for price, typical in rows]).but(factor=factor)


def corridor_tables() -> Tables:
    typicals = (1000, 6740, 1310, 2290, 15430, 750)
    near = [(price, 1000) for price in (499.75, 500.25, 1999.75, 2000.25, 260, 400, 3000, 3900)]
    return replace(
        pair_tables(AUC=0.978),
        edges=[
            pairs(
                [*near, (500.25, 1001), (2001.5, 1000.5), (2000 + 2**-6, 1000), (500 - 2**-8, 1000)]
            ),
            pairs([(t * ratio, t) for t in typicals for ratio in (0.5, 2)]),
            pairs([(t * ratio, t) for t in typicals for ratio in (0.25, 4)]).but(factor=4.0),
            pairs([*near, (240, 1000), (4100, 1000)]).but(factor=4.0),
            pairs([(660, 1000), (670, 1000), (1490, 1000), (1510, 1000)]).but(factor=1.5),
        ],
        drawn=st.builds(
            clear_of_the_edges,
            sized(st.tuples(round_prices, round_prices), 1, 12),
            st.sampled_from([2.0, 1.25, 2.5, 4.0, 10.0]),
        ),
    )


def blurred_edges(price: pd.Series, typical: pd.Series, factor: float) -> EitherPerRow:
    return EitherPerRow(*(per_row(outside)(price, typical, factor * x) for x in (1, 1 - 1e-9)))


def ever_further_out() -> Case:
    return pairs([(1000 * 1.1 ** (step * side), 1000) for step in range(60) for side in (1, -1)])


def is_some_corridor(case: Case, got: Floats, _: Floats) -> bool:
    ratios = (case["price"] / case["typical"]).to_numpy()
    inside = ratios[got == 0]
    between = (ratios > inside.min(initial=np.inf)) & (ratios < inside.max(initial=0))
    return {*got} <= {0, 1} and not got[between].any()


outside_corridor = Exercise(
    "outside_corridor(price: pd.Series, typical: pd.Series, factor: float = 2.0) -> pd.Series",
    points=2,
    tables=corridor_tables,
    definition=per_row(outside),
    symptoms={
        "factor-unused": ignoring(ever_further_out, factor=4.0),
        "lower-edge-wrong": only_rows(lambda case: case["price"] < case["typical"]),
        "upper-edge-wrong": only_rows(lambda case: case["price"] > case["typical"]),
        "edges-wrong": whenever_wrong(is_some_corridor),
    },
    mistakes={
        "edge-included": blurred_edges,
        "one-side-only": (
            per_row(lambda price, typical, factor: price < typical / factor),
            per_row(lambda price, typical, factor: price > typical * factor),
        ),
        "never-outside": per_row(lambda *_: False),
        "factor-ignored": (
            per_row(lambda price, typical, _: outside(price, typical, 2)),
            per_row(lambda price, typical, factor: price < typical / 2 or price > typical * factor),
            per_row(lambda price, typical, factor: price < typical / factor or price > typical * 2),
        ),
        "missing-is-outside": per_row(lambda p, t, factor: not t / factor <= p <= t * factor),
        "missing-as-zero": per_row(
            lambda p, t, factor: outside(np.nan_to_num(p), np.nan_to_num(t), factor)
        ),
        "always-outside": per_row(lambda *_: True),
        "edges-by-difference": (
            per_row(lambda price, typical, factor: abs(price - typical) > factor),
            per_row(lambda price, typical, factor: abs(price - typical) > factor * typical),
            per_row(lambda price, typical, factor: abs(price - typical) > typical / factor),
            per_row(lambda price, typical, factor: abs(price - typical) > typical * (factor - 1)),
            per_row(lambda p, typical, factor: abs(p - typical) > typical - typical / factor),
        ),
        "log-against-factor": per_row(lambda p, t, factor: abs(math.log(p / t)) > factor),
    },
)


def crossed(rows: Sequence[tuple[Any, Any]]) -> Case:
    return Case.of(first=[first for first, _ in rows], second=[second for _, second in rows])


def cross_tables() -> Tables:
    words, numbers = st.sampled_from(["a", "b", "ab", "a b", "1", "A"]), st.integers(0, 12)
    rows = [sized(st.tuples(*kinds), 1, 14) for kinds in product([words, numbers], repeat=2)]
    glue = ["", " ", "x", " x ", "X", "0", " and ", "  "]
    return Tables(
        ordinary=[
            crossed(
                [
                    ("Beta", "new"),
                    ("Alfa", "new"),
                    ("Beta", "old"),
                    ("Beta", "new"),
                    ("Alfa", "needs_restart"),
                ]
            ),
            Case.of(first=lecture_feature("model"), second=lecture_feature("year")),
        ],
        edges=[
            crossed([row for x in glue for row in [(f"a{x}b", "c"), ("a", f"b{x}c")]]),
            crossed([("a", "b"), ("b", "a"), ("A", "b"), ("a ", "b"), ("a", "B"), ("a", "b")]),
            crossed([("7", "1"), ("07", "1"), ("7", "01"), ("70", "1")]),
            crossed([(1, 11), (11, 1), (2, 6), (3, 4), (1, 11), (1, 1), (1, 10), (-1, 1), (1, -1)]),
            crossed([*product(range(-2, 3), range(-2, 3)), *product((3, 4), range(260))]),
            # Any weighted sum of the two codes gives some row of one arm the label of the other.
            crossed([*product(range(260), [0]), *product([0], range(260))]),
            crossed([(1, 0), *((0, 10**power) for power in range(1, 7)), (0, 0)]),
        ],
        drawn=st.one_of(rows).map(crossed),
        draws=6,
    )


def merged(first: pd.Series, second: pd.Series) -> Satisfying:
    """Any labels that give one pair one label, though they may not keep pairs apart."""
    rows = list(zip(first, second))
    return Satisfying(lambda got: None not in got and len(set(zip(rows, got))) == len(set(rows)))


def split_up(first: pd.Series, second: pd.Series) -> Satisfying:
    """Labels that are right, or else give some pair more than one, if a pair comes twice."""
    rows = list(zip(first, second))
    return Satisfying(
        lambda got: (
            None not in got
            and (
                len(set(zip(rows, got))) > len(set(rows))
                or len(set(rows)) in (len(set(got)), len(rows))
            )
        )
    )


cross_categories = Exercise(
    "cross_categories(first: pd.Series, second: pd.Series) -> pd.Series",
    points=2,
    tables=cross_tables,
    definition=per_row(lambda *pair: pair),
    shape=Labels(),
    mistakes={
        "no-separator": per_row(lambda first, second: f"{first}{second}"),
        "separator-in-values": tuple(
            per_row(lambda first, second, glue=glue: f"{first}{glue}{second}")
            for glue in (" ", "x", " x ", "X", " and ")
        ),
        "one-column-only": (per_row(lambda first, _: first), per_row(lambda _, second: second)),
        "order-lost": per_row(lambda *pair: frozenset(map(str, pair))),
        "one-label": per_row(lambda *_: 0),
        "pairs-merged": merged,
        "label-per-row": lambda first, _: list(range(len(first))),
        "pair-split": split_up,
    },
)


def terms(*choices: Callable[[list[str]], Iterable[tuple[str, ...]]]) -> Definition:
    def definition(frame: pd.DataFrame) -> Named:
        values = {name: frame[name].to_numpy(float) for name in frame}
        ones = np.ones(len(frame))
        return [
            ("*".join(factors) or "1", math.prod((values[name] for name in factors), start=ones))
            for choice in choices
            for factors in choice(list(frame))
        ]

    return definition


def degree(power: int) -> Callable[[list[str]], Iterable[tuple[str, ...]]]:
    return lambda names: combinations_with_replacement(names, power)


def holding(some: Definition) -> Definition:
    """The right number of columns, with these terms among them."""

    def definition(frame: pd.DataFrame) -> Satisfying:
        wanted, count = some(frame), len(terms(degree(2))(frame))
        return Satisfying(lambda got: len(got) == count and not Terms().unmatched(got, wanted)[1])

    return definition


def frame_of(*columns: Sequence[float]) -> Case:
    return Case({"frame": pd.DataFrame(dict(zip("abcdefghij", columns)))})


@st.composite
def frames(draw: st.DrawFn) -> Case:
    rows, values = draw(st.integers(1, 4)), st.integers(-40, 40).map(lambda x: x / 2)
    return frame_of(*draw(sized(sized(values, rows, rows), 1, 5)))


def term_tables() -> Tables:
    ordinary = [frame_of([2, 3, 5], [7, 11, 13]), frame_of([2, 3], [5, 7], [11, 13], [17, 19])]
    return Tables(
        ordinary=[
            *ordinary,
            Case({"frame": lecture()[["year", "memory_gb", "price", "account_age_days"]]}),
        ],
        simple=ordinary,
        edges=[
            frame_of([1.5, -2.25]),
            Case(
                {"frame": pd.DataFrame({"a": [2, 3], "ab": [5, 7], "bc": [11, 13], "c": [17, 19]})}
            ),
            # Twin columns, a constant one, and two whose product is 0 in every row.
            frame_of([0, 1, 1], [0, 1, 1], [4, 4, 4], [3, 0, 0]),
            frame_of(*([n + 2, n * n - 7.5] for n in range(10))),
        ],
        drawn=frames(),
        draws=4,
    )


def holds_only_terms(_: Case, got: Named, right: Named) -> bool:
    filled = [column for column in got if column[1].any()]
    return bool(filled) and not any(Terms().unmatched([column], right)[0] for column in filled)


def holds_the_same_values(_: Case, got: Named, right: Named) -> bool:
    mine, theirs = (np.concatenate([values for _, values in x]) for x in (got, right))
    return same_values(mine, theirs)


polynomial_features = Exercise(
    "polynomial_features(frame: pd.DataFrame) -> pd.DataFrame",
    points=4,
    tables=term_tables,
    definition=terms(degree(2)),
    shape=Terms(),
    symptoms={
        "pairs-wrong": whenever_wrong(holds_only_terms),
        "cells-mixed": whenever_wrong(holds_the_same_values),
    },
    mistakes={
        "originals-kept": (terms(degree(1), degree(2)), terms(degree(0), degree(1), degree(2))),
        "bias-kept": terms(degree(0), degree(2)),
        "no-squares": (
            terms(lambda names: combinations(names, 2)),
            terms(degree(1), lambda names: combinations(names, 2)),
            terms(degree(0), degree(1), lambda names: combinations(names, 2)),
        ),
        "no-products": (
            terms(lambda names: zip(names, names)),
            terms(degree(1), lambda names: zip(names, names)),
        ),
        "pairs-twice": (
            terms(lambda names: product(names, names)),
            terms(lambda names: permutations(names, 2)),
        ),
        "sums-not-products": lambda frame: [
            (f"{a}+{b}", (frame[a] + frame[b]).to_numpy(float)) for a, b in degree(2)(list(frame))
        ],
        "third-degree": (
            terms(degree(3)),
            terms(degree(1), degree(2), degree(3)),
            terms(*map(degree, range(4))),
        ),
        "extra-columns": lambda frame: Satisfying(
            lambda got: not Terms().unmatched(got, terms(degree(2))(frame))[1]
        ),
        "terms-missing": lambda frame: Satisfying(
            lambda got: not Terms().unmatched(got, terms(degree(2))(frame))[0]
        ),
        "squares-wrong": holding(terms(lambda names: combinations(names, 2))),
        "products-wrong": holding(terms(lambda names: zip(names, names))),
    },
)
