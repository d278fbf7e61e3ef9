"""Loaded in a worker as if it were a student's file. Each call brings the code to run."""

import functools
import os
import sys
from typing import Any

_EFFECTS = (
    *("os.remove", "os.rename", "os.rmdir", "os.truncate", "os.chmod", "os.link", "shutil."),
    *("os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile", "os.kill"),
    *("subprocess.", "socket.", "sqlite3.connect"),
)


def _refuse_effects(event: str, arguments: tuple[Any, ...]) -> None:
    """Nobody wrote the edited code, and an edited path may be any file's."""
    opens_path = event == "open" and not isinstance(arguments[0], int)
    if event.startswith(_EFFECTS) or (opens_path and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise PermissionError(event)


def _defined(code: str) -> dict[str, Any]:
    names = {x: globals()[x] for x in ("__builtins__", "__name__", "__package__", "__file__")}
    exec(code, names)
    return names


_defined_once = functools.cache(_defined)


def run(*arguments: Any, _code: str, _name: str, _afresh: bool, **options: Any) -> Any:
    return (_defined if _afresh else _defined_once)(_code)[_name](*arguments, **options)


sys.addaudithook(_refuse_effects)
