"""The board as a table: its columns, their types and its CSV form."""

from os import PathLike
from pathlib import Path

import pandas as pd

# The resolution is spelled out because pandas 2 and 3 default to different ones.
DATETIME = "datetime64[us]"
COLUMN_TYPES = {
    "model": "str",
    "year": "int64",
    "memory_gb": "int64",
    "price": "int64",
    "seller": "str",
    "registered": DATETIME,
    "account_age_days": "int64",
    "published": DATETIME,
    "region_code": "str",
    "complaints": "int64",
    "split": "str",
    "is_fraud": "int64",
}
SNAPSHOT = Path(__file__).with_name("lecture_board.csv")


def load_board() -> pd.DataFrame:
    """Return a fresh copy of the lecture's board: 1,100 listings, one to a row."""
    return read_board(SNAPSHOT)


def read_board(path: str | PathLike[str]) -> pd.DataFrame:
    """Read a board from a CSV file, with the column types that `make_board` gives."""
    # Given a name instead of a file, pandas would also fetch URLs.
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        try:
            return _typed(pd.read_csv(file, dtype=str))
        except ValueError as error:
            raise ValueError(f"{path} is not a board: {error}") from error


def write_board(board: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write a board as CSV, with the same bytes on every platform."""
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        board.to_csv(file, index=False, lineterminator="\n")


def _typed(text: pd.DataFrame) -> pd.DataFrame:
    """Convert one column at a time, so that an error can name the column."""
    if absent := [name for name in COLUMN_TYPES if name not in text.columns]:
        raise ValueError(f"it lacks {', '.join(absent)}")
    columns = {}
    for name, dtype in COLUMN_TYPES.items():
        if text[name].isna().any():
            raise ValueError(f"{name} has empty cells")
        try:
            columns[name] = text[name].astype(dtype)
        except (ValueError, TypeError, OverflowError) as error:
            raise ValueError(f"{name} cannot be read as {dtype} ({error})") from error
    return pd.DataFrame(columns)
