"""The lecture's six pictures, drawn from a student's own results."""

from collections.abc import Callable

from featurekit.checking.calls import Student
from featurekit.checking.results import Result
from featurekit.reports.pictures.canvas import house_style
from featurekit.reports.pictures.codes import codes
from featurekit.reports.pictures.dial import dial
from featurekit.reports.pictures.noise import noise
from featurekit.reports.pictures.picture import Panel, Picture
from featurekit.reports.pictures.prices import corridor, humps
from featurekit.reports.pictures.rulers import rulers
from featurekit.reports.pictures.work import Work

__all__ = ["PICTURES", "Picture", "draw_picture", "draw_pictures"]

_PANELS: dict[str, Callable[[Work, str], list[Panel]]] = {
    "humps": humps,
    "corridor": corridor,
    "dial": dial,
    "noise": noise,
    "codes": codes,
    "rulers": rulers,
}
PICTURES = tuple(_PANELS)


def _draw(name: str, work: Work, lang: str) -> Picture:
    with house_style():
        return Picture(name, lang, _PANELS[name](work, lang))


def draw_picture(name: str, student: Student, lang: str) -> Picture:
    if name not in PICTURES:
        raise ValueError(f"there is no picture {name!r}; choose from {', '.join(PICTURES)}")
    return _draw(name, Work(student), lang)


def draw_pictures(student: Student, result: Result, lang: str) -> list[Picture]:
    """All of them. What `result` shows as not attempted or timed out is not called again."""
    work = Work(student, result)
    return [_draw(name, work, lang) for name in PICTURES]
