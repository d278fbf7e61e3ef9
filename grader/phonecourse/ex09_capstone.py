"""All of it, without a leak."""

from dataclasses import replace
from functools import cache

from hypothesis import strategies as st

from featurekit import Case, Exercise, Satisfying, Tables, no_leak
from featurekit.probes import Fault, Trial

from . import capstone_probes as probes
from . import capstone_tables as tables
from .features import MAX_COLUMNS, FeaturePair
from .listings import lecture


def stretch(rows: int, start: int, tested: int) -> Case:
    """Training rows from the top of the lecture's board, and test rows from further down."""
    return tables.pair(
        lecture().head(rows), lecture().iloc[start : start + tested], f".head({rows})"
    )


def capstone_tables() -> Tables:
    return Tables(
        ordinary=[
            tables.new_sellers(),
            *(case for case, _ in tables.scored_boards()),
        ],
        simple=[tables.all_seen()],
        edges=[tables.with_unseen_categories(), *tables.test_parts(), tables.five_frauds()],
        drawn=st.builds(stretch, st.integers(100, 200), st.integers(400, 1000), st.integers(2, 30)),
        draws=2,
        reindexed=[tables.with_unseen_categories()],
    )


@cache
def audited_rows() -> Case:
    train, test = (
        lecture()[lecture()["split"] == part].drop(columns="split") for part in ("train", "test")
    )
    return Case({"train": train, "test": test.drop(columns="is_fraud")})


leaks = no_leak("is_fraud", ["complaints"], case=audited_rows)


def leaks_and_use(trial: Trial) -> list[Fault]:
    """A leak spoils the score on the test rows, so it is named in place of weak features."""
    found, weak = leaks(trial), probes.is_of_use(trial)
    if weak and found and found[0].finding.kind == "leakage":
        return [*found, replace(found[0], cost=weak[0].cost)]
    return [*found, *weak]


build_features = Exercise(
    "build_features(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]",
    points=8,
    tables=capstone_tables,
    definition=lambda *_: Satisfying(
        lambda got: len(got.train) <= MAX_COLUMNS and not got.not_finite()
    ),
    shape=FeaturePair(),
    reads=["model", "seller", "year", "price"],
    blocks=[("test",), ("train",)],
    # Dropping training rows would lose their one-line recipe, and show nothing more.
    valid=lambda case: "train" in case.recipes,
    probes=[leaks_and_use, probes.is_repeatable, probes.follows_the_index],
    mistakes={
        "not-finite": lambda *_: Satisfying(lambda got: len(got.train) <= MAX_COLUMNS),
        "column-count": lambda *_: Satisfying(lambda got: True),
    },
)
