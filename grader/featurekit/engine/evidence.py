"""The table, the call and the pasteable input that go with a finding."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from featurekit.engine.cases import Block, Case, Function, has_rows, is_default
from featurekit.engine.exercise import Exercise
from featurekit.engine.results import Evidence, Grid, GridColumn
from featurekit.engine.shapes import Shown
from featurekit.engine.trial import Attempt

MAX_ROWS = 12
MAX_SNIPPET_ROWS = 40
WRONG_ROWS_SHOWN, COLUMNS_COMPARED = 4, 2


def cell(value: Any) -> str:
    if (
        value is None
        or value is pd.NaT
        or value is pd.NA
        or (np.isscalar(value) and value != value)
    ):
        return "NaN"
    if isinstance(value, float | np.floating):
        value = float(value)
        # Seven digits show any difference above the tolerance; adding 0.0 clears a "-0".
        whole = abs(value) < 1e15 and value == round(value)
        return f"{value + 0.0:.0f}" if whole else f"{round(value, 12) + 0.0:.7g}"
    return str(value)


def listed(names: Iterable[str]) -> str:
    return ", ".join(list(dict.fromkeys(names))[:6])


def grid(shown: Shown, wrong_rows: Sequence[int] = (), title: str = "") -> Grid:
    """At most MAX_ROWS rows of these columns, with wrong ones among them."""
    rows = max(len(values) for _, _, values in shown)
    kept = sorted(list(dict.fromkeys([*wrong_rows[: MAX_ROWS // 2], *range(rows)]))[:MAX_ROWS])
    columns = [
        GridColumn(role, name, [cell(values[row]) if row < len(values) else "" for row in kept])
        for role, name, values in shown
    ]
    wrong = set(wrong_rows)
    return Grid(
        columns, title, [at for at, row in enumerate(kept) if row in wrong], rows - len(kept)
    )


def given(case: Case, block: Block, reads: Sequence[str] = ()) -> Shown:
    index = case[block[0]].index
    shown: Shown = [] if is_default(index) else [("index", "", index.tolist())]
    for name in block:
        table = case[name].to_frame(name) if isinstance(case[name], pd.Series) else case[name]
        names = [column for column in reads if column in table] or list(table)
        shown += [("given", str(column), table[column].tolist()) for column in names]
    return shown


def call_text(exercise: Exercise, case: Case) -> str:
    def argument(name: str) -> str:
        value = case[name]
        if has_rows(value) or isinstance(value, Function):
            return name
        return (
            f"{name}=pd.Timestamp('{value}')"
            if isinstance(value, pd.Timestamp)
            else (f"{name}={value!r}")
        )

    names = [name for name in exercise.parameters if name in case.arguments]
    call = f"{exercise.name}({', '.join(map(argument, names))})"
    if not case.script:
        return call
    steps = [
        "encoder = clone(encoder)" if method == "clone" else f"encoder.{method}({', '.join(names)})"
        for method, *names in case.script
    ]
    return "\n".join([f"encoder = {call}", *steps])


def _values_code(values: pd.Series) -> str:
    if values.dtype.kind == "M":
        return f"np.array({[str(x) for x in values]}, dtype={str(values.dtype)!r})"
    return (
        "["
        + ", ".join(
            "np.nan" if cell(x) == "NaN" and not isinstance(x, str) else repr(x)
            for x in values.tolist()
        )
        + "]"
    )


def snippet(exercise: Exercise, case: Case) -> str:
    """Code that repeats the call, if the input is small enough to paste."""
    lines = ["import numpy as np", "import pandas as pd"]
    lines += dict.fromkeys(x for code in case.recipes.values() for x in code.splitlines()[:-1])
    if ("clone",) in case.script:
        lines.append("from sklearn.base import clone")
    for name, value in case.arguments.items():
        if isinstance(value, Function):
            lines.append(value.source.strip())
        if not has_rows(value):
            continue
        index = "" if is_default(value.index) else f", index={value.index.tolist()}"
        if name in case.recipes:
            lines.append(f"{name} = {case.recipes[name].splitlines()[-1]}")
            lines += [f"{name}.index = {value.index.tolist()}"] if index else []
        elif len(value) > MAX_SNIPPET_ROWS:
            return ""
        elif isinstance(value, pd.Series):
            lines.append(f"{name} = pd.Series({_values_code(value)}{index}, name={value.name!r})")
        else:
            columns = [f"    {column!r}: {_values_code(value[column])}," for column in value]
            lines += [f"{name} = pd.DataFrame({{", *columns, f"}}{index})"]
    return "\n".join([*lines, call_text(exercise, case)])


def _telling_columns(shown: Shown, wrong: list[int]) -> tuple[Shown, list[int]]:
    """Of a result with many columns, the first that differ, each beside the expected one."""
    yours, expected = (
        {name: values for role, name, values in shown if role == each}
        for each in ("yours", "expected")
    )
    if len(yours) < 2 or yours.keys() != expected.keys():
        return shown, wrong
    differing = {
        name: {
            at
            for at in wrong
            if [*map(cell, mine[at : at + 1])] != [*map(cell, expected[name][at : at + 1])]
        }
        for name, mine in yours.items()
    }
    if not (names := [name for name, rows in differing.items() if rows][:COLUMNS_COMPARED]):
        return shown, wrong
    kept = [column for column in shown if column[0] not in ("yours", "expected")]
    # The columns that agree, up to the first that does not, say which row this is.
    keys = [*takewhile(lambda name: name != names[0], yours)] if not kept else []
    kept += [("given", name, expected[name]) for name in keys[:COLUMNS_COMPARED]]
    for name in names:
        kept += [("yours", name, yours[name]), ("expected", name, expected[name])]
    return kept, [at for at in wrong if any(at in differing[name] for name in names)]


def _telling_rows(shown: Shown, wrong: list[int], title: str = "") -> Grid:
    """A table too long to show cannot be worked by hand, so its right rows add nothing."""
    rows, kept = max(len(values) for _, _, values in shown), wrong[:WRONG_ROWS_SHOWN]
    if rows <= MAX_ROWS or not kept:
        return grid(shown, wrong, title)
    cut: Shown = [(role, name, [x[at] for at in kept if at < len(x)]) for role, name, x in shown]
    return replace(grid(cut, range(len(kept)), title), omitted_rows=rows - len(kept))


def index_evidence(exercise: Exercise, attempt: Attempt) -> Evidence:
    """For right values under a new index: that index, beside the input's."""
    evidence, value = evidence_of(exercise, attempt), attempt.outcome.value
    about = exercise.shape.about(attempt.case)
    if not about or not value or len(value.index) != 1:
        return evidence
    yours, expected = value.index[0].labels, attempt.case[about].index.tolist()
    wrong = [at for at, pair in enumerate(zip(yours, expected)) if pair[0] != pair[1]]
    shown: Shown = [("yours", "index", yours), ("expected", "index", expected)]
    return replace(evidence, grids=[_telling_rows(shown, wrong)])


def evidence_of(exercise: Exercise, attempt: Attempt, also: Sequence[str] = ()) -> Evidence:
    case, failure = attempt.case, attempt.failure
    if failure:
        return Evidence(
            traceback=failure.traceback,
            error=failure.error,
            snippet=snippet(exercise, case),
            printed=attempt.outcome.printed,
        )
    shown, wrong = _telling_columns(*exercise.shape.show(attempt.got, exercise.expected(case)))
    about = exercise.shape.about(case)
    blocks = case.present(exercise.blocks)
    grids = []
    for block in sorted(blocks, key=lambda block: about in block):
        columns = given(case, block, exercise.reads and [*dict.fromkeys([*exercise.reads, *also])])
        title = ", ".join(block) if len(blocks) > 1 else ""
        if about in block:
            grids.append(_telling_rows(columns + shown, wrong, title))
            shown = []
        elif len(case[block[0]]) <= MAX_ROWS:
            # A part of an input, with no result beside it, would prove nothing.
            grids.append(grid(columns, title=title))
    if shown:
        grids.append(_telling_rows(shown, wrong))
    code, printed = snippet(exercise, case), attempt.outcome.printed
    return Evidence(call_text(exercise, case), grids, snippet=code, printed=printed)
