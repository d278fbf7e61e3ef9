"""The student's repository: what it holds, and writing it without touching anyone's work."""

import os
import sys
from collections.abc import Mapping
from importlib.metadata import packages_distributions, version
from pathlib import Path

import jinja2

from featurekit.courses import Course
from featurekit.platforms.handout_wheel import kit_wheel
from featurekit.reports.saving import save
from featurekit.settings import SETTINGS_FILE
from featurekit.stubs import stub_files
from featurekit.submissions.pins import REQUIREMENTS, installed
from featurekit.text import Lang, say, say_if_any

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
"""The pinned libraries are known to install on the instructor's Python, so everyone gets that."""
COURSE_COPY = "kit/course"
_FROM_TEMPLATES = {
    "pytest.ini": "pytest.ini",
    ".gitignore": "gitignore",
    ".github/workflows/featurekit.yml": "github-workflow.yml",
    ".gitlab-ci.yml": "gitlab-ci.yml",
}


class InTheWay(Exception):
    def __init__(self, paths: list[Path]) -> None:
        listed = "".join(f"\n  {path}" for path in paths)
        super().__init__(
            f"nothing was written, since it would overwrite:{listed}\nGive a new folder."
        )


def render(template: str, **values: object) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("handout_templates")),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    return templates.get_template(f"{template}.jinja").render(python=PYTHON, **values).encode()


def course_files(course: Course) -> dict[str, bytes]:
    """The default course travels in the wheel; any other, beside it."""
    shipped = {} if course.is_default else course.shipped_files
    return {f"{COURSE_COPY}/{name}": content for name, content in shipped.items()}


def settings_file(course: Course, lang: Lang) -> bytes:
    own = f'course = "{COURSE_COPY}"\n' * (not course.is_default)
    return f'lang = "{lang}"\n{own}{course.assignment.as_toml()}'.encode()


def public_packages(course: Course) -> dict[str, str]:
    """Of the course's packages, those that an index has, with the names to install them by."""
    owners = packages_distributions() if course.manifest.packages and not course.is_default else {}
    return {
        x: y[0]
        for x in course.manifest.packages
        if (y := owners.get(x, ["featurekit"])) != ["featurekit"]
    }


def course_wheel(course: Course) -> tuple[str, bytes]:
    public = public_packages(course)
    own = [folder for folder in course.packages if folder.name not in public]
    return kit_wheel([*own, *[course.folder] * course.is_default], course.is_default)


def kit_files(course: Course) -> dict[str, bytes]:
    """The kit, the course, and the requirements that install them with the libraries here."""
    name, wheel = course_wheel(course)
    libraries = installed() | {each: version(each) for each in public_packages(course).values()}
    # No index has a local build such as 2.1.0+mkl, only its release.
    pins = {library: number.partition("+")[0] for library, number in libraries.items()}
    requirements = render("requirements.txt", wheel=f"./kit/{name}", pins=pins)
    return {REQUIREMENTS: requirements, f"kit/{name}": wheel, **course_files(course)}


def _readme(course: Course, lang: Lang) -> bytes:
    explore = say_if_any("handout.explore", lang)
    words = {"title": say("course.title", lang), "explore": explore and f"{explore}\n\n"}
    return (
        say("handout.readme", lang, python=PYTHON, first=course.files[0], **words) + "\n"
    ).encode()


def handout_files(course: Course, lang: Lang) -> dict[str, bytes]:
    return {
        "README.md": _readme(course, lang),
        **{f"exercises/{name}": code.encode() for name, code in stub_files(course, lang).items()},
        **course.given_files,
        SETTINGS_FILE: settings_file(course, lang),
        **{path: render(template) for path, template in _FROM_TEMPLATES.items()},
        **kit_files(course),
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
