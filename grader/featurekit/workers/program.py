"""What one exercise file has to itself, as if Python had been started for it alone.

That is its working directory, the process's settings, and its own copy of the student's modules.
"""

import builtins
import inspect
import re
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from featurekit.settings import DEFAULT_PACKAGE
from featurekit.submissions.names import PACKAGE
from featurekit.submissions.submission import Source
from featurekit.workers.process_state import ProcessState

LIBRARIES = sys.stdlib_module_names | {
    *("numpy", "pandas", "scipy", "sklearn", "matplotlib", "seaborn", "pytest", "hypothesis"),
    "featurekit",
}
_OFF_LIMITS = re.compile(
    rf"(featurekit\.(course(_\w+)?|engine|workers)|solutions|kit\.course|{DEFAULT_PACKAGE})\b"
)


class InputRefused(EOFError):
    pass


class GraderOffLimits(ImportError):
    pass


def refuse_input(prompt: object = "") -> NoReturn:
    raise InputRefused("input() has nobody to ask")


class Program:
    """`load` gives the module for each of the `names` that were found as text.

    The student's other files in `folder` are imported by Python itself.
    """

    def __init__(
        self,
        main: Source,
        folder: Path | None,
        pristine: ProcessState,
        names: Collection[str],
        load: Callable[[str], ModuleType],
    ) -> None:
        self._folder, self._names, self._load = folder, names, load
        self._package = ModuleType(PACKAGE)
        self._package.__path__ = [str(folder / main.folder)] if folder else []
        self._modules = {PACKAGE: self._package}
        self._state = self._pristine = pristine
        if folder:
            # After the libraries, so that a stray pandas.py changes nothing.
            path = [*pristine.path, str(folder / main.folder), str(folder / main.root)]
            self._state = replace(pristine, folder=str(folder / main.root), path=path)
        self._builtins = vars(builtins) | {
            "__import__": self._import,
            "input": refuse_input,
            "display": lambda *values, **_: print(*values),
        }

    def enter(self) -> None:
        self._outer_modules = sys.modules.copy()
        sys.modules.update(self._modules)
        self._outer_state = self._state.swap_in()

    def leave(self) -> None:
        self._state = self._outer_state.swap_in()
        new = sys.modules.keys() - self._outer_modules.keys()
        self._modules |= {name: sys.modules[name] for name in new if self._is_own(name)}
        for name in self._modules:
            sys.modules.pop(name, None)
            if name in self._outer_modules:
                sys.modules[name] = self._outer_modules[name]

    def _is_own(self, name: str) -> bool:
        if name.startswith(f"{PACKAGE}."):
            return True
        spec = inspect.getattr_static(sys.modules.get(name.partition(".")[0]), "__spec__", None)
        if not (self._folder and isinstance(spec, ModuleSpec)):
            return False
        path = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), ""))
        # The student's virtual environment may lie in their folder too.
        libraries = (x for x in map(Path, self._pristine.path) if self._folder in x.parents)
        return path.is_relative_to(self._folder) and not any(map(path.is_relative_to, libraries))

    def new_module(self, name: str, source: Source) -> ModuleType:
        module = ModuleType(f"{PACKAGE}.{name}")
        file = str(self._folder / source.stored) if self._folder else source.path
        vars(module).update(__builtins__=self._builtins, __package__=PACKAGE, __file__=file)
        # Dataclasses and pickle look a class's module up here.
        sys.modules[module.__name__] = self._modules[module.__name__] = module
        return module

    def _own(self, name: str) -> ModuleType:
        setattr(self._package, name, module := self._load(name))
        return module

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """The student's own files, in all three spellings."""
        wanted = fromlist or ()
        if not level and any(
            _OFF_LIMITS.match(x) for x in [name, *(f"{name}.{y}" for y in wanted)]
        ):
            raise GraderOffLimits(name)
        if level == 1 or name.partition(".")[0] == PACKAGE:
            inner = name if level else name.removeprefix(PACKAGE).lstrip(".")
            if inner in self._names:
                module = self._own(inner)
                return module if wanted else self._package
            for each in () if inner else wanted:
                if each in self._names:
                    self._own(each)
        elif name in self._names and name not in LIBRARIES:
            return self._own(name)
        library = builtins.__import__(name, globals, locals, wanted, level)
        # A helper may happen to share a library's name, as `statistics.py` does.
        lacking = name in self._names and not all(x == "*" or hasattr(library, x) for x in wanted)
        return self._own(name) if lacking else library
