"""The laws about labels, from the screening to the verdict on each column."""

import contextlib
from itertools import chain, islice

import numpy as np

from featurekit.auditor import mirror
from featurekit.auditor.features import Flags, Refused
from featurekit.auditor.future_labels import future_labels
from featurekit.auditor.own_label import (
    Flip,
    Inquiry,
    suspects,
    tipping_point,
    wins_at_tipping_point,
)
from featurekit.auditor.relabelling import Relabelling, flipped, with_rows
from featurekit.auditor.report import AuditFinding, unchecked
from featurekit.auditor.screening import Screen, anything_moves
from featurekit.auditor.slight import AUC_BAR, Nature, auc_on_shuffled_labels
from featurekit.auditor.subject import Subject
from featurekit.auditor.twins import (
    in_fours,
    loosened,
    twin_tables,
    unlike_rows,
    with_lone_rows,
    without_twins,
)

FAMILIES = 3
TIPPED_COLUMNS = 4
ROWS_JUDGED = 3


def label_laws(subject: Subject, rng: np.random.Generator) -> list[AuditFinding]:
    source = subject.train if subject.labelled is None else subject.labelled
    refusals = []
    for rows, tries in [(with_lone_rows(source, subject.target), 1), (source, None)]:
        founders = unlike_rows(rows.drop(columns=subject.target), FAMILIES, rng)
        for twins in islice(twin_tables(subject, rows, founders, rng), tries):
            try:
                return _LabelLaws(Relabelling(subject, rows, twins, rng)).findings()
            except Refused as refusal:
                refusals.append(refusal)
    try:
        laws = _LabelLaws(Relabelling(subject, source, without_twins(source), rng))
        found = laws.findings()
    except Refused as refusal:
        return [unchecked("labels", refusal)]
    return [*found, unchecked("mirror", refusals[0])] if laws.inquiries else found


class _LabelLaws:
    def __init__(self, labelling: Relabelling) -> None:
        self.labelling, self.subject = labelling, labelling.subject
        self.screen = Screen(labelling)
        self.leaks: dict[str, AuditFinding] = {}
        self.notes: list[AuditFinding] = []
        self.inquiries: dict[str, Inquiry] = {}
        self.rows_chosen: set[str] = set()

    def findings(self) -> list[AuditFinding]:
        if not anything_moves(self.screen):
            return []
        self.screen.widen()
        columns, selected = self.screen.dependent_columns()
        for times in (2, 3, 5):
            if any(self.screen[name].is_borderline for name in columns):
                self.screen.widen(times)
        self.inquiries = {name: Inquiry(self.screen, name) for name in columns}
        self._exchange_labels(self.labelling)
        for name, rows in suspects(self.screen, self._open()).items():
            self._flip_suspects(name, rows)
        for name in [name for name in self._open() if self._ignores_flips(name)][:TIPPED_COLUMNS]:
            self._tip(name)
        self._found_more_families()
        for name in self._open():
            if mirror.sorts_small_families(self.labelling, name, self.screen.draws[0]):
                with contextlib.suppress(Refused):
                    self._try_small_families(name)
        self._measure_slight_columns()
        self.notes += [AuditFinding("selected-by-labels", name) for name in selected]
        later = [name for name in columns if name not in self.rows_chosen]
        future = future_labels(self.screen, later) if self.subject.clock and later else []
        return [*self.leaks.values(), *future, *self.notes]

    def _open(self) -> list[str]:
        return [name for name in self.inquiries if name not in self.leaks]

    def _accuse(self, flip: Flip, change: str = "own-label", **params: str) -> None:
        picks = map(self.labelling.picks, (flip.flags, flipped(flip.flags, flip.row)))
        evidence = self.labelling.evidence(flip.column, [flip.row], *picks)
        self.leaks[flip.column] = AuditFinding("own-label", flip.column, change, params, evidence)

    def _exchange_labels(self, labelling: Relabelling, *only: Flags, loose: bool = False) -> None:
        for number, flags in enumerate(only or mirror.backgrounds(labelling)):
            try:
                told = mirror.told_by_exchange(labelling, self._open(), flags)
            except Refused:
                if number or only:
                    continue
                told = mirror.told_by_exchange(labelling, self._open(), self.screen.draw(0, 0))
            for name, exchange in told.items():
                if loose and not mirror.are_one_group(labelling, name, exchange):
                    continue
                picks = map(labelling.picks, (exchange.before, exchange.after))
                evidence = labelling.evidence(name, exchange.pair, *picks)
                leak = "own-label" if exchange.reads_own_label else "mirror"
                self.leaks[name] = AuditFinding(leak, name, "exchange", {}, evidence)

    def _flip_suspects(self, name: str, rows: list[int]) -> None:
        inquiry, judged = self.inquiries[name], 0
        nature = Nature(inquiry)
        for row in rows:
            if not (wins := inquiry.first_wins(row)):
                continue
            if nature.label_is_a_value(wins) and inquiry.direction_holds(wins):
                return self._accuse(max(wins, key=lambda each: abs(each.own)))
            if nature.one_class_is_ignored:
                self.rows_chosen.add(name)
            if (judged := judged + 1) == ROWS_JUDGED:
                break
        if (largest := inquiry.largest) and nature.parts_from_its_twin(largest):
            self._accuse(largest)
        return None

    def _ignores_flips(self, name: str) -> bool:
        moving = [each.moves.any() for each in self.inquiries[name].flips]
        return not moving or bool(np.mean(moving) < 0.7)

    def _tip(self, name: str) -> None:
        if name in self.leaks or not (point := tipping_point(self.screen, name)):
            return
        inquiry, (family, flags) = self.inquiries[name], point
        if wins := wins_at_tipping_point(inquiry, family, flags):
            if Nature(inquiry).label_is_a_value(wins):
                self._accuse(wins[0])
            return
        twins = self.labelling.families[family]
        self._exchange_labels(
            self.labelling, flags, with_rows(flags, twins[~flags[twins]][:1], True)
        )

    def _found_more_families(self) -> None:
        """Twins for rows that the first families do not stand for, such as those with gaps."""
        labelling, founders, unreached = self.labelling, [], False
        for name in self._open():
            response = self.screen[name]
            if len(live := np.flatnonzero(response.live)):
                unreached |= not all(response.live[x].any() for x in labelling.families)
                founders += [live[np.argsort(-response.noise[live])[len(live) // 10]]]
                founders += [abs(response.own_correlation).argmax(), labelling.rng.choice(live)]
        origins = list(dict.fromkeys(labelling.twins.origins[founders].tolist()))[: 2 * FAMILIES]
        if not origins or not labelling.families:
            return
        for twins in twin_tables(self.subject, labelling.source, origins, labelling.rng):
            with contextlib.suppress(Refused):
                for table in [twins, *([loosened(twins, labelling.rng)] if unreached else [])]:
                    more = Relabelling(self.subject, labelling.source, table, labelling.rng)
                    more(flags := next(mirror.backgrounds(more)))
                    self._exchange_labels(more, flags, loose=table is not twins)
                return

    def _try_small_families(self, name: str) -> None:
        source, rng, pairs = self.labelling.source, self.labelling.rng, 0
        while pairs < mirror.PAIRS_APART:
            fours = Relabelling(self.subject, source, in_fours(self.subject, source, rng), rng)
            members = np.array(fours.families)
            flags = with_rows(fours.draw(0.5), members, False)
            if not mirror.twins_read_each_other(fours, name, flags):
                return
            pairs += 6 * len(members)
        picks = [fours.picks(with_rows(flags, row, True)) for row in members[0, :2]]
        evidence = fours.evidence(name, members[0, :2], *picks)
        self.leaks[name] = AuditFinding("mirror", name, "exchange", {}, evidence)

    def _measure_slight_columns(self) -> None:
        flips = {name: self.inquiries[name].largest for name in self._open()}
        if not all(flips.values()):
            # A median may ignore every flip that was tried. With no folds, it still reads them.
            in_sample = self.labelling.in_sample_columns
            flips = {name: x for name, x in flips.items() if x or name in in_sample}
        if not flips:
            return
        tables = chain([self.labelling.source], self.subject.larger_tables())
        try:
            aucs = auc_on_shuffled_labels(self.subject, tables, list(flips), self.labelling.rng)
        except Refused as refusal:
            self.notes.append(unchecked("slight", refusal))
            return
        for name, flip in flips.items():
            auc = f"{aucs[name]:.2f}"
            if flip and aucs[name] >= AUC_BAR:
                self._accuse(flip, "past-the-bar", auc=auc)
            elif aucs[name] >= AUC_BAR:
                self.notes.append(unchecked("no-witness", name))
            else:
                self.notes.append(AuditFinding("slight", name, params={"auc": auc}))
