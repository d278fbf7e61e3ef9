"""Find the exercise files, their helpers or a notebook among whatever was handed in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from featurekit.engine.results import Failure, Note
from featurekit.settings import COURSE_FILE, SETTINGS_FILE
from featurekit.submissions.archives import with_zips_opened
from featurekit.submissions.entries import OTHER_ARCHIVES
from featurekit.submissions.exports import in_cells
from featurekit.submissions.files import (
    MEGABYTE,
    File,
    Refused,
    disk_file,
    folder_files,
    is_clutter,
)
from featurekit.submissions.names import PACKAGE, exercise_file_of, is_notebook, is_python, is_test
from featurekit.submissions.packed_kit import without_packed_kit
from featurekit.submissions.sources import MAX_NOTEBOOK, MAX_SOURCE, read_source
from featurekit.submissions.submission import (
    Layout,
    Source,
    Submission,
    mentions_definition,
    work_in,
)
from featurekit.submissions.workspace import MAX_COPIED_FILES, contents_of

MAX_CODE = 2 * MAX_SOURCE
MAX_READ = 500 * MEGABYTE
MAX_REFUSALS = 20
MAX_OTHER_FILES = 50
# A whole copy of the kit has files of the exercises' names that are not the student's work.
_KIT_FOLDERS = re.compile(
    r"(^|/)(grader/featurekit|featurekit/course|tests/answers|examples/class)/"
)


def _without_the_kit(files: Iterable[File]) -> list[File]:
    """A course's declarations bear the exercise files' names too."""
    files = list(files)
    courses = {file.path.parent for file in files if file.path.name == COURSE_FILE}
    return [
        file
        for file in files
        if not _KIT_FOLDERS.search(str(file.path))
        and (courses.isdisjoint(file.path.parents) or file.path.parent.name == PACKAGE)
    ]


def _in_the_handout(candidates: Sequence[Source]) -> Source | None:
    """The one that `pytest exercises/` marks, if the others lie elsewhere in that same handout."""
    for each in candidates:
        others = [x for x in candidates if x is not each]
        around = (x.folder != each.folder and x.stored.is_relative_to(each.root) for x in others)
        if each.root != each.folder and all(around):
            return each
    return None


class _Search:
    def __init__(self, files: list[File], layout: Layout, shown_in: str, inside: str = "") -> None:
        """The files lie `inside` a folder of that name, which the student knows as `shown_in`."""
        self.layout, self._shown_in, self._inside = layout, shown_in, inside
        self.refusals: list[Refused] = []
        if escaping := [
            file for file in files if ".." in file.path.parts or file.path.is_absolute()
        ]:
            # As for a student's own zip: nothing is taken from an archive that points outside.
            files, self.refusals = [], [Refused("path-escapes", escaping[0].path)]
        self.everything = [
            file.moved_to(inside / file.path) if inside else file
            for file in _without_the_kit(with_zips_opened(files, self.refusals))
        ]
        self.files = [file for file in self.everything if not is_clutter(file.path.name)]
        self.found = Submission()
        self._bytes_left, self._code_left = MAX_READ, MAX_CODE
        self.read(file for file in self.files if file.unlisted)

    def shown(self, path: PurePosixPath) -> str:
        return str(self._shown_in / path.relative_to(self._inside))

    def note(self, id: str, /, **params: str) -> None:
        if (note := Note(id, params, needs_a_look=True)) not in self.found.notes:
            self.found.notes.append(note)

    def read(self, files: Iterable[File]) -> list[Source]:
        sources = []
        for file in files:
            try:
                sources.append(self._read(file))
            except Refused as refusal:
                self.refusals.append(refusal)
        return sources

    def _read(self, file: File) -> Source:
        if self._code_left < 0 or self._bytes_left < 0:
            raise Refused("too-long", file.path)
        self._bytes_left -= min(file.size, MAX_NOTEBOOK)
        source = in_cells(read_source(without_packed_kit(file), self.shown(file.path)))
        self._code_left -= len(source.text)
        return source

    def choose(self, file: str, candidates: Sequence[Source]) -> None:
        """Copies and untouched stubs are no rivals. Two different attempts are not guessed at."""
        if len(candidates) > 1:
            attempts = {work_in(x, self.layout[file]): x for x in reversed(candidates)}
            untouched = attempts.pop("", None)
            paths = ", ".join(sorted(x.path for x in candidates))
            model_answers = any("solutions" in x.folder.parts for x in attempts.values())
            main = _in_the_handout(candidates)
            if len(attempts) > 1 and main and work_in(main, self.layout[file]):
                self.note("copies-passed-over", marked=main.path, paths=paths)
                self.found.modules[file] = main
                return
            if len(attempts) > 1 or (untouched and model_answers):
                self.found.unavailable[file] = Failure("ambiguous-file", {"paths": paths})
                self.note("ambiguous-file", paths=paths)
                return
            is_the_attempt = main and (not attempts or work_in(main, self.layout[file]))
            candidates = [main] if main and is_the_attempt else [*attempts.values(), *candidates]
            if untouched and attempts:
                self.note("stub-passed-over", marked=candidates[0].path, stub=untouched.path)
        if candidates:
            self.found.modules[file] = candidates[0]

    def find_exercises(self) -> None:
        named = {file: exercise_file_of(file.path, self.layout) for file in self.files}
        scripts = [
            x for x in self.files if is_python(x.path) and not named[x] and not is_test(x.path)
        ]
        notebooks = [file for file in self.files if is_notebook(file.path)]
        # Answers may also be in a notebook, or in a script of any name.
        others = self.read(
            [*notebooks, *sorted(scripts, key=lambda x: len(x.path.parts))][:MAX_OTHER_FILES]
        )
        for file, names in self.layout.items():
            refused = len(self.refusals)
            own = self.read(each for each, name in named.items() if name == file)
            if not own and len(self.refusals) > refused:
                self.found.unavailable[file] = Failure("refused")
                continue
            rivals = [x for x in others if mentions_definition(x.text, names)]
            if own and rivals:
                helpers = {name for source in own for name in source.imported_names}
                rivals = [x for x in rivals if work_in(x, names)]
                if any(PurePosixPath(x.path).stem in helpers for x in rivals):
                    rivals = []
                elif rivals and any(work_in(x, names) for x in own):
                    self.note("answers-passed-over", path=rivals[0].path)
                    rivals = []
            self.choose(file, rivals or own)

    def note_oddities(self) -> None:
        marked = {file: x for file, x in self.found.modules.items() if file in self.layout}
        attempted = marked
        archives = [x for x in self.files if x.path.name.lower().endswith(OTHER_ARCHIVES)]
        if archives or len({x.folder for x in marked.values()}) > 1:
            attempted = {file: x for file, x in marked.items() if work_in(x, self.layout[file])}
        if len(folders := {self.shown(x.folder) for x in attempted.values()}) > 1:
            # They may be two students' work.
            self.note("several-folders", paths=", ".join(sorted(folders)))
        if len(attempted) < len(self.layout):
            self.refusals += [Refused("not-a-zip", archive.path) for archive in archives]

    def add_helpers(self) -> None:
        scripts = {file.path: file for file in self.files if file.path.suffix == ".py"}
        waiting = list(dict.fromkeys(self.found.modules.values()))
        while waiting:
            source = waiting.pop()
            # Comments aside, a module that is never named cannot be imported.
            words = set(re.findall(r"\w+", source.text))
            words -= self.found.modules.keys() | self.found.unavailable.keys()
            beside = [scripts.get(source.folder / f"{word}.py") for word in sorted(words)]
            for helper in self.read(filter(None, beside)):
                self.found.modules[helper.stored.stem] = helper
                waiting.append(helper)

    def result(self, around: Sequence[File] = ()) -> Submission:
        """The files `around` the work are not searched, but its code may use them."""
        self.note_oddities()
        self.add_helpers()
        for refusal in self.refusals[:MAX_REFUSALS]:
            self.note(refusal.reason, **refusal.params)
        if modules := self.found.modules:
            code = "\n".join(source.text for source in set(modules.values()))
            files = {file.path: file for file in [*self.everything, *around]}
            return replace(self.found, files=contents_of(files.values(), code))
        if self.found.unavailable:
            return self.found
        if not self.refusals:
            self.note("no-work")
            return self.found
        return replace(self.found, unavailable=dict.fromkeys(self.layout, Failure("refused")))


def find_work(files: list[File], layout: Layout, shown_in: str = "") -> Submission:
    """`shown_in` goes in front of the paths that the student is shown."""
    search = _Search(files, layout, shown_in)
    search.find_exercises()
    return search.result()


def find_work_at(path: Path, layout: Layout) -> Submission:
    """In a folder, a zip, a notebook or a single file, which may import the files beside it."""
    folder = path if path.is_dir() else path.parent
    given = folder_files(path) if path.is_dir() else [disk_file(path, path.name)]
    inside = PACKAGE if folder.resolve().name == PACKAGE else ""
    search = _Search(given, layout, folder.as_posix(), inside)
    search.find_exercises()
    if not path.is_dir():
        beside = (x for x in sorted(folder.glob("*.py")) if x != path and x.is_file())
        search.files += [disk_file(x, PurePosixPath(inside, x.name), folder) for x in beside]
    return search.result(_handout_around(folder) if inside else ())


def _handout_around(exercises: Path) -> list[File]:
    """Nothing unless it is the student's own folder: work may lie among an instructor's files."""
    root = exercises.resolve().parent
    if not ((root / SETTINGS_FILE).is_file() or Path.cwd().resolve() in (root, root / PACKAGE)):
        return []
    files = folder_files(root, MAX_COPIED_FILES)
    return [x for x in _without_the_kit(files) if "solutions" not in x.path.parts]
