"""Other people's code in real workers. Every file and listener here is the test's own."""

import ctypes
import os
import platform
import socket
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

from answer_bank import ROOT, course
from featurekit import Case
from featurekit.engine.calls import Callee
from featurekit.grading.marking import mark_submission
from featurekit.submissions.submission import Source, Submission
from featurekit.workers.guard import Run
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Budget, Limits
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent

FILE = "ex02_ratios"
SOLUTION = (ROOT / "solutions" / f"{FILE}.py").read_text(encoding="utf-8")
QUICK = Limits(seconds=0.7, memory_mb=200)
RIGHT = "return price / typical"


@pytest.fixture(scope="module")
def forked():
    with Launcher(course) as launcher:
        yield launcher


@pytest.fixture
def spawned(monkeypatch):
    monkeypatch.setenv("FEATUREKIT_WORKERS", "spawn")
    with Launcher(course) as launcher:
        yield launcher


def offered():
    """Asked of the kernel itself, so that a sandbox which fails to start skips no test."""
    if sys.platform != "linux":
        return set()
    landlock = ctypes.CDLL(None).syscall(444, None, 0, 1)
    seccomp = "Seccomp:" in Path("/proc/self/status").read_text()
    known = platform.machine() in ("x86_64", "aarch64")
    offers = {"files": landlock >= 1, "signals": landlock >= 6, "network": seccomp and known}
    return {name for name, is_offered in offers.items() if is_offered}


def needs(protection):
    return pytest.mark.skipif(
        protection not in offered(), reason=f"no {protection} protection here"
    )


def marked(launcher, body, top="", limits=QUICK):
    """ex02 solved, but for `price_ratio`, which comes second of its six exercises."""
    function = "def price_ratio(price, typical):\n" + textwrap.indent(body, "    ")
    code = f"import os, sys, time\n{SOLUTION}\n{function}\n{top}\n"
    submission = Submission({FILE: Source(f"{FILE}.py", (code,))})
    return mark_submission(course, "", submission, launcher, limits, files=[FILE])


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
    "a forged fault": (
        'for fd in range(3, 30):\n try: os.write(fd, b\'\\0\\0\\0\\15{"fault":"x"}\')\n'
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
        "one-column-decides",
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
def test_a_left_over_process_costs_nothing_and_is_ended(start, forked):
    seconds = f"{os.getpid()}.5"
    result = marked(forked, f"import subprocess\n{start.format(seconds)}\n{RIGHT}")
    assert lost(result) == {}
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
    "a patch in a call": (
        "import builtins, pickle\nratio = price / typical\n"
        "pd.Series.copy = pickle.loads = builtins.len = None\nreturn ratio",
        "",
    ),
    "a path that is no text": (RIGHT, "sys.path.append(None)"),
    "an Arrow string": (
        f"pd.Series(['a', 'b'] * 1000, dtype='string[pyarrow]').str.upper()\n{RIGHT}",
        "",
    ),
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


SLEEPS = "\n".join(["time.sleep(3600)"] * 50)
PAST_THE_BUDGET = {
    "scratch files": (
        "for n in range(6):\n with open(f'{n}', 'wb') as file: file.truncate(10**8)",
        "too-much-space",
    ),
    "nested folders": ("for _ in range(1200): os.mkdir('a'); os.chdir('a')", "too-much-space"),
    "fifty sleeps": (SLEEPS, "too-much-time"),
}


@pytest.mark.parametrize("name", PAST_THE_BUDGET)
def test_a_submission_past_its_budget_is_stopped_and_leaves_no_file(name, forked):
    top, note = PAST_THE_BUDGET[name]
    result = marked(forked, RIGHT, top, Limits(0.2 if top is SLEEPS else 10))
    assert lost(result)["price_deviation"] == ("todo", 0, "over-budget")
    assert result.notes[-1].id == note and result.notes[-1].say("uk")
    assert list(forked._root.iterdir()) == []


def test_children_share_the_memory_limit(forked):
    hog = "def hog(_):\n    held = b'x' * 150 * 2**20\n    time.sleep(5)"
    body = f"import multiprocessing\nmultiprocessing.Pool(4).map(hog, range(4), 1)\n{RIGHT}"
    result = marked(forked, body, hog, Limits(10, 128))
    assert lost(result) == {"price_ratio": ("crashed", 0, "out-of-memory")}


def test_a_childs_work_counts_as_work(forked):
    body = "import multiprocessing\nmultiprocessing.Pool(1).apply(sum, [range(10**14)])"
    assert lost(marked(forked, body)) == {"price_ratio": ("timeout", 0, "timeout")}


def test_allowances_grow_with_the_calls(guard, monkeypatch):
    """200 calls of 4 CPU seconds each, on 500 rows."""
    budget = Budget(Limits())
    for _ in range(200):
        budget.earned += budget.limits.earned_by(500)
        budget.spend(cpu=4.2, waiting=0, wall=10)
    assert budget.overdrawn is None

    def calls_answered(seconds):
        monkeypatch.setattr(guard, "run", lambda *_, **__: Run(seconds=seconds))
        work = Submission({FILE: Source("", ("def price_gap(price, typical): return 1",))})
        student, callee = LocalStudent(Loader(work, guard), guard), Callee(FILE, "price_gap", ())
        student.find(callee)
        return len(student.call(callee, [Case.of(price=[1] * 500)] * 200))

    assert calls_answered(4.2) == 200 > calls_answered(20)


def error_of(launcher, line):
    (finding,) = marked(launcher, f"{line}\n{RIGHT}").exercises["price_ratio"].findings
    return finding.evidence.error


def test_every_protection_that_the_kernel_offers_is_on(forked):
    assert set(marked(forked, RIGHT).protections) == offered()


@needs("signals")
def test_a_worker_signals_nobody_else(forked):
    assert error_of(forked, f"os.kill({os.getpid()}, 0)").startswith("PermissionError")


@needs("network")
def test_a_worker_changes_no_files_mode_or_time(forked, tmp_path):
    before = tmp_path.stat()
    marked(forked, f"os.chmod({str(tmp_path)!r}, 0); os.utime({str(tmp_path)!r}, (1, 1))")
    assert (tmp_path.stat().st_mode, tmp_path.stat().st_mtime) == (before.st_mode, before.st_mtime)


@needs("network")
@pytest.mark.parametrize("mode", ["os.O_RDONLY", "3"])
def test_opening_to_read_empties_no_file(forked, mode):
    # Landlock allows this in the worker's own folder, as older kernels do everywhere.
    line = f"os.open('board.csv', {mode} | os.O_TRUNC)"
    assert error_of(forked, line).startswith("PermissionError")


@needs("network")
@pytest.mark.parametrize("kind", ["SOCK_DGRAM", "SOCK_RAW"])
def test_a_socket_pair_reaches_no_other_socket(forked, tmp_path, kind):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address := str(tmp_path / "s"))
        line = f"import socket; socket.socketpair(type=socket.{kind})[0].sendto(b'x', {address!r})"
        assert error_of(forked, line).startswith("PermissionError")
        with pytest.raises(BlockingIOError):
            listener.recv(1, socket.MSG_DONTWAIT)


@needs("files")
def test_a_worker_holds_its_own_folder_in_proc_so_that_the_kernel_keeps_it(forked):
    held = "[os.path.realpath(f'/proc/self/fd/{x}') for x in range(30)]"
    assert lost(marked(forked, f"assert f'/proc/{{os.getpid()}}' in {held}\n{RIGHT}")) == {}


@needs("files")
def test_a_worker_reads_and_changes_nothing_of_the_instructors(forked, tmp_path):
    gradebook = tmp_path / "grades.csv"
    gradebook.write_text("private")
    for line in [
        f"open({str(gradebook)!r}).read()",
        f"open({str(gradebook)!r}, 'a')",
        f"open({str(tmp_path / 'new')!r}, 'w')",
        "os.listdir('/dev/shm')",
        f"os.listdir({str(tmp_path)!r})",
        f"os.remove({str(gradebook)!r})",
        f"os.truncate({str(gradebook)!r}, 0)",
        f"os.symlink({str(gradebook)!r}, 'link'); open('link').read()",
        f"open({str(ROOT / 'solutions' / f'{FILE}.py')!r})",
        f"open({str(course.folder / f'{FILE}.py')!r})",
        f"open('/proc/{os.getpid()}/environ')",
    ]:
        assert error_of(forked, line).startswith("PermissionError"), line
    assert list(tmp_path.iterdir()) == [gradebook]
    assert gradebook.read_text() == "private"


@needs("network")
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_a_worker_has_no_network(kind, forked):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        line = f"import socket; socket.socket(type=socket.{kind}).connect({listener.getsockname()})"
        assert error_of(forked, line).startswith("PermissionError")


def test_a_worker_gets_no_secret_and_holds_no_definition(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    body = "print(dict(os.environ), [x for x in sys.modules if 'course.' in x])"
    with Launcher(course) as launcher:
        printed = marked(launcher, body).exercises["price_ratio"].findings[0].evidence.printed
    assert "secret" not in printed
    assert printed.endswith("[]")


def test_a_students_text_cannot_drive_the_terminal(forked):
    result = marked(forked, "print('\\x1b[2J'); raise ValueError('\\x1b]0;title\\x07\\ud800')")
    evidence = result.exercises["price_ratio"].findings[0].evidence
    assert (evidence.printed, evidence.error) == ("?[2J", "ValueError: ?]0;title??")
