"""Does a row's value move with a later row's label?"""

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


def future_labels(screen: Screen, columns: list[str]) -> list[AuditFinding]:
    labelling = screen.labelling
    assert labelling.subject.clock
    times = labelling.subject.clock(labelling.twins.rows)
    found: dict[str, AuditFinding] = {}
    served, refusal = 0, None
    few = [np.flatnonzero(screen[x].live) for x in columns if screen[x].live.mean() < 0.5]
    moments = cuts(times, [*few, *gaps(labelling.twins.rows)[:2]], labelling.rng)
    for number, (earlier, later) in enumerate(moments if columns else ()):
        for flags in (screen.draw(0, number % 8), screen.draw(1, number % 8))[
            : 1 + (number < len(CUTS))
        ]:
            picks = labelling.picks(flags)
            other = _exchanged(picks, flags, later, labelling.rng)
            try:
                before, after = (labelling.build(x).take(earlier) for x in (picks, other))
            except Refused as error:
                refusal = error
                continue
            served += 1
            basis = np.array([without_gaps(before[name]) for name in columns[:30]])
            for name, rows in moved_rows(before, after).items():
                if name in found and found[name].id == "future-labels" or name not in columns:
                    continue
                response = screen[name]
                noise = float(np.median(response.noise))
                is_value = response.follows_share or response.made_of_labels
                if is_value and not _is_rescaling(before[name], after[name], basis, noise):
                    shown = latest_first(np.flatnonzero(earlier)[rows], times)
                    evidence = labelling.evidence(name, shown, picks, other)
                    found[name] = AuditFinding("future-labels", name, "later-labels", {}, evidence)
                else:
                    found[name] = AuditFinding("slight-from-later", name)
    return [
        *found.values(),
        *([unchecked("future-labels", refusal)] if refusal and not served else []),
    ]
