"""The library versions that a handout pins, against those that are installed here."""

import re
from functools import cache
from importlib.metadata import version
from pathlib import Path

from featurekit.engine.results import Note
from featurekit.settings import settings_for
from featurekit.submissions.submission import Submission

REQUIREMENTS = "requirements.txt"
_STUDENTS_LIBRARIES = ("pandas", "numpy", "scikit-learn", "scipy")
_PIN = re.compile(rb"^([a-z-]+)==(\d{1,4}\.\d{1,4})\b", re.MULTILINE)

Pins = dict[str, str]
"""Each library's major and minor version: a patch adds and removes nothing."""


@cache
def installed() -> dict[str, str]:
    return {name: version(name) for name in (*_STUDENTS_LIBRARIES, "hypothesis")}


def _pins_in(requirements: bytes) -> Pins:
    pins = {name.decode(): pinned.decode() for name, pinned in _PIN.findall(requirements)}
    return {name: pins[name] for name in _STUDENTS_LIBRARIES if name in pins}


def pins_of(work: Submission) -> Pins:
    roots = sorted({source.root for source in work.modules.values()})
    return _pins_in(b"\n".join(work.files.get(root / REQUIREMENTS, b"") for root in roots))


def pins_around(path: Path) -> Pins:
    """Those of the handout in which this path lies, if it lies in one."""
    folder = settings_for(path).folder
    file = folder and folder / REQUIREMENTS
    return _pins_in(file.read_bytes()) if file and file.is_file() else {}


def other_versions(pins: Pins) -> Note | None:
    if not (differing := [x for x in pins if not f"{installed()[x]}.".startswith(f"{pins[x]}.")]):
        return None
    params = {
        "pinned": ", ".join(f"{name} {pins[name]}" for name in differing),
        "installed": ", ".join(f"{name} {installed()[name]}" for name in differing),
    }
    return Note("other-versions", params, needs_a_look=True)
