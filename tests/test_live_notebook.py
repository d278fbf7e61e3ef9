"""What a student's own kernel says of cells that did not run as written, and how that looks."""

import shutil
from dataclasses import replace
from html import unescape

import nbformat
import pytest
from playwright.sync_api import sync_playwright

from answer_bank import course
from featurekit.engine.results import Evidence, ExerciseResult, Finding, Grid, GridColumn, Place
from featurekit.platforms.nbgrader.calls import PREPARE, call
from featurekit.platforms.nbgrader.verdict import verdict_data
from featurekit.text import LANGUAGES, say
from one_file import run_all, shown_by

HEAD = "def price_ratio(price, typical):\n    "
LEFT_OVER = "raise NotImplementedError"
RIGHT, STUB = HEAD + "return price / typical", HEAD + LEFT_OVER
UNREADABLE = RIGHT + ")"
CHECK = call("check", "price_ratio", "en")
HINT, TOTAL = "featurekit.notebook.hint()", "featurekit.notebook.total()"


def encoder(**bodies):
    lines = [
        f"    def {name}(self, X, y=None):\n        {bodies.get(name, LEFT_OVER)}"
        for name in ("fit", "transform", "fit_transform")
    ]
    init = "    def __init__(self, *args, **options):\n        pass"
    return "\n".join(["class OutOfFoldEncoder:", init, *lines])


# The cells that are run, and the line and error that the check after them names.
STOPPED = {
    "never-defined": ([f"print(df.head())\n{RIGHT}"], 1, "NameError: name 'df'"),
    "edited": ([RIGHT, CHECK, UNREADABLE], 2, "SyntaxError: unmatched ')'"),
    "unclosed": ([STUB, HEAD + "return (price / typical"], 2, "SyntaxError"),
    "import": ([STUB, f"import nunpy as np\n{RIGHT}"], 1, "ModuleNotFoundError"),
    "indentation": ([RIGHT, f"{HEAD}x = 1\n  return x"], 3, "IndentationError"),
    "keyword": ([RIGHT, RIGHT.replace("def", "Def")], 1, "SyntaxError"),
    "compiler": ([f"{RIGHT}\nreturn 1"], 3, "SyntaxError: 'return' outside"),
    "decorator": ([RIGHT, f"@cached\n{RIGHT}"], 1, "NameError"),
    "between-two": ([f"{RIGHT}\n1 / 0\n{HEAD}return price"], 3, "ZeroDivisionError"),
    "in-a-call": ([f"\n\n# a\ndef f():\n    1 / 0\n%pwd\nf()\n{RIGHT}"], 7, "ZeroDivisionError"),
    "lambda": ([RIGHT, "1 / 0\nprice_ratio = lambda a, b: a"], 1, "ZeroDivisionError"),
    "imported": ([RIGHT, "from mine import price_ratio"], 1, "ModuleNotFoundError"),
    "interrupted": ([RIGHT, f"raise KeyboardInterrupt\n{RIGHT}"], 1, "KeyboardInterrupt"),
    "timed": ([RIGHT, f"%%time\nx = 1\n1 / 0\n{RIGHT}"], 3, "ZeroDivisionError"),
    "timed-after-a-gap": ([f"\n%%time\n\n1 / 0\n{RIGHT}"], 4, "ZeroDivisionError"),
    "comment-first": ([f"# a\n\n1 / 0\n{RIGHT}"], 3, "ZeroDivisionError"),
    "timed-unreadable": ([RIGHT, f"%%time\n{UNREADABLE}"], 3, "SyntaxError"),
    "captured": ([RIGHT, f"%%capture\n1 / 0\n{RIGHT}"], 2, "ZeroDivisionError"),
}
IN_EFFECT = {
    "mended": [UNREADABLE, RIGHT],
    "mended-by-assignment": [UNREADABLE, "import operator\nprice_ratio = operator.truediv"],
    "same-import": ["from operator import truediv as price_ratio\n" + x for x in ("", ")", "")],
    "error-below": [f"{RIGHT}\nprice_ratio(1, 0)"],
    "timed-error-below": [f"%%time\n{RIGHT}\nprice_ratio(1, 0)"],
    "scratch": [RIGHT, "price_ratio = price_ratio(df)", "if price_ratio(1, 2):\n    print("],
    "namesake": [RIGHT, "1 / 0\nclass Mine:\n    def price_ratio(self): ..."],
}
BELOW = f"{LEFT_OVER}\n        return self"
BELOW_RAISE = {
    "function": (f'{HEAD}"""The task."""\n    {LEFT_OVER}\n    return price / typical', 3),
    "timed-function": (f"%%time\n{STUB}\n    return price / typical", 3),
    "first-method": (encoder(fit=BELOW), 5),
    "last-method": (encoder(fit_transform=BELOW), 9),
    "every-method": (encoder(fit=BELOW, transform=BELOW, fit_transform=BELOW + ".x"), 5),
}
ENCODER = call("check", "OutOfFoldEncoder", "en")
STEPS = {
    "hint-at-the-start": [HINT],
    **{name: [*cells, CHECK] for name, (cells, *_) in STOPPED.items()},
    **{name: [*cells, CHECK] for name, cells in IN_EFFECT.items()},
    **{x: [code, ENCODER if "method" in x else CHECK] for x, (code, _) in BELOW_RAISE.items()},
    "stub-again": [STUB, CHECK],
    "total": [RIGHT, CHECK, UNREADABLE, TOTAL],
    "hint-after-checks": [call("check", "is_night", "en"), ENCODER, RIGHT, CHECK, HINT],
    "hint-after-a-repeat": [call("check", "is_night", "en"), HINT],
    "hint-after-mending": [STUB, CHECK, RIGHT, HINT],
}


def run(sources, folder):
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    run_all(notebook, folder / "student")
    return notebook.cells


@pytest.fixture(scope="module")
def last_cells(tmp_path_factory):
    sources, ends = [PREPARE], {}
    for name, cells in STEPS.items():
        sources += cells
        ends[name] = len(sources) - 1
    cells = run(sources, tmp_path_factory.mktemp("live"))
    return {name: cells[end] for name, end in ends.items()}


def verdict(cell):
    (output,) = cell.outputs
    return int(output.data["text/plain"]), unescape(output.data["text/html"])


@pytest.mark.parametrize("name", STOPPED)
def test_a_cell_that_stopped_short_of_the_definition_is_named_with_line_and_error(last_cells, name):
    (cells, line, error), check = STOPPED[name], last_cells[name]
    score, said = verdict(check)
    code = cells[-1].split("\n")[line - 1].strip()
    assert score == 0 and "stopped with an error" in said
    assert f"In[{check.execution_count - 1}]:{line}\n    {code}\n{error}" in said


@pytest.mark.parametrize("name", IN_EFFECT)
def test_a_definition_that_took_effect_is_marked(last_cells, name):
    assert verdict(last_cells[name])[0] == 2


def test_the_total_names_the_stopped_cell_and_blames_nothing_else(last_cells):
    total, cell = shown_by(last_cells["total"]), last_cells["total"].execution_count - 1
    [line] = [x for x in total.split("\n") if "price_ratio" in x]
    assert "Score: 0/100" in total and f"In[{cell}]:2" in line and "SyntaxError" in line


@pytest.mark.parametrize("is_saved", [True, False])
def test_under_nbgrader_a_broken_second_definition_costs_nothing(tmp_path, monkeypatch, is_saved):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    sources = [PREPARE, RIGHT, UNREADABLE, CHECK, f"1 / 0\n{RIGHT}", CHECK, HINT]
    if is_saved:
        (tmp_path / "student").mkdir()
        saved = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
        nbformat.write(saved, tmp_path / "student/features.ipynb")
    cells = run(sources, tmp_path)
    assert (verdict(cells[3])[0], verdict(cells[5])[0], cells[6].outputs) == (2, 2, [])


@pytest.mark.parametrize("name", BELOW_RAISE)
def test_an_answer_below_a_left_over_raise_is_named_with_its_line(last_cells, name):
    check, line = last_cells[name], BELOW_RAISE[name][1]
    score, said = verdict(check)
    assert score == 0 and "still reaches" in said
    assert f"In[{check.execution_count - 1}]:{line}\n    {LEFT_OVER}" in said


def test_a_stub_that_was_put_back_is_not_attempted(last_cells):
    assert "not attempted" in verdict(last_cells["stub-again"])[1]


@pytest.mark.parametrize(
    ("step", "exercise"),
    [
        ("hint-at-the-start", next(iter(course.exercises))),
        ("hint-after-checks", "OutOfFoldEncoder"),
        ("hint-after-a-repeat", "is_night"),
        ("hint-after-mending", "is_night"),
    ],
)
def test_a_hint_without_a_name_is_for_the_work_in_hand(last_cells, step, exercise):
    assert shown_by(last_cells[step]).startswith(f"Hints for {exercise}\n")


def test_a_verdict_fits_a_phone_and_its_table_scrolls():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if (executable := next(found, None)) is None:
        pytest.skip("no Chromium on PATH")
    name = "share_of_the_sellers_earlier_listings_with_complaints"
    columns = [GridColumn("given", f"account_age_days_{x}", ["-12345.678"] * 3) for x in range(9)]
    table = Evidence(f"{name}(board)", [Grid(columns, wrong_rows=[1])])
    crash = replace(table, traceback=[Place("In[7]", 2, code="x." * 99)], error="E" * 99)
    findings = [Finding("cell-not-run", "correctness", {"name": name}, x) for x in (table, crash)]
    result = ExerciseResult(name, "ex01", "wrong", 0, 2, findings)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable)
        page = browser.new_page(viewport={"width": 360, "height": 640}, offline=True)
        for lang in LANGUAGES:
            page.set_content(verdict_data(result, lang)["text/html"])
            assert say("status.wrong", lang) in page.inner_text("body")
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            last = page.locator("td").last
            last.scroll_into_view_if_needed()
            box = last.bounding_box()
            line = page.locator("b").evaluate("x => x.getClientRects()[0].height")
            assert box["x"] + box["width"] <= 360 and box["height"] < 2 * line
