"""For authors: how a result is read and compared, and the parts for a shape of your own."""

from featurekit.engine.evidence import cell
from featurekit.engine.plain import Column, Floats, Plain
from featurekit.engine.shapes import (
    Acceptance,
    Between,
    EitherPerRow,
    RowWise,
    Shape,
    Shown,
    Unreadable,
    aligned,
    close,
    columns_named,
    numbers_of,
    reference_for,
    table_of,
)
from featurekit.engine.slips import same_values

__all__ = [
    "Acceptance",
    "Between",
    "Column",
    "EitherPerRow",
    "Floats",
    "Plain",
    "RowWise",
    "Shape",
    "Shown",
    "Unreadable",
    "aligned",
    "cell",
    "close",
    "columns_named",
    "numbers_of",
    "reference_for",
    "same_values",
    "table_of",
]
