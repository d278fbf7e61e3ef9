"""What the course's notebook calls. It needs no nbgrader, and loads the grader only when used."""

import sys
from typing import TYPE_CHECKING

from featurekit.text import hints, say

if TYPE_CHECKING:
    from featurekit.platforms.nbgrader.kernel import Kernel


def _kernel() -> "Kernel | None":
    """None when the caller is being marked: the grader runs these cells too, as a module."""
    main = vars(sys.modules["__main__"])
    if sys._getframe(2).f_globals is not main:
        return None
    from featurekit.platforms.nbgrader.kernel import this_kernel

    return None if this_kernel().busy else this_kernel()


def prepare() -> None:
    """Do the slow start now, so that it counts against no test cell's time limit."""
    if kernel := _kernel():
        kernel.prepare()


def check(exercise: str, lang: str = "en") -> None:
    """Mark one exercise, and show its points and what to fix."""
    if kernel := _kernel():
        kernel.check(exercise, lang)


def show(picture: str, lang: str = "en") -> None:
    """Draw one of the lecture's pictures from the functions in this notebook."""
    if kernel := _kernel():
        kernel.show(picture, lang)


def hint(exercise: str, level: int = 1, lang: str = "en") -> None:
    """Print the hints up to this level: the idea, the tool, the trap."""
    for name, text in zip(("idea", "tool", "trap")[:level], hints(exercise, lang)):
        print(f"{say(f'hint.{name}', lang)}: {text}\n")
