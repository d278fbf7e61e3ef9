"""Every made-up answer under many seeds: right ones must pass, wrong ones must not.

A seed changes only the drawn tables, and those can only take points away. So each answer is marked
without them, and then marked in full under every seed whose drawn tables could change its score.
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from copy import copy
from dataclasses import replace
from functools import cache

from measuring import use_one_thread

use_one_thread()

from answer_bank import (  # noqa: E402
    answers,
    broken_rule,
    course,  # noqa: E402
)
from featurekit.engine.drawing import draw  # noqa: E402
from featurekit.engine.judging import DRAWS_WITH_MISSING, mark_exercise  # noqa: E402
from featurekit.engine.trial import Trial  # noqa: E402
from featurekit.workers.guard import Guard  # noqa: E402
from featurekit.workers.limits import Limits  # noqa: E402
from featurekit.workers.loading import Loader  # noqa: E402
from featurekit.workers.local import LocalStudent  # noqa: E402

guard = cache(lambda: Guard(Limits()))


def trial(name: str, seeds: int) -> Counter[str]:
    exercise, counts = course.exercises[name], Counter[str]()
    tables = exercise.tables
    fixed = copy(exercise)
    fixed.tables = replace(tables, drawn=None, drawn_missing=None)
    for answer in (x for x in answers("right") + answers("wrong") if x.exercise == name):
        student = LocalStudent(Loader(answer.submission, guard()), guard())
        results = [mark_exercise(fixed, student)]
        # Other wrong answers have already lost all that a drawn table could cost them.
        for seed in range(seeds if answer.rule in (None, "fragile", "prior") else 0):
            drawn = draw(tables.drawn, tables.draws, seed)
            if not answer.rule:
                drawn += draw(tables.drawn_missing, DRAWS_WITH_MISSING, seed)
            student.find(exercise.callee)
            attempts = Trial(exercise, student).run(drawn)
            clean = [x.right and (answer.rule or not x.outcome.changed) for x in attempts]
            if not all(clean) or (not answer.rule and any(x.minor_leak for x in attempts)):
                results.append(mark_exercise(exercise, student, seed))
        verdict = "wrong" if answer.rule else "right"
        if broken := {rule for each in results if (rule := broken_rule(answer, each))}:
            print(f"{answer}: {broken}", flush=True)
        counts[f"{verdict} answers"] += 1
        counts[f"{verdict} answers marked by the rules under every seed"] += not broken
        if answer.rule and results[0].findings:
            named = results[0].findings[0].id not in ("unexplained", "crash")
            counts["wrong answers given a name"] += named
            counts["wrong answers that leak"] += answer.rule in ("leak", "prior")
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    names = list(course.exercises)[::-1]
    with ProcessPoolExecutor() as pool:
        total = sum(pool.map(trial, names, [parser.parse_args().seeds] * len(names)), Counter())
    for label, count in sorted(total.items()):
        print(f"{count:4} {label}")
