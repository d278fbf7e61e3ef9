"""A result as JUnit XML, one test case to an exercise."""

import re
from xml.etree import ElementTree

from featurekit.engine.results import Result
from featurekit.reports.terminal import failure_text, note_lines, summary_lines
from featurekit.text import Lang

# XML 1.0 cannot hold these at all, and ElementTree would write them as they are.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(result: Result, lang: Lang) -> str:
    """An exercise that is not attempted fails: as a skip, it would show empty work as green."""
    exercises = result.exercises.values()
    failures = sum(exercise.status != "passed" for exercise in exercises)
    counts = {"name": "featurekit", "tests": str(len(exercises)), "failures": str(failures)}
    root = ElementTree.Element("testsuites", counts, errors="0")
    suite = ElementTree.SubElement(root, "testsuite", counts, errors="0")
    properties = ElementTree.SubElement(suite, "properties")
    facts = {"score": result.score, "max_score": result.max_score, "seed": result.seed}
    for name, value in {**facts, **result.versions}.items():
        ElementTree.SubElement(properties, "property", name=name, value=str(value))
    for exercise in exercises:
        # GitLab follows a case from push to push by its name, so the score stays out of that.
        case = ElementTree.SubElement(
            suite, "testcase", classname=exercise.file, name=exercise.name
        )
        if exercise.status != "passed":
            message = " ".join(finding.say(lang) for finding in exercise.findings)
            failure = ElementTree.SubElement(case, "failure", type=exercise.status, message=message)
            failure.text = failure_text(exercise, lang)
    closing = [*note_lines(result.notes, lang), *summary_lines(result, lang)]
    ElementTree.SubElement(suite, "system-out").text = "\n".join(closing)
    ElementTree.indent(root)
    xml = ElementTree.tostring(root, encoding="unicode")
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _FORBIDDEN.sub("\ufffd", xml) + "\n"
