"""Zips as lists of files, within one allowance for every depth. Nothing is unpacked by name."""

import io
import os
import re
import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from featurekit.submissions.files import (
    EMPTY_FOLDER,
    MAX_FILES,
    MEGABYTE,
    READ_ERRORS,
    File,
    Refused,
    is_clutter,
    reason_of,
)

MAX_INNER_BYTES = 500 * MEGABYTE
MAX_ZIPS = 100
MAX_NESTING = 3
_NAME_IS_UTF8 = 0x800
_MEMBER_SIGNATURE, _BYTES_PER_MEMBER = b"PK\x01\x02", 300


class TooMuch(Refused):
    def __init__(self, path: object) -> None:
        megabytes = MAX_INNER_BYTES // MEGABYTE
        super().__init__("too-much", path, files=MAX_FILES, zips=MAX_ZIPS, megabytes=megabytes)


@dataclass
class Allowance:
    """What is left for one submission."""

    members: int = MAX_FILES
    inner_bytes: int = MAX_INNER_BYTES
    zips: int = MAX_ZIPS


class _Archive(io.BufferedReader):
    """Stops `ZipFile` at a directory that is too long, before it makes an object of each entry."""

    members_allowed: int | None = None
    path: object = ""

    def read(self, size: int | None = -1, /) -> bytes:
        if self.members_allowed is None:
            return super().read(size)
        if (size or 0) > _BYTES_PER_MEMBER * max(self.members_allowed, MAX_FILES):
            raise TooMuch(self.path)
        if (data := super().read(size)).count(_MEMBER_SIGNATURE) > self.members_allowed:
            raise TooMuch(self.path)
        return data


def _seekable(archive: File, allowance: Allowance) -> Any:
    if archive.on_disk and not archive.escapes:
        return archive.on_disk.open("rb", buffering=0)
    if archive.size > allowance.inner_bytes:
        raise TooMuch(archive.path)
    allowance.inner_bytes -= archive.size
    with archive.opened() as stream, tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        return open(os.dup(copy.fileno()), "rb", buffering=0)


def _open(archive: File, allowance: Allowance) -> zipfile.ZipFile:
    allowance.zips -= 1
    if allowance.zips < 0:
        raise TooMuch(archive.path)
    stream = _Archive(_seekable(archive, allowance))
    stream.members_allowed, stream.path = allowance.members, archive.path
    try:
        opened = zipfile.ZipFile(stream)
    except BaseException:
        stream.close()
        raise
    weakref.finalize(opened, stream.close)
    stream.members_allowed = None
    allowance.members -= len(opened.infolist())
    return opened


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # Python unpacks the other methods with no bound on what one small block becomes.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("only Deflate, the usual compression, is read")
    return archive.open(member)


def _name_of(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _NAME_IS_UTF8 or member.filename.isascii():
        return member.filename
    # macOS and Linux write UTF-8 without saying so. Other bytes show as %XX, and so stay distinct.
    name = member.orig_filename.encode("cp437").decode("utf-8", "surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) - 0xDC00:X}", name)


def zip_files(archive: File, allowance: Allowance) -> list[File]:
    """The members of a zip, by their paths inside it."""
    try:
        opened = _open(archive, allowance)
    except READ_ERRORS as error:
        raise Refused("broken-zip", archive.path, error=reason_of(error)) from error
    members = {_name_of(member).replace("\\", "/"): member for member in opened.infolist()}
    filled = {name.rstrip("/").rpartition("/")[0] + "/" for name in members}
    files = []
    for name, member in members.items():
        is_folder = name.endswith("/")
        path = PurePosixPath(name, EMPTY_FOLDER if is_folder else "")
        escapes = path.is_absolute() or ".." in path.parts or bool(re.match("[A-Za-z]:/", name))
        if not path.parts or (not escapes and any(map(is_clutter, path.parts[:-1]))):
            continue
        if not is_folder:
            opener = partial(_open_member, opened, member)
            files.append(File(path, member.file_size, opener, escapes=escapes))
        elif name not in filled and not escapes:
            files.append(File(path, 0))
    return files


def _is_zip(file: File) -> bool:
    return file.path.suffix.lower() == ".zip" and not is_clutter(file.path.name)


def _opened(file: File, refusals: list[Refused], allowance: Allowance, depth: int) -> list[File]:
    if not _is_zip(file):
        return [file]
    try:
        if not depth:
            raise Refused("too-deep", file.path, limit=MAX_NESTING)
        members = zip_files(file, allowance)
        if escaping := next((member for member in members if member.escapes), None):
            raise Refused("path-escapes", f"{file.path}: {escaping.path}")
    except TooMuch:
        raise
    except Refused as refusal:
        refusals.append(refusal)
        return []
    if sum(member.size for member in members if _is_zip(member)) > allowance.inner_bytes:
        raise TooMuch(file.path)
    inside = (member.moved_to(file.path / member.path) for member in members)
    return [x for member in inside for x in _opened(member, refusals, allowance, depth - 1)]


def with_zips_opened(files: list[File], refusals: list[Refused]) -> Iterator[File]:
    """A zip counts as a folder of the same name. One that cannot is added to `refusals`."""
    if len(files) > MAX_FILES:
        refusals.append(TooMuch("."))
        return
    allowance = Allowance(MAX_FILES - len(files))
    for file in files:
        try:
            yield from _opened(file, refusals, allowance, MAX_NESTING)
        except TooMuch:
            refusals.append(TooMuch(file.path))
