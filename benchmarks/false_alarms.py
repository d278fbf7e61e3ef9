"""How near honest encoders come to the limits of the statistical checks."""

import argparse

import numpy as np
from scipy.stats import binom, norm

from featurekit.auditor import encoder_tables as leaks
from featurekit.auditor import encoders as auditing
from featurekit.course.encoder import NOISE_R
from featurekit.course.listings import fraud, lecture
from featurekit.course.metrics import pearson


def honest_codes(table: leaks.Labelled, seed: int, count: int, stratified: bool, m: float):
    rows = len(table.labels)
    order = np.random.default_rng(seed).permutation(rows)
    if stratified:
        order = order[np.argsort(table.labels[order], kind="stable")]
    folds, size = np.empty(rows, int), table.groups.max() + 1
    folds[order] = np.arange(rows) % count
    cells = folds * size + table.groups
    n, s = (np.bincount(cells, x, count * size).reshape(count, size) for x in (None, table.labels))
    n, s = n.sum(axis=0) - n, s.sum(axis=0) - s
    prior = (s.sum(axis=1) / n.sum(axis=1))[folds]
    n, s = n[folds, table.groups], s[folds, table.groups]
    return np.where(n > 0, (s + m * prior) / np.maximum(n + m, 1e-9), prior)


def statistics(*scheme) -> dict[str, float]:
    coins, clones = leaks.coin_flips(auditing.NOISE), leaks.clone_groups()[0]
    regions = leaks.Labelled(lecture()["region_code"].factorize()[0], fraud())
    return {
        "audit z": leaks.own_label_z(honest_codes(coins, *scheme), coins.labels, auditing.NOISE),
        "board r": pearson(honest_codes(regions, *scheme), fraud()),
        "mirror": leaks.sorts_clones_by_label(honest_codes(clones, *scheme), clones),
    }


def main(runs: int) -> None:
    low, high = binom.sf(99, 200, 0.30), binom.cdf(100, 200, 0.75)
    print(f"noise_bar, median of 200 trials outside its range: {low + high:.1e} a call (exact)")
    for count in (2, 5, 10, 20):
        found: dict[str, list[list[float]]] = {}
        for stratified in (False, True):
            for m in (0, 10):
                rows = [statistics(seed, count, stratified, m) for seed in range(runs)]
                for name in rows[0]:
                    found.setdefault(name, []).append([row[name] for row in rows])
        mirrors = np.count_nonzero(found.pop("mirror"))
        print(f"{count} folds, {4 * runs} dealings; mirror alarms: {mirrors}")
        for name, values in found.items():
            limit, sizes = NOISE_R if name == "board r" else leaks.Z_LIMIT, np.abs(values)
            tail = norm.sf((limit - sizes.mean(axis=1)) / sizes.std(axis=1)).max()
            print(f"  {name:26} largest {sizes.max():.2f} of {limit}, fitted tail {tail:.0e}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2500)
    main(parser.parse_args().runs)
