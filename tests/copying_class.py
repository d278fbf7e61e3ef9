"""Made-up classes for the search for copied work.

Independent students draw from one small bank of answers, so they agree word for word more often
than real ones would.
"""

import ast
import random
from collections import defaultdict
from functools import cache

from answer_bank import mixed_answers
from featurekit.submissions.answers import answers_in
from featurekit.submissions.submission import Source, Submission


def disguised(code, keep, rng):
    """New names, layout, docstrings and order of functions, no comments, and a stray print."""
    tree = ast.parse(code)
    nodes = list(ast.walk(tree))
    own = {x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
    own |= {x.arg for x in nodes if isinstance(x, ast.arg)}
    own |= {x.name for x in tree.body if isinstance(x, ast.FunctionDef)}
    names = {name: f"v{rng.randrange(10**6)}" for name in sorted(own - {"self", *keep})}
    for node in nodes:
        field = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}.get(type(node))
        if field:
            setattr(node, field, names.get(getattr(node, field), getattr(node, field)))
        if isinstance(node, ast.FunctionDef):
            node.body[:0] = ast.parse(rng.choice(['"My own work."', 'print("here")'])).body
    tree.body.sort(key=lambda node: rng.random() if isinstance(node, ast.FunctionDef) else -1)
    return ast.unparse(tree)


@cache
def _drawn(seed):
    return mixed_answers(seed)


def independent(seed, course):
    """The code of each file."""
    files = defaultdict(str)
    for name, answer in _drawn(seed).items():
        if name in course.exercises:
            files[answer.file] += answer.code + "\n\n"
    return dict(files)


def answers_of(files, course):
    modules = {file: Source(f"{file}.py", (code,)) for file, code in files.items()}
    return answers_in(Submission(modules), course.layout)


def made_up_class(course, size, copies, seed, copied_files=None):
    """Each student's files, and the pairs in which the second copied the first's work."""
    rng = random.Random(seed)
    work = {f"s{at}": independent(seed * size + at, course) for at in range(size - copies)}
    pairs = [(source, f"copy of {source}") for source in rng.sample(list(work), copies)]
    for source, copier in pairs:
        files = rng.sample(course.files, copied_files or len(course.files))
        copied = {x: disguised(work[source][x], course.exercises, rng) for x in files}
        work[copier] = independent(-rng.randrange(10**9), course) | copied
    return work, pairs
