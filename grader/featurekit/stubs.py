"""The students' stubs, made from the declarations and the catalogue of one language.

`python -m featurekit.stubs exercises` rewrites the committed ones.
"""

import ast
import sys
import textwrap
from pathlib import Path

from featurekit import course
from featurekit.checking.exercise import Exercise
from featurekit.running.submission import is_stub, parse
from featurekit.text import say, worked_examples

LINE_LENGTH = 100
IMPORTS = "import numpy as np\nimport pandas as pd\n"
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


def docstring(exercise: Exercise, lang: str) -> str:
    parts = [
        say(f"exercise.{exercise.name}.statement", lang),
        f"{say('stub.example', lang)}\n{_indented(worked_examples()[exercise.name])}",
        say("stub.points", lang, points=exercise.points),
    ]
    return '"""' + "\n\n".join(parts) + '\n"""'


def stub(exercise: Exercise, lang: str) -> str:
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


def stub_file(file: str, lang: str) -> str:
    exercises = course.exercises_in(file)
    takes_a_board = any(exercise.reads for exercise in exercises)
    parts = [
        say(f"file.{file}.title", lang) + ".",
        say(f"file.{file}.intro", lang),
        say("stub.how", lang, file=file).replace(": pytest", ":\n    pytest"),
        f"{say('stub.rules', lang)}\n{say('rules.common', lang)}",
        *([f"{say('stub.board', lang)}\n{say('rules.board', lang)}"] if takes_a_board else []),
    ]
    imports = IMPORTS + (CLASS_IMPORTS if any(x.methods for x in exercises) else "")
    top = '"""' + "\n\n".join(parts) + f'\n"""\n\n{imports}'
    return "\n\n".join([top, *(stub(exercise, lang) for exercise in exercises)])


def stub_files(lang: str) -> dict[str, str]:
    return {f"{file}.py": stub_file(file, lang) for file in course.FILES}


def _holds_work(path: Path) -> bool:
    try:
        statements = parse(path.read_text(encoding="utf-8-sig")).body if path.exists() else []
    except (SyntaxError, UnicodeDecodeError):
        return True
    return not all(is_stub(x) or isinstance(x, ast.Import | ast.ImportFrom) for x in statements)


if __name__ == "__main__":
    stubs = {Path(sys.argv[1], name): code for name, code in stub_files("en").items()}
    if solved := [str(path) for path in stubs if _holds_work(path)]:
        sys.exit(f"Nothing was written, since these hold someone's work: {', '.join(solved)}")
    for path, code in stubs.items():
        path.write_text(code, encoding="utf-8", newline="\n")
