"""Name the leak in a transformer whose folds are its own business."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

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
from featurekit.shapes import Floats, close

from .encoder import FIT, FIT_TRANSFORM, LARGE, MAX_SEARCHED_ROWS, encoder, scripted, spelled
from .fold_search import other_folds, own_fold
from .given_folds import NoResult, codes_for
from .groups import Definition
from .held_out import shown_by
from .metrics import auc

HUGE = 211
OPTIONS = ("n_splits", "smoothing", "random_state")


def _fits_own_folds_prior(trial: Trial, attempt: Attempt, naming: bool) -> bool:
    return bool(
        trial.exercise.expected(attempt.case, _own_folds_prior(naming)).accepts(attempt.got)
    )


@cache
def _own_folds_prior(naming: bool) -> Definition:
    return encoder(dealt=lambda x: replace(x, priors=(other_folds, own_fold)), naming=naming)


def _encode(trial: Trial, **options: object) -> encoders.Encode:
    def encode(table: encoders.Labelled) -> Floats:
        categories, target = encoders.as_series(table)
        arguments = {"X": categories.to_frame(), "y": target, **options}
        return codes_for(trial, Case(arguments, (FIT_TRANSFORM,)))

    return encode


def _in_lone_rows(encode: encoders.Encode) -> str | None:
    """Unsmoothed, a lone row's code is the prior, near 0.5, or else its own label."""
    table = encoders.coin_flips(((1, 101),))
    for labels in (table.labels, 1 - table.labels):
        codes = encode(encoders.Labelled(table.groups, labels))
        certain = (codes == 0) | (codes == 1)
        if not certain.any() or (codes[certain] != labels[certain]).any():
            return None
    return "own-label"


def _out_of_order(encode: encoders.Encode) -> str | None:
    """When the category decides the label, the codes must sort the rows."""
    groups = encoders.clone_groups()[0].groups
    labels = (groups == 1).astype(np.int64)
    codes = encode(encoders.Labelled(groups, labels))
    two_levels = (codes > 0.6).sum() == labels.sum() and (codes < 0.4).sum() == (1 - labels).sum()
    return "rows-reordered" if two_levels and auc(codes, labels) < 0.9 else None


def _first_found(*probes: Callable[[], str | None]) -> str | None:
    for probe in probes:
        try:
            if found := probe():
                return found
        except NoResult:
            continue
    return None


def _in_sample(trial: Trial, case: Case, codes: Floats) -> bool:
    """Whether these are the codes that the map of all rows gives."""
    by_transform = replace(case, script=(FIT, ("transform", "X")))
    return bool(close(codes, trial.exercise.expected(by_transform)).all())


@cache
def _huge_groups() -> Case:
    categories, target = encoders.as_series(encoders.clone_groups(HUGE)[0])
    return Case({"X": categories.to_frame(), "y": target, "n_splits": 2}, (FIT_TRANSFORM,))


def _in_huge_groups(trial: Trial) -> str | None:
    codes = codes_for(trial, _huge_groups())
    if side := encoders.sorts_clones_by_label(codes, encoders.clone_groups(HUGE)[0]):
        return "own-label" if side > 0 else "mirror"
    return "own-label" if _in_sample(trial, _huge_groups(), codes) else None


def _leak(trial: Trial, found: str) -> Fault:
    """An own label shows best in lone rows: unsmoothed, each gets its label back."""
    case = scripted(spelled("abcd", "1010"), FIT_TRANSFORM, n_splits=2, smoothing=0.0)
    codes = shown_by(trial, case) if found == "own-label" else None
    if codes is None or not close(codes, case["y"].to_numpy()).all():
        return leak(found)
    table = grid([*given(case, ("X", "y")), ("yours", "", codes.tolist())], range(case.rows))
    return leak(found, Evidence(call_text(trial.exercise, case), [table]))


def _has_own_folds_prior(trial: Trial, wrong: list[Attempt], options: dict[str, Any]) -> bool:
    """One small table may fit by chance, so a larger one must not refute it."""
    if not all(_fits_own_folds_prior(trial, x, naming=True) for x in wrong):
        return False
    larger = scripted(LARGE, FIT_TRANSFORM, **options)
    outcome = trial.observe(larger)
    if not outcome or (attempt := trial.judge(larger, outcome)).got is None:
        return True
    return not attempt.right and _fits_own_folds_prior(trial, attempt, naming=False)


def training_codes_leak(trial: Trial) -> list[Fault]:
    wrong = [x for x in trial.wrong_with_default_index() if x.case.script[-1] == FIT_TRANSFORM]
    if not wrong:
        # The search proved the small tables; only large groups are left to look at.
        found = _first_found(lambda: _in_huge_groups(trial))
        return [leak(found)] if found else []
    if any(_in_sample(trial, x.case, x.got) for x in wrong):
        return [_leak(trial, "own-label")]
    options = {name: x for name, x in wrong[0].case.arguments.items() if name in OPTIONS}
    encode, unsmoothed = _encode(trial, **options), _encode(trial, **options | {"smoothing": 0.0})
    if found := _first_found(lambda: _out_of_order(encode)):
        return [Fault(Finding(found, "correctness"), Cost.HALF)]
    if wrong[0].case.rows <= MAX_SEARCHED_ROWS and _has_own_folds_prior(trial, wrong, options):
        return [leak("own-fold")]
    found = _first_found(
        lambda: encoders.in_large_groups(encode),
        lambda: _in_lone_rows(unsmoothed),
        lambda: encoders.in_small_groups(encode),
        lambda: encoders.in_small_groups(unsmoothed),
    )
    return [_leak(trial, found)] if found else []
