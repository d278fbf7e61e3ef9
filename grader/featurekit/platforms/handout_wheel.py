"""Pack the installed kit as a wheel again, with no build tool and no network."""

import base64
import csv
import hashlib
import io
import re
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path

import featurekit

# The allow-list: files of these kinds, inside the packages asked for.
SUFFIXES = (".py", ".typed", ".toml", ".csv", ".jinja", ".html", ".css", ".js")
STARTER = "/authoring/starter/"
"""It holds the model answers of a course that was started from it."""
METADATA_FILES = ("METADATA", "entry_points.txt")
_WHEEL = b"Wheel-Version: 1.0\nGenerator: featurekit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_UNIX = 3


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """The same files give the same bytes: no member carries a date or an owner."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = _UNIX
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _package_files(packages: Sequence[Path]) -> Iterator[tuple[str, bytes]]:
    # An editable install records none of these files, so they are found beside the code.
    for folder in [Path(featurekit.__file__).parent, *packages]:
        for path in folder.rglob("*"):
            name = path.relative_to(folder.parent)
            hidden = any(part.startswith(".") for part in name.parts)
            if path.suffix in SUFFIXES and path.is_file() and not hidden:
                yield name.as_posix(), path.read_bytes()


def _record(files: Mapping[str, bytes], own_name: str) -> bytes:
    page = io.StringIO()
    writer = csv.writer(page, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        writer.writerow([name, f"sha256={digest.decode()}", len(content)])
    writer.writerow([own_name, "", ""])
    return page.getvalue().encode()


def kit_wheel(packages: Sequence[Path], is_whole: bool) -> tuple[str, bytes]:
    """The wheel's file name and content. One that lacks the default course has its own version."""
    installed = distribution("featurekit")
    version = installed.version if is_whole else f"{installed.version.partition('+')[0]}+engine"
    info = f"featurekit-{version}.dist-info"
    files = {x: y for x, y in sorted(_package_files(packages)) if is_whole or STARTER not in x}
    licences = [f"licenses/{name}" for name in installed.metadata.get_all("License-File", [])]
    for name in (*METADATA_FILES, *licences):
        path = installed.locate_file(f"featurekit-{installed.version}.dist-info/{name}")
        files[f"{info}/{name}"] = Path(str(path)).read_bytes()
    if not is_whole:
        # The description under the headers is the README, which is about the default course.
        headers = re.split(rb"\r?\n\r?\n", files[f"{info}/METADATA"])[0]
        files[f"{info}/METADATA"] = (
            re.sub(rb"(?m)^Version: .*", f"Version: {version}".encode(), headers) + b"\n"
        )
    files[f"{info}/WHEEL"] = _WHEEL
    record = f"{info}/RECORD"
    return f"featurekit-{version}-py3-none-any.whl", zipped(
        files | {record: _record(files, record)}
    )
