"""Put one subject through all the laws."""

from collections.abc import Callable

import numpy as np

from featurekit.auditor.features import Refused, moved_rows
from featurekit.auditor.future_rows import future_rows
from featurekit.auditor.labels import label_laws
from featurekit.auditor.other_rows import Reordered, after_the_fact, held_out_laws
from featurekit.auditor.report import LEAKS, AuditFinding, unchecked
from featurekit.auditor.subject import Built, Subject

Law = Callable[[np.random.Generator], list[AuditFinding]]


def _laws(subject: Subject, base: Built) -> dict[str, Law]:
    laws: dict[str, Law] = {}
    if len(subject.test):
        laws["held-out"] = lambda rng: held_out_laws(subject, rng)
    elif subject.clock:
        laws["future-rows"] = lambda rng: future_rows(subject, rng)
    if subject.forbidden:
        laws["after-the-fact"] = lambda rng: after_the_fact(subject, base, rng)
    return laws | {"labels": lambda rng: label_laws(subject, rng)}


def _without_unsteady(
    subject: Subject, base: Built, found: list[AuditFinding]
) -> list[AuditFinding]:
    """What moves by itself proves nothing by moving, unless it keeps to the label's direction."""
    try:
        again = subject.build(subject.train, subject.test)
    except Refused as refusal:
        return [unchecked("first-call", refusal)]
    unsteady = {x: None for pair in zip(base, again) for x in moved_rows(*pair, must_exist=True)}
    kept = [x for x in found if x.id in ("own-label", "mirror") or x.column not in unsteady]
    return kept + [unchecked("unsteady", ", ".join(list(unsteady)[:8]))] * bool(unsteady)


def examine(
    subject: Subject, base: Built, seed: int, announce: Callable[[str], None] = lambda law: None
) -> list[AuditFinding]:
    """The leaks in the order of the rule, then the notes. `base` is for the tables as they are."""
    found = []
    for number, (name, law) in enumerate(_laws(subject, base).items()):
        announce(name)
        try:
            with np.errstate(all="ignore"):
                found += law(np.random.default_rng([seed, number]))
        except Refused as refusal:
            found.append(unchecked(name, refusal))
        except Reordered:
            return [unchecked("reordered")]
    found = found and _without_unsteady(subject, base, found)
    leaking = {each.column for each in found if each.id in ("own-label", "mirror", "future-labels")}
    notes = {(x.id, x.column, x.change): x for x in found if x.id not in LEAKS}
    found = [x for x in found if x.id in LEAKS]
    found += [x for x in notes.values() if x.column not in leaking]
    return sorted(found, key=lambda x: LEAKS.index(x.id) if x.id in LEAKS else len(LEAKS))
