"""How each column responds to random labels. This picks suspects; it accuses nobody."""

from functools import cached_property

import numpy as np

from featurekit.auditor.features import (
    Features,
    Flags,
    Floats,
    Positions,
    Refused,
    moved_rows,
    movement,
    without_gaps,
)
from featurekit.auditor.relabelling import FEWEST_HIGH, Relabelling

EVEN_DRAWS, SPARSE_DRAWS = 12, 8
REFUSALS_BORNE = 12
DECISIVE, SUGGESTIVE = 7.0, 3.0
"""Bounds on Student's t across the draws."""


class Screen:
    """Labels at two shares of high ones: a flag such as "any positive" is always on at a half."""

    def __init__(self, labelling: Relabelling) -> None:
        self.labelling = labelling
        self._shares = [self._first_served(0.5, 0.3, labelling.natural_share)]
        self.draws: list[list[Flags]] = [[self._shares[0][1]], []]
        # Each row has both of its labels among the first three draws.
        dense = labelling.draw(1 - 2 / SPARSE_DRAWS) | ~self.draws[0][0]
        few = labelling.rng.permutation(np.flatnonzero(~self.draws[0][0]))[:FEWEST_HIGH]
        extremes = [dense, np.isin(np.arange(labelling.rows), few)]
        self.extremes = [flags for flags in extremes if labelling.attempt(flags)]
        self._refusals = 0
        self._responses: dict[str, Response] = {}
        if len(self.extremes) < 2:
            self.extremes += [x for x in [~self.draws[0][0]] if labelling.attempt(x)]
            self.draw(0, 1)

    def _first_served(self, *shares: float) -> tuple[float, Flags]:
        *preferred, last = shares
        for share in preferred:
            if self.labelling.attempt(flags := self.labelling.draw(share)):
                return share, flags
        self.labelling(flags := self.labelling.draw(last))
        return last, flags

    def draw(self, group: int, number: int) -> Flags:
        """The same labels whenever they are asked for, so that their result is reused."""
        if group == len(self._shares):
            natural = self.labelling.natural_share
            self._shares.append(self._first_served(1 / SPARSE_DRAWS, 0.25, 0.375, natural, 0.5))
            self.draws[group].append(self._shares[group][1])
        draws, share = self.draws[group], self._shares[group][0]
        covering = bool(group)
        while len(draws) <= number:
            flags = self.labelling.draw(share)
            if covering and len(draws) < SPARSE_DRAWS:
                # Every row is high at least once.
                order = np.argsort(np.sum(draws, axis=0) + self.labelling.rng.random(len(flags)))
                flags = np.isin(np.arange(len(flags)), order[: flags.sum()])
            try:
                self.labelling(flags)
                draws.append(flags)
            except Refused:
                self._refusals, covering = self._refusals + 1, False
                if self._refusals > REFUSALS_BORNE + 2 * sum(map(len, self.draws)):
                    raise
        return draws[number]

    def widen(self, times: int = 1) -> None:
        self.draw(0, times * EVEN_DRAWS - 1)
        self.draw(1, times * SPARSE_DRAWS - 1)
        self._responses.clear()

    @property
    def everything(self) -> list[Flags]:
        return [*self.draws[0], *self.draws[1], *self.extremes]

    def dependent_columns(self) -> tuple[list[str], list[str]]:
        """Those whose values move with the labels, and those that only come and go with them."""
        results = [self.labelling(flags) for flags in self.everything]
        moving, chosen = [], []
        for name in {name: None for result in results for name in result.columns}:
            present = [x for x in results if name in x.columns or x.sparse]
            if any(movement(present[0][name], other[name]).any() for other in present[1:]):
                moving.append(name)
            elif len(present) < len(results):
                chosen.append(name)
        return moving, chosen

    def __getitem__(self, name: str) -> "Response":
        if name not in self._responses:
            labels = [np.array(draws) for draws in self.draws]
            results = [self.labelling(flags) for draws in self.draws for flags in draws]
            self._responses[name] = Response(name, labels, results)
        return self._responses[name]


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)


class Response:
    """One column's values under the two groups of draws."""

    def __init__(self, name: str, labels: list[Flags], results: list[Features]) -> None:
        values = without_gaps(np.array([result[name] for result in results]))
        self.live: Flags = np.any([movement(values[0], x) for x in values[1:]], axis=0)
        values = np.where(self.live, values, values[0])
        self.values = np.split(values, [len(labels[0])])
        self._centred = [(x - x.mean(axis=0)) * self.live for x in self.values]
        self._labels = [x - x.mean(axis=0) for x in labels]

    @cached_property
    def noise(self) -> Floats:
        """Each row's standard deviation across the draws of one share."""
        noise: Floats = np.sqrt((np.concatenate(self._centred) ** 2).mean(axis=0))
        return noise

    def _correlation(self, x: Floats, y: Floats) -> Floats:
        return _ratio((x * y).sum(axis=0), np.sqrt((x**2).sum(axis=0) * (y**2).sum(axis=0)))

    @cached_property
    def own_correlation(self) -> Floats:
        """Of each row's value with its own label."""
        return self._correlation(np.concatenate(self._centred), np.concatenate(self._labels))

    def clearer_group(self, row: int) -> int:
        """A spread or an entropy rises with a label only where high labels are few."""
        even, sparse = (self._correlation(*each) for each in zip(self._centred, self._labels))
        return int(abs(sparse[row]) + abs(sparse.mean()) > abs(even[row]) + 5 * abs(even.mean()))

    @cached_property
    def agreement(self) -> float:
        """Student's t for values and own labels going together, over all rows."""
        sums = []
        for x, y in zip(self._centred, self._labels):
            x = _ratio(x, np.broadcast_to(np.sqrt((x**2).mean(axis=0)), x.shape))[:, self.live]
            # What all rows share tells nothing about any one of them.
            shared = x.mean(axis=1, keepdims=True) if x.size else 0
            sums += ((x - shared) * y[:, self.live] / (y.std() or 1)).sum(axis=1).tolist()
        return float(np.mean(sums) / (np.std(sums, ddof=1) + 1e-9) * np.sqrt(len(sums)))

    @property
    def is_borderline(self) -> bool:
        """With a fixed number of high labels, honest codes go slightly against the row's own."""
        against = self.follows_share and self.agreement * self.rise.mean() < 0
        growth = np.sqrt(len(self.values[0]) / EVEN_DRAWS)
        return bool(SUGGESTIVE * growth < abs(self.agreement) <= DECISIVE and not against)

    @cached_property
    def rise(self) -> Floats:
        """How far each row's value goes up when high labels are many instead of few."""
        rise: Floats = self.values[0].mean(axis=0) - self.values[1].mean(axis=0)
        return rise

    @cached_property
    def follows_share(self) -> bool:
        """A mean or a count of labels does; a median of the rows that they choose does not."""
        if not self.live.any():
            return False
        error = np.sqrt(sum(1 / len(x) for x in self.values))
        means = [x[:, self.live].mean(axis=1) for x in self._centred]
        overall = abs(self.rise[self.live].mean()) > 8 * error * np.concatenate(means).std()
        return bool(overall or np.mean((abs(self.rise) > 4 * error * self.noise)[self.live]) > 0.5)

    @cached_property
    def made_of_labels(self) -> bool:
        """Rows differ by the luck of the draw alone, with nothing of their own that lasts."""
        if not self.live.any():
            return False
        values = self.values[0] if self.follows_share else np.concatenate(self.values)
        lasting = np.ptp(np.quantile(values[:, self.live].mean(axis=0), [0.16, 0.84])) / 2
        luck = np.sqrt((self._centred[0] ** 2)[:, self.live].mean())
        rise = self.follows_share * np.median(abs(self.rise[self.live]))
        return bool(lasting < max(0.7 * luck, 0.5 * rise))

    @cached_property
    def own_label_only(self) -> bool:
        """No row's value moves with any label but its own."""
        values, labels = np.concatenate(self.values), np.concatenate(self._labels) > 0
        unanimous = ~labels.any(axis=0)
        for side in (labels, ~labels):
            first = values[side.argmax(axis=0), np.arange(values.shape[1])]
            if any(movement(first, x)[on & ~unanimous].any() for x, on in zip(values, side)):
                return False
        return True

    def move_as_one(self, rows: Positions) -> bool:
        """Twins do so unless folds, their order or their own labels part them."""
        centred = np.concatenate(self._centred)[:, rows]
        return bool((np.ptp(centred, axis=1) <= 1e-3 * self.noise[rows].max()).all())

    @cached_property
    def company(self) -> Positions:
        """How many rows respond just as each does. Folds make crowds; a row in none is alone."""
        weights = np.random.default_rng(0).random(sum(map(len, self.values)))
        prints = weights @ np.concatenate(self._centred) / (self.noise.max() or 1)
        _, crowd, sizes = np.unique(prints.round(7), return_inverse=True, return_counts=True)
        return sizes[crowd]


def anything_moves(screen: Screen) -> bool:
    first, *others = (screen.labelling(flags) for flags in screen.everything)
    return any(moved_rows(first, other, must_exist=True) for other in others)
