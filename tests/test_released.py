"""What 0.1.0 stored still opens and marks the same. tests/released/ holds its own output."""

import json
import shutil

from answer_bank import EN, ROOT
from featurekit.reports.pages import feedback_page
from featurekit.reports.result_json import from_document, to_json
from shipping import succeed

RELEASED = ROOT / "tests" / "released"
STORED = json.loads((RELEASED / "result.json").read_bytes())


def marks_of(document):
    return {
        name: (each["score"], [x["id"] for x in each["findings"]])
        for name, each in document["exercises"].items()
    }


def test_a_result_opens_whole():
    result = from_document(STORED)
    assert json.loads(to_json(result, EN, fingerprint=STORED["fingerprint"])) == STORED
    assert f"<b>{STORED['score']}</b>" in feedback_page(result, EN)


def test_a_marks_folder_goes_on_with_the_same_marks(tmp_path):
    shutil.copytree(ROOT / "examples/class/leaky", tmp_path / "class/leaky")
    (tmp_path / "marks/leaky").mkdir(parents=True)
    shutil.copy(RELEASED / "result.json", tmp_path / "marks/leaky")
    (tmp_path / "marks/grades.csv").write_text("student,total\nleaky,99\n")
    absent = json.dumps(STORED | {"student": "absent"})
    (tmp_path / "marks/absent").mkdir()
    (tmp_path / "marks/absent/result.json").write_text(absent)
    (tmp_path / "featurekit.toml").write_text('lang = "uk"\n')
    assert "Moved" not in succeed(["featurekit", "grade", "class", "--out", "marks"], tmp_path)
    again = json.loads((tmp_path / "marks/leaky/result.json").read_bytes())
    assert (again["lang"], marks_of(again)) == ("uk", marks_of(STORED))
    assert again["seed"] == STORED["seed"]
    assert f'"absent",{STORED["score"]},' in (tmp_path / "marks/grades.csv").read_text("utf-8")
    assert "leaky,99" in (tmp_path / "marks/grades-edited-1.csv").read_text()


def test_an_nbgrader_course_marks_the_same_on_both_paths(tmp_path):
    from nbgrader.api import Gradebook

    shutil.copy(RELEASED / "nbgrader_config.py.txt", tmp_path / "nbgrader_config.py")
    for folder in ("source", "submitted/made-up"):
        (tmp_path / folder / "features").mkdir(parents=True)
        shutil.copy(RELEASED / "features.ipynb", tmp_path / folder / "features")
    succeed(["nbgrader", "generate_assignment", "features"], tmp_path, HOME=tmp_path)
    for command in ("featurekit nbgrader autograde", "nbgrader autograde features --force"):
        succeed(command.split(), tmp_path, HOME=tmp_path)
        with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
            assert book.find_submission("features", "made-up").score == 3
