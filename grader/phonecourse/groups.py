"""Pieces from which definitions are put together: right ones and wrong ones alike."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import pandas as pd

Definition = Callable[..., Any]


NAN = math.nan
Statistic = Callable[[list[float]], float]


def known(values: Iterable[float]) -> list[float]:
    return [value for value in values if value == value]


def mean(values: list[float]) -> float:
    values = known(values)
    return math.fsum(values) / len(values) if values else NAN


def _middle(values: list[float]) -> list[float]:
    ordered = sorted(known(values))
    return ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1]


def median(values: list[float]) -> float:
    return mean(_middle(values))


def lower_median(values: list[float]) -> float:
    return min(_middle(values), default=NAN)


def upper_median(values: list[float]) -> float:
    return max(_middle(values), default=NAN)


def count_known(values: list[float]) -> float:
    return len(known(values))


def total(values: list[float]) -> float:
    return math.fsum(known(values))


def standard_deviation(values: list[float]) -> float:
    """The sample standard deviation."""
    centre, count = mean(values), count_known(values)
    squares = total([(value - centre) ** 2 for value in values])
    return math.sqrt(squares / (count - 1)) if count > 1 else NAN


OTHER_STATISTICS: tuple[Statistic, ...] = (
    lambda values: max(known(values), default=NAN),
    lambda values: min(known(values), default=NAN),
    lambda values: [*known(values), NAN][0],
    lambda values: [NAN, *known(values)][-1],
    count_known,
    standard_deviation,
)


def spoiled_by_missing(statistic: Statistic) -> Statistic:
    return lambda values: statistic(values) if count_known(values) == len(values) else NAN


def missing_as_zero(statistic: Statistic) -> Statistic:
    return lambda values: statistic([value if value == value else 0 for value in values])


def keys_of(board: pd.DataFrame, columns: Sequence[str]) -> list[tuple[Any, ...]]:
    return list(zip(*(board[name].tolist() for name in columns))) or [()] * len(board)


def by_key(keys: Iterable[Hashable], values: Iterable[float], of: Statistic) -> dict[Any, float]:
    groups = defaultdict(list)
    for key, value in zip(keys, values):
        groups[key].append(value)
    return {key: of(group) for key, group in groups.items()}


def spread(keys: Sequence[Hashable], values: Iterable[float], of: Statistic) -> list[float]:
    """Each row gets its group's statistic."""
    table = by_key(keys, values, of)
    return [table[key] for key in keys]


def per_group(columns: Sequence[str], statistic: Statistic) -> Definition:
    """A statistic of the prices, or of a second argument, over rows that agree in the columns."""

    def definition(board: pd.DataFrame, values: pd.Series | None = None) -> list[float]:
        numbers = board["price"] if values is None else values
        return spread(keys_of(board, columns), numbers.tolist(), statistic)

    return definition


def per_row(formula: Callable[..., Any], *columns: str) -> Definition:
    """A formula of each row's values; a DataFrame argument gives the named columns."""

    def definition(first: Any, *others: Any) -> list[Any]:
        leading = [first[name] for name in columns] or [first]
        values = [
            each.tolist() if isinstance(each, pd.Series) else [each] * len(first)
            for each in [*leading, *others]
        ]
        return [formula(*row) for row in zip(*values)]

    return definition


def in_other_groups(right: Sequence[str], *statistics: Statistic) -> tuple[Definition, ...]:
    keys = ["model"], ["year"], ["seller"], ["model", "year"], ["model", "seller"], ["memory_gb"]
    return tuple(per_group(x, each) for x in keys if x != list(right) for each in statistics)


def grouped_price_mistakes(columns: Sequence[str]) -> dict[str, Any]:
    return {
        "mean-for-median": per_group(columns, mean),
        "not-grouped": per_group([], median),
        "even-median": (per_group(columns, lower_median), per_group(columns, upper_median)),
        "median-of-logs": per_group(columns, lambda x: math.exp(median([*map(math.log, x)]))),
        "padded-with-zeros": lambda board: per_group(
            columns, lambda prices: median(prices + [0] * (len(board) - len(prices)))
        )(board),
        "repeats-dropped": per_group(columns, lambda prices: median(list(set(prices)))),
        "missing-spoils-group": per_group(columns, spoiled_by_missing(median)),
        "missing-as-zero": per_group(columns, missing_as_zero(median)),
        "other-statistic": tuple(per_group(columns, x) for x in (total, *OTHER_STATISTICS)),
        "prices-filled-first": tuple(
            lambda board, x=x: per_group(columns, median)(
                board, board["price"].fillna(x(board["price"].tolist()))
            )
            for x in (median, mean)
        ),
        "frauds-left-out": lambda board: per_group(columns, median)(
            board, board["price"].where(board["is_fraud"] == 0)
        ),
        "price-returned": lambda board: board["price"].tolist(),
    }
