"""Where folds are an argument, a leak is exact: change one label and see whose code moves."""

import contextlib
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from featurekit import Case
from featurekit.probes import (
    Attempt,
    Cost,
    Evidence,
    Fault,
    Finding,
    Trial,
    call_text,
    encoders,
    given,
    grid,
    leak,
)
from featurekit.shapes import EitherPerRow, Floats, Shown, close, reference_for, same_values

from .held_out import shown_by

ROWS = ("categories", "target", "folds")
ROWS_TRIED, MATES_TRIED, FOLDS_TRIED = 4, 3, 5


class NoResult(Exception):
    """The student's code gave nothing to look at, which the other checks report."""


def codes_for(trial: Trial, case: Case) -> Floats:
    results = trial.results([case])
    if results is None:
        raise NoResult
    codes: Floats = results[0]
    return codes


def is_cut(
    codes: Floats,
    right: EitherPerRow,
    cuts: Sequence[Callable[[Floats], Floats]] = (np.round, np.floor, np.ceil),
) -> bool:
    """Whether these are the right codes, cut to a few digits."""
    return any(
        close(codes, cut(right.alternatives * scale) / scale).any(axis=0).all()
        for cut in cuts
        for scale in 10 ** np.arange(5)
    )


def _flipped(case: Case, row: int) -> Case:
    # The labels stay integers: an answer may copy their type into its result.
    labels = [label ^ (at == row) for at, label in enumerate(case["target"].tolist())]
    return case.but(target=pd.Series(labels, name="target"))


def _with_unrelated_rows(case: Case, row: int) -> Case:
    """Four more rows in categories of their own: a 0 and a 1 in the row's fold, then outside it."""
    categories, target, folds = (case[name].tolist() for name in ROWS)
    other = next(fold for fold in folds if fold != folds[row])
    categories += [f"z{n}" if isinstance(categories[0], str) else 9000 + n for n in range(4)]
    columns = categories, [*target, 0, 1, 0, 1], [*folds, folds[row], folds[row], other, other]
    return case.but(**{name: pd.Series(x, name=name) for name, x in zip(ROWS, columns)})


def _leak_into(trial: Trial, plain: Case, row: int) -> str | None:
    case, added = _with_unrelated_rows(plain, row), plain.rows
    categories, target, folds = (case[name].tolist() for name in ROWS)

    def code_after_flipping(flipped: int) -> Floats:
        return codes_for(trial, _flipped(case, flipped))[row : row + 1]

    def same(first: Floats, second: Floats) -> bool:
        return bool(close(first, second).all())

    before = code_after_flipping(-1)
    if not same(before, code_after_flipping(-1)):
        return None
    # An unrelated row's label reaches the row through the prior alone, so it is the yardstick.
    by_unrelated = [code_after_flipping(added + label) for label in (0, 1)]

    def matters(flipped: int) -> bool:
        after = code_after_flipping(flipped)
        return not same(after, before) and not same(after, by_unrelated[target[flipped]])

    if matters(row):
        return "own-label"
    place = categories[row], folds[row]
    mates = [at for at in range(added) if at != row and (categories[at], folds[at]) == place]
    if any(map(matters, mates[:MATES_TRIED])):
        return "own-fold"
    if same(by_unrelated[0], before):
        return None
    return (
        "full-mean-prior" if same(by_unrelated[0], code_after_flipping(added + 2)) else "own-fold"
    )


def _moves_with_own_fold(trial: Trial, attempt: Attempt) -> bool:
    """Deal a fold's labels to its rows anew. No total changes, so neither does any prior."""
    case, labels = attempt.case, attempt.case["target"].to_numpy()
    if not close(codes_for(trial, case.but()), attempt.got).all():
        return False
    for fold in case["folds"].unique()[:FOLDS_TRIED]:
        inside = (case["folds"] == fold).to_numpy()
        for shift in (1, 2):
            dealt = labels.copy()
            dealt[inside] = np.roll(labels[inside], shift)
            codes = codes_for(trial, case.but(target=pd.Series(dealt, name="target")))
            if not close(codes, attempt.got)[inside].all():
                return True
    return False


def _misaligned(trial: Trial, attempt: Attempt) -> bool:
    order = list(range(attempt.case.rows))[::-1]
    back = codes_for(trial, attempt.case.keep_rows(ROWS, order))[::-1]
    expected = trial.exercise.expected(attempt.case)
    # Folds cut by position also move with the rows, but then the values change too.
    moved = same_values(back, attempt.got) and not close(back, attempt.got).all()
    return same_values(attempt.got, expected) or (moved and not _ignores_folds(trial, attempt))


def _ignores_folds(trial: Trial, attempt: Attempt) -> bool:
    rolled = pd.Series(np.roll(attempt.case["folds"].to_numpy(), 1), name="folds")
    return bool(close(codes_for(trial, attempt.case.but(folds=rolled)), attempt.got).all())


def _mirrors(trial: Trial, plain: Case) -> bool:
    def encode(table: encoders.Labelled) -> Floats:
        categories, target = encoders.as_series(table)
        folds = pd.Series(np.arange(len(target)) % 3, name="folds")
        return codes_for(trial, plain.but(categories=categories, target=target, folds=folds))

    return encoders.in_large_groups(encode) == "mirror"


def _leak_in(trial: Trial, attempt: Attempt) -> str | None:
    assert trial.exercise.minor_leak
    tolerant = trial.exercise.expected(attempt.case, trial.exercise.minor_leak[1])
    wrong = np.flatnonzero(~close(attempt.got, reference_for(attempt.got, tolerant)))
    found = set()
    for row in wrong[:ROWS_TRIED].tolist():
        found.add(_leak_into(trial, attempt.case, row))
        if "own-label" in found:
            return "own-label"
    if "own-fold" in found or _moves_with_own_fold(trial, attempt):
        return "own-fold"
    if "full-mean-prior" in found:
        return "full-mean-prior"
    # Added rows in a fold can hide a leak that only a tiny fold has.
    for row in wrong[:ROWS_TRIED].tolist():
        case = _flipped(attempt.case, row)
        again, flipped = codes_for(trial, attempt.case.but()), codes_for(trial, case)
        # Rounding can hide the prior's small move above, and make a jump of it here.
        rounded = is_cut(again, tolerant) and is_cut(
            flipped, trial.exercise.expected(case, trial.exercise.minor_leak[1])
        )
        if close(again, attempt.got).all() and not close(flipped, again)[row] and not rounded:
            return "own-label"
    return None


def _proof(trial: Trial, found: str) -> Evidence:
    """A tiny table that shows the leak itself, or nothing. It leaves the prior no part to play."""
    if found == "own-fold":
        return Evidence()
    target, folds = ([1, 0, 1], [0, 1, 1]) if found == "own-label" else ([1, 0, 1, 0], [0, 0, 1, 1])
    case = Case.of(categories=["a"] * len(target), target=target, folds=folds, smoothing=0.0)
    codes, flipped = (shown_by(trial, each) for each in (case, _flipped(case, 0)))
    if codes is None or flipped is None:
        return Evidence()
    shown: Shown = [*given(case, ROWS), ("yours", "", codes.tolist())]
    if found == "mirror" and codes[0] < codes[1]:
        return Evidence(call_text(trial.exercise, case), [grid(shown, [0, 1])])
    if found == "own-label" and not close(codes, flipped)[0]:
        shown.append(("flipped", "", [flipped[0]]))
        return Evidence(call_text(trial.exercise, case), [grid(shown, [0])])
    return Evidence()


def labels_of_own_fold(trial: Trial) -> list[Fault]:
    """A result equal to the definition's uses no such label, so only a wrong one is probed."""
    # The smallest table shows most leaks; the next ones have more company in each fold.
    wrong, found = trial.wrong_with_default_index()[:3], None
    with contextlib.suppress(NoResult):
        if not wrong or _misaligned(trial, wrong[-1]):
            return []
        for attempt in wrong:
            found = _leak_in(trial, attempt) or found
            if found in ("own-label", "own-fold"):
                break
        if found != "own-label" and _mirrors(trial, wrong[0].case):
            found = "mirror"
    if found == "full-mean-prior":
        return [Fault(Finding(found, "leakage"), Cost.ONE_POINT)]
    return [leak(found, _proof(trial, found))] if found else []
