"""Notice that the course on disk is no longer the one that was loaded."""

from pathlib import Path

from featurekit.courses import Course

# What a course would gain without a change to any file that it has.
_ADDITIONS = ("ex[0-9][0-9]_*.py", "pictures.py", "text/**/*.toml", "data/**/*")


def stamps(course: Course) -> dict[Path, tuple[int, int]]:
    """Not of its whole folder: a student's work may lie inside that."""
    named = [*course.shipped_files, *course.manifest.given.values()]
    paths = [
        *(course.folder / name for name in named),
        *(path for pattern in _ADDITIONS for path in course.folder.glob(pattern)),
        *(path for package in course.packages for path in package.rglob("*")),
    ]
    own = (x for x in paths if not x.name.startswith(".") and x.parent.name != "__pycache__")
    return {x: (x.stat().st_mtime_ns, x.stat().st_size) for x in own if x.is_file()}
