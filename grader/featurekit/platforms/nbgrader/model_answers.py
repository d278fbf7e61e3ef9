"""Model answers from a `solutions/` folder, as the bodies that go between nbgrader's markers."""

import ast
import textwrap
import tomllib
from dataclasses import dataclass
from pathlib import Path

import featurekit
from featurekit import course
from featurekit.running.submission import Definition
from featurekit.stubs import CLASS_IMPORTS, IMPORTS

EXPLANATIONS = "explanations.toml"


def solutions_at_hand() -> Path | None:
    """In the current folder, or in the checkout that the kit runs from."""
    folders = Path("solutions"), Path(featurekit.__file__).parents[2] / "solutions"
    return next((x for x in folders if (x / f"{course.FILES[0]}.py").is_file()), None)


def _bound_by(node: ast.stmt) -> set[str]:
    if isinstance(node, Definition):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    names = (x for x in ast.walk(node) if isinstance(x, ast.Name))
    return {x.id for x in names if isinstance(x.ctx, ast.Store)}


def _names_in(nodes: list[ast.stmt]) -> set[str]:
    return {x.id for node in nodes for x in ast.walk(node) if isinstance(x, ast.Name)}


def _is_in_the_notebook(node: ast.stmt) -> bool:
    is_exercise = isinstance(node, Definition) and node.name in course.exercises()
    return is_exercise or ast.unparse(node) in (IMPORTS + CLASS_IMPORTS).splitlines()


def _body(function: ast.FunctionDef, module: ast.Module, lines: list[str]) -> str:
    """With the helpers and imports that it needs: outside it, they would be released."""
    others = [node for node in module.body if not _is_in_the_notebook(node)]
    needed: list[ast.stmt] = []
    while True:
        used = _names_in([*function.body, *needed])
        if needed == (needed := [node for node in others if _bound_by(node) & used]):
            break
    statements = function.body[bool(ast.get_docstring(function)) :]
    start = statements[0].lineno - 1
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


def read_model_answers(folder: Path | None, lang: str) -> ModelAnswers:
    answers = ModelAnswers({}, {})
    if folder is None:
        return answers
    for file in course.FILES:
        text = (folder / f"{file}.py").read_text(encoding="utf-8-sig")
        module, lines = ast.parse(text), text.split("\n")
        for node in module.body:
            if isinstance(node, Definition) and node.name in course.exercises():
                for each in node.body if isinstance(node, ast.ClassDef) else [node]:
                    if isinstance(each, ast.FunctionDef):
                        name = node.name if each is node else f"{node.name}.{each.name}"
                        answers.bodies[name] = _body(each, module, lines)
    if (path := folder / EXPLANATIONS).is_file():
        answers.explanations.update(tomllib.loads(path.read_text("utf-8-sig")).get(lang, {}))
    return answers
