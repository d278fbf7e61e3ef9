"""All that the engine knows of a student: ask for a function, call it, get plain data back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from featurekit.engine.cases import Case
from featurekit.engine.plain import Plain
from featurekit.engine.results import Failure, Note, Place


@dataclass(frozen=True)
class Callee:
    file: str
    name: str
    positional: tuple[str, ...]
    after_cell: int | None = None
    """In a notebook: as it stands once this cell has run, and not at the end."""


@dataclass(frozen=True)
class Lookup:
    place: Place | None = None
    failure: Failure | None = None
    obstacles: list[Note] = field(default_factory=list)
    """What stopped the top-level lines on which this function depends."""


@dataclass(frozen=True)
class Change:
    """`cells` is what stands there after the call."""

    what: Literal["rows", "columns", "values", "name", "type", "other"] = "other"
    column: str = ""
    cells: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    value: Plain | None = None
    failure: Failure | None = None
    changed: dict[str, Change] = field(default_factory=dict)
    """The arguments that the call did not leave as they were."""
    printed: str = ""
    seconds: float = 0.0
    """CPU time inside the student's code."""


class Student(Protocol):
    def find(self, callee: Callee) -> Lookup:
        """Begin an exercise."""

    def call(self, callee: Callee, cases: Sequence[Case]) -> list[Outcome]:
        """One outcome per case, ending early with one that halts."""
