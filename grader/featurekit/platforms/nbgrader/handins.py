"""One student's folder under `submitted/`, and the work in it."""

from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from featurekit.courses import Course
from featurekit.engine.results import Note
from featurekit.platforms.nbgrader import notebook_file
from featurekit.submissions.files import File, folder_files
from featurekit.submissions.finding import find_work
from featurekit.submissions.submission import Submission


@dataclass(frozen=True)
class Handin:
    folder: Path
    files: list[File]
    work: Submission


def is_notebook(file: File) -> bool:
    return file.path.suffix.lower() == ".ipynb"


def _work_in(course: Course, files: list[File]) -> Submission:
    """`nbgrader submit` sends backup copies too. Of rivals, the one that nbgrader marks counts."""
    work, named = find_work(files, course.layout), PurePosixPath(notebook_file(course))
    disputed = {file for file, why in work.unavailable.items() if why.cause == "ambiguous-file"}
    if not disputed or all(file.path != named for file in files):
        return work
    alone = find_work([x for x in files if x.path == named or not is_notebook(x)], course.layout)
    if not disputed <= alone.modules.keys():
        return work
    passed_over = [
        Note(
            "copies-passed-over", note.params | {"marked": notebook_file(course)}, needs_a_look=True
        )
        if note.id == "ambiguous-file"
        else note
        for note in work.notes
    ]
    unavailable = {file: why for file, why in work.unavailable.items() if file not in disputed}
    modules = alone.modules | work.modules
    return replace(
        work, files=alone.files, modules=modules, unavailable=unavailable, notes=passed_over
    )


def read_handin(course: Course, folder: Path) -> Handin:
    files = folder_files(folder)
    return Handin(folder, files, _work_in(course, files))
