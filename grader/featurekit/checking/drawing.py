"""Draw cases from Hypothesis strategies, the same ones for every student.

Hypothesis's own source of choices mixes in constants from whatever local modules are imported,
so one seed gives different students different tables. Ours depends on the seed alone.
"""

import random
from functools import lru_cache
from typing import Any, NoReturn

import hypothesis
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider
from hypothesis.strategies import SearchStrategy

from featurekit.checking.cases import Case

_choices = random.Random()


class _SeededChoices(PrimitiveProvider):
    """Uses only `Random.random`, the one stream that Python promises to keep."""

    def draw_boolean(self, p: float = 0.5) -> bool:
        return _choices.random() < p

    def draw_integer(
        self, min_value: int | None = None, max_value: int | None = None, **_: Any
    ) -> int:
        if min_value is None or max_value is None:
            self._unsupported()
        return min_value + int(_choices.random() * (max_value - min_value + 1))

    def _unsupported(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("build cases from bounded integers and sampled_from: students read them")

    draw_float = draw_string = draw_bytes = _unsupported


AVAILABLE_PROVIDERS["featurekit"] = f"{__name__}.{_SeededChoices.__name__}"


@lru_cache(maxsize=256)
def draw(strategy: SearchStrategy[Case] | None, count: int, seed: int) -> tuple[Case, ...]:
    """`count` cases, of which the first is the strategy's simplest."""
    if strategy is None:
        return ()
    drawn: list[Case] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        backend="featurekit",
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def collect(case: Case) -> None:
        drawn.append(case)

    _choices.seed(seed)
    collect()
    return tuple(drawn)
