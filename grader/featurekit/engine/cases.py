"""One input to a student's code, and the ways to vary it."""

import pickle
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

Step = tuple[str, ...]
"""A method of the student's class, then the names of its arguments. `clone` is scikit-learn's."""

Block = tuple[str, ...]
"""The names of arguments that are about the same rows."""


def has_rows(value: object) -> bool:
    return isinstance(value, pd.Series | pd.DataFrame)


def _function_in(source: str, name: str) -> Any:
    namespace: dict[str, Any] = {}
    exec(compile(source, f"<{name}>", "exec"), namespace)
    return namespace[name]


@dataclass(frozen=True, repr=False)
class Function:
    """An argument that the student's code gets as a function, and a definition as this object.

    It travels as source, imports included, because a worker may not import the course.
    """

    name: str
    source: str

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return _function_in(self.source, self.name)(*arguments, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _function_in, (self.source, self.name)

    def __deepcopy__(self, memo: object) -> "Function":
        return self

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class Case:
    arguments: dict[str, Any]
    script: tuple[Step, ...] = ()
    seed: int = 0
    """Seeds whatever the student left unseeded, so that a mark repeats."""
    timezone: str | None = None
    recipes: dict[str, str] = field(default_factory=dict)
    """Code for an argument too long to spell out: any imports, then a line that builds it."""
    memo: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    """What definitions gave for this case; a class of students shares the work."""

    @classmethod
    def of(cls, **arguments: Any) -> "Case":
        """A case in which a list stands for a Series."""
        lists = {name: x for name, x in arguments.items() if isinstance(x, list)}
        return cls(arguments | {name: pd.Series(x, name=name) for name, x in lists.items()})

    def __getitem__(self, name: str) -> Any:
        return self.arguments[name]

    def but(self, **arguments: Any) -> "Case":
        recipes = {name: code for name, code in self.recipes.items() if name not in arguments}
        return replace(self, arguments={**self.arguments, **arguments}, recipes=recipes)

    @cached_property
    def pickled(self) -> bytes:
        return pickle.dumps(self.arguments, pickle.HIGHEST_PROTOCOL)

    @cached_property
    def rows(self) -> int:
        return max((len(value) for value in self.arguments.values() if has_rows(value)), default=0)

    def present(self, blocks: Sequence[Block]) -> list[Block]:
        """The declared blocks as they occur here; with none declared, all rows are one block."""
        tables = [name for name, value in self.arguments.items() if has_rows(value)]
        found = [
            tuple(name for name in block if name in tables) for block in blocks or [(*tables,)]
        ]
        return [block for block in found if block]

    def keep_rows(self, block: Block, positions: Sequence[int]) -> "Case":
        kept = {name: self[name].take(list(positions)) for name in block}
        if is_default(self[block[0]].index):
            kept = {name: value.reset_index(drop=True) for name, value in kept.items()}
        return self.but(**kept)

    @property
    def has_missing(self) -> bool:
        tables = (value for value in self.arguments.values() if has_rows(value))
        return any(table.isna().to_numpy().any() for table in tables)


def is_default(index: pd.Index) -> bool:
    return isinstance(index, pd.RangeIndex) and (index.start, index.step) == (0, 1)


def _shuffled(rows: int, rng: random.Random) -> list[int]:
    order = sorted(range(rows), key=lambda _: rng.random())
    # One cycle through all the labels, so that none stays at its own position.
    following = dict(zip(order, order[1:] + order[:1]))
    return [following[position] for position in range(rows)]


def _gapped(rows: int, rng: random.Random) -> list[int]:
    return [rows // 2 + 3 * position + 1 + int(2 * rng.random()) for position in range(rows)]


def _repeated(rows: int, rng: random.Random) -> list[int]:
    first = max(1, rows // 2 + int(2 * rng.random()) - 1)
    return [*range(first), *range(rows - first)]


def _all_one(rows: int, rng: random.Random) -> list[int]:
    return [0] * rows


Labels = Callable[[int, random.Random], list[int]]
AROUND_MISSING = (_shuffled, _all_one)
"""With one label for all, no row can be dropped by label and leave the result as it was."""


def with_odd_indexes(
    plain: Case, blocks: Sequence[Block], kinds: Sequence[Labels] = (_shuffled, _gapped, _repeated)
) -> list[Case]:
    """The same rows under the indexes that `sample`, a filter and `concat` leave."""
    rng = random.Random(plain.rows)
    variants = []
    for labels in kinds:
        variant = plain
        for block in plain.present(blocks):
            index = pd.Index(labels(len(plain[block[0]]), rng))
            variant = variant.but(**{name: plain[name].set_axis(index) for name in block})
        variants.append(replace(variant, recipes=plain.recipes))
    return variants
