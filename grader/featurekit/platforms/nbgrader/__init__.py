"""A course as an nbgrader assignment. What runs in a student's kernel imports no nbgrader."""

from featurekit.courses import Course


class BadAssignment(Exception):
    """The instructor has something to put right first; the message says what."""


def notebook_file(course: Course) -> str:
    return f"{course.manifest.name}.ipynb"
