"""A student's functions as they stand in a running notebook."""

import ast
import inspect
import linecache
import re
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from featurekit.engine.calls import Callee, Lookup
from featurekit.engine.results import Failure, Place
from featurekit.grading.repairs.excerpt import excerpt
from featurekit.platforms.nbgrader.stopped_cells import StoppedCells
from featurekit.submissions.notebooks import as_python
from featurekit.submissions.submission import Definition, Source, Submission, is_stub, parse
from featurekit.workers.misnamed import attempts_in

_METHODS = ("fit", "transform", "fit_transform", "predict")
_CELL_FILE = re.compile(r"ipykernel_\d+[/\\]\d+\.py$|ipython-input-")


def _only_raises(found: Any) -> bool:
    """A stub names nothing but its error. A class's source is not to be had in a notebook."""
    if isinstance(found, type):
        methods = [x for name, x in vars(found).items() if callable(x) and name in _METHODS]
        return bool(methods) and all(map(_only_raises, methods))
    code = getattr(inspect.unwrap(found), "__code__", None)
    return (
        code is not None
        and code.co_names == ("NotImplementedError",)
        and code.co_nlocals == code.co_argcount
    )


@cache
def _statements(cell: str) -> list[ast.stmt]:
    try:
        return parse(as_python(cell)).body
    except SyntaxError:
        return []


def _definitions(cell: str, name: str) -> list[Definition]:
    return [x for x in _statements(cell) if isinstance(x, Definition) and x.name == name]


def _raises_above_work(node: Definition) -> list[ast.Raise]:
    """The compiler drops what stands below a `raise`, so such a function looks like a stub."""
    functions = node.body if isinstance(node, ast.ClassDef) else [node]
    written = (x for x in functions if isinstance(x, ast.FunctionDef) and not is_stub(x))
    return [x for function in written for x in function.body if isinstance(x, ast.Raise)]


def _hidden_in(cell: str, shown: str, callee: Callee, is_replaced: bool) -> Failure | None:
    def place_of(node: ast.stmt) -> Place:
        return Place(shown, node.lineno, code=cell.split("\n")[node.lineno - 1].strip()[:200])

    own = [] if is_replaced else _definitions(cell, callee.name)
    if own and is_stub(own[-1]) and not all(map(is_stub, own)):
        place = place_of(own[-1])
        return Failure("stub-comes-last", {"place": str(place)}, traceback=[place])
    if raising := own and _raises_above_work(own[-1]):
        return Failure("still-raises", traceback=[place_of(raising[0])])
    for cause, node in (x for each in _statements(cell) for x in attempts_in(each, callee)):
        return Failure(cause, {"name": callee.name, "found": node.name}, traceback=[place_of(node)])
    return None


class Namespace:
    """`shell` is IPython's, or None in a notebook that was exported as a script."""

    def __init__(self, names: dict[str, Any], shell: Any, stopped: StoppedCells | None) -> None:
        self._names, self._shell, self._stopped = names, shell, stopped

    def resolve(self, callee: Callee) -> tuple[Any, Lookup]:
        if self._stopped and (stop := self._stopped.failure_of(callee.name)):
            return None, Lookup(failure=stop)
        found = self._names.get(callee.name)
        if callable(found):
            is_unwritten = _only_raises(found)
            failure = (self._hidden_attempt(callee) or Failure("todo")) if is_unwritten else None
            return found, Lookup(failure=failure)
        if callee.name in self._names:
            return None, Lookup(failure=Failure("name-reused", {"name": callee.name}))
        not_run = Failure("cell-not-run", {"name": callee.name})
        return None, Lookup(failure=self._hidden_attempt(callee) or not_run)

    def _hidden_attempt(self, callee: Callee) -> Failure | None:
        """The latest among the cells that have run: misspelt, indented, or above its stub."""
        ran = list(enumerate(self._shell.history_manager.input_hist_raw if self._shell else ()))
        latest = max((at for at, cell in ran if _definitions(cell, callee.name)), default=0)
        found = (_hidden_in(cell, f"In[{at}]", callee, at < latest) for at, cell in reversed(ran))
        return next(filter(None, found), None)

    def work_on(self, callee: Callee, notebook: str) -> Submission:
        """Of the cells that have run, the latest versions of those that an answer rests on."""
        ran = tuple(map(as_python, self._shell.history_manager.input_hist_raw))
        used = {part.cell for part in excerpt(Source(notebook, ran), callee.name)}
        cells = tuple(ran[at] for at in sorted(used))
        return Submission({callee.file: Source(notebook, cells, is_notebook=True)})

    def active(self) -> AbstractContextManager[None]:
        return nullcontext()

    def locate(self, filename: str, line: int) -> Place | None:
        path = Path(filename)
        if _CELL_FILE.search(filename):
            # Colab's older IPython does not know a cell's number.
            name_of = getattr(self._shell.compile, "format_code_name", lambda _: None)
            _, shown = name_of(filename) or ("", "In[ ]")
        elif path.parent == Path.cwd() or filename == self._names.get("__file__"):
            shown = path.name
        else:
            return None
        return Place(shown, line, code=linecache.getline(filename, line).strip()[:200])
