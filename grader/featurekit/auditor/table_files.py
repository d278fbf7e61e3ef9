"""A table from Parquet, or from CSV as programs and spreadsheets save it."""

import contextlib
import csv
import re
import warnings
from itertools import islice
from pathlib import Path

import pandas as pd

from featurekit.auditor.pipelines import BadCall
from featurekit.auditor.sampling import date_format
from featurekit.sheets import split_each_way

DELIMITERS = ",;\t|"
LINES_SEARCHED = 30
_DATE = re.compile(r"\d{1,4}[-./]\d{1,2}[-./]\d{2,4}\b")
_DECIMAL_COMMA = r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?"
_GROUPED = r"[-+]?\d{1,3}([ ,.'\u00a0\u202f]\d{3})*([.,]\d+)?"


def _header(path: Path, target: str) -> tuple[int, str]:
    """The line that names the target, and its delimiter; failing that, the widest line."""
    with path.open(encoding="utf-8-sig") as file:
        readings = list(split_each_way(islice(file, LINES_SEARCHED), DELIMITERS))
    if not readings:
        raise BadCall(f"{path} is empty")
    for at, delimiter, cells in readings:
        if target in map(str.strip, cells) and len(cells) > 1:
            return at, delimiter
    return max(readings, key=lambda reading: len(reading[2]))[:2]


def _numbers(name: str, column: pd.Series, delimiter: str) -> pd.Series:
    """Reads decimal commas, and refuses to guess at separators of thousands."""
    first = column.head(1000).dropna()
    if not len(first) or not isinstance(first.iloc[0], str):
        return column
    if not first.str.fullmatch(f"{_DECIMAL_COMMA}|{_GROUPED}").all():
        return column
    known = column.dropna()
    could_be_thousands = known.str.fullmatch(r"[-+]?\d{1,3}(,\d{3})*").all() and delimiter == ","
    if known.str.fullmatch(_DECIMAL_COMMA).all() and not could_be_thousands:
        return pd.to_numeric(column.str.replace(",", "."))
    if known.str.fullmatch(rf"{_GROUPED}|\d+").all():
        example = known[known.str.len().idxmax()]
        raise BadCall(f"{name!r} holds {example!r}: save numbers without separators of thousands")
    return column


def _read_csv(path: Path, target: str) -> pd.DataFrame:
    above, delimiter = _header(path, target)
    with path.open(encoding="utf-8-sig") as file, warnings.catch_warnings():
        warnings.simplefilter("error", pd.errors.ParserWarning)
        for _ in range(above):
            file.readline()
        table = pd.read_csv(
            file, sep=delimiter, skipinitialspace=True, index_col=False, low_memory=False
        )
    table.columns = table.columns.str.strip()
    margins = [x for x in table if x.startswith("Unnamed: ") and table[x].isna().all()]
    table = table.drop(columns=margins)
    if (blank := table.isna().all(axis=1)).any():
        table = table[~blank].reset_index(drop=True).infer_objects()
        # The blank rows alone had made whole numbers into floats.
        whole = [x for x in table.select_dtypes(float) if (table[x] % 1 == 0).all()]
        table = table.astype(dict.fromkeys(whole, "int64"))
    floats = table.select_dtypes(float)
    for name, column in table.items():
        if pd.api.types.infer_dtype(column) == "string":
            table[name] = _numbers(name, column.str.strip(), delimiter)
    with_commas = table.select_dtypes(float).columns.difference(floats.columns)
    if len(with_commas) and (pointed := [x for x in floats if (floats[x].dropna() % 1).any()]):
        raise BadCall(
            f"{with_commas[0]!r} has decimal commas, and {pointed[0]!r} has points:"
            " save numbers without separators of thousands"
        )
    _require_only_data(table, above + 2)
    return table


def _require_only_data(table: pd.DataFrame, first_line: int) -> None:
    """A row of units would turn numbers into text, and a row of totals would be one more class."""
    if len(table) < 10:
        return
    top = table.select_dtypes(exclude="number").head(100)
    is_number = top.apply(pd.to_numeric, errors="coerce").notna()
    is_text = ~is_number & top.notna()
    if (is_text.iloc[0] & ~is_text[1:].any() & is_number.any()).sum() > 1:
        raise BadCall(f"line {first_line} holds text above columns of numbers: delete that line")
    numbers = table.select_dtypes("number")
    sums = numbers[:-1].sum()
    if ((abs(numbers.iloc[-1] - sums) < 1e-6 * abs(sums)) & (sums > numbers[:-1].max())).sum() > 1:
        raise BadCall("the last row holds the totals of the others: delete that row")


def with_dates(table: pd.DataFrame) -> pd.DataFrame:
    """Text columns that hold dates in one unambiguous format become dates."""
    table = table.copy(deep=False)
    for name, column in table.items():
        first = column.head(1000).dropna()
        if len(first) and isinstance(first.iloc[0], str) and _DATE.match(first.iloc[0]):
            with contextlib.suppress(ValueError):
                style = date_format(column.dropna().drop_duplicates(), name)
                table[name] = pd.to_datetime(column, format=style)
    return table


def read_table(path: Path, target: str) -> pd.DataFrame:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".zip", ".gz"):
        raise BadCall(f"{path} is neither CSV nor Parquet: save or unpack it as one of them")
    try:
        if path.suffix.lower() in (".parquet", ".pq"):
            return pd.read_parquet(path)
        return _read_csv(path, target)
    except UnicodeDecodeError as error:
        raise BadCall(f"{path} is not UTF-8 text. In Excel, save it as 'CSV UTF-8'") from error
    except BadCall:
        raise
    except (ValueError, csv.Error, pd.errors.ParserWarning) as error:
        raise BadCall(f"{path} could not be read: {str(error).strip()}") from error
