"""Folders and zips as one flat list of files, read only when needed and never extracted."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

MEGABYTE = 1024 * 1024
MAX_INNER_ZIP = 500 * MEGABYTE
_NAME_IS_UTF8 = 0x800
_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}
_READ_ERRORS = (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Refused(Exception):
    """A file that the kit will not read. `reason` is the id of a note."""

    def __init__(self, reason: str, path: object, **params: object) -> None:
        self.reason = reason
        self.params = {name: str(value) for name, value in {"path": path, **params}.items()}


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    size: int
    reader: Callable[[], bytes]
    on_disk: Path | None = None
    escapes: bool = False
    """A link to somewhere else, or a zip member whose path leaves the archive."""

    def moved_to(self, path: PurePosixPath | str) -> "File":
        return replace(self, path=PurePosixPath(path))

    def read(self, limit: int) -> bytes:
        if self.escapes:
            raise Refused("path-escapes", self.path)
        if self.size > limit:
            raise Refused("too-large", self.path, limit=limit // MEGABYTE)
        try:
            return self.reader()
        except _READ_ERRORS as error:
            raise Refused("unreadable", self.path, error=_reason(error)) from error


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or (name.startswith(".") and name != "..")


def is_zip(file: File) -> bool:
    return file.path.suffix.lower() == ".zip"


def disk_file(path: Path, name: PurePosixPath | str, within: Path | None = None) -> File:
    escapes = within is not None and path.is_symlink() and not _inside(path, within)
    size = path.stat().st_size if path.is_file() else 0
    return File(PurePosixPath(name), size, path.read_bytes, path, escapes)


def _inside(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def folder_files(root: Path) -> list[File]:
    files = []
    for folder, folders, names in os.walk(root):
        if "pyvenv.cfg" in names and Path(folder) != root:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for path in (Path(folder, name) for name in sorted(names) if not is_clutter(name)):
            # A pipe or a device would block the read for ever.
            if path.is_file():
                files.append(disk_file(path, path.relative_to(root).as_posix(), root))
    return files


def _name_of(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _NAME_IS_UTF8 or member.filename.isascii():
        return member.filename
    # macOS and Linux write UTF-8 without saying so. Other bytes show as %XX, and so stay distinct.
    name = member.orig_filename.encode("cp437").decode("utf-8", "surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) - 0xDC00:X}", name)


def zip_files(archive: File) -> list[File]:
    """The members of a zip, by their paths inside it."""
    try:
        on_disk = archive.on_disk if not archive.escapes else None
        opened = zipfile.ZipFile(on_disk or io.BytesIO(archive.read(MAX_INNER_ZIP)))
    except (*_READ_ERRORS, NotImplementedError) as error:
        raise Refused("broken-zip", archive.path, error=_reason(error)) from error

    def read(member: zipfile.ZipInfo) -> bytes:
        # Never more than the size that was checked, whatever the compressed data holds.
        with opened.open(member) as stream:
            return stream.read(member.file_size + 1)

    files = []
    for member in opened.infolist():
        name = _name_of(member).replace("\\", "/")
        path = PurePosixPath(name)
        escapes = path.is_absolute() or ".." in path.parts or bool(re.match("[A-Za-z]:/", name))
        if (
            path.parts
            and not name.endswith("/")
            and (escapes or not any(map(is_clutter, path.parts)))
        ):
            files.append(File(path, member.file_size, partial(read, member), escapes=escapes))
    return files


def with_zips_opened(files: list[File], refusals: list[Refused], depth: int = 3) -> Iterator[File]:
    """A zip counts as a folder of the same name. One that cannot is added to `refusals`."""
    for file in files:
        if not is_zip(file) or not depth:
            yield file
            continue
        try:
            members = zip_files(file)
            if escaping := next((member for member in members if member.escapes), None):
                raise Refused("path-escapes", f"{file.path}: {escaping.path}")
        except Refused as refusal:
            refusals.append(refusal)
            continue
        inside = [member.moved_to(file.path / member.path) for member in members]
        yield from with_zips_opened(inside, refusals, depth - 1)
