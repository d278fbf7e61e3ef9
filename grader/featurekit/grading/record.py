"""What a marks folder remembers: how it is marked, and what each student handed in."""

import hashlib
import json
import secrets
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from featurekit.reports.saving import encoded, save_if_changed
from featurekit.settings import Assignment, BadSettings, LatePolicy
from featurekit.submissions.answers import Answer
from featurekit.submissions.entries import Sender
from featurekit.submissions.submission import Submission
from featurekit.workers.limits import Limits

RECORD, HANDIN, RESULT = "marking.json", "handin.json", "result.json"
Stored = TypeVar("Stored")


class Record(msgspec.Struct):
    seed: int
    lang: str | None = None
    course: str | None = None
    """The name of the course; None until one is chosen."""
    course_folder: str | None = None
    """None for the default course, which moves with the installation."""
    assignment: Assignment = Assignment()
    late: LatePolicy = LatePolicy()
    time_limit: float = Limits.seconds
    memory_limit: int = Limits.memory_mb
    grades: str = ""
    """The digest of `grades.csv` as the kit wrote it."""
    overrides: dict[str, str] = {}
    """For each row of `overrides.csv`, the digest of the work that it was written for."""
    comments: set[str] = set()
    """Those that the kit wrote for the LMS, and so may replace."""


class Handin(msgspec.Struct):
    student: str
    digest: str = ""
    """Of the work that is marked; empty if it was marked before digests were kept."""
    classes: dict[str, str] = {}
    """The digest of this student's work in each CLASS, by its path."""
    sender: Sender | None = None
    days_late: int | None = None
    fault: str = ""
    answers: dict[str, Answer] = {}


def digest_of(content: str | bytes) -> str:
    return hashlib.sha256(encoded(content)).hexdigest()


def work_digest(work: Submission) -> str:
    """Unlike `Submission.digest`, the same whichever exercises are assigned."""
    files = sorted((str(path), digest_of(content)) for path, content in work.files.items())
    return digest_of(ascii(files or work.notes))


def _read(path: Path, kind: type[Stored]) -> Stored | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind) if path.is_file() else None
    except msgspec.MsgspecError as error:
        raise BadSettings(f"{path} is damaged: {error}. Restore it, or delete it.") from error


def write(path: Path, stored: Record | Handin) -> None:
    data = msgspec.json.encode(stored, order="deterministic")
    save_if_changed(path, msgspec.json.format(data) if isinstance(stored, Record) else data)


def result_document(folder: Path) -> dict[str, Any]:
    try:
        document = json.loads((folder / RESULT).read_bytes())
    except (OSError, ValueError):
        return {}
    return document if isinstance(document, dict) and "exercises" in document else {}


def read_record(out: Path) -> Record | None:
    """None for a new folder. One with results but no record is marked as those results were."""
    if record := _read(out / RECORD, Record):
        return record
    document = next(filter(None, map(result_document, sorted(out.glob("*/")))), None)
    return Record(document["seed"], document["lang"]) if document else None


def new_record() -> Record:
    """Students know the tables of seed 0."""
    return Record(seed=1 + secrets.randbelow(10**9))


def read_handins(out: Path) -> dict[str, Handin]:
    """By the name of each student's folder."""
    handins = {}
    for folder in sorted(out.glob("*/")):
        if handin := _read(folder / HANDIN, Handin):
            handins[folder.name] = handin
        elif document := result_document(folder):
            handins[folder.name] = Handin(document["student"])
    # A copy of a student's folder is no second student.
    shortest_last = sorted(handins, key=len, reverse=True)
    return {x: handins[x] for x in sorted({handins[x].student: x for x in shortest_last}.values())}
