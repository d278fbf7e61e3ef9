"""The lecture's six pictures, drawn from a student's own results."""

from . import codes, comparison, dial, noise, prices
from .canvas import house_style

_PANELS = {
    "humps": prices.humps,
    "corridor": prices.corridor,
    "dial": dial.panels,
    "noise": noise.panels,
    "codes": codes.panels,
    "rulers": comparison.panels,
}
PICTURES = {name: house_style()(draw) for name, draw in _PANELS.items()}
