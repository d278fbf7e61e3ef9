"""What the course's notebook calls. It needs no nbgrader, and loads the grader only when used."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from featurekit.courses import language_for, whole_course_for
from featurekit.submissions.names import PACKAGE
from featurekit.text import HINT_LEVELS, hints, say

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


def check(exercise: str, lang: str | None = None, points: int | None = None) -> None:
    """Mark one exercise, and show its points and what to fix. `points` is its weight."""
    if kernel := _kernel():
        kernel.check(exercise, kernel.course.language(lang), points)


def show(picture: str, lang: str | None = None) -> None:
    """Draw one of the course's pictures from the functions in this notebook."""
    if kernel := _kernel():
        kernel.show(picture, kernel.course.language(lang))


def hint(exercise: str, level: int = 1, lang: str | None = None) -> None:
    """Print the hints up to this level: the idea, the tool, the trap."""
    # The grader runs these cells too, and hides the course from them.
    if sys._getframe(1).f_globals.get("__package__") == PACKAGE:
        return
    language = language_for(whole_course_for(Path.cwd(), trusted=True), Path.cwd(), lang)
    for name, text in zip(HINT_LEVELS[:level], hints(exercise, language)):
        print(f"{say(f'hint.{name}', language)}: {text}\n")
