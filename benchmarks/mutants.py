"""Change the model answers one token at a time. A mutant that keeps full marks must be harmless.

The harmless ones are listed, with reasons, in harmless_mutants.toml.
"""

import ast
import copy
import tomllib
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from measuring import ROOT, use_one_thread

use_one_thread()

from answer_bank import (  # noqa: E402
    Answer,
    course,  # noqa: E402
    mark,
)
from featurekit.workers.guard import Guard  # noqa: E402
from featurekit.workers.limits import Limits  # noqa: E402

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.BitOr: [ast.BitAnd],
    ast.BitAnd: [ast.BitOr],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
LOOKALIKES = [
    ["median", "mean", "max"],
    ["size", "count", "sum", "nunique"],
    ["sin", "cos"],
    ["max", "min"],
    ["log", "log10", "log1p"],
    ["nlargest", "nsmallest"],
    ["iloc", "loc"],
    ["days", "seconds"],
    ["hour", "minute"],
    ["day", "month", "day_of_week", "day_of_year"],
    ["notna", "isna"],
    ["transform", "agg"],
    ["std", "var"],
    ["model", "year", "seller"],
    ["price", "memory_gb", "complaints"],
]
guard = cache(lambda: Guard(Limits(seconds=3)))


def lookalikes(word: object) -> list[str]:
    return [other for group in LOOKALIKES if word in group for other in group if other != word]


def variants(node: ast.AST, arguments: list[str]) -> Iterator[ast.AST]:
    def but(**fields: object) -> ast.AST:
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.BinOp(left, op, right):
            yield from (but(op=other()) for other in OPERATORS.get(type(op), []))
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div):
                yield but(left=right, right=left)
        case ast.Compare(ops=[op]):
            yield from (but(ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(str(value)):
            yield from map(ast.Constant, lookalikes(value))
        case ast.Attribute(attr=attr):
            yield from (but(attr=other) for other in lookalikes(attr))
        case ast.Name(name, ast.Load()) if name in arguments:
            yield from (but(id=other) for other in arguments if other not in (name, "self"))
        case ast.List(items) if len(items) > 1:
            yield from (but(elts=items[:at] + items[at + 1 :]) for at in range(len(items)))
        case ast.Call(function, args, keywords):
            yield from args[:1]
            if isinstance(function, ast.Attribute):
                yield function.value
            yield from (but(keywords=[x for x in keywords if x is not gone]) for gone in keywords)
        case ast.If() | ast.Assign() | ast.Expr(ast.Call()):
            yield ast.Pass()


def places(parent: ast.AST, scope: str = "", arguments: tuple[str, ...] = ()) -> Iterator[tuple]:
    if isinstance(parent, ast.FunctionDef):
        scope, arguments = scope or parent.name, tuple(x.arg for x in parent.args.args)
    scope = scope or (parent.name if isinstance(parent, ast.ClassDef) else "")
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "exc"):
            continue
        for at, child in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(child, ast.AST):
                yield parent, field, at, child, scope, list(arguments)
                yield from places(child, scope, arguments)


def mutants(file: str) -> Iterator[tuple[str, str, str, str]]:
    tree = ast.parse((ROOT / "solutions" / f"{file}.py").read_text(encoding="utf-8"))
    for parent, field, at, node, scope, arguments in list(places(tree)):
        original = getattr(parent, field)
        for variant in variants(node, arguments):
            several = isinstance(original, list)
            setattr(
                parent,
                field,
                [*original[:at], variant, *original[at + 1 :]] if several else variant,
            )
            code = ast.unparse(tree)
            setattr(parent, field, original)
            change = " ".join(f"{ast.unparse(node)} => {ast.unparse(variant)}".split())
            yield file, scope, change, code


def survives(mutant: tuple[str, str, str, str]) -> bool:
    file, scope, _, code = mutant
    names = [exercise.name for exercise in course.exercises_in(file)]
    affected = [scope] if scope in names else names
    return all(mark(Answer(file, x, "", code), guard()).status == "passed" for x in affected)


if __name__ == "__main__":
    harmless = tomllib.loads(Path(__file__).with_name("harmless_mutants.toml").read_text())
    everyone = [mutant for file in course.files for mutant in mutants(file)]
    with ProcessPoolExecutor() as pool:
        alive = [x for x, kept in zip(everyone, pool.map(survives, everyone, chunksize=8)) if kept]
    excused = {change for group in harmless["harmless"] for change in group["mutants"]}
    names = [f"{scope or file}: {change}" for file, scope, change, _ in alive]
    unexplained = [name for name in names if name not in excused]
    print(*unexplained, sep="\n")
    print(f"{len(everyone)} mutants: {len(everyone) - len(alive)} lost a point,", end=" ")
    print(f"{len(alive) - len(unexplained)} are harmless, {len(unexplained)} survive unexplained")
    raise SystemExit(bool(unexplained))
