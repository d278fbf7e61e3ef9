"""Does a row's value move with a later row's label?"""

import contextlib
from collections.abc import Iterator

import numpy as np

from featurekit.auditor.features import (
    Flags,
    Floats,
    Positions,
    Refused,
    moved_rows,
    movement,
    without_gaps,
)
from featurekit.auditor.moments import CUTS, cuts, gaps, latest_first
from featurekit.auditor.relabelling import Relabelling
from featurekit.auditor.report import AuditFinding, unchecked
from featurekit.auditor.screening import Screen


def _exchanged(picks: Positions, flags: Flags, later: Flags, rng: np.random.Generator) -> Positions:
    """The later rows' labels in other places, so that a mean of all labels stays as it is."""
    low, high = (rng.permutation(np.flatnonzero(later & (flags == x))) for x in (False, True))
    low, high = low[: len(high)], high[: len(low)]
    picks = picks.copy()
    picks[low], picks[high] = picks[high], picks[low]
    return picks


def _is_rescaling(before: Floats, after: Floats, others: Floats, noise: float) -> bool:
    """Whether a scaler, a rank, a PCA or a prior that all rows share accounts for the moves."""
    moves = movement(before, after)
    if (moves != 0).mean() < 0.3:
        return False
    before, after = without_gaps(np.array([before, after]))
    order = np.lexsort([after, before])
    tied = movement(before[order][:-1], before[order][1:]) == 0
    steps = movement(after[order][:-1], after[order][1:])
    if (steps >= 0).all() and not steps[tied].any():
        return True
    basis = np.column_stack([np.ones(len(before)), *others])
    left = after - basis @ np.linalg.lstsq(basis, after, rcond=None)[0]
    return bool(abs(left).max() < 1e-4 * abs(moves).max() or abs(moves).max() < 0.25 * noise)


def _accusation(
    labelling: Relabelling, name: str, rows: Positions, change: str, *picks: Positions
) -> AuditFinding:
    assert labelling.subject.clock
    shown = latest_first(rows, labelling.subject.clock(labelling.twins.rows))
    return AuditFinding("future-labels", name, change, {}, labelling.evidence(name, shown, *picks))


def _moved_by_exchange(
    screen: Screen, columns: list[str], flags: Flags, earlier: Flags, later: Flags
) -> Iterator[AuditFinding]:
    labelling = screen.labelling
    picks = labelling.picks(flags)
    other = _exchanged(picks, flags, later, labelling.rng)
    before, after = (labelling.build(x).take(earlier) for x in (picks, other))
    basis = np.array([without_gaps(before[name]) for name in columns[:30]])
    for name, rows in moved_rows(before, after).items():
        if name not in columns:
            continue
        response = screen[name]
        is_value = response.follows_share or response.made_of_labels
        noise = float(np.median(response.noise))
        if is_value and not _is_rescaling(before[name], after[name], basis, noise):
            rows = np.flatnonzero(earlier)[rows]
            yield _accusation(labelling, name, rows, "later-labels", picks, other)
        else:
            yield AuditFinding("slight-from-later", name)


def _moved_by_the_later_total(screen: Screen, times: Floats) -> Iterator[AuditFinding]:
    """An exchange keeps every total. One that all rows share would count earlier labels too."""
    labelling, flags = screen.labelling, screen.draw(1, 0)
    start, end = np.nanquantile(times, [0.3, 0.7])
    between, even = (start <= times) & (times <= end), screen.draw(0, 0)
    picks = [labelling.picks(np.where(x, even, flags)) for x in (False, times < start, times > end)]
    base, past, future = (labelling.build(each).take(between) for each in picks)
    shared = moved_rows(base, past)
    for name, rows in moved_rows(base, future).items():
        if name not in shared and screen[name].follows_share:
            rows = np.flatnonzero(between)[rows]
            yield _accusation(labelling, name, rows, "more-later-labels", picks[0], picks[2])


def future_labels(screen: Screen, columns: list[str]) -> list[AuditFinding]:
    labelling = screen.labelling
    assert labelling.subject.clock
    times = labelling.subject.clock(labelling.twins.rows)
    few = [np.flatnonzero(screen[x].live) for x in columns if screen[x].live.mean() < 0.5]
    special = [*few, *gaps(labelling.twins.rows)[:2]]
    found: list[AuditFinding] = []
    served, refusals = 0, []
    for number, cut in enumerate(cuts(times, special, labelling.rng)):
        for group in (0, 1) if number < len(CUTS) else (0,):
            try:
                found += _moved_by_exchange(screen, columns, screen.draw(group, number % 8), *cut)
                served += 1
            except Refused as refusal:
                refusals.append(refusal)
    with contextlib.suppress(Refused):
        found += [x for x in _moved_by_the_later_total(screen, times) if x.column in columns]
    worst: dict[str, AuditFinding] = {}
    for each in sorted(found, key=lambda x: x.id != "future-labels"):
        worst.setdefault(each.column, each)
    return list(worst.values()) if served else [unchecked("future-labels", *refusals[:1])]
