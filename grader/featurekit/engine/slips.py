"""Mistakes that can be made in any exercise, recognised from the numbers or the error alone."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from featurekit.engine.evidence import cell
from featurekit.engine.plain import Floats
from featurekit.engine.results import Failure
from featurekit.engine.shapes import close

Test = Callable[[Floats, Floats], bool]
"""Whether a slip accounts for a result, given the expected one."""
MADE_OF_THE_RIGHT_RESULT = (
    "wrong-sign",
    "sign-lost",
    "inverted",
    "complement",
    "upside-down",
    "truncated",
    "rounded",
    "wrong-scale",
    "shifted",
    "precision-lost",
)
"""The slips in which each row's value follows from its right value alone."""


def _gives(change: Callable[[Floats], Floats]) -> Test:
    def test(got: Floats, expected: Floats) -> bool:
        with np.errstate(all="ignore"):
            return bool(close(got, change(expected)).all())

    return test


def _wrong_only_where(place: Callable[[Floats, Floats], object], exact: bool) -> Test:
    return lambda got, expected: bool((close(got, expected, exact) | place(got, expected)).all())


def _within(share: float) -> Test:
    return _wrong_only_where(lambda got, right: abs(got - right) < share * (1 + abs(right)), False)


def same_values(got: Floats, expected: Floats) -> bool:
    """Equal but for the order of the rows."""
    return bool(close(np.sort(got, axis=0), np.sort(expected, axis=0)).all())


def _rounded(digits: int) -> Test:
    # Either neighbour passes at a half, where float noise decides.
    return lambda got, expected: bool(
        close(got, got.round(digits), exact=True).all()
        and not (abs(got - expected) > 0.5001 * 10.0**-digits).any()
        and (np.isnan(got) == np.isnan(expected)).all()
    )


def _in_single_precision(got: Floats, expected: Floats) -> bool:
    return bool((close(got, expected) & (got == got.astype(np.float32))).all())


def _wrapped_at(bits: int) -> Test:
    return lambda got, expected: bool(
        (abs(got) < 2**bits).all() and ((got - expected) % 2**bits == 0).all()
    )


def number_slips(
    got: Floats, expected: Floats, exact: bool
) -> Iterator[tuple[str, dict[str, str], Test]]:
    """Candidates, likeliest first. `got` and `expected` pool every failed attempt's numbers."""
    yield "nan-left", {}, _wrong_only_where(lambda got, _: np.isnan(got), exact)
    yield "missing-filled", {}, _wrong_only_where(lambda _, expected: np.isnan(expected), exact)
    known = np.isfinite(got) & np.isfinite(expected)
    got, expected = got[known], expected[known]
    if not len(got):
        return
    if exact:
        yield "precision-lost", {}, _in_single_precision
        for bits in (32, 16, 8):
            yield "overflow", {"bits": str(bits)}, _wrapped_at(bits)
    yield "wrong-sign", {}, _gives(np.negative)
    yield "sign-lost", {}, _gives(np.abs)
    if set(expected.tolist()) == {0.0, 1.0}:
        yield "inverted", {}, _gives(lambda values: 1 - values)
    elif len(set(expected.tolist())) > 1:
        yield "complement", {}, _gives(lambda values: 1 - values)
        yield "upside-down", {}, _gives(lambda values: 1 / values)
        for cut in (np.trunc, np.floor):
            yield "truncated", {}, _gives(cut)
        for digits in range(6):
            yield "rounded", {}, _rounded(digits)
        largest = abs(expected).argmax()
        factor, offset = got[largest] / expected[largest], got[0] - expected[0]
        if len(set(expected.tolist())) < 3:
            return
        if len(set(got.tolist())) > 2:
            yield "clipped", {}, _gives(lambda values: values.clip(got.min(), got.max()))
        # A small error is within the tolerance of many a slip: a true one leaves little of it.
        error, after_scale, after_shift = (
            abs(got - x).max() for x in (expected, expected * factor, expected + offset)
        )
        if factor and after_scale < min(after_shift, error / 20):
            yield "wrong-scale", {"factor": cell(factor)}, _gives(lambda values: values * factor)
        if after_shift < error / 20:
            yield "shifted", {"offset": cell(offset)}, _gives(lambda values: values + offset)
        yield "rows-reordered", {}, same_values
        if not exact and len(got) > 200 and abs(expected).mean() > 0.2:
            yield "slightly-off", {}, _within(0.004)


_ERRORS = [
    ("calls-exit", r"SystemExit: "),
    ("asks-for-input", r"InputRefused: "),
    ("skips-the-test", r"(Skipped|XFailed|Exit): "),
    ("uses-the-grader", r"GraderOffLimits: "),
    ("endless-recursion", r"RecursionError: "),
    ("series-in-condition", r"ValueError: The truth value of (a|an) \w+ (is amb|with more)"),
    ("series-as-number", r"TypeError: (cannot convert the series|must be real number, not Series)"),
    (
        "forgot-dt",
        r"AttributeError: 'Series' object has no attribute "
        r"'(year|month|days?|hour|weekday|dayofweek|day_of_week|total_seconds)'",
    ),
    ("needs-two-dimensions", r"ValueError: Expected (2D array|a 2-dimensional container)"),
    (
        "labels-not-classes",
        r"ValueError: (multi_class must be in|continuous format is not|Unknown label type)",
    ),
    ("undefined-name", r"NameError: "),
    ("library-missing", r"ModuleNotFoundError: "),
    ("division-by-zero", r"ZeroDivisionError: "),
    ("cannot-be-cloned", r"\w+Error: Cannot clone object"),
    ("key-not-found", r"KeyError: "),
    ("missing-brackets", r"TypeError: (Cannot perform 'r?(or|and)_'|ufunc 'bitwise_|.* for [|&]:)"),
    ("fraction-into-integers", r"TypeError: Invalid value [\s\S]* for dtype 'int"),
    ("not-fitted", r"NotFittedError: "),
    ("no-such-attribute", r"AttributeError: .* has no attribute"),
    ("not-a-function", r"TypeError: '\w+' object is not callable"),
    ("text-and-number", r"TypeError: (can only concatenate str|unsupported operand .*'str')"),
    ("text-and-number", r"TypeError: operation '\w+' not supported for dtype 'str' with"),
]


def crash_name(failure: Failure) -> str:
    if failure.cause != "raised":
        return failure.cause
    error = f"{failure.error_type}: {failure.error_text}"
    # With no frame of the student's, the call itself was refused.
    if not failure.traceback and re.match(r"TypeError: .*\(\) .*argument", error):
        return "signature-changed"
    return next((name for name, pattern in _ERRORS if re.match(pattern, error)), "crash")
