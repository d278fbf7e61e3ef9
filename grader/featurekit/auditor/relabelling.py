"""One table under many sets of labels.

Every row has a low and a high label, both of which occur in the target. So a set of labels is a
flag for each row, whether the target is binary, multiclass or continuous.
"""

import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from featurekit.auditor.features import Features, Flags, Positions, Refused, moved_rows
from featurekit.auditor.report import before_and_after
from featurekit.auditor.subject import Subject
from featurekit.auditor.twins import TwinTable, identifiers, mixed
from featurekit.engine.results import Evidence

PAIRS = 24
FEWEST_HIGH = 6
TEST_ROWS = 5


def label_halves(labels: pd.Series) -> tuple[Positions, Positions]:
    """Positions of up to PAIRS low labels and as many high ones, in ascending order."""
    codes = (labels if labels.dtype.kind in "biufmM" else labels.astype(str)).factorize(True)[0]
    _, first, counts = np.unique(codes, return_index=True, return_counts=True)
    if len(first) == 2:
        # The rarer class is the one that flags and counts are about.
        first = first[::-1] if counts[0] < counts[1] else first
    if len(first) <= PAIRS:
        return first[: (len(first) + 1) // 2], first[(len(first) + 1) // 2 :]
    ranked = np.argsort(codes, kind="stable")
    split = np.clip(np.searchsorted(codes[ranked], np.median(codes), "right"), 1, None)
    split = min(split, len(codes) - counts[-1])
    low, high = (
        half[np.linspace(0, len(half) - 1, PAIRS).astype(int)]
        for half in (ranked[:split], ranked[split:])
    )
    return low, high


class Relabelling:
    def __init__(
        self, subject: Subject, source: pd.DataFrame, twins: TwinTable, rng: np.random.Generator
    ) -> None:
        self.subject, self.source, self.twins, self.rng = subject, source, twins, rng
        self.rows, self.families = len(twins.rows), twins.families
        low, high = label_halves(source[subject.target])
        pairs = rng.integers(PAIRS, size=len(source))[twins.origins]
        for number, family in enumerate(self.families):
            pairs[family] = number % PAIRS
        # The families get the labels furthest apart, since a flag may be about the extremes.
        self._low, self._high = np.resize(low, PAIRS)[pairs], np.resize(high[::-1], PAIRS)[pairs]
        self._results: dict[bytes, Features] = {}
        self._first_seen: dict[str, Any] = {}

    @cached_property
    def natural_share(self) -> float:
        labels = self.source[self.subject.target]
        return float(labels.isin(labels.iloc[self._high]).mean()) if labels.nunique() == 2 else 0.5

    def draw(self, share: float) -> Flags:
        count = np.clip(round(share * self.rows), FEWEST_HIGH, self.rows - FEWEST_HIGH)
        flags: Flags = self.rng.permutation(self.rows) < count
        return flags

    def same_pair(self, row: int) -> Flags:
        """The rows whose flip is the same change of label as this row's."""
        alike: Flags = (self._low == self._low[row]) & (self._high == self._high[row])
        return alike

    def picks(self, flags: Flags) -> Positions:
        """Each row's label, as its position in the caller's target."""
        return np.where(flags, self._high, self._low)

    def table(self, picks: Positions) -> pd.DataFrame:
        table = self.twins.rows.copy(deep=False)
        table[self.subject.target] = self.source[self.subject.target].array.take(picks)
        return table

    def build(self, picks: Positions, kept: Flags | None = None) -> Features:
        key = picks.tobytes() + (b"" if kept is None else kept.tobytes())
        if key not in self._results:
            table = self.table(picks) if kept is None else self.table(picks)[kept]
            features = self.subject.build(table, self.subject.test.head(TEST_ROWS)).train
            for name, values in features.columns.items():
                # Most columns of a wide result ignore the labels, and are kept once.
                first = self._first_seen.setdefault(name, values)
                if np.array_equal(first, values, equal_nan=True):
                    features.columns[name] = first
            self._results[key] = features
        return self._results[key]

    def __call__(self, flags: Flags) -> Features:
        return self.build(self.picks(flags))

    def attempt(self, flags: Flags) -> Features | None:
        try:
            return self(flags)
        except Refused:
            return None

    def with_twin(self, row: int, place: int) -> "Relabelling":
        """The same table, with a copy of one row in another's place."""
        hosts = np.arange(self.rows)
        sources = np.where(hosts == place, row, hosts)
        kept = [*identifiers(self.twins.rows), *{self.subject.time} & {*self.twins.rows}]
        rows = mixed(self.twins.rows, hosts, sources, kept)
        paired = copy.copy(self)
        paired.twins, paired._results = replace(self.twins, rows=rows), {}
        return paired

    @cached_property
    def in_sample_columns(self) -> set[str]:
        """Those that give a training row what it would get as a test row, and so have no folds."""
        table, rows = (
            self.table(self.picks(self.draw(self.natural_share))),
            np.arange(0, self.rows, 7),
        )
        if not len(self.subject.test):
            return set()
        try:
            built = self.subject.build(table, table.take(rows)[list(self.subject.test)])
        except Refused:
            return set()
        varied = {name for name, values in built.test.columns.items() if np.ptp(values)}
        return varied - moved_rows(built.train.take(rows), built.test).keys()

    def evidence(self, column: str, rows: Any, before: Positions, after: Positions) -> Evidence:
        subject = self.subject
        shown = [*subject.shown, *([subject.time] if subject.time in list(self.source) else [])]
        given = self.table(before)[[*shown, subject.target]]
        given = given.set_axis(self.source.index[self.twins.origins])
        changed = self.table(after)[[subject.target]]
        results = self.build(before), self.build(after)
        return before_and_after(given, rows, column, results, changed)


def flipped(flags: Flags, rows: Any) -> Flags:
    flags = flags.copy()
    flags[rows] ^= True
    return flags


def with_rows(flags: Flags, rows: Any, high: Any) -> Flags:
    flags = flags.copy()
    flags[rows] = high
    return flags
