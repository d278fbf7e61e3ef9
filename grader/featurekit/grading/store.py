"""The one store of results: a result is reused until something that could change it has changed."""

import hashlib
import json
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import featurekit
from featurekit.courses import Course
from featurekit.engine.results import Result
from featurekit.grading.marking import versions
from featurekit.reports.result_json import from_document, to_json
from featurekit.reports.saving import save
from featurekit.submissions.submission import Submission
from featurekit.text import Lang
from featurekit.workers.limits import Limits


@cache
def _kit_digest() -> str:
    """Of the kit, and of every installed package's version: work may import any of them."""
    packages = sorted({x.name for folder in sys.path for x in Path(folder).glob("*.*-info")})
    digest = hashlib.sha256(ascii([versions(), packages]).encode())
    for path in sorted(Path(featurekit.__file__).parent.rglob("*")):
        if path.suffix in (".py", ".toml", ".html"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


@dataclass(frozen=True)
class StoredResult:
    """One student's place in the store."""

    path: Path
    fingerprint: str

    @classmethod
    def at(
        cls, path: Path, course: Course, work: Submission, seed: int, limits: Limits
    ) -> "StoredResult":
        facts = (work.digest, _kit_digest(), course.digest, course.assignment, seed, limits)
        return cls(path, hashlib.sha256(repr(facts).encode()).hexdigest())

    def document(self) -> dict[str, Any]:
        try:
            document = json.loads(self.path.read_bytes())
        except (OSError, ValueError):
            return {}
        return document if isinstance(document, dict) else {}

    def current(self) -> Result | None:
        """None, too, if the instructor may since have mended what no fingerprint covers."""
        if (document := self.document()).get("fingerprint") != self.fingerprint:
            return None
        result = from_document(document)
        return None if result.has_outside_cause else result

    def keep(self, result: Result, lang: Lang, **more: object) -> None:
        save(self.path, to_json(result, lang, fingerprint=self.fingerprint, **more))

    def forget(self) -> None:
        self.path.unlink(missing_ok=True)
