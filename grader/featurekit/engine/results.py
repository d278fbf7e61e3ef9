"""What marking produces. Nothing here depends on a language until it is said."""

from dataclasses import dataclass, field, replace
from typing import Literal

from featurekit.text import Lang, catalogue, say

Kind = Literal["correctness", "robustness", "leakage", "metric"]
Status = Literal["passed", "wrong", "todo", "crashed", "timeout"]
TIMEOUTS = ("timeout", "asleep", "too-slow")
"""The findings that give the status `timeout`."""
NOT_ATTEMPTED = (
    "todo",
    "function-missing",
    "file-missing",
    "refused",
    "over-budget",
)
"""The findings that give the status `todo`."""
SKIPPED = ("top-level-error", "top-level-stopped")
"""The notes on code that did not run. What that cost is known only once the marks are."""
OUTSIDE_CAUSES = (
    "module-missing",
    "import-not-handed-in",
    "library-lacks",
    "other-versions",
    "file-not-there",
    "access-refused",
    "worker-broken",
)
"""The notes which say that points may have been lost to the machine, and not to the work."""
Role = Literal[
    "index",
    "given",
    "yours",
    "expected",
    "alone",
    "changed",
    "repeated",
    "flipped",
    "before",
    "after",
]


@dataclass(frozen=True)
class Place:
    """A line of the student's code. `line` counts within `cell` when the file is a notebook."""

    path: str
    line: int
    cell: int | None = None
    code: str = ""
    cell_title: str = ""
    """What the cell holds. Its number counts Markdown cells, and is nowhere on the screen."""

    def __str__(self) -> str:
        cell = "" if self.cell is None else f" ({self.cell_title or f'cell {self.cell}'})"
        return f"{self.path}{cell}:{self.line}"


@dataclass(frozen=True)
class Failure:
    """Why there is no result: an exception (`cause` is "raised"), or the id of a finding."""

    cause: str
    params: dict[str, str] = field(default_factory=dict)
    error_type: str = ""
    error_text: str = ""
    traceback: list[Place] = field(default_factory=list)
    halts: bool = False
    """A hang or a death is waited for once: the exercise gets no more calls."""
    obstacle: "Note | None" = None
    """What the error says about the surroundings, such as a package that is not installed."""

    @property
    def error(self) -> str:
        """As the last line of a traceback has it; empty where nothing was raised."""
        return ": ".join(filter(None, [self.error_type, self.error_text]))


@dataclass(frozen=True)
class GridColumn:
    role: Role
    name: str
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    """A small table that proves a finding."""

    columns: list[GridColumn]
    title: str = ""
    wrong_rows: list[int] = field(default_factory=list)
    omitted_rows: int = 0


@dataclass(frozen=True)
class Evidence:
    call: str = ""
    grids: list[Grid] = field(default_factory=list)
    traceback: list[Place] = field(default_factory=list)
    error: str = ""
    snippet: str = ""
    """Code that repeats the call."""
    printed: str = ""


def _said(key: str, lang: Lang, params: dict[str, str]) -> str:
    """The parameter `more` holds the keys of the sentences that follow."""
    keys = [key, *params.get("more", "").split()]
    return " ".join(say(each, lang, **params) for each in keys)


@dataclass(frozen=True)
class Finding:
    id: str
    kind: Kind
    params: dict[str, str] = field(default_factory=dict)
    evidence: Evidence = field(default_factory=Evidence)
    exercise: str = ""

    def say(self, lang: Lang) -> str:
        """The exercise's own wording for this id where it has one, else the general wording."""
        own = f"mistake.{self.exercise}.{self.id}"
        return _said(own if own in catalogue(lang) else f"finding.{self.id}", lang, self.params)

    @property
    def message(self) -> str:
        return self.say("en")


@dataclass(frozen=True)
class Measurement:
    """A metric of the student's own result, beside the figure to expect."""

    metric: str
    subject: str
    yours: float
    expected: float


@dataclass(frozen=True)
class Note:
    """Something worth knowing about a submission. It explains a mark, and never changes one."""

    id: str
    params: dict[str, str] = field(default_factory=dict)
    needs_a_look: bool = False

    def say(self, lang: Lang) -> str:
        return _said(f"note.{self.id}", lang, self.params)


def _without_cost(note: Note) -> Note:
    kept = {name: x for name, x in note.params.items() if name not in ("more", "exercises")}
    return replace(note, params=kept) if note.id in SKIPPED else note


@dataclass(frozen=True)
class ExerciseResult:
    name: str
    file: str
    status: Status
    score: int
    max_score: int
    findings: list[Finding] = field(default_factory=list)
    measurements: list[Measurement] = field(default_factory=list)
    place: Place | None = None
    notes: list[Note] = field(default_factory=list, compare=False)
    """Shown and stored among the whole result's notes."""


@dataclass(frozen=True)
class Result:
    student: str
    exercises: dict[str, ExerciseResult]
    seed: int = 0
    notes: list[Note] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    protections: list[str] = field(default_factory=list)
    student_seconds: float = 0.0
    """CPU time inside the student's own functions."""

    def __post_init__(self) -> None:
        own = [note for each in self.exercises.values() for note in each.notes]
        notes: dict[str, Note] = {}
        for note in [*self.notes, *own]:
            key = repr(_without_cost(note))
            if key not in notes or "exercises" in note.params:
                notes[key] = self._with_cost(note) if note.id in SKIPPED else note
        object.__setattr__(self, "notes", list(notes.values()))

    def _with_cost(self, note: Note) -> Note:
        """Unless the marks show that skipped code cost points, or was free, nothing is claimed."""
        bare = _without_cost(note)
        attempted = [each for each in self.exercises.values() if each.status != "todo"]
        # A stored result has the names in the note, and no longer the note in the exercises.
        resting = ", ".join(x.name for x in attempted if bare in x.notes)
        if resting := resting or note.params.get("exercises", ""):
            cost = {"more": "skipped.needed", "exercises": resting}
        else:
            cost = {} if self.next_unsolved or not attempted else {"more": "skipped.free"}
        return replace(note, params=bare.params | cost)

    @property
    def score(self) -> int:
        return sum(exercise.score for exercise in self.exercises.values())

    @property
    def max_score(self) -> int:
        return sum(exercise.max_score for exercise in self.exercises.values())

    @property
    def has_outside_cause(self) -> bool:
        return any(note.id in OUTSIDE_CAUSES for note in self.notes)

    @property
    def next_unsolved(self) -> ExerciseResult | None:
        return next((each for each in self.exercises.values() if each.status != "passed"), None)


class GraderFault(Exception):
    """The kit itself failed. No mark is given: a fault of ours is never a student's 0."""
