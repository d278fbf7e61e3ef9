"""The built wheel and sdist, and the kit installed from that wheel, away from the checkout."""

import json
import re
import sys
import tarfile
from email import message_from_bytes
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from answer_bank import ROOT, course
from featurekit.platforms.handout import handout_files
from shipping import (
    files_in,
    files_with_answers,
    model_answer,
    succeed,
    unzipped,
    wheel_installed_in,
)


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The wheel is built from the sdist, so neither can lack a file."""
    folder = tmp_path_factory.mktemp("dist")
    succeed([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT], folder)
    return folder


@pytest.fixture(scope="module")
def wheel(dist):
    [path] = dist.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def libraries(tmp_path_factory, wheel):
    """The site-packages of a new environment that holds the wheel, and borrows the rest."""
    [folder] = wheel_installed_in(tmp_path_factory.mktemp("venv"), wheel).glob("**/site-packages")
    return folder


@pytest.fixture(scope="module")
def installed(libraries):
    venv = next(folder for folder in libraries.parents if (folder / "pyvenv.cfg").exists())
    where = succeed(["python", "-c", "import featurekit; print(featurekit.__file__)"], venv, venv)
    assert Path(where.strip()).parent.parent.samefile(libraries)
    return lambda *arguments, cwd: succeed(["featurekit", *arguments], cwd, venv)


@pytest.fixture(scope="module")
def handout(installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    installed("handout", ".", cwd=folder)
    return files_in(folder)


def test_neither_the_wheel_nor_the_sdist_holds_an_answer(dist, wheel):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as archive:
        sdist = {member.name: archive.extractfile(member).read() for member in archive}
    for files in (sdist, unzipped(wheel.read_bytes())):
        assert any(name.endswith("featurekit/grading/marking.py") for name in files)
        assert not [name for name in files if re.search("(^|/)(solutions|tests|examples)/", name)]
        assert files_with_answers(files) == []


def test_a_plain_install_needs_no_jupyter(wheel):
    [metadata] = (
        x for name, x in unzipped(wheel.read_bytes()).items() if name.endswith("METADATA")
    )
    waiting, needed = message_from_bytes(metadata).get_all("Requires-Dist"), set()
    while waiting:
        each = Requirement(waiting.pop())
        if each.name not in needed and (not each.marker or each.marker.evaluate({"extra": ""})):
            needed.add(each.name)
            waiting += requires(each.name) or []
    assert {"pandas", "pytest", "pluggy"} <= needed
    assert not [name for name in needed if re.match("jupyter|ipy|nb|notebook", name)]


def test_the_handouts_wheel_holds_what_the_built_one_does(wheel, handout):
    built, packed = unzipped(wheel.read_bytes()), unzipped(handout[f"kit/{wheel.name}"])
    assert packed.keys() == built.keys()
    assert {Path(name).name for name in built if built[name] != packed[name]} == {"WHEEL", "RECORD"}
    assert {"LICENSE", "entry_points.txt"} <= {Path(name).name for name in packed}


def test_an_editable_install_gives_the_same_handout(wheel, handout):
    def without_metadata(files):
        # An editable install's metadata is as old as the install.
        files = {**files, **unzipped(files[f"kit/{wheel.name}"]), f"kit/{wheel.name}": b""}
        return {name: x for name, x in files.items() if ".dist-info/" not in name}

    editable, installed = (
        without_metadata(handout_files(course, course.language("en"))),
        without_metadata(handout),
    )
    assert [
        name for name in editable | installed if editable.get(name) != installed.get(name)
    ] == []


def test_the_installed_kit_grades_a_class(installed, tmp_path):
    (tmp_path / "class/model").mkdir(parents=True)
    for file in course.files:
        (tmp_path / f"class/model/{file}.py").write_text(model_answer(file), encoding="utf-8")
    installed("grade", "class", "--out", "marks", cwd=tmp_path)
    [result] = (tmp_path / "marks").rglob("result.json")
    assert json.loads(result.read_text(encoding="utf-8"))["score"] == 100


def test_the_installed_kit_checks_and_hides_the_course(installed, libraries, tmp_path):
    def reading(name, path):
        return f"def {name}(price, typical):\n    open({str(libraries / path)!r}).close()\n"

    (tmp_path / "ex02_ratios.py").write_text(
        f"{reading('price_ratio', 'phoneboard/table.py')}    return price / typical\n"
        f"{reading('price_gap', 'phonecourse/ex02_ratios.py')}    return price - typical\n",
        encoding="utf-8",
    )
    installed("check", "ex02_ratios.py", "--pass-mark", "0", "--json", "result.json", cwd=tmp_path)
    result = json.loads((tmp_path / "result.json").read_text(encoding="utf-8"))
    assert result["exercises"]["price_ratio"]["status"] == "passed"
    if "files" not in result["protections"]:
        pytest.skip("this system cannot confine a worker's files")
    [finding] = result["exercises"]["price_gap"]["findings"]
    assert finding["evidence"]["error"].startswith("PermissionError")
