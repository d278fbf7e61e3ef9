"""Target codes: the definition, its usual misreadings, and tables to try them on."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import strategies as st

from featurekit import Case, Satisfying
from featurekit.shapes import Floats, close

from .groups import NAN, mean
from .listings import sized

Formula = Callable[[Any, Any, float, Any], Any]
"""A seen category's code from (label sum, size, smoothing, prior)."""


def smoothed(total: Any, size: Any, smoothing: float, prior: Any) -> Any:
    return (total + smoothing * prior) / (size + smoothing)


@dataclass(frozen=True)
class Recipe:
    """How labels become codes. The defaults are the right way."""

    formula: Formula = smoothed
    unseen: float | None = None
    prior_of_groups: bool = False

    def codes(
        self,
        known: Iterable[tuple[Hashable, int]],
        wanted: Iterable[Hashable],
        smoothing: float,
        prior: float | None = None,
    ) -> list[float]:
        sizes: Counter[Hashable] = Counter()
        totals: Counter[Hashable] = Counter()
        for category, label in known:
            sizes[category] += 1
            totals[category] += label
        if self.prior_of_groups:
            prior = mean([totals[category] / size for category, size in sizes.items()])
        elif prior is None:
            prior = totals.total() / sizes.total()
        fallback = prior if self.unseen is None else self.unseen
        return [
            self.formula(totals[x], sizes[x], smoothing, prior) if x in sizes else fallback
            for x in wanted
        ]


PARTS: tuple[Formula, Formula] = (lambda total, *_: total, lambda _, size, *__: size)


def fixed_smoothing(amount: float) -> Formula:
    return lambda total, size, _, prior: smoothed(total, size, amount, prior)


MISREADINGS: dict[str, tuple[Recipe, ...]] = {
    # A plain map of the groups' means has no smoothing either.
    "unseen-left-missing": (Recipe(unseen=NAN), Recipe(fixed_smoothing(0), unseen=NAN)),
    "unseen-not-prior": (Recipe(unseen=0), Recipe(unseen=0.5), Recipe(unseen=-1)),
    "smoothing-ignored": (
        Recipe(fixed_smoothing(0)),
        Recipe(fixed_smoothing(10)),
        Recipe(fixed_smoothing(1)),
    ),
    "prior-of-groups": (Recipe(prior_of_groups=True),),
    "smoothing-formula": (
        Recipe(lambda s, n, m, prior: (s + m * prior) / n),
        Recipe(lambda s, n, m, prior: (s + m + prior) / (n + m)),
        Recipe(lambda s, n, m, prior: (1 - m) * s / n + m * prior),
        Recipe(lambda s, n, m, prior: (s + prior) / (n + m)),
        Recipe(lambda s, n, m, prior: s / (n + m)),
        Recipe(lambda s, n, m, prior: (s + m * 0.5) / (n + m)),
        Recipe(lambda s, n, m, prior: (s + m) / (n + m)),
        Recipe(lambda s, n, m, prior: (s / n + m * prior) / (1 + m)),
        Recipe(lambda s, n, m, prior: (m * s / n + n * prior) / (n + m)),
    ),
    "share-for-sum": (Recipe(lambda s, n, m, prior: (s / n + m * prior) / (n + m)),),
    "sum-for-share": (Recipe(lambda s, n, m, prior: (s * n + m * prior) / (n + m)),),
    "smoothing-brackets": (
        Recipe(lambda s, n, m, prior: s + m * prior / (n + m)),
        Recipe(lambda s, n, m, prior: (s + m * prior) / n + m),
        Recipe(lambda s, n, m, prior: s + m * prior / n + m),
    ),
    "zero-taken-for-unseen": (
        Recipe(lambda s, n, m, prior: smoothed(s, n, m, prior) or prior),
        Recipe(lambda s, n, m, prior: smoothed(s, n, m, prior) if s else prior),
    ),
}


def right_where_known(codes: Sequence[float]) -> Satisfying:
    """These codes, and anything at all in place of each NaN."""
    wanted = np.array(codes)
    return Satisfying(lambda got: (close(got, wanted) | np.isnan(wanted)).all())


def with_any_prior(codes: Callable[[float], Sequence[float]], maps: Any = 0) -> Satisfying:
    """What `codes` gives for some prior. Rows that differ in `maps` may each have their own."""
    base = np.array(codes(0.0))
    weights, maps = codes(1.0) - base, np.broadcast_to(maps, base.shape)

    def has_one_prior(got: Floats, rows: Any) -> bool:
        row = np.where(rows, weights, -1).argmax()
        prior = (got[row] - base[row]) / (weights[row] or 1)
        return bool(np.isfinite(prior) and close(got, base + weights * prior)[rows].all())

    return Satisfying(lambda got: all(has_one_prior(got, maps == x) for x in np.unique(maps)))


labels = st.integers(0, 1)
smoothings = st.sampled_from([0.0, 1.0, 2.5, 10.0, 0.5])
alphabets = st.sampled_from([("a", "b", "c", "A", "s 1"), (3, 0, 1, 10, -4)])


@st.composite
def labelled_rows(
    draw: st.DrawFn, alphabet: Sequence[Hashable], each_class: int = 1, more: int = 12
) -> list[tuple[Hashable, int]]:
    target = [0, 1] * each_class + draw(sized(labels, 0, more))
    # Lopsided, so that large groups and lone rows both occur.
    categories = st.sampled_from([alphabet[0]] * 3 + [*alphabet[:2], *alphabet])
    return [(draw(categories), label) for label in draw(st.permutations(target))]


def both_classes(name: str, at_least: int = 1) -> Callable[[Case], bool]:
    def valid(case: Case) -> bool:
        positives = int(case[name].to_numpy().sum())
        return min(positives, len(case[name]) - positives) >= at_least

    return valid
