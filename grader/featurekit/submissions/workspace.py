"""The private copy of a student's folder in which a worker runs their code."""

import contextlib
import errno
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from featurekit.engine.results import Note
from featurekit.submissions.files import EMPTY_FOLDER, MAX_DEPTH, MEGABYTE, File, Refused
from featurekit.submissions.names import PACKAGE, is_notebook, is_python
from featurekit.submissions.submission import Submission

MAX_COPIED = 50 * MEGABYTE
MAX_COPIED_FILES = 5_000
_FAR_PATH = re.compile(r"""^[^#\n]*?["']((?:/|~|[A-Za-z]:|\.\.)[^"'\n]{2,300})["']""", re.MULTILINE)


def contents_of(files: Iterable[File], code: str) -> dict[PurePosixPath, bytes]:
    """As many as fit. Code that needs one of the rest fails on it, and is flagged for that."""

    def need(file: File) -> tuple[bool, int]:
        return not (is_python(file.path) or file.path.name in code), file.size

    wanted = [x for x in files if not is_notebook(x.path) and len(x.path.parts) <= MAX_DEPTH]
    contents, room = {}, MAX_COPIED
    for file in sorted(wanted[: 2 * MAX_COPIED_FILES], key=need)[:MAX_COPIED_FILES]:
        with contextlib.suppress(Refused):
            contents[file.path] = file.read(room)
            room -= file.size
    return contents


def paths_of_this_machine(submission: Submission, folder: Path) -> Iterator[Note]:
    """Files that the code names, and finds here, but would not find in a copy of `folder`."""
    for source in dict.fromkeys(submission.modules.values()):
        for written in _FAR_PATH.findall(source.text):
            path = os.path.join(folder / source.root, os.path.expanduser(written))
            if os.path.isfile(path):
                yield Note("path-only-here", {"path": written, "file": source.path})


def as_in_handout(submission: Submission, given: Mapping[str, bytes]) -> Submission:
    """With the `given` files at the root, and scripts that came loose back in `exercises/`.

    Nothing tells whether a loose data file lay beside the scripts or above them, so it does both.
    """
    files, modules = dict(submission.files), dict(submission.modules)
    for root in {source.root for source in modules.values()}:
        for name, content in given.items():
            files.setdefault(root / name, content)
    loose = {x.root for x in modules.values() if x.root == x.folder and not x.is_notebook}
    for path, content in list(files.items()):
        if home := next((folder for folder in path.parents if folder in loose), None):
            files.setdefault(home / PACKAGE / path.relative_to(home), content)
    for name, source in modules.items():
        if source.folder in loose and not source.is_notebook:
            modules[name] = replace(source, stored=source.root / PACKAGE / source.stored.name)
    files |= {source.folder / EMPTY_FOLDER: b"" for source in modules.values()}
    return replace(submission, modules=modules, files=files)


def write_copy(files: Mapping[PurePosixPath, bytes], folder: Path) -> None:
    for name, content in files.items():
        path = Path(os.path.abspath(folder / name))
        try:
            # On Windows, a name with a drive or a backslash in it could lead anywhere.
            if path.is_relative_to(folder):
                path.parent.mkdir(parents=True, exist_ok=True)
                if path.name != EMPTY_FOLDER:
                    path.write_bytes(content)
        except (OSError, ValueError) as error:
            # Any other error is about the name, which this file system cannot hold.
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path)) from error


def holds_more_than(folder: Path, size: int, entries: int) -> bool:
    """A folder that cannot be measured counts as too large."""
    waiting = [(str(folder), 0)]
    while waiting:
        path, depth = waiting.pop()
        try:
            with os.scandir(path) as listing:
                for entry in listing:
                    with contextlib.suppress(FileNotFoundError):
                        size -= entry.stat(follow_symlinks=False).st_size
                        entries -= 1
                    if size < 0 or entries < 0 or depth > 2 * MAX_DEPTH:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append((entry.path, depth + 1))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False


def remove_tree(root: Path) -> None:
    """At any depth, which `shutil.rmtree` cannot: inner folders are moved up, then emptied."""
    waiting, numbers = [root], itertools.count()
    while waiting:
        folder = waiting.pop()
        with contextlib.suppress(OSError), os.scandir(folder) as listing:
            for entry in list(listing):
                with contextlib.suppress(OSError):
                    if entry.is_dir(follow_symlinks=False):
                        os.chmod(entry, 0o700)
                        moved = root / f".{os.getpid()}-{next(numbers)}"
                        waiting.append(Path(entry).rename(moved))
                    else:
                        os.unlink(entry)
        with contextlib.suppress(OSError):
            folder.rmdir()
    with contextlib.suppress(OSError):
        root.rmdir()
