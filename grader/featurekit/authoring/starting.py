"""`featurekit course new`: a small working course, on made-up bicycle rides."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

_STARTER = {
    "featurekit.toml": "settings.toml.jinja",
    "ex01_rides.py": "declarations.py.jinja",
    "text/en.toml": "texts.toml.jinja",
    "solutions/ex01_rides.py": "answers.py.jinja",
}


def _rides() -> pd.DataFrame:
    rng, count = np.random.RandomState(0), 600
    station = rng.randint(0, 25, count)
    km = (rng.lognormal(1, 0.5, count) * (0.7 + station / 30)).round(1)
    minutes = (km * rng.uniform(3, 7, count) + 2).round().astype(int)
    names = [f"S{number:02}" for number in station]
    return pd.DataFrame(
        {"station": names, "km": km, "minutes": minutes, "late": (minutes > 22) * 1}
    )


def starter_files(folder: Path) -> dict[str, bytes]:
    name = re.sub(r"[^A-Za-z0-9-]+", "_", folder.resolve().name).strip("_") or "rides"
    templates = Path(__file__).with_name("starter")
    return {
        "course.toml": f'# The name of the assignment in nbgrader.\nname = "{name}"\n'.encode(),
        "data/rides.csv": _rides().to_csv(index=False, lineterminator="\n").encode(),
        **{path: (templates / template).read_bytes() for path, template in _STARTER.items()},
    }
