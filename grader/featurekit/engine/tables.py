"""The inputs on which an exercise is marked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from featurekit.engine.cases import Case
from featurekit.engine.drawing import draw

SMALL_ROWS, LARGE_ROWS = 8, 400


@dataclass(frozen=True, eq=False)
class Figure:
    """What a metric should read on the student's result for one case."""

    case: Case
    metric: str
    expected: float
    measure: Callable[[Any], float]
    subject: str = ""
    tolerance: float = 0.003


@dataclass(frozen=True, eq=False)
class Tables:
    ordinary: Sequence[Case]
    """Small tables first, then a large one. No constant may pass them all."""
    simple: Sequence[Case] = ()
    """Tables that a near miss gets right and a constant does not; worth a quarter."""
    edges: Sequence[Case] = ()
    drawn: SearchStrategy[Case] | None = None
    draws: int = 8
    missing: Sequence[Case] = ()
    drawn_missing: SearchStrategy[Case] | None = None
    reindexed: Sequence[Case] | None = None
    """The cases to repeat under odd indexes; by default the first ordinary and missing ones."""
    figures: Sequence[Figure] = ()


def tables_from(strategy: SearchStrategy[Any], parameters: Sequence[str]) -> Tables:
    """It draws the arguments: as a dict by name, as a tuple, or the only one by itself."""

    def as_case(drawn: Any) -> Case:
        if isinstance(drawn, Case):
            return drawn
        if isinstance(drawn, dict) and drawn and drawn.keys() <= set(parameters):
            return Case(drawn)
        several = isinstance(drawn, tuple) and 1 < len(drawn) <= len(parameters)
        return Case(dict(zip(parameters, drawn if several else [drawn])))

    cases = strategy.map(as_case)
    if len(fixed := draw(cases, 13, seed=0)) < 2:
        raise ValueError("the strategy gave no arguments: filter it less")
    return Tables(ordinary=fixed[1:], edges=fixed[:1], drawn=cases)


@dataclass(frozen=True, eq=False)
class Samples:
    table: pd.DataFrame
    target: str | None
    fewest_rows: int
    arguments: Mapping[str, Any]

    def tables(self, kinds: Mapping[str, str], required: Sequence[str]) -> Tables:
        """`kinds` gives each parameter's annotation."""
        columns = {x: self.arguments.get(x, x) for x in kinds if "Series" in kinds[x]}
        frames = [name for name in kinds if "DataFrame" in kinds[name]]
        plain = {x: value for x, value in self.arguments.items() if x not in columns}
        unknown = [
            x for x in required if x not in [*frames, *plain] and columns.get(x) not in self.table
        ]
        if unknown or not plain.keys() <= kinds.keys():
            name = (unknown or sorted(plain.keys() - kinds.keys()))[0]
            raise ValueError(
                f"samples_of cannot match `{name}` with the signature. Annotate a table as"
                f" pd.DataFrame; else give {name}= a column's name, a value or a strategy"
            )
        options = st.fixed_dictionaries(
            {x: y if isinstance(y, SearchStrategy) else st.just(y) for x, y in plain.items()}
        )
        used = self.table if frames else self.table[list(dict.fromkeys(columns.values()))]
        has_gap = used.isna().any(axis=1).to_numpy()
        complete = np.flatnonzero(~has_gap) if (~has_gap).sum() >= 20 else np.arange(len(used))

        def sample(pool: Any, rows: int, seed: int, given: Mapping[str, Any]) -> Case:
            order = np.random.RandomState(seed).permutation(pool)
            first, *later = np.array_split(
                order, [min(rows, len(order) * 3 // 4)] * (len(frames) > 1) or 1
            )
            parts = [first[:rows], *(x[: max(2, rows // 3)] for x in later)]
            tables = [self.table.take(np.sort(x)).reset_index(drop=True) for x in parts]
            tables[1:] = [x.drop(columns=self.target or []) for x in tables[1:]]
            by_column = {name: tables[0][column] for name, column in columns.items()}
            return Case({**dict(zip(frames, tables)), **by_column, **given})

        small = max(self.fewest_rows, SMALL_ROWS)
        values = [x.arguments for x in draw(options.map(Case), 6, seed=0)]
        values = (values[1:] or values) * 5
        sizes = [small, 5 * small, max(LARGE_ROWS, small)]
        gaps = np.r_[np.flatnonzero(has_gap)[: small // 3 + 1], complete[:small]]
        drawn = st.builds(
            sample,
            st.just(complete),
            st.integers(self.fewest_rows, 3 * small),
            st.integers(0, 2**31),
            options,
        )
        return Tables(
            ordinary=[sample(complete, rows, n, values[n]) for n, rows in enumerate(sizes)],
            edges=[sample(complete, self.fewest_rows, 3, values[3])],
            drawn=drawn,
            missing=[sample(np.unique(gaps), len(gaps), 4, values[4])] if has_gap.any() else [],
        )


def samples_of(
    table: pd.DataFrame, *, target: str | None = None, fewest_rows: int = 1, **arguments: Any
) -> Samples:
    """Rows of one table, few and many, for each parameter that is a DataFrame or a Series.

    A Series gets the column of its name, or the one that `arguments` names for it. Any other
    parameter gets a value or a strategy there. A second DataFrame gets other rows, less `target`.
    """
    return Samples(table, target, fewest_rows, arguments)
