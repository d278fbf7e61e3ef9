"""The capstone's columns: is each repeatable, aligned and of use?"""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from featurekit import Case
from featurekit.probes import (
    Cost,
    Evidence,
    Fault,
    Finding,
    Measurement,
    Trial,
    given,
    grid,
    listed,
)
from featurekit.shapes import Floats, close

from . import capstone_tables as tables
from .features import USEFUL_PRECISION, Features, precision_of
from .metrics import pearson

TARGET_PRECISION = 0.90
ROWS_SHOWN = 4
Named = Mapping[str, Floats]


def _moved(before: Named, after: Named) -> list[str]:
    """Columns that changed, came or went."""
    return [
        name
        for name in {**before, **after}
        if name not in before or name not in after or not close(after[name], before[name]).all()
    ]


def _moved_anywhere(before: Features, after: Features) -> list[str]:
    return list(dict.fromkeys(_moved(before.train, after.train) + _moved(before.test, after.test)))


def _change(
    case: Case,
    name: str,
    before: Named,
    after: Named,
    role: Literal["changed", "repeated"] = "changed",
) -> Evidence:
    """A few rows whose feature moved."""
    if name not in before or name not in after:
        return Evidence()
    rows = np.flatnonzero(~close(after[name], before[name]))[:ROWS_SHOWN].tolist()
    if not rows:
        return Evidence()
    shown = given(
        case.keep_rows(("train",), rows), ("train",), ["model", "year", "price", "seller"]
    )
    shown += [
        ("yours", name, before[name][rows].tolist()),
        (role, name, after[name][rows].tolist()),
    ]
    return Evidence(grids=[grid(shown, title="train")])


def is_repeatable(trial: Trial) -> list[Fault]:
    base = tables.with_unseen_categories()
    # A table that gives no result is reported by the checks of values.
    results = trial.results([base, tables.called_again()])
    if results is None or not (changing := _moved_anywhere(*results)):
        return []
    evidence = _change(base, changing[0], results[0].train, results[1].train, "repeated")
    finding = Finding("not-repeatable", "correctness", {"columns": listed(changing)}, evidence)
    return [Fault(finding, Cost.HALF)]


def follows_the_index(trial: Trial) -> list[Fault]:
    """Under an odd index, each row must get the features that it got under the default one."""
    plain = tables.with_unseen_categories()
    for odd in trial.reindexed:
        results = trial.results([plain, odd, tables.called_again()])
        if results is None or _moved_anywhere(results[0], results[2]):
            continue
        before, after, _ = results
        names = _moved_anywhere(before, after)
        if names and (relabelled := trial.results([tables.other_labels()])):
            # Folds may be dealt by index label; such codes change, but stay with their rows.
            codes = _moved(before.train, relabelled[0].train)
            names = [x for x in names if x not in codes or not _much_the_same(before, after, x)]
        if names:
            evidence = _change(odd, names[0], before.train, after.train)
            return [Fault(Finding("index-dependent", "robustness", {}, evidence), Cost.FRAGILE)]
    return []


def _much_the_same(before: Features, after: Features, name: str) -> bool:
    return (
        name in before.train
        and name in after.train
        and all(
            close(old[name], new[name]).all() or pearson(old[name], new[name]) > 0.3
            for old, new in [(before.train, after.train), (before.test, after.test)]
        )
    )


def is_of_use(trial: Trial) -> list[Fault]:
    boards = tables.scored_boards()
    attempts = trial.run([case for case, _ in boards])
    if len(attempts) < len(boards) or not all(attempt.right for attempt in attempts):
        return []
    precision = float(
        np.mean([precision_of(x.got, truth) for x, (_, truth) in zip(attempts, boards)])
    )
    trial.measurements.append(Measurement("AP", "", precision, TARGET_PRECISION))
    if precision >= TARGET_PRECISION:
        return []
    finding = Finding(
        "weak-features", "metric", {"yours": f"{np.floor(precision * 1000) / 1000:.3f}"}
    )
    return [Fault(finding, Cost.HALF if precision >= USEFUL_PRECISION else Cost.EVERYTHING)]
