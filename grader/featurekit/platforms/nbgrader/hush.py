"""Keep a marking out of the cell's output: to nbgrader, one byte on stderr means 0 points."""

import builtins
import os
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from featurekit.workers.program import refuse_input


@contextmanager
def _replaced(names: dict[str, Any], name: str, value: object) -> Iterator[None]:
    before = {name: names[name]} if name in names else {}
    names[name] = value
    try:
        yield
    finally:
        names.pop(name, None)
        names.update(before)


@contextmanager
def _discarded(descriptor: int) -> Iterator[None]:
    kept, nowhere = os.dup(descriptor), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, descriptor)
    try:
        yield
    finally:
        os.dup2(kept, descriptor)
        os.close(kept)
        os.close(nowhere)


def _figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def _close_figures_but(earlier: set[int]) -> None:
    for number in _figures() - earlier:
        sys.modules["matplotlib.pyplot"].close(number)


@contextmanager
def hushed(names: dict[str, Any], shell: Any) -> Iterator[None]:
    """Nothing is shown or asked, the kernel cannot be told to exit, and chance is put back."""
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(_close_figures_but, _figures())
        stack.enter_context(_replaced(vars(builtins), "input", refuse_input))
        stack.enter_context(_replaced(vars(sys), "breakpointhook", lambda *_, **__: None))
        if shell:
            for name in ("exit", "quit"):
                if names.get(name) is shell.exiter:
                    stack.enter_context(_replaced(names, name, sys.exit))
            stack.enter_context(
                _replaced(vars(shell.display_pub), "publish", lambda *_, **__: None)
            )
            # A logger holds on to the kernel's streams, and compiled code writes past them.
            for descriptor, stream in enumerate([sys.stdout, sys.stderr], 1):
                stack.enter_context(_replaced(vars(stream), "write", len))
                stack.enter_context(_discarded(descriptor))
        yield
