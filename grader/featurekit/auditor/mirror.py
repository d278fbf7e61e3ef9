"""Do rows that differ only in label get values that tell the label?

Twins exchange labels, which leaves every total as it was. Under leave-one-out each twin whose label
changed moves, all in one direction, and no other twin does. Any fold of two twins breaks that.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from featurekit.auditor.features import Flags, Floats, Positions, Refused, movement
from featurekit.auditor.own_label import flip
from featurekit.auditor.relabelling import FEWEST_HIGH, Relabelling, with_rows

PAIRS_APART = 300
"""So many pairs of twins in different folds by chance: once in three million, with 20 folds."""
TWINS_MOVED = 28
"""How many moves in one direction prove it."""


@dataclass(frozen=True)
class Exchange:
    family: Positions
    before: Flags
    after: Flags
    reads_own_label: bool
    """The label itself is looked at, rather than left out of a total."""

    @property
    def pair(self) -> list[int]:
        changed = self.family[(self.before != self.after)[self.family]]
        return [int(changed[self.before[changed] == high][0]) for high in (False, True)]


def _exchanged(labelling: Relabelling, flags: Flags, turn: int) -> Flags:
    """Within each family, the labels passed along a fixed ring."""
    flags = flags.copy()
    for number, family in enumerate(labelling.families):
        ring = np.random.default_rng(number).permutation(family)
        flags[ring] = np.roll(flags[ring], turn)
    return flags


def _direction(labelling: Relabelling, column: str, family: Positions, *flags: Flags) -> int:
    before, after = flags
    moves = movement(labelling(before)[column], labelling(after)[column])[family]
    change = (after.astype(int) - before)[family]
    # A code that is multiplied by 0 says nothing either way.
    nil = (labelling(before)[column][family] == 0) & (moves == 0)
    if (moves[change != 0] != 0).sum() > 4:
        moves, change = moves[~nil], change[~nil]
    ways = set(np.sign(moves * change)[change != 0].tolist())
    if len(ways) != 1 or 0 in ways:
        return 0
    still = abs(moves[change == 0]).max(initial=0) < 0.05 * np.median(abs(moves[change != 0]))
    return int(ways.pop()) if still else 0


def told_by_exchange(
    labelling: Relabelling, columns: list[str], flags: Flags
) -> dict[str, Exchange]:
    """Raises Refused if these labels cannot be tried."""
    found = {}
    for column in columns:
        for family in labelling.families:
            ways, moved, first = set(), 0, None
            for turn in range(1, len(family)):
                after = _exchanged(labelling, flags, turn)
                if not (changed := (after != flags)[family].sum()):
                    continue
                ways.add(_direction(labelling, column, family, flags, after))
                moved, first = moved + changed, after if first is None else first
                if len(ways) > 1 or 0 in ways or (moved >= TWINS_MOVED and turn > 2):
                    break
            if len(ways) == 1 and 0 not in ways and first is not None:
                reads = any(
                    _reads(labelling, column, x, flags)
                    for x in labelling.families
                    if x is family or _direction(labelling, column, x, flags, first)
                )
                found[column] = Exchange(family, flags, first, reads)
                break
    return found


def are_one_group(labelling: Relabelling, column: str, exchange: Exchange) -> bool:
    """Loosened twins may have lost a numeric key, and then no longer read each other's labels."""
    changed, watched = np.array_split(exchange.family, 2)
    low, high = (labelling(with_rows(exchange.before, changed, x))[column] for x in (False, True))
    return bool((movement(low, high)[watched] != 0).mean() > 0.25)


def _reads(labelling: Relabelling, column: str, family: Positions, flags: Flags) -> bool:
    row = int(family[flags[family]][0])
    try:
        own = flip(labelling, column, row, flags)
    except Refused:
        return False
    others = abs(np.delete(own.moves, row)).max()
    if not own.own or abs(own.own) < 0.99 * others:
        return False
    # After a scaler, a leave-one-out code moves with its own label too, but against its twins'.
    results = [labelling.attempt(with_rows(flags, family[family != row], x)) for x in (0, 1)]
    low, high = (each[column][row] if each else 0 for each in results)
    return bool((high - low) / own.own > -2)


def backgrounds(labelling: Relabelling) -> Iterator[Flags]:
    """A mean mirrors at any share of high labels; "another positive" only where there is one."""
    flags = labelling.draw(0.5)
    for family in labelling.families:
        flags[family] = labelling.rng.permutation(len(family)) % 2
    yield flags
    outside = np.ones(labelling.rows, bool)
    for family in labelling.families:
        outside &= labelling.twins.origins != labelling.twins.origins[family[0]]
    for high in (1, 2):
        few = labelling.rng.permutation(np.flatnonzero(outside))[:FEWEST_HIGH]
        twins = [x for y in labelling.families for x in labelling.rng.permutation(y)[:high]]
        yield with_rows(np.zeros(labelling.rows, bool), [*few, *twins], True)


def sorts_small_families(labelling: Relabelling, column: str, draws: Iterable[Flags]) -> bool:
    """Nearest neighbours without the row itself mirror only twins that are fewer than they."""
    origins = labelling.twins.origins
    small = np.flatnonzero(np.bincount(origins)[origins] <= 4)
    first, second = (small[x] for x in np.nonzero(origins[small, None] == origins[small]))
    ways = []
    for flags in draws:
        values = labelling(flags)[column]
        ways += [*np.sign(movement(values[first], values[second]))[flags[first] & ~flags[second]]]
    return bool(ways) and bool(abs(np.mean(ways)) > 0.8)


def _reaches_all_alike(moves: Floats, place: int) -> bool:
    """Repeated folds let a label reach every twin too, but each by another amount."""
    gaps = np.delete(moves - moves[place], place)
    return bool(np.ptp(gaps) < 1e-6 * abs(gaps).min())


def twins_read_each_other(labelling: Relabelling, column: str, flags: Flags) -> bool:
    """Whether every twin's label reaches each of its twins, and not itself: no two share a fold."""
    members = np.array(labelling.families)
    for place in range(members.shape[1] - 1):
        raised = labelling(with_rows(flags, members[:, place], True))[column]
        moves = movement(labelling(flags)[column], raised)
        # One family's labels may reach another's rows, so doubts are settled by a single flip.
        doubts = [family for family in members if not _reaches_all_alike(moves[family], place)]
        for family in [members[0], *doubts]:
            own = flip(labelling, column, int(family[place]), flags).moves[family]
            if not _reaches_all_alike(own, place) or abs(own[place]) > 0.1 * abs(own).max():
                return False
    return True
