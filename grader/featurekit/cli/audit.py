"""`featurekit audit`."""

import importlib.util
import sys
from pathlib import Path
from typing import Any

import click
from rich.progress import Progress, SpinnerColumn, TextColumn

from featurekit.cli.options import INPUT_FILE, OUTPUT_FILE, console, lang_option
from featurekit.reports.saving import save
from featurekit.settings import near, settings_for
from featurekit.text import say

EXIT_CODES = {"clean": 0, "leaks": 1, "inconclusive": 4}


def _load(spec: str) -> Any:
    file, _, name = spec.rpartition(":")
    path = Path(file)
    if not file or not name.isidentifier():
        raise click.UsageError(f"name the file and what to audit in it, as in {spec}:build")
    if not path.is_file() or not (found := importlib.util.spec_from_file_location(path.stem, path)):
        offer = near(path.name, (x.name for x in path.parent.glob("*.py")), or_all=False)
        raise click.UsageError(f"there is no Python file {file}. {offer}")
    module = importlib.util.module_from_spec(found)
    # As under `python FILE` and `python -m`: its neighbours and the project can be imported.
    sys.path[:0] = [str(path.resolve().parent), str(Path.cwd())]
    sys.modules.setdefault(found.name, module)
    try:
        assert found.loader
        found.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise click.UsageError(f"{file} did not load: {type(error).__name__}: {error}") from error
    if not hasattr(module, name):
        names = [
            key
            for key, x in vars(module).items()
            if getattr(x, "__module__", "") == found.name or hasattr(type(x), "fit")
        ]
        raise click.UsageError(f"{file} has no {name!r}. {near(name, names)}")
    return getattr(module, name)


@click.command()
@click.argument("pipeline", metavar="FILE:NAME")
@click.argument("table", type=INPUT_FILE)
@click.option("--target", required=True, metavar="COLUMN", help="The labels.")
@click.option(
    "--forbid",
    multiple=True,
    metavar="COLUMN",
    help="A column not known at prediction time. Repeat it, or list several with commas.",
)
@click.option("--time", metavar="COLUMN", help="The column that orders the rows.")
@click.option("--json", "json_file", type=OUTPUT_FILE, help="Write the report as JSON.")
@click.option("--html", type=OUTPUT_FILE, help="Write the report as one page.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Draws other probes.")
@lang_option
def audit(
    pipeline: str,
    table: Path,
    target: str,
    forbid: tuple[str, ...],
    time: str | None,
    json_file: Path | None,
    html: Path | None,
    seed: int,
    lang: str | None,
) -> None:
    """Look for leaks in a pipeline, on TABLE (CSV or Parquet).

    NAME is build(train, test), features(table), or a scikit-learn transformer or Pipeline.
    Exits with 0 when clean, 1 on leaks, 2 for a wrong call, and 4 when inconclusive.
    """
    from featurekit.auditor.auditing import audit_pipeline
    from featurekit.auditor.pipelines import BadCall
    from featurekit.auditor.rendering import audit_json, audit_page, audit_text
    from featurekit.auditor.table_files import read_table, with_dates

    inputs = [table, Path(pipeline.rpartition(":")[0])]
    for output in filter(None, [json_file, html]):
        if output.exists() and any(x.is_file() and output.samefile(x) for x in inputs):
            raise click.UsageError(f"{output} is an input, and would be written over")
    language = lang or settings_for(Path.cwd()).lang or "en"
    code, screen = _load(pipeline), console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}: {task.completed}")
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task, stages = bar.add_task("", total=None), set()

        def progress(stage: str, calls: int) -> None:
            doing = say(f"audit.stage.{stage}", language)
            bar.update(task, description=doing, completed=calls)
            if not screen.is_terminal and stage not in stages:
                stages.add(stage)
                click.echo(f"{doing}...", err=True)

        try:
            rows = read_table(table, target)
            names = [x for each in forbid for x in ([each] if each in rows else each.split(","))]
            dated = with_dates(rows)
            # Code may expect its dates parsed, or as the text that `read_csv` leaves.
            for each in [dated] if dated.dtypes.equals(rows.dtypes) else [dated, rows]:
                report = audit_pipeline(
                    code, each, target, names, time, seed=seed, progress=progress
                )
                if not any(note.change == "first-call" for note in report.notes):
                    break
        except BadCall as error:
            raise click.UsageError(str(error)) from error
    click.echo(audit_text(report, language))
    if json_file:
        save(json_file, audit_json(report, language))
    if html:
        save(html, audit_page(report, language, f"{Path(pipeline).name}, {table.name}"))
    raise SystemExit(EXIT_CODES[report.verdict])
