"""For authors: the parts for a check of your own, one that compares several calls."""

from featurekit.auditor import encoders
from featurekit.engine.cases import Function
from featurekit.engine.evidence import call_text, given, grid, listed
from featurekit.engine.exercise import Symptom
from featurekit.engine.marks import Cost, Fault, leak
from featurekit.engine.results import Evidence, Finding, Measurement
from featurekit.engine.trial import Attempt, Trial

__all__ = [
    "Attempt",
    "Cost",
    "Evidence",
    "Fault",
    "Finding",
    "Function",
    "Measurement",
    "Symptom",
    "Trial",
    "call_text",
    "encoders",
    "given",
    "grid",
    "leak",
    "listed",
]
