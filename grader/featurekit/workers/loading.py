"""Turn a submission's text into modules, one top-level statement at a time.

So a scratch line that raises or hangs is noted and skipped, and the definitions after it count.
"""

import ast
import linecache
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from featurekit.engine.calls import Callee, Lookup
from featurekit.engine.results import Failure, Note, Place
from featurekit.submissions.submission import Definition, Source, Submission, is_stub
from featurekit.workers.guard import Guard
from featurekit.workers.misnamed import attempts_in
from featurekit.workers.obstacles import Dependencies, names_bound_in, names_left_out, obstacle_in
from featurekit.workers.process_state import ProcessState
from featurekit.workers.program import LIBRARIES, Program
from featurekit.workers.statements import Statement, salvaged, statements_of


@dataclass
class _Loaded:
    module: ModuleType
    cells_run: int = 0
    syntax_error: Failure | None = None
    definitions: dict[str, tuple[ast.stmt, Place]] = field(default_factory=dict)
    failures: dict[str, Failure] = field(default_factory=dict)
    callables: dict[str, Any] = field(default_factory=dict)
    statements: list[Statement] = field(default_factory=list)


@dataclass
class _Run:
    """One exercise file with what it imports, or a notebook up to some cell."""

    main: Source
    program: Program
    loaded: dict[Source, _Loaded] = field(default_factory=dict)
    dependencies: Dependencies = field(default_factory=Dependencies)


class Loader:
    """`folder` holds the submission's files, if they are on disk.

    `skip` names statements that killed an earlier worker; `announce` hears of each in turn.
    """

    def __init__(
        self,
        submission: Submission,
        guard: Guard,
        folder: Path | None = None,
        skip: Collection[str] = (),
        announce: Callable[[Place | None], None] = lambda place: None,
    ) -> None:
        self._submission, self._guard, self._folder = submission, guard, folder
        self._skip, self._announce = set(skip), announce
        self._notes: dict[str, Note] = {}
        self._cells: dict[str, tuple[Source, int]] = {}
        self._whole: _Run | None = None
        self._partial: _Run | None = None
        self._run: _Run
        self._entered: Program | None = None

    @property
    def notes(self) -> list[Note]:
        return list(self._notes.values())

    @cached_property
    def _pristine(self) -> ProcessState:
        return ProcessState.now()

    def locate(self, filename: str, line: int) -> Place | None:
        if filename not in self._cells:
            return None
        source, cell = self._cells[filename]
        return source.place(cell, line)

    def _switch_to(self, program: Program | None) -> None:
        if self._entered is not program:
            if self._entered:
                self._entered.leave()
            if program:
                program.enter()
            self._entered = program

    @contextmanager
    def active(self) -> Iterator[None]:
        self._switch_to(self._run.program if self._whole or self._partial else None)
        try:
            yield
        finally:
            # In a worker there is no judge to make room for.
            if not self._guard.alone:
                self._switch_to(None)

    def _run_for(self, source: Source, after_cell: int | None) -> _Run:
        run = self._whole if after_cell is None else self._partial
        if not run or run.main != source or (after_cell and _cells_run(run) > after_cell):
            names = self._submission.modules.keys()
            run = _Run(source, Program(source, self._folder, self._pristine, names, self._load))
        if after_cell is None:
            self._whole = run
        else:
            self._partial = run
        return run

    def resolve(self, callee: Callee) -> tuple[Any, Lookup]:
        if callee.file in self._submission.unavailable:
            return None, Lookup(failure=self._submission.unavailable[callee.file])
        if callee.file not in self._submission.modules:
            return None, Lookup(failure=Failure("file-missing", {"file": f"{callee.file}.py"}))
        source = self._submission.modules[callee.file]
        self._run = self._run_for(source, callee.after_cell)
        with self.active():
            self._load_with_imports(callee.file, callee.after_cell)
        loaded = self._run.loaded[source]
        node, place = loaded.definitions.get(callee.name, (None, None))
        found = vars(loaded.module).get(callee.name)
        found = found if callable(found) else loaded.callables.get(callee.name)
        failure = loaded.syntax_error
        if not failure and (not callable(found) or (node and is_stub(node))):
            absent = Failure("todo") if node else Failure("function-missing", {"name": callee.name})
            failure = loaded.failures.get(callee.name) or self._misnamed(loaded, callee) or absent
        if failure and failure.traceback:
            place = failure.traceback[0]
        return found, Lookup(place, failure, self._run.dependencies.obstacles_to(callee.name))

    def _misnamed(self, loaded: _Loaded, callee: Callee) -> Failure | None:
        for statement in reversed(loaded.statements):
            for cause, node in attempts_in(statement.node, callee):
                place = self.locate(statement.code.co_filename, node.lineno)
                assert place
                return Failure(cause, {"name": callee.name, "found": node.name}, traceback=[place])
        return None

    def _load_with_imports(
        self, name: str, last_cell: int | None = None, seen: tuple[Source, ...] = ()
    ) -> None:
        """Imported files first, so that each of their statements has a guard of its own."""
        source = self._submission.modules[name]
        if source in seen:
            return
        if source not in self._run.loaded:
            for other in source.imported_names:
                if other in self._submission.modules and other not in LIBRARIES:
                    self._load_with_imports(other, seen=(*seen, source))
        self._run_cells(name, last_cell, guarded=True)

    def _load(self, name: str) -> ModuleType:
        """From inside an import, whose guard is already running."""
        if (source := self._submission.modules[name]) not in self._run.loaded:
            self._run_cells(name, None, guarded=False)
        return self._run.loaded[source].module

    def _run_cells(self, name: str, last_cell: int | None, guarded: bool) -> None:
        source = self._submission.modules[name]
        if source not in self._run.loaded:
            self._run.loaded[source] = _Loaded(self._run.program.new_module(name, source))
        loaded = self._run.loaded[source]
        for code in source.cells[loaded.cells_run : last_cell]:
            loaded.cells_run += 1
            self._run_cell(loaded, source, code, guarded)
        # `means = means(table)` in a scratch line must not cost the function.
        for function, value in loaded.callables.items() if last_cell is None else ():
            if not callable(vars(loaded.module).get(function)):
                setattr(loaded.module, function, value)

    def _run_cell(self, loaded: _Loaded, source: Source, code: str, guarded: bool) -> None:
        filename = f"{source.path}[{loaded.cells_run}]" if source.is_notebook else source.path
        self._cells[filename] = source, loaded.cells_run - 1
        linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
        try:
            statements = statements_of(code, filename, as_main=source.is_notebook)
        except SyntaxError as error:
            place = self.locate(filename, error.lineno or 1)
            assert place
            params = {"place": str(place)}
            failure = Failure("syntax-error", params, type(error).__name__, error.msg, [place])
            statements = [] if source.is_notebook else list(salvaged(code, filename))
            if source.is_notebook:
                names = re.findall(r"^[ \t]*(?:def|class)[ \t]+(\w+)", code, re.MULTILINE)
                loaded.failures |= dict.fromkeys(names, failure)
                self._run.dependencies.skip(self._note(place, failure), names_bound_in(code))
            else:
                loaded.syntax_error = failure
        loaded.statements += statements
        for statement in statements:
            place = self.locate(filename, statement.node.lineno)
            assert place
            outcome = self._execute(statement, vars(loaded.module), place, guarded)
            _record(loaded, statement.node, place, outcome)

    def _execute(
        self, statement: Statement, namespace: dict[str, Any], place: Place, guarded: bool
    ) -> Failure | None:
        def attempt(code: CodeType) -> Failure | None:
            if str(place) in self._skip:
                return Failure("definition-failed", traceback=[place])
            if statement.is_inert or not guarded:
                return _unguarded(code, namespace, place)
            self._announce(place)
            # A library's first import can be slow through no fault of the student's.
            seconds = self._guard.limits.for_rows(10**6 if statement.is_import else 0)
            failure = self._guard.run(lambda: exec(code, namespace), self.locate, seconds).failure
            self._announce(None)
            return failure

        failure = attempt(statement.code)
        if failure and failure.error_type and (lazy := statement.with_annotations_unread()):
            failure = attempt(lazy)
        # A stub needs nothing, whatever its annotations name.
        if not is_stub(statement.node):
            self._run.dependencies.add(statement.node, statement.code)
        if failure:
            left_out = names_left_out(statement.node, namespace)
            self._run.dependencies.skip(self._note(place, failure), left_out, failure.obstacle)
            if failure.halts:
                self._skip.add(str(place))
        return failure

    def _note(self, place: Place, failure: Failure) -> Note:
        note = Note("top-level-stopped", {"place": str(place)}, needs_a_look=True)
        if failure.error_type:
            note = Note("top-level-error", {"place": str(place), "error": failure.error})
        self._notes[repr(note)] = note
        return note


def _cells_run(run: _Run) -> int:
    return run.loaded[run.main].cells_run if run.main in run.loaded else 0


def _unguarded(code: CodeType, namespace: dict[str, Any], place: Place) -> Failure | None:
    try:
        exec(code, namespace)
    except (Exception, SystemExit) as error:
        failure = Failure("raised", {}, type(error).__name__, str(error), [place])
        return replace(failure, obstacle=obstacle_in(error, failure.error))
    return None


def _record(loaded: _Loaded, node: ast.stmt, place: Place, failure: Failure | None) -> None:
    """Keeps track of where each function was last defined, and why it was not."""
    namespace = vars(loaded.module)
    if isinstance(node, Definition):
        if failure:
            loaded.failures[node.name] = replace(failure, cause="definition-failed", params={})
            return
        earlier = loaded.definitions.get(node.name)
        if earlier and is_stub(node) and not is_stub(earlier[0]):
            loaded.failures[node.name] = Failure(
                "stub-comes-last", {"place": str(place)}, traceback=[place]
            )
        loaded.definitions[node.name] = node, place
        loaded.callables[node.name] = namespace.get(node.name)
    elif not failure and not isinstance(node, ast.Import):
        # A stub that was replaced some other way is no longer a stub.
        for name, value in loaded.callables.items():
            if callable(namespace.get(name)) and namespace[name] is not value:
                loaded.callables[name] = namespace[name]
                loaded.definitions[name] = node, place
