"""The kit as the one-file notebook carries it: a string in the first cell, and nobody's work."""

import base64
import io
import re
from dataclasses import replace

from featurekit.submissions.files import File
from featurekit.submissions.sources import MAX_NOTEBOOK

MARK = "featurekit-zip:"
_PACKED = re.compile(rf"{MARK}[\w-]*".encode())


def packed(archive: bytes) -> str:
    """In an alphabet of which no JSON writer escapes a letter."""
    return MARK + base64.urlsafe_b64encode(archive).decode().rstrip("=")


def without_packed_kit(file: File) -> File:
    """So it counts against no limit on code, and is neither parsed nor shown."""
    if file.size > MAX_NOTEBOOK:
        return file
    content = _PACKED.sub(MARK.encode(), file.read(MAX_NOTEBOOK))
    return replace(file, size=len(content), opener=lambda: io.BytesIO(content))
