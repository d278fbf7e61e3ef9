"""Does a row's value move with what later rows hold, their labels aside?"""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from featurekit.auditor.features import Features, Flags, Positions, Refused, moved_rows
from featurekit.auditor.moments import cuts, gaps, latest_first
from featurekit.auditor.other_rows import first_served, is_no_redraw
from featurekit.auditor.report import AuditFinding, before_and_after, unchecked
from featurekit.auditor.subject import Subject
from featurekit.auditor.twins import (
    identifiers,
    is_measurement,
    mixed,
    twin_tables,
    unlike_rows,
)

MOST_CLASSES = 10
RETIMED_CUTS = 3


def _magnified(table: pd.DataFrame, later: Flags, kept: list[Any], factor: int) -> pd.DataFrame:
    """New extremes, for a maximum or a range that was taken over all rows."""
    table = table.copy()
    for name, column in table.items():
        if name not in kept and is_measurement(column):
            table[name] = column.where(~later, column * factor)
    return table


def _postponed(table: pd.DataFrame, time: Any, later: Flags) -> pd.DataFrame:
    if time not in table or table[time].dtype.kind not in "Mif":
        return table
    table, times = table.copy(), table[time]
    delay = pd.Timedelta(days=35) if times.dtype.kind == "M" else times.max() - times.min()
    table[time] = times.where(~later, times + delay)
    return table


class _FutureRows:
    def __init__(self, subject: Subject, rng: np.random.Generator) -> None:
        assert subject.clock
        self.subject, self.rng, self.clock = subject, rng, subject.clock
        self.found: dict[str, AuditFinding] = {}
        self.notes: list[AuditFinding] = []
        founders = unlike_rows(subject.train, 3, rng)
        twinned = (x.rows for x in twin_tables(subject, subject.train, founders, rng))
        self.table, self.before = first_served(self._build, [*twinned, subject.train])

    def _build(self, table: pd.DataFrame) -> Features:
        return self.subject.build(table, self.subject.test).train

    def _other_values(self, later: Flags, turn: int) -> Iterator[pd.DataFrame]:
        """Other rows' values in the later rows, then ever gentler changes for code that refuses."""
        subject, table, rng = self.subject, self.table, self.rng
        rows, kept = np.arange(len(table)), [subject.target, *identifiers(table)]
        kept += [subject.time] * (subject.time in table)
        pool = rng.choice(rows, 3) if turn % 2 else rows
        sources = np.where(later, rng.choice(pool, len(rows)), rows)
        if turn % 3 != 1:
            yield _magnified(mixed(table, rows, sources, kept), later, kept, 2 + turn % 4)
        yield mixed(table, rows, sources, kept)
        dates = [name for name, column in table.items() if column.dtype.kind == "M"]
        sources = np.where(later, rng.choice(rows, len(rows)), rows)
        yield mixed(table, rows, sources, kept + dates)
        keys = [name for name, column in table.items() if not is_measurement(column)]
        yield mixed(table, rows, sources, kept + keys)

    def _special_rows(self) -> list[Positions]:
        """The few that read other rows in a column where most do not; gaps; and extremes."""
        kept, readers = self.rng.random(len(self.table)) < 0.5, []
        with contextlib.suppress(Refused):
            _, other = first_served(self._build, self._other_values(~kept, 0))
            moved = [rows[kept[rows]] for rows in moved_rows(self.before, other).values()]
            readers = [rows for rows in moved if len(rows) < kept.sum() / 2]
        highest = [np.array([x.argmax()]) for _, x in self.table.items() if is_measurement(x)]
        return [*readers, *gaps(self.table), *highest]

    def _compare(
        self, past: pd.DataFrame, before: Features, after: Features, change: str
    ) -> Iterator[AuditFinding]:
        shown = [x for x in [*self.subject.shown, self.subject.time] if x in past]
        for name, rows in moved_rows(before, after).items():
            is_dependence = change == "later-rows" or is_no_redraw(before[name], after[name])
            if is_dependence and name not in self.found:
                rows = latest_first(rows, self.clock(past))
                evidence = before_and_after(past[shown], rows, name, (before, after))
                yield AuditFinding("future-rows", name, change, {}, evidence)

    def _accuse(self, findings: Iterable[AuditFinding]) -> None:
        self.found.update({each.column: each for each in findings})

    def _moved_under_one_prior(
        self, table: pd.DataFrame, earlier: Flags, later: Flags, classes: Positions
    ) -> set[str]:
        """What removing the later rows moves when both parts hold these labels in equal shares."""
        picks = np.full(len(table), -1)
        for rows in (np.flatnonzero(later), np.flatnonzero(~later)):
            count = len(rows) // len(classes)
            picks[rows[: count * len(classes)]] = np.tile(classes, count)
        kept = picks >= 0
        even, earlier, later = table[kept].copy(), earlier[kept], later[kept]
        even[self.subject.target] = table[self.subject.target].array.take(picks[kept])
        before, after = self._build(even), self._build(even[~later])
        return set(moved_rows(before.take(earlier), after.take(earlier[~later])))

    def _remove_later(
        self, table: pd.DataFrame, before: Features, earlier: Flags, later: Flags
    ) -> None:
        after = self._build(table[~later]).take(earlier[~later])
        found = list(self._compare(table[earlier], before.take(earlier), after, "no-later-rows"))
        if not found:
            return
        # The rows took their labels with them, and those have a law of their own.
        classes = np.flatnonzero(~table[self.subject.target].duplicated())[:MOST_CLASSES]

        def moved_by(labellings: list[Positions]) -> set[str]:
            moved = (self._moved_under_one_prior(table, earlier, later, x) for x in labellings)
            return set().union(*moved)

        try:
            _, moved = first_served(moved_by, [[classes[:1], classes[-1:]], [classes]])
        except Refused as refusal:
            self.notes.append(unchecked("future-rows", refusal))
            return
        slight = (each.column for each in found if each.column not in moved)
        self.notes += [AuditFinding("slight-from-later", name) for name in slight]
        self._accuse(each for each in found if each.column in moved)

    def change_values(self) -> None:
        times = self.clock(self.table)
        for turn, (earlier, later) in enumerate(cuts(times, self._special_rows(), self.rng)):
            _, after = first_served(self._build, self._other_values(later, turn))
            past = self.before.take(earlier), after.take(earlier)
            self._accuse(self._compare(self.table[earlier], *past, "later-rows"))

    def change_times(self) -> None:
        """On rows with no ties, since an honest sort orders tied rows by the times of the rest."""
        order = self.rng.permutation(len(self.table))
        first = np.unique(self.clock(self.table)[order], return_index=True)[1]
        table = self.table.take(np.sort(order[first]))
        before = self._build(table)
        for earlier, later in list(cuts(self.clock(table), [], self.rng))[:RETIMED_CUTS]:
            past = table[earlier], before.take(earlier)
            with contextlib.suppress(Refused):
                after = self._build(_postponed(table, self.subject.time, later))
                self._accuse(self._compare(*past, after.take(earlier), "later-rows"))
            with contextlib.suppress(Refused):
                self._remove_later(table, before, earlier, later)


def future_rows(subject: Subject, rng: np.random.Generator) -> list[AuditFinding]:
    law = _FutureRows(subject, rng)
    law.change_values()
    with contextlib.suppress(Refused):
        law.change_times()
    return [*law.found.values(), *(x for x in law.notes if x.column not in law.found)]
