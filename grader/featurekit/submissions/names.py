"""What a file's name says about it. Light enough for every pytest run to import."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath

PACKAGE = "exercises"
"""The folder of a handout that holds the work."""


def is_python(path: PurePosixPath) -> bool:
    return path.name.lower().endswith((".py", ".py.txt"))


def is_test(path: PurePosixPath) -> bool:
    return bool(re.match(r"test_|conftest\.|.*_test\.", path.name, re.IGNORECASE))


def is_notebook(path: PurePosixPath) -> bool:
    return path.name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def exercise_file_of(path: PurePosixPath, files: Iterable[str]) -> str | None:
    """Reads through capitals, "(1)" and a name put in front, as downloads leave them."""
    if not is_python(path) or is_test(path):
        return None
    stem = unicodedata.normalize("NFKC", path.name).lower().partition(".py")[0]
    for file in files:
        number, *words = file.split("_")
        title = r"[\W_]*".join(words)
        if re.search(rf"(?<![a-z])ex[\W_]?0?{int(number[2:])}([\W_]*{title}|( ?\(\d+\))?$)", stem):
            return file
    return None
