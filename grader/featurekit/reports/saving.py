"""Write a file whole or not at all."""

import os
from pathlib import Path


def _write(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        # /dev/stdout and pipes cannot be replaced.
        path.write_bytes(data)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def encoded(content: str | bytes) -> bytes:
    return content.encode("utf-8", "replace") if isinstance(content, str) else content


def save_if_changed(path: Path, content: str | bytes) -> None:
    if not path.is_file() or path.read_bytes() != encoded(content):
        save(path, content)


def save(path: Path, content: str | bytes) -> None:
    try:
        _write(path, encoded(content))
    except OSError as error:
        # A failed write names no file, and a failed rename names the temporary one.
        raise OSError(error.errno, error.strerror, str(path)) from error
