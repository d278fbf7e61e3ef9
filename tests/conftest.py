import os
import signal
import subprocess
import sys
import sysconfig

import pytest

# Before NumPy loads: the tests run side by side, and threads would only fight over the cores.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ.pop("GITHUB_ACTIONS", None)
# A shell starts background jobs with Ctrl-C ignored, and some tests send it to their children.
signal.signal(signal.SIGINT, signal.default_int_handler)
# As activating the environment would: nbgrader runs `alembic` by name.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
# These have the exercises' file names, and are no student's work.
collect_ignore = ["answers"]


@pytest.fixture(scope="module")
def guard():
    from featurekit.workers.guard import Guard
    from featurekit.workers.limits import Limits

    guard = Guard(Limits())
    yield guard
    guard.close()


@pytest.fixture(scope="session")
def run():
    """Runs `python -m ...` as a user would, and returns the finished process."""

    def run(*arguments, cwd=None, **environment):
        return subprocess.run(
            [sys.executable, "-m", *map(str, arguments)],
            cwd=cwd,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    return run
