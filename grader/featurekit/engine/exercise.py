"""An exercise as a declaration: its tables, its definition, its known mistakes."""

import ast
import contextlib
import copy
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from hypothesis.strategies import SearchStrategy

from featurekit.engine.calls import Callee
from featurekit.engine.cases import Block, Case, has_rows
from featurekit.engine.results import Evidence, Place
from featurekit.engine.shapes import Columns, EitherPerRow, RowWise, Satisfying, Shape
from featurekit.engine.tables import Samples, Tables, tables_from
from featurekit.engine.values import shape_for

if TYPE_CHECKING:
    from featurekit.engine.marks import Fault
    from featurekit.engine.trial import Attempt, Trial

Definition = Callable[..., Any]
"""Takes the exercise's arguments, in order, and returns the right result or an Acceptance."""
Probe = Callable[["Trial"], list["Fault"]]
Symptom = Callable[["Trial", "Attempt"], "Attempt | Evidence | None"]
"""Takes the smallest failed attempt, and returns what shows the symptom, if anything does."""


def _declaring_line() -> Place:
    """In the exercise file, though a helper elsewhere may have made the declaration."""
    frame, places = inspect.currentframe(), []
    while frame := frame and frame.f_back:
        places.append(Place(frame.f_code.co_filename, frame.f_lineno))
    return next((x for x in places if re.match(r"ex\d\d_", Path(x.path).name)), places[1])


def _holds(properties: Sequence[Callable[..., object]]) -> Definition:
    def test(result: Any, arguments: tuple[Any, ...]) -> bool:
        # A result that a property cannot even be asked about does not have it.
        with contextlib.suppress(Exception):
            return all(each(result, *arguments) for each in properties)
        return False

    return lambda *arguments: Satisfying(lambda result: test(result, arguments))


class Exercise:
    """docs/authoring.md describes each argument."""

    def __init__(
        self,
        signature: str,
        *,
        points: int,
        tables: Samples | SearchStrategy[Any] | Tables | Callable[[], Tables],
        definition: Definition | None = None,
        properties: Mapping[str, Callable[..., object]] | None = None,
        mistakes: Mapping[str, Definition | tuple[Definition, ...]] | None = None,
        symptoms: Mapping[str, Symptom] | None = None,
        probes: Sequence[Probe] = (),
        shape: Shape | None = None,
        reads: Sequence[str] | None = None,
        blocks: Sequence[Block] | None = None,
        valid: Callable[[Case], bool] | None = None,
        minor_leak: tuple[str, Definition] | None = None,
        vague: Sequence[str] = (),
        methods: Sequence[str] = (),
    ) -> None:
        if (definition is None) == (not properties):
            raise ValueError("give either a definition or properties")
        if not isinstance(points, int) or points < 1:
            raise ValueError("points must be a whole number above 0")
        try:
            parsed = ast.parse(f"def {signature}: ...").body[0]
        except SyntaxError as error:
            raise ValueError('write the signature without `def`, as "f(x: int) -> int"') from error
        assert isinstance(parsed, ast.FunctionDef)
        self.signature, self.name, self.points = signature, parsed.name, points
        self.declared_at = _declaring_line()
        self.file = Path(self.declared_at.path).stem
        self.annotations = {
            x.arg: ast.unparse(x.annotation or ast.Pass()) for x in parsed.args.args
        }
        self.parameters = list(self.annotations)
        values = [ast.literal_eval(node) for node in parsed.args.defaults]
        self.defaults: dict[str, Any] = dict(zip(reversed(self.parameters), reversed(values)))
        required = tuple(name for name in self.parameters if name not in self.defaults)
        self.callee = Callee(self.file, self.name, required)
        self.properties, self.examples = dict(properties or {}), dict(mistakes or {})
        laws = list(self.properties.values())
        self.definition = definition or _holds(laws)
        # A property names a result that has every property before it, and so lacks this one.
        broken = {name: _holds(laws[:at]) for at, name in reversed([*enumerate(self.properties)])}
        self.mistakes = {x: y for x, y in self.examples.items() if x not in broken} | broken
        self.probes, self.minor_leak, self.vague, self.methods = probes, minor_leak, vague, methods
        self.symptoms = dict(symptoms or {})
        self._returns = ast.unparse(parsed.returns or ast.Pass())
        self._tables, self._shape, self._reads, self._valid = tables, shape, reads, valid
        frames = [(x,) for x, kind in self.annotations.items() if "DataFrame" in kind]
        apart = isinstance(tables, Samples) and len(frames) > 1
        self.blocks: Sequence[Block] = blocks or (frames if apart else ())

    @cached_property
    def tables(self) -> Tables:
        given = self._tables
        if isinstance(given, Samples):
            return given.tables(self.annotations, self.callee.positional)
        if isinstance(given, SearchStrategy):
            return tables_from(given, self.parameters)
        return given if isinstance(given, Tables) else given()

    @cached_property
    def shape(self) -> Shape:
        if self._shape:
            return self._shape
        results = [(x, self._defined(x, self.definition)) for x in self.tables.ordinary]
        return shape_for(results, self._returns)

    @cached_property
    def reads(self) -> Sequence[str]:
        """The columns that evidence shows. Of sampled tables: those that the definition needs."""
        if self._reads is not None or not isinstance(self._tables, Samples) or self.properties:
            return self._reads or ()
        case = self.tables.ordinary[1]

        def is_needed(column: str) -> bool:
            frames = {x: y for x, y in case.arguments.items() if isinstance(y, pd.DataFrame)}
            narrow = case.but(
                **{x: y.drop(columns=column, errors="ignore") for x, y in frames.items()}
            )
            with contextlib.suppress(Exception):
                return not self.shape.agrees(self.expected(narrow), self.expected(case))
            return True

        return [column for column in self._tables.table if is_needed(column)]

    def valid(self, case: Case) -> bool:
        """Whether a shrunk table still keeps the statement's promises."""
        if self._valid:
            return self._valid(case)
        if isinstance(self._tables, Samples) and case.rows < self._tables.fewest_rows:
            return False
        return self.defines(case)

    def defines(self, case: Case) -> bool:
        """Whether the definition has a result for a table that the course did not write."""
        with contextlib.suppress(Exception):
            return self.expected(case) is not None
        return False

    def has_numbers_for(self, case: Case) -> bool:
        """Whether what is expected is numbers, and not a test that knows only its own tables."""
        return isinstance(self.expected(case), np.ndarray | EitherPerRow)

    def _defined(self, case: Case, definition: Definition, renumbered: bool = False) -> Any:
        given = {**self.defaults, **case.arguments}
        arguments = [given[name] for name in self.parameters]
        # A definition in plain pandas may change its input, or trip on an odd index.
        arguments = [
            x.reset_index(drop=True) if renumbered and has_rows(x) else copy.deepcopy(x)
            for x in arguments
        ]
        # A class is defined by what its methods were given, which the case's script holds.
        return definition(case, *arguments) if self.methods else definition(*arguments)

    def expected(self, case: Case, definition: Definition | None = None) -> Any:
        """What the exercise's definition, or another one, gives for a case."""
        definition = definition or self.definition
        key = (self, definition)
        if key not in case.memo:
            by_row = isinstance(self.shape, RowWise)
            defined = self._defined(case, definition, renumbered=by_row)
            if by_row and has_rows(defined):
                defined = defined.sort_index(kind="stable")
                if isinstance(self.shape, Columns):
                    defined = defined[list(self.shape.names)]
            case.memo[key] = self.shape.expect(defined)
        return case.memo[key]
