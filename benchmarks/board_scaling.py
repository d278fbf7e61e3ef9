"""Show that `make_board` takes linear time: the cost of a row should not grow with the board.

Run it as `python benchmarks/board_scaling.py`.
"""

from statistics import median
from time import process_time

from phoneboard import LECTURE_ROWS, MAX_ROWS, MIN_ROWS, make_board

SIZES = (MIN_ROWS, LECTURE_ROWS, 10_000, 100_000, MAX_ROWS)
# Large enough for the fixed cost of building a frame not to matter.
BASELINE = 100_000
SEEDS = range(5)


def cpu_seconds(seed: int, rows: int) -> float:
    # Small boards are repeated, to rise above the clock's resolution.
    repeats = max(1, 10_000 // rows)
    start = process_time()
    for _ in range(repeats):
        make_board(seed, rows)
    return (process_time() - start) / repeats


def main() -> None:
    make_board()  # The first call pays for lazy imports.
    # Sizes take turns, so that a busy moment on the machine does not fall on just one of them.
    rounds = [{rows: cpu_seconds(seed, rows) for rows in SIZES} for seed in SEEDS]
    seconds = {rows: median(times[rows] for times in rounds) for rows in SIZES}
    print(f"{'rows':>9}  {'CPU ms':>8}  time per row, relative to {BASELINE:,} rows")
    for rows in SIZES:
        ratio = (seconds[rows] / rows) / (seconds[BASELINE] / BASELINE)
        print(f"{rows:>9,}  {1000 * seconds[rows]:>8.1f}  {ratio:.2f}")


if __name__ == "__main__":
    main()
