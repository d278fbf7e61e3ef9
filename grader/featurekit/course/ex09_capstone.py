"""All of it, without a leak."""

from functools import cache

from hypothesis import strategies as st

from featurekit.checking.cases import Case
from featurekit.checking.exercise import Exercise, Tables
from featurekit.checking.shapes import Such
from featurekit.course import capstone_probes as probes
from featurekit.course import capstone_tables as tables
from featurekit.course.capstone_labels import carries_its_own_label
from featurekit.course.features import MAX_COLUMNS, FeaturePair
from featurekit.course.listings import lecture

FILE = "ex09_capstone"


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
        edges=[tables.with_strangers(), *tables.test_parts(), tables.five_frauds()],
        drawn=st.builds(stretch, st.integers(100, 200), st.integers(400, 1000), st.integers(2, 30)),
        draws=2,
        reindexed=[tables.with_strangers()],
    )


build_features = Exercise(
    FILE,
    "build_features(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]",
    points=8,
    tables=cache(capstone_tables),
    definition=lambda *_: Such(lambda got: len(got.train) <= MAX_COLUMNS and not got.not_finite()),
    shape=FeaturePair(),
    reads=["model", "year", "price", "seller"],
    blocks=[("test",), ("train",)],
    # Dropping training rows would lose their one-line recipe, and show nothing more.
    valid=lambda case: "train" in case.recipes,
    probes=[
        carries_its_own_label,
        probes.depends_on_the_wrong_things,
        probes.follows_the_index,
        probes.is_of_use,
    ],
    mistakes={
        "not-finite": lambda *_: Such(lambda got: len(got.train) <= MAX_COLUMNS),
        "column-count": lambda *_: Such(lambda got: True),
    },
)
