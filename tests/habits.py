"""Made-up homework that is right, written with the habits that students have.

A habit is what stands above `price_ratio`, that function's body, and the files that go along.
"""

import textwrap
from dataclasses import dataclass, field

RATIO = "return price / typical"
OVER = "def over(a, b):\n    return a / b\n"
OTHER_ANSWERS = {
    "typical_price": "def typical_price(board):\n"
    '    return board.groupby(["model", "year"])["price"].transform("median")\n',
    "price_gap": "def price_gap(price, typical):\n    return price - typical\n",
}
POINTS = 7


@dataclass(frozen=True)
class Habit:
    top: str = ""
    body: str = RATIO
    files: dict = field(default_factory=dict)
    encoding: str = "utf-8"

    def function(self, name="price_ratio"):
        return f"{self.top}\ndef {name}(price, typical):\n{textwrap.indent(self.body, '    ')}\n"

    @property
    def handout(self):
        code = "\n".join([self.function(), *OTHER_ANSWERS.values()])
        return {"exercises/ex02_ratios.py": code.encode(self.encoding), **self.files}


ANYWHERE = {
    "data-file": Habit(
        "import json\nwith open('data/units.json') as file:\n    UNITS = json.load(file)",
        f"{RATIO} * UNITS['hryvnia']",
        {"data/units.json": '{"hryvnia": 1}'},
    ),
    "dot-file": Habit("ONE = int(open('.one').read())", f"{RATIO} * ONE", {".one": "1"}),
    "helper-package": Habit(
        "from toolbox.sums import over as boxed",
        "return boxed(price, typical)",
        {
            "toolbox/__init__.py": "",
            "toolbox/sums.py": "from .core import over",
            "toolbox/core.py": OVER,
        },
    ),
    "helper-on-the-path": Habit(
        "import sys\nsys.path.insert(0, 'lib')\nimport arithmetic",
        "return arithmetic.over(price, typical)",
        {"lib/arithmetic.py": OVER},
    ),
    "writes-and-copies": Habit(
        "import pathlib, shutil",
        "price.to_csv('out/a.csv')\nshutil.copy2('out/a.csv', 'out/b.csv')\n"
        f"pathlib.Path('out/c').touch()\npathlib.Path('out/c').unlink()\n{RATIO}",
        {"out/.gitkeep": ""},
    ),
    "thread-pool": Habit(
        "import operator\nfrom multiprocessing.pool import ThreadPool",
        "with ThreadPool(2) as pool:\n    return pool.apply(operator.truediv, (price, typical))",
    ),
    "process-pool": Habit(
        f"import multiprocessing\n{OVER}",
        "if len(price) < 1000:\n    return price / typical\n"
        "with multiprocessing.Pool(2) as pool:\n    return pool.apply(over, (price, typical))",
    ),
    "executor-left-open": Habit(
        f"from concurrent.futures import ProcessPoolExecutor\n{OVER}",
        "if len(price) < 1000:\n    return price / typical\n"
        "return ProcessPoolExecutor(1).submit(over, price, typical).result()",
    ),
    "joblib": Habit(
        f"import joblib\n{OVER}",
        "return joblib.Parallel(n_jobs=2)([joblib.delayed(over)(price, typical)])[0]",
    ),
    "shell-line": Habit("!echo installed\n%load_ext autoreload"),
    "reads-annotations": Habit(
        "def cast(x: float):\n    return x.astype(cast.__annotations__['x'])\n"
        "CAST = cast if cast.__annotations__['x'] is float else None",
        "return CAST(price) / typical",
    ),
    "own-setting": Habit(
        "import decimal, os\nos.environ['SCALE'] = '1'\ndecimal.getcontext().prec = 3",
        f"assert decimal.getcontext().prec == 3\n{RATIO} * int(os.environ['SCALE'])",
    ),
}
"""These hold in a script and in a notebook alike."""

SPOILS = """import os, sys, sklearn, pandas as pd
sklearn.set_config(transform_output="pandas")
pd.set_option("compute.use_numexpr", False)
os.environ["SPOILED"] = "1"
os.chdir("exercises")
import shared
shared.SCALE = 2
def correlation(feature, target):
    return None
"""
IN_SCRIPTS = {
    "board-by-its-own-path": Habit(
        "import pathlib\nBOARD = (pathlib.Path(__file__).parent.parent / 'board.csv').read_text()",
        f"assert BOARD\n{RATIO}",
    ),
    "package-beside": Habit(
        "from .kit.a import over\nfrom exercises.kit import b\nimport kit.c",
        "return (over(price, typical) + b.over(price, typical) + kit.c.over(price, typical)) / 3",
        {f"exercises/kit/{name}.py": OVER for name in "abc"},
    ),
    "code-page": Habit(
        "# coding: cp1251\nодин = 1\nдва = 2", f"{RATIO} * (два - один)", encoding="cp1251"
    ),
    "slip-in-an-annotation": Habit(
        "def same(x: Serie):\n    return x", "return same(price) / typical"
    ),
    "another-files-settings": Habit(
        "import os, sklearn, shared, pandas as pd",
        "assert sklearn.get_config()['transform_output'] == 'default'\n"
        "assert pd.get_option('compute.use_numexpr') and 'SPOILED' not in os.environ\n"
        f"assert os.path.isdir('exercises')\n{RATIO} * shared.SCALE",
        {"exercises/ex01_rulers.py": SPOILS, "shared.py": "SCALE = 1"},
    ),
    "backups": Habit(
        files={
            f"{folder}/ex02_ratios.py": "def price_ratio(price, typical): return price"
            for folder in ("backup", "exercises/old")
        }
    ),
}


def all_at_once(habits):
    """One habit that is right only if each of these works."""
    steps = [habit.function(f"way_{at}") for at, habit in enumerate(habits)]
    ways = ", ".join(f"way_{at}" for at in range(len(habits)))
    body = f"return sum(way(price, typical) for way in [{ways}]) / {len(habits)}"
    return Habit("\n".join(steps), body, {k: v for habit in habits for k, v in habit.files.items()})


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
