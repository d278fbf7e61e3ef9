"""A course's nbgrader settings, read by nbgrader itself."""

import contextlib
import importlib.util
import sys
from pathlib import Path
from typing import Any

from featurekit.platforms.nbgrader import BadAssignment


def require_nbgrader() -> None:
    if importlib.util.find_spec("nbgrader") is None:
        raise BadAssignment(
            "nbgrader is not installed. In the kit's folder, run: pip install '.[instructor]'"
        )


def configured_app(folder: Path) -> Any:
    """The parent to give nbgrader's classes. Importing it takes seconds."""
    from nbgrader.apps.baseapp import NbGrader

    # Left to itself, nbgrader logs a broken config and goes on without its late penalties.
    app, path = NbGrader(raise_config_file_errors=True), sys.path.copy()
    try:
        with contextlib.chdir(folder):
            app.initialize(["--log-level=ERROR"])
    except (Exception, SystemExit) as error:
        raise BadAssignment(f"nbgrader cannot read its configuration: {error!r}") from error
    finally:
        # It puts the course first, where a stray random.py would replace the library's.
        sys.path[:] = [*path, *(x for x in sys.path if x not in path)]
    return app


def folder_of(app: Any, step: str, assignment: str, student: str = ".") -> Path:
    """`step` is "source", "release", "submitted" or "autograded", whatever the course calls it."""
    directory = getattr(app.coursedir, f"{step}_directory")
    return Path(app.coursedir.format_path(directory, student, assignment))
