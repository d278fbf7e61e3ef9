"""Loaded by every pytest run. It steps in only where there are exercise files."""

import re
from pathlib import Path

import pytest

_EXERCISE_FILE = re.compile(r"ex0\d[\W_].*\.py$", re.IGNORECASE)


def _has_exercises(path: Path) -> bool:
    folders = [folder for folder in (path, path / "exercises") if folder.is_dir()]
    names = [path.name, *(each.name for folder in folders for each in folder.iterdir())]
    return any(map(_EXERCISE_FILE.search, names))


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    # Other projects must not get our `--lang`: they may have one of their own.
    paths = [arg.partition("::")[0] for arg in args if not arg.startswith("-") and len(arg) < 250]
    if any(_has_exercises(early_config.invocation_params.dir / path) for path in [".", *paths]):
        early_config.pluginmanager.import_plugin("featurekit.platforms.pytest_plugin")
