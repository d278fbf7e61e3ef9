"""Turn a submission's text into modules, one top-level statement at a time.

So a scratch line that raises or hangs is noted and skipped, and the definitions after it count.
"""

import __future__

import ast
import builtins
import linecache
import re
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from types import CodeType, ModuleType
from typing import Any, NoReturn

from featurekit.checking.calls import Callee, Lookup
from featurekit.checking.results import Failure, Note, Place
from featurekit.running.guard import Guard
from featurekit.running.submission import Definition, Source, Submission, is_stub, parse

PACKAGE = "exercises"
_LIBRARIES = sys.stdlib_module_names | {
    *("numpy", "pandas", "scipy", "sklearn", "matplotlib", "seaborn", "pytest", "hypothesis"),
    *("phoneboard", "featurekit"),
}
_OFF_LIMITS = re.compile(r"featurekit\.(course|checking|running)\b|solutions\b")
_BLOCK_START = re.compile(r"^(?=(def|class|import|from) |[A-Za-z_]\w* = )", re.MULTILINE)


class InputRefused(EOFError):
    pass


class GraderOffLimits(ImportError):
    pass


def _refuse_input(prompt: object = "") -> NoReturn:
    raise InputRefused("input() has nobody to ask")


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """In `import seaborn, numpy`, a missing library should not take the other with it."""
    if not isinstance(node, ast.Import):
        return [node]
    return [ast.copy_location(ast.Import([name]), node) for name in node.names]


def _compile(code: str, filename: str) -> list[tuple[ast.stmt, CodeType]]:
    # Annotations are not evaluated, so a slip in one costs nothing.
    flags = __future__.annotations.compiler_flag
    with warnings.catch_warnings(action="ignore"):
        try:
            return [
                (node, compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True))
                for statement in parse(code, filename).body
                for node in _one_import_each(statement)
            ]
        except RecursionError as error:
            raise SyntaxError(str(error), (filename, 1, 1, "")) from error


def _salvage(code: str, filename: str) -> Iterator[tuple[ast.stmt, CodeType]]:
    """The parts of a broken file that compile, for the other files that import from it."""
    starts = [match.start() for match in _BLOCK_START.finditer(code)]
    for start, end in zip(starts, [*starts[1:], len(code)]):
        try:
            yield from _compile("\n" * code.count("\n", 0, start) + code[start:end], filename)
        except SyntaxError:
            continue


class _Loaded:
    def __init__(self, module: ModuleType) -> None:
        self.module = module
        self.syntax_error: Failure | None = None
        self.definitions: dict[str, tuple[ast.stmt, Place]] = {}
        self.failures: dict[str, Failure] = {}
        self.callables: dict[str, Any] = {}


class Loader:
    """`skip` names statements that killed an earlier worker; `announce` hears of each in turn."""

    def __init__(
        self,
        submission: Submission,
        guard: Guard,
        skip: Collection[str] = (),
        announce: Callable[[Place | None], None] = lambda place: None,
    ) -> None:
        self.notes: list[Note] = []
        self._submission, self._guard, self._skip, self._announce = (
            submission,
            guard,
            skip,
            announce,
        )
        self._loaded: dict[Source, _Loaded] = {}
        self._cells: dict[str, tuple[Source, int | None, list[str]]] = {}
        self._package = ModuleType(PACKAGE)
        self._builtins = vars(builtins) | {
            "__import__": self._import,
            "input": _refuse_input,
            "display": lambda *values, **_: print(*values),
        }

    def locate(self, filename: str, line: int) -> Place | None:
        if filename not in self._cells:
            return None
        source, cell, lines = self._cells[filename]
        code = lines[line - 1].strip()[:200] if 0 < line <= len(lines) else ""
        return Place(source.path, line, cell, code)

    def resolve(self, callee: Callee) -> tuple[Any, Lookup]:
        if callee.file in self._submission.unavailable:
            return None, Lookup(failure=self._submission.unavailable[callee.file])
        if callee.file not in self._submission.modules:
            return None, Lookup(failure=Failure("file-missing", {"file": f"{callee.file}.py"}))
        self._load_imports_of(callee.file)
        loaded = self._loaded[self._submission.modules[callee.file]]
        node, place = loaded.definitions.get(callee.name, (None, None))
        found = vars(loaded.module).get(callee.name)
        failure = loaded.syntax_error
        if not failure and (not callable(found) or (node and is_stub(node))):
            absent = Failure("todo") if node else Failure("function-missing", {"name": callee.name})
            failure = loaded.failures.get(callee.name, absent)
        if failure and failure.traceback:
            place = failure.traceback[0]
        return found, Lookup(place, failure)

    def _load_imports_of(self, name: str, seen: tuple[Source, ...] = ()) -> None:
        """Imported files first, so that each of their statements has a guard of its own."""
        source = self._submission.modules[name]
        if source in self._loaded or source in seen:
            return
        for other in source.imported_names:
            if other in self._submission.modules and other not in _LIBRARIES:
                self._load_imports_of(other, (*seen, source))
        self._load(name, guarded=True)

    def _load(self, name: str, guarded: bool = False) -> ModuleType:
        source = self._submission.modules[name]
        if source not in self._loaded:
            module = ModuleType(f"{PACKAGE}.{name}")
            vars(module).update(
                __builtins__=self._builtins, __package__=PACKAGE, __file__=source.path
            )
            # Dataclasses and pickle look a class's module up here.
            sys.modules[module.__name__] = module
            loaded = self._loaded[source] = _Loaded(module)
            for number, code in enumerate(source.cells, 1):
                self._run_cell(
                    loaded, source, number if source.is_notebook else None, code, guarded
                )
            # `typical_price = typical_price(board)` in a scratch line must not cost the function.
            for function, value in loaded.callables.items():
                if not callable(vars(module).get(function)):
                    setattr(module, function, value)
        setattr(self._package, name, self._loaded[source].module)
        return self._loaded[source].module

    def _run_cell(
        self, loaded: _Loaded, source: Source, cell: int | None, code: str, guarded: bool
    ) -> None:
        filename = source.path if cell is None else f"{source.path}[{cell}]"
        self._cells[filename] = source, cell, code.split("\n")
        linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
        try:
            statements = _compile(code, filename)
        except SyntaxError as error:
            place = self.locate(filename, error.lineno or 1)
            assert place
            params = {"place": str(place)}
            failure = Failure("syntax-error", params, type(error).__name__, error.msg, [place])
            statements = [] if source.is_notebook else list(_salvage(code, filename))
            if source.is_notebook:
                names = re.findall(r"^\s*(?:def|class)\s+(\w+)", code, re.MULTILINE)
                loaded.failures |= dict.fromkeys(names, failure)
                self._note(place, failure)
            else:
                loaded.syntax_error = failure
        for node, compiled in statements:
            place = self.locate(filename, node.lineno)
            assert place
            self._run_statement(loaded, node, compiled, place, guarded)

    def _run_statement(
        self, loaded: _Loaded, node: ast.stmt, compiled: CodeType, place: Place, guarded: bool
    ) -> None:
        namespace = vars(loaded.module)
        plain_def = (
            isinstance(node, ast.FunctionDef)
            and not node.decorator_list
            and all(
                isinstance(x, ast.Constant | None)
                for x in [*node.args.defaults, *node.args.kw_defaults]
            )
        )
        failure = None
        if str(place) in self._skip:
            failure = Failure("definition-failed", traceback=[place])
        elif plain_def or isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            exec(compiled, namespace)
        elif guarded:
            self._announce(place)
            seconds = self._guard.limits.for_rows(10**6 if _is_import(node) else 0)
            failure = self._guard.run(
                lambda: exec(compiled, namespace), self.locate, seconds
            ).failure
            self._guard.libraries.restore()
            self._announce(None)
        else:
            # Imported from inside a call, whose guard is already running.
            try:
                exec(compiled, namespace)
            except (Exception, SystemExit) as error:
                failure = Failure("raised", {}, type(error).__name__, str(error), [place])
        if failure:
            self._note(place, failure)
        if isinstance(node, Definition):
            if failure:
                loaded.failures[node.name] = replace(failure, cause="definition-failed", params={})
            else:
                earlier = loaded.definitions.get(node.name)
                if earlier and is_stub(node) and not is_stub(earlier[0]):
                    loaded.failures[node.name] = Failure("stub-comes-last", {"place": str(place)})
                loaded.definitions[node.name] = node, place
                loaded.callables[node.name] = namespace.get(node.name)
        elif not failure and isinstance(node, ast.Assign | ast.ImportFrom | ast.If | ast.Try):
            # A stub that was replaced some other way is no longer a stub.
            for name, value in loaded.callables.items():
                if callable(namespace.get(name)) and namespace[name] is not value:
                    loaded.callables[name] = namespace[name]
                    loaded.definitions[name] = node, place

    def _note(self, place: Place, failure: Failure) -> None:
        if failure.error_type:
            params = {"place": str(place), "error": failure.error}
            self.notes.append(Note("top-level-error", params))
        else:
            self.notes.append(Note("top-level-stopped", {"place": str(place)}, needs_a_look=True))

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """The student's own files, in all three spellings; a stray pandas.py changes nothing."""
        modules, wanted = self._submission.modules, fromlist or ()
        if not level and any(
            _OFF_LIMITS.match(x) for x in [name, *(f"{name}.{y}" for y in wanted)]
        ):
            raise GraderOffLimits(name)
        in_package = bool(level) or name.partition(".")[0] == PACKAGE
        own = name.removeprefix(PACKAGE).lstrip(".") if in_package and not level else name
        if in_package and not own:
            for each in modules.keys() & set(wanted):
                self._load(each)
            return self._package
        if in_package:
            if own not in modules:
                raise ModuleNotFoundError(f"No module named {own!r} beside this file")
            module = self._load(own)
            return module if wanted else self._package
        if name in modules and name not in _LIBRARIES:
            return self._load(name)
        library = builtins.__import__(name, globals, locals, wanted, level)
        # A helper may happen to share a library's name, as `statistics.py` does.
        lacking = name in modules and not all(x == "*" or hasattr(library, x) for x in wanted)
        return self._load(name) if lacking else library


def _is_import(node: ast.stmt) -> bool:
    """A library's first import can be slow through no fault of the student's."""
    return isinstance(node, ast.Import | ast.ImportFrom)
