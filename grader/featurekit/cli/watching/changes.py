"""Which marks a save may have changed."""

import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import TypeVar

from featurekit.submissions.names import PACKAGE
from featurekit.submissions.submission import Submission

Key = TypeVar("Key")
_IMPORT = re.compile(r"^.*import[^(\n]*(?:\([^)]*\))?", re.MULTILINE)


def _differing(before: Mapping[Key, object], after: Mapping[Key, object]) -> set[Key]:
    return {key for key in {*before, *after} if before.get(key) != after.get(key)}


def edited(before: Submission, after: Submission) -> set[str]:
    unavailable = _differing(before.unavailable, after.unavailable)
    return _differing(before.modules, after.modules) | unavailable


def _in_a_string(end: str, code: str) -> bool:
    return any(end + mark in code for mark in "\"'/\\")


def _may_use(code: str, path: PurePosixPath) -> bool:
    """A data file's name may be put together, so its kind or its folder in a string is enough."""
    folders = [x for x in path.parts[:-1] if x != PACKAGE]
    if path.suffix == ".py":
        imported = re.findall(r"\w+", " ".join(_IMPORT.findall(code.replace("\\\n", ""))))
        return bool({path.stem, *folders}.intersection(imported) or _in_a_string(path.name, code))
    return any(_in_a_string(x, code) for x in [path.suffix or path.name, *folders])


def affected(before: Submission, after: Submission, ignored: Collection[str]) -> set[str]:
    """The modules that changed, and those that may use what changed, at any remove."""
    names = edited(before, after)
    changed = {x for x in _differing(before.files, after.files) if x.name not in ignored}
    changed |= {PurePosixPath(f"{name}.py") for name in names}
    if not changed:
        return set()
    scripts = {x: y.decode(errors="replace") for x, y in after.files.items() if x.suffix == ".py"}
    scripts |= {source.stored: source.text for source in after.modules.values()}
    waiting = list(changed)
    while waiting:
        path = waiting.pop()
        users = [x for x, code in scripts.items() if x not in changed and _may_use(code, path)]
        changed.update(users)
        waiting += users
    return names | {name for name, source in after.modules.items() if source.stored in changed}
