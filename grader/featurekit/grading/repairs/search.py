"""Try the edits in a worker of their own, once the mark is settled."""

import ast
import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import chain, islice

import numpy as np

from featurekit.engine.calls import Callee, Lookup, Outcome, Student
from featurekit.engine.cases import Case
from featurekit.engine.drawing import draw
from featurekit.engine.exercise import Exercise
from featurekit.engine.judging import mark_exercise, value_faults
from featurekit.engine.results import ExerciseResult, Finding
from featurekit.engine.shapes import Between
from featurekit.engine.symptoms import CONTRASTED, is_unnamed
from featurekit.engine.trial import Trial
from featurekit.grading.repairs.edits import Edit, edits_of
from featurekit.grading.repairs.excerpt import Part, excerpt
from featurekit.submissions.submission import Source, Submission
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Limits
from featurekit.workers.obstacles import bound_by
from featurekit.workers.remote import RemoteStudent

EDITS_TRIED, MOST_NODES, MORE_SEEDS = 800, 3000, 5
CALL_SECONDS, SEARCH_SECONDS = 1.0, 3.0
FORKED_MEMORY_MB = 32
"""An edit can make a loop fill the memory. A spawned worker needs more, for its imports."""
CODE_WIDTH = 70
_STAND_IN = "stand_in"


class _Excerpted:
    """A student whose whole work is an excerpt."""

    def __init__(self, worker: Student, exercise: Exercise, parts: Sequence[Part]) -> None:
        self._worker, self._parts = worker, parts
        self._callee = replace(exercise.callee, file=_STAND_IN, name="run")
        self._code = [ast.unparse(x.node) for x in parts]
        self.seconds = 0.0
        self.afresh = True
        """Whether each call defines everything anew, and so remembers no other."""

    @contextlib.contextmanager
    def edited(self, at: int, edit: Edit) -> Iterator[None]:
        before = self._code[at]
        with edit.applied():
            self._code[at] = ast.unparse(self._parts[at].node)
        yield
        self._code[at] = before

    def find(self, callee: Callee) -> Lookup:
        return self._worker.find(self._callee)

    def call(self, callee: Callee, cases: Sequence[Case]) -> list[Outcome]:
        code = "\n".join(["from __future__ import annotations", *self._code])
        given = [case.but(_code=code, _name=callee.name, _afresh=self.afresh) for case in cases]
        outcomes = self._worker.call(self._callee, given)
        self.seconds += sum(
            CALL_SECONDS if x.failure and x.failure.halts else x.seconds for x in outcomes
        )
        return outcomes


def _more(trial: Trial) -> Iterator[Case]:
    """An edit may pass the usual tables by chance, or by removing a guard for missing values."""
    tables = trial.exercise.tables
    yield from tables.missing
    for seed in range(trial.seed + 1, trial.seed + 1 + MORE_SEEDS):
        yield from draw(tables.drawn, tables.draws, seed)


def _mending_edit(
    trial: Trial, student: _Excerpted, parts: Sequence[Part]
) -> tuple[int, Edit] | None:
    exercise, seed = trial.exercise, trial.seed
    failed_first = sorted(trial.attempts, key=lambda x: (trial.attempts[x].right, x.rows))
    imported = {name for part in parts if part.is_import for name in bound_by(part.node)}
    student.seconds = 0
    for at, edit in islice(edits_of([x.node for x in parts], imported), EDITS_TRIED):
        if student.seconds > SEARCH_SECONDS:
            break
        with student.edited(at, edit):
            if all(trial.attempt([case])[0].right for case in chain(failed_first, _more(trial))):
                mark = mark_exercise(exercise, student, seed)
                if mark.status != "timeout" and all(x.kind == "robustness" for x in mark.findings):
                    return at, edit
    return None


def _shown(node: ast.AST) -> str:
    """Its two ends, if it is long: a chain's last step is at the end."""
    code = ast.unparse(node).partition("\n")[0].replace("`", "'")
    half = CODE_WIDTH // 2
    return code if len(code) <= CODE_WIDTH + 3 else f"{code[:half]}...{code[-half:]}"


def _named(finding: Finding, edit: Edit, source: Source, part: Part) -> Finding:
    blamed = edit.blamed or edit.slot.node
    params = {"code": _shown(blamed)} | ({"word": _shown(edit.word)} if edit.word else {})
    place = source.place(part.cell, getattr(blamed, "lineno", 0) or edit.slot.node.lineno)
    evidence = replace(finding.evidence, traceback=[place])
    more = ["edit.everywhere"] if edit.twins else []
    if not is_unnamed(finding):
        # The name says what is wrong, and the edit says where.
        params = finding.params | params | {"more": " ".join([f"finding.{edit.mistake}", *more])}
        return replace(finding, params=params, evidence=evidence)
    if finding.id in CONTRASTED:
        # The tables after the first result prove nothing about the edit.
        has_result = [any(x.role == "yours" for x in grid.columns) for grid in evidence.grids]
        evidence = replace(evidence, grids=evidence.grids[: has_result.index(True) + 1])
    params |= {"more": more[0]} if more else {}
    return replace(finding, id=edit.mistake, params=params, evidence=evidence)


def needs_a_name(exercise: Exercise, mark: ExerciseResult) -> bool:
    """Not where a range of results is right: many an edit lands in one by chance."""
    says_where = (*exercise.symptoms, "other-argument")
    if not any(is_unnamed(x) or x.id in says_where for x in mark.findings[:1]):
        return False
    return not isinstance(exercise.expected(exercise.tables.ordinary[0]), Between)


def _with_stand_in(work: Submission, source: Source, parts: Sequence[Part]) -> Submission:
    # At the top level, where an import has more time.
    nodes = (x for part in parts for x in ast.walk(part.node))
    imports = [ast.unparse(x) for x in nodes if isinstance(x, ast.Import | ast.ImportFrom)]
    code = "\n".join([files(__package__).joinpath("stand_in.py").read_text("utf-8"), *imports])
    stand_in = Source(f"{_STAND_IN}.py", (code,), stored=source.stored)
    return replace(work, modules={**work.modules, _STAND_IN: stand_in})


def _repaired(
    exercise: Exercise, finding: Finding, work: Submission, launcher: Launcher, seed: int
) -> Finding:
    source = work.modules[exercise.file]
    parts = excerpt(source, exercise.name)
    if not 0 < sum(1 for part in parts for _ in ast.walk(part.node)) <= MOST_NODES:
        return finding
    limits = Limits(CALL_SECONDS, FORKED_MEMORY_MB if launcher.forks else Limits.memory_mb)
    with RemoteStudent(_with_stand_in(work, source, parts), launcher, limits) as worker:
        student = _Excerpted(worker, exercise, parts)
        trial = Trial(exercise, student, seed)
        if student.find(exercise.callee).failure:
            return finding
        if not (faults := value_faults(trial)):
            student.afresh = False
            remembers = value_faults(Trial(exercise, student, seed))
            return replace(finding, id="remembers-calls", params={}) if remembers else finding
        # The excerpt may lack something that the answer rests on.
        is_whole = faults[0].finding.evidence.grids == finding.evidence.grids
        found = _mending_edit(trial, student, parts) if is_whole else None
    return _named(finding, found[1], source, parts[found[0]]) if found else finding


def with_repair(
    exercise: Exercise, mark: ExerciseResult, work: Submission, launcher: Launcher, seed: int = 0
) -> ExerciseResult:
    """The same mark, with its unnamed mistake named if one edit mends it."""
    if needs_a_name(exercise, mark):
        # Whatever goes wrong here costs the name, and never the mark.
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            first, *others = mark.findings
            return replace(
                mark, findings=[_repaired(exercise, first, work, launcher, seed), *others]
            )
    return mark
