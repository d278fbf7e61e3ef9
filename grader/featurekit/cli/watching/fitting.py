"""Fit a screen into the terminal's height, giving up what matters least."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from itertools import chain

from rich.console import Console
from rich.text import Text


class Rank(IntEnum):
    """The order in which parts get room. Among equals, the lower on the screen comes first."""

    HEADING = auto()
    EXPLANATION = auto()
    NEWEST_HINT = auto()
    ERROR = auto()
    NOTE = auto()
    STATEMENT = auto()
    CALL = auto()
    TABLE = auto()
    PRINTED = auto()
    OLDER_HINT = auto()
    SNIPPET = auto()


@dataclass(frozen=True)
class Part:
    text: Text
    rank: Rank
    whole_at: str = ""
    """The line that says where to see it, if it is shortened."""
    shorter: Iterable[Text] | None = field(default=None, compare=False)
    """Ever shorter forms. Without them, it loses its last lines."""

    @property
    def is_kept(self) -> bool:
        return self.rank <= Rank.NEWEST_HINT


def rows_of(text: Text, console: Console) -> list[Text]:
    return list(text.wrap(console, console.width))


def _cut(rows: list[Text], count: int, width: int) -> list[Text]:
    if count >= len(rows):
        return rows
    last = rows[count - 1].copy()
    last.truncate(width - 4, overflow="crop")
    last.rstrip()
    return [*rows[: count - 1], last + " ..."]


def fit(parts: Sequence[Part], console: Console, height: int) -> list[Text]:
    """At most `height` rows, none wider than the terminal."""
    whole = [rows_of(part.text, console) for part in parts]

    def page(forms: list[list[Text]], gap: list[Text]) -> list[Text]:
        places = {x.whole_at: None for x, form, full in zip(parts, forms, whole) if form != full}
        pointers = [row for x in places if x for row in rows_of(Text(x, "dim"), console)]
        return [row for rows in [*forms, pointers] if rows for row in [*rows, *gap]]

    if len(rows := page(whole, [Text()])) <= height:
        return rows
    # In a low terminal, the blank lines go before the words do.
    needed = [full if x.rank <= Rank.ERROR else [] for x, full in zip(parts, whole)]
    gap = [Text()] if len(page(needed, [Text()])) <= height else []
    forms = [_cut(full, 1, console.width) if x.is_kept else [] for x, full in zip(parts, whole)]
    for at in sorted(range(len(parts)), key=lambda at: (parts[at].rank, -at)):
        full, shorter = whole[at], parts[at].shorter
        if shorter is None:
            lesser = (_cut(full, x, console.width) for x in range(min(len(full), height), 0, -1))
        else:
            lesser = (rows_of(x, console) for x in shorter)
        for form in chain([full], lesser):
            if len(page(tried := [*forms[:at], form, *forms[at + 1 :]], gap)) <= height:
                forms = tried
                break
    return page(forms, gap)[:height]
