"""A synthetic board of used-phone listings, some of them frauds."""

from phoneboard.chance import LECTURE_ROWS, LECTURE_SEED
from phoneboard.generator import MAX_ROWS, MIN_ROWS, make_board, noise_columns
from phoneboard.table import load_board, read_board, write_board

__all__ = [
    "LECTURE_ROWS",
    "LECTURE_SEED",
    "MAX_ROWS",
    "MIN_ROWS",
    "load_board",
    "make_board",
    "noise_columns",
    "read_board",
    "write_board",
]
