"""What was handed in as one flat list of files, each read only when it is needed."""

import io
import os
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NoReturn

MEGABYTE = 1024 * 1024
MAX_FILES = 100_000
"""In one submission. A zipped virtual environment has a third of this."""
MAX_DEPTH = 50
EMPTY_FOLDER = ".empty"
"""Stands in a folder that holds nothing, so that the folder is listed."""
READ_ERRORS = (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}


class Refused(Exception):
    """A file that the kit will not read. `reason` is the id of a note."""

    def __init__(self, reason: str, path: object, **params: object) -> None:
        self.reason = reason
        self.params = {name: str(value) for name, value in {"path": path, **params}.items()}


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    size: int
    opener: Callable[[], IO[bytes]] = io.BytesIO
    on_disk: Path | None = None
    escapes: bool = False
    """A link to somewhere else, or a zip member whose path leaves the archive."""
    unlisted: bool = False
    """A folder whose files could not be listed. Reading it says why."""

    def moved_to(self, path: PurePosixPath | str) -> "File":
        return replace(self, path=PurePosixPath(path))

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        if self.escapes:
            raise Refused("path-escapes", self.path)
        try:
            with self.opener() as stream:
                yield stream
        except READ_ERRORS as error:
            raise Refused("unreadable", self.path, error=reason_of(error)) from error

    def read(self, limit: int) -> bytes:
        if self.size > limit and not self.escapes:
            raise Refused("too-large", self.path, limit=limit // MEGABYTE)
        with self.opened() as stream:
            # Never more than the size that was checked, whatever the compressed data holds.
            return stream.read(self.size + 1)


def reason_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or (name.startswith(".") and name != "..")


def disk_file(path: Path, name: PurePosixPath | str, within: Path | None = None) -> File:
    escapes = within is not None and path.is_symlink() and not _inside(path, within)
    size = path.stat().st_size if path.is_file() else 0
    return File(PurePosixPath(name), size, lambda: path.open("rb"), path, escapes)


def _inside(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _raise(error: OSError) -> NoReturn:
    raise error


def _walk(root: Path) -> Iterator[File]:
    waiting = deque([PurePosixPath()])
    while waiting:
        folder = waiting.popleft()
        try:
            with os.scandir(root / folder) as listing:
                entries = sorted(islice(listing, MAX_FILES + 1), key=lambda entry: entry.name)
            if folder.parts and any(x.name in ("pyvenv.cfg", "conda-meta") for x in entries):
                continue
            # A pipe or a device would block the read for ever.
            files = [disk_file(Path(x), folder / x.name, root) for x in entries if x.is_file()]
        except OSError as error:
            yield File(folder, 0, partial(_raise, error), unlisted=True)
            continue
        yield from files
        if folder.parts and not entries:
            yield File(folder / EMPTY_FOLDER, 0)
        if len(folder.parts) < MAX_DEPTH:
            inner = (x.name for x in entries if x.is_dir(follow_symlinks=False))
            waiting += (folder / name for name in inner if not is_clutter(name))


def folder_files(root: Path, at_most: int = MAX_FILES + 1) -> list[File]:
    """The shallowest first."""
    return list(islice(_walk(root), at_most))
