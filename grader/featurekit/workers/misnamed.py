"""An answer that is there, but under a misspelt name or inside something else."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from featurekit.engine.calls import Callee
from featurekit.submissions.submission import Definition, is_stub

_LONG_WORD = 8


def _words(name: str) -> list[str]:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower().split("_")


def _is_typo(written: str, meant: str) -> bool:
    if written == meant:
        return True
    # In `lag_1` and `lag_2`, or `mean_x` and `mean_y`, one character is the whole meaning.
    if len(meant) < 3 or re.search(r"\d", written + meant):
        return False
    edits = SequenceMatcher(None, written, meant).get_opcodes()
    slips = sum(max(b - a, d - c) for tag, a, b, c, d in edits if tag != "equal")
    is_long = len(meant) >= _LONG_WORD
    shortened = is_long and len(written) > 3 and meant.startswith(written)
    return shortened or sorted(written) == sorted(meant) or slips <= 1 + is_long


def is_misspelling(written: str, meant: str) -> bool:
    """Typos within words. Another word, or a leading underscore, makes another function."""
    ours, theirs = _words(meant), _words(written)
    if not theirs[0]:
        return False
    same_letters = "".join(ours) == "".join(theirs) or sorted(ours) == sorted(theirs)
    return same_letters or (len(ours) == len(theirs) and all(map(_is_typo, theirs, ours)))


def _required(node: Definition) -> int:
    if isinstance(node, ast.FunctionDef):
        return len(node.args.args) - len(node.args.defaults)
    methods = (x for x in node.body if isinstance(x, ast.FunctionDef))
    return next((_required(x) - 1 for x in methods if x.name == "__init__"), 0)


def attempts_in(statement: ast.stmt, callee: Callee) -> Iterator[tuple[str, Definition]]:
    """Definitions with work in them that were meant for this exercise, and what hides each."""
    for node in ast.walk(statement):
        if not isinstance(node, Definition) or is_stub(node):
            continue
        if node is not statement:
            if node.name == callee.name and _required(node) == len(callee.positional):
                yield "indented", node
        elif (
            node.name != callee.name
            and _required(node) == len(callee.positional)
            and is_misspelling(node.name, callee.name)
        ):
            yield "misspelt", node
