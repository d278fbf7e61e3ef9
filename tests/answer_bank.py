"""The made-up answers in tests/answers/, one at a time or mixed into whole submissions."""

import json
import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from featurekit.courses import default_course
from featurekit.engine.judging import mark_exercise
from featurekit.submissions.submission import Source, Submission
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent

course = default_course()
EN, UK = LANGUAGES = course.language("en"), course.language("uk")
ROOT = Path(__file__).parent.parent
_MARKER = re.compile(
    r"^# %% (?P<exercise>\w+): (?P<label>\S+)(?: \[(?P<rule>\w+)\])?(?: -> (?P<finding>\S+))?.*\n",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Answer:
    file: str
    exercise: str
    label: str
    code: str
    """Complete, with its imports."""
    rule: str | None = None
    """For a wrong answer: zero, fragile, leak, prior or wrong."""
    finding: str | None = None
    """The id that a wrong answer must get first."""

    def __str__(self):
        return f"{self.exercise}-{self.label}"

    @property
    def submission(self):
        return Submission({self.file: Source(f"{self.file}.py", (self.code,))})


def read_answers(folder):
    found = []
    for path in sorted(Path(folder).glob("ex*.py")):
        text = path.read_text(encoding="utf-8")
        markers = list(_MARKER.finditer(text))
        header = text[: markers[0].start()]
        for marker, end in zip(markers, [*(each.start() for each in markers[1:]), len(text)]):
            found.append(
                Answer(path.stem, code=header + text[marker.end() : end], **marker.groupdict())
            )
    return found


@cache
def answers(verdict):
    """`verdict` is "right" or "wrong"."""
    return read_answers(ROOT / "tests" / "answers" / verdict)


def mixed_answers(seed, wrong_share=0.2):
    """One answer for every exercise, by name."""
    rng = random.Random(seed)
    chosen = {}
    for name in dict.fromkeys(answer.exercise for answer in answers("right")):
        verdict = "wrong" if rng.random() < wrong_share else "right"
        chosen[name] = rng.choice([x for x in answers(verdict) if x.exercise == name])
    return chosen


def write_submission(folder, chosen):
    folder.mkdir(parents=True, exist_ok=True)
    for file in {answer.file for answer in chosen}:
        code = "\n\n".join(answer.code for answer in chosen if answer.file == file)
        (folder / f"{file}.py").write_text(code, encoding="utf-8")
    return folder


def notebook_of(cells):
    """A notebook's JSON, from the text of its code cells."""
    code = [
        {"cell_type": "code", "source": x, "metadata": {}, "outputs": [], "execution_count": None}
        for x in cells
    ]
    return json.dumps({"cells": code, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def mark(answer, guard, seed=0):
    """Marks one answer in this process."""
    student = LocalStudent(Loader(answer.submission, guard), guard)
    return mark_exercise(course.exercises[answer.exercise], student, seed)


def broken_rule(answer, result):
    """Which rule of the marks this result breaks, if any."""
    ids = [finding.id for finding in result.findings]
    kinds = {finding.kind for finding in result.findings}
    half = result.max_score // 2
    if answer.rule is None:
        return None if result.score == result.max_score and not ids else "right work failed"
    rules = {
        "a wrong answer loses a point": result.score < result.max_score,
        "earns 0": answer.rule != "zero" or result.score == 0,
        "keeps half": answer.rule != "fragile"
        or (result.score >= half and kinds == {"robustness"}),
        "a leak is found": answer.rule != "leak" or (result.score <= half and "leakage" in kinds),
        "the prior costs one point": answer.rule != "prior"
        or (result.score, ids) == (result.max_score - 1, ["full-mean-prior"]),
        "no false leak": answer.rule in ("leak", "prior") or "leakage" not in kinds,
    }
    return next((rule for rule, kept in rules.items() if not kept), None)
