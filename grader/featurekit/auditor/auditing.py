"""`featurekit.audit_pipeline` and `featurekit.assert_no_leaks`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from featurekit.auditor import sampling
from featurekit.auditor.features import Flags, Refused
from featurekit.auditor.harm import measure_harm
from featurekit.auditor.laws import examine
from featurekit.auditor.other_rows import first_served
from featurekit.auditor.pipelines import BadCall, Pipeline
from featurekit.auditor.report import LEAKS, AuditFinding, Harm, Report, unchecked
from featurekit.auditor.subject import Built, Subject
from featurekit.auditor.twins import is_row_number


def _check_names(table: pd.DataFrame, target: Any, forbidden: list[Any], time: Any) -> None:
    if not isinstance(table, pd.DataFrame):
        raise BadCall(f"the table must be a pandas DataFrame, not a {type(table).__name__}")
    if len(repeated := table.columns[table.columns.duplicated()]):
        raise BadCall(f"the table has several columns called {repeated[0]!r}")
    sampling.require_column(table, target, "the target")
    for name in forbidden:
        sampling.require_column(table, name, "forbidden")
    if time is not None and time not in table.index.names:
        sampling.require_column(table, time, "the time")
    if target in [*forbidden, time]:
        raise BadCall(f"{target!r} is the target, so it cannot also be forbidden or the time")
    if len(table.columns) < 2:
        raise BadCall(f"the table has no column but {target!r}")


def _first_call(call: Pipeline, subject: Subject) -> tuple[Subject, Built]:
    """Finds an index and test rows that the code takes."""
    index, test = subject.train.index, subject.test
    styles = (
        ["running", "from zero", "own"] if is_row_number(index) else ["own", "running", "from zero"]
    )
    options = [subject]
    if len(test) and subject.labelled is not None:
        # An encoder may refuse any category that it has not seen.
        seen = subject.labelled.drop(columns=subject.target).sample(len(test), random_state=0)
        options.append(replace(subject, train=subject.labelled, test=seen))

    def attempt(option: tuple[Subject, str]) -> Built:
        call.index = option[1]
        return call(option[0].train, option[0].test)

    (served, _), base = first_served(attempt, [(x, style) for style in styles for x in options])
    return served, base


def _harm(
    subject: Subject, rows: pd.DataFrame, held: Flags, base: Built, leaks: list[AuditFinding]
) -> Harm | None:
    """Held-out rows come as they would in use: without their labels or forbidden columns."""
    target, unknown, blind = subject.target, np.arange(len(rows)), rows.copy()
    unknown[held] = np.random.default_rng(0).choice(np.flatnonzero(~held), held.sum())
    for name in [target, *subject.forbidden]:
        blind[name] = rows[name].array.take(unknown)
    train, test = base
    if not len(subject.test):
        train, test = train.take(~held), subject.build(blind, subject.test).train.take(held)
    elif len(subject.train) == len(rows):
        return None
    elif any(each.id == "after-the-fact" for each in leaks):
        test = subject.build(subject.train, blind[held].drop(columns=target)).test
    leaking = [each.column for each in leaks]
    return measure_harm(train, rows[target][~held], test, rows[target][held], leaking)


def audit_pipeline(
    pipeline: Any,
    table: pd.DataFrame,
    target: Any,
    forbidden: Iterable[Any] | None = (),
    time: Any = None,
    *,
    seed: int = 0,
    progress: Callable[[str, int], None] | None = None,
) -> Report:
    """Look for leaks in `build(train, test)`, `features(table)` or a scikit-learn transformer.

    `table` holds the `target` column and is never changed. `forbidden` names columns that are not
    known when a prediction is made, and `time` the column that orders the rows. `progress` hears
    the law being checked and the number of calls so far. A wrong call raises ValueError.
    """
    names = [forbidden] if isinstance(forbidden, str) else [] if forbidden is None else forbidden
    names = list(dict.fromkeys(names))
    _check_names(table, target, names, time)
    law = ["first-call"]
    call: Pipeline = Pipeline(pipeline, target, lambda: progress and progress(law[-1], call.calls))
    rng = np.random.default_rng(seed)
    rows = sampling.probed_rows(table, target, rng)
    if len(rows) < sampling.FEWEST_ROWS or rows[target].nunique() < 2:
        return Report([], [unchecked("too-small", sampling.FEWEST_ROWS)], rows=len(rows))
    clock = None if time is None else sampling.clock_for(rows, time)
    held = sampling.held_out_rows(rows, clock(rows) if clock else None, rng)
    tested = held & (not call.takes_one_table)
    subject = Subject(
        call,
        rows[~tested],
        rows[tested].drop(columns=target),
        target,
        names,
        clock,
        time,
        labelled=rows,
        larger_tables=partial(sampling.larger_tables, table, target, seed),
    )
    try:
        subject, base = _first_call(call, subject)
    except Refused as refusal:
        return Report([], [unchecked("first-call", refusal)], None, call.calls, len(rows))
    found = examine(subject, base, seed, law.append)
    leaks = [each for each in found if each.id in LEAKS]
    law.append("harm")
    try:
        harm = _harm(subject, rows, held, base, leaks)
    except Refused:
        harm = None
    return Report(leaks, [x for x in found if x.id not in LEAKS], harm, call.calls, len(rows))


def assert_no_leaks(
    pipeline: Any,
    table: pd.DataFrame,
    target: Any,
    forbidden: Iterable[Any] | None = (),
    time: Any = None,
) -> Report:
    """For a test suite: raises AssertionError, with the report, unless the verdict is clean."""
    __tracebackhide__ = True
    report = audit_pipeline(pipeline, table, target, forbidden, time)
    if report.verdict != "clean":
        raise AssertionError(f"\n{report}")
    return report
