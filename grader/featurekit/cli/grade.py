"""`featurekit grade`."""

from pathlib import Path

import click
from click.core import ParameterSource

from featurekit.cli.options import (
    INPUT_FILE,
    OUTPUT_FOLDER,
    course_option,
    jobs_option,
    lang_option,
    memory_limit_option,
    time_limit_option,
)
from featurekit.workers.limits import Limits


def _text_encoding(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except LookupError as error:
        raise click.BadParameter(f"there is no encoding {name!r}. Try cp1251.") from error
    return name


def _is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


@click.command()
@click.argument(
    "submissions", metavar="[CLASS]", required=False, type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--out",
    required=True,
    type=OUTPUT_FOLDER,
    help="This assignment's marks folder. It remembers its students, seed, language and limits.",
)
@click.option(
    "--roster",
    "roster_file",
    type=INPUT_FILE,
    help="A Moodle worksheet, Canvas gradebook or plain list (CSV or .xlsx), to fill in a copy of.",
)
@click.option(
    "--encoding", callback=_text_encoding, help="The roster's, such as cp1251.  [default: UTF-8]"
)
@click.option(
    "--assignment",
    metavar="TITLE",
    help="The column to fill in a Canvas gradebook that has several: its title or number.",
)
@click.option(
    "--lms",
    type=click.Choice(["auto", "canvas", "none"]),
    default="auto",
    show_default=True,
    help="Read the file names in CLASS as Canvas's, or as plain names, whatever they look like.",
)
@click.option(
    "--reassign",
    is_flag=True,
    help="Give --out the exercises, weights and late penalty that featurekit.toml has now.",
)
@jobs_option
@course_option
@lang_option
@click.option(
    "--seed",
    type=click.IntRange(0),
    help="Draws the random cases.  [default: the folder's; a private one for a new folder]",
)
@time_limit_option
@memory_limit_option
def grade(
    submissions: Path | None,
    out: Path,
    roster_file: Path | None,
    encoding: str | None,
    assignment: str | None,
    lms: str,
    reassign: bool,
    jobs: int,
    course_folder: Path | None,
    lang: str | None,
    seed: int | None,
    time_limit: float,
    memory_limit: int,
) -> None:
    """Mark CLASS: a folder or a zip with one entry per student, or a Moodle or Canvas download.

    Its students are added to --out. Without CLASS, overrides.csv is applied and nothing is marked.

    Exits with 0 when every submission was marked, 2 for a wrong call or an unclear roster, and 3
    if the grader itself failed on someone or could not write its results.
    """
    from featurekit.cli.marks_folder import open_folder, reading, update_folder
    from featurekit.cli.uploads import UPLOADS
    from featurekit.grading.marks_folder import GRADES, INDEX, OVERRIDES, Grading
    from featurekit.grading.record import read_handins
    from featurekit.platforms.lms.downloads import Download, read_class
    from featurekit.platforms.lms.roster import read_roster

    if submissions and out.resolve().is_relative_to(submissions.resolve()):
        raise click.UsageError("--out must lie outside CLASS, which is never written to")
    if (assignment or encoding) and not roster_file:
        raise click.UsageError("--assignment and --encoding are about --roster, which is missing")
    written = [out / name for name in (GRADES, INDEX, OVERRIDES, *UPLOADS)]
    if roster_file and any(x.exists() and x.samefile(roster_file) for x in written):
        raise click.UsageError(f"{roster_file} would be written over: move it out of {out}")
    handins = read_handins(out)
    if not submissions and (reassign or not handins):
        cause = "--reassign marks the work again" if handins else f"{out} holds no marks yet"
        raise click.UsageError(f"give CLASS: {cause}")

    record, course = open_folder(out, course_folder, reassign)
    record.seed = record.seed if seed is None else seed
    record.lang = str(language := course.language(lang or record.lang))
    record.time_limit = time_limit if _is_given("time_limit") else record.time_limit
    record.memory_limit = memory_limit if _is_given("memory_limit") else record.memory_limit
    download = Download([])
    if submissions:
        download = read_class(submissions, course.whole.files, lms, roster_file)
    with reading(roster_file):
        roster = read_roster(roster_file, assignment, encoding) if roster_file else None
    if clash := [x.student for x in download.entries if x.student.casefold() in UPLOADS]:
        raise click.UsageError(f"{clash[0]} is no student: move it out of CLASS")
    if download.lms:
        click.echo(f"Reading {submissions} as a {download.lms} download.")
    limits = Limits(record.time_limit, record.memory_limit)
    grading = Grading(course, out, language, limits, record.seed, jobs, handins)
    update_folder(grading, record, submissions, download, roster, reassign)
