"""The lecture's six pictures, drawn from a student's own results."""

from collections.abc import Callable

from featurekit.checking.calls import Student
from featurekit.checking.results import Result
from featurekit.reports.pictures import codes, dial, noise, prices, rulers
from featurekit.reports.pictures.canvas import house_style
from featurekit.reports.pictures.picture import Panel, Picture
from featurekit.reports.pictures.work import Work

__all__ = ["PICTURES", "Picture", "draw_picture", "draw_pictures"]

_PANELS: dict[str, Callable[[Work, str], list[Panel]]] = {
    "humps": prices.humps,
    "corridor": prices.corridor,
    "dial": dial.panels,
    "noise": noise.panels,
    "codes": codes.panels,
    "rulers": rulers.panels,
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
