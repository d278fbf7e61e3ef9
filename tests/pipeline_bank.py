"""The made-up pipelines in tests/pipelines/, each with its table and its model-labelled verdict."""

import importlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import featurekit
from public_tables import TABLES

_declared = []


@dataclass(frozen=True)
class Specimen:
    name: str
    pipeline: Any
    table: str
    expect: str
    """Either "clean", "slight", or the id of a leak."""
    forbidden: tuple[str, ...] = ()
    time: str | None = None
    module: str = ""

    def __str__(self):
        return f"{self.module}-{self.name}"

    @property
    def leaks(self):
        return self.expect not in ("clean", "slight")

    def audit(self, seed=0):
        table = TABLES[self.table]()
        return featurekit.audit_pipeline(
            self.pipeline, table.rows, table.target, self.forbidden, self.time, seed=seed
        )


def misjudged(specimen, report):
    """What is wrong with this report, if anything."""
    if specimen.leaks:
        named = specimen.expect in {finding.id for finding in report.findings}
        return None if named else f"{specimen.expect} was missed ({report.verdict})"
    if report.verdict != "clean":
        return f"honest, but {report.verdict}"
    return "slight, but silent" if specimen.expect == "slight" and not report.notes else None


def specimen(table, expect, forbidden=(), time=None):
    """Declares `build(train, test)`, `features(table)`, or a function that makes a transformer."""

    def declare(function):
        pipeline = function if function.__code__.co_argcount else function()
        module = function.__module__.rpartition(".")[2]
        _declared.append(
            Specimen(function.__name__, pipeline, table, expect, tuple(forbidden), time, module)
        )
        return function

    return declare


@cache
def specimens(module="*"):
    names = [x.stem for x in sorted(Path(__file__).with_name("pipelines").glob(f"{module}.py"))]
    for name in names:
        importlib.import_module(f"pipelines.{name}")
    return [each for each in _declared if each.module in names]
