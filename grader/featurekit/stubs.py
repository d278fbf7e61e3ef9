"""The students' stubs, made from the declarations and the catalogue of one language.

`python -m featurekit.stubs exercises` rewrites the committed ones.
"""

import ast
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

from featurekit.courses import Course, whole_course_for
from featurekit.engine.exercise import Exercise
from featurekit.submissions.submission import is_stub, parse
from featurekit.text import Lang, say, say_if_any

LINE_LENGTH = 100
CLASS_IMPORTS = "from sklearn.base import BaseEstimator, TransformerMixin\n"
STUB_BODY = "raise NotImplementedError"


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def _header(signature: str, room: int = LINE_LENGTH) -> str:
    """`def ...:`, wrapped as a formatter would."""
    name, _, rest = signature.partition("(")
    arguments, _, returns = rest.rpartition(")")
    if len(line := f"def {signature}:") <= room:
        return line
    one_per_line = "".join(f"{each},\n" for each in arguments.split(", "))
    wrapped = f"{arguments}\n" if len(arguments) <= room - 4 else one_per_line
    return f"def {name}(\n{_indented(wrapped)}){returns}:"


def _quoted(parts: list[str]) -> str:
    text = "\n\n".join(filter(None, parts)).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return f'"""{text}\n"""'


def docstring(exercise: Exercise, lang: Lang) -> str:
    example = say_if_any(f"example.{exercise.name}", lang)
    return _quoted(
        [
            say(f"exercise.{exercise.name}.statement", lang),
            example and f"{say('stub.example', lang)}\n{_indented(example)}",
            say("stub.points", lang, points=exercise.points),
        ]
    )


def imports_for(course: Course, exercises: Sequence[Exercise]) -> str:
    has_class = any(exercise.methods for exercise in exercises)
    return f"{course.manifest.imports.strip()}\n{CLASS_IMPORTS * has_class}"


def stub(exercise: Exercise, lang: Lang) -> str:
    """One exercise's definition, without the imports that it needs."""
    if not exercise.methods:
        body = f"{docstring(exercise, lang)}\n{STUB_BODY}"
        return f"{_header(exercise.signature)}\n{_indented(body)}\n"
    init = exercise.signature.replace(f"{exercise.name}(", "__init__(self, ") + " -> None"
    stored = "\n".join(f"self.{name} = {name}" for name in exercise.parameters)
    members = [
        docstring(exercise, lang),
        f"{_header(init, LINE_LENGTH - 4)}\n{_indented(stored)}",
        *(f"{_header(method)}\n{_indented(STUB_BODY)}" for method in exercise.methods),
    ]
    body = _indented("\n\n".join(members))
    return f"class {exercise.name}(TransformerMixin, BaseEstimator):\n{body}\n"


def stub_file(course: Course, file: str, lang: Lang) -> str:
    exercises = course.exercises_in(file)
    columns = any(exercise.reads for exercise in exercises) and say_if_any("rules.columns", lang)
    parts = [
        say(f"file.{file}.title", lang).rstrip(".") + ".",
        say_if_any(f"file.{file}.intro", lang),
        say("stub.how", lang, file=file).replace(": pytest", ":\n    pytest"),
        f"{say('stub.rules', lang)}\n{say('rules.common', lang)}",
        f"{say('stub.columns', lang)}\n{columns}" if columns else "",
    ]
    top = f"{_quoted(parts)}\n\n{imports_for(course, exercises)}"
    return "\n\n".join([top, *(stub(exercise, lang) for exercise in exercises)])


def stub_files(course: Course, lang: Lang) -> dict[str, str]:
    return {f"{file}.py": stub_file(course, file, lang) for file in course.files}


def _holds_work(path: Path) -> bool:
    try:
        statements = parse(path.read_text(encoding="utf-8-sig")).body if path.exists() else []
    except (SyntaxError, UnicodeDecodeError):
        return True
    return not all(is_stub(x) or isinstance(x, ast.Import | ast.ImportFrom) for x in statements)


if __name__ == "__main__":
    chosen = whole_course_for(Path.cwd())
    written = stub_files(chosen, chosen.language())
    stubs = {Path(sys.argv[1], name): code for name, code in written.items()}
    if solved := [str(path) for path in stubs if _holds_work(path)]:
        sys.exit(f"Nothing was written, since these hold someone's work: {', '.join(solved)}")
    for path, code in stubs.items():
        path.write_text(code, encoding="utf-8", newline="\n")
