"""Loaded by every pytest run. It steps in only where there are a course's exercise files."""

import contextlib
import re
from pathlib import Path, PurePosixPath

import pytest

from featurekit.settings import COURSE_FILE, SETTINGS_FILE, BadSettings
from featurekit.submissions.names import PACKAGE, exercise_file_of


def is_exercise_file(path: Path) -> bool:
    if not re.search(r"ex[\W_]?\d", path.name, re.IGNORECASE) or not path.is_file():
        return False
    if path.with_name(COURSE_FILE).exists():
        return False
    from featurekit.courses import course_for

    try:
        course = course_for(path, trusted=True)
        file, texts = (
            exercise_file_of(PurePosixPath(path.name), course.files),
            course.language().texts,
        )
    except BadSettings:
        # Inside a handout, the plugin says what is wrong.
        return any((folder / SETTINGS_FILE).exists() for folder in path.resolve().parents)
    if file is None or file.rpartition("_")[2] in path.name.lower():
        return file is not None
    # Any course may have an `ex02.py`. The texts know this one's names, and need no pandas.
    defined = re.findall(r"(?:def|class) +(\w+)", path.read_text("utf-8", "replace"))
    return any(f"exercise.{name}.statement" in texts for name in defined)


def _has_exercises(path: Path) -> bool:
    with contextlib.suppress(OSError):
        folders = [folder for folder in (path, path / PACKAGE) if folder.is_dir()]
        return any(map(is_exercise_file, [path, *(x for each in folders for x in each.iterdir())]))
    return False


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    # Other projects must not get our `--lang`: they may have one of their own.
    paths = [arg.partition("::")[0] for arg in args if not arg.startswith("-")]
    if any(_has_exercises(early_config.invocation_params.dir / path) for path in [".", *paths]):
        early_config.pluginmanager.import_plugin("featurekit.platforms.pytest_plugin")
