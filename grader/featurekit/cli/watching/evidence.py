"""A finding's evidence as parts of the screen, each with its shorter forms."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rich.text import Text

from featurekit.cli.watching.fitting import Part, Rank
from featurekit.engine.results import Evidence, Grid
from featurekit.reports.terminal import evidence_blocks
from featurekit.text import Lang


def _with_fewer_rows(grid: Grid) -> Iterator[Evidence]:
    """The wrong rows are the last to go."""
    rows = sorted(range(len(grid.columns[0].cells)), key=lambda row: row not in grid.wrong_rows)
    for count in range(len(rows) - 1, 0, -1):
        kept = sorted(rows[:count])
        fewer = replace(
            grid,
            columns=[replace(x, cells=[x.cells[row] for row in kept]) for x in grid.columns],
            wrong_rows=[at for at, row in enumerate(kept) if row in grid.wrong_rows],
            omitted_rows=grid.omitted_rows + len(rows) - count,
        )
        yield Evidence(grids=[fewer])


def evidence_parts(evidence: Evidence, lang: Lang, whole_at: str) -> Iterator[Part]:
    def parts(piece: Evidence, rank: Rank, lesser: Iterable[Evidence] | None) -> list[Part]:
        shorter = None if lesser is None else (Text(evidence_blocks(x, lang)[0]) for x in lesser)
        return [Part(Text(x), rank, whole_at, shorter) for x in evidence_blocks(piece, lang)]

    yield from parts(Evidence(call=evidence.call), Rank.CALL, None)
    for grid in evidence.grids:
        yield from parts(Evidence(grids=[grid]), Rank.TABLE, _with_fewer_rows(grid))
    # The innermost line and the error matter most, and they come last.
    crash = Evidence(traceback=evidence.traceback[-1:], error=evidence.error)
    if outer := evidence.traceback[:-1]:
        yield from parts(Evidence(traceback=outer), Rank.CALL, ())
    yield from parts(crash, Rank.ERROR, None)
    if not evidence.grids:
        # Half of it could not be run.
        yield from parts(Evidence(snippet=evidence.snippet), Rank.SNIPPET, ())
    yield from parts(Evidence(printed=evidence.printed), Rank.PRINTED, None)
