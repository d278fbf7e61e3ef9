"""Probes for held-out rows: a new row's result may rest on the training rows and its own key."""

from collections.abc import Callable

import numpy as np

from featurekit import Case
from featurekit.probes import Attempt, Evidence, Fault, Trial, call_text, given, grid, leak
from featurekit.shapes import Floats, Shown, close, same_values

MAX_ROWS = 10
TABLES_TRIED = 2


def shown_by(trial: Trial, case: Case) -> Floats | None:
    """The result on a table that is only for show, and does not count for the mark."""
    outcome = trial.observe(case)
    return trial.judge(case, outcome).got if outcome else None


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


def _repeats(trial: Trial, attempt: Attempt) -> bool:
    """Code that remembers earlier calls changes its result whatever the new rows hold."""
    again = shown_by(trial, attempt.case)
    return again is None or same_values(again, attempt.got)


def _fewest_that_mix(trial: Trial, attempt: Attempt, rows: str, own: Floats) -> Evidence:
    case, got = attempt.case, attempt.got
    row = int(np.flatnonzero(~close(own, got))[0])
    for pair in (sorted([row, other]) for other in range(len(own)) if other != row):
        smaller = case.keep_rows((rows,), pair)
        result = shown_by(trial, smaller)
        if result is not None and not same_values(result, own[pair]):
            case, got, own = smaller, result, own[pair]
            break
    shown = given(case, (rows,), trial.exercise.reads)
    shown += [("yours", "", got), ("alone", "", own.tolist())]
    moved = np.flatnonzero(~close(own, got)).tolist()
    return Evidence(call_text(trial.exercise, case), [grid(shown, moved)])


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
            if (
                alone
                and not same_values(own := np.diag(alone), attempt.got)
                and _repeats(trial, attempt)
            ):
                return [leak("held-out-rows-mix", _fewest_that_mix(trial, attempt, rows, own))]
        return []

    return probe


def _one_listing_at_two_prices(trial: Trial, attempt: Attempt) -> Evidence:
    wrong = ~close(attempt.got, trial.exercise.expected(attempt.case))
    one = attempt.case.keep_rows(("new",), [int(wrong.argmax())])
    cases = [one.but(new=one["new"].assign(price=price)) for price in (100.0, 90_000.0)]
    cheap, dear = (shown_by(trial, case) for case in cases)
    if cheap is None or dear is None or close(cheap, dear).all():
        return Evidence()
    shown: list[Shown] = [
        [*given(case, ("new",), trial.exercise.reads), ("yours", "", got.tolist())]
        for case, got in zip(cases, (cheap, dear))
    ]
    return Evidence(call_text(trial.exercise, one), [grid(x, [0], "new") for x in shown])


def new_listings_are_read(trial: Trial) -> list[Fault]:
    """Missing prices stay missing: to trip on one is a fault, but no leak."""

    def disguised(case: Case) -> Case:
        new = case["new"]
        changed = {"price": new["price"] * 1000, "is_fraud": 1 - new["is_fraud"]}
        return case.but(new=new.assign(**changed, complaints=3 * changed["is_fraud"]))

    def discounted(case: Case) -> Case:
        return case.but(new=case["new"].assign(price=case["new"]["price"] * 0 + 0.25))

    for attempt in _wrong_and_small(trial, "new"):
        results = trial.results([disguised(attempt.case), discounted(attempt.case)]) or []
        is_moved = not all(same_values(result, attempt.got) for result in results)
        if is_moved and _repeats(trial, attempt):
            return [leak("held-out-prices", _one_listing_at_two_prices(trial, attempt))]
    return []
