"""`featurekit check`."""

import os
from functools import partial
from pathlib import Path, PurePosixPath

import click

from featurekit.cli.options import (
    OUTPUT_FILE,
    console,
    course_option,
    default_work,
    lang_option,
    marking_options,
    say_what_is_off,
)
from featurekit.cli.refusing import Refusal
from featurekit.courses import Course, course_for, language_for, whole_course_for
from featurekit.engine.results import Result
from featurekit.reports.recap import recap_lines
from featurekit.reports.result_json import to_json
from featurekit.reports.saving import save
from featurekit.reports.terminal import show_result, wrapped
from featurekit.submissions.names import exercise_file_of
from featurekit.text import Lang, say
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Limits


def _student_at(path: Path) -> str:
    path = path.resolve()
    return path.name if path.is_dir() else path.stem


def _files_to_mark(file: str, course: Course, lang: Lang) -> list[str]:
    one_file = file and exercise_file_of(PurePosixPath(file), course.whole.files)
    if one_file and one_file not in course.files:
        raise Refusal(say("summary.not-assigned", lang, file=file, files=", ".join(course.files)))
    return [one_file] if one_file else list(course.layout)


def _discard(reports: list[Path]) -> None:
    """A report on earlier work must not pass for one on this."""
    for report in reports:
        if report.is_file() and not report.is_symlink():
            report.unlink()


@click.command()
@click.argument("path", type=click.Path(path_type=Path), default=default_work)
@click.option(
    "--pass-mark",
    type=click.FloatRange(0, 100),
    default=100,
    show_default=True,
    help="Exit with 1 below this many points in 100.",
)
@click.option("--json", "json_file", type=OUTPUT_FILE, help="Write the result as JSON.")
@click.option("--html", type=OUTPUT_FILE, help="Write a page with plots of your own features.")
@click.option("--junit", type=OUTPUT_FILE, help="Write JUnit XML.")
@click.option("--gradescope", type=OUTPUT_FILE, help="Write Gradescope's results.json.")
@click.option("--watch", is_flag=True, help="Go one exercise at a time, marking each save.")
@course_option
@lang_option
@marking_options
def check(
    path: Path,
    pass_mark: float,
    json_file: Path | None,
    html: Path | None,
    junit: Path | None,
    gradescope: Path | None,
    watch: bool,
    course_folder: Path | None,
    lang: str | None,
    seed: int,
    time_limit: float,
    memory_limit: int,
) -> None:
    """Mark one submission: a folder (by default exercises/), a zip, a notebook or one file.

    Exits with 0 at or above the pass mark, 1 below it, 2 for a wrong call, and 3 if the grader
    itself failed.
    """
    language = language_for(whole_course_for(path, course_folder), path, lang)
    if not path.exists():
        raise Refusal(say("summary.no-path", language, path=path))
    if watch:
        click.echo(say("watch.starting", language))
    course, limits = course_for(path, course_folder), Limits(time_limit, memory_limit)
    reports = [x for x in (json_file, html, junit, gradescope) if x]
    _discard(reports)
    # The warm parent loads its libraries while this process loads its own.
    with Launcher(course) as launcher:
        from featurekit.grading.marking import in_a_worker, mark_submission
        from featurekit.submissions.finding import find_work_at
        from featurekit.submissions.submission import Submission

        file = path.name if path.is_file() else ""
        files = _files_to_mark(file, course, language)
        mark = partial(
            mark_submission, name=_student_at(path), launcher=launcher, limits=limits, seed=seed
        )

        def write_reports(course: Course, language: Lang, work: Submission, result: Result) -> None:
            if json_file:
                save(json_file, to_json(result, language))
            if junit:
                from featurekit.reports.junit import junit_xml

                save(junit, junit_xml(result, language))
            if gradescope:
                from featurekit.platforms.gradescope import results_json

                save(gradescope, results_json(result, language))
            if html:
                from featurekit.pictures import draw_pictures
                from featurekit.reports.pages import feedback_page

                with in_a_worker(course, work, launcher, limits) as student:
                    drawn = draw_pictures(course.whole, student, result, language)
                shown = [x for x in drawn if x.name in course.pictures]
                save(html, feedback_page(result, language, shown))

        work = find_work_at(path, course.layout)
        if watch:
            from featurekit.cli.watching import Watch
            from featurekit.cli.watching.progress import Progress, Task
            from featurekit.cli.watching.screen import Screen

            def current_task() -> Task | None:
                if whole_course_for(path, course_folder) != course.whole:
                    return None
                assigned = course_for(path, course_folder)
                spoken = language_for(course.whole, path, lang)
                return Task(assigned, _files_to_mark(file, assigned, spoken), spoken)

            progress = Progress(Task(course, files, language), work, [x.name for x in reports])
            options = {"--course": course_folder, "--lang": lang, "--seed": seed}
            screen = Screen(console(), path, progress, options)
            discard = partial(_discard, reports)
            try:
                Watch(path, progress, screen, current_task, mark, write_reports, discard).run()
            finally:
                _discard([] if progress.is_reported else reports)
            return
        result = mark(course, work=work, files=files)
        say_what_is_off(result.protections, language)
        write_reports(course, language, work, result)
        if os.environ.get("GITHUB_ACTIONS") == "true":
            from featurekit.platforms.github import report_to_github

            with report_to_github(result, language):
                show_result(console(), result, language)
        else:
            show_result(console(), result, language)
    if recap := recap_lines(result, language):
        click.echo("\n" + wrapped("\n".join(recap), console().width))
    raise SystemExit(0 if 100 * result.score >= pass_mark * result.max_score else 1)
