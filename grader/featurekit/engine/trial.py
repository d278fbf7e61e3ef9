"""One student's calls for one exercise, each read and compared with the definition."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from featurekit.engine.calls import Outcome, Student
from featurekit.engine.cases import Case, has_rows, is_default
from featurekit.engine.drawing import draw
from featurekit.engine.exercise import Exercise
from featurekit.engine.results import Failure, Measurement, Note
from featurekit.engine.shapes import Unreadable, reference_for

SHRINK_CALLS = 60
SHRINK_SECONDS = 3.0


@dataclass(frozen=True)
class Attempt:
    case: Case
    outcome: Outcome
    got: Any = None
    """The result as the exercise's shape reads it; None if there is none to read."""
    unreadable: Unreadable | None = None
    right: bool = False
    minor_leak: bool = False
    """Right only by the definition that tolerates the exercise's small leak."""

    @property
    def failure(self) -> Failure | None:
        return self.outcome.failure


class Trial:
    def __init__(self, exercise: Exercise, student: Student, seed: int = 0) -> None:
        self.exercise = exercise
        self.student = student
        self.seed = seed
        self.attempts: dict[Case, Attempt] = {}
        """Every case that counts for the mark, which a shrunk one does not."""
        self.halted: Attempt | None = None
        self.reindexed: list[Case] = []
        """The cases with an odd index, if they all came out right."""
        self.measurements: list[Measurement] = []
        self.notes: list[Note] = []

    def run(self, cases: Sequence[Case]) -> list[Attempt]:
        """An attempt per case; fewer once the student's code has hung or died."""
        fresh = [case for case in dict.fromkeys(cases) if case not in self.attempts]
        if fresh and not self.halted:
            for attempt in self.attempt(fresh):
                self.attempts[attempt.case] = attempt
                if attempt.failure and attempt.failure.halts:
                    self.halted = attempt
        return [self.attempts[case] for case in cases if case in self.attempts]

    def results(self, cases: Sequence[Case]) -> list[Any] | None:
        """The readable result of every case, or None if one has none."""
        results = [attempt.got for attempt in self.run(cases) if attempt.got is not None]
        return results if len(results) == len(cases) else None

    def observe(self, case: Case) -> Outcome | None:
        """A call whose result is not compared with the definition's; None after a halt."""
        if self.halted:
            return None
        outcome = self.student.call(self.exercise.callee, [case])[0]
        if outcome.failure and outcome.failure.halts:
            self.halted = Attempt(case, outcome)
        return outcome

    @property
    def all_right(self) -> bool:
        return all(attempt.right for attempt in self.attempts.values())

    def wrong_with_default_index(self) -> list[Attempt]:
        """Smallest first. Leaks are looked for in these, so misalignment is never called one."""
        wrong = [
            attempt
            for case, attempt in self.attempts.items()
            if attempt.got is not None
            and not attempt.right
            and all(is_default(x.index) for x in case.arguments.values() if has_rows(x))
        ]
        return sorted(wrong, key=lambda attempt: attempt.case.rows)

    def reference(self, attempt: Attempt) -> Any:
        """The right result that lies nearest to this attempt's."""
        return reference_for(attempt.got, self.exercise.expected(attempt.case))

    def attempt(self, cases: Sequence[Case]) -> list[Attempt]:
        """Calls that count for nothing in the mark."""
        outcomes = self.student.call(self.exercise.callee, cases)
        return [self.judge(case, outcome) for case, outcome in zip(cases, outcomes)]

    @cached_property
    def further(self) -> list[Attempt]:
        """At the edges and on drawn tables, if marking stopped before them. They only test what
        is said of a mistake, and are the same under every seed."""
        tables = self.exercise.tables
        if self.halted or all(x.right for x in self.run(tables.ordinary)):
            return []
        return self.attempt([*tables.edges, *draw(tables.drawn, tables.draws, 0)])

    def judge(self, case: Case, outcome: Outcome) -> Attempt:
        exercise = self.exercise
        if outcome.value is None:
            return Attempt(case, outcome)
        try:
            if outcome.value.form == "none":
                raise Unreadable("no-return")
            got = exercise.shape.read(outcome.value, case)
        except Unreadable as problem:
            return Attempt(case, outcome, unreadable=problem.with_traceback(None))
        if exercise.shape.agrees(got, exercise.expected(case)):
            return Attempt(case, outcome, got, right=True)
        tolerated = exercise.minor_leak is not None and exercise.shape.agrees(
            got, exercise.expected(case, exercise.minor_leak[1])
        )
        return Attempt(case, outcome, got, right=tolerated, minor_leak=tolerated)

    def retry(self, attempt: Attempt, case: Case, shows: Callable[[Attempt], bool]) -> Attempt:
        """The attempt at a simpler case if that shows the same thing, else the one given."""
        simpler = self.attempt([case])[0]
        return simpler if shows(simpler) else attempt

    def shrink(self, attempt: Attempt, shows: Callable[[Attempt], bool]) -> Attempt:
        """Drop rows, in ever smaller runs, for as long as the attempt still shows its fault."""
        calls, seconds = 0, attempt.outcome.seconds
        for block in attempt.case.present(self.exercise.blocks):
            run = len(attempt.case[block[0]])
            while run > 1:
                run, start = (run + 1) // 2, 0
                while start < (rows := len(attempt.case[block[0]])):
                    if self.halted or calls >= SHRINK_CALLS or seconds > SHRINK_SECONDS:
                        return attempt
                    kept = [row for row in range(rows) if not start <= row < start + run]
                    if kept and self.exercise.valid(case := attempt.case.keep_rows(block, kept)):
                        smaller = self.attempt([case])[0]
                        calls, seconds = calls + 1, seconds + smaller.outcome.seconds
                        if smaller.failure and smaller.failure.halts:
                            return attempt
                        if shows(smaller):
                            attempt = smaller
                            continue
                    start += run
        return attempt
