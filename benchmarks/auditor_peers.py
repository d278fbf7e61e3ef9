"""leak-detect and targetleak on the auditor's made-up pipelines.

Needs `pip install leak-detect==0.0.1 targetleak==0.3.2`. leak-detect gets a function of the
rows, in its NaN mode (its other mode needs a NumPy older than 1.24). targetleak reads a finished
table, so it gets the training features and the target, and only its critical findings count.
"""

import contextlib
import io
import warnings
from collections import Counter

from measuring import use_one_thread

use_one_thread()

import leak_detect  # noqa: E402
import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
import targetleak  # noqa: E402

from featurekit.auditor.pipelines import Pipeline  # noqa: E402
from featurekit.auditor.sampling import probed_rows  # noqa: E402
from pipeline_bank import specimens  # noqa: E402
from public_tables import TABLES  # noqa: E402


def prepared(specimen):
    table = TABLES[specimen.table]()
    rows = probed_rows(table.rows, table.target, np.random.default_rng(0)).reset_index(drop=True)
    call, test = Pipeline(specimen.pipeline, table.target, lambda: None), rows.iloc[::4]
    train = rows if call.takes_one_table else rows.drop(test.index)
    train = train.sort_values(specimen.time, kind="stable") if specimen.time else train
    call.index = "running"

    def features(rows):
        return pd.DataFrame(call(rows, test.drop(columns=table.target)).train.columns)

    return features, train.reset_index(drop=True), table.target


def by_leak_detect(specimen):
    features, train, target = prepared(specimen)
    # It writes NaN into its input, which whole numbers and booleans cannot hold.
    train = train.astype({x: float for x in train if train[x].dtype.kind in "ib"})
    made, secret = list(features(train)), [target, *specimen.forbidden]
    if leak_detect.detect_horizontal_leakage(features, train, secret, made, [], only_nan=True):
        return True
    inputs = [name for name in train if name != specimen.time]
    return bool(specimen.time) and leak_detect.detect_vertical_leakage(
        features, train, inputs, made, only_nan=True
    )


def by_targetleak(specimen):
    features, train, target = prepared(specimen)
    table = features(train).assign(**{"the label": train[target]})
    return any(x.severity == "critical" for x in targetleak.analyse(table, "the label"))


if __name__ == "__main__":
    for name, accuses in [("leak-detect", by_leak_detect), ("targetleak", by_targetleak)]:
        counts = Counter()
        for specimen in specimens("*_set"):
            with (
                contextlib.redirect_stdout(io.StringIO()),
                warnings.catch_warnings(action="ignore"),
            ):
                try:
                    outcome = "accused" if accuses(specimen) else "cleared"
                except Exception:
                    outcome = "error"
            counts["leaking" if specimen.leaks else "honest", outcome] += 1
        print(name, *(f"\n  {kind}, {how}: {n}" for (kind, how), n in sorted(counts.items())))
