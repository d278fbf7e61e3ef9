"""The feedback page, the class page and the pictures, mostly as a real browser shows them."""

import base64
import io
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from string import Formatter

import matplotlib
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from playwright.sync_api import sync_playwright

from answer_bank import EN, LANGUAGES, ROOT, UK, course
from featurekit.course.pictures import PICTURES, canvas
from featurekit.course.pictures import noise as noise_picture
from featurekit.engine.judging import NOT_ATTEMPTED, mark_exercise
from featurekit.engine.results import (
    Evidence,
    ExerciseResult,
    Finding,
    Grid,
    GridColumn,
    Note,
    Result,
)
from featurekit.grading.marks_folder import result_folders
from featurekit.pictures import draw_picture, draw_pictures
from featurekit.reports import class_summary
from featurekit.reports.gradebook import Mark, Row
from featurekit.reports.pages import SimilarPair, class_page, feedback_page, similar_page
from featurekit.reports.rendering import source_of
from featurekit.submissions.answers import Answer
from featurekit.submissions.submission import Source, Submission
from featurekit.text import catalogue, say
from featurekit.workers.guard import Guard
from featurekit.workers.limits import Limits
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent

DESKTOP, PHONE = 1200, 340
SPILLING = """[document.documentElement, ...document.querySelectorAll("pre, .proof")]
    .filter(x => x.scrollWidth > x.clientWidth + 1).map(x => x.outerHTML.slice(0, 200))"""
# Text below WCAG's contrast of 4.5, found by painting its backgrounds and then its colour.
FAINT_TEXT = """() => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const linear = (x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
    const painted = {};
    const paint = (colours) => (painted[colours] ??= luminance(colours));
    const luminance = (colours) => {
        for (pen.fillStyle of colours) pen.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((x) => linear(x / 255));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = (x) =>
        x ? [...behind(x.parentElement), getComputedStyle(x).backgroundColor] : ["white"];
    const hasText = (x) => [...x.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
    return [...document.querySelectorAll("body :not(style, script)")].slice(0, 600)
        .filter(hasText).filter((x) => {
            const ratio = paint(behind(x)) / paint([...behind(x), getComputedStyle(x).color]);
            return Math.max(ratio, 1 / ratio) < 4.5;
        }).map((x) => x.outerHTML.slice(0, 200));
}"""
MARKUP = "</pre></title><script>document.title='ran'</script><img src=x id=injected>&amp;"
LONG = "Ш" * 120
SOLUTIONS = {x.stem: x.read_text(encoding="utf-8") for x in (ROOT / "solutions").glob("ex*.py")}
HALF_DONE = {
    "ex01_rulers": "def correlation(feature, target)\n    return 0\n",
    "ex02_ratios": f"""
def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform("mean")

def price_ratio(price, typical):
    return price / typical

def price_gap(price, typical):
    print({MARKUP!r})
    raise ValueError({MARKUP + LONG!r})

def price_deviation(price, typical):
    raise NotImplementedError
""",
    "ex09_capstone": f"""
import pandas as pd

def build_features(train, test):
    return tuple(pd.DataFrame({{{MARKUP!r}: rows["complaints"]}}) for rows in (train, test))
""",
}


class Watched(LocalStudent):
    """A real student who remembers the calls made."""

    def __init__(self, files, guard):
        modules = {file: Source(f"{file}.py", (code,)) for file, code in files.items()}
        super().__init__(Loader(Submission(modules), guard), guard)
        self.calls = []

    def call(self, callee, cases):
        self.calls += [callee.name] * len(cases)
        return super().call(callee, cases)


def marked(student, name="made up"):
    return Result(name, {x.name: mark_exercise(x, student) for x in course.exercises.values()})


def with_statuses(**statuses):
    return Result("made up", {x: ExerciseResult(x, "", y, 0, 1) for x, y in statuses.items()})


def readings(picture):
    return {(x.name, y.label): y for x in picture.panels for y in x.readings}


@pytest.fixture(scope="module")
def guard():
    guard = Guard(Limits())
    yield guard
    guard.close()


@pytest.fixture(scope="module")
def solved(guard):
    """The pictures of the model answers, by name."""
    passed = with_statuses(**dict.fromkeys(course.exercises, "passed"))
    return {x.name: x for x in draw_pictures(course, Watched(SOLUTIONS, guard), passed, EN)}


@pytest.fixture(scope="module")
def half_done(guard):
    student = Watched(HALF_DONE, guard)
    notes = [Note("top-level-error", {"place": "ex02_ratios.py:1", "error": MARKUP + LONG})]
    return student, replace(marked(student, MARKUP + LONG), notes=notes)


@pytest.fixture(scope="module")
def half_done_pages(half_done):
    student, result = half_done
    return {
        x: feedback_page(result, x, draw_pictures(course, student, result, x)) for x in LANGUAGES
    }


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if (executable := next(found, None)) is None:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML, and checks what must hold for any page."""
    # The pages' own policy would hide a request or a script that should not be there at all.
    context = browser.new_context(bypass_csp=True, offline=True)
    requests = []
    context.on("request", lambda request: requests.append(request.url))

    def visit(html):
        (path := tmp_path / "index.html").write_text(html, encoding="utf-8")
        requests.clear()
        page = context.new_page()
        page.goto(path.as_uri())
        assert page.locator("script:not(#sorting), #injected").count() == 0
        assert page.evaluate("[...document.images].every(x => x.naturalWidth > 300 && x.alt)")
        targets = page.eval_on_selector_all("a[href^='#']", "all => all.map(a => a.hash.slice(1))")
        ids = page.eval_on_selector_all("[id]", "all => all.map(x => x.id)")
        assert set(targets) <= set(ids) and len(ids) == len(set(ids))
        page.eval_on_selector_all("details", "all => all.forEach(x => x.open = true)")
        for width in (PHONE, 700, DESKTOP):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(SPILLING) == []
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate(FAINT_TEXT) == []
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
        return page

    yield visit
    context.close()


@pytest.mark.parametrize("lang", LANGUAGES, ids=str)
def test_feedback_shows_the_score_and_each_finding_with_its_proof(
    visit, half_done, half_done_pages, lang
):
    _, result = half_done
    page = visit(half_done_pages[lang])
    assert page.get_attribute("html", "lang") == str(lang)
    assert page.inner_text(".score") == f"{result.score}/100"
    assert page.locator(".exercise").count() == len(course.exercises)

    card = page.locator(".failure:has(#typical_price)")
    finding = result.exercises["typical_price"].findings[0]
    assert finding.id == "mean-for-median" and finding.say(lang) in card.inner_text()
    for column in finding.evidence.grids[0].columns[-2:]:
        assert card.locator(f".differs td.{column.role}").all_inner_texts() == column.cells
    assert "pd.DataFrame" in card.locator("details").inner_text()

    # One syntax error is told once, not for each of its three exercises.
    assert page.locator(".traceback", has_text="SyntaxError").count() == 1
    assert page.locator("#to-fix #price_deviation").count() == 0
    assert say("status.todo", lang) in page.inner_text("#price_deviation")
    assert f"MI 0.336 {say('source.default', lang)} 0.336" in page.inner_text("#price_ratio")
    assert page.locator("header code").last.inner_text() == "featurekit hint correlation"

    page.click(".strip a[href='#price_gap']")
    assert page.inner_text(":target") == "price_gap"


@pytest.mark.parametrize("lang", LANGUAGES, ids=str)
def test_student_text_stays_text_and_unsolved_work_leaves_placeholders(
    visit, half_done_pages, lang
):
    page = visit(half_done_pages[lang])
    assert page.title().startswith(MARKUP) and page.inner_text("h1") == MARKUP + LONG
    assert MARKUP in page.inner_text(".notes")
    crash = page.locator(".failure:has(#price_gap)")
    assert f"ValueError: {MARKUP}" in crash.locator(".traceback").inner_text()
    assert crash.locator("details pre").last.inner_text().strip() == MARKUP
    assert MARKUP[:40] in page.locator(".failure:has(#build_features) .message").first.inner_text()

    assert page.locator("#picture-humps img").count() == 1
    assert "price_deviation" in page.inner_text("#picture-humps .fk-placeholder")
    assert page.locator("#picture-dial img").count() == 0
    assert "date_parts, cyclic" in page.inner_text("#picture-dial .fk-placeholder")
    # The leak scores well, so the plot must not look like a success.
    assert "build_features" in page.locator("#picture-rulers .fk-failing").first.inner_text()


HIDDEN = """\
def price_ration(price, typical):
    return price / typical

def price_gap(price, typical):
    gap = price - typical
    raise NotImplementedError

def price_per_gb(board):
    return board["price"] / board["memory_gb"]

def price_per_gb(board):
    raise NotImplementedError
"""


@pytest.mark.parametrize("lang", LANGUAGES, ids=str)
def test_a_hidden_attempt_has_its_line_and_counts_among_the_mistakes(visit, guard, lang):
    result = marked(Watched({"ex02_ratios": HIDDEN}, guard))
    page = visit(feedback_page(result, lang))
    for name, line in {"price_ratio": 1, "price_gap": 6, "price_per_gb": 11}.items():
        assert f"ex02_ratios.py:{line}" in page.inner_text(f".failure:has(#{name})")
    assert "price_ration" in page.inner_text(".failure:has(#price_ratio) .message")

    marks = {
        name: Mark(x.status, x.score, tuple(finding.id for finding in x.findings))
        for name, x in result.exercises.items()
    }
    page = visit(class_page(course, [Row("made up", "made up", marks)], lang))
    ids = page.locator(".mistake .tag").all_inner_texts()
    assert ids == ["misspelt", "still-raises", "stub-comes-last"]


def test_a_solved_course_has_every_picture(visit, half_done, solved):
    page = visit(feedback_page(half_done[1], EN, list(solved.values())))
    assert tuple(solved) == tuple(PICTURES)
    assert page.locator(".fk-placeholder, .fk-failing").count() == 0
    images = [page.locator(f"#picture-{name} img").count() for name in PICTURES]
    assert images == [2, 2, 2, 1, 3, 5]


def test_the_model_answers_draw_the_lectures_numbers(solved):
    found = {key: x for picture in solved.values() for key, x in readings(picture).items()}
    for key, lecture in {
        ("ratio", "MI"): 0.336,
        ("deviation", "r"): 0.774,
        ("typical", "Beta 12, 2022"): 6740,
        ("hour", "r"): -0.332,
        ("circle", "AUC"): 0.982,
        ("noise", "200 features"): 0.088,
        ("naive", "r, regions"): 0.610,
        ("out-of-fold", "r, regions"): -0.016,
    }.items():
        assert float(found[key].expected) == lecture
        assert float(found[key].yours) == pytest.approx(lecture, abs=0.005)
    assert float(found["gain", "average precision"].yours) > 0.9
    # The four collectibles.
    assert [x.hidden_rows for name in list(PICTURES)[:2] for x in solved[name].panels] == [4] * 4


def guessing(picture, code):
    return [float(readings(picture)[code, f"AUC, {x}"].yours) for x in ("regions", "models")]


def test_the_codes_show_both_leaks_and_their_cure(solved):
    assert guessing(solved["codes"], "naive")[0] > 0.9
    assert guessing(solved["codes"], "leave-one-out")[1] == 1
    assert guessing(solved["codes"], "out-of-fold") == pytest.approx([0.5, 0.5], abs=0.05)
    assert all(x.yours == x.expected for x in readings(solved["codes"]).values())


def test_leave_one_out_passed_off_as_out_of_fold_still_shows_its_mirror(guard):
    code = """
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    groups = target.groupby(categories)
    return ((groups.transform("sum") - target) / (groups.transform("size") - 1)).fillna(0.1)
"""
    student = Watched({"ex08_out_of_fold": code}, guard)
    pictures = draw_pictures(course, student, with_statuses(out_of_fold_encode="wrong"), EN)
    assert guessing(next(x for x in pictures if x.name == "codes"), "out-of-fold")[1] == 1


def share_of(colour, png):
    return (abs(imread(io.BytesIO(png))[..., :3] - to_rgb(colour)) < 0.01).all(axis=2).mean()


def colours_in(panel):
    png = base64.b64decode(panel.image.partition(",")[2])
    return {x for x in (canvas.YOURS, canvas.LEAK, canvas.FAILING) if share_of(x, png) > 0.001}


def test_what_fails_off_the_board_has_no_colour_of_a_pass_even_in_a_notebook(guard, solved):
    files = {
        "ex02_ratios": "def price_ratio(price, typical): return (price / typical).fillna(1)",
        "ex07_leakage": """
def naive_encode(categories, target):
    return target.groupby(categories).transform("mean").reset_index(drop=True)
""",
    }
    student = Watched(files, guard)
    assert colours_in(draw_picture(course, "rulers", student, EN).panels[1]) == {canvas.FAILING}
    assert draw_picture(course, "humps", student, EN).panels[0].failing
    assert colours_in(solved["rulers"].panels[1]) == {canvas.YOURS, canvas.LEAK}


def test_a_leaking_capstone_has_no_colour_of_a_pass(half_done):
    student, result = half_done
    alone = replace(result, exercises={"build_features": result.exercises["build_features"]})
    panels = draw_pictures(course, student, alone, EN)[-1].panels[-2:]
    assert [(x.failing, colours_in(x)) for x in panels] == [(True, {canvas.FAILING})] * 2


def test_a_figure_called_expected_is_the_one_that_a_right_answer_gets(guard):
    student = Watched(SOLUTIONS, guard)
    exact = [x for x in course.exercises.values() if source_of(x.name, EN) == "expected"]
    figures = [y for x in exact for y in mark_exercise(x, student).measurements]
    assert figures and [round(x.yours, 3) for x in figures] == [x.expected for x in figures]


@pytest.mark.parametrize("lang", LANGUAGES, ids=str)
def test_the_words_around_a_picture_explain_nothing_that_a_question_asks(lang):
    explanations = "cancel|folds? (them|one)|folded|hump|neighbour|torn|own label|mirror|lower code"
    explanations += "|гас[яи]ть|горб|сусід|розірван|власн\\w+ мітк|дзеркал|менший код"
    starts = ("picture.", "panel.", "reading.", "axis.", "plot.", "notebook.section.")
    texts = {key: text for key, text in catalogue(lang).items() if key.startswith(starts)}
    assert texts and [key for key in texts if re.search(explanations, texts[key], re.I)] == []


@pytest.mark.parametrize("lang", LANGUAGES, ids=str)
def test_a_students_own_figures_are_not_introduced_as_the_target_is(lang):
    assert say("notebook.readings", lang) not in say("exercise.price_ratio.statement", lang)


@pytest.mark.parametrize("lang", LANGUAGES, ids=str)
def test_evidence_of_any_width_fits_and_keeps_its_headings(visit, lang):
    def grid(columns, cell):
        given = [GridColumn("given", f"column_{n}", [cell] * 2) for n in range(columns)]
        return Grid([*given, GridColumn("yours", "", ["1", "2"])], wrong_rows=[0])

    grids = [grid(1, "1"), *(grid(n, "2024-03-09") for n in range(2, 15)), grid(1, MARKUP + LONG)]
    finding = Finding("unexplained", "correctness", evidence=Evidence(grids=grids))
    mark = ExerciseResult("cyclic", "ex04_time", "wrong", 0, 4, [finding])
    page = visit(feedback_page(Result("made up", {"cyclic": mark}), lang))
    assert page.locator(".grid thead").nth(6).is_visible()
    page.set_viewport_size({"width": PHONE, "height": 800})
    assert page.locator(".grid thead").first.is_visible()
    cell = page.locator(".grid").nth(6).locator("td").first
    assert "column_0" in cell.evaluate("x => getComputedStyle(x, '::before').content")


def is_dark(element):
    return imread(io.BytesIO(element.screenshot()))[..., :3].mean() < 0.3


def test_a_page_follows_the_systems_theme_and_a_notebook_its_own(visit, half_done, solved):
    page = visit(feedback_page(half_done[1], EN, [solved["humps"]]))
    assert not is_dark(page.locator("img").first)
    page.emulate_media(color_scheme="dark")
    assert is_dark(page.locator("img").first) and is_dark(page.locator("header"))
    page.emulate_media(media="print")
    assert not is_dark(page.locator("figure"))
    for light, colours in [("true", ""), ("false", "background: #111; color: #fff")]:
        body = f'<body data-jp-theme-light="{light}" style="{colours}">'
        page = visit(f"<!doctype html>{body}{solved['humps']._repr_html_()}")
        page.emulate_media(color_scheme="dark")
        assert is_dark(page.locator("figure")) == (light == "false")


def printed(page, tmp_path, *command):
    """What one of Poppler's tools makes of the page, printed without "background graphics"."""
    if not shutil.which(command[0]):
        pytest.skip("no Poppler on PATH")
    page.pdf(path=tmp_path / "page.pdf", format="A4")
    return subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout


def test_printed_plots_stay_with_their_titles(visit, tmp_path, half_done, solved):
    page = visit(feedback_page(half_done[1], EN, list(solved.values())))
    sheets = printed(page, tmp_path, "pdftotext", "page.pdf", "-").decode().split("\f")
    images = printed(page, tmp_path, "pdfimages", "-list", "page.pdf").decode()
    titles = [
        next(n for n, text in enumerate(sheets, 1) if say(f"picture.{name}.title", EN) in text)
        for name, picture in solved.items()
        for _ in picture.panels
    ]
    assert list(map(int, re.findall(r"^ *(\d+) +\d+ image", images, re.MULTILINE))) == titles


def test_the_printed_class_keeps_its_bars_and_its_columns(visit, tmp_path):
    page = visit(class_page(course, [row_of("made up", cyclic=wrong("half-turn"))], EN))
    first = printed(page, tmp_path, "pdftoppm", "-png", "-r", "40", "-singlefile", "page.pdf")
    assert share_of("#5b5bd6", first) > 0.002
    text = printed(page, tmp_path, "pdftotext", "-layout", "page.pdf", "-").decode()
    assert re.search(r"made up +96 +9 +12 +10 +10 +8 ", text)


def test_a_picture_is_drawn_from_the_students_own_result(half_done, solved):
    picture = draw_picture(course, "corridor", half_done[0], EN)
    assert picture.panels[0].image != solved["corridor"].panels[0].image
    assert readings(picture)["typical", "Beta 12, 2022"].yours == "6811"
    assert picture.panels[0].failing


def test_a_lone_picture_suits_a_notebook(visit, half_done):
    with matplotlib.rc_context({"text.usetex": True, "font.size": 31}):
        picture = draw_picture(course, "humps", half_done[0], UK)
        assert matplotlib.rcParams["font.size"] == 31
    page = visit(f'<!doctype html><meta charset="utf-8">{picture._repr_html_()}')
    assert page.locator("figure img").count() == 1
    assert page.inner_text("figcaption h3") == say("picture.humps.title", UK)
    assert len(repr(picture)) < 80
    with pytest.raises(ValueError, match="humps, corridor"):
        draw_picture(course, "hump", half_done[0], EN)


def test_what_is_not_attempted_or_hung_is_not_called_again(guard):
    student = Watched(SOLUTIONS, guard)
    result = with_statuses(price_ratio="timeout", price_deviation="todo", noise_bar="timeout")
    assert not any(picture.is_drawn for picture in draw_pictures(course, student, result, EN))
    assert student.calls == []


def test_a_slow_noise_bar_is_not_asked_for_more(guard, monkeypatch):
    monkeypatch.setattr(noise_picture, "MAX_SECONDS", 0)
    student = Watched(SOLUTIONS, guard)
    pictures = draw_pictures(course, student, with_statuses(noise_bar="passed"), EN)
    picture = next(x for x in pictures if x.name == "noise")
    assert picture.is_drawn and len(student.calls) < len(noise_picture.TRIALS)
    assert readings(picture)["noise", "200 features"].yours == "—"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "values", ["[np.nan]", "[np.inf, -1e308, 1e308, 0.5]", "[9e99]", "[-9e99, 9e99, 5e-324]"]
)
def test_no_result_breaks_a_picture(guard, values):
    code = rf"""
import numpy as np
import pandas as pd

def odd(rows, *_):
    return np.resize({values}, len(rows))

typical_price = price_ratio = naive_encode = odd
cyclic = lambda x, period: pd.DataFrame({{"sin": odd(x), "cos": odd(x)}})
noise_bar = lambda target, n_features, **_: odd(range(n_features))[-1]

def build_features(train, test):
    names = [r"$\nosuch{{$", "漢\0\n" * 40]
    return tuple(pd.DataFrame(dict.fromkeys(names, odd(rows))) for rows in (train, test))
"""
    names = ["typical_price", "price_ratio", "naive_encode", "cyclic", "noise_bar"]
    result = with_statuses(**dict.fromkeys([*names, "build_features"], "wrong"))
    pictures = draw_pictures(course, Watched(dict.fromkeys(course.files, code), guard), result, EN)
    assert all(picture.is_drawn and "<img" in picture._repr_html_() for picture in pictures)
    assert bool(pictures[-1].panels[-1].image) == ("np." not in values)


def test_pages_without_pictures_need_no_matplotlib(half_done):
    assert 'id="pictures"' not in feedback_page(half_done[1], EN)
    code = """
import sys
from featurekit.reports.pages import Result, class_page, feedback_page
from featurekit.courses import default_course
EN = default_course().language()
assert feedback_page(Result("made up", {}), EN) and class_page(default_course(), [], EN)
assert "matplotlib" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def row_of(student, folder="", **marks):
    """Full marks, but for the exercises given."""
    full = {name: Mark("passed", x.points, ()) for name, x in course.exercises.items()}
    return Row(student, folder or student, full | marks)


def wrong(*findings, status="wrong"):
    return Mark(status, 0, findings)


@pytest.mark.parametrize("lang", LANGUAGES, ids=str)
def test_the_class_page(visit, tmp_path, half_done, lang):
    names = ["Олена Д'яченко", "a#b %41 & c?", MARKUP, LONG, "javascript:alert(1)"]
    folders = result_folders(names)
    marks = [
        {},
        {"typical_price": wrong("mean-for-median", "figure-missed")},
        {"typical_price": wrong("mean-for-median"), "price_gap": wrong("changed-argument")},
        {"cyclic": wrong("timeout", status="timeout"), "price_table": wrong("mean-for-median")},
        dict.fromkeys(course.exercises, wrong("file-missing", status="todo")),
    ]
    rows = [row_of(name, folders[name], **own) for name, own in zip(names, marks)]
    for row in rows:
        (tmp_path / row.folder).mkdir()
        html = feedback_page(replace(half_done[1], student=row.student), lang)
        (tmp_path / row.folder / "feedback.html").write_text(html, encoding="utf-8")
    page = visit(
        class_page(course, [*rows, Row("unmarked", "unmarked", fault=MARKUP + LONG)], lang)
    )

    assert page.locator(".band b").all_inner_texts() == [*[""] * 9, "4"]
    assert page.locator(".rate:has(code:text-is('typical_price')) > span").inner_text() == "50%"
    mistakes = page.locator(".mistake")
    ids = mistakes.locator(".tag").all_inner_texts()
    assert ids == ["mean-for-median", "changed-argument", "timeout"]
    assert set(mistakes.first.locator("a").all_inner_texts()) == set(names[1:4])
    assert page.locator("#looks dt").all_inner_texts() == [*names[3:], "unmarked"]
    assert page.locator("#looks .reason").last.inner_text() == MARKUP + LONG
    assert say("class.no-mark", lang) in page.inner_text("tr[data-name=unmarked]")

    assert sorted(listed := page.locator("#students a").all_inner_texts()) == sorted(names)
    for at, name in enumerate(listed):
        with page.expect_navigation():
            page.locator("#students a").nth(at).click()
        assert page.inner_text("h1") == name
        page.go_back()


def test_a_large_class_names_everyone_who_made_a_mistake(visit):
    rows = [row_of(f"student {n}", cyclic=wrong("half-turn")) for n in range(1000)]
    page = visit(class_page(course, rows, EN))
    assert page.locator(".mistake a").count() == page.locator("#students a").count() == 1000


def test_the_class_is_sorted_and_searched_under_the_pages_own_policy(browser, tmp_path):
    names = ["Антонюк", "Гнатюк", "Ґалаґан", "Д'яченко", "Євтух", "Іванів", "Їжак", "Яремко"]
    rows = [row_of(name) for name in sorted(names[1:])] + [
        row_of(names[0], cyclic=wrong("shifted"))
    ]
    rows += [row_of(f"Ярош {n}", is_night=wrong("shifted")) for n in range(291)]
    rows.append(Row("Ящук", "Ящук", fault="failed"))
    (tmp_path / "index.html").write_text(class_page(course, rows, EN), encoding="utf-8")
    page = browser.new_page()
    page.goto((tmp_path / "index.html").as_uri())

    def listed():
        return page.locator("#students tbody tr:visible").evaluate_all(
            "all => all.map(x => x.dataset.name)"
        )

    assert listed() == [*names, *(f"Ярош {n}" for n in range(291)), "Ящук"]
    page.click("#students th:nth-child(2) button")
    assert (listed()[0], listed()[-2:]) == ("Антонюк", ["Яремко", "Ящук"])
    page.click("#students th:nth-child(2) button")
    assert (listed()[0], listed()[-2:]) == ("Гнатюк", ["Антонюк", "Ящук"])
    page.fill("#search", "дʼЯч")
    assert listed() == ["Д'яченко"]
    assert page.locator(".mistake a").first.get_attribute("href").endswith("feedback.html#cyclic")
    assert "overrides.csv" in page.inner_text("#looks .advice")
    page.close()


def test_the_projector_view_names_nobody(visit):
    rows = [row_of("Koval", cyclic=wrong("half-turn")), Row("Melnyk", "Melnyk", fault="Melnyk")]
    html = class_page(course, rows, EN, projector=True)
    assert "Koval" not in html and "Melnyk" not in html
    assert visit(html).locator(".mistake .tag").all_inner_texts() == ["half-turn"]


def test_similar_work_is_side_by_side_and_stays_text(visit):
    answers = {x: {"cyclic": Answer(f"{MARKUP} # {x}", 0, ())} for x in ("a b", "c")}
    pair = SimilarPair("a b", "c", ("cyclic",))
    page = visit(similar_page([pair], answers, list(map(row_of, answers)), EN))
    assert page.locator("pre").all_inner_texts() == [f"{MARKUP} # {x}" for x in answers]
    left, right = (x.bounding_box() for x in page.locator("pre").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]


def test_a_class_with_no_mark_at_all():
    page = class_page(course, [Row("made up", "made up", fault="failed")], EN)
    assert "no mark" in page and 'id="marks"' not in page


def test_unnamed_mistakes_are_not_pooled_across_exercises():
    row = row_of("made up", cyclic=wrong("unexplained"), is_night=wrong("unexplained"))
    assert len(class_summary.commonest_mistakes([row], EN)) == 2


@pytest.mark.parametrize("lang", LANGUAGES, ids=str)
def test_every_mistake_reads_well_without_one_students_details(lang):
    only_in_notebooks = ("cell-not-run", "cell-stopped", "name-reused")
    never_listed = {*NOT_ATTEMPTED, *only_in_notebooks, "figure-missed"}
    detailed = {
        key.split(".")[-1]
        for key, text in catalogue(lang).items()
        if key.startswith(("finding.", "mistake."))
        and any(field for _, field, _, _ in Formatter().parse(text))
    }
    worded = {x for x in detailed if f"class.mistake.{x}" in catalogue(lang)}
    assert worded and detailed - worded - never_listed == set()
