"""A course: a folder of declarations, texts and data. Its code is imported only when needed."""

import ast
import copy
import hashlib
import importlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import msgspec

from featurekit.settings import (
    COURSE_FILE,
    DEFAULT_PACKAGE,
    SETTINGS_FILE,
    Assignment,
    BadSettings,
    near,
    no_such_language,
    settings_for,
)
from featurekit.text import LANGUAGES, Language, catalogue, read_texts

if TYPE_CHECKING:
    from featurekit.engine.exercise import Exercise

SOLUTIONS = "solutions"
EXERCISE_FILE = r"ex\d\d_[a-z0-9_]+"
_PICTURES = ("pictures.py", "pictures/__init__.py")
_SHIPPED_FOLDERS = ("text", "data")


class BadCourse(BadSettings):
    """The author has something to put right; the message says where and what."""


class Notice(msgspec.Struct, forbid_unknown_fields=True):
    """Flags a submission whose `file` matches `pattern`, with the text `note.<id>`."""

    id: str
    file: str
    pattern: str


class NotebookPlan(msgspec.Struct, forbid_unknown_fields=True):
    setup: str = ""
    questions: dict[str, list[str]] = {}
    pictures: dict[str, list[str]] = {}


class Manifest(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    imports: str = "import numpy as np\nimport pandas as pd"
    packages: list[str] = []
    given: dict[str, str] = {}
    notebook: NotebookPlan = msgspec.field(default_factory=NotebookPlan)
    notices: list[Notice] = []


def package_folder(name: str) -> Path | None:
    spec = importlib.util.find_spec(name)
    return Path(spec.origin).parent if spec and spec.origin else None


def _files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(x.startswith(".") or x == "__pycache__" for x in parts):
            yield path


@dataclass(frozen=True)
class Course:
    folder: Path
    assignment: Assignment = Assignment()
    """Narrows and reweights `files`, `exercises`, `layout` and `points`."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _course_at, (self.folder, self.assignment)

    @property
    def whole(self) -> "Course":
        return course_at(self.folder)

    def assigned(self, assignment: Assignment) -> "Course":
        course = _course_at(self.folder, assignment)
        # A wrong name is refused now, before anything is marked or written.
        _ = assignment and course.exercises
        return course

    @cached_property
    def _assigned(self) -> list["Exercise"]:
        whole, weights = self.whole, dict(self.assignment.points)
        names, known = self.assignment.exercises or whole.files, [*whole.files, *whole.exercises]
        for name in (x for x in names if x not in known):
            raise BadSettings(
                f"{SETTINGS_FILE}: no exercise or file is called {name!r}. {near(name, known)}"
            )
        chosen = {x: y for x, y in whole.exercises.items() if x in names or y.file in names}
        for name, points in weights.items():
            if name not in chosen:
                raise BadSettings(
                    f"{SETTINGS_FILE}: [points] names {name!r}, which is no exercise of this "
                    f"assignment. {near(name, chosen)}"
                )
            chosen[name] = copy.copy(chosen[name])
            chosen[name].points = points
        return list(chosen.values())

    @cached_property
    def manifest(self) -> Manifest:
        path = self.folder / COURSE_FILE
        if not path.is_file():
            raise BadCourse(f"There is no {path}. `featurekit course new DIR` starts a course.")
        try:
            manifest = msgspec.toml.decode(path.read_text("utf-8-sig"), type=Manifest)
        except (ValueError, msgspec.MsgspecError) as error:
            raise BadCourse(f"{path}: {error}") from error
        if not re.fullmatch(r"[\w-]+", manifest.name):
            raise BadCourse(f"{path}: write `name` with letters, digits, - and _ only.")
        return manifest

    @property
    def is_default(self) -> bool:
        default = package_folder(DEFAULT_PACKAGE)
        return default is not None and default.resolve() == self.folder

    @cached_property
    def files(self) -> tuple[str, ...]:
        """The students' files, without `.py`, each named as the module that declares it."""
        if self.assignment:
            return tuple(dict.fromkeys(x.file for x in self._assigned))
        stems = sorted(path.stem for path in self.folder.glob("ex*.py"))
        if not (files := tuple(x for x in stems if re.fullmatch(EXERCISE_FILE, x))):
            raise BadCourse(
                f"{self.folder} declares no exercise. Add a file such as ex01_means.py."
            )
        return files

    def where(self, error: BaseException, otherwise: object = None) -> str:
        """The last line of the author's that led to an error, and the error."""
        frames = traceback.extract_tb(error.__traceback__)
        own = [
            f"{x.filename}:{x.lineno}" for x in frames if self.folder in Path(x.filename).parents
        ]
        if isinstance(error, SyntaxError) and error.filename:
            return f"{error.filename}:{error.lineno}: {error.msg}"
        return f"{own[-1] if own else otherwise or self.folder}: {type(error).__name__}: {error}"

    def module(self, name: str) -> ModuleType:
        package = "featurekit.course"
        if not self.is_default:
            package += "_" + hashlib.sha256(bytes(self.folder)).hexdigest()[:12]
            sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(self.folder)]
        try:
            return importlib.import_module(f"{package}.{name}")
        except Exception as error:
            sibling = self.folder / f"{getattr(error, 'name', None)}.py"
            cure = (
                f"Write `from .{sibling.stem} import ...`" if sibling.is_file() else "Fix that line"
            )
            raise BadCourse(f"{self.where(error)}. {cure}.") from error

    def exercises_in(self, file: str) -> list["Exercise"]:
        from featurekit.engine.exercise import Exercise

        if self.assignment:
            return [x for x in self._assigned if x.file == file]
        declared = (x for x in vars(self.module(file)).values() if isinstance(x, Exercise))
        return [exercise for exercise in dict.fromkeys(declared) if exercise.file == file]

    @cached_property
    def exercises(self) -> dict[str, "Exercise"]:
        found: dict[str, Exercise] = {}
        for each in (x for file in self.files for x in self.exercises_in(file)):
            if found.setdefault(each.name, each) is not each:
                raise BadCourse(f"{each.declared_at}: `{each.name}` is declared twice. Rename one.")
        return found

    @cached_property
    def layout(self) -> dict[str, tuple[str, ...]]:
        return {file: tuple(x.name for x in self.exercises_in(file)) for file in self.files}

    @property
    def points(self) -> int:
        return sum(exercise.points for exercise in self.exercises.values())

    @property
    def solutions(self) -> Path | None:
        """In the course's folder; the default's lie here, or in the checkout that it runs from."""
        homes = [Path(), self.folder.parents[1]] if self.is_default else [self.folder]
        folders = (home / SOLUTIONS for home in homes)
        return next(
            (x for x in folders if any((x / f"{y}.py").is_file() for y in self.files)), None
        )

    @property
    def pictures(self) -> Mapping[str, Callable[..., Any]]:
        """Less those of the sections that are not assigned in full."""
        is_there = any((self.folder / x).is_file() for x in _PICTURES)
        pictures = self.module("pictures").PICTURES if is_there else {}
        left_out = {
            name
            for file, names in self.manifest.notebook.pictures.items()
            if self.assignment and self.layout.get(file) != self.whole.layout.get(file)
            for name in names
        }
        return {name: draw for name, draw in pictures.items() if name not in left_out}

    def text_files(self, code: str) -> list[Path]:
        return [*self.folder.glob(f"text/{code}.toml"), *self.folder.glob(f"text/{code}/*.toml")]

    @cached_property
    def own_texts(self) -> dict[str, dict[str, Any]]:
        """By language, for those that the course is written in."""
        shared = list(self.folder.glob("text/examples.toml"))
        try:
            texts = {
                x: read_texts([*own, *shared]) for x in LANGUAGES if (own := self.text_files(x))
            }
        except ValueError as error:
            raise BadCourse(str(error)) from error
        if not texts:
            raise BadCourse(f"{self.folder} has no texts. Write text/en.toml or text/uk.toml.")
        return texts

    @cached_property
    def _languages(self) -> dict[str, Language]:
        first = next(iter(self.own_texts.values()))
        return {
            code: Language(code, {**catalogue(code), **self.own_texts.get(code, first)})
            for code in LANGUAGES
        }

    def language(self, code: str | None = None) -> Language:
        """In a language that the course lacks, its own texts come in its first one."""
        if code and code not in LANGUAGES:
            raise BadSettings(no_such_language(code))
        return self._languages[code or next(iter(self.own_texts))]

    @cached_property
    def packages(self) -> list[Path]:
        """Those that students import besides the libraries."""
        folders = {name: package_folder(name) for name in self.manifest.packages}
        if missing := [name for name, folder in folders.items() if folder is None]:
            raise BadCourse(f"{self.folder / COURSE_FILE}: install the package {missing[0]}.")
        return [folder for folder in folders.values() if folder]

    @cached_property
    def given_files(self) -> dict[str, bytes]:
        """What lies at the root of a student's folder."""
        paths = {
            x.relative_to(self.folder).as_posix(): x for x in _files_under(self.folder / "data")
        }
        homes = {folder.name: folder.parent for folder in self.packages}
        for name, source in self.manifest.given.items():
            paths[name] = homes.get(source.partition("/")[0], self.folder) / source
        return {name: path.read_bytes() for name, path in paths.items()}

    def _imported_by(self, path: Path) -> Iterator[Path]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                for each in [base, *(base / alias.name for alias in node.names)]:
                    yield from (each.with_suffix(".py"), each / "__init__.py")

    @cached_property
    def shipped_files(self) -> dict[str, bytes]:
        """An allow-list: the declarations, what they import or name, the texts and the data."""
        roots = [*(f"{x}.py" for x in self.whole.files), *_PICTURES]
        inside = {
            x
            for x in _files_under(self.folder)
            if SOLUTIONS not in x.relative_to(self.folder).parts
        }
        waiting, chosen = [self.folder / x for x in roots], {self.folder / COURSE_FILE}
        while waiting:
            if (path := waiting.pop()) in inside - chosen:
                chosen.add(path)
                waiting += self._imported_by(path)
        code = "\n".join(path.read_text("utf-8-sig") for path in chosen)
        for path in inside:
            top, *_ = parts = path.relative_to(self.folder).parts
            named = len(parts) < 3 and path.suffix != ".py" and path.name in code
            # A handout or a student's work may lie inside the author's folder.
            apart = path.parent != self.folder and (path.parent / SETTINGS_FILE).exists()
            if top in _SHIPPED_FOLDERS or (named and not apart):
                chosen.add(path)
        return {x.relative_to(self.folder).as_posix(): x.read_bytes() for x in sorted(chosen)}

    @cached_property
    def digest(self) -> str:
        folders = [*self.packages, *([self.folder] if self.is_default else [])]
        installed = [path.read_bytes() for folder in folders for path in _files_under(folder)]
        # Finding what is shipped parses the course, and the default's files are all read above.
        shipped = {} if self.is_default else self.shipped_files
        contents = [*shipped.values(), *self.given_files.values(), *installed]
        return hashlib.sha256(b"".join(hashlib.sha256(x).digest() for x in contents)).hexdigest()


@cache
def _course_at(folder: Path, assignment: Assignment) -> Course:
    course = Course(folder, assignment)
    assert course.manifest
    return course


def course_at(folder: Path) -> Course:
    return _course_at(folder.resolve(), Assignment())


def default_course() -> Course:
    if (folder := package_folder(DEFAULT_PACKAGE)) is None:
        raise BadCourse(
            "No course is chosen. Run this in a handout's folder, or give --course DIR."
        )
    return course_at(folder)


def whole_course_for(path: Path, chosen: Path | None = None, trusted: bool = False) -> Course:
    """The one chosen, else the one that `featurekit.toml` names, else the default.

    A course is code that runs unconfined, so one that came with somebody's work is not taken
    unless the caller stands inside that work.
    """
    if chosen:
        return course_at(chosen)
    for start in (path, Path.cwd()):
        settings = settings_for(start)
        if settings.course is None or settings.folder is None:
            continue
        folder = (settings.folder / settings.course).resolve()
        ours = trusted or Path.cwd().resolve().is_relative_to(settings.folder)
        if ours or not folder.is_relative_to(settings.folder):
            return course_at(folder)
        if settings_for(Path.cwd()).course is None:
            raise BadCourse(
                f"{settings.folder} brings a course of its own, and a course is code. Give your"
                " own copy with --course DIR, or run this inside that folder if you trust it."
            )
    return default_course()


def course_for(path: Path, chosen: Path | None = None, trusted: bool = False) -> Course:
    """Narrowed to the assignment of the working directory: work does not set its own weights."""
    settings = settings_for(path if trusted else Path.cwd())
    return whole_course_for(path, chosen, trusted).assigned(settings.assignment)


def language_for(course: Course, path: Path, chosen: str | None = None) -> Language:
    return course.language(chosen or settings_for(path).lang)
