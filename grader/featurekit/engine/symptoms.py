"""What can be shown of a mistake that no course foresaw: which part of the work it lies in."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from featurekit.engine.cases import Block, Case
from featurekit.engine.evidence import evidence_of
from featurekit.engine.exercise import Exercise, Symptom
from featurekit.engine.idle_columns import idle_columns, with_column_changed
from featurekit.engine.naming import IN_DOUBT
from featurekit.engine.patterns import PATTERNS, findings_by_pattern
from featurekit.engine.results import Finding
from featurekit.engine.shapes import close, reference_for
from featurekit.engine.trial import Attempt, Trial

Contrast = Callable[[Trial, Attempt, Block], list[Attempt]]
"""The attempts that show a symptom when set beside this one; none if it has no such."""


def _is_steady(exercise: Exercise, case: Case, block: Block, kept: range) -> bool:
    """Whether these rows by themselves should get the values that they should get in the case."""
    expected, other = reference_for(None, exercise.expected(case)), case.keep_rows(block, kept)
    if expected is None or not kept or not (exercise.valid(other) and exercise.defines(other)):
        return False
    if exercise.shape.about(case) in block:
        expected = expected[list(kept)]
    return bool(close(reference_for(None, exercise.expected(other)), expected).all())


def _on_rows(trial: Trial, attempt: Attempt, block: Block, kept: range) -> list[Attempt]:
    if trial.halted or not _is_steady(trial.exercise, attempt.case, block, kept):
        return []
    return [x for x in trial.attempt([attempt.case.keep_rows(block, kept)]) if x.got is not None]


def _backwards(case: Case, block: Block) -> range:
    return range(len(case[block[0]]))[::-1]


@cache
def _ignores_order(exercise: Exercise) -> bool:
    """On a small table, a definition that does not may seem to."""
    return all(
        _is_steady(exercise, case, block, _backwards(case, block))
        for case in exercise.tables.ordinary
        for block in case.present(exercise.blocks)
    )


def _reversed(trial: Trial, attempt: Attempt, block: Block) -> list[Attempt]:
    is_palindrome = all(np.array_equal(attempt.case[x], attempt.case[x][::-1]) for x in block)
    if is_palindrome or not _ignores_order(trial.exercise):
        return []
    got = attempt.got[::-1] if trial.exercise.shape.about(attempt.case) in block else attempt.got
    others = _on_rows(trial, attempt, block, _backwards(attempt.case, block))
    return [each for each in others if not close(each.got, got).all()]


def _in_halves(trial: Trial, attempt: Attempt, block: Block) -> list[Attempt]:
    rows = range(len(attempt.case[block[0]]))
    if trial.exercise.shape.about(attempt.case) not in block:
        return []
    halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    right = [x for half in halves for x in _on_rows(trial, attempt, block, half) if x.right]
    return right if len(right) == len(halves) else []


def _in_part(trial: Trial, attempt: Attempt, block: Block) -> list[Attempt]:
    rows = range(len(attempt.case[block[0]]))
    is_about = trial.exercise.shape.about(attempt.case) in block
    for kept in (rows[:-1], rows[1:]) if is_about else ():
        for other in _on_rows(trial, attempt, block, kept):
            if not close(other.got, attempt.got[list(kept)]).all():
                return [other]
    return []


_CONTRASTS: dict[str, Contrast] = {
    "rows-interfere": _in_halves,
    "order-dependent": _reversed,
    "other-rows-matter": _in_part,
}
CONTRASTED = ("needless-column", *_CONTRASTS)
"""The symptoms whose evidence is the failed table, followed by others."""


def is_unnamed(finding: Finding) -> bool:
    """Whether a probe or a repair would name the mistake better."""
    in_doubt = finding.params.get("more") == IN_DOUBT
    return in_doubt or finding.id in ("unexplained", *PATTERNS, *CONTRASTED)


def _by_contrast(
    trial: Trial, failed: Attempt, id: str, contrast: Contrast, **params: str
) -> Iterator[Finding]:
    def beside(attempt: Attempt) -> list[Attempt]:
        if attempt.right or attempt.got is None or not trial.exercise.has_numbers_for(attempt.case):
            return []
        blocks = attempt.case.present(trial.exercise.blocks)
        return next(filter(None, (contrast(trial, attempt, x) for x in blocks)), [])

    if beside(failed):
        smallest = trial.shrink(failed, lambda each: bool(beside(each)))
        shown = [smallest, *beside(smallest)]
        proofs = [evidence_of(trial.exercise, each, [*params.values()]) for each in shown]
        grids = [grid for proof in proofs for grid in proof.grids]
        yield Finding(id, "correctness", params, replace(proofs[0], grids=grids))


def _by_idle_column(trial: Trial, smallest: Attempt) -> Iterator[Finding]:
    for argument, column in idle_columns(trial.exercise):
        contrast = partial(with_column_changed, argument, column)
        yield from _by_contrast(trial, smallest, "needless-column", contrast, column=column)


def _by_the_course(trial: Trial, smallest: Attempt, id: str, symptom: Symptom) -> Iterator[Finding]:
    if not trial.halted and (shown := symptom(trial, smallest)):
        evidence = evidence_of(trial.exercise, shown) if isinstance(shown, Attempt) else shown
        yield Finding(id, "correctness", {}, evidence)


def finding_by_symptom(trial: Trial, attempts: Sequence[Attempt]) -> Finding | None:
    """The most telling one. The first attempt is the smallest."""
    for findings in (
        _by_idle_column(trial, attempts[0]),
        *(_by_the_course(trial, attempts[0], *x) for x in trial.exercise.symptoms.items()),
        findings_by_pattern(trial),
        *(_by_contrast(trial, x, *each) for x in attempts for each in _CONTRASTS.items()),
    ):
        # A table or a result may be so odd that a symptom cannot even be asked about it.
        with contextlib.suppress(ArithmeticError, ValueError, LookupError, TypeError):
            for finding in findings:
                return finding
    return None
