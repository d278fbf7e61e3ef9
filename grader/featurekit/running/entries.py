"""Split a class's folder or zip into one entry per student."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from featurekit.running.files import File, Refused, disk_file, folder_files, is_clutter, zip_files
from featurekit.running.finding import exercise_file_of

_SUFFIXES = (".zip", ".ipynb", ".py")


class NotAClass(Exception):
    pass


@dataclass(frozen=True)
class Item:
    """A file or a folder at the top of a class. Its files are listed only when it is marked."""

    name: str
    is_folder: bool
    files: Callable[[], list[File]]
    """A folder's files by their paths inside it; for a file, that file under its own name."""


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


def tidy_name(name: str) -> str:
    """The same text however the file system spelled it, with nothing unprintable."""
    text = unicodedata.normalize("NFC", name)
    return "".join(x if x.isprintable() else f"%{ord(x):02X}" for x in text)


def _single(path: Path) -> list[File]:
    return [disk_file(path, path.name, path.parent)] if path.is_file() else []


def _folder_items(root: Path) -> list[Item]:
    paths = sorted(path for path in root.iterdir() if not is_clutter(path.name))
    return [
        Item(x.name, x.is_dir(), partial(folder_files if x.is_dir() else _single, x)) for x in paths
    ]


def _items_of(files: Iterable[File]) -> list[Item]:
    groups: dict[tuple[str, bool], list[File]] = defaultdict(list)
    for file in files:
        first, *rest = file.path.parts
        if file.escapes and first in ("..", "/"):
            # It belongs to no student's folder, so it is listed under its own name.
            first, rest = str(file.path), []
        groups[first, bool(rest)].append(file.moved_to(PurePosixPath(*rest)) if rest else file)
    return [Item(name, is_folder, own.copy) for (name, is_folder), own in sorted(groups.items())]


def _is_one_submission(items: list[Item], exercise_files: Iterable[str]) -> bool:
    names = [PurePosixPath(item.name) for item in items]
    plain = [
        x for x in names if x.stem.lower() in exercise_files and exercise_file_of(x, exercise_files)
    ]
    return bool(plain) or any(x.name == "exercises" for x in names)


def class_items(path: Path, exercise_files: Iterable[str]) -> list[Item]:
    if path.is_dir():
        items = _folder_items(path)
    else:
        try:
            items = _items_of(zip_files(disk_file(path, path.name)))
        except Refused as refusal:
            raise NotAClass(f"{path} is not a folder or a readable zip") from refusal
        # Zipping a class's folder puts that folder at the top.
        while (
            len(folders := [x for x in items if ".." not in x.name]) == 1 and folders[0].is_folder
        ):
            inner = _items_of(folders[0].files())
            lone_student = (
                len(inner) == 1
                and folders[0].name != path.stem
                and not _holds_several(inner[0], exercise_files)
            )
            if lone_student or _is_one_submission(inner, exercise_files):
                break
            items = inner + [x for x in items if x is not folders[0]]
    if not items:
        raise NotAClass(f"{path} holds no submissions")
    if _is_one_submission(items, exercise_files):
        raise NotAClass(f"{path} looks like one submission, not a class: use `featurekit check`")
    return items


def _holds_several(item: Item, exercise_files: Iterable[str]) -> bool:
    inner = _items_of(item.files()) if item.is_folder else []
    return len(inner) > 1 and not _is_one_submission(inner, exercise_files)


def entries_by_name(items: Iterable[Item]) -> list[Entry]:
    """`olena/`, `olena.zip` and `olena.ipynb` are all olena's."""
    entries: dict[str, Entry] = {}
    for item in items:
        path = PurePosixPath(item.name)
        packed = not item.is_folder and path.suffix.lower() in _SUFFIXES and len(path.parts) == 1
        student = tidy_name(path.stem if packed else item.name)
        entries.setdefault(student, Entry(student)).items.append(item)
    return list(entries.values())
