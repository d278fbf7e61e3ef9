"""Probes for held-out rows: a new row's result may rest on the training rows and its own key."""

from collections.abc import Callable

import numpy as np

from featurekit import Case
from featurekit.probes import Attempt, Evidence, Fault, Trial, call_text, given, grid, leak
from featurekit.shapes import close, same_values

MAX_ROWS = 10
TABLES_TRIED = 2


def _wrong_and_small(trial: Trial, rows: str) -> list[Attempt]:
    """A result equal to the definition's rests on nothing else, so only wrong ones are probed."""
    wrong = [
        x for x in trial.wrong_with_default_index() if trial.exercise.shape.about(x.case) == rows
    ]
    small = [attempt for attempt in wrong if attempt.case.rows <= 4 * MAX_ROWS][:TABLES_TRIED]
    return small or [
        trial.shrink(attempt, lambda each: each.got is not None and not each.right)
        for attempt in wrong[:1]
    ]


def rows_shape_each_other(rows: str) -> Callable[[Trial], list[Fault]]:
    def probe(trial: Trial) -> list[Fault]:
        for attempt in _wrong_and_small(trial, rows):
            count = len(attempt.got)
            if count > MAX_ROWS:
                continue
            # Each row keeps its place and the others become its copies: only the company changes.
            alone = trial.results(
                [attempt.case.keep_rows((rows,), [x] * count) for x in range(count)]
            )
            if alone and not same_values(own := np.diag(alone), attempt.got):
                shown = given(attempt.case, (rows,), trial.exercise.reads)
                shown += [("yours", "", attempt.got), ("alone", "", own.tolist())]
                moved = np.flatnonzero(~close(own, attempt.got)).tolist()
                evidence = Evidence(call_text(trial.exercise, attempt.case), [grid(shown, moved)])
                return [leak("held-out-rows-mix", evidence)]
        return []

    return probe


def new_listings_are_read(trial: Trial) -> list[Fault]:
    def disguised(case: Case) -> Case:
        new = case["new"]
        changed = {"price": new["price"].fillna(1) * 1000, "is_fraud": 1 - new["is_fraud"]}
        return case.but(new=new.assign(**changed, complaints=3 * changed["is_fraud"]))

    def discounted(case: Case) -> Case:
        return case.but(new=case["new"].assign(price=0.25))

    for attempt in _wrong_and_small(trial, "new"):
        results = trial.results([disguised(attempt.case), discounted(attempt.case)]) or []
        if not all(same_values(result, attempt.got) for result in results):
            return [leak("held-out-prices")]
    return []
