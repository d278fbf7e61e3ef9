"""Whatever a student handed in, as cells for a marker to read. Outputs are left behind."""

import ast
from collections.abc import Iterator

from featurekit.courses import Course
from featurekit.platforms.nbgrader import notebook_file
from featurekit.platforms.nbgrader.handins import Handin, is_notebook
from featurekit.submissions.archives import with_zips_opened
from featurekit.submissions.files import File, Refused
from featurekit.submissions.notebooks import NotebookCell, read_cells
from featurekit.submissions.sources import notebook_text
from featurekit.submissions.submission import Definition, Source, parse


def _notebook_cells(file: File) -> list[NotebookCell]:
    try:
        return read_cells(notebook_text(file))
    except (Refused, ValueError):
        # The submission's notes say so already.
        return []


def _file_cells(course: Course, source: Source) -> Iterator[NotebookCell]:
    """A cell for each exercise, and one for whatever stands between two of them."""
    lines = source.text.split("\n")
    try:
        module = parse(source.text)
    except SyntaxError:
        module = ast.Module([], [])
    # The stub's long docstring is in the notebook already.
    cuts = [module.body[0].end_lineno or 0 if ast.get_docstring(module) else 0]
    for node in module.body:
        if isinstance(node, Definition) and node.name in course.exercises:
            cuts += [min(x.lineno for x in [node, *node.decorator_list]) - 1, node.end_lineno or 0]
    for start, end in zip(cuts, [*cuts[1:], len(lines)]):
        if code := "\n".join(lines[start:end]).strip("\n"):
            yield NotebookCell(True, f"# {source.path!a}\n{code}" if start == cuts[0] else code)


def handed_cells(course: Course, handin: Handin) -> list[list[NotebookCell]]:
    """File by file, with the code that was marked last."""
    sources = list(dict.fromkeys(handin.work.modules.values()))
    files = {str(file.path): file for file in with_zips_opened(handin.files, [])}
    # A script that was exported from a notebook has cells too, but is no .ipynb.
    marked = [x.path for x in sources if x.is_notebook and is_notebook(files[x.path])]
    # Beside .py files, a notebook may hold just the answers in words.
    unmarked = [path for path, file in files.items() if is_notebook(file) and path not in marked]
    named = notebook_file(course)
    beside = [named] if named in unmarked else [] if marked else unmarked[:1]
    return [
        *(_notebook_cells(files[path]) for path in [*beside, *marked]),
        *(list(_file_cells(course, source)) for source in sources if source.path not in marked),
    ]
