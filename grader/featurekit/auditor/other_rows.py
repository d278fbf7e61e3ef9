"""The exact laws: change what may not matter, and see which columns move."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from featurekit.auditor.features import Features, Floats, Refused, moved_rows, movement
from featurekit.auditor.report import AuditFinding, before_and_after
from featurekit.auditor.subject import Built, Subject
from featurekit.auditor.twins import (
    identifiers,
    is_identifier,
    is_measurement,
    mixed,
    unlike_rows,
    with_distinct,
)

Given = TypeVar("Given")
Got = TypeVar("Got")
TEST_ROWS = 60
STRANGE_COLUMNS = 40
PARTS = 3
TRIED_ALONE = 2


def first_served(call: Callable[[Given], Got], options: Iterable[Given]) -> tuple[Given, Got]:
    """Raises the first refusal if the pipeline takes none of them."""
    refusals = []
    for option in options:
        try:
            return option, call(option)
        except Refused as refusal:
            refusals.append(refusal)
    raise refusals[0]


def is_no_redraw(before: Floats, after: Floats) -> bool:
    """With fewer rows, seeded noise and folds fall differently, which moves most rows at random.

    A count of rows moves them by one amount or one factor, and a clipping level moves few.
    """
    moved = np.flatnonzero(movement(before, after))
    if len(moved) < len(before) / 10 and len(np.unique(before)) > len(before) / 10:
        return True
    with np.errstate(all="ignore"):
        changes = (after - before)[moved], (after / before)[moved]
        return len(moved) > 2 and any(np.ptp(x) < 1e-6 * abs(x).max() for x in changes)


def _beyond(column: pd.Series) -> Any:
    """A value that the column does not hold, or None if its type has none to offer."""
    known = column.dropna()
    if not len(known) or column.dtype.kind == "b" or isinstance(column.dtype, pd.CategoricalDtype):
        return None
    if column.dtype.kind in "Mm":
        return known.max() + pd.Timedelta(days=400)
    if column.dtype.kind in "iuf":
        value = 2 * abs(known.astype(float)).max() + 1
        if column.dtype.kind == "f":
            return float(np.float32(value))
        return int(value) if value < 2.0 ** (8 * column.dtype.itemsize - 1) else None
    return f"{known.iloc[0]}?" if isinstance(known.iloc[0], str) else None


def _below(column: pd.Series) -> Any:
    """A new minimum, of the same sign as the old one: logarithms must go on working."""
    if column.dtype.kind not in "iufM" or column.isna().all():
        return None
    least = column.min()
    if column.dtype.kind == "M":
        return least - pd.Timedelta(days=400)
    if column.dtype.kind == "f":
        return (least / 2 if least > 0 else 2 * least) or None
    return None if least in (0, 1) else least - 1


def _replaced(column: pd.Series, rows: Any, value: Any) -> pd.Series:
    column = column.copy()
    column.iloc[rows] = value
    return column


def _other_values(column: pd.Series, rng: np.random.Generator) -> list[Iterator[pd.Series]]:
    """Two changes, each with gentler stand-ins: every row's value, then the column's range."""
    codes = column.astype(str).where(column.notna()).factorize(use_na_sentinel=False)[0]
    first = np.unique(codes, return_index=True)[1]
    gaps = column.isna().to_numpy()

    def take(rows: Any) -> pd.Series:
        return column.take(rows).set_axis(column.index)

    def rearranged() -> Iterator[pd.Series]:
        other = first[(codes + rng.integers(1, max(2, len(first)), len(codes))) % len(first)]
        if gaps.any():
            other[~gaps & (rng.random(len(gaps)) < 0.2)] = gaps.argmax()
        yield take(other)
        yield take(rng.permutation(len(column)))

    def stretched() -> Iterator[pd.Series]:
        some = np.flatnonzero(rng.random(len(column)) < 0.6)
        if column.dtype.kind == "b":
            yield ~column
        elif (beyond := _beyond(column)) is not None:
            yield _replaced(column, some, beyond)
        yield _replaced(column, some, column.iloc[first[np.bincount(codes).argmin()]])
        yield take(np.arange(len(column))[::-1])

    return [rearranged(), stretched()]


def _naming(columns: Iterable[pd.Series]) -> dict[str, str]:
    return {"forbidden": " / ".join(f"`{column.name}`" for column in columns)}


def after_the_fact(subject: Subject, base: Built, rng: np.random.Generator) -> list[AuditFinding]:
    train, test, count = subject.train, subject.test, len(subject.train)
    both = pd.concat([x[list(subject.forbidden)] for x in (train, test) if len(x)])

    def tables(columns: Iterable[pd.Series]) -> tuple[pd.DataFrame, pd.DataFrame]:
        changed = train.copy(), test.copy()
        for column in columns:
            changed[0][column.name] = column.array[:count]
            changed[1][column.name] = column.array[count:]
        return changed

    def moved_by(columns: Iterable[pd.Series]) -> Iterator[tuple[str, Any]]:
        columns = list(columns)
        changed = tables(columns)
        names = [column.name for column in columns]
        parts = zip(("train", "test"), (train, test), changed, base, subject.build(*changed))
        # The training rows come last, and so are the ones shown.
        for part, given, other, before, after in reversed(list(parts)):
            for name, rows in moved_rows(before, after, must_exist=True).items():
                shown, title = given[[*subject.shown, *names]], part if len(test) else ""
                evidence = before_and_after(shown, rows, name, (before, after), other[names], title)
                params = _naming(columns)
                yield name, AuditFinding("after-the-fact", name, "forbidden", params, evidence)

    found: dict[str, AuditFinding] = {}
    for options in zip(*(_other_values(column, rng) for _, column in both.items())):
        columns, together = first_served(lambda each: dict(moved_by(each)), zip(*options))
        # So that the proof names the column at fault, a few are tried alone.
        for _ in range(TRIED_ALONE if not found else 0):
            if len(columns) < 2 or together.keys() <= found.keys():
                break
            with contextlib.suppress(Refused):
                found = dict(moved_by(columns[:1])) | found
                columns = columns[1:]
        for name in [name for name in together if name not in found]:
            found[name] = replace(together[name], params=_naming(columns))
    return list(found.values())


def _with_new_ids(subject: Subject, test: pd.DataFrame) -> pd.DataFrame:
    both = pd.concat([subject.train[list(test)], test])
    return with_distinct(both, identifiers(subject.train[list(test)])).iloc[len(subject.train) :]


def _with_unseen_values(subject: Subject, kinds: str, rng: np.random.Generator) -> pd.DataFrame:
    """Test rows, and pairs of them that share a gap or a value that training never saw."""
    train, test = subject.train, subject.test
    names = [name for name in test if name not in subject.forbidden][:STRANGE_COLUMNS]
    oddities = [(name, None) for name in names if train[name].isna().any()]
    for name in names:
        is_text = train[name].dtype.kind not in "iufmM"
        if ("text" if is_text else "numbers") in kinds:
            values = _beyond(train[name]), _below(train[name])
            oddities += [(name, value) for value in values if value is not None]
    count = min(TEST_ROWS, len(test))
    natural = np.sort(rng.choice(len(test), count, replace=False))
    spare = rng.permutation(np.setdiff1d(np.arange(len(test)), natural))
    hosts = np.r_[spare, rng.choice(len(test), 2 * len(oddities) + 2)][: 2 * len(oddities) + 2]
    # The last two are one row twice.
    hosts[-1] = hosts[-2]
    # A pair shares its keys, so that it falls in one group, and not what is averaged over it.
    own = [x for x in test if is_measurement(train[x]) or is_identifier(train[x])]
    own += [x for x in test if train[x].dtype.kind == "M"]
    table = mixed(test, np.r_[natural, hosts], np.r_[natural, hosts[::2].repeat(2)], own)
    for number, (name, value) in enumerate(oddities):
        table[name] = _replaced(table[name], [count + 2 * number, count + 2 * number + 1], value)
    return _with_new_ids(subject, table)


def _test_tables(subject: Subject, rng: np.random.Generator) -> Iterator[pd.DataFrame]:
    for kinds in ("text and numbers", "text", "numbers", ""):
        yield _with_unseen_values(subject, kinds, rng)
    yield subject.test.head(TEST_ROWS)


def _other_company(
    subject: Subject, test: pd.DataFrame, part: int, filler: int, rng: np.random.Generator
) -> Iterator[pd.DataFrame]:
    """Every third row stays in its place, since seeded noise goes by position."""
    known = subject.train[list(test)]
    pool, rows = pd.concat([test, known]), np.arange(len(test))
    stays = rows % PARTS == part
    alike = np.full(len(test), len(test) + filler)
    various = len(test) + np.resize(rng.permutation(len(known)), len(test))
    dates = [name for name, column in known.items() if column.dtype.kind == "M"]
    ids = [name for name in identifiers(known) if name not in dates]
    for others, kept in [(alike, ids), (various, ids), (various, ids + dates)]:
        table = mixed(pool, rows, np.where(stays, rows, others), kept)
        yield _with_new_ids(subject, table)


def _comes_back_reordered(subject: Subject, test: pd.DataFrame, before: Features) -> bool:
    try:
        after = subject.build(subject.train, test.iloc[::-1]).test.take(slice(None, None, -1))
    except Refused:
        return False
    rows = [
        sorted(map(repr, np.column_stack([x[name] for name in before.columns]).round(6).tolist()))
        for x in (before, after)
    ]
    distinct = len(set(rows[0])) > len(test) / 3
    return distinct and rows[0] == rows[1] and bool(moved_rows(before, after))


def held_out_laws(subject: Subject, rng: np.random.Generator) -> list[AuditFinding]:
    """`test-shapes-train` and `held-out-rows-mix`, from the same calls."""

    def build(test: pd.DataFrame) -> Built:
        return subject.build(subject.train, test)

    test, base = first_served(build, _test_tables(subject, rng))
    found: dict[tuple[str, str], AuditFinding] = {}

    def compare(other: Built, kept: Any, change: str, resized: bool = False) -> None:
        stayed = base.test.take(kept), other.test.take(kept)
        for leak, part, given, (before, after) in [
            ("test-shapes-train", "train", subject.train, (base.train, other.train)),
            ("held-out-rows-mix", "test", test.iloc[kept], stayed),
        ]:
            for name, rows in moved_rows(before, after, must_exist=True).items():
                if not resized or is_no_redraw(before[name], after[name]):
                    shown = given[list(subject.shown)]
                    evidence = before_and_after(shown, rows, name, (before, after), title=part)
                    found.setdefault((leak, name), AuditFinding(leak, name, change, {}, evidence))

    for part, filler in enumerate(unlike_rows(subject.train[list(test)], PARTS, rng)):
        _, other = first_served(build, _other_company(subject, test, part, filler, rng))
        compare(other, np.arange(part, len(test), PARTS), "other-test-rows")
    with contextlib.suppress(Refused):
        half = min(len(test) // 2, len(subject.test))
        compare(build(test.head(half)), np.arange(half), "fewer-test-rows", resized=True)
    mixing = [key for key in found if key[0] == "held-out-rows-mix"]
    if mixing and _comes_back_reordered(subject, test, base.test):
        raise Reordered
    return list(found.values())


class Reordered(Exception):
    """The rows come back in an order of the pipeline's own, with nothing to match them by."""
