"""Messages between judge and worker. Requests are pickles; replies, being untrusted, are JSON."""

import base64
import json
import re
import struct
from typing import IO, Any, get_args

import numpy as np

from featurekit.checking.calls import Lookup, Outcome
from featurekit.checking.plain import Column, Form, Plain
from featurekit.checking.results import TIMEOUTS, Failure, Note, Place

MAX_REPLY = 64 * 2**20
MAX_VALUES = 2_000_000
_HEADER = struct.Struct("!I")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_FORMS = get_args(Form)
_LIMITS = ("seconds", "megabytes")
_PARAMS = {
    **dict.fromkeys(["raised", "unfinished", "todo", "definition-failed", "refused"], ()),
    **dict.fromkeys([*TIMEOUTS, "out-of-memory"], _LIMITS),
    "syntax-error": ("place",),
    "stub-comes-last": ("place",),
    "function-missing": ("name",),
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


def _column(data: Any) -> Column:
    numbers, texts = data["numbers"], data["texts"]
    if numbers is not None or texts is None:
        numbers = np.frombuffer(base64.b64decode(numbers), np.float64)
    if texts is not None:
        texts = [None if each is None else text(each) for each in texts]
        if numbers is not None and len(numbers) != len(texts):
            raise ValueError("ragged column")
    return Column(text(data["name"]), numbers, texts, text(data["dtype"]))


def _plain(data: Any) -> Plain:
    form = _FORMS[_FORMS.index(data["form"])]
    columns, index = [*map(_column, data["columns"])], [*map(_column, data["index"])]
    parts = [*map(_plain, data["parts"])]
    single = form in ("scalar", "sequence", "series", "set")
    if (
        len({len(column) for column in [*columns, *index]}) > 1
        or (single and len(columns) != 1)
        or (form == "scalar" and len(columns[0]) != 1)
        or (form == "table" and not index)
        or any(part.form != "table" for part in parts)
    ):
        raise ValueError("malformed result")
    return Plain(form, text(data["type_name"]), columns, index, parts)


def place(data: Any) -> Place:
    cell = None if data["cell"] is None else int(data["cell"])
    return Place(text(data["path"]), int(data["line"]), cell, text(data["code"]))


def _params(names: tuple[str, ...], given: Any) -> dict[str, str]:
    return {name: text(given[name]) for name in names}


def _failure(data: Any) -> Failure | None:
    if data is None:
        return None
    cause, places = data["cause"], [*map(place, data["traceback"][:20])]
    params = _params(_PARAMS[cause], data["params"])
    error = text(data["error_type"]), text(data["error_text"])
    obstacle = data["obstacle"] and note(data["obstacle"])
    return Failure(cause, params, *error, places, bool(data["halts"]), obstacle)


def note(data: Any) -> Note:
    return Note(data["id"], _params(_NOTES[data["id"]], data["params"]), bool(data["needs_a_look"]))


def lookup(data: Any) -> Lookup:
    obstacles = [*map(note, data["obstacles"][:20])]
    return Lookup(data["place"] and place(data["place"]), _failure(data["failure"]), obstacles)


def outcome(data: Any) -> Outcome:
    failure = _failure(data["failure"])
    value = None if failure else _plain(data["value"])
    changed = [*map(text, data["changed"])]
    return Outcome(value, failure, changed, text(data["printed"]), float(data["seconds"]))
