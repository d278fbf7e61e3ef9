"""`featurekit board`."""

from pathlib import Path

import click
from rich.console import Console
from rich.table import Column, Table


@click.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Write the board to this CSV file.",
)
@click.option("--seed", type=int, default=42, show_default=True, help="42 is the lecture's.")
@click.option("--rows", type=int, default=1100, show_default=True, help="100 to 1,000,000.")
def board(out: Path | None, seed: int, rows: int) -> None:
    """Print the lecture's figures beside the board's, or write the board as a CSV."""
    import phoneboard

    from .lecture_figures import compare_with_lecture

    try:
        if out:
            lectures = (seed, rows) == (phoneboard.LECTURE_SEED, phoneboard.LECTURE_ROWS)
            listings = phoneboard.load_board() if lectures else phoneboard.make_board(seed, rows)
            phoneboard.write_board(listings, out)
            click.echo(f"Wrote {rows:,} listings to {out}")
            return
        figures = compare_with_lecture(seed, rows)
    except ValueError as error:
        raise click.UsageError(str(error)) from error
    numbers = [Column(name, justify="right") for name in ("lecture", "ours")]
    table = Table("feature", "ruler", *numbers, box=None, pad_edge=False)
    for figure in figures:
        style = "g" if figure.lecture > 1 else "z.3f"
        table.add_row(
            figure.feature, figure.ruler, f"{figure.lecture:{style}}", f"{figure.ours:{style}}"
        )
    Console(markup=False, highlight=False).print(table)


COMMANDS = [board]
