"""Show that a submission's cost is linear in its size, and that none stops a class under 1 GB.

Run it as `python benchmarks/budget.py`, on Linux.
"""

import csv
import json
import resource
import tempfile
import time
import tracemalloc
import zipfile
from pathlib import Path

from measuring import measure, use_one_thread

use_one_thread()

from zips import zipped  # noqa: E402

NAME = "ex02_ratios.py"
RIGHT = "def price_ratio(price, typical):\n    return price / typical\n"
CAP = 2**30


def notebook(cells, **more):
    return json.dumps({"cells": [{"cell_type": "code", "source": x, **more} for x in cells]})


def definitions(count):
    return [f"def helper_{n}(x):\n    return x + {n}\n" for n in range(count)]


USUAL_SIZES = {
    "blank lines": (10_000, lambda n: {NAME: "\n" * n + RIGHT}),
    "functions": (300, lambda n: {NAME: RIGHT + "".join(definitions(n))}),
    "cells": (150, lambda n: {"a.ipynb": notebook([RIGHT, *definitions(n)])}),
    "MB of outputs": (5, lambda n: {"a.ipynb": notebook([RIGHT], outputs=["x" * n * 10**6])}),
    "zip members": (
        400,
        lambda n: {"a.zip": zipped({NAME: RIGHT} | {f"data/{x}.txt": "1" for x in range(n)})},
    ),
    "MB of data": (4, lambda n: {NAME: RIGHT, "data.csv": "x" * n * 10**6}),
}


def in_ratio(body):
    return {NAME: f"import multiprocessing, time\ndef price_ratio(price, typical):\n    {body}\n"}


def hostile_class():
    padded = zipped({"zeros": bytes(100 * 10**6)}, zipfile.ZIP_STORED)
    crowded = zipped(dict.fromkeys(map(str, range(8000)), ""))
    hog = "def hog(_):\n    held = b'x' * 280 * 2**20\n    time.sleep(5)\n"
    pooled = in_ratio("multiprocessing.Pool(4).map(hog, range(4), 1)")
    return {
        "right": {NAME: RIGHT},
        "inner-zips": {"a.zip": zipped({f"{n}.zip": padded for n in range(8)})},
        "members": {"a.zip": zipped({f"{n}.zip": crowded for n in range(64)})},
        "long-script": {NAME: "x\n" * 2 * 10**6, "b.ipynb": notebook([RIGHT])},
        "large-notebook": {"a.ipynb": notebook([RIGHT], outputs=["x" * 95 * 10**6])},
        "hoarder": in_ratio("return [b'x' * 10**7 + bytes(n) for n in range(10**4)]"),
        "children": {NAME: pooled[NAME] + hog},
        "scratch": in_ratio("[open(f'{n}', 'wb').write(bytes(10**8)) for n in range(6)]"),
        "right-too": {NAME: RIGHT},
    }


def write(folder, files):
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def reading_and_loading(folder):
    """The least CPU seconds of three runs, and the peak of allocated bytes."""
    from answer_bank import course
    from featurekit.submissions.finding import find_work_at
    from featurekit.workers.guard import Guard
    from featurekit.workers.limits import Limits
    from featurekit.workers.loading import Loader

    guard, callee = Guard(Limits()), course.exercises["price_ratio"].callee

    def once():
        start, work = time.process_time(), find_work_at(folder, course.layout)
        assert work.digest and Loader(work, guard).resolve(callee)[1].failure is None
        return time.process_time() - start

    seconds = min(once() for _ in range(3))
    tracemalloc.start()
    once()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    guard.close()
    return seconds, peak


def main(root):
    print("At ten times the size, where linear is 10 or less:")
    for name, (size, files) in USUAL_SIZES.items():
        small, large = (
            reading_and_loading(write(root / f"{name} {n}", files(n))) for n in (size, 10 * size)
        )
        time_ratio, memory_ratio = (ten / one for one, ten in zip(small, large))
        print(f"  {size:>6} {name:<14} time x{time_ratio:.1f}, memory x{memory_ratio:.1f}")
    for student, files in hostile_class().items():
        write(root / "class" / student, files)
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    options = ["--out", root / "marks", "--jobs=1", "--memory-limit=128"]
    cost = measure("-m", "featurekit", "grade", root / "class", *options, memory_every=0.05)
    print(f"With 1 GB for each process: exit {cost.exit_code}, {cost.megabytes:.0f} MB in all")
    for row in csv.DictReader((root / "marks/grades.csv").open(encoding="utf-8-sig")):
        result = json.loads((root / "marks" / row["student"] / "result.json").read_bytes())
        said = [
            x["id"] for x in [*result["exercises"]["price_ratio"]["findings"], *result["notes"]]
        ]
        print(f"  {row['student']:<15} {row['total']}  {', '.join(said)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
