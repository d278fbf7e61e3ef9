"""Loaded in a worker as if it were a student's file. Each call brings the code to run."""

import os
import sys
from typing import Any

_CHANGES = ("os.remove", "os.rename", "os.rmdir", "os.truncate", "os.chmod", "os.link", "shutil.")
_REACHES_OUT = ("os.system", "os.exec", "os.spawn", "os.posix_spawn", "subprocess.", "socket.")


def _refuse_effects(event: str, arguments: tuple[Any, ...]) -> None:
    """Nobody wrote the edited code, and an edited path may be any file's."""
    writes = event == "open" and not isinstance(arguments[0], int)
    if (writes and arguments[2] & (os.O_WRONLY | os.O_RDWR)) or event.startswith(
        (*_CHANGES, *_REACHES_OUT, "sqlite3.connect", "os.kill", "os.startfile")
    ):
        raise PermissionError(event)


def run(*arguments: Any, _code: str, _name: str, **options: Any) -> Any:
    names = {x: globals()[x] for x in ("__builtins__", "__name__", "__package__", "__file__")}
    exec(_code, names)
    return names[_name](*arguments, **options)


sys.addaudithook(_refuse_effects)
