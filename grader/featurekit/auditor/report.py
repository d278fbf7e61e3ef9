"""What an audit found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from featurekit.auditor.features import Features
from featurekit.engine.evidence import grid
from featurekit.engine.results import Evidence
from featurekit.engine.shapes import Shown
from featurekit.text import Lang, say

Verdict = Literal["clean", "leaks", "inconclusive"]
LEAKS = (
    "own-label",
    "mirror",
    "after-the-fact",
    "test-shapes-train",
    "held-out-rows-mix",
    "future-labels",
    "future-rows",
)
UNCHECKED = "unchecked"
ROWS_SHOWN = 3


@dataclass(frozen=True)
class AuditFinding:
    """A leak in one column, a slight dependence, or something that could not be checked."""

    id: str
    column: str = ""
    change: str = ""
    """The key of the sentence that says what was changed; for `unchecked`, the law's id."""
    params: dict[str, str] = field(default_factory=dict)
    evidence: Evidence = field(default_factory=Evidence)

    def say(self, lang: Lang) -> str:
        key = f"unchecked.{self.change}" if self.id == UNCHECKED else f"finding.{self.id}"
        return say(f"audit.{key}", lang, column=self.column, **self.params)

    def say_proof(self, lang: Lang) -> str:
        proved = self.change and self.id != UNCHECKED
        return say(f"audit.change.{self.change}", lang, **self.params) if proved else ""

    def say_cure(self, lang: Lang) -> str:
        return say(f"audit.cure.{self.id}", lang) if self.id in LEAKS else ""

    @property
    def message(self) -> str:
        return self.say("en")

    @property
    def proof(self) -> str:
        return self.say_proof("en")

    @property
    def cure(self) -> str:
        return self.say_cure("en")


def unchecked(law: str, reason: object = "") -> AuditFinding:
    return AuditFinding(UNCHECKED, change=law, params={"reason": str(reason)})


def before_and_after(
    given: pd.DataFrame,
    rows: Sequence[int] | Any,
    column: str,
    results: tuple[Features, Features],
    changed: pd.DataFrame | None = None,
    title: str = "",
) -> Evidence:
    """A few rows of `given`, what became of its `changed` columns, and the feature's two values."""
    rows = list(rows)[:ROWS_SHOWN]
    shown: Shown = [("index", "", given.index[rows].tolist())]
    shown += [("given", str(name), x.iloc[rows].tolist()) for name, x in given.items()]
    if changed is not None:
        shown += [("changed", str(name), x.iloc[rows].tolist()) for name, x in changed.items()]
    shown += [("yours", column, results[0].shown(column, rows))]
    shown += [("changed", column, results[1].shown(column, rows))]
    return Evidence(grids=[grid(shown, title=title)])


@dataclass(frozen=True)
class Harm:
    """A small model's score on the training rows, cross-validated, and on held-out rows."""

    metric: str
    train: float
    held_out: float


@dataclass(frozen=True)
class Report:
    findings: list[AuditFinding]
    notes: list[AuditFinding]
    harm: Harm | None = None
    calls: int = 0
    rows: int = 0
    """How many of the table's rows the probes were made from."""

    @property
    def verdict(self) -> Verdict:
        if self.findings:
            return "leaks"
        return "inconclusive" if any(note.id == UNCHECKED for note in self.notes) else "clean"

    def __str__(self) -> str:
        from featurekit.auditor.rendering import audit_text

        return audit_text(self, "en")
