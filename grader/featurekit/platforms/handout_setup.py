"""What the one-file notebook's first cell runs. Until pip is done, it can import no library."""

import importlib
import json
import re
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from importlib.metadata import PackageNotFoundError, distributions, version
from pathlib import Path

from featurekit.platforms.cell_error import CellError
from featurekit.text import say

NEEDS = "needs.json"
# pip would refuse the whole list over one version such as Ubuntu's 0.23ubuntu1.
_PIN = re.compile(r"\w[\w.-]*==\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?(\+\w+(\.\w+)*)?")
_LINES_OF_PIP = 12


def _numbers(release: str) -> list[int]:
    return [int(x) for x in re.findall(r"\d+", release)[:3]]


def _pins() -> str:
    """Of two copies of a package, the first on the path is the one in use."""
    found = {str(x.name).lower(): x.version for x in [*distributions()][::-1]}
    return "\n".join(filter(_PIN.fullmatch, (f"{name}=={x}" for name, x in found.items())))


def _pip_install(requirements: Iterable[str]) -> subprocess.CompletedProcess[str]:
    """With all that is installed held at its version: an upgrade would need a restart."""
    with tempfile.TemporaryDirectory() as folder:
        (pins := Path(folder, "pins.txt")).write_text(_pins(), "utf-8")
        options = ["--disable-pip-version-check", "--no-input", "--constraint", str(pins)]
        return subprocess.run(
            [sys.executable, "-m", "pip", "install", *options, *requirements],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )


def install_missing(needs: Mapping[str, str], lang: str) -> None:
    missing = {}
    for name, requirement in needs.items():
        try:
            present = version(name)
        except PackageNotFoundError:
            missing[name] = requirement
            continue
        if _numbers(present) < _numbers(requirement.partition(">=")[2].partition(",")[0]):
            print(say("setup.too-old", lang, name=name, version=present, requirement=requirement))
    if not missing:
        return
    print(say("setup.installing", lang, names=", ".join(missing)), flush=True)
    if (done := _pip_install(missing.values())).returncode:
        error = "\n".join(done.stdout.strip().split("\n")[-_LINES_OF_PIP:])
        raise CellError(say("setup.not-installed", lang, names=", ".join(missing), error=error))
    if site.ENABLE_USER_SITE:
        # Where the kernel's own folder is read-only, pip may have only just made this one.
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()


def _give(path: Path, content: bytes, lang: str) -> None:
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
        elif path.read_bytes() != content:
            print(say("setup.file-kept", lang, name=path))
    except OSError as error:
        print(say("setup.not-written", lang, name=path, error=error.strerror))


def set_up(folder: str, lang: str) -> None:
    """`folder` holds the unpacked kit. The working directory gets the data, and nothing else."""
    home = Path(folder)
    install_missing(json.loads((home / NEEDS).read_bytes()), lang)
    from featurekit.courses import default_course
    from featurekit.platforms.nbgrader.kernel import this_kernel
    from featurekit.settings import settings_for

    kernel, own = this_kernel(), settings_for(home).course
    kernel.use(home, home / own if own else default_course().folder)
    kernel.prepare()
    for name, content in kernel.course.given_files.items():
        _give(Path(name), content, lang)
    print(say("setup.ready", lang))
