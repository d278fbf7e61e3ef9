"""Small edits of a student's code, each under the name of the mistake that it would undo."""

import ast
import copy
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

_OPERATORS: list[tuple[type[Any], ...]] = [
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
    (ast.Add, ast.Sub),
    (ast.Div, ast.FloorDiv, ast.Mult),
    (ast.BitAnd, ast.BitOr),
    (ast.And, ast.Or),
]
_CONFUSED = [
    ("mean", "median", "sum"),
    ("min", "max"),
    ("minimum", "maximum"),
    ("count", "size", "nunique"),
    ("floor", "ceil", "round"),
    ("log", "log10", "log2"),
    ("std", "var"),
    ("any", "all"),
]
_NEAR_MATCHES = ("isclose", "allclose", "contains", "startswith", "endswith", "match")
TINY_LIMIT, SMALL_LIMIT = 1e-15, 0.02
_ACCESSORS = ("dt", "str", "loc", "iloc")
_NAME_FIELDS: dict[type, str] = {ast.Attribute: "attr", ast.Name: "id", ast.Constant: "value"}


@dataclass(frozen=True)
class Slot:
    """Where a node stands in its parent."""

    node: Any
    owner: Any
    field: str
    at: int | None

    @property
    def is_value(self) -> bool:
        return _is_value(self.node) and self.field != "func"


@dataclass(frozen=True)
class Edit:
    mistake: str
    slot: Slot
    nodes: Sequence[ast.AST]
    """What takes the slot: none or several only in a list."""
    blamed: Any = None
    """What the student is shown, if not the slot's own node."""
    word: ast.AST | None = None
    """A second piece of code for the message."""
    twins: Sequence["Edit"] = ()
    """The same edit, made at once in other places."""
    is_unlikely: bool = False
    """Tried after the others of its kind, which it might only cancel."""

    @contextmanager
    def applied(self) -> Iterator[None]:
        owner, field, at = self.slot.owner, self.slot.field, self.slot.at
        old = getattr(owner, field)
        new = self.nodes[0] if at is None else [*old[:at], *self.nodes, *old[at + 1 :]]
        setattr(owner, field, new)
        try:
            with ExitStack() as stack:
                for twin in self.twins:
                    stack.enter_context(twin.applied())
                yield
        finally:
            setattr(owner, field, old)


def _is_value(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.expr)
        and not isinstance(node, ast.Constant | ast.Slice | ast.Lambda)
        and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        and getattr(node, "attr", "") not in _ACCESSORS
    )


def _is_left_alone(node: ast.AST, owner: ast.AST, field: str) -> bool:
    """What changes no result, and what keeps a loop or a power from running for ever."""
    if isinstance(owner, ast.While):
        return field == "test" or isinstance(node, ast.AugAssign)
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_exponent = field == "right" and isinstance(getattr(owner, "op", None), ast.Pow)
    return is_text or is_exponent or field in ("annotation", "returns")


def _slots(owner: ast.AST) -> Iterator[Slot]:
    """From the result backwards, so that a whole step is blamed and not what feeds it."""
    for field, value in reversed(list(ast.iter_fields(owner))):
        for at, node in reversed([*enumerate(value)]) if type(value) is list else [(None, value)]:
            if isinstance(node, ast.AST) and not _is_left_alone(node, owner, field):
                yield Slot(node, owner, field, at)
                yield from () if isinstance(node, ast.JoinedStr) else _slots(node)


def _is_key(slot: Slot) -> bool:
    return slot.field == "slice" and isinstance(getattr(slot.node, "value", None), str)


def _changed(node: ast.AST, **fields: object) -> Any:
    vars(changed := copy.copy(node)).update(fields)
    return changed


def _filled(template: str, *values: ast.AST) -> ast.expr:
    code = (ast.unparse(x.value if isinstance(x, ast.Starred) else x) for x in values)
    return ast.parse(template.format(*code), mode="eval").body


class _Editor:
    def __init__(self, statement: ast.stmt, imported: Collection[str]) -> None:
        self.slots, self._imported = list(_slots(statement)), imported
        nodes = [slot.node for slot in self.slots]
        stored = [x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)]
        self._locals = dict.fromkeys([*(x.arg for x in nodes if isinstance(x, ast.arg)), *stored])
        self._keys = dict.fromkeys(slot.node.value for slot in self.slots if _is_key(slot))

    def _operands(self, node: ast.AST) -> Iterator[ast.AST]:
        """The values that a value is made from, in one step."""
        for child in ast.iter_child_nodes(node):
            if child is getattr(node, "func", None) or not _is_value(child):
                yield from () if isinstance(child, ast.Lambda) else self._operands(child)
            elif getattr(child, "id", "") not in self._imported:
                yield child

    def removals(self, slot: Slot) -> Iterator[Edit]:
        node = slot.node
        is_listed = isinstance(slot.owner, ast.List | ast.BoolOp) and slot.at is not None
        if is_listed and isinstance(node, ast.Constant):
            yield Edit("needless-item", slot, [], slot.owner, node)
        elif isinstance(node, ast.keyword) or slot.field == "ifs" or is_listed:
            yield Edit("needless-step", slot, [])
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Continue | ast.Break):
            yield Edit("needless-step", slot, [ast.Pass()])
        elif slot.field == "test":
            yield Edit("needless-case", slot, [ast.Constant(False)])
            yield Edit("needless-condition", slot, [ast.Constant(True)])
        is_step = slot.is_value and not isinstance(node, ast.IfExp)
        for operand in self._operands(node) if is_step else ():
            yield Edit("needless-change", slot, [operand], word=operand)

    def longer_removals(self, slot: Slot) -> Iterator[Edit]:
        """Of steps that work only together."""
        inner = list(self._operands(slot.node)) if slot.is_value else []
        while inner := [x for each in inner for x in self._operands(each)]:
            yield from (Edit("needless-change", slot, [x], word=x) for x in inner)

    def operators(self, slot: Slot) -> Iterator[Edit]:
        node = slot.node
        for kind in (x for group in _OPERATORS if type(node) in group for x in group):
            if kind is not type(node):
                yield Edit("wrong-operator", slot, [kind()], slot.owner)

    def swaps(self, slot: Slot) -> Iterator[Edit]:
        node = slot.node
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Div | ast.FloorDiv):
            swapped = _changed(node, left=node.right, right=node.left)
            yield Edit("wrong-order", slot, [swapped], is_unlikely=not _is_value(node.right))
        if isinstance(node, ast.Call) and len({*map(ast.dump, node.args)}) == len(node.args) == 2:
            yield Edit("wrong-order", slot, [_changed(node, args=node.args[::-1])])

    def functions(self, slot: Slot) -> Iterator[Edit]:
        node, field = slot.node, _NAME_FIELDS.get(type(slot.node), "")
        name = getattr(node, field, "")
        for other in (x for group in _CONFUSED if name in group for x in group if x != name):
            yield Edit("wrong-function", slot, [_changed(node, **{field: other})], ast.Name(name))
        if getattr(getattr(node, "func", None), "attr", "") in ("std", "var"):
            for ddof in (0, 1):
                keywords = [*node.keywords, ast.keyword("ddof", ast.Constant(ddof))]
                yield Edit("other-divisor", slot, [_changed(node, keywords=keywords)])

    def matches(self, slot: Slot) -> Iterator[Edit]:
        node = slot.node
        if (
            name := getattr(getattr(node, "func", None), "attr", "")
        ) in _NEAR_MATCHES and node.args:
            # The other value is a second argument, or what the method is called on.
            other = node.args[1:2] if "close" in name else [*self._operands(node.func)]
            exact = (
                "__import__('numpy').all(({}) == ({}))" if name == "allclose" else "({}) == ({})"
            )
            for each in other[:1]:
                yield Edit("near-match", slot, [_filled(exact, each, node.args[0])])
        if isinstance(node, ast.In):
            yield Edit("near-match", slot, [ast.Eq()], slot.owner)

    def limits(self, slot: Slot) -> Iterator[Edit]:
        """Before the edits that would only find a way round such a guard."""
        node, value = slot.node, getattr(slot.node, "value", None)
        if isinstance(value, float) and TINY_LIMIT < value < SMALL_LIMIT:
            yield Edit("small-limit", slot, [ast.Constant(TINY_LIMIT)], slot.owner, node)
        if isinstance(node, ast.Compare) and ast.unparse(node.comparators[0]) in ("0", "0.0"):
            # The test may pick the rows to keep, or those to skip.
            test = "==" if isinstance(node.ops[0], ast.Gt | ast.GtE | ast.NotEq) else "!="
            yield Edit("more-than-missing", slot, [_filled(f"({{0}}) {test} ({{0}})", node.left)])

    def copies(self, slot: Slot) -> Iterator[Edit]:
        node = slot.node
        is_stored = isinstance(slot.owner, ast.Assign) and slot.field == "value"
        if is_stored and isinstance(node, ast.Name | ast.Subscript | ast.Attribute):
            copied = _filled("__import__('copy').deepcopy({})", node)
            yield Edit("shared-object", slot, [copied], slot.owner)
        if isinstance(getattr(node, "op", None), ast.Mult) and isinstance(node, ast.BinOp):
            for item in getattr(node.left, "elts", ())[:1]:
                apart = _filled("[({}) for _ in range({})]", item, node.right)
                yield Edit("shared-object", slot, [apart])
        if getattr(getattr(node, "func", None), "attr", "") == "fromkeys" and len(node.args) == 2:
            yield Edit("shared-object", slot, [_filled("{{_: ({1}) for _ in ({0})}}", *node.args)])

    def statements(self, slot: Slot) -> Iterator[Edit]:
        node = slot.node
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            for name in (x for x in self._operands(node.value) if isinstance(x, ast.Name)):
                kept = ast.copy_location(ast.Assign([name], node.value), node)
                yield Edit("result-discarded", slot, [kept])
        if isinstance(node, ast.For | ast.If) and len(body := node.body) > 1:
            yield Edit("wrong-block", slot, [_changed(node, body=body[:-1]), body[-1]], body[-1])
            yield Edit("wrong-block", slot, [body[0], _changed(node, body=body[1:])], body[0])
        if isinstance(node, ast.For):
            above = getattr(slot.owner, slot.field)[: slot.at]
            for start in (x for x in above if isinstance(x, ast.Assign)):
                yield Edit("not-reset", slot, [_changed(node, body=[start, *node.body])], start)

    def constants(self, slot: Slot) -> Iterator[Edit]:
        """Only where one counts or switches: elsewhere another number may fit by chance."""
        value, owner = getattr(slot.node, "value", None), slot.owner
        counts = (
            isinstance(value, bool)
            or getattr(owner, "arg", "") in ("axis", "ddof", "start")
            or isinstance(owner, ast.Compare | ast.Slice | ast.Assign)
            or isinstance(getattr(owner, "op", None), ast.Add | ast.Sub)
            or getattr(getattr(owner, "func", None), "id", "") in ("range", "enumerate")
        )
        if isinstance(value, int) and counts:
            others = [not value] if isinstance(value, bool) else [value - 1, value + 1]
            for other in others:
                yield Edit("wrong-constant", slot, [ast.Constant(other)], owner, slot.node)

    def omissions(self, slot: Slot) -> Iterator[Edit]:
        """Only where students leave these steps out: elsewhere one may hide another mistake."""
        node = slot.node
        is_own = isinstance(node, ast.Name) or isinstance(getattr(node, "func", 0), ast.Attribute)
        if slot.field == "iter" and is_own:
            yield Edit("not-sorted-first", slot, [_filled("sorted({})", node)])
        elif slot.is_value and slot.field != "iter" and isinstance(node, ast.BinOp | ast.Call):
            yield Edit("sign-kept", slot, [_filled("abs({})", node)])

    def variables(self, slot: Slot) -> Iterator[Edit]:
        if slot.is_value and getattr(slot.node, "id", "") in self._locals:
            for name in (x for x in self._locals if x != slot.node.id):
                yield Edit("wrong-variable", slot, [ast.Name(name)])
        if _is_key(slot):
            for key in (x for x in self._keys if x != slot.node.value):
                yield Edit("wrong-key", slot, [ast.Constant(key)], slot.owner, slot.node)

    def fixed_values(self, slot: Slot) -> Iterator[Edit]:
        if isinstance(slot.node, ast.Constant) and type(slot.node.value) in (int, float):
            for name in self._locals:
                yield Edit("fixed-value", slot, [ast.Name(name)], slot.owner, slot.node)


def _everywhere(edits: Iterable[tuple[int, Edit]]) -> Iterator[tuple[int, Edit]]:
    """A mistake is often made twice: in both operands, or in two methods."""
    alike = defaultdict(list)
    for at, edit in edits:
        # A step that is left out is the same step, whatever it was done to.
        kept = ast.dump(edit.nodes[0]) if edit.mistake == "needless-change" else ""
        trees = (ast.dump(x).replace(kept, "") for x in [edit.slot.node, *edit.nodes])
        alike[at, (edit.mistake, *trees)].append(edit)
    for (at, _), (first, *others) in alike.items():
        yield from [(at, replace(first, twins=others))] if others else ()


def edits_of(
    statements: Sequence[ast.stmt], imported: Collection[str]
) -> Iterator[tuple[int, Edit]]:
    """The likeliest first, each with the position of its statement."""
    editors = [*enumerate(_Editor(statement, imported) for statement in statements)][::-1]
    singles = []
    for kind in (
        *(_Editor.matches, _Editor.removals, _Editor.operators, _Editor.limits, _Editor.swaps),
        *(_Editor.copies, _Editor.statements, _Editor.functions, _Editor.longer_removals),
        *(_Editor.constants, _Editor.omissions, _Editor.variables, _Editor.fixed_values),
    ):
        for at, editor in editors:
            edits = [(at, edit) for slot in editor.slots for edit in kind(editor, slot)]
            edits.sort(key=lambda each: each[1].is_unlikely)
            singles += edits
            yield from edits
    yield from _everywhere(singles)
