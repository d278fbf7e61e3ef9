"""Name a wrong result: as a known mistake, a slip in the numbers, or rows left out.

A name must fit every table that was marked. It is then tried on further ones, which may refute it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from featurekit.engine.exercise import Definition, Exercise
from featurekit.engine.omissions import OMISSIONS, is_right_without
from featurekit.engine.shapes import Numeric, close, reference_for
from featurekit.engine.slips import Test, number_slips
from featurekit.engine.trial import Attempt, Trial

IN_DOUBT = "name.in-doubt"
"""The sentence that follows a name which some further table refutes."""


@dataclass(frozen=True)
class Diagnosis:
    id: str
    explains: Callable[[Attempt], bool | None]
    """None where it says nothing about that table."""
    params: dict[str, str] = field(default_factory=dict)


def _follows(exercise: Exercise, definition: Definition, attempt: Attempt) -> bool | None:
    """Whether the result is this wrong definition's; None where that definition has none."""
    try:
        expected = exercise.expected(attempt.case, definition)
    except (ArithmeticError, ValueError, LookupError, TypeError):
        return None
    return attempt.got is not None and exercise.shape.agrees(attempt.got, expected)


def _known_mistakes(
    trial: Trial, failed: Sequence[Attempt], passed: Sequence[Attempt]
) -> Iterator[Diagnosis]:
    exercise = trial.exercise
    for name, given in exercise.mistakes.items():
        for definition in given if isinstance(given, tuple) else [given]:
            follows = partial(_follows, exercise, definition)
            if all(map(follows, failed)) and False not in map(follows, passed):
                yield Diagnosis(name, follows)


def _reference(exercise: Exercise, attempt: Attempt) -> Any:
    tolerant = exercise.minor_leak[1] if exercise.minor_leak else None
    return reference_for(attempt.got, exercise.expected(attempt.case, tolerant))


def _all_alike(results: Sequence[Any]) -> bool:
    if isinstance(results[0], np.ndarray):
        return len(np.unique(np.concatenate([each.ravel() for each in results]))) == 1
    is_names = isinstance(results[0], list) and all(isinstance(x, str) for x in results[0])
    return is_names and all(each == results[0] for each in results)


def _constant(
    exercise: Exercise, failed: Sequence[Attempt], passed: Sequence[Attempt]
) -> Iterator[Diagnosis]:
    def shows(attempt: Attempt) -> bool | None:
        is_numbers = attempt.got is not None and exercise.has_numbers_for(attempt.case)
        if not is_numbers or len(attempt.got) < 2:
            return any(attempt is each for each in failed) or None
        varies = len(np.unique(_reference(exercise, attempt))) > 1
        # Its text speaks of the marked tables alone, so no other refutes it.
        return (varies and _all_alike([attempt.got, failed[0].got])) or None

    if len(failed) > 1 and _all_alike([each.got for each in [*failed, *passed]]):
        yield Diagnosis("constant", shows)


def _slips(
    exercise: Exercise, failed: Sequence[Attempt], passed: Sequence[Attempt]
) -> Iterator[Diagnosis]:
    if not isinstance(exercise.shape, Numeric):
        return
    got = np.concatenate([attempt.got.ravel() for attempt in failed])
    references = [_reference(exercise, attempt) for attempt in failed]
    if any(reference is None for reference in references):
        return
    expected = np.concatenate([reference.ravel() for reference in references])
    if close(got, expected).all() and not close(got, got.astype(np.float32), exact=True).all():
        # Too near for the slips to tell apart: any that changes nothing here would fit.
        return
    for name, params, test in number_slips(got, expected, exercise.shape.exact):

        def explains(attempt: Attempt, test: Test = test) -> bool:
            if attempt.got is None:
                return False
            reference = _reference(exercise, attempt)
            return reference is None or test(attempt.got, reference)

        if all(map(explains, [*failed, *passed])):
            yield Diagnosis(name, explains, params)


def _omissions(
    trial: Trial, failed: Sequence[Attempt], passed: Sequence[Attempt]
) -> Iterator[Diagnosis]:
    for name in OMISSIONS:
        explains = partial(is_right_without, trial, name)
        if all(map(explains, failed)) and False not in map(explains, passed):
            yield Diagnosis(name, explains)


def name_for(
    trial: Trial, failed: Sequence[Attempt], passed: Sequence[Attempt]
) -> Diagnosis | None:
    """The first name that no further table refutes.

    A second mistake refutes the true name of the first. So failing that, the name that most of
    those tables bear out is given, and said to be in doubt.
    """
    refuted = []
    for candidate in chain(
        _known_mistakes(trial, failed, passed),
        _constant(trial.exercise, failed, passed),
        _slips(trial.exercise, failed, passed),
        _omissions(trial, failed, passed),
    ):
        verdicts = [candidate.explains(x) for x in trial.further if x.got is not None]
        if False not in verdicts:
            return candidate
        refuted.append((verdicts.count(False) / len(verdicts), candidate))
    share, best = min(refuted, key=lambda each: each[0], default=(1.0, None))
    return replace(best, params=best.params | {"more": IN_DOUBT}) if best and share <= 0.5 else None
