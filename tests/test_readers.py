"""Whatever bytes our readers get, they give a reading or a refusal, within their limits."""

import contextlib
import csv
import io
import json
import os
import tracemalloc
import zipfile
from pathlib import PurePosixPath

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from answer_bank import course, notebook_of
from featurekit.platforms.lms.roster import read_roster
from featurekit.sheets import BadSheet, read_sheet
from featurekit.submissions import archives
from featurekit.submissions.files import File
from featurekit.submissions.finding import find_work, find_work_at
from featurekit.submissions.notebooks import as_python, without_magics
from featurekit.submissions.workspace import write_copy
from zips import zipped

NAME = "ex02_ratios.py"
RIGHT = "def price_ratio(price, typical):\n    return price / typical\n"
seeded = settings(
    max_examples=100,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def found_in(files):
    listed = [
        File(PurePosixPath(name), len(content), lambda content=content: io.BytesIO(content))
        for name, content in files.items()
    ]
    return find_work(listed, course.layout)


def notes_of(work):
    assert all(note.say("uk") for note in work.notes)
    return [note.id for note in work.notes]


def damaged(original):
    edits = st.tuples(st.integers(0, len(original) - 1), st.integers(0, 3), st.binary(max_size=3))

    def apply(changes):
        data = bytearray(original)
        for at, length, new in changes:
            data[at : at + length] = new.ljust(length, b"\xff")[: length or 3]
        return bytes(data)

    return st.lists(edits, min_size=1, max_size=3).map(apply)


parts = st.sampled_from(["a", "Олена", "..", ".", "", "C:", "a b", "x" * 300, ".git", "b.zip"])
paths = st.tuples(st.lists(parts, min_size=1, max_size=4), st.sampled_from("/\\")).map(
    lambda drawn: drawn[1].join(drawn[0]) or "a"
)


@seeded
@given(st.dictionaries(paths, st.binary(max_size=5), max_size=4))
def test_no_name_in_a_zip_leads_out_of_the_copy(tmp_path_factory, members):
    root = tmp_path_factory.mktemp("copy")
    work = found_in({"a.zip": zipped({NAME: RIGHT} | members)})
    write_copy(work.files, root / "in/side")
    assert work.modules or "path-escapes" in notes_of(work)
    assert all(x.is_relative_to(root / "in/side") for x in root.rglob("*") if x.is_file())


@seeded
@given(
    damaged(zipped({"b.zip": zipped({NAME: RIGHT})}, zipfile.ZIP_STORED))
    | damaged(zipped({NAME: RIGHT}))
)
def test_a_damaged_zip_gives_the_work_as_it_was_or_a_note(data):
    work = found_in({"a.zip": data})
    assert notes_of(work) or work.modules["ex02_ratios"].text == RIGHT


keys = st.sampled_from(["cells", "source", "cell_type", "metadata", "nbgrader", "solution"])
documents = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", RIGHT, "\ud800", "\0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner),
    max_leaves=8,
)


@seeded
@given(
    st.lists(documents, max_size=3).map(lambda cells: json.dumps({"cells": cells}).encode())
    | damaged(notebook_of([RIGHT]).encode())
)
def test_any_notebook_gives_work_or_a_note(data):
    work = found_in({"a.ipynb": data})
    assert notes_of(work) or "def price_ratio" in work.modules["ex02_ratios"].text


python_lines = st.sampled_from(
    ["x = 1", "", "# ! no", "y = (7\n% 2)", "s = '''\n!kept\n'''", "if x:\n    pass", "ls = 2"]
)
magic_lines = st.sampled_from(["!pip install a", "%cd ..", "len?", "files = !ls", "pip install b"])


@seeded
@given(st.lists(python_lines | magic_lines, max_size=8))
def test_magics_go_and_python_stays_on_its_line(lines):
    def is_python(line):
        with contextlib.suppress(SyntaxError):
            return bool(compile(line, "", "exec"))

    expected = "\n".join(line if is_python(line) else "pass" for line in lines)
    assert without_magics("\n".join(lines)) == as_python("\n".join(lines)) == expected


@seeded
@given(
    st.sampled_from(["utf-8", "utf-8-sig", "cp1251", "koi8-u"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.text("абвїє xyz", max_size=10),
)
def test_a_script_is_read_in_the_encoding_that_it_declares(encoding, newline, word):
    code = f"# coding: {encoding.removesuffix('-sig')}\nword = '{word}'\n{RIGHT}"
    work = found_in({NAME: code.replace("\n", newline).encode(encoding)})
    assert work.modules["ex02_ratios"].text == code


@seeded
@given(damaged(f"# coding: cp1251\n!ls\n{RIGHT}".encode()))
def test_a_damaged_script_is_read_or_refused(data):
    work = found_in({NAME: data})
    assert ("ex02_ratios" in work.modules) != (notes_of(work) == ["not-utf8"])


ROSTER = (
    b'Student,ID,Section,Features (1)\nPoints Possible,,,100\n"Koval, Olena",11,A,\nIvan,12,A,5\n'
)


@seeded
@given(damaged(ROSTER))
def test_a_damaged_roster_is_read_or_refused_with_a_reason(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data)
    try:
        roster = read_roster(tmp_path / "roster.csv")
    except BadSheet as refusal:
        assert str(refusal)
    else:
        assert all(len(x.line.cells) == len(roster.sheet.header) for x in roster.people)


@seeded
@given(st.lists(st.text('ab,;\t"\nї ', max_size=6), max_size=4), st.sampled_from(",;\t"))
def test_a_sheet_gives_back_its_cells(tmp_path, names, delimiter):
    rows = [[name, str(number)] for number, name in enumerate(names)]
    with (tmp_path / "a.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["Student", "ID"], *rows])
    sheet = read_sheet(tmp_path / "a.csv", [lambda cells: cells == ["Student", "ID"]], "")
    assert [line.cells for line in sheet.lines] == rows


def test_inner_zips_past_the_allowance_are_refused_unread():
    padded = zipped({"zeros": bytes(2**20)}, zipfile.ZIP_STORED)
    outer = zipped({NAME: RIGHT} | {f"{n}.zip": padded for n in range(8)})
    with pytest.MonkeyPatch.context() as patch:
        allowance = archives.Allowance
        patch.setattr(archives, "Allowance", lambda files: allowance(files, 5 * 2**20))
        work = found_in({"a.zip": outer})
    assert (work.modules, notes_of(work)) == ({}, ["too-much"])


def test_inner_zips_within_it_are_not_held_in_memory():
    padded = zipped({"zeros": bytes(60 * 2**20)}, zipfile.ZIP_STORED)
    outer = zipped({NAME: RIGHT, "data.zip": padded})
    assert course.layout
    tracemalloc.start()
    work = found_in({"a.zip": outer})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "ex02_ratios" in work.modules and peak < 10 * 2**20


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {NAME: RIGHT})


PAST_A_LIMIT = {
    "members at every depth": (
        lambda: {
            "a.zip": zipped(
                dict.fromkeys(
                    (f"{n}.zip" for n in range(60)), zipped({f".git/{n}": "" for n in range(2000)})
                )
            )
        },
        "too-much",
    ),
    "zips": (lambda: {"a.zip": zipped({f"{n}.zip": zipped({}) for n in range(101)})}, "too-much"),
    "nesting": (lambda: {"a.zip": nested(3)}, "too-deep"),
    "bzip2": (lambda: {"a.zip": zipped({NAME: RIGHT}, zipfile.ZIP_BZIP2)}, "unreadable"),
    "tokens": (lambda: {NAME: RIGHT.encode() + b"x\n" * 10**6}, "too-long"),
    "JSON values": (lambda: {"a.ipynb": b"[" + b"[]," * 2 * 10**6 + b"0]"}, "too-long"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_work_past_a_limit_is_refused(name):
    files, note = PAST_A_LIMIT[name]
    work = found_in(files())
    assert (work.modules, notes_of(work)) == ({}, [note])


@pytest.mark.parametrize("pack", [lambda path: path, lambda path: zipped_folder(path)])
def test_an_empty_folder_is_copied(tmp_path, pack):
    (tmp_path / "work/plots").mkdir(parents=True)
    (tmp_path / "work" / NAME).write_text(RIGHT)
    write_copy(find_work_at(pack(tmp_path / "work"), course.layout).files, tmp_path / "copy")
    assert [list(x.iterdir()) for x in (tmp_path / "copy").rglob("plots")] == [[]]


def zipped_folder(path):
    path.with_suffix(".zip").write_bytes(zipped({"plots/": "", NAME: RIGHT}))
    return path.with_suffix(".zip")


def test_an_unreadable_folder_is_named_with_the_cause(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    scandir = os.scandir

    # Root may read any folder, whatever its mode.
    def refusing(path):
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    (note,) = find_work_at(tmp_path, course.layout).notes
    assert note.say("en") == "locked could not be read: Permission denied"
