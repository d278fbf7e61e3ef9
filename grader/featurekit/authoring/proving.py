"""`featurekit course check`: what must hold before a course is handed out."""

import re
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import numpy as np

from featurekit.courses import SOLUTIONS, BadCourse, Course, course_at
from featurekit.engine.calls import Outcome, Student
from featurekit.engine.cases import Case
from featurekit.engine.drawing import draw
from featurekit.engine.exercise import Definition, Exercise
from featurekit.engine.judging import value_faults
from featurekit.engine.results import GraderFault, Result
from featurekit.engine.shapes import Acceptance, EitherPerRow, Numeric
from featurekit.engine.trial import Attempt, Trial
from featurekit.engine.values import Values
from featurekit.grading.marking import mark_submission
from featurekit.platforms.handout import write_new
from featurekit.reports.recap import recap_sentences
from featurekit.reports.terminal import findings_text
from featurekit.settings import COURSE_FILE
from featurekit.stubs import stub_files
from featurekit.submissions.finding import find_work_at
from featurekit.submissions.submission import Source, Submission
from featurekit.text import HINT_LEVELS, catalogue
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Limits


class _NoResult(Exception):
    """The mistake is a test of a result, and gives none of its own."""


class _Mistaken(Trial):
    """A student who makes one named mistake, and no other."""

    def __init__(self, exercise: Exercise, mistake: Definition) -> None:
        super().__init__(exercise, cast(Student, None))
        self._mistake = mistake

    def attempt(self, cases: Sequence[Case]) -> list[Attempt]:
        return [*map(self._attempt, cases)]

    def _attempt(self, case: Case) -> Attempt:
        exercise = self.exercise
        try:
            got = exercise.expected(case, self._mistake)
        except (ArithmeticError, ValueError):
            if case is exercise.tables.ordinary[0]:
                raise
            return Attempt(case, Outcome(), right=True)
        got = got.alternatives[-1] if isinstance(got, EitherPerRow) else got
        if isinstance(got, Acceptance):
            raise _NoResult
        return Attempt(
            case, Outcome(), got, right=exercise.shape.agrees(got, exercise.expected(case))
        )


def _line_of(path: Path, word: str, start: int = 1) -> str:
    lines = path.read_text("utf-8-sig").splitlines()
    return f"{path}:{next((n for n, x in enumerate(lines, 1) if word in x and n >= start), start)}"


@dataclass
class Proof:
    course: Course
    seeds: int
    caught: int = 0
    untried: list[str] = field(default_factory=list)
    """Named mistakes that give no result to mark."""

    def problems(self) -> list[str]:
        """Those of the first stage that has any, since each stage needs the one before."""
        for stages in [
            (self._declarations, self._texts),
            (self._copy,),
            (self._marks, self._mistakes),
        ]:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                try:
                    found = [problem for stage in stages for problem in stage()]
                except BadCourse as error:
                    found = [str(error)]
            if found:
                return list(dict.fromkeys(found))
        return []

    def _declarations(self, course: Course | None = None) -> Iterator[str]:
        course = course or self.course
        for path in course.folder.glob("ex*.py"):
            if re.match(r"ex\d", path.stem) and not course.layout.get(path.stem):
                yield (
                    f"{path}:1: no exercise is read here. Name the file like ex01_means.py, and "
                    "declare an Exercise in it."
                )
        for exercise in course.exercises.values():
            try:
                tables = exercise.tables
                drawn = [
                    x for seed in range(self.seeds) for x in draw(tables.drawn, tables.draws, seed)
                ]
                for case in [*tables.ordinary, *tables.edges, *tables.missing, *drawn]:
                    exercise.expected(case)
            except Exception as error:
                yield (
                    f"{course.where(error, exercise.declared_at)}. The tables and the definition "
                    f"of `{exercise.name}` must work together, on as few rows as `fewest_rows`."
                )

    def _needed_texts(self) -> Iterator[tuple[list[str], str]]:
        """Each as the keys of which one will do, and the line that needs it."""
        course, manifest = self.course, self.course.folder / COURSE_FILE
        yield ["course.title"], f"{manifest}:1"
        yield from (([f"file.{x}.title"], f"{course.folder / x}.py:1") for x in course.files)
        for name, exercise in course.exercises.items():
            for part in ("statement", "hints"):
                yield [f"exercise.{name}.{part}"], str(exercise.declared_at)
            for id in [*exercise.mistakes, *exercise.symptoms, *(exercise.minor_leak or ())[:1]]:
                yield [f"mistake.{name}.{id}", f"finding.{id}"], str(exercise.declared_at)
        plan = course.manifest.notebook
        for question in (x for questions in plan.questions.values() for x in questions):
            yield [f"notebook.question.{question}"], _line_of(manifest, question)
        yield from (([f"note.{x.id}"], _line_of(manifest, x.id)) for x in course.manifest.notices)
        for picture in {*course.pictures, *(x for names in plan.pictures.values() for x in names)}:
            for part in ("title", "caption"):
                yield [f"picture.{picture}.{part}"], _line_of(manifest, picture)

    def _texts(self) -> Iterator[str]:
        for code in self.course.own_texts:
            texts, file = catalogue(self.course.language(code)), self.course.text_files(code)[0]
            for keys, place in self._needed_texts():
                table, _, key = keys[0].rpartition(".")
                text: Any = next((texts[x] for x in keys if x in texts), None)
                lines = text if isinstance(text, list) and key == "hints" else [text]
                wanted = len(HINT_LEVELS) if key == "hints" else 1
                if len(lines) != wanted or not all(isinstance(x, str) and x.strip() for x in lines):
                    form = '["the idea", "the tool", "the trap"]' if key == "hints" else '"..."'
                    yield (
                        f"{place}: the text {keys[0]} is missing. In {file}, under [{table}], "
                        f"write {key} = {form}"
                    )

    def _copy(self) -> Iterator[str]:
        """Students get only part of the author's folder."""
        if self.course.is_default:
            return
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name).resolve()
            write_new(folder, self.course.shipped_files)
            try:
                problems = list(self._declarations(course_at(folder)))
            except BadCourse as error:
                problems = [str(error).removesuffix(" Fix that line.")]
        for problem in problems:
            yield (
                f"{problem.replace(str(folder), str(self.course.folder))} That fails only in a "
                f"handout: keep data in data/, and use nothing from {SOLUTIONS}/."
            )

    def _marked(self, work: Submission, launcher: Launcher, seed: int) -> Result:
        try:
            return mark_submission(self.course, "", work, launcher, Limits(), seed)
        except GraderFault as fault:
            raise BadCourse(f"{fault}. {self.course.where(fault.__cause__ or fault)}") from fault

    def _marks(self) -> Iterator[str]:
        course, lang = self.course, self.course.language()
        solutions = course.solutions or course.folder / SOLUTIONS
        missing = [x for x in course.files if not (solutions / f"{x}.py").is_file()]
        for x in missing:
            yield f"{course.folder / x}.py:1: there are no model answers. Write {solutions / x}.py."
        if missing:
            return
        stubs = {x[:-3]: Source(x, (code,)) for x, code in stub_files(course, lang).items()}
        work, failed = find_work_at(solutions, course.layout), set()
        with Launcher(course) as launcher:
            for name, mark in self._marked(Submission(stubs), launcher, 0).exercises.items():
                if mark.status != "todo":
                    said = findings_text(mark, lang)
                    yield (
                        f"{course.exercises[name].declared_at}: the stub of `{name}` is not "
                        "simply unsolved. Check its signature, and `imports` in "
                        f"{COURSE_FILE}.\n{said}"
                    )
            for seed in range(self.seeds):
                result = self._marked(work, launcher, seed)
                yield from () if seed or result.next_unsolved else self._recap(result)
                for name, mark in result.exercises.items():
                    if mark.score < mark.max_score and name not in failed:
                        failed.add(name)
                        place = mark.place or f"{solutions / mark.file}.py:1"
                        other = course.exercises[name].declared_at
                        yield (
                            f"{place}: the model answer to `{name}` gets {mark.score} of"
                            f" {mark.max_score} under seed {seed}."
                            f" Mend it, or the declaration at {other}.\n{findings_text(mark, lang)}"
                        )

    def _recap(self, solved: Result) -> Iterator[str]:
        for code in self.course.own_texts:
            sentences = recap_sentences(solved, self.course.language(code))
            files = self.course.text_files(code)
            file = next((x for x in files if b"[recap]" in x.read_bytes()), files[0])
            for key in (key for key, sentence in sentences.items() if not sentence):
                yield (
                    f"{_line_of(file, key.partition('.')[2])}: the text {key} names a figure that "
                    "is not measured. Write it as {exercise[metric]} or {exercise[metric subject]}."
                )

    def _mistakes(self) -> Iterator[str]:
        for exercise in self.course.exercises.values():
            for id in exercise.mistakes:
                given = exercise.examples.get(id, ())
                examples = given if isinstance(given, tuple) else (given,)
                examples = examples if isinstance(exercise.shape, Numeric | Values) else ()
                try:
                    names = [_name_given_to(exercise, each) for each in examples]
                except Exception as error:
                    where = self.course.where(error, exercise.declared_at)
                    yield f"{where}. The mistake {id!r} must give a result, as the definition does."
                    continue
                tried = [name for name in names if name is not None]
                if id in tried:
                    self.caught += 1
                elif not tried:
                    self.untried.append(f"{exercise.name}: {id}")
                else:
                    place = _line_of(
                        Path(exercise.declared_at.path), f'"{id}"', exercise.declared_at.line
                    )
                    outcome = f"is reported as {tried[0]!r}" if tried[0] else "gets full marks"
                    yield (
                        f"{place}: the mistake {id!r} of `{exercise.name}` {outcome}. Add a "
                        "table on which it differs, or delete it."
                    )


def _name_given_to(exercise: Exercise, mistake: Definition) -> str | None:
    """Empty if it passes; None if it gives no result."""
    try:
        faults = value_faults(_Mistaken(exercise, mistake))
    except _NoResult:
        return None
    return faults[0].finding.id if faults else ""
