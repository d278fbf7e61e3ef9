"""Whether a train row's own label reaches one of its capstone features."""

from collections.abc import Iterator, Sequence

import numpy as np

from featurekit.checking import leaks
from featurekit.checking.cases import Case
from featurekit.checking.evidence import given, grid
from featurekit.checking.marks import Fault, leak
from featurekit.checking.plain import Floats
from featurekit.checking.results import Evidence
from featurekit.checking.shapes import Shown, close
from featurekit.checking.trial import Trial
from featurekit.course import capstone_tables as tables
from featurekit.course.capstone_probes import listed

SLOW_SECONDS = 6.0
Found = Iterator[tuple[str, str, Evidence]]
"""The id of a finding, the column, and rows that show it."""


def _rows(case: Case, rows: Sequence[int], features: Shown) -> Evidence:
    shown = given(case.keep_rows(("train",), rows), ("train",), ["seller", "model", "is_fraud"])
    return Evidence(grids=[grid(shown + features, title="train")])


def _clones_told_apart(trial: Trial) -> Found:
    table, case = leaks.clone_groups()[0], tables.overpriced_clones()
    alike = np.flatnonzero(table.groups == 0)
    rows = [int(row) for label in (0, 1) for row in alike[table.labels[alike] == label][:2]]
    for each in (case, tables.clones()[0]):
        for features in trial.results([each]) or []:
            for name, values in features.train.items():
                if side := leaks.sorts_clones_by_label(values[: len(table.labels)], table):
                    evidence = _rows(each, rows, [("yours", name, values[rows].tolist())])
                    yield "own-label" if side > 0 else "mirror", name, evidence


def _groups_follow_their_labels(trial: Trial) -> Found:
    for before, after in filter(None, [trial.results(tables.clones())]):
        for name, values in before.train.items():
            # An out-of-fold code differs from what the same listing gets as a test row.
            in_sample = name in after.train and close(values, before.test[name]).all()
            if in_sample and leaks.follows_the_trade(values, after.train[name], any_feature=True):
                yield "own-label", name, Evidence()


def change_with_own_label(
    before: Floats, after: Floats, sizes: leaks.Sizes, folded: bool = True
) -> float:
    """Subtracting cancels whatever else the feature is made of, such as added noise."""
    return leaks.label_in(before - after, tables.noise_labels(sizes)[0].labels, sizes, folded)


def _rows_follow_their_labels(trial: Trial) -> Found:
    # Nested loops are not wrong, and might not finish the large table in time.
    boards = trial.run([case for case, _ in tables.scored_boards()])
    slow = all(each.outcome.seconds > SLOW_SECONDS for each in boards)
    for sizes in [tables.FEW_FRAUDS] + [tables.MANY_SELLERS] * (not slow):
        cases = tables.pure_noise(sizes)
        for first, second in filter(None, [trial.results(cases)]):
            for name in (name for name in first.train if name in second.train):
                before, after = first.train[name], second.train[name]
                # The test rows are the first train rows again, and no fold holds them.
                folded = not close(before[: len(first.test[name])], first.test[name]).all()
                if abs(change_with_own_label(before, after, sizes, folded)) < leaks.Z_LIMIT:
                    continue
                among = leaks.witnesses(sizes)[0]
                rows = among[np.argsort((before - after)[among], kind="stable")][[0, 1, -2, -1]]
                shown: Shown = [
                    ("yours", name, before[rows].tolist()),
                    ("flipped", name, after[rows].tolist()),
                ]
                yield "own-label", name, _rows(cases[0], rows.tolist(), shown)


def carries_its_own_label(trial: Trial) -> list[Fault]:
    found: dict[str, dict[str, Evidence]] = {"own-label": {}, "mirror": {}}
    for probe in (_clones_told_apart, _rows_follow_their_labels, _groups_follow_their_labels):
        for kind, name, evidence in probe(trial):
            if name not in found["mirror"]:
                found[kind].setdefault(name, evidence)
    return [
        leak(kind, next(iter(columns.values())), columns=listed(columns))
        for kind, columns in found.items()
        if columns
    ]
