"""A picture is a few panels. Each is an image of its own, so that they stack on a phone."""

from collections.abc import Sequence
from dataclasses import dataclass

from featurekit.reports.rendering import render


@dataclass(frozen=True)
class Reading:
    """A number from the student's result, beside the one to expect."""

    label: str
    yours: str
    expected: str
    source: str = "lecture"
    """Where the expected one comes from: the text `source.<source>`."""


@dataclass(frozen=True)
class Panel:
    name: str
    """Its title is the text `panel.<name>`."""
    exercise: str
    """Whose result it shows; empty if it shows many."""
    image: str = ""
    """A data URL; empty for a placeholder."""
    readings: Sequence[Reading] = ()
    failing: bool = False
    hidden_rows: int = 0
    """Beyond the axes, or without a value."""


@dataclass(frozen=True)
class Picture:
    name: str
    lang: str
    panels: Sequence[Panel]

    @property
    def is_drawn(self) -> bool:
        return any(panel.image for panel in self.panels)

    @property
    def waits_for(self) -> list[str]:
        return list(dict.fromkeys(x.exercise for x in self.panels if x.exercise and not x.image))

    def _repr_html_(self) -> str:
        return render("lone_picture.html", self.lang, picture=self)

    def __repr__(self) -> str:
        # A notebook stores this beside the HTML; the default would repeat every image.
        return f"<Picture {self.name}>"
