"""Where a student's marking time goes: calls and CPU inside their functions, by kind of table."""

import argparse
import tempfile
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from measuring import use_one_thread

use_one_thread()

from answer_bank import course, mixed_answers, write_submission  # noqa: E402
from featurekit.engine.cases import has_rows, is_default  # noqa: E402
from featurekit.engine.drawing import draw  # noqa: E402
from featurekit.engine.judging import DRAWS_WITH_MISSING, mark_exercise  # noqa: E402
from featurekit.grading.marking import in_a_worker  # noqa: E402
from featurekit.submissions.finding import find_work_at  # noqa: E402
from featurekit.workers.launching import Launcher  # noqa: E402
from featurekit.workers.limits import Limits  # noqa: E402


@cache
def declared_kinds(exercise) -> dict:
    tables = exercise.tables
    drawn = draw(tables.drawn, tables.draws, 0) + draw(tables.drawn_missing, DRAWS_WITH_MISSING, 0)
    return (
        dict.fromkeys(drawn, "drawn")
        | dict.fromkeys([*tables.edges, *tables.missing], "edges and missing values")
        | dict.fromkeys([*tables.ordinary, *tables.simple], "ordinary")
    )


def kind_of(exercise, case) -> str:
    if kind := declared_kinds(exercise).get(case):
        return kind
    if not all(is_default(x.index) for x in case.arguments.values() if has_rows(x)):
        return "odd indexes"
    return "the capstone's audit" if exercise.name == "build_features" else "probes and naming"


class Counted:
    def __init__(self, student, exercise, spent):
        self.find, self._call, self._exercise, self._spent = (
            student.find,
            student.call,
            exercise,
            spent,
        )

    def call(self, callee, cases):
        outcomes = self._call(callee, cases)
        for case, outcome in zip(cases, outcomes):
            self._spent[kind_of(self._exercise, case)].update(calls=1, inside=outcome.seconds)
        return outcomes


def main(scratch: Path, students: int) -> None:
    spent: dict[str, Counter] = defaultdict(Counter)
    with Launcher(course) as launcher:
        # The first student is left out: for them the judge also builds its tables.
        for number in [students, *range(students)]:
            if not number:
                spent.clear()
                started = time.process_time()
            folder = write_submission(scratch / str(number), mixed_answers(number).values())
            work = find_work_at(folder, course.layout)
            with in_a_worker(course, work, launcher, Limits()) as student:
                for exercise in course.exercises.values():
                    mark_exercise(exercise, Counted(student, exercise, spent))
    for kind, counts in spent.items():
        calls, inside = (counts[x] / students for x in ("calls", "inside"))
        print(f"{kind:26} {calls:4.0f} calls, {inside:.2f} s inside")
    print(f"{(time.process_time() - started) / students:.2f} s in the judge")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=40)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), parser.parse_args().students)
