"""The student's repository: what it holds, and writing it without touching anyone's work."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

import jinja2

from featurekit.pins import REQUIREMENTS, installed
from featurekit.platforms.handout_wheel import kit_wheel
from featurekit.reports.saving import save
from featurekit.settings import SETTINGS_FILE
from featurekit.stubs import stub_files
from featurekit.text import say
from phoneboard.table import SNAPSHOT

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
"""The pinned libraries are known to install on the instructor's Python, so everyone gets that."""
_FROM_TEMPLATES = {
    SETTINGS_FILE: "featurekit.toml",
    "pytest.ini": "pytest.ini",
    ".gitignore": "gitignore",
    ".github/workflows/featurekit.yml": "github-workflow.yml",
    ".gitlab-ci.yml": "gitlab-ci.yml",
}


class InTheWay(Exception):
    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths


def render(template: str, **values: object) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("handout_templates")),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    return templates.get_template(f"{template}.jinja").render(python=PYTHON, **values).encode()


def kit_files() -> dict[str, bytes]:
    """The kit, and the requirements that install it with the libraries that run here."""
    name, wheel = kit_wheel()
    # No index has a local build such as 2.1.0+mkl, only its release.
    pins = {library: version.partition("+")[0] for library, version in installed().items()}
    requirements = render("requirements.txt", wheel=f"./kit/{name}", pins=pins)
    return {REQUIREMENTS: requirements, f"kit/{name}": wheel}


def handout_files(lang: str) -> dict[str, bytes]:
    return {
        "README.md": (say("handout.readme", lang, python=PYTHON) + "\n").encode(),
        **{f"exercises/{name}": code.encode() for name, code in stub_files(lang).items()},
        "board.csv": SNAPSHOT.read_bytes(),
        **{path: render(template, lang=lang) for path, template in _FROM_TEMPLATES.items()},
        **kit_files(),
    }


def _in_the_way(path: Path, content: bytes) -> Path | None:
    if os.path.lexists(path):
        return None if path.is_file() and path.read_bytes() == content else path
    return next((x for x in path.parents if os.path.lexists(x) and not x.is_dir()), None)


def write_new(folder: Path, files: Mapping[str, bytes]) -> None:
    """Adds the files that are missing. If any is there with other content, writes nothing."""
    obstacles = (_in_the_way(folder / name, content) for name, content in files.items())
    if paths := list(dict.fromkeys(filter(None, obstacles))):
        raise InTheWay(paths)
    for name, content in files.items():
        if not (folder / name).exists():
            save(folder / name, content)
