"""Where a student's marking time goes: calls, and CPU inside their functions and in the judge."""

import argparse
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from measuring import use_one_thread

use_one_thread()

from answer_bank import course, mixed_answers, write_submission  # noqa: E402
from featurekit.engine.judging import mark_exercise  # noqa: E402
from featurekit.grading.marking import in_a_worker  # noqa: E402
from featurekit.submissions.finding import find_work_at  # noqa: E402
from featurekit.workers.launching import Launcher  # noqa: E402
from featurekit.workers.limits import Limits  # noqa: E402

NAMED = ("build_features", "noise_bar")


class Counted:
    def __init__(self, student, counts):
        self.find, self._call, self._counts = student.find, student.call, counts

    def call(self, callee, cases):
        outcomes = self._call(callee, cases)
        self._counts.update(calls=len(outcomes), inside=sum(x.seconds for x in outcomes))
        return outcomes


def main(scratch: Path, students: int) -> None:
    spent: dict[str, Counter] = defaultdict(Counter)
    with Launcher(course) as launcher:
        # The first student is left out: for them the judge also builds its tables.
        for number in [students, *range(students)]:
            if not number:
                spent.clear()
            folder = write_submission(scratch / str(number), mixed_answers(number).values())
            work = find_work_at(folder, course.layout)
            with in_a_worker(course, work, launcher, Limits()) as student:
                for name, exercise in course.exercises.items():
                    counts, started = (
                        spent[name if name in NAMED else "the rest"],
                        time.process_time(),
                    )
                    mark_exercise(exercise, Counted(student, counts))
                    counts.update(judge=time.process_time() - started)
    for name, counts in spent.items():
        calls, inside, judge = (counts[x] / students for x in ("calls", "inside", "judge"))
        print(f"{name:16} {calls:4.0f} calls, {inside:.2f} s inside, {judge:.2f} s in the judge")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=40)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), parser.parse_args().students)
