"""Find the exercise files, their helpers or a notebook among whatever was handed in."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from featurekit.checking.results import Failure, Note
from featurekit.running.files import (
    MEGABYTE,
    File,
    Refused,
    disk_file,
    folder_files,
    with_zips_opened,
)
from featurekit.running.notebooks import code_cells
from featurekit.running.submission import Layout, Source, Submission, mentions_definition, work_in

MAX_SOURCE = 5 * MEGABYTE
MAX_NOTEBOOK = 200 * MEGABYTE
MAX_OTHER_FILES = 50
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tar.gz", ".tgz")
# A whole copy of the kit has files of the exercises' names that are not the student's work.
_KIT_FOLDERS = re.compile(
    r"(^|/)(grader/featurekit|featurekit/course|tests/answers|examples/class)/"
)


def _is_python(path: PurePosixPath) -> bool:
    return path.name.lower().endswith((".py", ".py.txt"))


def _is_test(path: PurePosixPath) -> bool:
    return bool(re.match(r"test_|conftest\.|.*_test\.", path.name, re.IGNORECASE))


def _is_notebook(path: PurePosixPath) -> bool:
    return path.name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def exercise_file_of(path: PurePosixPath, files: Iterable[str]) -> str | None:
    """Reads through capitals, "(1)" and a name put in front, as downloads leave them."""
    stem = unicodedata.normalize("NFKC", path.name).lower().partition(".py")[0]
    if not _is_python(path) or _is_test(path):
        return None
    for file in files:
        number, *words = file.split("_")
        title = r"[\W_]*".join(words)
        if re.search(rf"(?<![a-z])ex[\W_]?0?{int(number[2:])}([\W_]*{title}|( ?\(\d+\))?$)", stem):
            return file
    return None


class _Search:
    def __init__(self, files: list[File], layout: Layout, shown_in: PurePosixPath) -> None:
        self.layout, self.shown_in = layout, shown_in
        self.refusals: list[Refused] = []
        if escaping := [
            file for file in files if ".." in file.path.parts or file.path.is_absolute()
        ]:
            # As for a student's own zip: nothing is taken from an archive that points outside.
            files, self.refusals = [], [Refused("path-escapes", escaping[0].path)]
        self.files = [
            file
            for file in with_zips_opened(files, self.refusals)
            if not _KIT_FOLDERS.search(str(file.path))
        ]
        self.found = Submission()
        self.folders: dict[Source, PurePosixPath] = {}

    def note(self, id: str, /, **params: str) -> None:
        if (note := Note(id, params, needs_a_look=True)) not in self.found.notes:
            self.found.notes.append(note)

    def read(self, files: Iterable[File]) -> list[Source]:
        sources = []
        for file in files:
            try:
                sources.append(self._read(file))
                self.folders[sources[-1]] = file.path.parent
            except Refused as refusal:
                self.refusals.append(refusal)
        return sources

    def _read(self, file: File) -> Source:
        notebook, path = _is_notebook(file.path), str(self.shown_in / file.path)
        # A comment in an old Windows code page is no reason to lose a file's marks.
        text = file.read(MAX_NOTEBOOK if notebook else MAX_SOURCE).decode("utf-8-sig", "replace")
        if "\0" in text:
            raise Refused("not-utf8", file.path)
        if not notebook:
            return Source(path, (re.sub(r"\r\n?", "\n", text),))
        try:
            source = Source(path, code_cells(text), is_notebook=True)
        except ValueError as error:
            raise Refused("broken-notebook", file.path, error=error) from error
        if len(source.text) > MAX_SOURCE:
            raise Refused("too-large", file.path, limit=MAX_SOURCE // MEGABYTE)
        return source

    def choose(self, file: str, candidates: Sequence[Source]) -> None:
        """Copies and untouched stubs are no rivals. Two different attempts are not guessed at."""
        if len(candidates) > 1:
            attempts = {work_in(x, self.layout[file]): x for x in reversed(candidates)}
            untouched = attempts.pop("", None)
            paths = ", ".join(sorted(x.path for x in candidates))
            model_answers = any("solutions" in self.folders[x].parts for x in attempts.values())
            if len(attempts) > 1 or (untouched and model_answers):
                self.found.unavailable[file] = Failure("ambiguous-file", {"paths": paths})
                self.note("ambiguous-file", paths=paths)
                return
            candidates = list(attempts.values()) or candidates
            if untouched and attempts:
                self.note("stub-passed-over", marked=candidates[0].path, stub=untouched.path)
        if candidates:
            self.found.modules[file] = candidates[0]

    def find_exercises(self) -> None:
        named = {file: exercise_file_of(file.path, self.layout) for file in self.files}
        scripts = [
            x for x in self.files if _is_python(x.path) and not named[x] and not _is_test(x.path)
        ]
        notebooks = [file for file in self.files if _is_notebook(file.path)]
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
        archives = [x for x in self.files if x.path.name.lower().endswith(_OTHER_ARCHIVES)]
        if archives or len({self.folders[x] for x in marked.values()}) > 1:
            attempted = {file: x for file, x in marked.items() if work_in(x, self.layout[file])}
        if len(folders := {str(self.shown_in / self.folders[x]) for x in attempted.values()}) > 1:
            # They may be two students' work.
            self.note("several-folders", paths=", ".join(sorted(folders)))
        if len(attempted) < len(self.layout):
            self.refusals += [Refused("not-a-zip", archive.path) for archive in archives]

    def add_helpers(self) -> None:
        waiting = list(dict.fromkeys(self.found.modules.values()))
        while waiting:
            source = waiting.pop()
            # Comments aside, a module that is never named cannot be imported.
            words = set(re.findall(r"\w+", source.text)) - self.found.modules.keys()
            for file in self.files:
                path = file.path
                beside = path.suffix == ".py" and path.parent == self.folders[source]
                if beside and path.stem in words and path.stem not in self.found.unavailable:
                    for helper in self.read([file]):
                        self.found.modules[path.stem] = helper
                        waiting.append(helper)

    def result(self) -> Submission:
        self.note_oddities()
        self.add_helpers()
        for refusal in self.refusals:
            self.note(refusal.reason, **refusal.params)
        if self.found.modules or self.found.unavailable:
            return self.found
        if not self.refusals:
            self.note("no-work")
            return self.found
        return replace(self.found, unavailable=dict.fromkeys(self.layout, Failure("refused")))


def find_work(files: list[File], layout: Layout, shown_in: str = "") -> Submission:
    """`shown_in` goes in front of the paths that the student is shown."""
    search = _Search(files, layout, PurePosixPath(shown_in))
    search.find_exercises()
    return search.result()


def find_work_at(path: Path, layout: Layout) -> Submission:
    """In a folder, a zip, a notebook or a single file, which may import the files beside it."""
    if path.is_dir():
        return find_work(folder_files(path), layout, path.as_posix())
    given = disk_file(path, path.name)
    search = _Search([given], layout, PurePosixPath(path.parent.as_posix()))
    search.find_exercises()
    beside = (x for x in sorted(path.parent.glob("*.py")) if x != path and x.is_file())
    search.files += [disk_file(each, each.name, path.parent) for each in beside]
    return search.result()
