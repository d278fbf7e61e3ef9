"""Pack the installed kit as a wheel again, with no build tool and no network."""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Collection, Iterator, Mapping
from importlib.metadata import distribution
from pathlib import Path

import featurekit
import phoneboard

# The allow-list: files of these kinds, inside these packages.
PACKAGES = (featurekit, phoneboard)
SUFFIXES = (".py", ".typed", ".toml", ".csv", ".jinja", ".html", ".css", ".js")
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


def _package_files() -> Iterator[tuple[str, bytes]]:
    # An editable install records none of these files, so they are found beside the code.
    for package in PACKAGES:
        folder = Path(package.__file__ or "").parent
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


def kit_wheel() -> tuple[str, bytes]:
    """The wheel's file name and its content."""
    installed = distribution("featurekit")
    stem = f"featurekit-{installed.version}"
    files = dict(sorted(_package_files()))
    licences = [f"licenses/{name}" for name in installed.metadata.get_all("License-File", [])]
    for name in (*METADATA_FILES, *licences):
        path = f"{stem}.dist-info/{name}"
        files[path] = Path(str(installed.locate_file(path))).read_bytes()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL
    record = f"{stem}.dist-info/RECORD"
    return f"{stem}-py3-none-any.whl", zipped(files | {record: _record(files, record)})
