"""The handout's CI files, run in a new virtual environment, and the reports that they give."""

import json
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
import xmlschema
import yaml
from markdown_it import MarkdownIt

from answer_bank import course
from featurekit.engine.results import Evidence, ExerciseResult, Finding, Note, Place, Result
from featurekit.grading.marking import versions
from featurekit.platforms.github import annotations, report_to_github, step_summary
from featurekit.platforms.handout import handout_files, write_new
from featurekit.reports.junit import junit_xml
from featurekit.text import LANGUAGES, say
from shipping import model_answer, run, succeed

WORKFLOW, PIPELINE = ".github/workflows/featurekit.yml", ".gitlab-ci.yml"
SCHEMA = xmlschema.XMLSchema(Path(__file__).with_name("junit.xsd"))
AWKWARD = "100%0A\n::warning::mine\r##[warning]mine\n````\n<h1>mine</h1> ]]> & \x00\x1b\ud800"
WORK = f"""\
import os


def price_ratio(price, typical):
    return price / typical


def price_gap(price, typical):
    return typical - price


def price_per_gb(board):
    print("::warning::mine")
    os.write(1, b"::warning::mine\\n")
    os.write(2, b"::warning::mine\\n")
    raise ValueError({AWKWARD!a})
"""
HANG = "\n\ndef phone_age(board, current_year):\n    while True:\n        pass\n"
SCORE = course.exercises["price_ratio"].points
needs_bash = pytest.mark.skipif(sys.platform == "win32", reason="both services run Linux")


def commands_in(log):
    """The workflow commands that GitHub's runner would act on, as (name, properties, message)."""
    commands, token = [], None
    for line in re.split("[\r\n]", log):
        found = re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line) or re.search(
            r"##\[([\w-]+) ?(.*?)\](.*)", line
        )
        if not found:
            continue
        name, listed, message = found.groups()
        if token:
            token = None if name == token else token
        elif name == "stop-commands":
            token = message
        else:
            pairs = (pair.split("=", 1) for pair in listed.split(",") if pair)
            commands.append((name, {key: unquote(x) for key, x in pairs}, unquote(message)))
    return commands


def page_of(summary):
    html = MarkdownIt("commonmark").enable("table").render(summary)
    return ElementTree.fromstring(f"<page>{html.replace(chr(27), '')}</page>")


def crashed(name, place, error="ValueError"):
    finding = Finding("crash", "correctness", evidence=Evidence(traceback=[place], error=error))
    return ExerciseResult(name, "ex02_ratios", "crashed", 0, 2, [finding], place=place)


def result_of(*exercises):
    return Result("", {exercise.name: exercise for exercise in exercises})


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    write_new(folder, handout_files(course, course.language("en")))
    return folder


@pytest.fixture(scope="module")
def job(repository):
    return yaml.safe_load((repository / WORKFLOW).read_text())["jobs"]["mark"]


@pytest.fixture(scope="module")
def venv(repository, job):
    """A new one, filled by the workflow's own step."""
    folder = repository / ".venv"
    succeed([sys.executable, "-m", "venv", folder], repository)
    install = next(step["run"] for step in job["steps"] if step.get("name") == "Install")
    succeed(["bash", "-ec", install], repository, folder, PIP_COMPILE="0")
    return folder


def test_the_workflow_reads_only_and_caches(repository, job):
    workflow = yaml.safe_load((repository / WORKFLOW).read_text())
    checkout, python = (step["with"] for step in job["steps"] if "uses" in step)
    assert workflow["permissions"] == {"contents": "read"}
    assert checkout == {"persist-credentials": False}
    assert python["cache"] == "pip" and (repository / python["cache-dependency-path"]).is_file()
    assert versions()["python"].startswith(python["python-version"] + ".")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_the_workflow(repository):
    assert succeed(["actionlint", WORKFLOW], repository) == ""


def test_gitlabs_schema_accepts_the_pipeline(repository):
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.gitlab-ci"]
    assert "ok" in succeed([*check, PIPELINE], repository)


@needs_bash
def test_the_requirements_are_all_that_a_student_needs(repository, venv):
    (repository / "exercises/ex02_ratios.py").write_text(model_answer("ex02_ratios"))
    points = sum(exercise.points for exercise in course.exercises_in("ex02_ratios"))
    assert f"Score: {points}/100" in run(["pytest", "exercises/"], repository, venv).stdout
    listed = succeed(["pip", "inspect"], repository, venv, PIP_QUIET="2")
    installed = {
        x["metadata"]["name"].lower(): x["metadata"] for x in json.loads(listed)["installed"]
    }
    assert not [name for name in installed if re.match("jupyter|ipy|nb|notebook", name)]
    for name in versions().keys() - {"python"}:
        assert installed[name]["version"] == versions()[name]


@needs_bash
def test_the_github_job_annotates_and_summarises(repository, job, venv, tmp_path):
    (repository / "exercises/ex02_ratios.py").write_text(WORK + HANG)
    summary = tmp_path / "summary.md"
    summary.write_text("Earlier text")
    github = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": repository}
    command = ["bash", "-ec", job["steps"][-1]["run"] + " --time-limit 2"]
    done = run(command, repository, venv, GITHUB_STEP_SUMMARY=summary, **github)

    assert done.returncode == 1 and "::warning::mine" in done.stdout
    commands = commands_in(done.stdout)
    assert {(name, x["file"]) for name, x, _ in commands} == {("error", "exercises/ex02_ratios.py")}
    lines = (WORK + HANG).split("\n")
    code = {x["title"].split()[0]: lines[int(x["line"]) - 1].strip() for _, x, _ in commands}
    assert code.pop("price_gap").startswith("def price_gap")
    assert code.pop("price_per_gb").startswith("raise ValueError")
    assert code.pop("phone_age") in ("while True:", "pass")
    assert not code

    page = page_of(summary.read_text(encoding="utf-8"))
    assert (page[0].text, page[1].text) == ("Earlier text", f"Score: {SCORE}/100")
    rows = [["".join(cell.itertext()) for cell in row] for row in page.find("table/tbody")]
    assert [row[0] for row in rows] == list(course.exercises)
    assert next(row[2:] for row in rows if row[0] == "phone_age") == ["timeout", "timeout"]
    assert page.find(".//h1") is None


@needs_bash
def test_the_gitlab_job_leaves_junit_when_the_work_fails(repository, venv):
    (repository / "exercises/ex02_ratios.py").write_text(WORK)
    job = yaml.safe_load((repository / PIPELINE).read_text())["mark"]
    done = run(["bash", "-ec", "\n".join(job["script"])], repository, venv)
    assert done.returncode == 1
    assert job["artifacts"]["when"] == job["cache"]["when"] == "always"
    report = repository / job["artifacts"]["reports"]["junit"]
    SCHEMA.validate(report)
    suite = ElementTree.parse(report).find("testsuite")
    failures = {case.get("name"): case.find("failure") for case in suite.iter("testcase")}
    assert list(failures) == list(course.exercises)
    assert [name for name, failure in failures.items() if failure is None] == ["price_ratio"]
    assert int(suite.get("failures")) == int(suite.get("tests")) - 1 == len(failures) - 1
    assert failures["price_gap"].get("type") == "wrong"
    assert "<h1>mine</h1> ]]> &" in failures["price_per_gb"].text
    assert suite.find("properties/property[@name='score']").get("value") == str(SCORE)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_students_text_stays_text(lang, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    place = Place("a,line=9::%0A\n<h1>mine</h1>.py", 3, code=AWKWARD)
    result = result_of(crashed("price_gap", place, AWKWARD))
    result = replace(result, notes=[Note("not-utf8", {"path": AWKWARD})])

    with report_to_github(result, lang):
        print("::warning::mine\nno end of line", end="")
    [(name, properties, message)] = commands_in(capsys.readouterr().out)
    assert (name, properties["file"], properties["line"]) == ("error", place.path, "3")
    assert message == f"{say('finding.crash', lang)}\n{AWKWARD[:-1]}?"

    page = page_of((tmp_path / "summary.md").read_text(encoding="utf-8"))
    assert {each.tag for each in page if "mine" in "".join(each.itertext())} == {"pre"}
    assert page.find(".//h1") is None and page.find("table") is not None
    SCHEMA.validate(junit_xml(result, lang))


def test_each_run_has_its_own_token(capsys, monkeypatch):
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    for _ in range(2):
        with report_to_github(result_of(), "en"):
            pass
    assert len(set(re.findall(r"::stop-commands::(\w{32})\n", capsys.readouterr().out))) == 2


def test_annotations_name_the_file_from_the_top_of_the_repository(tmp_path, monkeypatch):
    (tmp_path / "week3").mkdir()
    monkeypatch.chdir(tmp_path / "week3")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    result = result_of(crashed("a", Place("a.py", 7)), crashed("b", Place("b.ipynb", 7, cell=2)))
    assert [x for _, x, _ in commands_in("\n".join(annotations(result, "en")))] == [
        {"file": "week3/a.py", "line": "7", "title": "a 0/2"},
        {"file": "week3/b.ipynb", "title": "b 0/2"},
    ]


def test_a_syntax_error_is_told_once():
    place = Place("a.py", 7)
    finding = Finding("syntax-error", "correctness", {"place": str(place)})
    result = result_of(*(replace(crashed(name, place), findings=[finding]) for name in "abc"))
    assert len(annotations(result, "en")) == 1


@pytest.mark.parametrize("letter", ["`", "ї"])
def test_the_longest_reports_fit_githubs_limits(letter):
    place = Place("a.py", 1)
    result = result_of(*(crashed(name, place, letter * 50_000) for name in course.exercises))
    assert len(step_summary(result, "en").encode()) < 2**20
    assert len(annotations(result, "en")) == 10
