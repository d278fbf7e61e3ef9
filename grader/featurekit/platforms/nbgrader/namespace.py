"""A student's functions as they stand in a running notebook."""

import inspect
import linecache
import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from featurekit.engine.calls import Callee, Lookup
from featurekit.engine.results import Failure, Place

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


class Namespace:
    """`shell` is IPython's, or None in a notebook that was exported as a script."""

    def __init__(self, names: dict[str, Any], shell: Any) -> None:
        self._names, self._shell = names, shell

    def resolve(self, callee: Callee) -> tuple[Any, Lookup]:
        found = self._names.get(callee.name)
        if callable(found):
            return found, Lookup(failure=Failure("todo") if _only_raises(found) else None)
        cause = "name-reused" if callee.name in self._names else "cell-not-run"
        return None, Lookup(failure=Failure(cause, {"name": callee.name}))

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
