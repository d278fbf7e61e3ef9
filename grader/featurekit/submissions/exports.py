"""A course's notebook that was downloaded as .py, in cells again, to be marked as the notebook is.

As one script it would lose every mark to a syntax error in a scratch cell, and a function to the
`%%time` above it. Jupyter's download shows where each cell begins; in Colab's that is inferred.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from featurekit.submissions.notebooks import as_python, without_magics
from featurekit.submissions.packed_kit import MARK
from featurekit.submissions.submission import Source, parse

_OURS = re.compile(rf'"{MARK}"|^featurekit\.notebook\.total\(', re.MULTILINE)
_JUPYTER_HEADING = re.compile(r"^# In\[[\d *]*\]:\n+", re.MULTILINE)
_FROM_JUPYTER = re.compile(f"{_JUPYTER_HEADING.pattern}import featurekit", re.MULTILINE)
_JUPYTER_CELL_MAGIC = re.compile(r"^get_ipython\(\)\.run_cell_magic(\(.*\))$", re.MULTILINE)
_JUPYTER_LINE_MAGIC = re.compile(
    r"^([ \t]*+(?:[\w., ]+= )?)get_ipython\(\)\.(system|getoutput|run_line_magic)(\(.*\))$",
    re.MULTILINE,
)
_COLAB_CELL_MAGIC = re.compile(
    r"^# Commented out IPython magic.*\n((?:#(?! %%).*\n){0,5}# %%.*\n(?:#.*\n)*)", re.MULTILINE
)
# Other strings and comments are matched only to be stepped over, with any quotes in them.
_COLAB_TEXT_CELL = re.compile(
    r'''(?P<text>(?<=\n\n)"""(?>(?:\\.|[^\\])*?"{3,})(?=\n\n|\n?\Z))'''
    r'''|"""(?:\\.?+|[^\\])*?(?:"""|\Z)|\'\'\'.*?(?:\'\'\'|\Z)|#[^\n]*'''
    r"""|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?""",
    re.DOTALL,
)
_CALL = re.compile(r"^(featurekit\.notebook\.\w+\(.*\))\n\n", re.MULTILINE)
_PARAGRAPH = re.compile(r"\n\n(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)")
_BORDER = "\0"
"""No source holds this."""
_MAX_PARSED_AGAIN = 300_000


def _arguments(call: str) -> list[str]:
    try:
        nodes = ast.walk(parse(call))
    except SyntaxError:
        return []
    return [x.value for x in nodes if isinstance(x, ast.Constant) and isinstance(x.value, str)]


def _cell_magic(found: re.Match[str]) -> str:
    arguments = _arguments(found[1])
    return "%%{} {}\n{}".format(*arguments) if len(arguments) == 3 else found[0]


def _line_magic(found: re.Match[str]) -> str:
    sign = "%" if found[2] == "run_line_magic" else "!"
    return found[1] + sign + " ".join(_arguments(found[3]))


def _jupyter_cells(script: str) -> list[str]:
    script = _JUPYTER_LINE_MAGIC.sub(_line_magic, script)
    return [_JUPYTER_CELL_MAGIC.sub(_cell_magic, x) for x in _JUPYTER_HEADING.split(script)]


def _colab_cells(script: str) -> list[str]:
    def uncommented(found: re.Match[str]) -> str:
        return _BORDER + re.sub(r"(?m)^# ?", "", found[1]) + _BORDER

    script = _COLAB_TEXT_CELL.sub(lambda found: _BORDER if found["text"] else found[0], script)
    script = _CALL.sub(rf"\1{_BORDER}", _COLAB_CELL_MAGIC.sub(uncommented, script))
    return script.split(_BORDER)


def _around_error(code: str) -> tuple[str, str, str] | None:
    """The paragraph that holds the first syntax error, with what stands before and after it."""
    try:
        parse(without_magics(code))
    except SyntaxError as error:
        at = len("\n".join(code.split("\n")[: error.lineno or 1]))
        starts = [x.end() for x in _PARAGRAPH.finditer(code)]
        start = max((x for x in starts if x < at), default=0)
        end = min((x for x in starts if x >= at), default=len(code))
        return code[:start], code[start:end], code[end:]
    return None


def _errors_set_apart(cells: Iterable[str]) -> Iterator[str]:
    """What looks like one cell may be several: neither download shows every border."""
    room = _MAX_PARSED_AGAIN
    for code in cells:
        while room > 0 and (parts := _around_error(code)):
            room -= len(code) + 1000
            *earlier, code = parts
            yield from map(without_magics, earlier)
        yield without_magics(code)


def in_cells(source: Source) -> Source:
    """Any other source is returned as it is."""
    if source.is_notebook or not _OURS.search(source.text):
        return source
    split = _jupyter_cells if _FROM_JUPYTER.search(source.text) else _colab_cells
    cells = _errors_set_apart(as_python(cell.strip("\n")) for cell in split(source.text))
    return replace(source, cells=tuple(filter(str.strip, cells)), is_notebook=True)
