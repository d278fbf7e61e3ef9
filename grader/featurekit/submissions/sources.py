"""A script or a notebook as Python text, within what can be parsed at a bounded cost."""

import io
import re
import tokenize
from itertools import islice

from featurekit.submissions.files import MEGABYTE, File, Refused
from featurekit.submissions.names import is_notebook
from featurekit.submissions.notebooks import as_python, code_cells, without_magics
from featurekit.submissions.submission import Source

MAX_SOURCE = 5 * MEGABYTE
MAX_NOTEBOOK = 100 * MEGABYTE
MAX_JSON_VALUES = 3_000_000
MAX_TOKENS = 200_000
"""A syntax tree takes up to a kilobyte for each. A whole course's answers have under 20,000."""


def notebook_text(file: File) -> str:
    data = file.read(MAX_NOTEBOOK)
    if sum(map(data.count, b",[{")) > MAX_JSON_VALUES:
        raise Refused("too-long", file.path)
    return data.decode("utf-8-sig", "replace")


def _script_text(file: File) -> str:
    data = file.read(MAX_SOURCE)
    # A comment in an old Windows code page is no reason to lose a file's marks.
    head = io.BytesIO(data[:1000].decode("utf-8", "ignore").encode())
    try:
        return data.decode(tokenize.detect_encoding(head.readline)[0], "replace")
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise Refused("not-utf8", file.path) from error


def _check_length(file: File, cells: list[str]) -> None:
    if len(code := ";".join(cells)) > MAX_SOURCE:
        raise Refused("too-large", file.path, limit=MAX_SOURCE // MEGABYTE)
    if any(islice(re.finditer(r"\w+|\S", code), MAX_TOKENS, None)):
        raise Refused("too-long", file.path)


def read_source(file: File, shown_as: str) -> Source:
    notebook = is_notebook(file.path)
    text = notebook_text(file) if notebook else _script_text(file)
    if "\0" in text:
        raise Refused("not-utf8", file.path)
    if not notebook:
        _check_length(file, [text])
        code = without_magics(re.sub(r"\r\n?", "\n", text))
        return Source(shown_as, (code,), stored=file.path)
    try:
        cells = code_cells(text)
    except ValueError as error:
        raise Refused("broken-notebook", file.path, error=error) from error
    _check_length(file, cells)
    return Source(shown_as, tuple(map(as_python, cells)), is_notebook=True, stored=file.path)
