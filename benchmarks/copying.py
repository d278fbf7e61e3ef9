"""How well copied work is found in made-up classes, and what the search costs beside marking."""

import tempfile
import time
from pathlib import Path

import measuring

measuring.use_one_thread()

from answer_bank import course  # noqa: E402
from copying_class import answers_of, made_up_class  # noqa: E402
from featurekit.grading.copying import copying_notes, find_similar  # noqa: E402
from featurekit.settings import Assignment  # noqa: E402

FILES = course.files[:-1]
"""Without the capstone, whose marking is slow and would flatter the search."""
PARTS = {
    "eight files": FILES,
    "files 1-3": FILES[:3],
    "files 4-6": FILES[3:6],
    "files 7-8": FILES[6:],
    "file 2": FILES[1:2],
    "file 4": FILES[3:4],
}
CLASSES = [(2, 0, 50), (2, 1, 50), (5, 1, 60), (300, 30, 1)]
"""Students, copies among them, and how many such classes."""


def accuracy(part, size, copies, classes, copied_files=None):
    found = planted = flagged = honest = 0
    for seed in range(1000, 1000 + classes):
        work, pairs = made_up_class(part, size, copies, seed, copied_files)
        similar = find_similar({x: answers_of(y, part) for x, y in work.items()}, part.layout)
        seen = {(x.first, x.second) for x in similar}
        others = work.keys() - {student for pair in pairs for student in pair}
        found, planted = found + len(seen & set(pairs)), planted + copies
        flagged += len(others & {student for pair in seen for student in pair})
        honest += len(others)
    return f"{size}: found {found}/{planted}, wrongly {flagged}/{honest}"


def marking_seconds(work):
    """Of CPU for one more student, with the start of the command taken out."""
    costs = []
    for count in (1, 5):
        with tempfile.TemporaryDirectory() as folder:
            for student, files in list(work.items())[:count]:
                Path(folder, "class", student).mkdir(parents=True)
                for file, code in files.items():
                    Path(folder, "class", student, f"{file}.py").write_text(code, "utf-8")
            command = ["-m", "featurekit", "grade", "class", "--out=out", "--jobs=1"]
            costs.append(measuring.measure(*command, cwd=Path(folder)).cpu)
    return (costs[1] - costs[0]) / 4


def cost(part, size=1000):
    work, _ = made_up_class(part, size, size // 20, 0)
    started = time.process_time()
    answers = {student: answers_of(files, part) for student, files in work.items()}
    read = time.process_time()
    copying_notes(part, answers, find_similar(answers, part.layout))
    ended, marking = time.process_time(), marking_seconds(work)
    print(
        f"{size} students: reading {read - started:.1f} CPU s, comparing {ended - read:.1f} s, "
        f"{(ended - started) / (size * marking):.1%} of marking at {marking:.1f} s a student"
    )


if __name__ == "__main__":
    for title, files in PARTS.items():
        part = course.assigned(Assignment(files))
        print(f"{title:12}", " | ".join(accuracy(part, *each) for each in CLASSES), flush=True)
    part = course.assigned(Assignment(FILES))
    print("4 of 8 copied", " | ".join(accuracy(part, *each, 4) for each in CLASSES[1:]))
    cost(part)
