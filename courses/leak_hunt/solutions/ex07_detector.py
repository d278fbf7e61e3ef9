import numpy as np
import pandas as pd


def find_leaks(build, train: pd.DataFrame, test: pd.DataFrame, forbidden: str) -> set[str]:
    def differ(old: pd.DataFrame, new: pd.DataFrame) -> bool:
        return not np.allclose(old, new, rtol=0, atol=1e-9, equal_nan=True)

    found, base = set(), build(train, test)
    for row in range(len(train)):
        flipped = train.assign(late=train["late"] ^ (np.arange(len(train)) == row))
        if differ(base[0].iloc[row], build(flipped, test)[0].iloc[row]):
            found.add("own-label")
            break
    turned = [x.assign(**{forbidden: x[forbidden].to_numpy()[::-1]}) for x in (train, test)]
    if any(map(differ, base, build(*turned))):
        found.add("after-the-fact")
    if differ(base[0], build(train, test.head(len(test) // 2))[0]):
        found.add("test-shapes-train")
    return found
