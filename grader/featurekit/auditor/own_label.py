"""Does a training row's value move with that row's own label?

Proof comes from pairs of tables that differ in one label, so noise cancels and one row is enough.
Stratified folds are dealt again at each flip, which moves the row in either direction: so the
direction must hold over many draws of the other labels.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from featurekit.auditor.features import Flags, Floats, Refused, movement
from featurekit.auditor.relabelling import Relabelling, flipped
from featurekit.auditor.screening import DECISIVE, Screen

FIRST_WINS = 3
WINS = 22
"""Moves in one direction that a fair coin gives once in two million tries."""
SUSPECTS = 14


@dataclass(frozen=True)
class Flip:
    """One row's label changed, and how far each row went from its low label to its high one."""

    column: str
    row: int
    flags: Flags
    moves: Floats

    @property
    def own(self) -> float:
        return float(self.moves[self.row])


def flip(labelling: Relabelling, column: str, row: int, flags: Flags) -> Flip:
    moves = movement(labelling(flags)[column], labelling(flipped(flags, row))[column])
    return Flip(column, row, flags, -moves if flags[row] else moves)


@dataclass
class Inquiry:
    """The flips made for one column."""

    screen: Screen
    column: str
    flips: list[Flip] = field(default_factory=list)

    def flips_of(self, row: int) -> Iterator[Flip]:
        """Under one draw after another."""
        group, refusals = self.screen[self.column].clearer_group(row), 0
        for number in range(4 * WINS):
            try:
                flags = self.screen.draw(group, number)
                self.flips.append(flip(self.screen.labelling, self.column, row, flags))
            except Refused:
                if (refusals := refusals + 1) > 3 + number // 2:
                    raise
                continue
            yield self.flips[-1]

    @property
    def is_folded(self) -> bool:
        return not all(map(self.screen[self.column].move_as_one, self.screen.labelling.families))

    @property
    def largest(self) -> Flip | None:
        return max((x for x in self.flips if x.own), key=lambda x: abs(x.own), default=None)

    def first_wins(self, row: int) -> list[Flip]:
        """A few flips that moved the row itself, in one direction and not as they move any row."""
        agreement = self.screen[self.column].agreement
        # Where the draws already prove the direction, a flip that dealt the folds anew is borne.
        side, borne = (np.sign(agreement), 4) if abs(agreement) > DECISIVE else (0, 0)
        # So is one that turned a principal component round, in a column with no folds at all.
        borne = 4 if self.column in self.screen.labelling.in_sample_columns else borne
        wins: list[Flip] = []
        folded = not borne and self.is_folded
        for count, each in enumerate(self.flips_of(row), 1):
            side = side or np.sign(each.own)
            if not each.own:
                if (each.moves.any() and not wins) or count > 1 + 4 * len(wins):
                    return []
            elif folded and np.quantile(abs(each.moves), 0.4) > 0.25 * abs(each.own):
                # The folds were dealt again, and this row moved no more than the rest.
                return []
            elif np.sign(each.own) == side and stands_out(self.screen.labelling, each):
                wins.append(each)
            elif (borne := borne - 1) < 0:
                return []
            if len(wins) == FIRST_WINS:
                return wins
        return []

    def direction_holds(self, wins: list[Flip]) -> bool:
        side, row = np.sign(wins[0].own), wins[0].row
        if side * self.screen[self.column].agreement > DECISIVE:
            return True
        if self.column in self.screen.labelling.in_sample_columns:
            return True
        count = 0
        for each in self._flips_at_any_share(row) if self.is_folded else self.flips_of(row):
            if side * each.own < 0:
                return False
            if (count := count + bool(each.own)) == WINS:
                return True
        return False

    def _flips_at_any_share(self, row: int) -> Iterator[Flip]:
        """At one share, seeded stratified folds put an end row in the same two folds each time."""
        labelling = self.screen.labelling
        for share in labelling.rng.uniform(0.1, 0.7, 4 * WINS):
            with contextlib.suppress(Refused):
                yield flip(labelling, self.column, row, labelling.draw(share))


def stands_out(labelling: Relabelling, own: Flip) -> bool:
    """Through a shared statistic, another group's label does the same, or most rows move too."""
    alike = labelling.same_pair(own.row) & (own.flags == own.flags[own.row])
    alike[own.row] = False
    rows = np.flatnonzero(alike)
    # The rows that this label moves least are of other groups, or else in the row's own fold.
    quiet = rows[np.argsort(abs(own.moves[rows]), kind="stable")]
    for outsider in quiet[[0, len(quiet) // 3, len(quiet) // 2]] if len(quiet) else ():
        with contextlib.suppress(Refused):
            other = flip(labelling, own.column, int(outsider), own.flags)
            beyond = np.sign(own.own) * (own.moves - other.moves)
            if beyond[own.row] > 0.05 * abs(own.own):
                return bool(np.quantile(beyond, 0.25) < 0.03 * beyond[own.row])
            # Where one outsider moves every row alike, another would do so too.
            if (
                own.moves.all()
                and abs(own.moves[outsider]) < 2 * abs(own.own) < abs(own.moves).max()
            ):
                break
    return not len(quiet)


def suspects(screen: Screen, columns: list[str]) -> dict[str, list[int]]:
    """The rows to flip for each column, likeliest first. A flip serves all columns at once."""
    labelling = screen.labelling
    ranked: list[tuple[float, str, int]] = []
    for column in columns:
        response = screen[column]
        strength = abs(response.own_correlation)
        if abs(response.agreement) > DECISIVE:
            strength = np.sign(response.agreement) * response.own_correlation
        crowded = response.company[response.live]
        picks = [np.argsort(-strength)[:3]]
        if len(crowded) and np.median(crowded) > 2:
            picks += [
                np.lexsort([-strength, np.where(response.live, response.company, np.inf)])[:3]
            ]
        for rows in picks:
            ranked += [(place - strength[row], column, int(row)) for place, row in enumerate(rows)]
    ranked.sort()
    chosen = list(dict.fromkeys(row for _, _, row in ranked))[:SUSPECTS]
    # The ends are where folds are miscounted, and twins make the busiest groups.
    chosen += [0, labelling.rows - 1, *(int(x[len(x) // 2]) for x in labelling.families)]
    rows_of = {}
    for column in columns:
        own = [row for _, name, row in ranked if name == column]
        if abs(screen[column].agreement) <= DECISIVE:
            own = [row for row in own if row in chosen]
        rows_of[column] = [x for x in dict.fromkeys(own + chosen) if screen[column].live[x]]
    return rows_of


def tipping_point(screen: Screen, column: str) -> tuple[int, Flags] | None:
    """A family, and labels under which one more high label changes its value.

    A flag, a bin or a rank ignores most flips, and shows whose labels it reads only here.
    """
    labelling, draws = screen.labelling, sorted(screen.everything, key=np.sum)
    for number, family in enumerate(labelling.families):
        row = family[0]

        def differs(one: Flags, other: Flags, row: int = row) -> bool:
            return bool(movement(labelling(one)[column], labelling(other)[column])[row])

        start = screen.draw(1, 0)
        if (end := next((x for x in draws[::-1] if differs(start, x)), None)) is None:
            continue
        steps = labelling.rng.permutation(np.flatnonzero(start != end))
        while len(steps) > 1:
            half = flipped(start, steps[: len(steps) // 2])
            if labelling.attempt(half) is None:
                return None
            if differs(start, half):
                steps = steps[: len(steps) // 2]
            else:
                start, steps = half, steps[len(steps) // 2 :]
        return number, flipped(start, steps) if start[steps[0]] else start
    return None


def wins_at_tipping_point(inquiry: Inquiry, family: int, flags: Flags) -> list[Flip]:
    """Flips that tip the whole family with the flipped twin, as no dealing into folds does."""
    labelling = inquiry.screen.labelling
    twins = labelling.families[family]
    if not inquiry.screen[inquiry.column].move_as_one(twins):
        return []
    wins = []
    for row in twins[~flags[twins]][:FIRST_WINS]:
        if labelling.attempt(flipped(flags, row)) is None:
            return []
        inquiry.flips.append(each := flip(labelling, inquiry.column, int(row), flags))
        if not each.moves[twins].all() or not stands_out(labelling, each):
            return []
        wins.append(each)
    return wins
