"""Each exercise's code with the helpers that it uses, and fingerprints that survive renaming."""

import ast
import builtins
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from featurekit.submissions.submission import Definition, Layout, Submission, is_stub, parse

GRAM = 4
"""Tokens in one fingerprint."""
MAX_SHOWN = 20_000
_BUILTINS = frozenset(dir(builtins))
_UNTELLING_FIELDS = ("ctx", "annotation", "returns")


@dataclass(frozen=True)
class Answer:
    code: str
    size: int
    """In tokens."""
    prints: tuple[int, ...]
    """Sorted, and no set: a whole class's are in memory at once."""


@dataclass(frozen=True, eq=False)
class Piece:
    """A top-level definition or assignment."""

    node: ast.stmt
    code: str


def pieces_in(cells: Iterable[str]) -> dict[str, Piece]:
    """By name; the last one wins, as it does when the code runs."""
    pieces = {}
    for cell in cells:
        try:
            statements, lines = parse(cell).body, cell.split("\n")
        except SyntaxError:
            continue
        for node in statements:
            names = [node.name] if isinstance(node, Definition) and not is_stub(node) else []
            if isinstance(node, ast.Assign):
                names = [x.id for x in node.targets if isinstance(x, ast.Name)]
            piece = Piece(node, "\n".join(lines[node.lineno - 1 : node.end_lineno]))
            pieces.update(dict.fromkeys(names, piece))
    return pieces


def _is_padding(node: ast.AST) -> bool:
    if isinstance(node, ast.Expr):
        called = getattr(getattr(node.value, "func", None), "id", None)
        return isinstance(node.value, ast.Constant) or called == "print"
    return isinstance(node, ast.Import | ast.ImportFrom | ast.Pass)


def _nodes(root: ast.AST) -> Iterator[ast.AST]:
    """In reading order, less what can be added or dropped without changing the result."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        values = (x for field, x in ast.iter_fields(node) if field not in _UNTELLING_FIELDS)
        children = [x for value in values for x in (value if type(value) is list else [value])]
        waiting += (x for x in reversed(children) if isinstance(x, ast.AST) and not _is_padding(x))


def _own_names(nodes: Iterable[ast.AST]) -> set[str]:
    return {
        x.arg if isinstance(x, ast.arg) else x.id
        for x in nodes
        if isinstance(x, ast.arg) or (isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store))
    }


def _token(node: ast.AST, builtin: frozenset[str]) -> str:
    if isinstance(node, ast.Name):
        return node.id if node.id in builtin else "name"
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) != "self":
        return f".{node.attr}"
    if isinstance(node, ast.Constant):
        # Python refuses to write out a very long whole number in decimal.
        return hex(node.value) if type(node.value) is int else ascii(node.value)
    return type(node).__name__


def answer_of(pieces: Iterable[Piece]) -> Answer:
    size, prints, code = 0, set[int](), []
    for piece in pieces:
        nodes = list(_nodes(piece.node))
        builtin = _BUILTINS - _own_names(nodes)
        tokens = [_token(x, builtin) for x in nodes if not isinstance(x, ast.arguments | ast.arg)]
        grams = zip(*(tokens[at:] for at in range(GRAM)))
        prints.update(zlib.crc32(" ".join(gram).encode()) for gram in grams)
        size += len(tokens)
        code.append(piece.code)
    return Answer("\n\n".join(code)[:MAX_SHOWN], size, tuple(sorted(prints)))


def _with_helpers(piece: Piece, helpers: Mapping[str, Piece], modules: set[str]) -> list[Piece]:
    found = [piece]
    for each in found:
        own = _own_names(nodes := list(_nodes(each.node)))
        for node in nodes:
            name = node.id if isinstance(node, ast.Name) and node.id not in own else ""
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in modules:
                name = node.attr
            if (helper := helpers.get(name)) and helper not in found:
                found.append(helper)
    return found


def answers_in(work: Submission, layout: Layout) -> dict[str, Answer]:
    """By exercise, for those that are attempted. One exercise is no helper of another."""
    by_source = {source: pieces_in(source.cells) for source in dict.fromkeys(work.modules.values())}
    imported = {name for source in by_source for name in source.imported_names}
    in_packages = pieces_in(
        content.decode("utf-8-sig", "replace")
        for path, content in work.files.items()
        if path.suffix == ".py" and path.stem in imported - work.modules.keys()
    )
    anywhere = in_packages | {x: y for pieces in by_source.values() for x, y in pieces.items()}
    exercises = {name for names in layout.values() for name in names}
    modules, answers = imported & {path.stem for path in work.files}, {}
    for file in (x for x in layout if x in work.modules):
        visible = anywhere | by_source[work.modules[file]]
        helpers = {name: piece for name, piece in visible.items() if name not in exercises}
        for name in (x for x in layout[file] if x in visible):
            answers[name] = answer_of(_with_helpers(visible[name], helpers, modules))
    return answers
