"""For the tests of what leaves the checkout: running commands, and looking for answers."""

import ast
import io
import os
import re
import shutil
import site
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

from answer_bank import ROOT, course
from featurekit.submissions.submission import Definition, is_stub

SHORTEST_TELLING_BODY = 80
"""A shorter body, such as `return price / typical`, also turns up by chance."""


def scripts_of(venv):
    return Path(venv) / ("Scripts" if sys.platform == "win32" else "bin")


def run(command, cwd, venv=None, **variables):
    """As in a new terminal, with `venv` activated."""
    inherited = ("GITHUB_", "PYTEST_", "PYTHONPATH", "VIRTUAL_ENV")
    env = {name: x for name, x in os.environ.items() if not name.startswith(inherited)}
    scripts = scripts_of(venv) if venv else Path(sys.executable).parent
    env["PATH"] = f"{scripts}{os.pathsep}{env['PATH']}"
    program, *arguments = map(str, command)
    # Windows looks a program up on the parent's PATH.
    program = shutil.which(program, path=env["PATH"]) or program
    return subprocess.run(
        [program, *arguments],
        cwd=cwd,
        env=env | {name: str(value) for name, value in variables.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def succeed(command, cwd, venv=None, **variables):
    done = run(command, cwd, venv, **variables)
    assert done.returncode == 0, done.stdout
    return done.stdout


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def model_answer(file):
    return (ROOT / "solutions" / f"{file}.py").read_text(encoding="utf-8")


def _attempts(code):
    """The definitions that answer an exercise."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, Definition) and node.name in course.exercises and not is_stub(node):
            yield node


def _squeezed(text):
    return re.sub(r"\s+", "", text)


@cache
def _answer_bodies():
    bodies = set()
    for path in [*ROOT.glob("solutions/*.py"), *ROOT.glob("tests/answers/*/*.py")]:
        code = path.read_text(encoding="utf-8")
        for node in _attempts(code):
            first = node.body[1] if ast.get_docstring(node) else node.body[0]
            lines = code.split("\n")[first.lineno - 1 : node.end_lineno]
            bodies.add(_squeezed("".join(lines)))
    return {body for body in bodies if len(body) >= SHORTEST_TELLING_BODY}


def files_with_answers(files):
    """Those that define an exercise, or quote an answer under any name. Wheels are opened."""
    found = []
    for name, content in files.items():
        if name.endswith(".whl"):
            found += files_with_answers(unzipped(content))
            continue
        text = _squeezed(content.decode("utf-8"))
        defines = name.endswith(".py") and any(_attempts(content))
        if defines or any(body in text for body in _answer_bodies()):
            found.append(name)
    return found


def wheel_installed_in(venv, wheel):
    """A new environment that holds this wheel, and borrows the libraries."""
    succeed([sys.executable, "-m", "venv", "--without-pip", venv], ROOT)
    pip = [sys.executable, "-m", "pip", "--python", venv]
    succeed([*pip, "install", "--no-deps", "--no-index", wheel], ROOT)
    [folder] = Path(venv).glob("**/site-packages")
    # The .pth files of a folder that is added this way, and so the editable kit, are not read.
    (folder / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return venv
