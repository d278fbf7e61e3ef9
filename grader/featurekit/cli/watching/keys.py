"""Single keys, read without waiting. The terminal is put back however the program ends."""

import _thread
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_FROM_UKRAINIAN_LAYOUT = str.maketrans("рдтзкй", "hlnprq")
# An arrow or a function key arrives as several characters, with letters among them.
_SPECIAL_KEY = re.compile(r"\x1b[\[O][\d;]*.|[\x00\xe0].")

if sys.platform == "win32":
    import msvcrt

    interrupt_main_thread = _thread.interrupt_main

    @contextmanager
    def _unbuffered() -> Iterator[Callable[[], str]]:
        yield lambda: click.getchar() if msvcrt.kbhit() else ""

else:
    import select
    import termios
    import tty

    def interrupt_main_thread() -> None:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def _typed() -> str:
        return os.read(0, 1024).decode(errors="ignore") if select.select([0], [], [], 0)[0] else ""

    @contextmanager
    def _unbuffered() -> Iterator[Callable[[], str]]:
        settings = termios.tcgetattr(0)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # After Ctrl-Z and `fg`, the terminal has the shell's settings again.
        signal.signal(signal.SIGCONT, lambda *_: tty.setcbreak(0))
        try:
            tty.setcbreak(0, termios.TCSANOW)
            yield _typed
        finally:
            signal.signal(signal.SIGCONT, signal.SIG_DFL)
            termios.tcsetattr(0, termios.TCSAFLUSH, settings)


@contextmanager
def keyboard(wanted: bool) -> Iterator[Callable[[], str] | None]:
    """Gives what returns the keys pressed since its last call, or None if nobody can type."""
    if not (wanted and sys.stdin.isatty()):
        yield None
        return
    # `q` works as Ctrl-C does, which the parent process may have left ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with _unbuffered() as typed:
        yield lambda: _SPECIAL_KEY.sub("", typed()).lower().translate(_FROM_UKRAINIAN_LAYOUT)
