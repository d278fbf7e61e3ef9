"""`featurekit check --watch`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import watchfiles

from featurekit.cli.options import console
from featurekit.courses import Course
from featurekit.engine.results import Result
from featurekit.reports.terminal import show_result
from featurekit.submissions.finding import find_work_at
from featurekit.submissions.names import PACKAGE
from featurekit.submissions.submission import Submission
from featurekit.text import Lang, say


def _affected(before: Submission, after: Submission) -> set[str]:
    """The modules that changed, and those that import them."""
    names = before.modules.keys() | after.modules.keys()
    affected = {name for name in names if before.modules.get(name) != after.modules.get(name)}
    affected |= before.unavailable.keys() ^ after.unavailable.keys()
    own = {source.stored for source in after.modules.values()}
    for path in (before.files.keys() | after.files.keys()) - own:
        if before.files.get(path) != after.files.get(path):
            # A data file, or a part of a helper package.
            affected |= {x for x in after.modules if path.stem in after.modules[x].text}
            affected |= set(path.parts[:-1]) - {PACKAGE}
    imports = {name: source.imported_names for name, source in after.modules.items()}
    for _ in names:
        affected |= {name for name in imports if affected.intersection(imports[name])}
    return affected


def keep_marking(
    course: Course,
    path: Path,
    work: Submission,
    result: Result,
    mark: Callable[[Submission, list[str]], Result],
    write_reports: Callable[[Submission, Result], None],
    lang: Lang,
) -> None:
    screen = console()
    files = dict.fromkeys(exercise.file for exercise in result.exercises.values())
    watching = say("summary.watching", lang, path=path)
    # The timeout catches a save made while the watcher was starting.
    saves = watchfiles.watch(
        path if path.is_dir() else path.parent,
        step=30,
        rust_timeout=1000,
        yield_on_timeout=True,
    )
    screen.print(f"\n{watching}", soft_wrap=True)
    try:
        for _ in saves:
            saved = find_work_at(path, course.layout) if path.exists() else work
            affected = _affected(work, saved)
            if not (again := [file for file in files if file in affected]):
                continue
            work, latest = saved, mark(saved, again)
            result = replace(latest, exercises=result.exercises | latest.exercises)
            screen.clear()
            show_result(screen, result, lang, only=again)
            screen.print(f"\n{watching}", soft_wrap=True)
            write_reports(work, result)
    except KeyboardInterrupt:
        return
