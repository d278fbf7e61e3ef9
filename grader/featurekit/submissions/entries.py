"""Split a class's folder or zip into one entry per student."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from featurekit.submissions.archives import Allowance, zip_files
from featurekit.submissions.files import File, Refused, disk_file, folder_files, is_clutter
from featurekit.submissions.names import exercise_file_of, is_notebook, is_python

_SUFFIXES = (".zip", ".ipynb", ".py")
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tar.gz", ".tgz")
_MAX_WRAPPERS = 5
_CLASS_MEMBERS = 10**7


class NotAClass(Exception):
    pass


@dataclass(frozen=True)
class Item:
    """A file or a folder at the top of a class. Its files are listed only when it is marked."""

    name: str
    is_folder: bool
    files: Callable[[], list[File]]
    """A folder's files by their paths inside it; for a file, that file under its own name."""
    on_disk: Path | None = None

    @property
    def is_packed(self) -> bool:
        """A zip, a notebook or a Python file. Only a path that leaves its zip has a "/"."""
        suffix = PurePosixPath(self.name).suffix.lower()
        return not self.is_folder and suffix in _SUFFIXES and "/" not in self.name

    @property
    def may_be_work(self) -> bool:
        return self.is_folder or self.is_packed

    @property
    def is_stray(self) -> bool:
        """Such as notes or a grade sheet. An archive that cannot be opened is still a student's."""
        path = PurePosixPath(self.name.lower())
        is_work = is_python(path) or is_notebook(path) or path.name.endswith(OTHER_ARCHIVES)
        return not (self.may_be_work or is_work or "/" in self.name)


@dataclass(frozen=True)
class Entry:
    student: str
    items: list[Item] = field(default_factory=list)

    def files(self) -> list[File]:
        several = len(self.items) > 1
        return [
            file.moved_to(item.name / file.path) if several and item.is_folder else file
            for item in self.items
            for file in item.files()
        ]


@dataclass(frozen=True)
class Sender:
    """Who the LMS says handed an entry in: a student or a group."""

    name: str
    id: str
    late: bool = False
    doubt: str = ""
    """Why a mark for these files may not be the student's true mark."""
    lms: str = ""
    attachment: str = ""
    """Canvas's id of one of the files, by which it takes feedback back."""

    @property
    def label(self) -> str:
        """Always with the id, so that it stays the same when a namesake hands in later."""
        return tidy_name(f"{self.name} ({self.id})".lstrip() if self.id else self.name)


def tidy_name(name: str) -> str:
    """The same text however the file system spelled it, with nothing unprintable."""
    text = unicodedata.normalize("NFC", name)
    return "".join(x if x.isprintable() else f"%{ord(x):02X}" for x in text)


def _single(path: Path) -> list[File]:
    return [disk_file(path, path.name, path.parent)] if path.is_file() else []


def _folder_items(root: Path) -> list[Item]:
    paths = sorted(path for path in root.iterdir() if not is_clutter(path.name))
    return [
        Item(x.name, x.is_dir(), partial(folder_files if x.is_dir() else _single, x), x)
        for x in paths
    ]


def _items_of(files: Iterable[File]) -> list[Item]:
    groups: dict[tuple[str, bool], list[File]] = defaultdict(list)
    for file in files:
        first, *rest = file.path.parts
        if file.escapes and first in ("..", "/"):
            # It belongs to no student's folder, so it is listed under its own name.
            first, rest = str(file.path), []
        elif is_clutter(first):
            continue
        groups[first, bool(rest)].append(file.moved_to(PurePosixPath(*rest)) if rest else file)
    return [Item(name, is_folder, own.copy) for (name, is_folder), own in sorted(groups.items())]


def _inside(item: Item) -> list[Item]:
    """What a folder or a zip holds; nothing for any other file."""
    if item.is_folder:
        return _folder_items(item.on_disk) if item.on_disk else _items_of(item.files())
    try:
        # This may be the whole class's zip, or the only student's.
        opened = (zip_files(file, Allowance()) for file in item.files())
        return _items_of(member for members in opened for member in members)
    except Refused:
        return []


def layers(path: Path) -> Iterator[tuple[Item | None, list[Item]]]:
    """The top of `path`, then each lone folder or zip with what there is once it is opened."""
    try:
        if path.is_dir():
            items = _folder_items(path)
        else:
            items = _items_of(zip_files(disk_file(path, path.name), Allowance(_CLASS_MEMBERS)))
    except Refused as refusal:
        raise NotAClass(f"{path} is not a folder or a readable zip") from refusal
    yield None, items
    for _ in range(_MAX_WRAPPERS):
        work = [item for item in items if item.may_be_work]
        if len(work) != 1 or not (inner := _inside(work[0])):
            return
        items = inner + [item for item in items if not item.may_be_work]
        yield work[0], items


def _is_one_submission(items: list[Item], exercise_files: Collection[str]) -> bool:
    names = [PurePosixPath(item.name) for item in items if "/" not in item.name]
    return any(
        x.name == "exercises"
        or (x.stem.lower() in exercise_files and exercise_file_of(x, exercise_files))
        for x in names
    )


def class_items(path: Path, exercise_files: Collection[str]) -> list[Item]:
    """Zipping a class's folder puts that folder at the top, where it looks like a student.

    It is opened if it leads to several students, or bears the name of the zip.
    """
    inwards = layers(path)
    _, items = next(inwards)
    for wrapper, inner in () if path.is_dir() else inwards:
        if not (wrapper and wrapper.is_folder) or _is_one_submission(inner, exercise_files):
            break
        if wrapper.name == path.stem or sum(item.may_be_work for item in inner) > 1:
            items = inner
    if _is_one_submission(items, exercise_files):
        raise NotAClass(f"{path} looks like one submission, not a class: use `featurekit check`")
    return items


def entries_by_name(items: Iterable[Item]) -> list[Entry]:
    """`olena/`, `olena.zip` and `olena.ipynb` are all olena's."""
    entries: dict[str, Entry] = {}
    for item in items:
        student = tidy_name(PurePosixPath(item.name).stem if item.is_packed else item.name)
        entries.setdefault(student, Entry(student)).items.append(item)
    return list(entries.values())
