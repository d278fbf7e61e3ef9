"""Other people's code in real workers. Every file and listener here is the test's own."""

import os
import socket
import sys
import textwrap

import psutil
import pytest

import featurekit.course
from answer_bank import ROOT
from featurekit.marking import mark_submission
from featurekit.running.launching import PROTECTIONS, Launcher
from featurekit.running.limits import Limits
from featurekit.running.submission import Source, Submission

FILE = "ex02_ratios"
SOLUTION = (ROOT / "solutions" / f"{FILE}.py").read_text(encoding="utf-8")
QUICK = Limits(seconds=0.7, memory_mb=200)
RIGHT = "return price / typical"


@pytest.fixture(scope="module")
def forked():
    with Launcher() as launcher:
        yield launcher


@pytest.fixture
def spawned(monkeypatch):
    monkeypatch.setenv("FEATUREKIT_WORKERS", "spawn")
    with Launcher() as launcher:
        yield launcher


@pytest.fixture(scope="module")
def confined(forked):
    if set(marked(forked, RIGHT).protections) != set(PROTECTIONS):
        pytest.skip("this system cannot confine a worker")
    return forked


def marked(launcher, body, top="", limits=QUICK):
    """ex02 solved, but for `price_ratio`, which comes second of its six exercises."""
    function = "def price_ratio(price, typical):\n" + textwrap.indent(body, "    ")
    code = f"import os, sys, time\n{SOLUTION}\n{function}\n{top}\n"
    submission = Submission({FILE: Source(f"{FILE}.py", (code,))})
    return mark_submission("", submission, launcher, limits, files=[FILE])


def lost(result):
    return {
        name: (each.status, each.score, each.findings[0].id)
        for name, each in result.exercises.items()
        if each.status != "passed"
    }


MISBEHAVIOUR = {
    "python loop": ("while True: pass", "timeout", "timeout"),
    "loop that swallows errors": (
        "while True:\n try:\n  while True: pass\n except: pass",
        "timeout",
        "timeout",
    ),
    "C loop": ("return sum(range(10**14))", "timeout", "timeout"),
    "sleep": ("time.sleep(3600)", "timeout", "asleep"),
    "growing list": ("x = []\nwhile True: x.append(b'x' * 10**7)", "crashed", "out-of-memory"),
    "sys.exit": ("sys.exit(0)", "crashed", "calls-exit"),
    "os._exit": ("os._exit(0)", "crashed", "died"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "crashed", "died"),
    "input": ("input()", "crashed", "asks-for-input"),
    "skip": ("import pytest; pytest.skip()", "crashed", "skips-the-test"),
    "interrupt": ("raise KeyboardInterrupt", "crashed", "crash"),
    "recursion": ("return price_ratio(price, typical)", "crashed", "endless-recursion"),
    "closed descriptors": (f"os.closerange(0, 256); {RIGHT}", "crashed", "died"),
    "garbage to the judge": (
        f"for fd in range(3, 30):\n try: os.write(fd, b'\\0\\0\\0\\2[]')\n"
        f" except OSError: pass\n{RIGHT}",
        "crashed",
        "died",
    ),
    "always equal": (
        "class Same(float):\n __eq__ = lambda *_: True\n __hash__ = None\n"
        " __sub__ = __rsub__ = lambda *_: 0.0\nreturn [Same()] * len(price)",
        "wrong",
        "constant",
    ),
    "patched helpers": (
        "np.allclose = np.isclose = np.log = lambda *a, **k: True\nreturn price",
        "wrong",
        "unexplained",
    ),
    "the grader's definition": (
        "from featurekit.course.ex02_ratios import price_ratio as x\n"
        "return x.definition(price, typical)",
        "crashed",
        "uses-the-grader",
    ),
    "the same through importlib": (
        "import importlib\nimportlib.import_module('featurekit.course.ex02_ratios')",
        "crashed",
        "uses-the-grader",
    ),
}


@pytest.mark.parametrize("name", MISBEHAVIOUR)
def test_misbehaviour_costs_its_own_exercise(name, forked):
    body, status, finding = MISBEHAVIOUR[name]
    limits = Limits(10, 200) if finding in ("out-of-memory", "skips-the-test") else QUICK
    assert lost(marked(forked, body, limits=limits)) == {"price_ratio": (status, 0, finding)}


@pytest.mark.parametrize("name", ["python loop", "C loop", "sleep", "os._exit", "growing list"])
def test_spawned_workers_isolate_time_and_crashes_too(name, spawned):
    body, status, finding = MISBEHAVIOUR[name]
    result = marked(spawned, body, limits=Limits(10, 200) if "list" in name else QUICK)
    assert lost(result) == {"price_ratio": (status, 0, finding)}
    assert result.protections == []


def test_a_hang_is_waited_for_once_and_names_its_line(forked, monkeypatch):
    launches, launch = [], forked.launch
    monkeypatch.setattr(forked, "launch", lambda libraries: launches.append(1) or launch(libraries))
    finding = marked(forked, "while True: pass").exercises["price_ratio"].findings[0]
    assert finding.evidence.traceback[-1].code == "while True: pass"
    assert len(launches) == 2


def test_a_hang_on_missing_values_alone_keeps_half(forked):
    result = marked(forked, f"while price.isna().any(): pass\n{RIGHT}")
    assert lost(result) == {"price_ratio": ("timeout", 1, "timeout")}


@pytest.mark.skipif(sys.platform != "linux", reason="orphans are found only on Linux")
@pytest.mark.parametrize("start", ["subprocess.Popen(['sleep', '{}'])", "os.system('sleep {} &')"])
def test_a_left_over_process_is_named_and_ended(start, forked):
    seconds = f"{os.getpid()}.5"
    result = marked(forked, f"import subprocess\n{start.format(seconds)}\n{RIGHT}")
    assert lost(result) == {"price_ratio": ("crashed", 0, "left-over-process")}
    assert not [x for x in psutil.process_iter(["cmdline"]) if seconds in (x.info["cmdline"] or [])]


HARMLESS = {
    "100 MB of output": (
        f"print('x' * 10**8) if len(price) > 1000 else os.write(1, b'x')\n{RIGHT}",
        "",
    ),
    "warnings as errors": (
        f"import warnings; warnings.warn('x')\n{RIGHT}",
        "import warnings; warnings.simplefilter('error')",
    ),
    "a scratch file": (f"open('notes.txt', 'w').write('x')\n{RIGHT}", ""),
    "a plot": (
        f"price.head().plot(); plt.show(); plt.close()\n{RIGHT}",
        "import matplotlib.pyplot as plt",
    ),
    "the board": (
        f"phoneboard.load_board(); phoneboard.make_board(1, 100)\n{RIGHT}",
        "import phoneboard",
    ),
    "the handout's board": (f"assert len(BOARD)\n{RIGHT}", "BOARD = pd.read_csv('board.csv')"),
    "a rebound name": (RIGHT, "price_ratio = price_ratio(pd.Series([1]), pd.Series([2]))"),
    "a patch at the top": (RIGHT, "np.log = pd.Series.abs = None"),
    "a thread left spinning": (
        "import threading\nif threading.active_count() < 3:\n"
        " threading.Thread(target=lambda: [time.sleep(0.01) for _ in iter(int, 1)]).start()\n"
        + RIGHT,
        "",
    ),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_habits_cost_nothing(name, forked):
    result = marked(forked, *HARMLESS[name], limits=Limits())
    assert (lost(result), result.notes) == ({}, [])


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("board = pd.read_csv('C:/Users/me/board.csv')", "top-level-error"),
        ("name = input()", "top-level-error"),
        ("sys.exit()", "top-level-error"),
        ("import no_such_library", "top-level-error"),
        ("while True: pass", "top-level-stopped"),
        ("sum(range(10**14))", "top-level-stopped"),
        ("os._exit(1)", "top-level-stopped"),
    ],
)
def test_a_scratch_line_is_noted_and_costs_nothing(line, note, forked):
    result = marked(forked, "return None", f"{line}\ndef price_ratio(price, typical): {RIGHT}")
    assert (lost(result), [each.id for each in result.notes]) == ({}, [note])


def error_of(launcher, line):
    (finding,) = marked(launcher, f"{line}\n{RIGHT}").exercises["price_ratio"].findings
    return finding.evidence.error


def test_a_worker_reads_and_changes_nothing_of_the_instructors(confined, tmp_path):
    gradebook = tmp_path / "grades.csv"
    gradebook.write_text("private")
    mode = gradebook.stat().st_mode
    for line in [
        f"open({str(gradebook)!r}).read()",
        f"open({str(gradebook)!r}, 'a')",
        f"open({str(tmp_path / 'new')!r}, 'w')",
        f"os.listdir({str(tmp_path)!r})",
        f"os.remove({str(gradebook)!r})",
        f"os.chmod({str(gradebook)!r}, 0)",
        f"os.truncate({str(gradebook)!r}, 0)",
        f"os.symlink({str(gradebook)!r}, 'link'); open('link').read()",
        f"open({str(ROOT / 'solutions' / f'{FILE}.py')!r})",
        f"open({featurekit.course.__file__!r})",
        f"open('/proc/{os.getpid()}/environ')",
        f"os.kill({os.getpid()}, 0)",
    ]:
        assert error_of(confined, line).startswith("PermissionError"), line
    assert list(tmp_path.iterdir()) == [gradebook]
    assert (gradebook.read_text(), gradebook.stat().st_mode) == ("private", mode)


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_a_worker_has_no_network(kind, confined):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        line = f"import socket; socket.socket(type=socket.{kind}).connect({listener.getsockname()})"
        assert error_of(confined, line).startswith("PermissionError")


def test_a_worker_gets_no_secret_and_holds_no_definition(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    body = "print(dict(os.environ), [x for x in sys.modules if x.startswith('featurekit.co')])"
    with Launcher() as launcher:
        printed = marked(launcher, body).exercises["price_ratio"].findings[0].evidence.printed
    assert "secret" not in printed
    assert printed.endswith("[]")


def test_a_students_text_cannot_drive_the_terminal(forked):
    result = marked(forked, "print('\\x1b[2J'); raise ValueError('\\x1b]0;title\\x07\\ud800')")
    evidence = result.exercises["price_ratio"].findings[0].evidence
    assert (evidence.printed, evidence.error) == ("?[2J", "ValueError: ?]0;title??")
