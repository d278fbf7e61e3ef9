"""What the course's notebook calls. It needs no nbgrader, and loads the grader only when used."""

import sys
from typing import TYPE_CHECKING

from featurekit.submissions.names import PACKAGE

if TYPE_CHECKING:
    from featurekit.platforms.nbgrader.kernel import Kernel


def _kernel(from_any_module: bool = False) -> "Kernel | None":
    """None when the caller is being marked: the grader runs these cells too, as a module."""
    caller, main = sys._getframe(2).f_globals, vars(sys.modules["__main__"])
    if caller.get("__package__") == PACKAGE or not (from_any_module or caller is main):
        return None
    from featurekit.platforms.nbgrader.kernel import this_kernel

    return None if this_kernel().busy else this_kernel()


def prepare() -> None:
    """Do the slow start now, so that it counts against no test cell's time limit."""
    if kernel := _kernel():
        kernel.prepare()


def check(exercise: str, lang: str | None = None, points: int | None = None) -> None:
    """Mark one exercise, and show its points and what to fix. `points` is its weight."""
    if kernel := _kernel():
        kernel.check(exercise, kernel.language(lang), points)


def total(lang: str | None = None) -> None:
    """Mark every exercise as it stands now, and show the total and what is left."""
    if kernel := _kernel():
        kernel.total(kernel.language(lang))


def show(picture: str, lang: str | None = None) -> None:
    """Draw one of the course's pictures from the functions in this notebook."""
    if kernel := _kernel():
        kernel.show(picture, kernel.language(lang))


def hint(exercise: str | None = None, level: int | None = None, lang: str | None = None) -> None:
    """Show one hint more than last time, or those up to `level`: the idea, the tool, the trap.

    Without a name: for the exercise that last failed its check, or else the first unsolved.
    """
    if kernel := _kernel(from_any_module=True):
        kernel.hint(exercise, level, kernel.language(lang))
