"""The auditor on the made-up pipelines: leaks found, honest code accused, and calls made."""

import argparse
import re
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from unittest import mock

from measuring import use_one_thread

use_one_thread()

import featurekit  # noqa: E402
from pipeline_bank import misjudged, specimens  # noqa: E402
from public_tables import all_flights  # noqa: E402


def audit(module: str, number: int, seed: int) -> tuple[bool, bool, int, bool]:
    specimen = specimens(module)[number]
    # The harm takes a third of the time, and decides no verdict.
    with mock.patch("featurekit.auditor.auditing.measure_harm"):
        report = specimen.audit(seed)
    if fault := misjudged(specimen, report):
        said = [(x.id, x.column, *x.params.values()) for x in report.findings + report.notes]
        print(f"{specimen}, seed {seed}: {fault}; {said[:3]}", flush=True)
    return specimen.leaks, not fault, report.calls, not specimen.time and report.calls <= 15


def scaling() -> None:
    def build(train, test):
        codes = train.groupby("carrier")["late"].mean()
        return [rows["carrier"].map(codes) for rows in (train, test)]

    seconds = []
    for rows in (10_000, 10_000, 1_000_000):
        table = all_flights().sample(rows, replace=True, random_state=0)
        started = time.process_time()
        assert featurekit.audit_pipeline(build, table, "late").verdict == "leaks"
        seconds.append(time.process_time() - started)
    print(f"1,000,000 rows against 10,000: {seconds[2] / seconds[1]:.2f} times the CPU")


def main(module: str, only: str, seeds: range, jobs: int) -> None:
    numbers = [n for n, each in enumerate(specimens(module)) if re.search(only, each.name)]
    with ProcessPoolExecutor(jobs) as pool:
        runs = [pool.submit(audit, module, n, seed) for seed in seeds for n in numbers]
        results = [run.result() for run in runs]
    for leaks, label in [(True, "leaks found by name"), (False, "honest pipelines cleared")]:
        right = [each[1] for each in results if each[0] == leaks]
        print(f"{label}: {sum(right)} of {len(right)} audits")
    calls = [each[2] for each in results if not each[3]] or [0]
    print(f"audits of at most 15 calls: {len(results) - len(calls)}")
    print(f"calls in the others: median {statistics.median(calls)}, most {max(calls)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="*", help="a module of tests/pipelines")
    parser.add_argument("--only", default="", help="a pattern for the pipelines' names")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--scaling", action="store_true", help="time a table of a million rows")
    given = parser.parse_args()
    if given.scaling:
        scaling()
    else:
        seeds = range(given.first_seed, given.first_seed + given.seeds)
        main(given.set, given.only, seeds, given.jobs)
