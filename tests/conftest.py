import os
import subprocess
import sys

import pytest

# Before NumPy loads: the tests run side by side, and threads would only fight over the cores.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ.pop("GITHUB_ACTIONS", None)


@pytest.fixture(scope="module")
def guard():
    from featurekit.running.guard import Guard
    from featurekit.running.limits import Limits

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
