"""Call a student's code in this process: under pytest, in a notebook, and inside a worker."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

import pandas as pd

from featurekit.engine.calls import Callee, Change, Lookup, Outcome
from featurekit.engine.cases import Case, Step, has_rows
from featurekit.engine.changes import change_in
from featurekit.engine.plain import SELF, Plain, to_plain
from featurekit.engine.results import Place
from featurekit.workers.guard import Guard
from featurekit.workers.limits import EXERCISE_FACTOR

_EQUALS = pd.DataFrame.equals


class Code(Protocol):
    """Where the student's functions come from."""

    def resolve(self, callee: Callee) -> tuple[Any, Lookup]: ...

    def locate(self, filename: str, line: int) -> Place | None: ...

    def active(self) -> AbstractContextManager[None]:
        """The folder, modules and settings that the function resolved last expects."""


@dataclass(frozen=True)
class Request:
    """A case with nothing but its input, which is all that a worker may know of it."""

    arguments: bytes
    rows: int
    script: tuple[Step, ...]
    seed: int
    timezone: str | None

    @classmethod
    def of(cls, case: Case) -> "Request":
        return cls(case.pickled, case.rows, case.script, case.seed, case.timezone)


def perform(target: Any, callee: Callee, arguments: dict[str, Any], script: Sequence[Step]) -> Any:
    """Call a function, or make an object and take it through the script."""
    taken = {*callee.positional, *(name for step in script for name in step[1:])}
    options = {name: value for name, value in arguments.items() if name not in taken}
    result = instance = target(*(arguments[name] for name in callee.positional), **options)
    for method, *names in script:
        if method == "clone":
            from sklearn.base import clone

            instance = clone(instance)
        else:
            result = getattr(instance, method)(*(arguments[name] for name in names))
    return SELF if script and result is instance else result


def _change(given: Any, original: Any) -> Change | None:
    try:
        same_name = isinstance(original, pd.DataFrame) or given.name == original.name
        return None if same_name and _EQUALS(original, given) else change_in(given, original)
    except Exception:
        # The original compares cleanly, so the student put something odd into the argument.
        return Change()


def _plain(value: Any) -> Plain:
    try:
        return to_plain(value)
    except (OverflowError, TypeError, ValueError):
        return Plain("other", type(value).__name__)


class LocalStudent:
    def __init__(self, code: Code, guard: Guard) -> None:
        self._code, self._guard = code, guard
        self._target: Any = None
        self._spent = self._allowed = 0.0

    def find(self, callee: Callee) -> Lookup:
        self._target, lookup = self._code.resolve(callee)
        self._spent, self._allowed = 0.0, EXERCISE_FACTOR * self._guard.limits.seconds
        return lookup

    def call(self, callee: Callee, cases: Sequence[Case]) -> list[Outcome]:
        return list(self.answer(callee, [Request.of(case) for case in cases]))

    def answer(self, callee: Callee, requests: Sequence[Request]) -> Iterator[Outcome]:
        with self._code.active():
            for request in requests:
                outcome = self._answer(callee, request)
                yield outcome
                if outcome.failure and outcome.failure.halts:
                    return

    def _answer(self, callee: Callee, request: Request) -> Outcome:
        limits = self._guard.limits
        self._allowed += limits.earned_by(request.rows)
        if self._spent > self._allowed:
            return Outcome(failure=limits.exceeded("too-slow", round(self._allowed)))
        arguments = pickle.loads(request.arguments)
        originals = {name: value.copy() for name, value in arguments.items() if has_rows(value)}
        # A lazy result runs the student's code as it is read, so reading is guarded too.
        run = self._guard.run(
            lambda: perform(self._target, callee, arguments, request.script),
            self._code.locate,
            limits.for_rows(request.rows),
            request.seed,
            request.timezone,
            then=_plain,
        )
        self._spent += run.seconds
        changed = {name: c for name, x in originals.items() if (c := _change(arguments[name], x))}
        return Outcome(run.value, run.failure, changed, run.printed, run.seconds)
