"""Messages between judge and worker. Requests are pickles; replies, being untrusted, are JSON."""

import base64
import json
import re
import struct
from typing import IO, Any, TypeVar

import msgspec
import numpy as np

from featurekit.engine.calls import Lookup, Outcome
from featurekit.engine.plain import Plain
from featurekit.engine.results import TIMEOUTS, Failure, Note

MAX_REPLY = 64 * 2**20
MAX_VALUES = 2_000_000
_HEADER = struct.Struct("!I")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
MAX_LISTED = 20
T = TypeVar("T")
_LIMITS = ("seconds", "megabytes")
_PARAMS = {
    **dict.fromkeys(["raised", "unfinished", "todo", "definition-failed", "refused"], ()),
    **dict.fromkeys([*TIMEOUTS, "out-of-memory"], _LIMITS),
    "syntax-error": ("place",),
    "stub-comes-last": ("place",),
    "function-missing": ("name",),
    **dict.fromkeys(["misspelt", "indented"], ("name", "found")),
    "file-missing": ("file",),
    "ambiguous-file": ("paths",),
}
"""The failures that a worker may report, with the parameters that the wording needs."""
_NOTES = {
    "top-level-error": ("place", "error"),
    "top-level-stopped": ("place",),
    "module-missing": ("name",),
    **dict.fromkeys(["library-lacks", "file-not-there", "access-refused"], ("error",)),
}


def send(stream: IO[bytes], payload: bytes) -> None:
    stream.write(_HEADER.pack(len(payload)) + payload)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    header = stream.read(_HEADER.size)
    if len(header) < _HEADER.size:
        raise EOFError
    (size,) = _HEADER.unpack(header)
    if size > MAX_REPLY:
        raise ValueError("reply too large")
    if len(payload := stream.read(size)) < size:
        raise EOFError
    return payload


def decode(payload: bytes) -> Any:
    # Each value becomes an object, which may be thirty times the size of its text.
    if len(payload) > MAX_VALUES and sum(map(payload.count, b",[{")) > MAX_VALUES:
        raise ValueError("reply too large")
    return json.loads(payload)


def _as_json(value: Any) -> Any:
    return (
        base64.b64encode(value.tobytes()).decode() if isinstance(value, np.ndarray) else vars(value)
    )


encode = json.JSONEncoder(default=_as_json, check_circular=False).encode


def text(value: Any, limit: int = 2000) -> str:
    """Student text with nothing in it that a terminal would obey."""
    return _CONTROL.sub("?", value[:limit])


def _clean(data: Any, key: str = "") -> Any:
    if isinstance(data, dict):
        return {name: _clean(value, name) for name, value in data.items()}
    if isinstance(data, list):
        return [*map(_clean, data[:MAX_LISTED] if key in ("traceback", "obstacles") else data)]
    return text(data) if isinstance(data, str) and key != "numbers" else data


def _floats(_: type, data: str) -> Any:
    return np.frombuffer(base64.b64decode(data), np.float64)


def _is_sound(value: object) -> bool:
    """Beyond its types: whether the judge can read it, and put it into words."""
    if isinstance(value, Note):
        return value.params.keys() == set(_NOTES[value.id])
    if isinstance(value, Failure):
        return value.params.keys() == set(_PARAMS[value.cause]) and _is_sound(value.obstacle)
    if isinstance(value, Lookup):
        return all(map(_is_sound, [value.failure, *value.obstacles]))
    if isinstance(value, Outcome):
        one_of = (value.failure is None) != (value.value is None)
        return one_of and _is_sound(value.failure or value.value)
    if not isinstance(value, Plain):
        return True
    columns = [*value.columns, *value.index]
    parts = [x for column in columns for x in (column.numbers, column.texts) if x is not None]
    return not (
        len(set(map(len, parts))) > 1
        or any(x.numbers is None and x.texts is None for x in columns)
        or (value.form in ("scalar", "sequence", "series", "set") and len(value.columns) != 1)
        or (value.form == "scalar" and len(value.columns[0]) != 1)
        or (value.form == "table" and not value.index)
        or not all(part.form == "table" and _is_sound(part) for part in value.parts)
    )


def read(data: Any, kind: type[T]) -> T:
    """Raises ValueError or KeyError for anything that a sound worker would not send."""
    try:
        value = msgspec.convert(_clean(data), kind, dec_hook=_floats)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from error
    if not _is_sound(value):
        raise ValueError("malformed reply")
    return value
