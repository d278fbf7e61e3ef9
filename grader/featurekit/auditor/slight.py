"""Tell a label that is a value from one that only chooses rows, or reaches a shared statistic.

Each test asks for positive evidence of a value. Without it, the dependence counts as slight.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from featurekit.auditor.features import Flags, Floats, Refused, movement, without_gaps
from featurekit.auditor.own_label import Flip, Inquiry, flip
from featurekit.auditor.relabelling import FEWEST_HIGH, PAIRS, TEST_ROWS, with_rows
from featurekit.auditor.screening import DECISIVE
from featurekit.auditor.subject import Subject

AUC_BAR = 0.70


@dataclass(frozen=True)
class Pull:
    """How the other rows move when a row's twins join the table, all low or all high."""

    founder: int
    low: Floats
    high: Floats

    @property
    def span(self) -> float:
        return float(self.high[self.founder] - self.low[self.founder])

    @property
    def both_ways(self) -> bool:
        return bool(self.span and 0.25 < self.high[self.founder] / self.span < 0.75)


def _ignored_classes(pulls: list[Pull], folded: bool) -> set[str]:
    """Both, where the twins' labels made no difference."""
    by_class = {x: np.concatenate([[], *(getattr(y, x) for y in pulls)]) for x in ("low", "high")}
    span = by_class["high"] - by_class["low"]
    if not span.any():
        return set(by_class)
    ignored: set[str] = set()
    if len(pulls) > 2 and all(pull.both_ways for pull in pulls):
        return ignored
    for name, pull in by_class.items():
        share = pull @ span / (span @ span)
        error = np.linalg.norm((pull - share * span) * span) / (span @ span)
        towards = 1 if name == "high" else -1
        if folded and any(getattr(x, name)[x.founder] for x in pulls):
            # Folds fall anew when rows leave, so here only an exact 0 shows that nothing pulls.
            continue
        if towards * (pull @ span) > 0.6 * np.linalg.norm(pull) * np.linalg.norm(span):
            # However weakly, these twins pull the same rows the other way.
            continue
        # A scaler fitted on all rows moves the others a little for twins of either class.
        own = [towards * getattr(x, name)[x.founder] / x.span for x in pulls if x.span]
        if abs(share) + 2 * error < 0.2 or (len(own) > 2 and -0.5 < min(own) <= max(own) < 0.1):
            ignored.add(name)
    return ignored


class Nature:
    """What kind of thing one column makes of the labels."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._labelling = inquiry, inquiry.screen.labelling
        self._response = inquiry.screen[inquiry.column]

    def _pulls_at(self, flags: Flags) -> list[Pull]:
        labelling, column, pulls = self._labelling, self._inquiry.column, []
        for family in labelling.families:
            # The last twin stays, since a code from earlier rows reaches no other.
            kept = with_rows(np.ones(labelling.rows, bool), family[:-1], False)
            try:
                alone = labelling.build(labelling.picks(flags), kept)[column]
                low, high = (labelling(with_rows(flags, family[:-1], x))[column] for x in (0, 1))
            except Refused:
                continue
            founder = int(kept[: family[-1]].sum())
            pulls.append(Pull(founder, movement(alone, low[kept]), movement(alone, high[kept])))
        return pulls

    @cached_property
    def _pulls(self) -> list[Pull]:
        return self._pulls_at(self._inquiry.screen.draw(0, 0))

    @cached_property
    def one_class_is_ignored(self) -> bool:
        """Twins of one class move the other rows no more than no twins at all."""
        screen, folded = self._inquiry.screen, self._inquiry.is_folded
        ignored = _ignored_classes(self._pulls, folded)
        # A flag that is on ignores high labels, and one that is off ignores low ones.
        for flags in [screen.draw(1, 0), *screen.extremes[:1]]:
            if ignored and self._response.made_of_labels:
                ignored &= _ignored_classes(self._pulls_at(flags), folded)
        return len(ignored) == 1

    def _spans(self, side: float) -> list[float]:
        return [side * pull.span for pull in self._pulls if pull.span]

    def _pushes_like_twins(self, side: float) -> bool:
        """A scaler or a rank pushes a row against the way that its group's labels push it."""
        return min(self._spans(side), default=0) > 0

    def _is_monotone(self, wins: list[Flip]) -> bool:
        """No row goes against the way that it takes when high labels grow in number."""
        ways = np.sign(self._response.rise)
        return all(
            (ways * x.moves).min() > -0.1 * abs(x.own) and ways[x.row] * x.own > 0 for x in wins
        )

    def _cuts_both_ways(self, wins: list[Flip]) -> bool:
        """Leaving a dear row out of a median lowers it, and leaving a cheap one out raises it."""
        side = np.sign(wins[0].own)
        for row in np.argsort(side * self._response.own_correlation)[:3]:
            moving = (x for x in islice(self._inquiry.flips_of(int(row)), 6) if x.own)
            if len(flips := [*islice(moving, 4)]) > 2 and all(
                side * each.own < -0.3 * abs(each.moves).max() for each in flips
            ):
                return True
        return False

    def _is_count(self, wins: list[Flip]) -> bool:
        """Any row of the group would have done the same, whatever else it holds."""
        labelling, compared = self._labelling, 0
        origins = labelling.twins.origins
        for win in wins:
            mates = (win.moves != 0) & (win.flags == win.flags[win.row])
            mates &= labelling.same_pair(win.row) & (origins != origins[win.row])
            for mate in labelling.rng.permutation(np.flatnonzero(mates))[:2]:
                other = flip(labelling, win.column, int(mate), win.flags)
                if abs(other.moves - win.moves)[[win.row, mate]].max() > 1e-3 * abs(win.own):
                    return False
                compared += 1
        return compared > 1 and not self._cuts_both_ways(wins)

    def parts_from_its_twin(self, own: Flip) -> bool:
        """What is learned from chosen rows gives twins one value; folds part even like twins.

        A rare row gets a single twin here, since a whole family would no longer be rare.
        """
        labelling, live, row = self._labelling, self._response.live, own.row
        if self._inquiry.is_folded or all(live[x].any() for x in labelling.families):
            return False
        pair = [row, int(np.flatnonzero(~live)[0])]
        paired = labelling.with_twin(*pair)

        def parted(flags: Flags, high: bool) -> bool:
            values = paired(with_rows(flags, pair, high))[own.column]
            return bool(movement(values[pair[:1]], values[pair[1:]]).any())

        try:
            draws = [self._inquiry.screen.draw(group, x) for x in range(8) for group in (0, 1)]
            flips = (flip(paired, own.column, row, flags) for flags in [own.flags, *draws[:4]])
            reads_own = any(abs(each.own) > 2 * abs(each.moves[pair[1]]) for each in flips)
            return reads_own and not any(parted(x, n % 4 > 1) for n, x in enumerate(draws))
        except Refused:
            return False

    def _is_a_rescaled_code(self, wins: list[Flip], side: float) -> bool:
        """A code after a scaler, a rank or a PCA, or a model's score: none rises in step."""
        response, folded = self._response, self._inquiry.is_folded
        decisive = side * response.agreement > DECISIVE
        shares = [abs(x.own) / abs(x.moves).max() for x in wins]
        # A principal component may turn round, but without folds the own row still moves most.
        at_the_peak = not folded and max(shares) > 0.99
        if not (decisive or at_the_peak or np.median(shares) > 0.3):
            return False
        if response.made_of_labels:
            with_share = response.follows_share and side * response.rise[wins[0].row] > 0
            with_share = with_share and sum(np.sign(self._spans(side))) >= 0
            oriented = with_share or at_the_peak or self._pushes_like_twins(side)
            return oriented and (decisive or folded or not self._cuts_both_ways(wins))
        pulled = [pull for pull in self._pulls if pull.span]
        both_ways = len(pulled) > 1 and all(pull.both_ways for pull in pulled)
        return not folded and both_ways and self._pushes_like_twins(side)

    def label_is_a_value(self, wins: list[Flip]) -> bool:
        side = np.sign(wins[0].own)
        if self._response.own_label_only:
            return True
        if self._inquiry.is_folded and len(spans := self._spans(side)) > 1 and max(spans) < 0:
            return False
        rises = self._response.follows_share and self._is_monotone(wins)
        if self.one_class_is_ignored:
            return rises and self._is_count(wins)
        return rises or self._is_a_rescaled_code(wins, side)


def _auc(values: Floats, is_high: np.ndarray) -> float:
    ranks, high = pd.Series(values).rank().to_numpy(), is_high.sum()
    return float((ranks[is_high].mean() - (high + 1) / 2) / (len(values) - high))


def _splits(labels: pd.Series) -> list[np.ndarray]:
    """Each class that is not tiny against the rest; for a continuous target, the upper half."""
    counts = labels.value_counts()
    if len(counts) > PAIRS and labels.dtype.kind in "iuf":
        return [(labels > labels.median()).to_numpy() | (labels == labels.max()).to_numpy()]
    usable = counts[counts >= min(FEWEST_HIGH, counts.iloc[1])].head(PAIRS)
    return [(labels == value).to_numpy(bool) for value in usable.index]


def _shuffled_auc(
    subject: Subject, table: pd.DataFrame, columns: list[str], rng: np.random.Generator
) -> dict[str, float]:
    splits = _splits(table[subject.target])
    rarer = np.array([min(x.sum(), (~x).sum()) for x in splits])
    readings: dict[str, list[list[float]]] = {name: [] for name in columns}
    folded, refusal = {}, None
    for _ in range(16):
        order, shuffled = rng.permutation(len(table)), table.copy(deep=False)
        shuffled[subject.target] = table[subject.target].array.take(order)
        try:
            features = subject.build(shuffled, subject.test.head(TEST_ROWS)).train
        except Refused as error:
            refusal = error
            continue
        for name, each in readings.items():
            each.append([_auc(without_gaps(features[name]), x[order]) for x in splits])
        folded = {x: 0.5 + abs(np.mean(y, axis=0) - 0.5) for x, y in readings.items()}
        margin = 3 / np.sqrt(6 * rarer * len(readings[columns[0]]))
        if all(
            (x - margin > AUC_BAR).any() or (x + margin < AUC_BAR).all() for x in folded.values()
        ):
            break
    if not folded and refusal:
        raise refusal
    return {name: float(auc.max()) for name, auc in folded.items()}


def auc_on_shuffled_labels(
    subject: Subject, tables: Iterable[pd.DataFrame], columns: list[str], rng: np.random.Generator
) -> dict[str, float]:
    """Groups are smaller in a sample, so a column past the bar is measured on more rows."""
    measured: dict[str, float] = {}
    for table in tables:
        measured |= _shuffled_auc(subject, table, columns, rng)
        if not (columns := [name for name in columns if measured[name] >= AUC_BAR]):
            break
    return measured
