"""An exercise as a declaration: its tables, its definition, its known mistakes."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hypothesis.strategies import SearchStrategy

from featurekit.checking.calls import Callee
from featurekit.checking.cases import Block, Case
from featurekit.checking.shapes import PerRow, Shape

if TYPE_CHECKING:
    from featurekit.checking.marks import Fault
    from featurekit.checking.trial import Trial

Definition = Callable[..., Any]
"""Takes the exercise's arguments, in order, and returns what `Shape.expect` takes."""


@dataclass(frozen=True, eq=False)
class Figure:
    """What a ruler should read on the student's result for one case from the lecture's board."""

    case: Case
    ruler: str
    expected: float
    measure: Callable[[Any], float]
    subject: str = ""
    tolerance: float = 0.003


@dataclass(frozen=True, eq=False)
class Tables:
    ordinary: Sequence[Case]
    """Small tables first, then the lecture's board. No constant may pass them all."""
    simple: Sequence[Case] = ()
    """Tables that a near miss gets right and a constant does not; worth a quarter."""
    edges: Sequence[Case] = ()
    drawn: SearchStrategy[Case] | None = None
    draws: int = 8
    missing: Sequence[Case] = ()
    drawn_missing: SearchStrategy[Case] | None = None
    reindexed: Sequence[Case] | None = None
    """The cases to repeat under odd indexes; by default the first ordinary and missing ones."""
    figures: Sequence[Figure] = ()


@dataclass(frozen=True, eq=False)
class Exercise:
    file: str
    signature: str
    """As in the stub, without `def`. For a class, its name with the arguments of `__init__`."""
    points: int
    tables: Callable[[], Tables]
    definition: Definition
    shape: Shape = field(default_factory=PerRow)
    mistakes: Mapping[str, Definition | tuple[Definition, ...]] = field(default_factory=dict)
    """Wrong definitions by the id of their finding; a result that matches one gets its name."""
    reads: Sequence[str] = ()
    """The board's columns that evidence shows."""
    blocks: Sequence[Block] = ()
    """Needed only when the arguments are about different sets of rows."""
    valid: Callable[[Case], bool] = lambda case: True
    """The statement's promises about the input, which a shrunk table must still keep."""
    small_leak: tuple[str, Definition] | None = None
    """A finding that costs one point, and the definition that tolerates it."""
    probes: Sequence[Callable[["Trial"], list["Fault"]]] = ()
    """Checks that compare several calls, as those for leaks do."""
    methods: Sequence[str] = ()
    """For a class, the signatures of the methods to write."""

    @cached_property
    def _parsed(self) -> ast.FunctionDef:
        parsed = ast.parse(f"def {self.signature}: ...").body[0]
        assert isinstance(parsed, ast.FunctionDef)
        return parsed

    @property
    def name(self) -> str:
        return self._parsed.name

    @cached_property
    def parameters(self) -> list[str]:
        return [argument.arg for argument in self._parsed.args.args]

    @cached_property
    def defaults(self) -> dict[str, Any]:
        values = [ast.literal_eval(node) for node in self._parsed.args.defaults]
        return dict(zip(reversed(self.parameters), reversed(values)))

    @cached_property
    def callee(self) -> Callee:
        required = tuple(name for name in self.parameters if name not in self.defaults)
        return Callee(self.file, self.name, required)

    def expected(self, case: Case, definition: Definition | None = None) -> Any:
        """What the exercise's definition, or another one, gives for a case."""
        definition = definition or self.definition
        key = (self, definition)
        if key not in case.memo:
            given = {**self.defaults, **case.arguments}
            arguments = [given[name] for name in self.parameters]
            # A class is defined by what its methods were given, which the case's script holds.
            defined = definition(case, *arguments) if self.methods else definition(*arguments)
            case.memo[key] = self.shape.expect(defined)
        return case.memo[key]
