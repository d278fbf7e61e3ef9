"""The course as an nbgrader assignment. What runs in a student's kernel imports no nbgrader."""

ASSIGNMENT = "features"
NOTEBOOK = "features"
NOTEBOOK_FILE = f"{NOTEBOOK}.ipynb"


class BadCourse(Exception):
    """The instructor has something to put right first; the message says what."""
