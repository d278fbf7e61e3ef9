"""Every made-up answer under many seeds: right ones must pass, wrong ones must not."""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache

from measuring import use_one_thread

use_one_thread()

from answer_bank import answers, broken_rule  # noqa: E402
from featurekit import course  # noqa: E402
from featurekit.checking.calls import Callee, Lookup, Outcome  # noqa: E402
from featurekit.checking.cases import Case  # noqa: E402
from featurekit.checking.engine import mark_exercise  # noqa: E402
from featurekit.running.guard import Guard  # noqa: E402
from featurekit.running.limits import Limits  # noqa: E402
from featurekit.running.loading import Loader  # noqa: E402
from featurekit.running.local import LocalStudent, Request  # noqa: E402

guard = cache(lambda: Guard(Limits()))


class Remembering:
    """Calls each distinct input once: most of an exercise's tables are the same for every seed."""

    def __init__(self, student: LocalStudent) -> None:
        self._student = student
        self._outcomes: dict[Request, Outcome] = {}

    def find(self, callee: Callee) -> Lookup:
        return self._student.find(callee)

    def call(self, callee: Callee, cases: list[Case]) -> list[Outcome]:
        outcomes = []
        for case in cases:
            if (request := Request.of(case)) not in self._outcomes:
                self._outcomes[request] = self._student.call(callee, [case])[0]
            outcomes.append(self._outcomes[request])
        return outcomes


def trial(name: str, seeds: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for answer in (x for x in answers("right") + answers("wrong") if x.exercise == name):
        student = Remembering(LocalStudent(Loader(answer.submission, guard()), guard()))
        results = [mark_exercise(course.exercises()[name], student, seed) for seed in range(seeds)]
        verdict = "wrong" if answer.rule else "right"
        broken = {seed: rule for seed, x in enumerate(results) if (rule := broken_rule(answer, x))}
        if broken:
            print(f"{answer}: {broken}", flush=True)
        counts[f"{verdict} answers"] += 1
        counts[f"{verdict} answers marked by the rules under every seed"] += not broken
        counts[f"{verdict} answers with one score under every seed"] += (
            len({x.score for x in results}) == 1
        )
        if answer.rule and results[0].findings:
            counts["wrong answers given a name"] += results[0].findings[0].id not in (
                "unexplained",
                "crash",
            )
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    names = list(course.exercises())[::-1]
    with ProcessPoolExecutor() as pool:
        total = sum(pool.map(trial, names, [parser.parse_args().seeds] * len(names)), Counter())
    for label, count in sorted(total.items()):
        print(f"{count:4} {label}")
