"""Work that shares its code with another student's, or with the course's own definitions.

Two answers are evidence by how unlikely they are to agree by chance. That is judged from their
length in a small class, and more and more from how many others wrote the same in a large one.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from featurekit.courses import Course
from featurekit.engine.results import Note
from featurekit.reports.gradebook import first_few
from featurekit.reports.pages import SimilarPair
from featurekit.submissions.answers import Answer, answer_of, pieces_in
from featurekit.submissions.submission import Layout

Answers = Mapping[str, Mapping[str, Answer]]
"""By student, then by exercise."""

SHORT = 16
"""An answer of fewer tokens is no evidence: a line of pandas has up to about this many."""
ALIKE = 0.85
"""The share of fingerprints that two answers must have in common."""
TOKENS_PER_BIT, MOST_BITS = 8, 4
PRIOR_STUDENTS = 20
"""The class must be this large for its habits to weigh as much as an answer's length."""
BITS_AGAINST = 3
"""For an exercise that the two solve differently."""
BITS_NEEDED = 7
"""In a class of two. Each doubling of the class adds one, as it doubles the chances to agree."""
BITS_TO_PICK_A_FILE = 3
"""Copied files may lie among a student's own. They count apart too, each at this price."""
KIT_PIECE, KIT_TOKENS, KIT_SHARE = 20, 50, 0.9


def _alike(answers: Sequence[Answer]) -> NDArray[np.bool_]:
    columns: dict[int, int] = {}
    at = [columns.setdefault(x, len(columns)) for answer in answers for x in answer.prints]
    sizes = np.array([len(answer.prints) for answer in answers])
    starts = np.concatenate([[0], np.cumsum(sizes)])
    shape = (len(answers), len(columns) + 1)
    prints = sparse.csr_array((np.ones(len(at), np.float32), at, starts), shape)
    alike: NDArray[np.bool_] = 2 * (prints @ prints.T).toarray() >= ALIKE * (sizes[:, None] + sizes)
    return alike


def _evidence(answers: Sequence[Answer]) -> NDArray[np.float32]:
    """In bits, for each pair of the answers to one exercise."""
    alike, sizes = _alike(answers), np.array([answer.size for answer in answers])
    by_length = 2.0 ** -np.minimum(sizes / TOKENS_PER_BIT, MOST_BITS)
    others = np.maximum(alike.sum(axis=1) - 2, 0)
    chance = (others + PRIOR_STUDENTS * by_length) / (len(answers) - 2 + PRIOR_STUDENTS)
    bits = np.where(sizes < SHORT, 0, -np.log2(chance)).astype(np.float32)
    return np.where(alike, np.minimum(bits[:, None], bits), np.float32(-BITS_AGAINST))


def _shared(one: Answer | None, other: Answer | None) -> bool:
    if one is None or other is None or min(one.size, other.size) < SHORT:
        return False
    in_both = set(one.prints).intersection(other.prints)
    return 2 * len(in_both) >= ALIKE * (len(one.prints) + len(other.prints))


def find_similar(answers: Answers, layout: Layout) -> list[SimilarPair]:
    """The strongest first."""
    students = [student for student, own in answers.items() if own]
    if len(students) < 2:
        return []
    overall = np.zeros((len(students), len(students)), np.float32)
    best = overall.copy()
    for names in layout.values():
        in_file = np.zeros_like(overall)
        for name in names:
            who = [at for at, student in enumerate(students) if name in answers[student]]
            if len(who) > 1:
                in_file[np.ix_(who, who)] += _evidence([answers[students[at]][name] for at in who])
        overall += in_file
        best += np.maximum(0, in_file - BITS_TO_PICK_A_FILE)
    best = np.maximum(best, overall)
    found = np.argwhere(np.triu(best >= BITS_NEEDED + math.log2(len(students) - 1), 1))
    pairs = []
    for first, second in sorted(found.tolist(), key=lambda pair: -best[*pair]):
        one, other = answers[students[first]], answers[students[second]]
        names = tuple(
            x for own in layout.values() for x in own if _shared(one.get(x), other.get(x))
        )
        pairs.append(SimilarPair(students[first], students[second], names))
    return pairs


@cache
def _kit_pieces(course: Course) -> dict[str, Answer]:
    sources = {x: y for x, y in course.shipped_files.items() if x.endswith(".py")}
    pieces = {
        f"{file}: {name}": answer_of([piece])
        for file, code in sources.items()
        for name, piece in pieces_in([code.decode("utf-8-sig")]).items()
    }
    return {name: piece for name, piece in pieces.items() if piece.size >= KIT_PIECE}


def copied_from_kit(course: Course, answers: Mapping[str, Answer]) -> list[str]:
    """The course's own functions that stand in these answers, if they are too much for chance."""
    apart = [frozenset(answer.prints) for answer in answers.values()]
    everything = frozenset[int]().union(*apart)

    def holds(prints: frozenset[int], piece: Answer) -> bool:
        return len(prints.intersection(piece.prints)) >= KIT_SHARE * len(piece.prints)

    copied = {
        name: piece.size
        for name, piece in _kit_pieces(course).items()
        if holds(everything, piece) and any(holds(x, piece) for x in apart)
    }
    return list(copied) if sum(copied.values()) >= KIT_TOKENS else []


def copying_notes(
    course: Course, answers: Answers, pairs: Sequence[SimilarPair]
) -> dict[str, list[Note]]:
    partners, notes = defaultdict(list), defaultdict(list)
    for pair in pairs:
        partners[pair.first].append(pair.second)
        partners[pair.second].append(pair.first)
    for student, own in answers.items():
        if names := partners.get(student):
            notes[student].append(Note("similar-work", {"names": first_few(names)}, True))
        if names := copied_from_kit(course, own):
            notes[student].append(Note("copied-from-kit", {"names": first_few(names)}, True))
    return notes
