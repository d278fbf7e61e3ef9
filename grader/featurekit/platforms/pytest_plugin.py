"""`pytest exercises/`: each exercise is one test, marked in this process by the same engine."""

import gc
import io
import os
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import msgspec
import pytest

from featurekit.courses import course_for, language_for
from featurekit.engine.results import ExerciseResult, Note, Result
from featurekit.platforms.pytest_entry import is_exercise_file
from featurekit.settings import BadSettings
from featurekit.text import LANGUAGES, Lang, say
from featurekit.workers.launching import SAME_EVERYWHERE
from featurekit.workers.limits import ALLOCATIONS_BETWEEN_COLLECTIONS, Limits

_LANG = pytest.StashKey[Lang]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("featurekit")
    group.addoption("--lang", metavar="|".join(LANGUAGES), help="language of the feedback")
    group.addoption(
        "--time-limit", type=float, default=Limits.seconds, help="CPU seconds for one call"
    )


def pytest_configure(config: pytest.Config) -> None:
    first = Path(config.args[0].partition("::")[0]) if config.args else config.rootpath
    try:
        course = course_for(first, trusted=True)
        config.stash[_LANG] = language_for(course, first, config.getoption("lang"))
    except BadSettings as error:
        raise pytest.UsageError(str(error)) from error
    # Where `CI` is set, pytest would print each failure whole a second time, in its summary.
    config.option.force_short_summary = True
    # On Windows a pipe would otherwise get a code page without Cyrillic.
    if str(config.stash[_LANG]) != "en" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collected = yield
    if not is_exercise_file(file_path):
        return collected
    os.environ.update(SAME_EVERYWHERE | dict(os.environ))
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    from featurekit.platforms.pytest_items import exercise_collectors

    try:
        course = course_for(file_path, trusted=True)
        lang = course.language(str(parent.config.stash[_LANG]))
        return exercise_collectors(course, file_path, parent, lang)
    except BadSettings as error:
        raise pytest.UsageError(str(error)) from error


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
    # These fail the run, but have a category of their own, and so no traceback.
    if (marks := _marks(report)) and (category := marks["category"]):
        return category, "-", (category.upper(), {"yellow": True})
    return None


def pytest_sessionfinish() -> None:
    # pytest, and then Python, would search all of the libraries for garbage on the way out.
    gc.freeze()


def _result(marks: list[dict[str, Any]]) -> Result:
    exercises = [msgspec.convert(each["result"], ExerciseResult) for each in marks]
    notes = {repr(note): Note(**note) for each in marks for note in each["notes"]}
    return Result("", {each.name: each for each in exercises}, notes=list(notes.values()))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(
    terminalreporter: pytest.TerminalReporter, config: pytest.Config
) -> Generator[None, None, None]:
    yield
    stats, lang = terminalreporter.stats, config.stash[_LANG]
    reports = (x for name in ("passed", "failed", "todo", "blocked") for x in stats.get(name, []))
    marks = sorted(filter(None, map(_marks, reports)), key=lambda each: each["position"])
    if not marks:
        return
    from featurekit.reports.recap import recap_lines
    from featurekit.reports.terminal import note_lines, summary_lines, wrapped

    result = _result(marks)
    terminalreporter.section("featurekit")
    for line in note_lines(result.notes, lang):
        terminalreporter.line(line, yellow=True)
    if count := sum(each["remembered"] for each in marks):
        terminalreporter.line(wrapped(say("pytest.remembered", lang, count=count)))
    for number, line in enumerate(summary_lines(result, lang)):
        terminalreporter.line(line, bold=not number)
    for line in recap_lines(result, lang) if len(marks) == marks[0]["assigned"] else []:
        terminalreporter.line(wrapped(line))
