"""`check --watch` and `hint`, at a real terminal and into a pipe."""

import io
import json
import os
import re
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from rich.console import Console
from rich.text import Text

from answer_bank import ROOT, course
from featurekit.cli.watching.changes import affected
from featurekit.cli.watching.evidence import evidence_parts
from featurekit.cli.watching.fitting import Part, Rank, fit
from featurekit.engine.results import Evidence, Grid, GridColumn
from featurekit.submissions.finding import find_work_at
from habits import write_files

termios = pytest.importorskip("termios")

RATIOS, AGGREGATES = "exercises/ex02_ratios.py", "exercises/ex03_aggregates.py"
RATIO = "def price_ratio(price, typical): return price / typical\n"
WRONG_RATIO = "def price_ratio(price, typical): return typical / price\n"
GAP = "def price_gap(price, typical): return price - typical\n"
CLEAR = "\x1b[2J"


class Session:
    def __init__(self, process, output):
        self.process, self.output, self.unread = process, output, b""

    def sees(self, *texts):
        """Waits for a screen that has them all, and gives it."""
        while True:
            last = self.unread.decode(errors="ignore").rpartition(CLEAR)[2]
            screen = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", last)
            if all(text in screen for text in texts):
                self.unread = b""
                return screen
            assert select.select([self.output], [], [], 120)[0], screen
            assert (more := os.read(self.output, 65536)), screen
            self.unread += more

    def types(self, keys):
        os.write(self.output, keys.encode())


@contextmanager
def started(folder, *arguments, terminal=True):
    ours, theirs = os.openpty() if terminal else os.pipe()
    settings = terminal and termios.tcgetattr(theirs)
    with subprocess.Popen(
        [sys.executable, "-m", "featurekit", *arguments],
        cwd=folder,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"},
        stdin=theirs if terminal else subprocess.DEVNULL,
        stdout=theirs,
    ) as process:
        try:
            yield Session(process, ours)
            assert process.wait(120) == 0
            assert settings == (terminal and termios.tcgetattr(theirs))
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def save(path, code):
    """As editors do that write another file and rename it."""
    path.with_suffix(".tmp").write_text(code)
    path.with_suffix(".tmp").replace(path)


@pytest.fixture
def home(tmp_path):
    assignment = 'exercises = ["price_ratio", "price_gap"]'
    write_files(tmp_path, {"featurekit.toml": assignment, RATIOS: (ROOT / RATIOS).read_bytes()})
    return tmp_path


def test_a_student_goes_one_exercise_at_a_time(home):
    file = home / RATIOS
    with started(home, "check", "--watch") as watch:
        watch.sees("Starting the grader")
        first = watch.sees("divided by the typical", f"price_ratio, in {RATIOS}:", "Score: 0/3")
        assert "price_gap" not in first and "The idea" not in first
        assert max(map(len, first.splitlines())) <= 80
        watch.types("h")
        assert "The tool" not in watch.sees("1. The idea", "q:quit")
        # F2 holds a Q, and "р" is where `h` is on a Ukrainian keyboard.
        watch.types("\x1bOQр")
        assert "The trap" not in watch.sees("2. The tool", "q:quit")
        watch.types("n")
        assert "The idea" not in watch.sees("price_gap  0/1", "q:quit")
        watch.types("l")
        watch.sees(" - price_ratio 0/2", ">- price_gap 0/1")

        save(file, WRONG_RATIO)
        watch.sees("price_ratio  0/2  wrong", "2. The tool", "Score: 0/3")
        save(file, RATIO)
        watch.sees("Passed: price_ratio", "Now: price_gap", "Score: 2/3")
        save(file, RATIO + GAP.replace("price -", "price.round(-2) -"))
        watch.sees("With just `price` in its place", "Now: price_gap")
        save(file, RATIO + "def price_gap(:")
        watch.sees("SyntaxError", "Now: price_gap", "Score: 0/3")
        save(file, RATIO + GAP)
        watch.sees("Every exercise here is solved", "`price_ratio` (r = 0.017", "Score: 3/3")

        # No mark stays up while slow code is marked, and no key waits for it.
        save(file, "import time\ndef price_ratio(price, typical): time.sleep(600)")
        watch.sees("[??] 0/2   Marking...")
        watch.types("q")


def test_ctrl_c_restores_the_terminal_and_leaves_no_report_on_older_code(home):
    with started(home, "check", "--watch", "--lang=uk", "--json=r.json") as watch:
        screen = watch.sees("Поверни", "Бали: 0/3", "q:вийти")
        assert max(map(len, screen.splitlines())) <= 80
        save(home / RATIOS, "def price_ratio(price, typical):\n    while True: pass")
        watch.sees("[??] 0/2   Перевіряю...")
        watch.process.send_signal(signal.SIGINT)
    assert not (home / "r.json").exists()


def test_a_pipe_gets_each_outcome_once_and_the_report_agrees(home):
    def reported():
        return json.loads((home / "r.json").read_bytes())

    divisor = 'int(open("divisor" + ".json").read())'
    write_files(home, {RATIOS: f"{RATIO.strip()} / {divisor}\n{GAP}"})
    with started(home, "check", "--watch", "--json=r.json", terminal=False) as watch:
        watch.sees("featurekit hint price_ratio", "Score: 1/3", "Ctrl-C")
        assert reported()["score"] == 1 and reported()["notes"]
        save(home / "divisor.json", "1")
        assert watch.sees("Score: 3/3", "Ctrl-C").count("Score") == 1
        assert (reported()["score"], reported()["notes"]) == (3, [])
        (home / RATIOS).unlink()
        watch.sees("there is no", "Score: 0/3", "Ctrl-C")
        watch.process.send_signal(signal.SIGINT)
    assert reported()["score"] == 0


def test_the_marks_follow_the_settings(home):
    settings, report = home / "featurekit.toml", home / "r.json"
    save(home / RATIOS, RATIO)
    with started(home, "check", "--watch", "--json=r.json", terminal=False) as watch:
        watch.sees("Score: 2/3", "Ctrl-C")
        save(settings, 'lang = "uk"\nexercises = ["price_ratio", "cyclic"]\npoints.price_ratio = 7')
        watch.sees("Зараз: cyclic", "Бали: 7/11", "Ctrl-C")
        assert json.loads(report.read_bytes())["score"] == 7
        for text, message in [
            ('lang = "', "Unterminated"),
            ('exercises = ["price_ration"]', "'price_ration'"),
            (f'course = "{ROOT}/courses/leak_hunt"', "Курс змінився"),
        ]:
            save(settings, text)
            assert "Бали" not in watch.sees(message, "Ctrl-C зупиняє")
            assert not report.exists()
        save(settings, 'exercises = ["price_ratio"]')
        watch.sees("Every exercise here is solved", "Score: 2/2", "Ctrl-C")
        watch.process.send_signal(signal.SIGINT)


def test_no_mark_outlives_a_change_to_the_course(run, tmp_path):
    run("featurekit", "course", "new", tmp_path / "birds")
    run("featurekit", "handout", tmp_path / "home", "--course", tmp_path / "birds")
    declarations = next((tmp_path / "home/kit/course").glob("ex01*.py"))
    with started(tmp_path / "home", "check", "--watch") as watch:
        watch.sees("Score: 0/")
        save(declarations, declarations.read_text() + "def half_typed(")
        assert "Score" not in watch.sees("The course has changed", "q:quit").partition("The")[2]
        watch.types("q")


def test_the_verdict_stays_on_the_screen(tmp_path):
    def shown(heading, *texts):
        screen = watch.sees(heading, *texts, "q:quit")
        # The footer is drawn first, then rubbed out and drawn again below the rest.
        while "q:quit" not in (screen := screen[screen.index(heading) :]):
            screen += watch.sees("q:quit")
        assert len(screen.partition("q:quit")[0].split("\n")) <= 24
        return screen

    crash = "x = 1/0\ndef typical_price(board): return board.groupby('model').transfrom('median')"
    files = {
        "featurekit.toml": 'exercises = ["correlation", "typical_price"]',
        "exercises/ex01_rulers.py": "def correlation(feature, target): return feature.corr(target)",
        RATIOS: crash,
    }
    write_files(tmp_path, files)
    with started(tmp_path, "check", "--watch") as watch:
        assert "Shortened" not in shown("correlation  1/3", "Score: 1/7")
        watch.types("hhh")
        pointers = "featurekit check exercises/ex01_rulers.py", "featurekit hint correlation"
        shown("correlation  1/3", "has no spread", "3. The trap", *pointers)
        watch.types("nh")
        shown("typical_price  0/4", "AttributeError", "ZeroDivisionError", "1. The idea", RATIOS)
        watch.types("q")


@pytest.mark.parametrize("width", [40, 80])
def test_any_height_is_kept_to_and_a_wrong_row_is_the_last_to_go(width):
    cells = [f"row{x}" for x in range(8)]
    table = Grid([GridColumn("yours", "", cells)], wrong_rows=[6], omitted_rows=2)
    parts = [
        Part(Text("heading"), Rank.HEADING),
        Part(Text("why " * 30), Rank.EXPLANATION, "see all"),
        *evidence_parts(Evidence("f(x)", [table], printed="noise\n" * 9), "en", "see all"),
        Part(Text("older"), Rank.OLDER_HINT, "see all", ()),
        Part(Text("newest"), Rank.NEWEST_HINT, "see all"),
    ]
    console = Console(file=io.StringIO(), width=width)
    whole = fit(parts, console, 100)
    for height in range(3, len(whole) + 1):
        rows = fit(parts, console, height)
        screen = "\n".join(x.plain for x in rows)
        assert len(rows) <= height and max(x.cell_len for x in rows) <= width
        assert screen.startswith("heading") and "why" in screen and "newest" in screen
        assert ("see all" in screen) == (3 < height < len(whole))
        if count := sum(x in screen for x in cells):
            assert "row6" in screen and f"more rows: {10 - count}" in screen


@pytest.mark.parametrize(
    ("code", "changed", "reaches"),
    [
        ("from exercises import (\n    ex02_ratios,\n)", RATIOS, True),
        ("import helper", "exercises/tools/deep.py", True),
        ("import helper", "exercises/rates.csv", True),
        ("glob('tables/*')", "exercises/tables/new.parquet", True),
        ("importlib.import_module('ex02_ratios')", RATIOS, True),
        ("import helper", RATIOS, False),
        ("'''The test rows.'''", "exercises/test.py", False),
        ("np.log(1)", "exercises/run.log", False),
        ("import helper", "exercises/helper.py~", False),
    ],
)
def test_a_save_reaches_the_files_that_may_use_it(code, changed, reaches, tmp_path):
    helpers = {"exercises/helper.py": "import tools.deep", "exercises/tools/deep.py": "f'{x}.csv'"}
    write_files(tmp_path, {RATIOS: RATIO, AGGREGATES: code, **helpers})
    before = find_work_at(tmp_path / "exercises", course.layout)
    write_files(tmp_path, {changed: "1"})
    after = find_work_at(tmp_path / "exercises", course.layout)
    assert ("ex03_aggregates" in affected(before, after, ())) == reaches


def test_at_a_terminal_the_next_hint_waits_for_a_key(tmp_path):
    with started(tmp_path, "hint", "cyclic") as hint:
        assert "2." not in hint.sees("1. The idea", "Enter gives the next")
        # A key typed before the program listens is thrown away.
        while termios.tcgetattr(hint.output)[3] & termios.ICANON:
            pass
        hint.types("\r")
        assert "3." not in hint.sees("2. The tool", "Enter gives the next")
        while termios.tcgetattr(hint.output)[3] & termios.ICANON:
            pass
        hint.types("x")
    with started(tmp_path, "hint", "cyclic", "--level=2") as hint:
        assert "Enter" not in hint.sees("1. The idea", "2. The tool")
