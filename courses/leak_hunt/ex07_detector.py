"""Write a leak detector."""

from collections.abc import Callable

from hypothesis import strategies as st

from featurekit import Exercise, Tables

from .suspects import KINDS, OWN, PLAIN, SUBTLE, drawn_suspect, suspect


def tables() -> Tables:
    """Plain leaks decide whether a detector earns anything, and subtle ones the other half."""
    honest, leaking = PLAIN[:3], PLAIN[3:]
    plain = [*([honest[0], x] for x in leaking), honest, leaking]
    return Tables(
        ordinary=[suspect(steps, seed) for seed, steps in enumerate(plain)],
        edges=[suspect([honest[0], x], seed) for seed, x in enumerate(SUBTLE)],
        drawn=st.builds(drawn_suspect, st.integers(0, 2**30)),
        draws=6,
    )


def finds(kind: str) -> Callable[..., bool]:
    return lambda got, build, *_: kind in set(got) or kind not in build.leaks


def blind_to(kind: str) -> Callable[..., set[str]]:
    return lambda build, *_: build.leaks - {kind}


find_leaks = Exercise(
    "find_leaks(build, train: pd.DataFrame, test: pd.DataFrame, forbidden: str) -> set[str]",
    points=10,
    tables=tables,
    properties={
        "unknown-name": lambda got, *_: not isinstance(got, str) and set(got) <= set(KINDS),
        "false-own-label": lambda got, build, *_: OWN not in set(got) - build.leaks,
        "false-alarm": lambda got, build, *_: set(got) <= build.leaks,
        **{f"missed-{kind}": finds(kind) for kind in KINDS},
    },
    mistakes={
        "unknown-name": lambda *_: {"leak"},
        "false-own-label": lambda build, *_: build.leaks | {OWN},
        "false-alarm": lambda build, *_: build.leaks | set(KINDS[1:]),
        **{f"missed-{kind}": blind_to(kind) for kind in KINDS},
    },
    blocks=[("train",), ("test",)],
    # With fewer rows a leak may have nowhere to show.
    valid=lambda case: False,
)
