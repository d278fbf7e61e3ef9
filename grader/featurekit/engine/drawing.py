"""Draw cases from Hypothesis strategies, the same ones for every student.

`@given` mixes in constants from whatever local modules are imported, so one seed would give
different students different tables. Its entry for fuzzers reads nothing but the bytes that it gets.
"""

import random
from functools import lru_cache

import hypothesis
from hypothesis.strategies import SearchStrategy

from featurekit.engine.cases import Case

CHOICE_BYTES = 8192
TRIES_EACH = 50


@lru_cache(maxsize=256)
def draw(strategy: SearchStrategy[Case] | None, count: int, seed: int) -> tuple[Case, ...]:
    """Up to `count` cases, of which the first is the strategy's simplest."""
    if strategy is None:
        return ()
    drawn: list[Case] = []

    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        database=None,
        deadline=None,
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def collect(case: Case) -> None:
        drawn.append(case)

    choices, run = random.Random(seed), collect.hypothesis.fuzz_one_input  # type: ignore[attr-defined]
    # A strategy that filters may reject a buffer.
    for turn in range(count * TRIES_EACH):
        if len(drawn) < count:
            run(choices.randbytes(CHOICE_BYTES) if turn else bytes(CHOICE_BYTES))
    return tuple(drawn)
