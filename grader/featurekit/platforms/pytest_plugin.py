"""`pytest exercises/`: each exercise is one test, marked in this process by the same engine."""

import io
import os
import sys
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Any

import pytest

from featurekit.checking.results import ExerciseResult, Note, Place, Result
from featurekit.platforms.pytest_entry import is_exercise_file
from featurekit.running.launching import SAME_EVERYWHERE
from featurekit.running.limits import Limits
from featurekit.settings import BadSettings, language_for
from featurekit.text import LANGUAGES

_LANG = pytest.StashKey[str]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("featurekit")
    group.addoption("--lang", choices=LANGUAGES, help="language of the feedback")
    group.addoption(
        "--time-limit", type=float, default=Limits.seconds, help="CPU seconds for one call"
    )


def pytest_configure(config: pytest.Config) -> None:
    first = Path(config.args[0].partition("::")[0]) if config.args else config.rootpath
    try:
        config.stash[_LANG] = language_for(first, config.getoption("lang"))
    except BadSettings as error:
        raise pytest.UsageError(str(error)) from error
    # On Windows a pipe would otherwise get a code page without Cyrillic.
    if config.stash[_LANG] != "en" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collected = yield
    if not is_exercise_file(file_path):
        return collected
    os.environ.update(SAME_EVERYWHERE | dict(os.environ))
    from featurekit.platforms.pytest_items import exercise_collectors

    return exercise_collectors(file_path, parent, parent.config.stash[_LANG])


def _marks(report: pytest.TestReport) -> dict[str, Any] | None:
    return getattr(report, "featurekit", None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if call.when == "call" and hasattr(item, "fill_in"):
        item.fill_in(report)
    return report


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, Any] | None:
    # A stub fails the run, but has a category of its own, and so no traceback.
    if (marks := _marks(report)) and marks["calm"]:
        return "todo", "-", ("TODO", {"yellow": True})
    return None


def _result(reports: Iterable[pytest.TestReport]) -> Result:
    marks = sorted(filter(None, map(_marks, reports)), key=lambda each: each["position"])
    exercises = {
        each["name"]: ExerciseResult(
            **{key: each[key] for key in ("name", "file", "status", "score", "max_score")},
            place=each["place"] and Place(**each["place"]),
        )
        for each in marks
    }
    notes = {repr(note): Note(**note) for each in marks for note in each["notes"]}
    return Result("", exercises, notes=list(notes.values()))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(
    terminalreporter: pytest.TerminalReporter, config: pytest.Config
) -> Generator[None, None, None]:
    yield
    stats = terminalreporter.stats
    result = _result(x for name in ("passed", "failed", "todo") for x in stats.get(name, []))
    if not result.exercises:
        return
    from featurekit.reports.terminal import note_lines, summary_lines

    terminalreporter.section("featurekit")
    for line in note_lines(result.notes, config.stash[_LANG]):
        terminalreporter.line(line, yellow=True)
    for number, line in enumerate(summary_lines(result, config.stash[_LANG])):
        terminalreporter.line(line, bold=not number)
