"""Model answers from a `solutions/` folder, as the bodies that go between nbgrader's markers."""

import ast
import textwrap
import tomllib
from dataclasses import dataclass
from pathlib import Path

from featurekit.courses import Course
from featurekit.stubs import imports_for
from featurekit.submissions.submission import Definition
from featurekit.text import Lang

EXPLANATIONS = "explanations.toml"


def _bound_by(node: ast.stmt) -> set[str]:
    if isinstance(node, Definition):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    names = (x for x in ast.walk(node) if isinstance(x, ast.Name))
    return {x.id for x in names if isinstance(x.ctx, ast.Store)}


def _names_in(nodes: list[ast.stmt]) -> set[str]:
    return {x.id for node in nodes for x in ast.walk(node) if isinstance(x, ast.Name)}


def _is_in_the_notebook(course: Course, node: ast.stmt) -> bool:
    is_exercise = isinstance(node, Definition) and node.name in course.exercises
    return (
        is_exercise
        or ast.unparse(node) in imports_for(course, list(course.exercises.values())).splitlines()
    )


def _body(course: Course, function: ast.FunctionDef, module: ast.Module, lines: list[str]) -> str:
    """With the helpers and imports that it needs: outside it, they would be released."""
    others = [node for node in module.body if not _is_in_the_notebook(course, node)]
    needed: list[ast.stmt] = []
    while True:
        used = _names_in([*function.body, *needed])
        if needed == (needed := [node for node in others if _bound_by(node) & used]):
            break
    statements = function.body[bool(ast.get_docstring(function)) :]
    start = statements[0].lineno - 1
    if start == function.lineno - 1:
        # A body on the line of its `def`.
        return "\n".join(map(ast.unparse, [*needed, *statements]))
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    spans = [*((node.lineno - 1, node.end_lineno) for node in needed), (start, function.end_lineno)]
    return "\n\n".join(textwrap.dedent("\n".join(lines[first:last])) for first, last in spans)


@dataclass(frozen=True)
class ModelAnswers:
    bodies: dict[str, str]
    """By `function` or `Class.method`."""
    explanations: dict[str, str]
    """By question."""


def read_model_answers(course: Course, folder: Path | None, lang: Lang) -> ModelAnswers:
    answers = ModelAnswers({}, {})
    if folder is None:
        return answers
    for file in (x for x in course.files if (folder / f"{x}.py").is_file()):
        text = (folder / f"{file}.py").read_text(encoding="utf-8-sig")
        module, lines = ast.parse(text), text.split("\n")
        for node in module.body:
            if isinstance(node, Definition) and node.name in course.exercises:
                for each in node.body if isinstance(node, ast.ClassDef) else [node]:
                    if isinstance(each, ast.FunctionDef):
                        name = node.name if each is node else f"{node.name}.{each.name}"
                        answers.bodies[name] = _body(course, each, module, lines)
    if (path := folder / EXPLANATIONS).is_file():
        answers.explanations.update(tomllib.loads(path.read_text("utf-8-sig")).get(str(lang), {}))
    return answers
